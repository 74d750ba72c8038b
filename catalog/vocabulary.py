"""The shop's vocabulary: how it grows, and how staff tidy it."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Count

from catalog.attributes import SEPARATOR, join_values, split_values
from catalog.language import Lexicon, spelling_key
from catalog.language.attribute_cells import CLOSED_ATTRIBUTES, MAX_VALUE_LENGTH
from catalog.models import VOCABULARY, Garment, Term
from core.bulk import insert_rows, update_rows
from core.versions import cached_on

MOST_OFFERED = 300  # of one attribute's values on a page. Any other can be typed.


@cached_on(VOCABULARY)
def current_lexicon() -> Lexicon:
    return Lexicon(Term.objects.order_by("pk").values_list("attribute", "name", "synonyms"))


def offered_values(attribute: str) -> list[str]:
    """Those that have been in the vocabulary longest, in alphabetical order."""
    return sorted(current_lexicon().values(attribute)[:MOST_OFFERED])


def values_around(term: Term) -> list[str]:
    """Its neighbours in the alphabet, among which another spelling of it is likeliest to be."""
    values = sorted(current_lexicon().values(term.attribute), key=str.casefold)
    place = bisect_left(values, term.name.casefold(), key=str.casefold)
    start = max(0, min(place - MOST_OFFERED // 2, len(values) - MOST_OFFERED))
    return [value for value in values[start : start + MOST_OFFERED] if value != term.name]


def add_terms(entries: Iterable[tuple[str, str, Sequence[str]]]) -> None:
    insert_rows(Term, ["attribute", "name", "synonyms"], entries, unique=["attribute", "name"])


def adopt_values(*, values: dict[str, list[str]]) -> None:
    """Add a file's unknown values, but for those that staff have meanwhile made synonyms."""
    lexicon, unknown = current_lexicon(), []
    for attribute, names in values.items():
        for name in names:
            known_as = lexicon.canonical(attribute, name)
            if known_as is None:
                unknown.append((attribute, name, ()))
            elif known_as != name:
                _replace_in_garments(attribute, name, known_as)
    add_terms(unknown)


def count_uses(attribute: str) -> Counter[str]:
    """How many garments have each value."""
    uses: Counter[str] = Counter()
    for cell, count in Garment.objects.values_list(attribute).annotate(Count("pk")).order_by():
        uses.update(dict.fromkeys(split_values(cell), count))
    return uses


def check_term(*, term: Term, name: str, synonyms: Sequence[str]) -> None:
    """Refuse a name or synonym that would make some word mean two values."""
    if term.attribute in CLOSED_ATTRIBUTES and name != term.name:
        raise ValidationError(
            f"The values of {term.attribute} are fixed; only synonyms can change."
        )
    lexicon = current_lexicon()
    for word in (name, *synonyms):
        if SEPARATOR in word or len(word) > MAX_VALUE_LENGTH:
            raise ValidationError(
                f"Keep each word within {MAX_VALUE_LENGTH} characters, and leave out “{SEPARATOR}”."
            )
        if (meaning := lexicon.canonical(term.attribute, word)) not in (None, term.name):
            raise ValidationError(f"“{word}” already means {meaning}. Merge the two instead.")


@transaction.atomic
def edit_term(*, term: Term, name: str, synonyms: Sequence[str]) -> None:
    """Add or rename a value and set its synonyms. Later files may still use the old name."""
    check_term(term=term, name=name, synonyms=synonyms)
    if term.pk and name != term.name:
        _replace_in_garments(term.attribute, term.name, name)
        synonyms = [*synonyms, term.name]
    _save(term, name, synonyms)


@transaction.atomic
def merge_terms(*, term: Term, into: Term) -> None:
    """Give every garment with one value the other instead, and make the first a synonym."""
    if term.attribute in CLOSED_ATTRIBUTES:
        raise ValidationError(f"The values of {term.attribute} are fixed and cannot be merged.")
    if term.attribute != into.attribute or term == into:
        raise ValidationError(f"Choose another {term.attribute} to merge {term} into.")
    _replace_in_garments(term.attribute, term.name, into.name)
    _save(into, into.name, [*into.synonyms, term.name, *term.synonyms])
    term.delete()


def _save(term: Term, name: str, synonyms: Sequence[str]) -> None:
    distinct = {spelling_key(word): word for word in synonyms}
    distinct.pop(spelling_key(name), None)
    term.name, term.synonyms = name, list(distinct.values())
    term.save()


def _replace_in_garments(attribute: str, old: str, new: str) -> None:
    holders = Garment.objects.filter(**{f"{attribute}__contains": old})
    rows = [
        (join_values(new if value == old else value for value in values), pk)
        for pk, cell in holders.values_list("pk", attribute)
        if old in (values := split_values(cell))
    ]
    update_rows(Garment, [attribute], rows)
