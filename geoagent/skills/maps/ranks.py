"""The best, biggest, nearest or earliest few."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date

from geoagent.domain import clock
from geoagent.domain.errors import SkillError
from geoagent.domain.geodesy import box_of, distance_km, wrap_lon
from geoagent.domain.locations import Area
from geoagent.domain.maps import Map
from geoagent.domain.places import Place, Places
from geoagent.domain.remarks import remark
from geoagent.domain.request import Measure
from geoagent.skills.context import Context
from geoagent.skills.maps.filters import excluding
from geoagent.text.dates.named import yearly_days

_SIZES = ("population", "area", "height", "ele", "length", "capacity", "attendance")


def filter_by_rank(
    ctx: Context, places: Places, by: Measure, count: int, start: Area | None = None, since: date | None = None
) -> Places:
    """Keep the first few by some measure. Pins that lack it come last, the best known first.

    Args:
        places: What to filter.
        by: The measure.
        count: How many to keep.
        start: Where nearest and farthest count from. By default, the centre of the pins' area.
        since: The day that earliest and latest count from. By default, today.
    """
    if count < 1:
        raise SkillError(f"`count` must be 1 or more, not {count}")
    kept = {place.id for place in _ranked(ctx, places, by, start, since)[:count]}
    reason = remark(f"not_among_the_{by}", count=count)
    return excluding(places, lambda place: None if place.id in kept else reason)


def order_pins(ctx: Context, map: Map, by: Measure, start: Area | None = None, since: date | None = None) -> Map:
    """Number a map's pins by some measure.

    Args:
        map: The map. A trip's pins keep the order of its stops.
        by: As for `filter_by_rank`.
        start: As for `filter_by_rank`.
        since: As for `filter_by_rank`.
    """
    if map.itinerary:
        return map
    return replace(map, places=replace(map.places, items=tuple(_ranked(ctx, map.places, by, start, since))))


def filter_by_distance(ctx: Context, places: Places, start: Area, at_least_km: float) -> Places:
    """Leave out the pins that are too close to a place.

    Args:
        places: What to filter.
        start: The place.
        at_least_km: The least distance, in a straight line.
    """
    reason = remark("too_close", km=f"{at_least_km:g}", anchor=start.anchor.name)
    return excluding(places, lambda p: reason if distance_km(p.point, start.anchor.point) < at_least_km else None)


def sizes_of(places: Places) -> tuple[str, list[float | None]]:
    """By the measure that most of them have."""
    found = ((key, [_number(place, key) for place in places.items]) for key in _SIZES)
    return min(found, key=lambda each: each[1].count(None))


def _ranked(ctx: Context, places: Places, by: Measure, start: Area | None, since: date | None) -> list[Place]:
    measure = _measure(places, by, start or places.area, since)
    values = {place.id: measure(place) for place in places.items}
    unknown = sum(value is None for value in values.values())
    famous_peaks = sum(bool(place.listing.fame and _number(place, "ele")) for place in places.items)
    if len(values) > 1 and unknown * 2 > len(values):
        ctx.notify(remark("rank_unknown", count=unknown))
    elif by == "size" and famous_peaks:  # chosen for their fame, so a higher one may be missing
        ctx.notify(remark("rank_among_known", count=famous_peaks))
    sign = 1 if by in ("nearest", "earliest", "southernmost", "westernmost") else -1
    return sorted(places.items, key=lambda p: (values[p.id] is None, sign * (values[p.id] or 0), -p.listing.fame))


def _measure(places: Places, by: Measure, start: Area | None, since: date | None) -> Callable[[Place], float | None]:
    if by in ("nearest", "farthest"):
        if start is None:
            raise SkillError(f"{by} needs a `start` to measure from")
        return lambda place: distance_km(place.point, start.anchor.point)
    if by in ("northernmost", "southernmost"):
        return lambda place: place.point.lat
    if by in ("easternmost", "westernmost"):
        middle = box_of(place.point for place in places.items).centre.lon if places.items else 0
        return lambda place: wrap_lon(place.point.lon - middle)
    if by == "size":
        key = sizes_of(places)[0]
        return lambda place: _number(place, key)
    if by == "fame":
        return lambda place: place.listing.fame or None
    return lambda place: _days_from(since or clock.today(), place)


def _days_from(since: date, place: Place) -> float | None:
    """A usual timing, or an earlier edition, counts as its next turn."""
    when = place.when
    if when.start and when.status != "past":
        return (when.start - since).days
    if when.start:
        return (when.start - since).days % 365
    turns = (yearly_days(each.first, each.last, since.year + year) for each in when.seasons for year in (-1, 0, 1))
    return min(((first - since).days for first, last in turns if last >= since), default=None)


def _number(place: Place, key: str) -> float | None:
    text = dict(place.listing.facts).get(key, "").replace(",", "")
    if text.replace(".", "", 1).isdecimal():
        return float(text)
    return place.location.population or None if key == "population" and place.name == place.location.name else None
