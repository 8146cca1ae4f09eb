"""A short guide to what is around the traveller."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from geoagent.domain.geodesy import bearing_degrees, distance_km
from geoagent.domain.itinerary import Leg
from geoagent.domain.locations import Location
from geoagent.domain.maps import Map, Mark
from geoagent.domain.places import Place, Places
from geoagent.domain.remarks import Remark, remark
from geoagent.text.messages import phrase, say
from geoagent.text.topics import topic_label
from geoagent.trips.hours import DAY_END, Window, hours_of, minutes_of
from geoagent.trips.kinds import is_event, is_too_vague, kind_of, name_for, tastes_of
from geoagent.trips.phrases import at, going
from geoagent.trips.slots import happens_on
from geoagent.trips.travel import Travel, credits_for

_SHOWN = 7
_HALF_WORTH_KM = 0.6
_SIDES = ("north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest")
_WORTH_BY_STATE = {True: 1.0, None: 0.7, False: 0.25}
_FIRST_SENTENCE = re.compile(r".{10,200}?(?:[.!?](?= |$)|。)")


@dataclass(frozen=True, slots=True, kw_only=True)
class _Entry:
    place: Place
    interest: str
    is_open: bool | None
    state: Remark
    worth: float


def guide_around(
    places: Places,
    here: Location,
    now: datetime,
    interests: Sequence[str],
    travel: Travel,
    language: str,
    told: Collection[str] = (),
) -> Map:
    """The best few for their distance, each interest in turn. Those whose names were `told` get no line."""
    usable = (p for p in places.items if not is_too_vague(p) and (not is_event(p) or happens_on(p.when, now.date())))
    entries = _varied([_entry(place, here, now, interests) for place in usable])
    legs = travel.matrix([here.point], [each.place.point for each in entries], "walk")[0] if entries else []
    reached = [(each, leg) for each, leg in zip(entries, legs, strict=True) if leg]
    reached.sort(key=lambda pair: (pair[0].place.name in told, pair[0].is_open is False, pair[1].minutes))
    shown = {each.place.id for each, _ in reached}
    passed_over = (place for place in places.items if place.id not in shown)
    excluded = (
        each.set_aside(remark("around_told" if each.name in told else "around_not_shown")) for each in passed_over
    )
    new = [(each, leg) for each, leg in reached if each.place.name not in told]
    heading = (
        "around_nothing"
        if not reached
        else "around_heading"
        if new == reached
        else "around_new"
        if new
        else "around_nothing_new"
    )
    summary = [remark(heading, time=f"{now:%H:%M}")]
    summary += [_line(number, each, leg, here, language) for number, (each, leg) in enumerate(new, 1)]
    comma = phrase("comma", language)
    if old := [name_for(each.place, language) for each, _ in reached[len(new) :]]:
        summary.append(remark("around_still_near", names=comma.join(old)))
    if new and (unmet := [t for t in interests if not any(t in tastes_of(each.place) for each, _ in reached)]):
        summary.append(
            remark("around_interest_unmet", topic=comma.join(topic_label(topic, language) for topic in unmet))
        )
    pins = tuple(e.place if e.is_open else replace(e.place, doubts=(*e.place.doubts, e.state)) for e, _ in reached)
    return Map(
        places=replace(places, items=pins, excluded=(*excluded, *places.excluded)),
        language=language,
        marks=(Mark(point=here.point, label=phrase("trip_here", language)),),
        summary=tuple(summary),
        credits=credits_for([leg for _, leg in reached]),
    )


def _entry(place: Place, here: Location, now: datetime, interests: Sequence[str]) -> _Entry:
    interest = next((topic for topic in interests if topic in tastes_of(place)), "")
    is_open, state = _state(place, here, now)
    worth = (kind_of(place).worth + place.listing.fame) ** 2 * _WORTH_BY_STATE[is_open]
    worth /= 1 + (distance_km(here.point, place.point) / _HALF_WORTH_KM) ** 2
    worth *= 0.15 if interests and not interest else 1
    return _Entry(place=place, interest=interest, is_open=is_open, state=state, worth=worth)


def _state(place: Place, here: Location, now: datetime) -> tuple[bool | None, Remark]:
    if is_event(place) and (starts := place.when.on(now.date()).start_time):
        return None, remark("trip_event_starts", time=f"{starts:%H:%M}")
    hours = hours_of(place, here.country, here.timezone)
    today = hours.on(now.date()) if hours else None
    if hours is None or today is None or (today and not hours.gives_times):
        return None, remark("trip_hours_unknown")
    if today == (Window(0, DAY_END),):
        return True, remark("trip_always_open")
    if (closes := hours.open_until(now)) is not None:
        return True, remark("around_open_until", time=at(closes))
    opens = next((each.opens for each in today if each.opens > minutes_of(now.time())), None)
    return False, remark("around_closed") if opens is None else remark("around_opens_at", time=at(opens))


def _varied(entries: list[_Entry]) -> list[_Entry]:
    chosen: list[_Entry] = []
    seen: Counter[str] = Counter()
    waiting = sorted(entries, key=lambda each: (-each.worth, each.place.id))[:500]
    while waiting and len(chosen) < _SHOWN:
        best = max(
            waiting, key=lambda each: each.worth * 0.6 ** (seen[each.interest] + seen[kind_of(each.place).topic])
        )
        waiting = [each for each in waiting if each is not best]
        chosen.append(best)
        seen.update({best.interest, kind_of(best.place).topic} - {""})
    return chosen


def _line(number: int, entry: _Entry, leg: Leg, here: Location, language: str) -> Remark:
    place = entry.place
    side = _SIDES[round(bearing_degrees(here.point, place.point) / 45) % 8]
    sentence = _FIRST_SENTENCE.match(place.listing.description)
    topic = entry.interest or kind_of(place).topic
    about = (
        sentence.group()
        if sentence
        else topic and phrase("sentence", language, words=topic_label(topic, language).capitalize())
    )
    return remark(
        "around_entry",
        number=number,
        name=name_for(place, language),
        going=going(leg, language),
        side=phrase(f"side_{side}", language),
        details=" ".join(filter(None, (say(entry.state, language), about))),
    )
