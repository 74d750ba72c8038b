"""Shopify's real Admin schema, and the limits that Shopify puts on a query beyond it."""

import gzip
import json
import tarfile
from functools import cache
from pathlib import Path

import graphql
from graphql.validation import NoDeprecatedCustomRule, specified_rules

from stylist.stores.shopify.client import API_VERSION
from tests.services import do_without

PACKAGE_FOLDER = Path(__file__).parents[3] / ".venv/shopify"


@cache
def admin_schema():
    for path in PACKAGE_FOLDER.glob("*.tgz"):
        with tarfile.open(path) as package:
            file = package.extractfile(f"package/dist/data/admin_{API_VERSION}.json.gz")
            return graphql.build_client_schema(
                json.load(gzip.open(file))["data"], assume_valid=True
            )
    return do_without("Shopify's schema (make shopify-schema)")


@cache
def checked(text):
    """The parsed query, and what is wrong with it. A deprecated field counts as wrong."""
    document = graphql.parse(text)
    rules = [*specified_rules, NoDeprecatedCustomRule]
    return document, [error.message for error in graphql.validate(admin_schema(), document, rules)]


def cost_of(node, variables):
    """A point for each object that could come back, and two for each connection."""
    cost = 0
    for field in _objects(node):
        arguments = {argument.name.value: argument.value for argument in field.arguments or ()}
        if "first" in arguments:
            members = next(f for f in _objects(field) if f.name.value == "nodes")
            cost += 2 + int(arguments["first"].value) * (1 + cost_of(members, variables))
        else:
            count = len(variables["ids"]) if "ids" in arguments else 1
            cost += count * (1 + cost_of(field, variables))
    return cost


def connection_depths(node, depth=0):
    """For a bulk query, which may have five connections, nested two deep below its first."""
    for field in _objects(node):
        is_connection = field.name.value == "edges"
        if is_connection:
            yield depth
        yield from connection_depths(field, depth + is_connection)


def _objects(node):
    for selection in node.selection_set.selections:
        if isinstance(selection, graphql.InlineFragmentNode):
            yield from _objects(selection)
        elif selection.selection_set:
            yield selection
