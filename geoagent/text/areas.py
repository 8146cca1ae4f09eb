"""Places and areas in words."""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from geoagent.domain.locations import Area, Location
from geoagent.text.messages import phrase
from geoagent.text.normalise import has_cjk

COUNTRIES_JA = Path(__file__).parent.parent / "data" / "countries_ja.txt"
_KANA = re.compile("[ぁ-ヺ]")


@cache
def _countries_in_japanese() -> dict[str, str]:
    return {f"country:{line[:2]}": line[3:] for line in COUNTRIES_JA.read_text(encoding="utf-8").splitlines()}


def japanese_among(names: Sequence[str], country: str) -> str:
    """Abroad, a name in Korean or in simplified Chinese is none."""
    written = [name for name in names if has_cjk(name)]
    if country not in ("JP", ""):
        written = [name for name in written if _KANA.search(name) or all(e.encode("cp932", "ignore") for e in name)]
    return written[0] if written else ""


def name_in(location: Location, language: str) -> str:
    if language == "ja" and location.precision == "country" and location.id in _countries_in_japanese():
        return _countries_in_japanese()[location.id]
    return location.local_name if language == "ja" and has_cjk(location.local_name) else location.name


def called(area: Area, language: str) -> str:
    """In Japanese, a place that has no Japanese name on record keeps the one that the user gave it."""
    name = name_in(area.anchor, language)
    return area.asked_as if language == "ja" and not has_cjk(name) and has_cjk(area.asked_as) else name


def label_in(location: Location, language: str) -> str:
    """The name with what tells it from its namesakes."""
    if language != "ja":
        return location.label
    return name_in(location, language) + (f"（{location.context}）" if location.context else "")


def describe_area(area: Area, language: str) -> str:
    comma = phrase("comma", language)
    anchor = name_in(area.anchor, language) if language == "ja" or area.anchor.is_the_users else area.anchor.label
    if language == "ja" and not has_cjk(anchor) and has_cjk(area.asked_as):
        anchor = f"{area.asked_as}（{anchor}）"
    members = comma.join(name_in(member, language) for member in area.members[:12])
    if area.path:
        words = phrase("area_along", language, km=f"{area.radius_km:g}", places=members.replace(comma, " – "))
    elif area.direction:
        words = phrase("area_towards", language, anchor=anchor, side=phrase(f"side_{area.direction}", language))
    elif area.radius_km:
        words = phrase("area_within", language, km=f"{area.radius_km:g}", anchor=anchor)
    else:
        words = phrase("area_in", language, anchor=members if 0 < len(area.members) <= 12 else anchor)
    words = comma.join((words, *(describe_area(other, language) for other in area.others)))
    if area.without:
        parts = comma.join(name_in(part, language) for part in area.without[:4]) + ("…" if area.without[4:] else "")
        words = phrase("area_without", language, area=words, parts=parts)
    return words
