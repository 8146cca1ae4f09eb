"""Where a pin is, on the user's word."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from geoagent.domain.documents import Listing, Origin, SetAside
from geoagent.domain.geodesy import distance_km
from geoagent.domain.locations import PRECISIONS, Area, Location
from geoagent.domain.places import Evidence, Mention, Mentions, Place, Places
from geoagent.domain.remarks import Remark, remark
from geoagent.domain.when import When
from geoagent.geoparse.containment import area_contains
from geoagent.geoparse.placement import place_mentions
from geoagent.geoparse.position_checks import named_places
from geoagent.skills.context import Context
from geoagent.skills.corrections.identity import recognised
from geoagent.skills.maps import areas
from geoagent.text.messages import Trait, has_trait
from geoagent.text.topics import listing_topics

_SAME_SPOT_KM = 0.05
_MOST_RIVALS = 5
_BY_THE_USER = 0.95


def move_pin(ctx: Context, places: Places, pins: list[str], position: str, names: list[str] | None = None) -> Places:
    """Put a pin, or a row that could not be placed, where the user says that it is. The user becomes its evidence.

    Args:
        places: The pins.
        pins: Its id, as for `drop_pins`.
        position: The id of a stored position.
        names: As for `drop_pins`.
    """
    location = areas.position(ctx, position).anchor
    found = tuple(_pin_of(row, row.listing, location) for row in places.unplaced if row.listing and row.id in pins)
    unplaced = tuple(row for row in places.unplaced if not (row.listing and row.id in pins))
    places = replace(places, items=places.items + found, unplaced=unplaced)
    return _changed(places, pins, names, lambda place: _vouched_for(place, location, location.name))


def _pin_of(row: SetAside, listing: Listing, location: Location) -> Place:
    origin = Origin(title=row.source)
    record = Evidence(kind="record", origin=origin, text=listing.text or listing.name, locator=listing.locator)
    when, topics = row.when or When(), listing_topics(listing)
    return Place(id=row.id, listing=listing, evidence=(record,), when=when, topics=topics, location=location)


def move_pin_into(ctx: Context, places: Places, pins: list[str], name: str, names: list[str] | None = None) -> Places:
    """Put a pin in the town, or at the station or landmark, that the user names, as finely as its own words allow.

    Args:
        places: The pins.
        pins: Its id, as for `drop_pins`.
        name: As for `locate`.
        names: As for `drop_pins`.
    """

    def moved(place: Place) -> Place:
        area, gazetteer = _area_meant(ctx, place, name), ctx.services.geoparser.gazetteer
        is_a_spot = area.anchor.precision in ("exact", "venue", "street", "station")
        candidates = () if is_a_spot else _finer_positions(ctx, place, area)
        finer = next(
            (each for each in candidates if _is_finer(each, area) and area_contains(area, each, gazetteer)), None
        )
        if finer == place.location:
            return place
        doubts = () if finer or is_a_spot else (remark("only_as_you_said", place=name),)
        return _vouched_for(place, finer or area.anchor, name, *doubts)

    return _changed(places, pins, names, moved)


def choose_rival(ctx: Context, places: Places, pins: list[str], rival: str, names: list[str] | None = None) -> Places:
    """Put a pin at the rival position that the user chose.

    Args:
        places: The pins.
        pins: Its id, as for `drop_pins`.
        rival: The id of that position.
        names: As for `drop_pins`.
    """

    def moved(place: Place) -> Place:
        known = (each for each in (place.location, *place.rivals) if each.id == rival)
        location = next(known, None) or ctx.services.geoparser.gazetteer.get(rival)
        return _vouched_for(place, location, location.label) if location else place

    return _changed(places, pins, names, moved)


def reject_position(ctx: Context, places: Places, pins: list[str], at: str, names: list[str] | None = None) -> Places:
    """Take a pin from a position that the user calls wrong: to its next rival, else to its town, else off the map.

    Args:
        places: The pins.
        pins: Its id, as for `drop_pins`.
        at: The id of the wrong position.
        names: As for `drop_pins`.
    """

    def moved(place: Place) -> Place | Remark:
        if place.location.id != at:
            return replace(place, rivals=tuple(rival for rival in place.rivals if rival.id != at))
        if place.rivals:
            doubt = remark("next_rival_taken", place=place.location.label)
            return _at(place, place.rivals[0], place.rivals[1:], 0.5, doubt)
        fallbacks = (each for each in _fallbacks(ctx, place) if distance_km(each.point, place.point) > _SAME_SPOT_KM)
        if location := next(fallbacks, None):
            return _at(place, location, (), 0.5, remark("only_coarser", place=location.label))
        return remark("position_rejected")

    return _changed(places, pins, names, moved)


def _changed(
    places: Places, pins: list[str], names: list[str] | None, change: Callable[[Place], Place | Remark]
) -> Places:
    meant = recognised(places.items, pins, names or ())
    kept, unplaced = [], list(places.unplaced)
    for place in places.items:
        outcome = change(place) if place.id in meant else place
        if isinstance(outcome, Place):
            kept.append(outcome)
        else:
            unplaced.append(place.set_aside(outcome))
    return replace(places, items=tuple(kept), unplaced=tuple(unplaced))


def _at(place: Place, location: Location, rivals: tuple[Location, ...], confidence: float, *doubts: Remark) -> Place:
    return replace(
        place,
        location=location,
        rivals=rivals,
        confidence=confidence,
        evidence=tuple(each for each in place.evidence if each.kind != "user") or place.evidence,
        doubts=(*(doubt for doubt in place.doubts if not has_trait(doubt, Trait.DOUBTS_THE_POSITION)), *doubts),
    )


def _vouched_for(place: Place, location: Location, words: str, *doubts: Remark) -> Place:
    """Its former position stays as a rival."""
    rivals = tuple(each for each in (place.location, *place.rivals) if each.id != location.id)[:_MOST_RIVALS]
    moved = _at(place, location, rivals, _BY_THE_USER, *doubts)
    return replace(moved, evidence=(*moved.evidence, Evidence(kind="user", origin=Origin(title="you"), text=words)))


def _area_meant(ctx: Context, place: Place, name: str) -> Area:
    """Of several places of that name, one that holds a rival, else the likeliest as seen from the pin."""
    geoparser = ctx.services.geoparser
    likeliest = areas.locate(ctx, name, Area(anchor=place.location, radius_km=50))
    readings = [each for each in (likeliest, geoparser.locate(name)) if each]
    readings += [Area(anchor=rival, asked_as=name) for each in readings for rival in each.rivals]
    namesake = geoparser.locate(f"{place.location.name}, {name}")
    others = (*place.rivals, *([namesake.anchor] if namesake else ()))
    holding = (area for area in readings if any(area_contains(area, each, geoparser.gazetteer) for each in others))
    area = next(holding, likeliest)
    is_a_city_and_its_prefecture = area.anchor.precision == "town" and area.members
    if is_a_city_and_its_prefecture and area_contains(area, place.location, geoparser.gazetteer):
        return replace(area, members=())
    return area


def _finer_positions(ctx: Context, place: Place, area: Area) -> Iterator[Location]:
    yield place.location
    yield from place.rivals
    if not (place.location.is_the_sources or place.location.is_the_users):
        for name in filter(None, (place.location.local_name, place.location.name)):
            if namesake := ctx.services.geoparser.locate(f"{name}, {area.asked_as}"):
                yield namesake.anchor
    yield from _placed_by_words(ctx, place, area, place.listing.address)
    yield from _placed_by_words(ctx, place, area, area.asked_as)


def _is_finer(location: Location, area: Area) -> bool:
    coarsest = max(PRECISIONS.index(part.precision) for part in area.members or (area.anchor,))
    return PRECISIONS.index(location.precision) < coarsest


def _fallbacks(ctx: Context, place: Place) -> Iterator[Location]:
    """Only what the pin's own words bear out: a town that was worked out from a wrong position is no better."""
    if place.location.geocoder in ("source", "link"):
        yield from _placed_by_words(ctx, place, None, place.listing.address)
    for town in named_places(place, ctx.services.geoparser.gazetteer)[:1]:
        if PRECISIONS.index(place.location.precision) < PRECISIONS.index(town.precision) <= PRECISIONS.index("town"):
            yield town


def _placed_by_words(ctx: Context, place: Place, near: Area | None, address: str) -> Iterator[Location]:
    listing = replace(place.listing, point=None, hint=None, address=address)
    mention = Mention(id=place.id, listing=listing, evidence=place.evidence, when=place.when, topics=place.topics)
    services = ctx.services
    for found in place_mentions(Mentions((mention,)), services.geoparser, services.geocoders, near, ctx.notify).items:
        yield found.location
