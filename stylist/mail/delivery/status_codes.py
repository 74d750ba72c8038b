"""Reading the enhanced status code (RFC 3463) in a mail server's answer, such as 5.1.1."""

import re

# Not part of an IP address or a version number.
_CODE = re.compile(r"(?<![\w.])[45]\.[0-7]\.\d{1,3}(?!\.?\d)")

BAD_ADDRESS = {"5.1.1", "5.1.2", "5.1.3", "5.1.6", "5.1.10"}
# The sender's address is refused, or has reached its limit.
BAD_SENDER = {"5.1.7", "5.1.8", "5.4.5"}
# Temporary; a full mailbox; a fault of the system or of the content; a policy such as a spam block.
_OTHER_CAUSES = re.compile(r"4\..*|5\.2\.[23]|5\.[367]\..*")
# Some servers give an unknown sender the code of an unknown recipient.
_ABOUT_SENDER = re.compile(r"\bsender\b(?!@)|\bfrom address\b", re.IGNORECASE)


def status_code(answer: str) -> str:
    found = _CODE.search(answer)
    return found[0] if found else ""


def blames_address(answer: str) -> bool:
    return status_code(answer) in BAD_ADDRESS and not _ABOUT_SENDER.search(answer)


def blames_something_else(answer: str) -> bool:
    code = status_code(answer)
    return code in BAD_SENDER or bool(_OTHER_CAUSES.fullmatch(code))
