import re

from catalog.models import Garment
from catalog.vocabulary import MOST_OFFERED, add_terms
from tests.site.furnished import admin_paths

ATTRIBUTES = ("brand", "fit")
VALUES = [f"Own{number}" for number in range(2 * MOST_OFFERED)]


def test_no_page_lists_the_whole_vocabulary(paths, shopper_client, staff_client):
    add_terms((attribute, value, []) for attribute in ATTRIBUTES for value in VALUES)
    columns = [*ATTRIBUTES, "tags", "collections"]
    for number in range(20):
        Garment.objects.create(
            **dict.fromkeys(columns, "|".join(VALUES[number::20])),
            **dict.fromkeys(["sku", "import_key", "name", "product"], f"Many{number}"),
            status=Garment.Status.PUBLISHED,
            gender="Female",
            item="Top",
        )
    in_admin = [path for path in admin_paths() if "/catalog/term/" in path]
    listed = {}
    for path in [*paths.values(), *in_admin, "/staff/vocabulary/?attribute=brand"]:
        client = staff_client if path.startswith(("/staff/", "/admin/")) else shopper_client
        if (page := client.get(path))["Content-Type"].startswith("text/html"):
            listed[path] = len(set(re.findall(r"Own\d+", page.text)))
    assert listed[paths["settings"]] > 0
    assert {path: count for path, count in listed.items() if count > MOST_OFFERED} == {}
