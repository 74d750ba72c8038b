"""What a garment is mainly made of, as against its lining, its laces or its trim."""

from catalog.language.lexicon import Match, phrases

_MAIN_SHARE = 30  # per cent of a blend
_MINOR_PARTS = {
    word
    for (word,) in phrases(
        """lining, lined, laces, shoelace, footbed, insole, outsole, midsole, sole, welt, membrane,
        trim, piping, filling, fill, padding, insulation, wadding, thread, drawstring, strap,
        handle, patch, collar, cuff, pocket, rib, ribbing"""
    )
}
_SENTENCE_ENDS = {".", "!", "?", "|", ";"}
_LINKS = {":", "in", "of", "is", "are", "made"}
_MAIN_PARTS = {"shell", "upper", "outer", "body", "main", "fabric", "composition", "material"}
_JOINING = {"with", "and", "a", "an", ",", "for", "that", "has", *_SENTENCE_ENDS, *_LINKS}


def without_parts(words: list[str], matches: list[Match]) -> list[Match]:
    """The matches, less the materials of minor parts."""
    if _MINOR_PARTS.isdisjoint(words):
        return matches
    nouns = {first for first, _, meanings in matches if "style" in meanings or "item" in meanings}
    return [
        (first, after, meanings)
        for first, after, meanings in matches
        if "material" not in meanings
        or not (_precedes_part(words, after, nouns) or _follows_part(words, first, nouns))
    ]


def _precedes_part(words: list[str], after: int, nouns: set[int]) -> bool:
    """As in "cotton laces" and "cotton twill linings", but not in "cotton lining: silk"."""
    for at in range(after, min(after + 2, len(words))):
        if words[at] in _MINOR_PARTS:
            return words[at + 1 : at + 2] != [":"] and words[at] != "rib"
        if words[at] in _JOINING or at in nouns:
            break
    return False


def _follows_part(words: list[str], first: int, nouns: set[int]) -> bool:
    """As in "Lining: 100% polyester" and "linings in satin made from polyester"."""
    for at in range(first - 1, -1, -1):
        if words[at] in _SENTENCE_ENDS or words[at] in _MAIN_PARTS or at in nouns:
            break
        if words[at] in _MINOR_PARTS and (words[at + 1] in _LINKS or words[at + 1].isdecimal()):
            # In "a top with a collar in soft cotton", the cotton may well be the top's.
            is_subject = at == 0 or words[at - 1] in _SENTENCE_ENDS or words[at + 1] == ":"
            return is_subject or words[at] in ("lining", "lined", "laces", "insole", "sole")
    return False


def main_materials(words: list[str], matches: list[Match]) -> list[str]:
    """The largest parts of the first blend given in per cent, else the first material named."""
    named = [(first, after, m["material"]) for first, after, m in matches if "material" in m]
    if "%" not in words:
        return [material for _, _, material in named[:1]]
    signs = [i for i, word in enumerate(words) if word == "%" and words[i - 1].isdecimal()]
    # Shops write "80% organic wool" or "Wool 80%", and keep to one of the two.
    share_follows = bool(signs) and any(after == signs[0] - 1 for _, after, _ in named)
    share_follows = share_follows and not any(first == signs[-1] + 1 for first, _, _ in named)
    shares: dict[str, int] = {}
    for first, after, material in named:
        near = (after + 1,) if share_follows else (first - 1, first - 2)
        sign = next((i for i in near if i in signs), None)
        if sign is not None and sum(shares.values()) < 100:
            shares.setdefault(material, int(words[sign - 1][:3]))
    ranked = sorted(shares, key=shares.__getitem__, reverse=True)
    main = ranked[:1] + [material for material in ranked[1:] if shares[material] >= _MAIN_SHARE]
    return main or [material for _, _, material in named[:1]]
