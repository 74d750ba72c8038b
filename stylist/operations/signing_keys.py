"""A shop with data runs only with every key that it has ever used.

Links in old mail, and the hashes of addresses that must not be mailed, each depend on the key of
their day. The database keeps a fingerprint of each key, so that a lost one is noticed.
"""

import contextlib
import hashlib
import os
import tempfile
from pathlib import Path

from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.core import signing
from django.db import connection, transaction
from django.db.models import Model

from catalog.models import Garment
from core.disk import writing_whole
from stylist.accounts.models import User
from stylist.customers.models import Consent, Suppression
from stylist.customers.suppressions import address_digest
from stylist.operations.models import UsedKey

MOST_SAMPLES = 200


class KeyIsMissing(Exception):
    def __init__(self) -> None:
        super().__init__(
            "This shop's data was written with a signing key that is missing. Without it, the"
            " unsubscribe links in sent mail stop working, and deleted customers can be imported"
            " again.\n"
            f"- If it was lost, put it back in {settings.SECRET_KEY_FILE} or in SECRET_KEY. Every"
            " backup holds the keys: unzip -p BACKUP.zip stylist-backup.json\n"
            "- If you changed it, list every earlier key in SECRET_KEY_FALLBACKS.\n"
            "- If it is gone for good, run `forget_lost_keys`."
        )


def keys_in_use() -> list[str]:
    return [str(key) for key in (settings.SECRET_KEY, *settings.SECRET_KEY_FALLBACKS)]


def shop_has_data() -> bool:
    return any(_has_table(m) and m._base_manager.exists() for m in (User, Garment, Suppression))


def check_keys() -> None:
    """Raise KeyIsMissing, or else accept the keys in use. The database may be of any release."""
    used = set(UsedKey.objects.values_list("pk", flat=True)) if _has_table(UsedKey) else set()
    ours = set(map(_fingerprint, keys_in_use()))
    if used == ours:
        return
    if shop_has_data() and not (used <= ours if used else _keys_fit_the_data()):
        raise KeyIsMissing
    accept_keys()


def accept_keys() -> None:
    """Make the keys in use the shop's own, and ask for no others from now on."""
    if settings.SECRET_KEY_IS_NEW:
        _save_new_key()
    if _has_table(UsedKey):
        ours = list(map(_fingerprint, keys_in_use()))
        with transaction.atomic():
            UsedKey.objects.exclude(pk__in=ours).delete()
            UsedKey.objects.bulk_create(map(UsedKey, ours), ignore_conflicts=True)


def keys_after_restore(backed_up: list[str]) -> list[str]:
    """The backup's keys and our fallbacks. If our key has replaced the backup's, it stays first."""
    current, *fallbacks = keys_in_use()
    first = current if backed_up[0] in fallbacks else backed_up[0]
    return list(dict.fromkeys([first, *fallbacks, *backed_up]))


def take_over_keys(*, keys: list[str]) -> None:
    """Use these from now on, in this process too. The first is the current one."""
    current, *fallbacks = keys
    _write_privately(settings.SECRET_KEY_FILE, current)
    if fallbacks:
        _write_privately(settings.FALLBACK_KEYS_FILE, "\n".join(fallbacks))
    settings.SECRET_KEY, settings.SECRET_KEY_FALLBACKS = current, fallbacks
    settings.SECRET_KEY_IS_NEW = False


def _keys_fit_the_data() -> bool:
    """Release 0.1.0 kept no fingerprints, but its sessions and opt-outs show which key it used."""
    if settings.SECRET_KEY_IS_NEW and not settings.SECRET_KEY_FALLBACKS:
        return False
    sessions = Session.objects.order_by("-expire_date").values_list("session_data", flat=True)
    left = User.objects.filter(subscription__consent=Consent.UNSUBSCRIBED)
    samples = [
        *map(_is_signed_by_us, sessions[:MOST_SAMPLES]),
        *map(_is_suppressed_by_us, left.values_list("email", flat=True)[:MOST_SAMPLES]),
    ]
    return any(samples) or not samples


def _is_signed_by_us(session_data: str) -> bool:
    try:
        signing.loads(session_data, salt=SessionStore().key_salt)
    except signing.BadSignature:
        return False
    return True


def _is_suppressed_by_us(address: str) -> bool:
    digests = [address_digest(address, key) for key in keys_in_use()]
    return Suppression.objects.filter(digest__in=digests).exists()


def _save_new_key() -> None:
    file = settings.SECRET_KEY_FILE
    if file.exists() and not file.read_text().strip():
        file.unlink()
    with tempfile.NamedTemporaryFile("w", dir=file.parent) as draft:
        draft.write(settings.SECRET_KEY)
        draft.flush()
        # When several processes start at once, the first link wins and all read the same key.
        with contextlib.suppress(FileExistsError):
            os.link(draft.name, file)
    settings.SECRET_KEY, settings.SECRET_KEY_IS_NEW = file.read_text().strip(), False


def _write_privately(file: Path, text: str) -> None:
    with writing_whole(file) as draft:
        draft.write(text.encode())


def _fingerprint(key: str) -> str:
    return hashlib.sha256(f"stylist signing key {key}".encode()).hexdigest()


def _has_table(model: type[Model]) -> bool:
    return model._meta.db_table in connection.introspection.table_names()
