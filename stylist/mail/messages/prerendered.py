"""Templates that are rendered once and filled in many times."""

import secrets
from collections.abc import Mapping
from typing import Any

from django.template.loader import render_to_string

# Random, so that no garment's name or shop's address can pass itself off as a placeholder.
_MARK = secrets.token_hex(12)


def placeholder(name: str) -> str:
    """A context value that stands for text to come. It survives escaping and URL reversal."""
    return f"{_MARK}{name}{_MARK}"


class Prerendered:
    """A Django template, rendered once with placeholders where each recipient's text goes.

    Rendering every mail in full would take longer than all the rest of a mailing.
    """

    def __init__(self, template_name: str, context: Mapping[str, Any]) -> None:
        rendered: str = render_to_string(template_name, context)
        if template_name.endswith(".html"):
            rendered = "\n".join(filter(None, map(str.strip, rendered.splitlines())))
        self.pieces = rendered.split(_MARK)
        self.placeholders = self.pieces[1::2]

    def fill(self, **values: str) -> str:
        """Values go in as they are: escape them first for HTML."""
        pieces = self.pieces.copy()
        pieces[1::2] = [values[name] for name in self.placeholders]
        return "".join(pieces)
