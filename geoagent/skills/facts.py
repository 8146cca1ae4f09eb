"""What the sources say of a finished map's pins, in words. The pins and their numbers stay as they are."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import date, time
from typing import Any, Literal

from geoagent.domain.errors import NeedsInputError
from geoagent.domain.geodesy import distance_km
from geoagent.domain.locations import Area
from geoagent.domain.maps import Map
from geoagent.domain.places import Place, Places
from geoagent.domain.remarks import Remark, remark
from geoagent.skills.context import Context
from geoagent.skills.maps.conditions import is_free
from geoagent.skills.maps.names import find_named
from geoagent.skills.maps.pins import pin_of
from geoagent.skills.maps.sketches import pin_in
from geoagent.text.areas import label_in
from geoagent.text.dates import describe_when
from geoagent.text.messages import phrase, say
from geoagent.text.wishes import day_label
from geoagent.trips.kinds import name_for

Subject = Literal["when", "where", "hours", "price", "details"]
_MOST_TOLD = 12
_SAME_PLACE_KM = 1.0


def tell_about(
    ctx: Context,
    map: Map,
    about: Subject,
    pins: list[str] | None = None,
    day: date | None = None,
    at: time | None = None,
) -> Map:
    """Say what is known of some pins.

    Args:
        map: The map.
        about: What to tell.
        pins: Their ids. By default, all.
        day: For hours: whether they are open on this day.
        at: For hours: whether they are open at this time of that day.
    """
    places = [pin_asked_about(map, pin) for pin in pins] if pins else list(map.places.items)
    told = [(_label(map, each), each if about == "where" else _looked_up(ctx, each)) for each in places[:_MOST_TOLD]]
    said = [each for name, place in told for each in _told(name, place, about, day, at, map.language)]
    if lacking := [each for each in said if each.code.endswith("_unknown")]:
        ctx.notify(remark("fact_missing", count=len(lacking)))
    if more := places[_MOST_TOLD:]:
        said.append(remark("told_more", count=len(more)))
    return replace(map, summary=tuple(said) or (remark("no_pins"),))


def pin_asked_about(map: Map, pin: int | str) -> Place:
    """An id may be of a pin that has since left the map, which only the user can settle."""
    if isinstance(pin, str) and all(place.id != pin for place in map.places.items):
        raise NeedsInputError(remark("not_on_this_map"))
    return pin_in(map, pin)


def name_pins(ctx: Context, map: Map, places: Places, words: str = "") -> Map:
    """Say which of a map's pins are among some places. How many is the answer's value.

    Args:
        map: The map.
        places: Some of its pins.
        words: What they have in common, to say with them.
    """
    doubts = {place.id: place.doubts for place in map.places.items}
    ids = {place.id for place in places.items if place.doubts == doubts.get(place.id)}  # a new doubt: it may not fit
    meant = [_label(map, place) for place in [each for each in map.places.items if each.id in ids][:_MOST_TOLD]]
    names = phrase("semicolon", map.language).join(meant)
    if len(ids) > _MOST_TOLD:
        names = phrase("change_and_more", map.language, names=names, count=f"{len(ids) - _MOST_TOLD:,}")
    code = "told_all" if len(ids) == len(map.places.items) else "told_some" if ids else "told_none"
    code = "told_none_surely" if places.items and not ids else code
    said = remark(code, count=f"{len(ids):,}", total=f"{len(map.places.items):,}", names=names)
    summary = (*[remark("told_which", words=words[:1].upper() + words[1:])] * bool(words), said)
    return replace(map, value=len(ids), summary=summary if map.places.items else (remark("no_pins"),))


def _label(map: Map, place: Place) -> str:
    items = map.places.items
    name = name_for(place, map.language)
    return name if len(items) == 1 else f"{name} ({items.index(place) + 1})"


def _looked_up(ctx: Context, place: Place) -> Place:
    """A pin that was only located has a position, and nothing else that the sources know."""
    if place.id != pin_of(Area(anchor=place.location)).id or place.location.is_the_users:
        return place
    try:
        found = find_named(ctx, place.location.label, Area(anchor=place.location)).items[0]
    except NeedsInputError:
        return place
    is_the_same = distance_km(found.point, place.point) <= max(_SAME_PLACE_KM, place.location.extent_km)
    return replace(place, listing=found.listing, when=found.when) if is_the_same else place


def _told(
    name: str, place: Place, about: Subject, day: date | None, at: time | None, language: str
) -> Iterator[Remark]:
    listing = place.listing
    dates = describe_when(place.when, language)
    if about in ("where", "details"):
        where = phrase("comma", language).join(filter(None, dict.fromkeys((listing.venue, listing.address))))
        position = {"lat": f"{place.point.lat:.4f}", "lon": f"{place.point.lon:.4f}"}
        yield remark("told_where", name=name, where=where or label_in(place.location, language), **position)
    if about == "details":
        known = (
            dates,
            listing.description[:400],
            listing.hours,
            listing.price,
            *(say(d, language) for d in place.doubts),
        )
        yield from (remark("sentence", words=words.rstrip(".。")) for words in known if words)
    elif about == "price":
        yield _price(place, name)
    elif dates and about != "where" and not (about == "hours" and listing.hours):
        yield remark("told_when", name=name, dates=dates)
    elif about == "hours" or (about == "when" and listing.hours):
        yield _hours(place, name, day, at, language)
    elif about == "when":
        yield remark("told_when_unknown", name=name)


def _price(place: Place, name: str) -> Remark:
    free, price = is_free(place), place.listing.price.rstrip(".。")
    if free:
        return remark("told_free", name=name)
    if price:
        return remark("told_price", name=name, price=price)
    return remark("told_price_unknown" if free is None else "told_not_free", name=name)


def _hours(place: Place, name: str, day: date | None, at: time | None, language: str) -> Remark:
    from geoagent.trips.hours import clock, hours_of
    from geoagent.trips.hours.spans import is_open_during

    hours, stated = hours_of(place), place.listing.hours.rstrip(".。")
    if not stated:
        return remark("told_hours_unknown", name=name)
    if hours is None or day is None or (is_open := is_open_during(place, [day], (), at, None)) is None:
        return remark("told_hours", name=name, hours=stated)
    windows = (hours.on(day) or ()) if hours.gives_times else ()
    spans = ", ".join(f"{clock(each.opens):%H:%M}–{clock(each.closes):%H:%M}" for each in windows)
    when = day_label(day, language) + (f" {at:%H:%M}" if at else "")
    return remark(
        "told_open" if is_open else "told_shut" if at else "told_shut_all_day",
        name=name,
        when=when,
        hours=spans or stated,
    )


SKILLS: tuple[Callable[..., Any], ...] = (tell_about, name_pins)
