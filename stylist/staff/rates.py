FEWEST_FOR_A_RATE = 20


def rate(part: int, whole: int) -> str:
    """A percentage, or a blank where there are too few events for one to mean anything."""
    if whole < FEWEST_FOR_A_RATE:
        return ""
    share = part / whole
    return f"{share:.1%}" if 0 < share < 0.1 else f"{share:.0%}"
