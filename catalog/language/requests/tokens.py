"""Cut a request into phrases, each with its role. The longest phrase wins, whatever its source."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from catalog.language.hints import AUDIENCE
from catalog.language.lexicon import Lexicon, Meanings, Phrase
from catalog.language.requests.request import LABEL, Thing, Value
from catalog.language.requests.roles import (
    DEPARTMENTS,
    IMPLIED_REFUSALS,
    MARKS,
    ROLES,
    SHADES,
    Role,
    is_detail,
)
from catalog.language.spelling import TOKEN, stem, stems

CONTENT = frozenset({Role.KIND, Role.QUALITY, Role.DEPARTMENT, Role.DETAIL, Role.WORD})

_LONGEST_PHRASE = 8
_WANTING = ("need", "want", "buy", "get", "some", "something", "for", "brand", "his", "her", "our")
_PUNCTUATION = {",": Role.COMMA, ":": Role.COMMA, "%": Role.FILLER}
# What the marks between two words say.
_GAPS = (
    (re.compile(r" -[a-z]"), Role.NON),
    (re.compile(r"/"), Role.OR),
    (re.compile(r"[&+]"), Role.AND),
    (re.compile(r" - |[–—()]"), Role.COMMA),
)


@dataclass(frozen=True)
class Token:
    role: Role
    start: int
    end: int
    thing: Thing
    implies: str = ""  # what it refuses by itself

    @property
    def words(self) -> str:
        return self.thing.words

    @property
    def is_plural(self) -> bool:
        return self.words.endswith("s") and not self.words.endswith(("ss", "'s", "us"))

    def as_word(self) -> "Token":
        return replace(self, role=Role.WORD, thing=Thing(self.words))


def read_tokens(text: str, lexicon: Lexicon, labels: Sequence[str] = ()) -> list[Token]:
    """`text` is in lower case, with straight apostrophes."""
    tokens = list(_Scanner(text, lexicon, labels).tokens())
    tokens = [_in_context(token, tokens[at + 1 :]) for at, token in enumerate(tokens)]
    tokens = [
        token.as_word() if _is_no_mark(tokens, at) else token for at, token in enumerate(tokens)
    ]
    return _join_shades(tokens)


def role_at(tokens: Sequence[Token], at: int) -> Role:
    return tokens[at].role if 0 <= at < len(tokens) else Role.STOP


class _Scanner:
    def __init__(self, text: str, lexicon: Lexicon, labels: Sequence[str]) -> None:
        self._text, self._lexicon = text, lexicon
        self._found = list(TOKEN.finditer(text))
        self._stems = [stem(word[0]) for word in self._found]
        self._labels = {phrase: name for name in labels for phrase in _spellings(name)}

    def tokens(self) -> Iterator[Token]:
        first = end = 0
        while first < len(self._found):
            start = self._found[first].start()
            for pattern, role in _GAPS:
                if pattern.search(self._text, end, start + 1):
                    yield Token(role, end, start, Thing(""))
                    break
            first, token = self._token_at(first)
            end = token.end
            yield token

    def _token_at(self, first: int) -> tuple[int, Token]:
        """The token that starts at this word, and the word after it."""
        after_value, meanings = self._lexicon.longest(self._stems, first)
        meanings = {name: value for name, value in meanings.items() if name != AUDIENCE}
        tables = (self._labels, ROLES, DEPARTMENTS, IMPLIED_REFUSALS)
        after = max(
            after_value if meanings else first + 1, *(self._reach(t, first) for t in tables)
        )
        phrase = tuple(self._stems[first:after])
        start, end = self._found[first].start(), self._found[after - 1].end()
        if phrase[0] == "no" and "sleeve" in meanings:  # It may start a list: "no sleeves or hood".
            return first + 1, Token(Role.NO, start, self._found[first].end(), Thing("no"))
        words = self._text[start:end]
        if self._text.startswith("no-", start) and words == "no":  # "no-heel boots"
            return after, Token(Role.NON, start, end, Thing(words))
        role, thing = self._meaning(words, phrase, meanings if after == after_value else {})
        return after, Token(role, start, end, thing, IMPLIED_REFUSALS.get(phrase, ""))

    def _reach(self, table: Mapping[Phrase, object], first: int) -> int:
        ends = range(min(first + _LONGEST_PHRASE, len(self._stems)), first, -1)
        return next((end for end in ends if tuple(self._stems[first:end]) in table), 0)

    def _meaning(self, words: str, phrase: Phrase, meanings: Meanings) -> tuple[Role, Thing]:
        role = ROLES.get(phrase)
        if label := self._labels.get(phrase):
            # A label called Floral is the keyword too, but one called Party is no stricter for it.
            thing = self._thing(words, {a: v for a, v in meanings.items() if a != "occasion"})
            thing = replace(thing, values=(*thing.values, Value(LABEL, label)))
            return Role.KIND if thing.is_kind else Role.QUALITY, thing
        if phrase in DEPARTMENTS and not words.endswith("s"):  # not "for my sister's wedding"
            meanings = {"gender": DEPARTMENTS[phrase]}
        if not role and not meanings and len(phrase) == 1:
            meanings = self._lexicon.in_another_form(phrase[0])
        if meanings and role in (None, Role.DETAIL):
            thing = self._thing(words, meanings)
            if "gender" in meanings:
                return Role.DEPARTMENT, Thing(words, (Value("gender", meanings["gender"]),))
            return Role.KIND if thing.is_kind else Role.QUALITY, thing
        if not words[0].isalnum():
            role = _PUNCTUATION.get(words, Role.STOP)
        elif not role and is_detail(phrase):
            role = Role.DETAIL
        elif not role and (phrase in IMPLIED_REFUSALS or phrase in DEPARTMENTS):
            role = Role.IDIOM
        return role or Role.WORD, Thing(words)

    def _thing(self, words: str, meanings: Meanings) -> Thing:
        if kind := next((name for name in ("item", "style") if name in meanings), None):
            meanings = {kind: meanings[kind]}  # A skater is a dress too, so "dress" is the item.
        values = tuple(Value(*meaning) for meaning in meanings.items())
        is_hinted = any(self._lexicon.canonical(a, words) != name for a, name in values)
        return Thing(words, values, is_narrower=is_hinted)


def _spellings(name: str) -> set[Phrase]:
    """Marks and spaces in a label's name are optional."""
    spellings = (stems(name), stems(name.replace("&", " and ")), stems(re.sub(r"[\W_]", "", name)))
    return {tuple(filter(str.isalnum, words)) for words in spellings} - {()}


def _in_context(token: Token, following: list[Token]) -> Token:
    """Take a value for a plain word where it describes something other than the garment."""
    run = list(takewhile(lambda other: other.role in CONTENT, following))
    if LABEL in token.thing.attributes:
        return token
    next_words = following[0].words if following else ""
    if (token.words, next_words) in (("dress", "like"), ("dress", "as")):
        return token.as_word()
    if token.role is Role.EMPHASIS and not run and role_at(following, 1) is not Role.EMPHASIS:
        return token.as_word()  # "nothing loud"
    if token.words in ("knit", "knits") and not run:  # With no garment after it, it is one.
        jumper = Thing(token.words, (Value("style", "Jumper"),), is_narrower=True)
        return replace(token, role=Role.KIND, thing=jumper)
    if token.words == "minus" and next_words[:1].isdecimal():
        return token.as_word()
    if not run or token.role not in (Role.KIND, Role.QUALITY):
        return token
    is_before_kind = any(other.role is Role.KIND for other in run)
    if run[0].role is Role.DETAIL and run[0].start == token.end + 1:
        # "Gold buttons" and "tie waist dress", but not "black zip hoodie" or "jacket pockets".
        is_of_part = is_before_kind if token.role is Role.KIND else not is_before_kind
        is_participle = run[0].words.endswith("ed") and token.role is Role.QUALITY
        return token.as_word() if is_of_part and not is_participle else token
    # "A long flight" and "a chocolate festival".
    is_doubtful = token.words in ("long", "short") or (
        token.thing.is_narrower and token.thing.attributes == {"colour"} and token.words != "navy"
    )
    is_of_word = run[0].role is Role.WORD and not is_before_kind
    return token.as_word() if is_doubtful and is_of_word else token


def _is_no_mark(tokens: Sequence[Token], at: int) -> bool:
    """As in "a sales meeting", "my new job" and "I need new jeans", but not in "new jeans"."""
    token = tokens[at]
    if token.role not in MARKS:
        return False
    run = [other.role for other in takewhile(lambda t: t.role in CONTENT, tokens[at + 1 :])]
    before = tokens[at - 1].words if at else ""
    if token.words in ("new", "news"):
        is_new_to_them = role_at(tokens, at - 1) is Role.ARTICLE or before in _WANTING
        is_of_other = Role.WORD in run or (run and Role.KIND not in run)
        return bool(is_new_to_them or is_of_other or role_at(tokens, at + 1) is Role.DEGREE)
    is_before_word = run[:1] == [Role.WORD] and " " not in token.words
    return is_before_word and (token.words == "sales" or Role.KIND not in run)


def _join_shades(tokens: list[Token]) -> list[Token]:
    """Make one colour of "dark blue", and of "olive green"."""
    joined: list[Token] = []
    for token in tokens:
        last = joined[-1] if joined else None
        if last and "colour" in token.thing.attributes and _is_shade_of(last, token):
            thing = Thing(f"{last.words} {token.words}", token.thing.values, is_narrower=True)
            joined[-1] = replace(token, start=last.start, thing=thing)
        else:
            joined.append(token)
    return joined


def _is_shade_of(first: Token, colour: Token) -> bool:
    is_shade = first.thing.is_narrower and first.thing.attributes == {"colour"}
    return (first.words,) in SHADES or (is_shade and not colour.thing.is_narrower)
