"""The kinds of a place: as the model-written files abbreviate them, and those that follow from its name."""

import re

from geoagent.text.topics import broader_topics, is_known_topic

WIDE_KINDS = ("national park", "island", "lake", "nature")
_SHORT_KINDS = {
    "art": "art museum",
    "science": "science museum",
    "past": "history museum",
    "np": "national park",
    "heritage": "world heritage",
    "old": "old town",
    "area": "neighbourhood",
    "sight": "attractions",
    "view": "viewpoint",
    "falls": "waterfall",
    "fun": "theme park",
    "spa": "hot spring",
    "ski": "ski resort",
    "cable": "cable car",
    "film": "film location",
    "worship": "place of worship",
    "building": "architecture",
    "statue": "public art",
    "hall": "music venue",
    "cherry": "cherry blossom",
    "leaves": "autumn leaves",
    "pool": "swimming pool",
}
_NO_SIGHTS = (
    *(*WIDE_KINDS, "mountain", "volcano", "river", "hiking"),
    *("town", "station", "university", "stadium", "ski resort"),
)
_MUSEUMS = {
    "art museum": r"\bArt[aes]?\b|\barts?\b|Kunst|Künste|[Pp]ina[ck]ot|Gemälde|galerie|美術",
    "science museum": r"Natur(?:al|ales|elle|hist|kunde|museum)|naturelle|[Ss]cience|Ciencia|Techni|科学",
    "history museum": r"[Hh]ist[oó]|[Aa]rch(?:aeo|äo|éo)l|Arqueol|Geschicht|Stadtmuseum|City Museum|歴史",
}
_SCHLOSS = re.compile(r"Schloss|Château|Chateau|Zamek|\b[Ss]lott?\b|Castle")
_GERMAN_ZONES = ("Europe/Berlin", "Europe/Vienna", "Europe/Zurich")
_SAFARI_ZONES = ("Africa/", "Asia/Kolkata", "Asia/Colombo")


def read_kinds(written: str) -> list[str]:
    kinds = [_SHORT_KINDS.get(kind, kind) for kind in written.split(",")]
    if unknown := [kind for kind in kinds if not is_known_topic(kind)]:
        raise SystemExit(f"{unknown[0]} is no topic")
    if kinds[0] not in _NO_SIGHTS and not any(map(is_a_sight, kinds)):
        kinds.append("attractions")
    return list(dict.fromkeys(kinds))


def is_a_sight(kind: str) -> bool:
    return "attractions" in (kind, *broader_topics(kind))


def in_full(kinds: list[str], names: list[str], timezone: str) -> list[str]:
    """A museum's subject, and what else people ask for it by: a Schloss is a castle too, and a gorge is for hiking."""
    said, kinds = " ".join(names), list(kinds)
    if kinds[0] == "museum" and not _MUSEUMS.keys() & kinds:
        kinds[0] = next((kind for kind, words in _MUSEUMS.items() if re.search(words, said)), "museum")
    if kinds[0] == "palace" and (_SCHLOSS.search(said) or (timezone in _GERMAN_ZONES and "Palais" not in said)):
        kinds.append("castle")
    if kinds[0] == "castle" and re.search("Schloss|Palace", said):
        kinds.append("palace")
    if kinds[0] == "gorge" or ("national park" in kinds and not timezone.startswith(_SAFARI_ZONES)):
        kinds.append("hiking")
    return list(dict.fromkeys(kinds))
