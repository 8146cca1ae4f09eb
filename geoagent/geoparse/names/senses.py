"""What `locate` and `parse` both need to know about the meanings of a name."""

from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache

from geoagent.domain.geodesy import Box, distance_km
from geoagent.domain.locations import Area, Location
from geoagent.geoparse.containment import lies_in
from geoagent.geoparse.names.vocabulary import words
from geoagent.ports.gazetteer import Gazetteer, Landmarks, Sense, cell_at

_LANDMARK_PROMINENCE = 4.9  # above a small town of the same name, below a city
_UNHEARD_OF, _FAME_RANGE = 3.0, 3.6  # so the most famous sight weighs as much as a city of four million
RIVAL_MARGIN = 1.1
_SAME_PLACE_KM = 25.0
_SETTLEMENT_KM, _TOWN = 2.0, 30_000
_BELOW_ITS_TOWN = 0.5
_MOST_RIVALS = 4
_FAMOUS = 6.2  # the state of Georgia is worth naming, even beside a country


def landmark_senses(sources: Sequence[Landmarks], names: Collection[str], box: Box | None) -> dict[str, list[Sense]]:
    """Those inside the box, and for the names that have none there, those anywhere."""
    found: dict[str, list[Location]] = {}
    for within in (box, None) if box else (None,):
        missing = [name for name in names if name not in found] if found else names
        for source in sources if missing else ():
            for name, locations in source.named(missing, within).items():
                found.setdefault(name, []).extend(locations[:8])
    return {name: as_senses(locations) for name, locations in found.items()}


def as_senses(landmarks: Sequence[Location]) -> list[Sense]:
    """Those of unknown fame are the user's own, and keep their lead over the atlas's."""
    ranked = [_UNHEARD_OF + _FAME_RANGE * each.fame if each.fame else None for each in landmarks]
    own = max([_LANDMARK_PROMINENCE, *(each + 0.3 for each in ranked if each)])
    return [_landmark(each, ranked[at] or own - 0.3 * at) for at, each in enumerate(landmarks)]


def with_landmarks(senses: Sequence[Sense], landmarks: Sequence[Sense]) -> list[Sense]:
    """A village, quarter or island that both the gazetteer and the atlas have is one place, with the atlas's fame."""
    merged = list(senses)
    for landmark in landmarks:
        twins = (at for at, sense in enumerate(senses) if _is_twin(sense, landmark.location))
        if (at := next(twins, None)) is None:
            served = (each.prominence - _BELOW_ITS_TOWN for each in senses if _serves(landmark.location, each))
            merged.append(landmark._replace(prominence=min([landmark.prominence, *served])))
        elif merged[at].prominence < landmark.prominence:
            merged[at] = merged[at]._replace(prominence=landmark.prominence)
    return merged


def _serves(landmark: Location, sense: Sense) -> bool:
    """An airport may go by its town's name, and is still not what that name means."""
    if sense.kind != "town" or not landmark.name.endswith("Airport"):
        return False
    return sense.location.population >= _TOWN and distance_km(sense.location.point, landmark.point) < _SAME_PLACE_KM


def _is_twin(sense: Sense, landmark: Location) -> bool:
    if not landmark.fame or landmark.precision == "venue" or sense.kind == "station":
        return False
    place = sense.location
    if landmark.extent_km < _SETTLEMENT_KM and place.population < _TOWN:
        return False  # a park or a ruin, beside a hamlet that is named after it
    is_as_wide = (place.precision in ("region", "country")) == (landmark.precision == "region")
    reach = place.extent_km + (landmark.extent_km if landmark.precision == "region" else 0)
    return (is_as_wide or sense.kind == "town") and distance_km(place.point, landmark.point) < reach


def _landmark(location: Location, prominence: float) -> Sense:
    cell, shifted_cell = (cell_at(location.point.lat, location.point.lon, shifted) for shifted in (False, True))
    return Sense(prominence, "landmark", "main", 0, 0, 0, 0, 0, cell, shifted_cell, lambda _: location)


@lru_cache(4)
def home_countries(gazetteer: Gazetteer, script: str) -> frozenset[int]:
    return frozenset(sense.country for name in words("homes")[script] for sense in gazetteer.senses(name)[:1])


def nearness(location: Location, near: Area, gazetteer: Gazetteer) -> float:
    """What lying in or by the question's area adds to a place's prominence."""
    anchor = near.anchor
    km = distance_km(location.point, anchor.point)
    parts = near.members or (anchor,)
    if near.radius_km is None and location.parents and anchor.precision in ("region", "country"):
        if any(lies_in(location, part, gazetteer) for part in parts):
            return 2.0 if anchor.precision == "country" else 3.0
    elif km <= (near.radius_km or max(part.extent_km for part in parts)):
        return 3.0
    if km < 210:
        return 2.2 - km / 150
    return 0.8 * min(1.0, 600 / km) if location.country and location.country == anchor.country else 0.0


def inside(senses: Iterable[Sense], outers: Iterable[Sense]) -> list[Sense]:
    """The senses that lie in one of the outer ones."""
    places = {outer.place for outer in outers if outer.form != "demonym"} - {0}
    return [
        sense
        for sense in senses
        if sense.parent in places
        or (sense.place not in places and not places.isdisjoint((sense.grandparent, sense.province, sense.country)))
    ]


def rivals_of(ranked: Iterable[tuple[float, Sense]]) -> tuple[Location, ...]:
    """Of the senses after the first, those nearly as likely that are really somewhere else."""
    (best_score, best), *others = ranked
    kept = [best.location]
    for score, sense in others:
        is_close = score >= best_score - RIVAL_MARGIN or (
            sense.prominence >= _FAMOUS and score >= best_score - 2 * RIVAL_MARGIN
        )
        if is_close and len(kept) <= _MOST_RIVALS and not any(_is_same_place(sense.location, other) for other in kept):
            kept.append(sense.location)
    return tuple(kept[1:])


def _is_same_place(one: Location, other: Location) -> bool:
    if one.id in other.parents or other.id in one.parents:
        return True
    return distance_km(one.point, other.point) < min(_SAME_PLACE_KM, 2 + one.extent_km + other.extent_km)
