"""How the shop proves which of its customers is looking at a page."""

import hmac
import secrets
import time
from dataclasses import dataclass
from urllib.parse import urlsplit

import jwt
from django.conf import settings
from django.http import QueryDict
from django.utils.crypto import constant_time_compare, salted_hmac

from recommender.models import Shopper
from stylist.api.models import Embed
from stylist.stores.keys import KeysAreLost
from stylist.stores.models import Store

LONGEST_TOKEN_LIFE = 3600  # seconds
_CLOCK_ERROR = 90


class NotProved(Exception):
    """The message says why, for whoever is setting up the shop's side."""


@dataclass(frozen=True)
class ProvenCustomer:
    """Someone whom the shop vouches for. We may know nothing of them."""

    name: str  # their address, or their id in the store
    shopper: Shopper | None


def signing_secret() -> str:
    """What the shop signs its tokens with."""
    return _secrets()[0]


def replace_signing_secret() -> None:
    Embed.change(secret_salt=secrets.token_hex(16))


def token_for_customer(email: str) -> str:
    """As the shop would sign it, for previews."""
    return jwt.encode({"email": email, "exp": int(time.time()) + 600}, signing_secret(), "HS256")


def customer_of_token(token: str) -> ProvenCustomer:
    """A JSON Web Token, signed with HS256, that holds `email` and `exp`."""
    claims = _verified_claims(token)
    if int(claims["exp"]) > time.time() + LONGEST_TOKEN_LIFE + _CLOCK_ERROR:
        raise NotProved("A token must expire within an hour.")
    email = str(claims["email"]).strip().lower()
    return ProvenCustomer(email, shopper_at(email))


def customer_of_proxy(query: QueryDict) -> ProvenCustomer:
    """The query that Shopify's app proxy has added to and signed."""
    store = Store.connected()
    if not store or store.platform != Store.Platform.SHOPIFY:
        raise NotProved("No Shopify store is connected.")
    if not constant_time_compare(_only(query, "signature"), _proxy_signature(query, store)):
        raise NotProved("The signature is not the connected store’s.")
    if _only(query, "shop") != urlsplit(store.address).hostname:
        raise NotProved("The request is from another store.")
    if abs(time.time() - int(_only(query, "timestamp"))) > _CLOCK_ERROR:
        raise NotProved("The request is too old, or this server’s clock is wrong.")
    store_id = _only(query, "logged_in_customer_id")
    shoppers = Shopper.objects.filter(user__store_customers=store_id, user__is_active=True)
    return ProvenCustomer(store_id, shoppers.first() if store_id else None)


def shopper_at(email: str) -> Shopper | None:
    return Shopper.objects.filter(user__email=email.strip().lower(), user__is_active=True).first()


def _secrets() -> list[str]:
    """The present one first. The others keep the shop's code working when our key changes."""
    salt = Embed.current().secret_salt
    keys = (settings.SECRET_KEY, *settings.SECRET_KEY_FALLBACKS)
    return [salted_hmac("api.tokens", salt, key, algorithm="sha256").hexdigest() for key in keys]


def _verified_claims(token: str) -> dict[str, str]:
    for secret in _secrets():
        try:
            return jwt.decode(
                token, secret, ["HS256"], {"require": ["email", "exp"]}, leeway=_CLOCK_ERROR
            )
        except jwt.InvalidSignatureError:
            continue
        except jwt.InvalidTokenError as error:
            raise NotProved(f"The token cannot be used: {error}.") from error
    raise NotProved("The token is not signed with this shop’s secret.")


def _proxy_signature(query: QueryDict, store: Store) -> str:
    try:
        secret = store.keys.secret
    except KeysAreLost as error:
        raise NotProved("The store’s keys must be entered again.") from error
    pairs = (f"{name}={','.join(values)}" for name, values in query.lists() if name != "signature")
    return hmac.digest(secret.encode(), "".join(sorted(pairs)).encode(), "sha256").hex()


def _only(query: QueryDict, name: str) -> str:
    """Shopify signs whatever the browser sent too, so a second value may be the visitor's own."""
    if len(values := query.getlist(name)) != 1:
        raise NotProved(f"The query must have one `{name}`, as Shopify’s app proxy gives it.")
    return values[0]
