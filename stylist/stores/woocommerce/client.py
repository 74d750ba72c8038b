"""Calls to WooCommerce's REST API."""

from collections.abc import Iterable, Iterator
from itertools import count
from typing import Any, TypeVar

from msgspec import Struct

from core.bulk import in_chunks
from stylist.stores.api_session import ApiSession, Reply, StoreError, convert
from stylist.stores.models import Store

S = TypeVar("S", bound=Struct)

PAGE_SIZE = 100  # WooCommerce gives no more.

_REFUSED = (
    "WooCommerce refused the keys. Check that they have not been revoked, that they belong to an"
    " administrator or shop manager, and that the web host passes on the Authorization header."
)
_NOT_HERE = (
    "There is no WooCommerce at this address. Check the address, and that Permalinks in"
    " WordPress's settings are not set to Plain."
)


class NotFound(StoreError):
    """The store has no such route, as an older WooCommerce may not."""


class Refused(StoreError):
    pass


class Client:
    def __init__(self, store: Store, session: ApiSession) -> None:
        self._store, self._session = store, session

    def call(self, method: str, route: str, body: Any = None, **params: Any) -> Reply:
        keys, url = self._store.keys, f"{self._store.address}/wp-json/{route}"
        reply = self._session.send(
            method, url, params=params, json=body, auth=(keys.key, keys.secret)
        )
        if reply.status == 404:
            raise NotFound(_NOT_HERE)
        if reply.status in (401, 403):
            reply.json()  # A firewall's page is not WooCommerce's refusal.
            raise Refused(_REFUSED)
        if reply.status >= 400:
            raise StoreError(f"WooCommerce answered with error {reply.status}.")
        return reply

    def count(self, name: str) -> int:
        reply = self.call("GET", f"wc/v3/{name}", per_page=1, _fields="id")
        reply.json()
        return convert(reply.headers.get("X-WP-Total"), int)

    def pages(self, name: str, kind: type[S], first: int = 1, **params: Any) -> Iterator[list[S]]:
        """In order of id, so that an object that is changed or added meanwhile moves no other."""
        fields = ",".join(kind.__struct_fields__)
        params = {
            "orderby": "id",
            "order": "asc",
            "per_page": PAGE_SIZE,
            "_fields": fields,
        } | params
        for number in count(first):
            reply = self.call("GET", f"wc/v3/{name}", page=number, **params)
            yield (members := convert(reply.json(), list[kind]))  # type: ignore[valid-type]
            last = reply.headers.get("X-WP-TotalPages")
            if number >= convert(last, int) if last else len(members) < PAGE_SIZE:
                return

    def every(self, name: str, kind: type[S], **params: Any) -> list[S]:
        return [member for page in self.pages(name, kind, **params) for member in page]

    def having(
        self, name: str, kind: type[S], key: str, ids: Iterable[int], **params: Any
    ) -> list[S]:
        """Those that a filter such as `include` or `parent` finds for these ids."""
        lists = (",".join(map(str, some)) for some in in_chunks(sorted(ids), PAGE_SIZE))
        return [m for listed in lists for m in self.every(name, kind, **{key: listed}, **params)]
