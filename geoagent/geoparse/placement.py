"""From mentions to pins: the source's own position if it holds up, else venue, station, district or town."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import repeat

from geoagent.domain.documents import SetAside
from geoagent.domain.geodesy import Point, distance_km
from geoagent.domain.locations import Area
from geoagent.domain.places import Mention, Mentions, Place, Places
from geoagent.domain.remarks import Remark, remark
from geoagent.geoparse.addresses.clues import encloses, is_wide, reach_km
from geoagent.geoparse.geoparser import Geoparser
from geoagent.geoparse.pins import SAME_SPOT_KM, pin, source_location
from geoagent.geoparse.position_checks import (
    MARGIN_KM,
    Coast,
    Verdict,
    check_each,
    crowded_points,
    is_festival,
    title_agrees,
)
from geoagent.geoparse.position_search import place_by_words
from geoagent.geoparse.venues import RemoteSearch, known_landmarks
from geoagent.ports.gazetteer import Gazetteer
from geoagent.ports.geocoder import Geocoder

_CROSSED_KM = (8.0, 60.0)  # nearer is the same grounds, and farther is a namesake


def place_mentions(
    mentions: Mentions,
    geoparser: Geoparser,
    geocoders: Sequence[Geocoder] = (),
    near: Area | None = None,
    notify: Callable[[Remark], None] = lambda notice: None,
    km_from_land: Coast | None = None,
) -> Places:
    """Every mention becomes a pin, or is unplaced with a reason."""
    items, gazetteer = mentions.items, geoparser.gazetteer
    # 0, 0 is what software writes for a missing position.
    located = [one for one in items if (point := one.listing.point) and (point.lat or point.lon)]
    points = [one.listing.point for one in located if one.listing.point]
    checked = check_each(located, points, gazetteer, km_from_land)
    verdicts = dict(zip([one.id for one in located], checked, strict=True))
    crowds = crowded_points(located, verdicts)
    kept = map(_at_own_position, located, points, checked, [one.id in crowds for one in located], repeat(gazetteer))
    outcomes: dict[str, Place | SetAside] = {place.id: place for place in kept if place}
    remote = RemoteSearch(geocoders)
    rest = [mention for mention in items if mention.id not in outcomes]
    for mention, found in zip(rest, place_by_words(rest, items, geoparser, remote, near), strict=True):
        key, given = mention.id, mention.listing.point
        verdict = verdicts.get(key)
        outcomes[key] = _mended(mention, given, verdict, crowds.get(key, 0), found) if given and verdict else found
    swaps = sum(1 for verdict in verdicts.values() if verdict.swapped)
    for notice in (*remote.notices, *([remark("axes_mended", count=swaps)] if swaps else [])):
        notify(notice)
    outcomes |= _crossed([one for one in outcomes.values() if isinstance(one, Place)], geoparser)
    pins: list[Place] = []
    unplaced = list(mentions.unplaced)
    for mention in items:
        if isinstance(outcome := outcomes[mention.id], Place):
            pins.append(outcome)
        else:
            unplaced.append(replace(outcome, id=mention.id, listing=mention.listing, when=mention.when))
    return Places(tuple(pins), mentions.excluded, tuple(unplaced), mentions.tracks)


def _at_own_position(
    mention: Mention, point: Point, verdict: Verdict, is_crowded: bool, gazetteer: Gazetteer
) -> Place | None:
    """None where the mention's words may give a better position than its coordinates."""
    if mention.evidence[0].kind == "quote" and (town := gazetteer.get(mention.listing.locator)):
        return pin(mention, town)
    if verdict.better:
        return None
    location = source_location(mention, verdict.swapped or point, verdict.inside)
    if verdict.doubt:
        return pin(mention, location, verdict.doubt, confidence=0.8 if verdict.swapped else 0.3)
    if not is_crowded:
        return pin(mention, location)
    if not mention.listing.venue and title_agrees(mention, point, gazetteer, MARGIN_KM / 2):
        return pin(mention, replace(location, precision="district"), confidence=0.8)
    return None


def _crossed(places: Sequence[Place], geoparser: Geoparser) -> dict[str, Place]:
    """The festivals whose venue is a known place in another part of town, each with a doubt."""
    festivals = [one for one in places if one.listing.venue and one.location.precision != "venue" and is_festival(one)]
    landmarks = known_landmarks({place.listing.venue for place in festivals}, geoparser.landmarks)
    crossed: dict[str, Place] = {}
    for place in festivals:
        venue = place.listing.venue
        km = min((distance_km(known.point, place.point) for known in landmarks.get(venue, ())), default=0.0)
        if _CROSSED_KM[0] < km < _CROSSED_KM[1] and len(venue) > 4:
            doubt = remark("venue_elsewhere", venue=venue, km=round(km))
            crossed[place.id] = replace(place, doubts=(*place.doubts, doubt), confidence=0.5)
    return crossed


def _mended(mention: Mention, point: Point, verdict: Verdict, crowd: int, found: Place | SetAside) -> Place:
    """A pin for a mention whose own coordinates are in doubt. If it moves, they stay on it as a rival."""
    doubt = verdict.doubt or remark("shared_point", count=crowd)
    given = source_location(mention, point)
    better = found.location if isinstance(found, Place) and not is_wide(found.location) else None
    if verdict.better and not (better and (better.precision == "venue" or encloses(verdict.better, better))):
        better = verdict.better
    if (
        better
        and better.precision == "town"
        and verdict.inside
        and not verdict.doubt
        and encloses(verdict.inside, better)
    ):
        better = better if distance_km(better.point, point) > reach_km(better) else None  # already in its town
    if better is None or distance_km(better.point, point) < SAME_SPOT_KM:
        return pin(mention, replace(given, precision="town"), doubt, confidence=0.3)
    moved = remark("position_mended", place=better.local_name or better.name)
    return pin(mention, better, doubt, moved, rivals=(given,), confidence=0.7)
