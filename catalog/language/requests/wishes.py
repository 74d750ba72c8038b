"""Group the words that a request does not refuse into the garments that they describe."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from catalog.language.requests.request import LABEL, Choice, Thing, Wish
from catalog.language.requests.roles import Role
from catalog.language.requests.tokens import CONTENT, Token, role_at

_LISTING = {Role.OR, Role.AND, Role.COMMA}
# What may stand between a garment and a quality that follows it.
_BETWEEN = CONTENT | {
    Role.FILLER,
    Role.ARTICLE,
    Role.EMPHASIS,
    Role.IDIOM,
    Role.WITH,
    Role.OR,
    Role.AND,
}


@dataclass
class _Description:
    """A wish while it is being read."""

    kind: Token | None = None
    words: list[Token] = field(default_factory=list)  # its qualities and details
    is_companion: bool = False
    is_alternative: bool = False  # to the one before it

    def wish(self) -> Wish:
        qualities = [token.thing for token in self.words if token.role is Role.QUALITY]
        details = tuple(token.thing for token in self.words if token.role is Role.DETAIL)
        kinds = (replace(self.kind.thing, values=_values(self.kind.thing)),) if self.kind else ()
        return Wish(kinds, _choices(qualities), details, self.is_companion)


def read_wishes(tokens: Sequence[Token]) -> list[tuple[int, Wish]]:
    """Each wish, with where its garment is named. One with no garment comes last."""
    tokens = _join_kinds(tokens)
    garments = {
        at: _Description(token) for at, token in enumerate(tokens) if token.role is Role.KIND
    }
    anything = _Description()
    for at, token in enumerate(tokens):
        if token.role is Role.DETAIL or (token.role is Role.QUALITY and _values(token.thing)):
            is_occasion = "occasion" in token.thing.attributes
            owner = None if is_occasion else _owner(tokens, at)
            (anything if owner is None else garments[owner]).words.append(token)
    _relate(tokens, garments)

    wishes: list[tuple[int, Wish]] = []
    for at, garment in garments.items():
        if garment.is_alternative:
            wishes[-1] = (wishes[-1][0], either(wishes[-1][1], garment.wish()))
        else:
            wishes.append((tokens[at].start, garment.wish()))
    return wishes + ([(0, anything.wish())] if anything.words else [])


def either(first: Wish, second: Wish) -> Wish:
    """One wish for either garment. "Black jeans or trousers" are both black."""
    qualities = []
    for choice in first.qualities:
        rivals = (other for other in second.qualities if other[0].attribute == choice[0].attribute)
        if (rival := next(rivals, ())) or not second.qualities:
            qualities.append(tuple(dict.fromkeys(choice + rival)))
    return replace(first, kinds=first.kinds + second.kinds, qualities=tuple(qualities))


def _values(thing: Thing) -> Choice:
    return tuple(value for value in thing.values if value.attribute != LABEL)


def _join_kinds(tokens: Sequence[Token]) -> list[Token]:
    """English puts the thing itself last: a shirt dress is a dress."""
    joined: list[Token] = []
    for token in tokens:
        last = joined[-1] if joined else None
        if last and last.role is token.role is Role.KIND and not last.is_plural:
            thing = Thing(f"{last.words} {token.words}", token.thing.values, is_narrower=True)
            joined[-1] = replace(token, start=last.start, thing=thing)
        else:
            joined.append(token)
    return joined


def _owner(tokens: Sequence[Token], at: int) -> int | None:
    """The garment that a quality describes: the one that it leads up to, or else follows."""
    ahead, behind = _garment_ahead(tokens, at), _garment_behind(tokens, at)
    if ahead is None or behind is None:
        return behind if ahead is None else ahead
    # In "jeans in black and white trainers", only the "in" tells whose the black is.
    is_linked = any(token.words in ("in", "with", "is", "are") for token in tokens[behind:at])
    is_parted = any(token.role in _LISTING for token in tokens[at:ahead])
    return behind if is_linked and is_parted and tokens[at - 1].role not in _LISTING else ahead


def _garment_ahead(tokens: Sequence[Token], at: int) -> int | None:
    for ahead in range(at + 1, len(tokens)):
        role = tokens[ahead].role
        if role is Role.KIND:
            is_listed = tokens[ahead - 1].role in (Role.AND, Role.OR)  # "pockets and boots"
            return None if is_listed else ahead
        if role not in CONTENT | _LISTING | {Role.IDIOM, Role.NON, Role.EMPHASIS}:
            break
    return None


def _garment_behind(tokens: Sequence[Token], at: int) -> int | None:
    for behind in range(at - 1, -1, -1):
        token = tokens[behind]
        if token.role is Role.KIND:
            return behind
        is_in_list = token.role is Role.COMMA and role_at(tokens, behind - 1) is Role.QUALITY
        is_price = token.words == ";" and tokens[behind + 1].words in ("in", "with")
        if token.words in ("all", "everything") or not (
            token.role in _BETWEEN or is_in_list or is_price
        ):
            break
    return None


def _relate(tokens: Sequence[Token], garments: dict[int, _Description]) -> None:
    """Mark the garments that are alternatives, and those that the first is to be worn with."""
    previous: int | None = None
    for at, garment in garments.items():
        between = {token.role for token in tokens[previous or 0 : at]}
        garment.is_companion = Role.GOES_WITH in between
        if previous is not None:
            stays = garments[previous].is_companion and Role.STOP not in between
            garment.is_companion |= Role.WITH in between or stays
            garment.is_alternative = _link(tokens, previous) is Role.OR and Role.WITH not in between
        previous = at
    # The commas of "jeans, chinos or shorts" are alternatives too.
    places = list(garments)
    for before, at, after in reversed(list(zip(places, places[1:], places[2:], strict=False))):
        is_bare = at == before + 2 and _link(tokens, before) is Role.COMMA
        garments[at].is_alternative |= is_bare and garments[after].is_alternative


def _link(tokens: Sequence[Token], at: int) -> Role:
    """What follows a garment, taking ", or" for "or"."""
    return (
        Role.OR
        if role_at(tokens, at + 1) is Role.COMMA and role_at(tokens, at + 2) is Role.OR
        else role_at(tokens, at + 1)
    )


def _choices(qualities: Sequence[Thing]) -> tuple[Choice, ...]:
    """Values of one attribute are alternatives: "red or pink", "black and white"."""
    choices: list[Choice] = []
    for quality in qualities:
        values = _values(quality)
        shared = {value.attribute for value in values}
        rivals = (n for n, c in enumerate(choices) if shared & {value.attribute for value in c})
        if (place := next(rivals, None)) is None:
            choices.append(values)
        else:
            choices[place] = tuple(dict.fromkeys(choices[place] + values))
    return tuple(choices)
