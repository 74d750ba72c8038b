"""The paper's three prompts to a language model, and which replies to them are usable."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from catalog.labels.learning.meaning import sentences_of

Part = dict[str, Any]  # of a chat message

FEWEST_WORDS, MOST_WORDS = 5, 150

_ROLE = "You are a fashion merchandiser who labels a clothing shop's garments."
_FORM = "Reply with two or three plain sentences about colours, fabrics, cuts and details."
_YES_OR_NO = re.compile(
    r"[\W_]*(?:answer\W+)?(yes|no)[*_\"']*(?:\s*$|\s*[.,!:;\n–—]|\s+-)", re.IGNORECASE
)


class Nonsense(Exception):
    """The reply does not answer the question."""


@dataclass(frozen=True)
class Portrait:
    """All that the endpoint is told about a garment."""

    text: str
    photo: str  # a data URL, or ""

    def parts(self) -> list[Part]:
        picture = [{"type": "image_url", "image_url": {"url": self.photo}}] if self.photo else []
        return [_text(f"- {self.text}"), *picture]


def describing_prompt(
    name: str, guidelines: str, fitting: Sequence[Portrait], unfitting: Sequence[Portrait]
) -> list[Part]:
    parts = [_text(f'{_ROLE} The label is "{name}". {guidelines}'.strip())]
    for heading, portraits in (("have the label", fitting), ("do not have it", unfitting)):
        if portraits:
            parts.append(_text(f"These garments {heading}:"))
            parts += [part for portrait in portraits for part in portrait.parts()]
    return [*parts, _text(f'Describe what sets "{name}" garments apart. {_FORM}')]


def merging_prompt(name: str, descriptions: Sequence[str]) -> list[Part]:
    return [
        _text(f'{_ROLE} Each of these describes "{name}" garments, from different examples:'),
        *(_text(f"- {description}") for description in descriptions),
        _text(f"Merge them into one description, keeping what they agree on. {_FORM}"),
    ]


def judging_prompt(name: str, description: str, garment: Portrait) -> list[Part]:
    return [
        _text(f'{_ROLE} The label is "{name}". {description}'.strip()),
        _text("The garment:"),
        *garment.parts(),
        _text(f'Is this garment "{name}"? Answer with one word, yes or no.'),
    ]


def read_description(reply: str) -> str:
    sentences = [" ".join(re.sub(r"[*#`]|^\W+", " ", s).split()) for s in sentences_of(reply)]
    text = " ".join(
        f"{s.rstrip('.:')}." for s in dict.fromkeys(sentences) if any(map(str.isalpha, s))
    )
    if not FEWEST_WORDS <= len(text.split()) <= MOST_WORDS or not text.isprintable():
        raise Nonsense("is not a short description")
    return text


def read_yes_or_no(reply: str) -> bool:
    """A reason may follow the answer, but "No idea" and "yes or no" are not answers."""
    if not (match := _YES_OR_NO.match(reply)):
        raise Nonsense("is neither yes nor no")
    return match[1].lower() == "yes"


def _text(text: str) -> Part:
    return {"type": "text", "text": text}
