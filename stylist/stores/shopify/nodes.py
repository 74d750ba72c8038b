"""Read objects whole, by ordinary queries or a bulk operation. Either gives plain nested lists."""

import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import IO, Any

import msgspec

from core.bulk import in_chunks
from stylist.stores.api_session import ApiSession, StoreError
from stylist.stores.connector import Page
from stylist.stores.shopify import queries
from stylist.stores.shopify.client import Client
from stylist.stores.shopify.queries import Selection

Node = dict[str, Any]

FIRST_POLL_SECONDS = 0.5
LONGEST_POLL_SECONDS = 5
NODES_A_PAGE = 2000

_UNFINISHED = ("CREATED", "RUNNING")


class _Line(msgspec.Struct):
    id: str
    parent_id: str | None = msgspec.field(name="__parentId", default=None)


class NodeReader:
    def __init__(self, client: Client, session: ApiSession) -> None:
        self._client, self._session = client, session

    def search(
        self, root: str, selection: Selection, search: str | None, sort_key: str, after: str = ""
    ) -> Iterator[Page[Node]]:
        query = selection.search_query(root, sort_key)
        while True:
            found = self._client.query(query, search=search, after=after or None)[root]
            after = found["pageInfo"]["endCursor"] or after
            has_more = found["pageInfo"]["hasNextPage"]
            yield Page(
                [self._complete(node, selection) for node in found["nodes"]], after, has_more
            )
            if not has_more:
                return

    def by_id(self, selection: Selection, ids: Sequence[str]) -> Iterator[Node]:
        for some in in_chunks(ids, selection.at_first):
            gids = [global_id(selection.type, number) for number in some]
            for node in filter(
                None, self._client.query(selection.by_id_query(), ids=gids)["nodes"]
            ):
                yield self._complete(node, selection)

    def in_bulk(self, root: str, selection: Selection, place: str = "") -> Iterator[Page[Node]]:
        """A place is the operation's id and how many of its objects are done.

        Pages are empty while Shopify works, so that the caller can keep its place or pause.
        """
        operation_id, _, done = place.partition(" ")
        operation = self._operation(operation_id) if place else None
        if not operation or operation["status"] not in (*_UNFINISHED, "COMPLETED"):
            started = self._client.mutate(queries.START_BULK, query=selection.bulk_query(root))
            operation_id, done = started["bulkOperation"]["id"], "0"
        seconds = FIRST_POLL_SECONDS
        yield Page([], f"{operation_id} {done}", may_pause=False)
        while (operation := self._operation(operation_id)) and operation["status"] in _UNFINISHED:
            yield Page([], f"{operation_id} {done}")
            time.sleep(seconds)
            seconds = min(2 * seconds, LONGEST_POLL_SECONDS)
        if not operation or operation["status"] != "COMPLETED":
            cause = (operation["errorCode"] or operation["status"]) if operation else "LOST"
            raise StoreError(f"Shopify could not export its {root} ({cause}).")
        with tempfile.TemporaryFile() as file:
            if operation["url"]:
                self._session.download(operation["url"], file)
            result = _BulkResult(file, int(operation["rootObjectCount"]))
            position = int(done)
            for offsets in in_chunks(result.roots[position:], NODES_A_PAGE):
                position += len(offsets)
                nodes = [result.node(offset, selection) for offset in offsets]
                yield Page(nodes, f"{operation_id} {position}", may_pause=False)

    def _operation(self, operation_id: str) -> Node | None:
        return self._client.query(queries.BULK_STATUS, id=operation_id)["bulkOperation"]

    def _complete(self, node: Node, selection: Selection) -> Node:
        """Fetch the rest of any list that is longer than its first page."""
        for name, inner in selection.lists.items():
            page, members = node[name], list(node[name]["nodes"])
            while page["pageInfo"]["hasNextPage"]:
                query, after = selection.rest_of_list_query(name), page["pageInfo"]["endCursor"]
                if not (owner := self._client.query(query, id=node["id"], after=after)["node"]):
                    break  # It has just been deleted.
                page = owner[name]
                members += page["nodes"]
            node[name] = [self._complete(member, inner) for member in members]
        return node


class _BulkResult:
    """A line for each object, where a child need not follow its parent. Only offsets are held."""

    def __init__(self, file: IO[bytes], root_count: int) -> None:
        self._file = file
        self._children: dict[str | None, list[int]] = defaultdict(list)
        decode, offset = msgspec.json.Decoder(_Line).decode, 0
        cut_off = StoreError("Shopify's export arrived incomplete.")
        for line in file:
            try:
                self._children[decode(line).parent_id].append(offset)
            except msgspec.DecodeError as error:
                raise cut_off from error
            offset += len(line)
        self.roots = self._children[None]
        if len(self.roots) < root_count:
            raise cut_off

    def node(self, offset: int, selection: Selection) -> Node:
        return self._with_lists(self._read(offset), selection)

    def _with_lists(self, node: Node, selection: Selection) -> Node:
        if not selection.lists:
            return node
        children = [self._read(offset) for offset in self._children.get(node["id"], ())]
        for name, inner in selection.lists.items():
            prefix = global_id(inner.type, "")
            node[name] = [
                self._with_lists(c, inner) for c in children if c["id"].startswith(prefix)
            ]
        return node

    def _read(self, offset: int) -> Node:
        self._file.seek(offset)
        return msgspec.json.decode(self._file.readline())


def global_id(kind: str, number: str) -> str:
    return f"gid://shopify/{kind}/{number}"


def plain_id(gid: str) -> str:
    return gid.rpartition("/")[2]
