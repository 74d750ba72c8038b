"""The labels that a new shop starts with, by family: the eighteen of Jiang et al. (2024).

The migration that adds them holds their descriptions.
"""

READY_LABELS = {
    "Aesthetic": (
        "Feminine",
        "Classic",
        "Edgy",
        "Boho",
        "Retro",
        "Athleisure",
        "Minimalist",
        "Preppy",
    ),
    "Occasion": (
        "Party",
        "Casual/Lounge",
        "Resort",
        "Date Night",
        "Work",
        "Everyday",
        "Wedding Guest",
    ),
    "Weather": ("Cold Weather", "Warm Weather", "Year-round"),
}
