"""The column that customer files and order files share."""

import re

from django.core.exceptions import ValidationError
from django.core.validators import validate_email

from core.tables.columns import Field

EMAIL = Field(
    "email",
    "Email",
    """email, email address, customer email, billing email, email billing, user email, contact
    email, buyer email, email 1, primary email, subscriber email, mail, e-mail-adresse, adresse
    e-mail, courriel, correo, correo electrónico, indirizzo email, e-mailadres""",
    required=True,
)
DELETED = "This customer deleted their account here, or changed its address."
_MAX_EMAIL_LENGTH = 254


def read_email(text: str) -> str:
    # The message leaves the cell out: in a wrongly chosen column it could be a phone number.
    if not text:
        raise ValueError("It has no email address.")
    address = re.sub(r"^.*<|^mailto:|>$", "", text.lower()[:1000]).strip()
    try:
        validate_email(address)
    except ValidationError as error:
        raise ValueError("Its email address is not valid.") from error
    if len(address) > _MAX_EMAIL_LENGTH:
        raise ValueError("Its email address is too long.")
    return address


def is_email(text: str) -> bool:
    return bool(re.search(r"[^@\s]+@[^@\s]+\.\w+>?$", text[:1000]))
