"""The mail that the demo keeps as files instead of sending."""

import email.policy
from dataclasses import dataclass
from datetime import UTC, datetime
from email.message import EmailMessage
from pathlib import Path
from typing import cast

from django.conf import settings


@dataclass(frozen=True)
class SavedMail:
    name: str
    arrived: datetime
    message: EmailMessage

    def body(self, subtype: str) -> str:
        part = self.message.get_body([subtype])
        return cast(EmailMessage, part).get_content() if part else ""


def letter_files() -> list[Path]:
    """Newest first."""
    files = (settings.DATA_DIR / "mailbox").glob("*.eml")
    return sorted(files, key=lambda file: file.stat().st_mtime, reverse=True)


def read_letter(file: Path) -> SavedMail:
    message = email.message_from_bytes(file.read_bytes(), policy=email.policy.default)
    return SavedMail(file.stem, datetime.fromtimestamp(file.stat().st_mtime, UTC), message)
