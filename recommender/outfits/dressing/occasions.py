"""The occasions and weathers that a prompt can name, and what each asks of a garment."""

from dataclasses import dataclass

from recommender.outfits.dressing.cues import Mark
from recommender.outfits.dressing.phrases import Phrases
from recommender.outfits.dressing.traits import LIMIT, Slot

NOTHING = Mark(0)
ANY = (-LIMIT, LIMIT)


@dataclass(frozen=True)
class Setting:
    """Garments outside a range, or with a shunned mark, are used only if asked for by name."""

    name: str
    # For the image-text encoder: how such clothes look, how the shoes do, and how neither should.
    pictured: str
    shoes: str
    unlike: str = ""
    ideal_polish: float | None = None
    ideal_warmth: float | None = None
    polish: tuple[float, float] = ANY
    warmth: tuple[float, float] = ANY
    favoured: Mark = NOTHING
    shunned: Mark = NOTHING
    tagged: str = ""  # the value of the occasion attribute that suits
    with_slots: tuple[Slot, ...] = ()
    without_slots: tuple[Slot, ...] = ()


_NEITHER_EXTREME = Mark.SPORT | Mark.EVENING
_EVENING_WEAR = "glamorous evening wear"

SPORT = Setting(
    "Sport",
    "sportswear for the gym",
    "running trainers",
    unlike="denim",
    ideal_polish=-2,
    polish=(-LIMIT, -0.9),
    favoured=Mark.SPORT,
    shunned=Mark.DENIM | Mark.SPOILS_IN_RAIN,
    tagged="Sport",
    without_slots=(Slot.DRESS, Slot.BAG, Slot.OUTERWEAR),
)
LOUNGE = Setting(
    "At home",
    "soft, comfortable loungewear",
    "comfortable flat shoes",
    ideal_polish=-1.5,
    polish=(-LIMIT, 0.3),
    shunned=Mark.DENIM,
    tagged="Lounge",
    without_slots=(Slot.BAG, Slot.OUTERWEAR),
)
BEACH = Setting(
    "Beach",
    "light, relaxed clothing for a beach holiday",
    "flat sandals for the beach",
    ideal_polish=-0.7,
    ideal_warmth=-1.8,
    polish=(-LIMIT, 1),
    warmth=(-LIMIT, 0.3),
    shunned=Mark.EVENING,
    tagged="Beach",
    without_slots=(Slot.OUTERWEAR,),
)
CASUAL = Setting(
    "Casual",
    "relaxed, casual everyday clothing",
    "comfortable flat shoes for walking",
    unlike=_EVENING_WEAR,
    ideal_polish=-0.6,
    polish=(-LIMIT, 0.9),
    shunned=_NEITHER_EXTREME,
    tagged="Casual",
)
SMART_CASUAL = Setting(
    "Smart casual",
    "classic, smart casual clothing",
    "classic leather shoes with a low heel",
    unlike=_EVENING_WEAR,
    ideal_polish=0.5,
    polish=(-1.1, LIMIT),
    warmth=(-1.7, LIMIT),
    shunned=_NEITHER_EXTREME,
)
DINNER = Setting(
    "Going out",
    "chic clothing for a dinner date",
    "elegant shoes",
    ideal_polish=0.9,
    polish=(-0.9, LIMIT),
    shunned=Mark.SPORT,
)
WORK = Setting(
    "Smart",
    "tailored, classic office wear",
    "classic leather shoes for the office",
    unlike=_EVENING_WEAR,
    ideal_polish=1.2,
    polish=(-0.4, LIMIT),
    warmth=(-1.2, LIMIT),
    shunned=_NEITHER_EXTREME | Mark.DENIM,
    tagged="Smart",
)
PARTY = Setting(
    "Party",
    "glamorous clothing for a party at night",
    "elegant shoes for a party",
    ideal_polish=1.5,
    polish=(-0.6, LIMIT),
    favoured=Mark.EVENING,
    shunned=Mark.SPORT,
    tagged="Party",
)
FORMAL = Setting(
    "Formal",
    "elegant formal wear for a special occasion",
    "elegant formal shoes",
    ideal_polish=1.8,
    polish=(0, LIMIT),
    shunned=Mark.SPORT | Mark.DENIM,
    tagged="Smart",
)

HOT = Setting(
    "Hot weather",
    "light clothing for summer",
    "shoes for summer",
    ideal_warmth=-1.4,
    warmth=(-LIMIT, 0.45),
)
MILD = Setting(
    "Mild weather", "clothing for spring", "shoes for spring", ideal_warmth=0, warmth=(-1.6, 1.4)
)
COOL = Setting(
    "Cool weather",
    "clothing for autumn",
    "closed shoes for autumn",
    ideal_warmth=0.8,
    warmth=(-0.8, LIMIT),
    with_slots=(Slot.OUTERWEAR,),
)
COLD = Setting(
    "Cold weather",
    "warm clothing for winter",
    "warm boots for winter",
    ideal_warmth=1.8,
    warmth=(-0.4, LIMIT),
    with_slots=(Slot.OUTERWEAR,),
)
RAIN = Setting(
    "Rain",
    "clothing for a rainy day",
    "closed, waterproof boots",
    warmth=(-1, LIMIT),
    favoured=Mark.SHEDS_RAIN,
    shunned=Mark.SPOILS_IN_RAIN,
    with_slots=(Slot.OUTERWEAR,),
)

# When a prompt names several of a kind, the first here wins: "casual office" is smart casual.
OCCASIONS = {
    SMART_CASUAL: "smart casual, business casual, casual friday, casual office, dress down, "
    "brunch, lunch, gallery, museum, theatre, theater, meeting the parents, meet the parents",
    FORMAL: "wedding, formal, black tie, gala, ceremony, graduation, funeral, opera, prom, races",
    SPORT: "sport, sporty, gym, run, running, jog, jogging, workout, work out, working out, "
    "training, yoga, pilates, tennis, hike, hiking, exercise, athletic",
    PARTY: "party, parties, night out, club, clubbing, cocktail, new year, birthday, dancing",
    BEACH: "beach, seaside, pool, poolside, resort, island, cruise",
    DINNER: "date, dinner, drinks, restaurant, evening, going out, anniversary, elegant, dressy",
    CASUAL: "casual, weekend, everyday, relaxed, errand, running errands, shopping, walk, park, "
    "pub, picnic, festival, concert, travel, travelling, flight, city break, holiday, vacation, "
    "school run",
    WORK: "work, office, interview, meeting, business, conference, presentation, smart, "
    "professional",
    LOUNGE: "at home, from home, lounge, lounging, sofa, lazy",
}
TEMPERATURES = {
    COLD: "cold, winter, wintry, snow, snowy, snowing, freezing, frosty, icy, christmas, december, "
    "january, february, keep warm, stay warm, keep me warm, keeps me warm, something warm",
    HOT: "hot, heat, heatwave, summer, summery, sunny, sun, tropical, humid, warm day, july, "
    "august, warm weather, warm evening, warm night, keep cool, stay cool",
    COOL: "chilly, crisp, windy, autumn, autumnal, fall, october, november, cool day, "
    "cool evening, cool weather, cool morning, cool night, cosy, cozy",
    MILD: "mild, spring",
}
# Its phrases mean nothing, and only stop shorter ones inside them from matching.
_NOT_A_SETTING = Setting("", "", "")

SETTINGS = Phrases(
    {
        **OCCASIONS,
        **TEMPERATURES,
        RAIN: "rain, rainy, raining, wet, drizzle, drizzly, showers, showery, storm, stormy",
        _NOT_A_SETTING: "hot pink, hot pants, cold shoulder, up to date, sun dress",
    }
)


def weather_at(celsius: float) -> Setting:
    return COLD if celsius < 8 else COOL if celsius < 16 else MILD if celsius < 23 else HOT
