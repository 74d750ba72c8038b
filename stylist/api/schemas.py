"""What the API takes and gives. The descriptions appear on its page."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from catalog.language.requests import MAX_REQUEST_LENGTH

_NO_NULL = r"^[^\x00]*$"  # PostgreSQL cannot look one up.

Count = Annotated[int, Field(ge=1, le=100, description="At most this many garments, up to 100.")]
Email = Annotated[str, Field(max_length=254, pattern=_NO_NULL, description="A shopper’s address.")]
Code = Annotated[
    str,
    Field(
        max_length=300,
        pattern=_NO_NULL,
        description="The garment’s sku, the sku of one of its sizes, or its product’s handle.",
    ),
]


class Counted(BaseModel):
    count: Count = 12


class TrendingQuery(Counted):
    department: Literal["womenswear", "menswear", "both"] = Field(
        "both", description="womenswear, menswear or both."
    )


class GarmentQuery(BaseModel):
    sku: Code
    variant: str = Field(
        "",
        max_length=100,
        pattern=_NO_NULL,
        description="The store’s id of a variant, which says which of the product’s colours.",
    )


class SimilarQuery(Counted, GarmentQuery):
    pass


class SearchQuery(Counted):
    q: str = Field(
        max_length=MAX_REQUEST_LENGTH,
        pattern=_NO_NULL,
        description="A shopper’s words, such as “linen shirt under 60, not white”.",
    )


class PicksBody(BaseModel):
    email: Email
    count: Count = 6


class FeedbackBody(BaseModel):
    email: Email
    sku: Code
    verdict: Literal["liked", "passed", "disliked", "undo"] = Field(
        description="liked, passed or disliked; or undo, to take one back."
    )


class ListedGarment(BaseModel):
    sku: str = Field(description="The garment’s own, which every call accepts.")
    name: str = Field(description="Plain text, to be escaped.")
    price: float | None = Field(
        description="In the currency that the Stylist-Currency header names. Null if not known."
    )
    link: str = Field(description="Its page in the online shop. Blank if it has none.")
    photo: str = Field(description="Blank if it has none.")
    reason: str = Field(description="Why it is here, in words for the shopper. It may be blank.")


class Garments(BaseModel):
    garments: list[ListedGarment] = Field(description="A list of garments, best first.")


class Recorded(BaseModel):
    sku: str = Field(description="The garment that was meant.")
    verdict: Literal["liked", "passed", "disliked"] | None = Field(
        description="What stands now. A pass never replaces a like or a dislike."
    )


class Problem(BaseModel):
    detail: str
