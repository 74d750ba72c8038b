"""How a mail greets its reader."""

import re

# Exports hold "-", "n/a", initials, addresses and company numbers under First Name.
_NAME = re.compile(r"[^\W\d_]{2}[^\W\d_]*|[^\W\d_]+(?:[ '’-][^\W\d_]+){1,3}")
_NOT_NAMES = {"none", "null", "unknown", "guest", "customer", "anonymous", "test", "na"}
_LONGEST = 40


def greeting_for(first_name: str | None) -> str:
    """Blank unless the text is clearly a name: no greeting is better than a wrong one."""
    name = " ".join((first_name or "").split())
    if len(name) > _LONGEST or not _NAME.fullmatch(name) or name.lower() in _NOT_NAMES:
        return ""
    is_in_one_case = name.islower() or (name.isupper() and len(name) > 2)  # not "DJ"
    return f"Hello {name.title() if is_in_one_case else name},"
