"""Finding a customer by name or address."""

from functools import reduce
from operator import or_

from django.db.models import Q, QuerySet

from stylist.accounts.models import User

MOST_WORDS = 5


def customers() -> QuerySet[User]:
    """Not staff who do not shop here, nor anyone who began to sign up and never finished."""
    known = User.objects.filter(Q(shopper__isnull=False) | Q(subscription__isnull=False))
    return known.select_related("customer", "subscription")


def find_customers(*, text: str, count: int) -> list[User]:
    """Those with every word in their first name or address; with no words, the newest.

    Surnames are not stored, so if nobody has every word, any one of them will do.
    """
    words = [word.strip('<>,;"') for word in text.split()[:MOST_WORDS]]
    has_words = [_has_word(word) for word in words if word]
    newest_first = customers().order_by("-date_joined", "-pk")
    exact = list(customers().filter(email__in=[word.lower() for word in words]))
    found = list(newest_first.filter(*has_words)[:count])
    if not (exact or found) and len(has_words) > 1:
        found = list(newest_first.filter(reduce(or_, has_words))[:count])
    return list(dict.fromkeys([*exact, *found]))[:count]


def _has_word(word: str) -> Q:
    # SQLite ignores case only in unaccented letters.
    spellings = {word, word.lower(), word.capitalize(), word.upper()}
    in_name = (Q(customer__first_name__icontains=spelling) for spelling in spellings)
    return reduce(or_, in_name, Q(email__contains=word.lower()))
