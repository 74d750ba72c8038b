"""The ways in which shoppers say what they do not want, for search and for outfits."""

_NOT = r"(?:(?:do|does|ca|wo|would)n['’]?t|cannot)"
_VERB = r"(?:like|want|wear|need|do|stand|walk in)"

REFUSING = (
    r"\b(?:no|not|without|nothing|never|avoid|except|anything but|hate|dislike"
    rf"|(?:is|are)n['’]?t|{_NOT}(?: really)? {_VERB})\b(?: {_VERB}\b)?"
)
