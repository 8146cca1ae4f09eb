"""The checks that every map goes through."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import repeat
from statistics import median

from geoagent.domain.attempts import Finding, Severity
from geoagent.domain.geodesy import distance_km
from geoagent.domain.maps import Map
from geoagent.domain.places import Place
from geoagent.domain.remarks import Remark, remark
from geoagent.domain.task import Task
from geoagent.geoparse.duplicates import merge_places
from geoagent.geoparse.geoparser import Geoparser
from geoagent.geoparse.position_checks import check_positions
from geoagent.planning.rules.periods import periods_asked, periods_searched
from geoagent.skills.maps.borders import side_of
from geoagent.skills.maps.filters import was_put_beyond
from geoagent.skills.maps.periods import in_any_period

_NAMED_IN_A_FINDING = 5
_OUT_AT_SEA_KM = 5.0  # beyond the base map's error, islets and reclaimed land
_OUTLIER_KM, _OUTLIER_FACTOR = 100.0, 10


@dataclass(frozen=True, slots=True, kw_only=True)
class Inspected:
    map: Map
    task: Task
    geoparser: Geoparser


def finding(code: str, places: Iterable[Place], severity: Severity = "fault") -> Iterator[Finding]:
    if places := list(places):
        names = "; ".join(place.name[:60] for place in places[:_NAMED_IN_A_FINDING])
        said = remark(code, count=len(places), names=names + ("…" if places[_NAMED_IN_A_FINDING:] else ""))
        yield Finding(remark=said, severity=severity, pins=tuple(place.id for place in places))


def no_pins(subject: Inspected) -> Iterator[Finding]:
    if not subject.map.places.items:
        yield Finding(remark=remark("no_pins"))


def outside_the_area(subject: Inspected) -> Iterator[Finding]:
    area, gazetteer = subject.map.places.area, subject.geoparser.gazetteer
    if area and subject.task.kind == "find":
        places = (place for place in subject.map.places.items if not was_put_beyond(place, area))
        yield from finding("pins_outside", (p for p in places if not side_of(p, area, gazetteer).is_inside))


def outside_the_period(subject: Inspected) -> Iterator[Finding]:
    """Also an earlier edition that passes for this one."""
    if subject.task.request.goal == "search" and periods_asked(subject.task):
        periods = periods_searched(subject.task)
        verdicts = ((place, in_any_period(place, periods)) for place in subject.map.places.items)
        wrong = (place for place, v in verdicts if isinstance(v, Remark) or v.when.status != place.when.status)
        yield from finding("pins_on_other_dates", wrong)


def misplaced(subject: Inspected) -> Iterator[Finding]:
    verdicts = check_positions(subject.map.places, subject.geoparser.gazetteer)
    yield from finding("pins_misplaced", (place for place, _ in verdicts if not place.location.is_the_users))


def at_sea(subject: Inspected) -> Iterator[Finding]:
    """Only a source's own coordinates can be: the gazetteer's places are on land, even where the base map lacks it."""
    given = [place for place in subject.map.places.items if place.location.is_the_sources]
    if not given:
        return
    from geoagent.render.terrain import out_at_sea

    def is_inhabited(place: Place) -> bool:
        return bool(subject.geoparser.gazetteer.nearest(place.point, within_km=_OUT_AT_SEA_KM))

    offshore = (given[index] for index in out_at_sea([place.location.point for place in given], _OUT_AT_SEA_KM))
    yield from finding("pins_at_sea", (place for place in offshore if not is_inhabited(place)))


def outliers(subject: Inspected) -> Iterator[Finding]:
    """A few pins far from a tight crowd of the others."""
    places = subject.map.places.items
    if len(places) < 5 or subject.map.places.area or subject.task.kind != "find":
        return
    if all(place.listing.address for place in places):
        return
    centre = crowd_centre(places)
    distances = list(map(distance_km, [place.location.point for place in places], repeat(centre.point)))
    limit = max(_OUTLIER_KM, _OUTLIER_FACTOR * sorted(distances)[int(0.75 * len(places))])
    far = [place for place, km in zip(places, distances, strict=True) if km > limit]
    if len(far) <= max(1, len(places) // 10):
        yield from finding("pins_far_from_the_rest", (place for place in far if not place.listing.address))


def crowd_centre(places: tuple[Place, ...]) -> Place:
    sample = places[:: max(1, len(places) // 15)]
    return min(sample, key=lambda one: median(distance_km(one.point, other.point) for other in sample))


def duplicates(subject: Inspected) -> Iterator[Finding]:
    places = subject.map.places
    if len(places.items) > 1 and subject.task.kind == "find":
        merged = merge_places(places).items
        if len(merged) < len(places.items):
            kept = {place.id for place in merged}
            yield from finding("pins_duplicated", (place for place in places.items if place.id not in kept))


def coarse(subject: Inspected) -> Iterator[Finding]:
    if subject.task.kind in ("find", "trip"):
        vague = (p for p in subject.map.places.items if p.location.precision in ("town", "region", "country"))
        yield from finding("pins_coarse", (place for place in vague if place.topics), "note")


def unworkable(subject: Inspected) -> Iterator[Finding]:
    """A trip that cannot be made as it is timed."""
    if subject.map.itinerary:
        from geoagent.render.shores import shore_within
        from geoagent.render.terrain import land_within
        from geoagent.trips.checker import check_plan

        for each in check_plan(subject.map, land_within, shore_within):
            yield Finding(remark=each.remark, pins=(each.pin,) if each.pin else ())


CHECKS: tuple[Callable[[Inspected], Iterator[Finding]], ...] = (
    no_pins,
    outside_the_area,
    outside_the_period,
    misplaced,
    at_sea,
    outliers,
    duplicates,
    coarse,
    unworkable,
)


def findings_in(subject: Inspected) -> tuple[Finding, ...]:
    return tuple(finding for check in CHECKS for finding in check(subject))
