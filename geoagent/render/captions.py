"""The words that every drawing puts on a map."""

from collections import defaultdict
from functools import lru_cache

from geoagent.domain.locations import Area, Location, Precision
from geoagent.domain.maps import Map
from geoagent.domain.places import Place
from geoagent.domain.when import UNDATED, When
from geoagent.render.style import reach_km
from geoagent.text.areas import japanese_among, name_in
from geoagent.text.dates import describe_when
from geoagent.text.messages import phrase

SEPARATOR = " · "
_MOST_NAMED = 5


def date_label(when: When, language: str) -> str:
    return "" if when is UNDATED else _date_label(when, language)


_date_label = lru_cache(maxsize=1024)(describe_when)


def local_name(place: Place) -> str:
    names = place.listing.other_names
    return next((name for name in names if name != place.name), "") if names else ""


def location_name(location: Location, language: str) -> str:
    is_readable = not location.local_name or japanese_among([location.local_name], location.country)
    return name_in(location, language) if is_readable else location.name


def web_link(url: str) -> str:
    """The address where it is safe to follow, else nothing: a source may hold `javascript:` or a local path."""
    return url if url and url[:8].lower().startswith(("http://", "https://")) else ""


def distance_label(km: float) -> str:
    if km < 0.995:
        return f"{round(km * 1000, -1):.0f} m"
    return f"{km:,.0f} km" if km >= 10 else f"{round(km, 1):g} km"


def area_label(area: Area, language: str) -> str:
    """With its other areas. Those of one shape are named together: "within 5 km of Kyoto, Nara"."""
    by_shape = defaultdict(list)
    for each in (area, *area.others):
        by_shape[each.radius_km, each.path, each.direction, each.without].append(each)
    return "; ".join(_label_of_one_shape(areas, language) for areas in by_shape.values())


def _label_of_one_shape(areas: list[Area], language: str) -> str:
    area = areas[0]
    names = [name for each in areas for name in _names_of(each, language)]
    name = ("、" if language == "ja" else ", ").join(names[:_MOST_NAMED]) + "…" * (len(names) > _MOST_NAMED)
    if area.radius_km is None:
        label = phrase("drawn_along" if area.path else "drawn_region", language, name=name)
    else:
        code = "drawn_corridor" if area.path else "drawn_circle"
        label = phrase(code, language, name=name, distance=distance_label(area.radius_km))
    if area.direction:
        label = phrase("drawn_side", language, area=label, side=phrase(f"drawn_{area.direction}", language))
    if area.without:
        without = ", ".join(location_name(location, language) for location in area.without)
        label = phrase("drawn_without", language, area=label, names=without)
    return label


def _names_of(area: Area, language: str) -> list[str]:
    if area.members and area.asked_as:
        return [area.asked_as]
    return [location_name(each, language) for each in area.members or (area.anchor,)]


def subtitle(map: Map) -> str:
    count, language = len(map.places.items), map.language
    parts = [
        phrase({0: "drawn_no_places", 1: "drawn_one_place"}.get(count, "drawn_places"), language, count=f"{count:,}")
    ]
    if map.places.area and not map.itinerary:
        parts.append(area_label(map.places.area, language))
    return SEPARATOR.join(parts)


def position_label(place: Place, language: str) -> str:
    """How precise the position is, and what stands in for the place where it is coarse."""
    location = place.location
    precision = _precision_label(location.precision, language)
    if location.precision == "exact":
        return precision
    name = location_name(location, language)
    stand_in = location.context if name == place.name else name
    return f"{precision}: {stand_in}" if stand_in else precision


def whereabouts(place: Place, language: str) -> str:
    """A few words for a legend: the venue or address, or what a coarse position is near."""
    location = place.location
    name = location_name(location, language)
    if reach_km(place) and name != place.name:
        return f"≈ {name}"
    return place.listing.venue or place.listing.address or location.context


@lru_cache(maxsize=64)
def _precision_label(precision: Precision, language: str) -> str:
    return phrase(f"precision_{precision}", language)
