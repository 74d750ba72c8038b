"""What a drawing is made from."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Design:
    """A shape, a shade, and the attributes that show in a picture, in the vocabulary's words."""

    shape: str
    shade: str
    gender: str = "Female"
    fit: str = ""
    sleeve: str = ""
    length: str = ""
    material: str = ""
    keywords: tuple[str, ...] = ()

    @property
    def womens(self) -> bool:
        return self.gender == "Female"

    def has(self, keyword: str) -> bool:
        return keyword in self.keywords
