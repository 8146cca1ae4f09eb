"""A trip that is over, as a map: each stop named, with the track that joins them."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, time, tzinfo
from itertools import pairwise

from geoagent.domain.documents import Listing, Origin, SetAside, Track
from geoagent.domain.geodesy import Point, distance_km
from geoagent.domain.ids import content_id
from geoagent.domain.itinerary import Day, Itinerary, Stop
from geoagent.domain.locations import USER, Location
from geoagent.domain.maps import Line, Map
from geoagent.domain.places import Evidence, Place, Places
from geoagent.domain.remarks import Remark, remark
from geoagent.text.messages import phrase
from geoagent.trips.kinds import is_event, is_too_vague, kind_of, name_for, visit_minutes
from geoagent.trips.phrases import counted_stops, duration, length
from geoagent.trips.slots import day_in_words
from geoagent.trips.stays import Stay, joined

NAMING_KM = 0.35
_DOOR_KM = 0.06
_LINE_POINTS = 2000
_NAMED_IN_A_DAY = 12
_JITTER_KM = 0.025
_BETWEEN_DAYS_KM = 2.0  # a longer jump from one day to the next was not recorded


@dataclass(frozen=True, slots=True, kw_only=True)
class Journey:
    stays: tuple[Stay, ...]
    tracks: tuple[Track, ...]
    unplaced: tuple[SetAside, ...] = ()

    def __str__(self) -> str:
        return f"{len(self.stays)} stops, and {sum(len(each.points) for each in self.tracks):,} points of track"


def place_of(stay: Stay, nearby: Sequence[Place]) -> Place | None:
    """A large sight claims a stop from farther off than a café does."""

    def claim(place: Place) -> float:
        size = min(1.0, visit_minutes(place) / 90) if "attractions" in place.topics else 0.0
        reach_km = _DOOR_KM + (NAMING_KM - _DOOR_KM) * size * max(0.3, place.listing.fame)
        return (1 - distance_km(stay.point, place.point) / reach_km) * (kind_of(place).worth + place.listing.fame)

    best = max((each for each in nearby if not is_too_vague(each) and not is_event(each)), key=claim, default=None)
    return best if best and claim(best) > 0 else None


def draw_journey(
    journey: Journey,
    places: Sequence[Place | None],
    surroundings: Callable[[Point], str],
    zone_at: Callable[[Point], tzinfo],
    language: str,
    skip: Collection[str] = (),
) -> Map:
    """`places` has what each stay was at, and `surroundings` names the district of one that was at nothing known."""
    visits = []
    for stay, at in _without_repeats(journey.stays, places):
        local = zone_at(stay.point)
        visits.append((replace(stay, arrive=stay.arrive.astimezone(local), leave=stay.leave.astimezone(local)), at))
    named = [(visit, _pin(*visit, surroundings, language)) for visit in visits]
    visits, pins = [v for v, pin in named if pin.id not in skip], [pin for _, pin in named if pin.id not in skip]
    excluded = tuple(pin.set_aside(remark("trip_skipped")) for _, pin in named if pin.id in skip)
    stretches = _stretches(journey.tracks, zone_at)
    dates = {day for day, own in stretches.items() if _km(own)} | {stay.arrive.date() for stay, _ in visits}
    days, lines, summary = [], [], []
    for number, day in enumerate(sorted(dates, key=lambda day: day or date.max), 1):
        own = [(index, stay) for index, (stay, _) in enumerate(visits) if stay.arrive.date() == day]
        shapes = [shape for shape in stretches.get(day, ()) if len(shape) > 1]
        zone = own[0][1].arrive.tzinfo if own else zone_at(shapes[0][0])
        days.append(Day(date=day, stops=tuple(_stop(i + 1, stay, language) for i, stay in own), timezone=str(zone)))
        lines += [Line(points=(*s[: -1 : 1 + len(s) // _LINE_POINTS], s[-1]), kind="track", day=number) for s in shapes]
        lines += [] if shapes else [Line(points=tuple(stay.point for _, stay in own), kind="straight", day=number)]
        summary.append(_day_summary(day, [pins[index] for index, _ in own], shapes, surroundings, language))
    km = sum(map(_km, stretches.values()))
    return Map(
        places=Places(tuple(pins), excluded, unplaced=journey.unplaced),
        language=language,
        lines=tuple(lines),
        itinerary=Itinerary(tuple(days), is_past=True),
        summary=(*_headings(km, len(days), len(pins), any(dates), language), *summary),
    )


def _stretches(tracks: Sequence[Track], zone_at: Callable[[Point], tzinfo]) -> dict[date | None, list[list[Point]]]:
    """By local date, each track as it was recorded. No line joins two tracks, and none is sorted by its times."""
    found: defaultdict[date | None, list[list[Point]]] = defaultdict(list)
    for track in (each for each in tracks if each.points):
        zone = zone_at(track.points[0])
        day = next((moment.astimezone(zone).date() for moment in track.times if is_plausible(moment) and moment), None)
        found[day].append([track.points[0]])
        for point, moment in zip(track.points, track.times or [None] * len(track.points), strict=True):
            if moment and is_plausible(moment) and (today := moment.astimezone(zone).date()) != day:
                last, day = found[day][-1][-1], today
                found[day].append([last] if distance_km(last, point) <= _BETWEEN_DAYS_KM else [point])
            # The wandering of a receiver that stands still would count as distance.
            if distance_km(found[day][-1][-1], point) >= _JITTER_KM:
                found[day][-1].append(point)
    return found


def is_plausible(moment: datetime | None) -> bool:
    """A receiver with no time writes the year 1 or 1970."""
    return moment is not None and 1980 < moment.year < 2200


def _km(shapes: Sequence[Sequence[Point]]) -> float:
    return sum(distance_km(*pair) for shape in shapes for pair in pairwise(shape))


def _headings(km: float, days: int, stops: int, is_timed: bool, language: str) -> Iterator[Remark]:
    if km:
        yield remark("recap_distance_over_days" if days > 1 else "recap_distance", length=length(km), days=days)
    if stops:
        yield remark("recap_heading", stops=counted_stops(stops, language))
    else:
        yield remark("recap_no_stops" if is_timed else "recap_untimed")


def _without_repeats(stays: Sequence[Stay], places: Sequence[Place | None]) -> list[tuple[Stay, Place | None]]:
    """Two pauses in a row in one large garden are one visit."""
    visits: list[tuple[Stay, Place | None]] = []
    for stay, place in zip(stays, places, strict=True):
        if place and visits and visits[-1][1] == place and (stay.arrive - visits[-1][0].leave).total_seconds() < 7200:
            visits[-1] = (joined(visits[-1][0], stay), place)
        else:
            visits.append((stay, place))
    return visits


def _pin(stay: Stay, place: Place | None, surroundings: Callable[[Point], str], language: str) -> Place:
    """It stands where the traveller was. Only its name comes from another source."""
    pin_id = content_id("stay", stay.arrive.isoformat(), f"{stay.point.lat:.5f},{stay.point.lon:.5f}")
    name = place.name if place else phrase("recap_near", language, name=surroundings(stay.point))
    record = f"{stay.point.lat:.5f}, {stay.point.lon:.5f}, {stay.arrive:%Y-%m-%d %H:%M}–{stay.leave:%H:%M}"
    sources = dict.fromkeys(filter(None, (stay.track, *stay.photos[:5])))
    metres = f"{distance_km(stay.point, place.point) * 1000:.0f}" if place else ""
    return Place(
        id=pin_id,
        listing=replace(place.listing, point=stay.point, hours="") if place else Listing(name=name),
        evidence=(
            *(Evidence(kind="record", origin=Origin(title=source), text=record) for source in sources),
            *(place.evidence if place else ()),
        ),
        topics=place.topics if place else (),
        doubts=(remark("recap_named_by", metres=metres) if place else remark("recap_unnamed"),),
        location=Location(id=pin_id, name=name, point=stay.point, precision="exact", geocoder=USER),
    )


def _stop(number: int, stay: Stay, language: str) -> Stop:
    def reasons() -> Iterator[Remark]:
        if minutes := round((stay.leave - stay.arrive).total_seconds() / 60):
            yield remark("recap_stayed", time=duration(minutes, language))
        if stay.photos:
            yield remark("recap_photos", names=", ".join(stay.photos[:5]) + ("…" if stay.photos[5:] else ""))

    arrive, leave = (time(moment.hour, moment.minute) for moment in (stay.arrive, stay.leave))
    is_overnight = stay.leave.date() > stay.arrive.date()
    return Stop(number=number, arrive=arrive, leave=time(23, 59) if is_overnight else leave, reasons=tuple(reasons()))


def _day_summary(
    day: date | None,
    pins: list[Place],
    shapes: Sequence[Sequence[Point]],
    surroundings: Callable[[Point], str],
    language: str,
) -> Remark:
    """A day without stops is told by where it began and ended."""
    names = " → ".join(name_for(pin, language) for pin in pins[:_NAMED_IN_A_DAY]) + "…" * (len(pins) > _NAMED_IN_A_DAY)
    if not pins:
        start, end = surroundings(shapes[0][0]), surroundings(shapes[-1][-1])
        names = phrase("recap_around" if start == end else "recap_from_to", language, start=start, end=end)
    details = (day_in_words(day, language) if day else "", length(km) if (km := _km(shapes)) else "")
    return remark("recap_day", details=phrase("comma", language).join(filter(None, details)), stops=names)
