"""GraphQL calls to Shopify, with its day-long tokens and its budget of query cost."""

import time
from dataclasses import replace
from datetime import timedelta
from typing import Any

from django.utils import timezone

from stylist.stores.api_session import (
    LONGEST_WAIT,
    MOST_WAITS,
    TOO_BUSY,
    ApiSession,
    Reply,
    StoreError,
)
from stylist.stores.models import Store

API_VERSION = "2026-10"

_LASTING_TOKEN = "shpat_"  # Apps made in the admin before 2026 have one, in place of a client id.
_TOKEN_MARGIN = timedelta(minutes=10)
_REFUSED = (
    "Shopify refused the keys. Check the client ID and secret, and that the app is installed on"
    " this store."
)
_CAUSES = {
    400: _REFUSED,
    401: _REFUSED,
    402: "Shopify has frozen the store until its bill is paid.",
    403: _REFUSED,
    404: "Shopify has no store at this address.",
    423: "Shopify has locked the store.",
}


class Refusal(StoreError):
    """Shopify understood a mutation, and would not do it."""


class Client:
    def __init__(self, store: Store, session: ApiSession) -> None:
        self._store, self._session = store, session

    def query(self, text: str, **variables: Any) -> dict[str, Any]:
        for _ in range(MOST_WAITS):
            answer = self._post(text, variables)
            if not (errors := answer.get("errors")):
                return answer["data"]
            if not any(error.get("extensions", {}).get("code") == "THROTTLED" for error in errors):
                raise StoreError(f"Shopify answered: {errors[0]['message'][:400]}")
            time.sleep(_seconds_to_afford(answer.get("extensions", {}).get("cost")))
        raise StoreError(TOO_BUSY)

    def mutate(self, text: str, **variables: Any) -> dict[str, Any]:
        [outcome] = self.query(text, **variables).values()
        if errors := outcome["userErrors"]:
            raise Refusal(f"Shopify answered: {errors[0]['message'][:400]}")
        return outcome

    def _post(self, text: str, variables: dict[str, Any]) -> dict[str, Any]:
        url = f"{self._store.address}/admin/api/{API_VERSION}/graphql.json"
        for is_stale in (False, True):  # A token may be withdrawn before its time.
            reply = self._session.send(
                "POST",
                url,
                json={"query": text, "variables": variables},
                headers={"X-Shopify-Access-Token": self._token(is_stale)},
            )
            if reply.status != 401:
                break
        return _read(reply)

    def _token(self, is_stale: bool) -> str:
        keys, now = self._store.keys, timezone.now()
        if keys.key.startswith(_LASTING_TOKEN):
            return keys.key
        if not is_stale and keys.token_expires_at and now < keys.token_expires_at - _TOKEN_MARGIN:
            return keys.token
        form = {
            "grant_type": "client_credentials",
            "client_id": keys.key,
            "client_secret": keys.secret,
        }
        url = f"{self._store.address}/admin/oauth/access_token"
        grant = _read(self._session.send("POST", url, data=form))
        expires_at = now + timedelta(seconds=grant["expires_in"])
        self._store.keep_keys(
            replace(keys, token=grant["access_token"], token_expires_at=expires_at)
        )
        return grant["access_token"]


def _read(reply: Reply) -> dict[str, Any]:
    if reply.status != 200:
        raise StoreError(_CAUSES.get(reply.status, f"Shopify answered with error {reply.status}."))
    return reply.json()


def _seconds_to_afford(cost: dict[str, Any] | None) -> float:
    """Until the budget, which refills steadily, covers the query."""
    if not cost:
        return 1
    budget = cost["throttleStatus"]
    lacking = cost["requestedQueryCost"] - budget["currentlyAvailable"]
    return min(max(lacking, 1) / budget["restoreRate"], LONGEST_WAIT)
