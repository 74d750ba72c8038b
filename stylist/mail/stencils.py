"""Templates that are rendered once and filled in many times."""

import secrets
from collections.abc import Mapping
from typing import Any

from django.template.loader import render_to_string

# Random, so that no garment's name or shop's address can pass itself off as a gap.
_MARK = secrets.token_hex(12)


def gap(name: str) -> str:
    """A context value that stands for text to come. It survives escaping and URL reversal."""
    return f"{_MARK}{name}{_MARK}"


class Stencil:
    """Django's engine takes a millisecond for a mail; joining its pieces takes microseconds."""

    def __init__(self, template_name: str, context: Mapping[str, Any]) -> None:
        rendered: str = render_to_string(template_name, context)
        if template_name.endswith(".html"):
            rendered = "\n".join(filter(None, map(str.strip, rendered.splitlines())))
        self.pieces = rendered.split(_MARK)
        self.gaps = self.pieces[1::2]

    def fill(self, **values: str) -> str:
        """Values go in as they are: escape them first for HTML."""
        pieces = self.pieces.copy()
        pieces[1::2] = [values[name] for name in self.gaps]
        return "".join(pieces)
