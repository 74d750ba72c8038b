"""Move garments' links when the shop's address changes."""

import re

from django.db import transaction

from catalog.batches.changes import decode_draft, encode_draft
from catalog.models import Batch, Entry, Garment
from catalog.stock import lock_catalogue
from core.bulk import update_rows


@transaction.atomic
def move_links(*, old_address: str, new_address: str) -> int:
    """Links on the old address follow, those in waiting uploads too. Returns how many garments'."""
    old, new = old_address.rstrip("/"), new_address.rstrip("/")
    if not old or not new or old == new:
        return 0
    lock_catalogue()
    place = re.sub(r"(?i)^https?://(www\.)?", "", old)
    on_old = re.compile(rf"https?://(www\.)?{re.escape(place)}(?=[/?#]|$)", re.I)

    def moved(link: str) -> str | None:
        # The new address may lie within the old, and then some links are there already.
        is_there = new.startswith(f"{old}/") and link.startswith(f"{new}/")
        found = None if is_there else on_old.match(link)
        return new + link[found.end() :] if found else None

    links = Garment.objects.filter(link__icontains=place).values_list("link", "pk")
    rows = [(link, pk) for stored, pk in links if (link := moved(stored))]
    update_rows(Garment, ["link"], rows)
    waiting = []
    for stored, pk in Entry.objects.filter(draft__icontains=place).values_list("draft", "pk"):
        draft = decode_draft(stored)
        draft.link = moved(draft.link) or draft.link
        waiting.append((encode_draft(draft), pk))
    update_rows(Entry, ["draft"], waiting)
    Batch.objects.filter(published_at=None).update(shop_address=new_address)
    return len(rows)
