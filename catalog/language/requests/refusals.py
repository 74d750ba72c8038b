"""Find what a request refuses: which words say no, and how far the list after them reaches."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from catalog.language.requests.request import LABEL, Refusal, Thing
from catalog.language.requests.roles import NOT_REFUSABLE, OPINIONS, Role
from catalog.language.requests.tokens import CONTENT, Token, role_at
from catalog.language.spelling import stems

_OPENERS = {Role.NO, Role.NOT, Role.DO_NOT, Role.NON, Role.EXCEPT, Role.ALLOW}
_CLOSERS = {Role.NO_AFTER: Role.NO, Role.NON_AFTER: Role.NON, Role.ALLOW_AFTER: Role.ALLOW}
_SEPARATORS = {Role.COMMA, Role.AND, Role.OR}
_PADDING = {Role.FILLER, Role.ARTICLE, Role.DEGREE, Role.EMPHASIS}
_NAMING = CONTENT | NOT_REFUSABLE | {Role.IDIOM}
_LONGEST_UNKNOWN = 3  # words


class Verdict(Enum):
    REFUSED = auto()
    ALLOWED = auto()
    EXCEPTED = auto()  # from the refusal before it
    UNREAD = auto()


@dataclass(frozen=True)
class Entry:
    """One member of a list, with the small words that lead up to it."""

    lead: tuple[Token, ...]
    tokens: tuple[Token, ...]
    after: int  # the index of the token that follows

    @property
    def head(self) -> Token:
        return self.tokens[-1]

    @property
    def is_concrete(self) -> bool:
        """Whether it is clearly something that a garment is or has, unlike "cosy" or "wedding"."""
        if self.head.role is Role.QUALITY:
            return not self.head.thing.attributes <= {"occasion", LABEL}
        is_noun = self.head.role is Role.WORD and self.head.is_plural
        return is_noun or self.head.role in (Role.KIND, Role.DETAIL, Role.UNREAD)

    def follows(self, role: Role) -> bool:
        return any(token.role is role for token in self.lead)


@dataclass(frozen=True)
class Clause:
    """A word that says no, or "don't mind", with the list that it governs."""

    opener: Token
    entries: tuple[Entry, ...]
    is_exception: bool = False

    @property
    def span(self) -> tuple[int, int]:
        ends = (self.opener, self.entries[0].tokens[0], self.entries[-1].head)
        return min(token.start for token in ends), max(token.end for token in ends)

    def verdict_on(self, entry: Entry) -> Verdict:
        if self.is_exception:
            return Verdict.EXCEPTED
        if self.opener.role is Role.ALLOW:
            return Verdict.ALLOWED
        is_unknown = entry.head.role in (Role.WORD, Role.IDIOM)
        is_verb = self.opener.role is Role.DO_NOT and not self.entries[0].lead
        is_opinion = entry.follows(Role.DEGREE) or any(t.words in ("my", "be") for t in entry.lead)
        is_opinion = is_opinion or tuple(stems(entry.head.words)) in OPINIONS
        if entry.head.role in NOT_REFUSABLE or (is_unknown and (is_verb or is_opinion)):
            return Verdict.UNREAD
        return Verdict.REFUSED

    def refusals(self) -> list[tuple[Entry, Refusal]]:
        """One for each entry. The noun of "no red or pink dresses" belongs to both colours."""
        last = self.entries[-1]
        shared = last.tokens[0].thing.attributes if last.head.role is Role.KIND else frozenset()
        found = []
        for entry in self.entries:
            tokens = entry.tokens
            if entry.head.role is Role.QUALITY and entry.head.thing.attributes & shared:
                tokens = (*tokens, last.head)
            found.append((entry, Refusal(_things(tokens))))
        return found


def find_clauses(tokens: Sequence[Token]) -> tuple[list[Clause], list[Token]]:
    """The clauses, and the tokens that are left, with each clause's opener standing in for it."""
    tokens = _openers_first(tokens)
    clauses: list[Clause] = []
    left, at = [], 0
    while at < len(tokens):
        left.append(token := tokens[at])
        at += 1
        if token.role in _OPENERS and (entries := _read_list(tokens, at, token.role)):
            follows_refusal = bool(clauses) and _only_pauses(
                tokens[clauses[-1].entries[-1].after : at - 1]
            )
            clauses.append(Clause(token, entries, token.role is Role.EXCEPT and follows_refusal))
            at = entries[-1].after
    return clauses, left


def _only_pauses(tokens: Sequence[Token]) -> bool:
    return all(token.role in (Role.COMMA, Role.FILLER) for token in tokens)


def _openers_first(tokens: Sequence[Token]) -> list[Token]:
    """Turn "heels are out" into "no heels", and "wool-free" into "non-wool"."""
    ordered: list[Token] = []
    for token in tokens:
        if token.role not in _CLOSERS:
            ordered.append(token)
            continue
        start = len(ordered) - 1 if token.role is Role.NON_AFTER else _subject_start(ordered)
        if role_at(ordered, start) in CONTENT | _PADDING:
            ordered.insert(start, replace(token, role=_CLOSERS[token.role]))
            if token.role is not Role.NON_AFTER:
                ordered.append(replace(token, role=Role.STOP))
    return ordered


def _subject_start(tokens: Sequence[Token]) -> int:
    """Where the list that ends these tokens begins."""
    start = len(tokens)
    while role_at(tokens, start - 1) in CONTENT | {Role.AND, Role.OR}:
        start -= 1
    is_list = any(token.role in _SEPARATORS for token in tokens[start:])
    while (
        is_list
        and role_at(tokens, start - 1) is Role.COMMA
        and role_at(tokens, start - 2) is role_at(tokens, start)
        and role_at(tokens, start - 3) in (Role.COMMA, Role.STOP)
    ):
        start -= 2
    return start + (role_at(tokens, start) in _SEPARATORS)


def _read_list(tokens: Sequence[Token], at: int, opener: Role) -> tuple[Entry, ...]:
    if opener is Role.NON:
        is_named = role_at(tokens, at) in CONTENT
        return (Entry((), (tokens[at],), at + 1),) if is_named else ()
    entries: list[Entry] = []
    leading = _PADDING | {Role.WITH, Role.FOR}
    while entry := _read_entry(tokens, at, leading):
        entries.append(entry)
        at, leading = entry.after, _PADDING | _SEPARATORS
    ends_wanted = bool(entries) and role_at(tokens, at) is Role.INSTEAD
    closing = tokens[at].words if ends_wanted else ""
    return tuple(entries[: _list_length(entries, opener, closing)])


def _read_entry(tokens: Sequence[Token], at: int, leading: set[Role]) -> Entry | None:
    start = at
    while role_at(tokens, start) in leading or _parts_emphases(tokens, start):
        start += 1
    if role_at(tokens, start) not in _NAMING:
        return None
    end = _entry_end(tokens, start)
    return Entry(tuple(tokens[at:start]), tuple(tokens[start:end]), end)


def _parts_emphases(tokens: Sequence[Token], at: int) -> bool:
    """As the comma of "loud, busy prints" does."""
    return role_at(tokens, at - 1) is role_at(tokens, at + 1) is Role.EMPHASIS


def _entry_end(tokens: Sequence[Token], start: int) -> int:
    """An entry runs up to its noun: "no heels wedding" is still for a wedding."""
    end = start
    while role_at(tokens, end) in CONTENT:
        token, following = tokens[end], role_at(tokens, end + 1)
        end += 1
        if token.role is Role.KIND and (token.is_plural or following is not Role.KIND):
            return end
        if token.role is Role.DETAIL and not _describes_next(tokens, end - 1):
            return end
        if token.role is Role.WORD and token.is_plural:
            return end
    run = tokens[start:end]
    known = [at for at, token in enumerate(run) if token.role is not Role.WORD]
    if not known:
        return start + min(max(len(run), 1), _LONGEST_UNKNOWN)
    first, *second = (token.thing.attributes for token in run[known[0] : known[0] + 2])
    if known[0] and "occasion" in first:
        return start + known[0]
    is_coloured = "colour" in first and bool(second and second[0] & {"material", "keyword"})
    return start + known[0] + 1 + is_coloured  # "no black leather"


def _describes_next(tokens: Sequence[Token], at: int) -> bool:
    """Some jeans are refused by "no ripped jeans", but "no hood jacket" asks for a jacket."""
    if role_at(tokens, at + 1) not in (Role.KIND, Role.DETAIL) or tokens[at].is_plural:
        return False
    following = tokens[at + 1]
    return following.role is Role.DETAIL or following.is_plural or tokens[at].words.endswith("ed")


def _list_length(entries: list[Entry], opener: Role, closing: str) -> int:
    """How many of these entries are refused. `closing` is a word such as "only" after the last."""
    length = min(len(entries), 1)
    while length < len(entries):
        last, rest = entries[length - 1], entries[length:]
        if rest[0].follows(Role.OR) or (rest[0].follows(Role.AND) and _are_alike(last, rest[0])):
            length += 1
        elif rest[0].follows(Role.AND) or closing in ("only", "instead"):
            break
        elif more := _closed_list(last, rest) or _open_list(last, rest, opener, closing):
            length += more
        else:
            break
    return length


def _closed_list(last: Entry, rest: list[Entry]) -> int:
    """How many entries carry a list on to its "or": "no dresses, skirts or heels"."""
    ends = (
        n for n, entry in enumerate(rest, 1) if entry.follows(Role.OR) or entry.follows(Role.AND)
    )
    members = rest[: next(ends, 0)]
    if not members or not all(_is_bare(entry, last) for entry in members[:-1]):
        return 0
    *_, before, final = members
    if final.head.role is Role.KIND and before.head.role is Role.QUALITY and final.tokens[1:]:
        shared = final.tokens[0].thing.attributes & before.head.thing.attributes
        if shared and not shared & last.head.thing.attributes:  # "no heels, red or pink dress"
            return 0
    if final.follows(Role.AND):
        is_list = all(entry.is_concrete and _is_bare(entry, last) for entry in members)
        is_list = is_list and not _changes_number(last, final)
    else:
        is_list = not last.is_concrete or any(entry.is_concrete for entry in members)
    return len(members) * is_list


def _open_list(last: Entry, rest: list[Entry], opener: Role, closing: str) -> int:
    """How many entries carry on a list that has no "or": "no dresses, skirts, heels"."""
    plain = 0
    for entry in rest:
        is_single = entry.is_concrete and not entry.tokens[1:] and _is_bare(entry, last)
        if not is_single or entry.follows(Role.AND) or _changes_number(last, entry):
            break
        plain += 1
    if plain > 1:
        return plain
    is_contrast = opener is not Role.NO or (closing and not rest[1:])  # "not black, navy"
    return int(not is_contrast and not rest[1:2] and _are_alike(last, rest[0]))


def _is_bare(entry: Entry, last: Entry) -> bool:
    """Whether nothing such as "a" or "I want" starts a new thought before it."""
    allowed = _SEPARATORS | {token.role for token in last.lead if token.role is not Role.FILLER}
    allowed.add(Role.EMPHASIS)
    return all(token.role in allowed or token.words == "any" for token in entry.lead)


def _changes_number(last: Entry, entry: Entry) -> bool:
    """One garment after several starts a new thought: "no heels, dress" asks for a dress."""
    is_one_garment = entry.head.role is Role.KIND and not entry.head.is_plural
    return is_one_garment and (last.head.is_plural or last.head.role is not Role.KIND)


def _are_alike(last: Entry, entry: Entry) -> bool:
    if not _is_bare(entry, last) or len(entry.tokens) > len(last.tokens):
        return False
    if Role.KIND in (last.head.role, entry.head.role):
        return last.head.role is entry.head.role and not _changes_number(last, entry)
    ours, theirs = (one.head.thing.attributes - {"keyword", "material"} for one in (last, entry))
    return ours == theirs and last.is_concrete == entry.is_concrete


def _things(tokens: Sequence[Token]) -> tuple[Thing, ...]:
    """Words that the vocabulary lacks run together: "puff" and "sleeves" are one thing."""
    things: list[Thing] = []
    for token in tokens:
        thing = token.thing
        # "No bombers" leaves other jackets, and "no shirt dresses" is not about shirts.
        if thing.is_kind and (thing.is_narrower or token is not tokens[-1]):
            thing = Thing(thing.words)
        if things and not things[-1].values and not thing.values:
            thing = Thing(f"{things.pop().words} {thing.words}")
        things.append(thing)
    return tuple(things)
