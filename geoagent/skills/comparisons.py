"""Questions about a finished map that code can answer. The pins and their numbers stay as they are."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date
from typing import Any, Literal

from geoagent.domain.errors import SkillError
from geoagent.domain.geodesy import box_of, distance_km, great_circle, wrap_lon
from geoagent.domain.locations import Area
from geoagent.domain.maps import Line, Map
from geoagent.domain.places import Place
from geoagent.domain.remarks import Remark, remark
from geoagent.domain.request import Compass
from geoagent.skills.context import Context
from geoagent.skills.facts import pin_asked_about
from geoagent.skills.maps.distances import measure_distance
from geoagent.skills.maps.ranks import sizes_of
from geoagent.text.areas import called, name_in
from geoagent.text.dates import describe_when
from geoagent.text.messages import phrase
from geoagent.trips.kinds import name_for

Extreme = Literal["closest", "furthest", "biggest", "first", "last", Compass]
_ROUGH = ("station", "district", "town", "region", "country")


def measure_on_map(
    ctx: Context, map: Map, start: int | str | Area, end: int | str | Area, unit: Literal["km", "mi"] = "km"
) -> Map:
    """Draw the straight line between two spots. Its length is the answer's value.

    Args:
        map: The map.
        start: A pin's number or id, or a located place.
        end: Another.
        unit: Kilometres or miles.
    """
    distance = measure_distance(ctx, _area(map, start), _area(map, end), unit)
    points = great_circle(distance.start.anchor.point, distance.end.anchor.point)
    said = remark("distance", start=_label(map, start), end=_label(map, end), distance=distance)
    return replace(
        map,
        lines=(*map.lines, Line(points=points, kind="straight", label=str(distance))),
        value=distance.value,
        summary=(said, *_caveat(map, start, end)),
    )


def pick_pin(ctx: Context, map: Map, which: Extreme, to: int | str | Area | None = None) -> Map:
    """Tell which pin is the closest, the northernmost, the first by date, and so on. Its name is the answer's value.

    Args:
        map: The map.
        which: What to pick it by.
        to: For closest and furthest: a pin's number or id, or a located place. By default, the area's centre.
    """
    places = dict(enumerate(map.places.items, 1))
    if which in ("first", "last"):
        return _by_date(map, places, which)
    if which in ("closest", "furthest"):
        return _by_distance(ctx, map, places, which, map.places.area if to is None else to)
    if not places:
        raise SkillError("the map has no pins to pick from")
    if which == "biggest":
        return _by_size(ctx, map)
    middle = box_of(place.point for place in places.values()).centre.lon
    pick = max if which in ("northernmost", "easternmost") else min
    by_latitude = which in ("northernmost", "southernmost")
    number = pick(places, key=lambda n: places[n].point.lat if by_latitude else wrap_lon(places[n].point.lon - middle))
    said = remark(f"picked_{which}", pin=_label(map, number))
    if len(places) == 2:
        said = remark(f"picked_{which}_of_two", pin=_label(map, number), other=_label(map, 3 - number))
    return replace(map, value=places[number].name, summary=(said,))


def _by_distance(ctx: Context, map: Map, places: dict[int, Place], which: str, to: int | str | Area | None) -> Map:
    others = [
        number for number in places if isinstance(to, Area | None) or places[number] is not pin_asked_about(map, to)
    ]
    if to is None or not others:
        raise SkillError("`pick_pin` needs a place to measure from, and a pin to measure to")
    centre, pick = _area(map, to).anchor.point, min if which == "closest" else max
    number = pick(others, key=lambda each: distance_km(places[each].point, centre))
    measured = measure_on_map(ctx, map, to, number)
    said = remark(f"picked_{which}", pin=_label(map, number), to=_label(map, to), distance=measured.lines[-1].label)
    return replace(measured, value=places[number].name, summary=(said, *_caveat(map, to, number)))


def _by_size(ctx: Context, map: Map) -> Map:
    measure, sizes = sizes_of(map.places)
    known = sorted(((size, number) for number, size in enumerate(sizes, 1) if size is not None), reverse=True)
    if len(known) < len(sizes):
        ctx.notify(remark("fact_missing", count=len(sizes) - len(known)))
    if len(known) < 2:
        return replace(map, summary=(remark("picked_none_sized"),))
    (size, number), (less, other) = known[:2]
    figures = {"size": f"{size:,.0f}", "less": f"{less:,.0f}", "measure": phrase(f"size_{measure}", map.language)}
    said = remark("picked_biggest", pin=_label(map, number), other=_label(map, other), **figures)
    return replace(map, value=map.places.items[number - 1].name, summary=(said,))


def _by_date(map: Map, places: dict[int, Place], which: str) -> Map:
    """`draw_map` has put the usual timings in order; dates that a source confirms are preferred to them."""
    dated = {n: p.when.start or date.max for n, p in places.items() if p.when.status == "confirmed" and p.when.start}
    order = sorted(dated, key=dated.__getitem__) or [n for n, p in places.items() if p.when.status in ("usual", "past")]
    if not order:
        return replace(map, summary=(remark("picked_none_dated"),))
    number = order[0 if which == "first" else -1]
    said = remark(f"picked_{which}", pin=_label(map, number), when=describe_when(places[number].when, map.language))
    unsure = () if len(dated) == len(places) else (remark("picked_among_unconfirmed"),)
    return replace(map, value=places[number].name, summary=(said, *unsure))


def _area(map: Map, spot: int | str | Area) -> Area:
    return spot if isinstance(spot, Area) else Area(anchor=pin_asked_about(map, spot).location)


def _label(map: Map, spot: int | str | Area) -> str:
    if isinstance(spot, Area):
        return called(spot, map.language)
    place = pin_asked_about(map, spot)
    name = name_in(place.location, map.language) if place.name == place.location.name else place.name
    name = name_for(place, map.language) if name == place.name else name
    return f"{name} ({map.places.items.index(place) + 1})"


def _caveat(map: Map, *spots: int | str | Area) -> tuple[Remark, ...]:
    is_rough = any(
        not isinstance(spot, Area) and pin_asked_about(map, spot).location.precision in _ROUGH for spot in spots
    )
    return (remark("measured_roughly"),) if is_rough else ()


SKILLS: tuple[Callable[..., Any], ...] = (measure_on_map, pick_pin)
