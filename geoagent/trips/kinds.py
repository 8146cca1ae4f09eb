"""What sort of stop a place makes."""

from dataclasses import dataclass
from functools import cache, lru_cache

from geoagent.domain.places import Place
from geoagent.text.areas import japanese_among
from geoagent.text.normalise import name_key
from geoagent.text.phrases import load_vocabulary
from geoagent.text.topics import find_topics

_VISIT_MINUTES = range(5, 12 * 60 + 1)
_VAGUE = ("town", "region", "country")

ICON = 0.93  # so famous that a visitor would miss it, whatever their interests
WELL_KNOWN = 0.5


@dataclass(frozen=True, slots=True, kw_only=True)
class Kind:
    topic: str
    minutes: int
    worth: float
    not_before: int  # minutes from midnight
    indoor: bool


@cache
def _kinds() -> tuple[Kind, ...]:
    return tuple(
        Kind(
            topic=topic,
            minutes=row["minutes"],
            worth=row["worth"],
            not_before=60 * row.get("from", 0),
            indoor=row.get("indoor", False),
        )
        for topic, row in load_vocabulary("geoagent.trips", "kinds.toml").items()
    )


def kind_of(place: Place) -> Kind:
    return _kind_with(place.topics)


@lru_cache(maxsize=1024)
def _kind_with(topics: tuple[str, ...]) -> Kind:
    return next(kind for kind in _kinds() if not kind.topic or kind.topic in topics)


def visit_minutes(place: Place) -> int:
    stated = dict(place.listing.facts).get("visit_minutes", "")
    is_sound = stated.isascii() and stated.isdigit() and len(stated) < 4 and int(stated) in _VISIT_MINUTES
    return int(stated) if is_sound else kind_of(place).minutes


def is_indoors(place: Place) -> bool:
    stated = dict(place.listing.facts).get("indoor", "").lower()
    return stated in ("yes", "true") if stated else kind_of(place).indoor


def tastes_of(place: Place) -> frozenset[str]:
    """Its topics, and what its source says that it is good for."""
    return frozenset(place.topics) | _topics_in(dict(place.listing.facts).get("good_for", ""))


@lru_cache(maxsize=256)
def _topics_in(words: str) -> frozenset[str]:
    return frozenset(find_topics(words))


def speaks_of(place: Place, words: str) -> bool:
    """For an interest that is no topic: "Klimt"."""
    listing = place.listing
    return name_key(words) in name_key(" ".join((listing.name, *listing.categories, listing.description)))


def is_event(place: Place) -> bool:
    """A museum that is listed with its exhibitions is still a sight."""
    when = place.when
    has_dates = bool(when.start or when.end or when.seasons)
    if "attractions" in place.topics and place.listing.hours:
        return False
    return has_dates or ("events" in place.topics and "attractions" not in place.topics)


def is_too_vague(place: Place) -> bool:
    """Nobody can be sent to the middle of a town, unless the whole town is holding a festival."""
    return place.location.precision in (_VAGUE[1:] if is_event(place) else _VAGUE)


def name_for(place: Place, language: str) -> str:
    names = (place.name, *place.listing.other_names)
    return (japanese_among(names, place.location.country) if language == "ja" else "") or place.name
