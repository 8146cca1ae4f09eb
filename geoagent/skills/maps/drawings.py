"""From pins to the description of a map."""

from dataclasses import replace

from geoagent.domain.documents import SetAside
from geoagent.domain.errors import SkillError
from geoagent.domain.geodesy import distance_km
from geoagent.domain.maps import Line, Map
from geoagent.domain.places import Place, Places
from geoagent.skills.context import Context
from geoagent.text.areas import japanese_among, name_in
from geoagent.text.normalise import has_cjk


def draw_map(ctx: Context, places: Places, title: str = "", language: str = "en") -> Map:
    """Number the pins and draw them with their area: events by date, the rest by fame and then by distance.

    Args:
        places: The pins.
        title: The map's heading.
        language: "en" or "ja", for the map's own words.
    """
    area = places.area
    first_month = _first_month(places)

    def order(place: Place) -> tuple[object, ...]:
        km = distance_km(place.point, area.anchor.point) if area else 0.0
        return (*_date_order(place, first_month), -place.listing.fame, km)

    has_an_order = area or any(p.listing.fame or p.when.start or p.when.seasons for p in places.items)
    return Map(
        places=replace(places, items=tuple(sorted(places.items, key=order))) if has_an_order else places,
        title=title,
        language=language,
        lines=tuple(Line(points=track.points, kind="track", label=track.name) for track in places.tracks),
    )


def pins_of(ctx: Context, map: Map) -> Places:
    """A map's pins, to filter further.

    Args:
        map: The map.
    """
    return map.places


def redraw(ctx: Context, map: Map, places: Places) -> Map:
    """A map with other pins, in the order in which they come.

    Args:
        map: The map. It cannot be a trip, whose timetable needs its stops.
        places: The pins.
    """
    if map.itinerary:
        raise SkillError("`redraw` cannot change the stops of a trip")
    return replace(map, places=places, summary=(), value=None)


def named_for_its_readers(drawn: Map) -> Map:
    """On a Japanese map, a place goes by its Japanese name where its source gives one."""
    if drawn.language != "ja":
        return drawn
    places = drawn.places
    excluded, unplaced = (tuple(map(_locally_named, each)) for each in (places.excluded, places.unplaced))
    items = tuple(map(_in_japanese, places.items))
    return replace(drawn, places=replace(places, items=items, excluded=excluded, unplaced=unplaced))


def _locally_named(item: SetAside) -> SetAside:
    return replace(item, name=item.local_name) if has_cjk(item.local_name) and not has_cjk(item.name) else item


def _in_japanese(place: Place) -> Place:
    listing = place.listing
    own = [name_in(place.location, "ja")] if place.location.name == listing.name else []
    if has_cjk(listing.name) or not (name := japanese_among([*listing.other_names, *own], place.location.country)):
        return place
    others = (listing.name, *(each for each in listing.other_names if each != name))
    return replace(place, listing=replace(listing, name=name, other_names=others))


def _date_order(place: Place, first_month: int) -> tuple[int, ...]:
    """Dates of this edition first; then the days of the year that usual timings and earlier editions give."""
    when = place.when
    if when.start and when.status != "past":
        return 0, when.start.toordinal(), 0
    if when.start or when.seasons:
        month, day = (when.start.month, when.start.day) if when.start else when.seasons[0].first
        return 1, (month - first_month) % 12, day
    return 2, 0, 0


def _first_month(places: Places) -> int:
    """The month after the longest gap, so that December comes before January on a winter map."""
    months = {place.when.seasons[0].first[0] for place in places.items if place.when.seasons}
    return max(sorted(months), key=lambda month: min((month - other - 1) % 12 for other in months), default=1)
