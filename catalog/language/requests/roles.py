"""The part that each everyday phrase plays in a request. Vocabulary and labels add their own."""

from collections.abc import Sequence
from enum import Enum, auto

from catalog.attributes import Mark
from catalog.language import hints
from catalog.language.lexicon import Phrase, phrases
from catalog.language.spelling import root


class Role(Enum):
    KIND = auto()  # a style or an item
    QUALITY = auto()  # any other value, or a label
    DEPARTMENT = auto()
    DETAIL = auto()  # something on a garment that the vocabulary has no value for
    WORD = auto()  # anything unknown
    IDIOM = auto()  # holds a vocabulary word or a "no", and means neither
    SALE = auto()
    NEW = auto()
    UNREAD = auto()  # a limit that cannot be held to

    NO = auto()  # refuses the list after it
    NOT = auto()  # the same, but "not black, navy" is a contrast
    DO_NOT = auto()  # the same, once a verb such as "want" has followed
    NON = auto()  # refuses one word: "non-leather boots"
    EXCEPT = auto()  # refuses, or makes an exception to the refusal before it
    ALLOW = auto()  # neither asks for nor refuses the list after it
    NO_AFTER = auto()  # These three follow what they speak of.
    NON_AFTER = auto()
    ALLOW_AFTER = auto()

    OR = auto()
    AND = auto()
    COMMA = auto()
    STOP = auto()
    WITH = auto()
    GOES_WITH = auto()
    FOR = auto()
    ARTICLE = auto()
    DEGREE = auto()  # makes a matter of opinion of the word after it
    EMPHASIS = auto()  # adds nothing that can be checked: "no big logos" is no logos
    INSTEAD = auto()  # shows that the words before it are wanted
    FILLER = auto()


MARKS = {Role.SALE: Mark.REDUCED, Role.NEW: Mark.NEW}
NOT_REFUSABLE = frozenset({*MARKS, Role.UNREAD})  # A refusal of one is reported as unread.


def _each(starts: str, ends: str) -> str:
    return ",".join(f"{start} {end}" for start in starts.split(",") for end in ends.split(","))


_DOES_NOT = "doesnt, does not, dont, do not, never, wont"
_IS = "is, are, would be, will be"
_IS_NOT = "isnt, is not, arent, are not, is just not, are just not, is not really, are not really"

_LISTINGS = {
    Role.FILLER: """i, im, ive, id, ill, me, we, you, it, its, is, are, am, be, been, that, thats,
        which, what, this, these, those, them, in, of, by, from, as, to, made, something, anything,
        everything, stuff, thing, one, any, some, all, more, else, want, wanna, wanted, need, like,
        love, prefer, fancy a, wear, wearing, worn, have, has, having, got, get, buy, do, does, can,
        could, would, should, must, will, really, ever, even, at all, usually, much, show, see,
        give, find, looking, looking for, in the mood for, interested in, fan of, big fan of, big
        on, keen on, into, stand, bear, walk in, manage, face, suit me, use, contain, containing,
        include, including, involving, kind of, sort of, type of, clothes, clothing, outfit, piece,
        item, person,
        thanks, thank you, hi, hello, help, in stock, ideally, preferably, maybe, also, either,
        absolutely, definitely, there, coloured, colored, the colour, the color, allow, look good
        in, look great in, get on with, feel comfortable in, comfortable in""",
    Role.EMPHASIS: "real, genuine, actual, big, large, huge, loud, bold, busy, visible, obvious",
    Role.ARTICLE: "a, an, the, my, pair of, a pair of",
    Role.DEGREE: "too, very, overly, super, so, look, feel, quite",
    Role.INSTEAD: "only, instead, please, pls",
    Role.OR: "or, nor, and or",
    Role.AND: "and, plus, as well as",
    Role.STOP: """but, though, although, however, because, since, if, when, while, just, nothing
        but, nothing except, nothing other than, not only, not just, rather, otherwise, then""",
    Role.WITH: "with, featuring, over, under, underneath, matching",
    Role.GOES_WITH: "to match, matches, " + _each("go, goes, wear, pair, work, works", "with"),
    Role.FOR: "for, at, on, during, to a, to an, to the, to my",
    Role.NO: """no, without, w o, sans, minus, nothing, none, never, rarely, neither, zero, avoid,
        avoiding, skip, exclude, excluding, omit, ditch, forget, lose the, leave out, rule out,
        hate, dislike, detest, loathe, allergic to, allergy to, sensitive to, sick of, tired of,
        bored of, bored with, fed up with, fed up of, done with, steer clear of, stay away from,
        keep away from, away from, keep off, stay off, free of, free from, refuse to, gone off, no
        need for, anything but, everything but, all but, any colour but, any color but, instead of,
        rather than, alternative to, too many, enough, no more, given up, stopped wearing, ban,
        banned from""",
    Role.NOT: "not, isnt, arent, aint, less",
    Role.DO_NOT: """dont, do not, doesnt, does not, cant, cannot, can not, wont, will not, wouldnt,
        would not, shouldnt, should not, mustnt, must not, couldnt, unable to, not able to, not
        allowed to""",
    Role.NON: "non",
    Role.EXCEPT: "except, except for, apart from, other than, aside from, besides, unless",
    Role.ALLOW: """dont mind, do not mind, wouldnt mind, not fussed about, dont care about, not
        bothered about, not necessarily, doesnt have to be, doesnt need to be, with or without""",
    Role.NO_AFTER: ",".join(
        [
            _each(_IS, "out, a no, a no no, a no go, banned, off limits, off the table, itchy"),
            _each(_IS, "out of the question, a dealbreaker, a deal breaker"),
            _each(f"{_IS_NOT}, not", "for me, my thing, my style, my colour, my color, allowed"),
            _each(f"{_IS_NOT}, not", "an option, needed, wanted, necessary, required"),
            _each(_DOES_NOT, "suit me, work for me, look good on me, agree with me"),
            _each("makes me, make me", "itch, itchy, sweat, look ill, look washed out"),
            "gives me a rash, brings me out in a rash, irritates my skin, drains me",
            "washes me out, hurt, kill my feet, allergy, no thanks, no thank you",
        ]
    ),
    Role.NON_AFTER: "free",
    Role.ALLOW_AFTER: _each(_IS, "fine, ok, okay, alright, allowed, optional"),
    Role.IDIOM: """black tie, white tie, red carpet, red eye, black friday, white wedding, white
        christmas, silver wedding, golden wedding, silver anniversary, golden anniversary, golden
        hour, wine tasting, wine bar, cream tea, ice cream, long haul, short haul, long weekend,
        long day, short break, short notice, how long, as long as, smart casual, business casual,
        dress me, dress down, dress to impress, fancy dress, to dress, i dress, top to toe, top
        notch, boot camp, car boot, to watch, that suits, will suit, would suit, no idea, no clue,
        not sure, dont know, do not know, cant decide, cant wait, cant think, cant find, dont have,
        do not have, dont own, nothing to wear, never been, never know, no matter, no budget, no
        limit, no price limit, no object, not an issue, no problem, no preference, why not, no show,
        no iron, non iron, non slip, non wired, no fuss, hands free, wrinkle free, crease free, fuss
        free, wire free, free people, free size, cant live without, flat cap, flat front, flat
        warming, flat hunting, flat viewing, viewing flats, viewing a flat, over the knee,
        over the top, plus size, for sale, bake sale, garage sale, yard sale, jumble sale, boot
        sale, car boot sale, just in case, just in time, new in town""",
    Role.SALE: """sale, on sale, in the sale, discount, discounted, reduced, reductions, clearance,
        on offer, special offer, marked down, markdown""",
    Role.NEW: "new, new in, new arrivals, just in, just arrived, whats new, newest, latest",
    Role.UNREAD: """cheap, cheaper, cheapest, cheaply, affordable, inexpensive, expensive, pricey,
        budget, on a budget, tight budget, budget friendly, low cost, low price, bargain, break the
        bank, my size, bright
        colours, bright colors, dark colours, dark colors, no colour, no color""",
    Role.DETAIL: """hood, heel, toe, open toe, peep toe, platform, laces, lace up, bow, frill,
        fringe, tassel, feather, fur, bead, studs, sparkle, rips, distressed, holes, cut out,
        shoulder pad, puff sleeve, peplum, backless, sheer, see through, low cut, low rise, high
        rise, high waist, high neck, crew neck, boot cut, animal print, mesh, tulle, jersey, knit,
        synthetic, neon, pastel, tight, clingy, underwire, elastic, writing, text, branding, above
        the knee""",
}
ROLES: dict[Phrase, Role] = {
    **dict.fromkeys(phrases(hints.DECOYS), Role.IDIOM),
    **dict.fromkeys(phrases(hints.PARTS), Role.DETAIL),
    **{phrase: role for role, listing in _LISTINGS.items() for phrase in phrases(listing)},
}

# The encoder can look for these, but nothing says which garments to leave out for them.
OPINIONS = phrases(
    "fancy, flashy, fussy, frumpy, dressy, revealing, sexy, girly, boring, itchy, scratchy, bulky"
)
SHADES = phrases("dark, light, pale, bright, deep, hot, neon, pastel, baby, royal, dusty, soft")

_WEARERS = {
    "Male": "husband, boyfriend, dad, father, brother, son, grandad, fiance",
    "Female": "wife, girlfriend, mum, mom, mother, sister, daughter, grandma, fiancee",
}
DEPARTMENTS: dict[Phrase, str] = {
    **{p: gender for gender, who in _WEARERS.items() for p in phrases(_each("for my, for a", who))},
    **dict.fromkeys(phrases("guy, bloke, gentleman, gentlemen"), "Male"),
    **dict.fromkeys(phrases("lady"), "Female"),
}

# Words that refuse without a "no", and what they refuse.
_IMPLIED = {
    "leather, wool, silk, fur, feathers": "vegan, animal free, cruelty free, no animal products",
    "heels": "flat",
    "sleeveless": _each("cover, covers, covering, hide, hides", "my arms, my shoulders, the arms")
    + ", arms covered, shoulders covered, with sleeves, has sleeves, have sleeves",
    "short": "below the knee, covers my knees, cover my knees",
    "hood": "hoodless",
    "collar": "collarless",
}
IMPLIED_REFUSALS = {p: refused for refused, words in _IMPLIED.items() for p in phrases(words)}

_DETAILS = {tuple(map(root, phrase)) for phrase, role in ROLES.items() if role is Role.DETAIL}


def is_detail(words: Sequence[str]) -> bool:
    """Whether these stems are a detail in any of its forms: hood, hooded."""
    return tuple(map(root, words)) in _DETAILS
