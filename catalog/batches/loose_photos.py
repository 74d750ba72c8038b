"""Photos that no table names: they join the garment that they are named after, or become one."""

import posixpath
import re
from collections import Counter, defaultdict

from catalog.batches.unpack import Member
from catalog.formats.draft_attributes import describe_from_words
from catalog.formats.drafts import GarmentDraft, Reading
from catalog.language import Lexicon
from catalog.language.garment_words import WordReader
from core.tables.cells import MAX_ID_LENGTH

FORMAT = "Photos"

_VIEW_SUFFIX = re.compile(r"[\s_.-]+\(?(\d{1,2}|[a-z]|front|back|side|detail)\)?$")


def read_photos_as_garments(members: list[Member], lexicon: Lexicon) -> Reading:
    """A garment for each file, whose SKU is the file's name and whose name is made from that."""
    words = WordReader(lexicon)
    namesakes = Counter(member.stem for member in members)
    drafts: dict[str, GarmentDraft] = {}
    for member in members:
        folder = posixpath.dirname(member.name)
        sku = member.stem if namesakes[member.stem] == 1 else posixpath.join(folder, member.stem)
        sku = sku[-MAX_ID_LENGTH:]
        if sku not in drafts:
            name = " ".join(re.split(r"[\s_-]+", member.stem)).strip()
            drafts[sku] = GarmentDraft(
                row_count=0, key=sku, sku=sku, product=sku, spare_name=name[:1].upper() + name[1:]
            )
            describe_from_words(drafts[sku], words, name=name, category=folder.replace("/", " > "))
        drafts[sku].photos += (member.name,)
    note = "There is no table, so each photo is a garment named after its file."
    return Reading(format=FORMAT, drafts=list(drafts.values()), notes=[note])


def attach_photos_by_sku(drafts: list[GarmentDraft], members: list[Member]) -> None:
    """Give a draft with no photo the files named "SKU.jpg", "SKU_2.jpg", "SKU-back.jpg"."""
    skus = {draft.sku.casefold() for draft in drafts}
    found = defaultdict(list)
    for member in sorted(members, key=_cover_first):
        stem = member.stem.casefold()
        found[stem if stem in skus else _VIEW_SUFFIX.sub("", stem)].append(member.name)
    for draft in drafts:
        draft.photos = draft.photos or tuple(found.get(draft.sku.casefold(), ()))


def _cover_first(member: Member) -> tuple[bool, int, str]:
    return not member.stem.casefold().endswith("front"), len(member.stem), member.name
