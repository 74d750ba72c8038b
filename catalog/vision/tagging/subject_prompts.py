"""Words for a photo of a garment, and for whatever else people point a camera at."""

from catalog.language.starter_terms import STYLE_ITEMS
from catalog.vision.tagging.value_prompts import prompts_for

_CLOTHES = """clothing; a piece of clothing laid on a bed; a piece of clothing laid on the floor;
    clothes on a hanger; folded clothes; a person wearing an outfit; a t shirt with a printed
    picture; a pair of shoes; a fashion accessory"""

_OTHER_THINGS = """a flower; a rose; a plant; a tree; leaves; grass; a landscape; the sky; the sea;
    outer space; a building; a street; a road sign; a room; furniture; an empty bed; a lamp;
    a dog; a cat; a bird; a fish; an insect; a farm animal; a wild animal; a face; a hand;
    food; fruit; vegetables; a cake; a drink; a cup; a bottle; kitchenware; a tool; a toy; a ball;
    a book; stationery; money; a musical instrument; a phone; a computer; a household appliance;
    a household object; a car; a truck; a bicycle; a boat; an aircraft; a wall; a floor; stones"""

_NOT_PHOTOS = """a blank white image; a completely black image; a plain solid colour background;
    a colour gradient; random noise; a blurry photo of nothing; an abstract wallpaper; a drawing;
    a screenshot; a page of text; a receipt; a chart; a map; a logo; an icon; no image available"""

# In hundredths of cosine. A thing that is in neither list fits both about equally, whereas a
# garment fits its own words far better.
GARMENT_HEAD_START = -1.5


def garment_prompts() -> list[str]:
    """The same in every shop, whose own styles may include candles and gift cards."""
    styles = [prompt for style in STYLE_ITEMS for prompt in prompts_for("style", style)]
    return styles + [f"a photo of {words}" for words in _split(_CLOTHES)]


def other_prompts() -> list[str]:
    return [f"a photo of {words}" for words in _split(_OTHER_THINGS)] + _split(_NOT_PHOTOS)


def _split(text: str) -> list[str]:
    return " ".join(text.split()).split("; ")
