"""Form fields that any page may use."""

from typing import Any

from django import forms


class ParagraphsField(forms.CharField):
    def to_python(self, value: Any) -> str:
        """Browsers send line ends as CR LF, which would make unchanged text look edited."""
        return (super().to_python(value) or "").replace("\r\n", "\n")
