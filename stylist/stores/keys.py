"""A store's keys, encrypted with the shop's signing key. Backups carry that, and it may rotate."""

import base64
from dataclasses import dataclass
from datetime import datetime

import msgspec
from cryptography.fernet import Fernet, InvalidToken, MultiFernet
from django.conf import settings
from django.utils.crypto import salted_hmac


class KeysAreLost(Exception):
    def __init__(self) -> None:
        super().__init__(
            "The store's keys were encrypted with a signing key that is gone. Enter them again."
        )


@dataclass(frozen=True, repr=False)
class Keys:
    key: str  # Shopify's client id, or WooCommerce's consumer key
    secret: str
    token: str = ""  # Shopify's latest access token
    token_expires_at: datetime | None = None


def encrypt(keys: Keys) -> str:
    return _cipher().encrypt(msgspec.json.encode(keys)).decode()


def decrypt(text: str) -> Keys:
    try:
        return msgspec.json.decode(_cipher().decrypt(text), type=Keys)
    except InvalidToken as error:
        raise KeysAreLost from error


def _cipher() -> MultiFernet:
    secrets = (settings.SECRET_KEY, *settings.SECRET_KEY_FALLBACKS)
    derived = (salted_hmac("stores.keys", "", s, algorithm="sha256").digest() for s in secrets)
    return MultiFernet([Fernet(base64.urlsafe_b64encode(key)) for key in derived])
