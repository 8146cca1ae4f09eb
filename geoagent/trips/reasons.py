"""Why each stop is in a plan, what to mind there, and which wishes gave way."""

from collections.abc import Iterator

from geoagent.domain.remarks import Remark, remark
from geoagent.text.messages import phrase
from geoagent.text.topics import is_event_topic, topic_label
from geoagent.trips.day_times import TimedDay, TimedStop
from geoagent.trips.hours import DAY_END
from geoagent.trips.kinds import is_event, is_indoors, tastes_of
from geoagent.trips.phrases import at
from geoagent.trips.planner import Plan
from geoagent.trips.request import MEAL_STARTS, DayRequest, Demand, TripRequest
from geoagent.trips.slots import hours_on

_WELL_KNOWN = 0.6
_WORTH_GOING_OUT = 150  # minutes
_WORTH_TELLING = 20  # minutes of waiting


def reasons_for(stop: TimedStop, day: TimedDay, request: TripRequest) -> Iterator[Remark]:
    if stop.wait >= _WORTH_TELLING and stop is not day.stops[0]:
        yield remark("trip_free_before", minutes=stop.wait)
    yield from _why(stop, request)
    if is_event(stop.candidate.place):
        yield from _of_an_event(stop, day)
    elif not (stop.candidate.is_booked and not stop.candidate.place.listing.hours):
        yield from _of_the_hours(stop, day, request)
    if day.request.is_wet and not stop.candidate.meal:
        yield remark("trip_indoors" if is_indoors(stop.candidate.place) else "trip_outdoors")
    if stop.covers_lunch and request.wants("lunch", day.request):
        yield remark("trip_lunch_inside")


def _why(stop: TimedStop, request: TripRequest) -> Iterator[Remark]:
    candidate = stop.candidate
    if candidate.demands:
        yield from [remark(f"trip_for_{candidate.meal}")] if candidate.meal else ()
        is_paid_for = any(each.is_paid_for and each.at is not None for each in candidate.demands)
        yield remark("trip_booked" if is_paid_for else "trip_timed" if candidate.is_booked else "trip_asked_for")
    elif candidate.meal:
        yield remark(f"trip_for_{candidate.meal}")
    elif candidate.interest:
        yield remark("trip_interest", topic=topic_label(candidate.interest, request.language))
    elif request.children and "family" in tastes_of(candidate.place):
        yield remark("trip_for_children")
    elif request.own_list:
        yield remark("trip_on_your_list")
    else:
        yield remark("trip_well_known" if candidate.place.listing.fame >= _WELL_KNOWN else "trip_on_the_way")


def _of_an_event(stop: TimedStop, day: TimedDay) -> Iterator[Remark]:
    when = stop.candidate.place.when
    when = when.on(day.request.date) if day.request.date else when
    if when.status != "confirmed":
        yield remark("trip_event_usual")
    yield (
        remark("trip_event_starts", time=f"{when.start_time:%H:%M}")
        if when.start_time
        else remark("trip_event_no_time")
    )


def _of_the_hours(stop: TimedStop, day: TimedDay, request: TripRequest) -> Iterator[Remark]:
    place, date = stop.candidate.place, day.request.date
    hours = hours_on(place, day.request, request)
    windows = hours.into_the_night(date) if hours else None
    if windows is None or not (hours and hours.gives_times):
        written = place.listing.hours[:80]
        yield remark("trip_hours_unreadable", hours=written) if written and not hours else remark("trip_hours_unknown")
    elif not any(window.opens <= stop.arrive < window.closes for window in windows):
        yield remark("trip_booked_when_shut")
    elif windows[0].opens == 0 and windows[0].closes >= DAY_END:
        yield remark("trip_always_open")
    else:
        spans = ", ".join(f"{at(opens)}–{at(closes)}" for opens, closes in windows)
        yield remark("trip_open_usually" if date is None and hours.varies else "trip_open", hours=spans)
    if hours and date is None and hours.closed_weekdays:
        names = (phrase(f"trip_weekday_{weekday}", request.language) for weekday in hours.closed_weekdays)
        yield remark("trip_closed_on", days=phrase("comma", request.language).join(names))


def unmet_demands(plan: Plan) -> Iterator[tuple[Demand, Remark]]:
    stops = {stop.candidate.place.id: (day, stop) for day in plan.days for stop in day.stops}
    for demand in plan.request.demands:
        day, stop = stops.get(demand.place, (None, None))
        if day is None or stop is None:
            is_ordered = any(each.before for each in plan.request.demands if demand.place in (each.place, each.before))
            why = plan.against[demand.place]
            yield demand, remark("trip_not_in_that_order") if is_ordered and why.code == "trip_clashes" else why
        elif not demand.is_met(day.request.number, stop.arrive, stop.leave):
            yield demand, remark("trip_asked_twice")


def shortfalls(plan: Plan) -> Iterator[Remark]:
    """The lesser wishes that gave way."""
    request, language = plan.request, plan.request.language
    stops = [stop.candidate for day in plan.days for stop in day.stops]
    yield from (remark("trip_end_unreachable", name=name) for name in plan.cut_off)
    if not stops:
        return
    for topic in () if request.visited else request.all_interests:  # a stop already made may have met it
        if not any(topic in tastes_of(each.place) for each in stops):
            is_undated_event = is_event_topic(topic) and request.days[0].date is None
            yield remark(
                "trip_events_undated" if is_undated_event else "trip_interest_unmet", topic=topic_label(topic, language)
            )
    if request.only and (left := sum(each in plan.against and each not in request.skip for each in request.only)):
        yield remark("trip_some_left_out", count=left)
    if hurried := [str(day.request.number) for day in plan.days if day.is_hurried]:
        yield remark("trip_days_hurried", days=", ".join(hurried))
    if empty := [str(day.request.number) for day in plan.days if not day.stops and _has_time_to_fill(day.request)]:
        yield remark("trip_days_empty", days=", ".join(empty))
    yield from _missed_meals(plan)


def _has_time_to_fill(day: DayRequest) -> bool:
    return (day.fill or bool(day.keep)) and not day.is_free and day.sightseeing_end - day.start >= _WORTH_GOING_OUT


def _missed_meals(plan: Plan) -> Iterator[Remark]:
    request = plan.request
    days = [day for day in plan.days if day.stops]
    if hungry := [day for day in days if day.is_hungry]:
        yield remark("trip_no_lunch", days=", ".join(str(day.request.number) for day in hungry))
    for meal in request.meals or ():
        missed = [day for day in days if not any(stop.candidate.meal == meal for stop in day.stops)]
        missed = [day for day in missed if not any(block.meal == meal for block in day.request.blocks)]
        if missed := [day for day in missed if meal == "dinner" or day.has_lunch]:
            is_too_short = all(day.request.end < MEAL_STARTS[meal].opens + 60 for day in missed)
            code = "trip_ends_before_meal" if is_too_short else f"trip_no_place_for_{meal}"
            yield remark(code, days=", ".join(str(day.request.number) for day in missed))
