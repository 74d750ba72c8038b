"""Read a request: first its prices, then its refusals, and what is left is wanted."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from catalog.language.lexicon import STARTER, Lexicon
from catalog.language.requests.prices import find_limits, is_price_each
from catalog.language.requests.refusals import Clause, Verdict, find_clauses
from catalog.language.requests.request import LABEL, Refusal, Request, Thing, Value, Wish
from catalog.language.requests.roles import MARKS, Role
from catalog.language.requests.signs import is_sort_of, thing_called
from catalog.language.requests.tokens import CONTENT, Token, read_tokens
from catalog.language.requests.wishes import read_wishes
from catalog.language.spelling import stems

MAX_REQUEST_LENGTH = 300

Span = tuple[int, int]

_FREE = (Role.WORD, Role.DETAIL, Role.IDIOM, Role.EMPHASIS)
_SLEEVELESS = Thing("sleeveless", (Value("sleeve", "Sleeveless"),))


def read_request(text: str, lexicon: Lexicon, labels: Sequence[str] = ()) -> Request:
    """`labels` are the names of the shop's labels. Words past the longest request are unread."""
    text, excess = _tidy(text)
    limits = [limit for limit in find_limits(text) if not _is_named(limit[:2], text, labels)]
    tokens = read_tokens(_blank(text, (limit[:2] for limit in limits)), lexicon, labels)
    clauses, left = find_clauses(tokens)
    left = [_sleeveless_for(token, clauses) for token in left]
    wishes = read_wishes([token for token in left if token.role not in MARKS])

    # Of "a dress under 50 and shoes under 30", only the tighter limit can be kept to.
    highest = min((limit.highest for limit in limits if limit.highest), default=None)
    prices = [one for one in limits if one.lowest or (one.highest and one.highest == highest)]
    unread = [limit[:2] for limit in limits if limit not in prices] + _unread(clauses, left)
    marks = {(token.start, token.end): MARKS[token.role] for token in left if token.role in MARKS}
    taken = [*(one[:2] for one in prices), *marks, *unread, *(clause.span for clause in clauses)]
    left = [token for token in left if not any(a <= token.start < b for a, b in taken)]
    values = [value for token in left for value in token.thing.values]
    genders = {value.name for value in values if value.attribute == "gender"}
    return Request(
        wishes=tuple(wish for _, wish in wishes),
        refusals=_refusals(clauses, left, wishes, lexicon),
        lowest=max((limit.lowest for limit in prices if limit.lowest), default=None),
        highest=highest,
        is_price_each=bool(prices) and is_price_each(text),
        marks=tuple(dict.fromkeys(marks.values())),
        department=genders.pop() if len(genders) == 1 else "",
        labels=tuple(dict.fromkeys(value.name for value in values if value.attribute == LABEL)),
        words=_without(text, [*taken, *_misleading(left, taken)]),
        free_words=_free_words(left),
        unread=(*(text[start:end].strip() for start, end in sorted(unread)), *excess),
    )


def split_denials(sentence: str) -> tuple[str, str]:
    """What a sentence affirms, and what it denies: "Soft tailoring, never sequins or lace"."""
    text = _plain(sentence)
    clauses, _ = find_clauses(read_tokens(text, STARTER))
    denials = [
        text[clause.entries[0].tokens[0].start : clause.entries[-1].head.end]
        for clause in clauses
        if clause.verdict_on(clause.entries[0]) in (Verdict.REFUSED, Verdict.UNREAD)
    ]
    return _without(text, [clause.span for clause in clauses]), ", ".join(denials)


def _plain(text: str) -> str:
    return " ".join(re.sub("[’‘`´]", "'", text).replace("\n", " , ").lower().split())


def _tidy(text: str) -> tuple[str, list[str]]:
    """The text that is read, and the start of any that is past the limit."""
    text = _plain(text[: 10 * MAX_REQUEST_LENGTH])
    if len(text) <= MAX_REQUEST_LENGTH:
        return text, []
    kept = text[: MAX_REQUEST_LENGTH + 1].rpartition(" ")[0]
    return kept, [f"{text[len(kept) :].strip()[:30]}…"]


def _is_named(span: Span, text: str, labels: Sequence[str]) -> bool:
    """Whether these words are only part of a label's name, such as "Over 50 and Fabulous"."""
    words = text[slice(*span)]
    return any(words in name != words and name in text for name in map(_plain, labels))


def _blank(text: str, spans: Iterable[Span]) -> str:
    """The text with a full stop in place of each span, and every other word where it was."""
    letters = list(text)
    for start, end in spans:
        letters[start:end] = ";".ljust(end - start)
    return "".join(letters)


def _without(text: str, spans: Iterable[Span]) -> str:
    words = re.sub(r"\s*[;,][\s;,]*", ", ", _blank(text, spans))
    return " ".join(words.split()).strip(", ")


def _misleading(tokens: Sequence[Token], taken: Sequence[Span]) -> list[Span]:
    """The "I" that "don't want heels" leaves behind, and "hoodless", which reads as a hood."""
    spans: list[Span] = []
    starts = {start for start, _ in taken}
    for token in reversed(tokens):
        is_dangling = token.role not in (*CONTENT, Role.IDIOM) and starts & {
            token.end,
            token.end + 1,
        }
        if is_dangling or (token.implies and token.words.endswith("less")):
            spans.append((token.start, token.end))
            starts.add(token.start)
    return spans


def _sleeveless_for(token: Token, clauses: Sequence[Clause]) -> Token:
    """Whoever wants no sleeves is asking for something too."""
    for clause in clauses:
        if clause.opener is token and any(
            stems(refusal.things[0].words) == ["sleeve"]
            and clause.verdict_on(entry) is Verdict.REFUSED
            for entry, refusal in clause.refusals()
        ):
            return replace(token, role=Role.QUALITY, thing=_SLEEVELESS)
    return token


def _unread(clauses: Sequence[Clause], left: Sequence[Token]) -> list[Span]:
    spans = [(token.start, token.end) for token in left if token.role is Role.UNREAD]
    for clause in clauses:
        unread = [entry for entry in clause.entries if clause.verdict_on(entry) is Verdict.UNREAD]
        if len(unread) == len(clause.entries):
            spans.append(clause.span)
        else:
            spans += [(entry.tokens[0].start, entry.head.end) for entry in unread]
    return spans


def _free_words(tokens: Sequence[Token]) -> tuple[str, ...]:
    free = (
        token.words
        for token in tokens
        if (token.role in _FREE and not token.implies)
        or token.thing.is_narrower
        or (LABEL in token.thing.attributes and token.words.isalnum())  # not the tie of Black Tie
    )
    return tuple(dict.fromkeys(word for words in free for word in stems(words) if word.isalnum()))


def _refusals(
    clauses: Sequence[Clause],
    left: Sequence[Token],
    wishes: Sequence[tuple[int, Wish]],
    lexicon: Lexicon,
) -> tuple[Refusal, ...]:
    wanted = [token.thing for token in left if token.role in (Role.KIND, Role.QUALITY)]
    welcome = [thing if not thing.is_narrower else Thing(thing.words) for thing in wanted]
    refusals: list[Refusal] = []
    latest = 0  # where the last clause's refusals begin
    for clause in clauses:
        found = [(clause.verdict_on(entry), refusal) for entry, refusal in clause.refusals()]
        if clause.is_exception:
            spared = tuple(refusal.things[0] for _, refusal in found)
            refusals[latest:] = [replace(refusal, unless=spared) for refusal in refusals[latest:]]
        latest = len(refusals)
        welcome += [refusal.things[0] for verdict, refusal in found if verdict is Verdict.ALLOWED]
        refusals += [
            _reconcile(refusal, wanted, _said_of(clause, wishes))
            for verdict, refusal in found
            if verdict is Verdict.REFUSED
        ]
    implied = (words for token in left if token.implies for words in token.implies.split(", "))
    refusals += [Refusal((thing_called(words),)) for words in implied]
    return tuple(dict.fromkeys(_sparing(refusal, welcome, lexicon) for refusal in refusals))


def _said_of(clause: Clause, wishes: Sequence[tuple[int, Wish]]) -> Wish | None:
    """The garment that a refusal stands beside."""
    named = [(at, wish) for at, wish in wishes if wish.kinds]
    if clause.opener.role is Role.NON:
        return next((wish for at, wish in named if at > clause.span[0]), None)
    return next((wish for at, wish in reversed(named) if at < clause.span[0]), None)


def _reconcile(refusal: Refusal, wanted: Sequence[Thing], beside: Wish | None) -> Refusal:
    """A refusal holds for every garment, unless the same request asks for what it refuses."""
    [thing, *others] = refusal.things
    values = set(thing.values)
    if others or not any(values & set(other.values) for other in wanted):
        return refusal
    if thing.is_narrower:  # "blue, but not navy"
        return Refusal((Thing(thing.words),))
    if beside and not thing.is_kind and not any(values & set(c) for c in beside.qualities):
        return Refusal((thing, beside.kinds[0]))  # "a black dress, with shoes that aren't black"
    return refusal


def _sparing(refusal: Refusal, welcome: Sequence[Thing], lexicon: Lexicon) -> Refusal:
    """Saying "jeans, not trousers" leaves the jeans, though they are trousers too."""
    if refusal.things[1:]:
        return refusal
    spared = (thing for thing in welcome if is_sort_of(thing, refusal.things[0], lexicon))
    return replace(refusal, unless=tuple(dict.fromkeys((*refusal.unless, *spared))))
