"""What a search looks for, and on which days."""

from collections.abc import Iterable, Iterator
from datetime import date, timedelta

from geoagent.domain.errors import NeedsInputError
from geoagent.domain.remarks import remark
from geoagent.domain.request import Dates, Demand, Where
from geoagent.domain.task import Task
from geoagent.domain.when import Period
from geoagent.text.dates.named import yearly_days
from geoagent.text.topics import is_event_topic, is_known_topic, topic_season

_DAY, _YEAR = timedelta(1), timedelta(364)
Days = tuple[date, date]


def topics_of(task: Task) -> list[str]:
    """With no topic, files are taken whole, "Kyoto" asks what to see, and "Kyoto in May" also what is on."""
    request = task.request
    if (topics := request.wanted_topics) or task.inputs.files or task.own_program or request.goal != "search":
        return topics
    if any(each.relation == "day_trip" for each in request.having(Where)):
        return list(filter(is_known_topic, ("attractions", "town")))
    demands = {each.key for each in request.having(Demand)}
    if demands & {"vegetarian", "vegan", "halal", "gluten_free"}:
        return ["restaurant"]
    return ["events"] * bool(request.having(Dates) and not demands & {"open", "open_late"}) + ["attractions"]


def periods_asked(task: Task) -> list[Period]:
    """The wanted days less the unwanted, or else the topic's season. Empty where any day will do."""
    dates, topics = task.request.having(Dates), topics_of(task)
    wanted = [_days(each) for each in dates if not each.excluded and (each.start or each.end)]
    unwanted = [_days(each) for each in dates if each.excluded and (each.start or each.end) and not each.weekdays]
    if not wanted and len(topics) == 1 and (season := topic_season(topics[0])):
        editions = (yearly_days(season.first, season.last, task.today.year + offset) for offset in (-1, 0, 1))
        wanted = [next(days for days in editions if days[1] >= task.today)]
    if not (dates or wanted):
        return []
    if not wanted and unwanted:  # a year, so that next August does not let an August event back in
        first = min(start for start, _ in unwanted)
        first = first if task.inputs.files else min(first, task.today)
        wanted = [(date.min if task.inputs.files else task.today, first + _YEAR if first > date.min else date.max)]
    stretches = list(_joined(wanted or [(date.min, date.max)]))
    for gap in unwanted:
        stretches = [part for stretch in stretches for part in _without(stretch, gap)]
    weekdays = _weekdays(dates)
    if not stretches or not weekdays:
        raise NeedsInputError(remark("no_days_left"))
    some = tuple(sorted(weekdays)) if len(weekdays) < 7 else ()
    return [
        Period(start=None if start == date.min else start, end=None if end == date.max else end, weekdays=some)
        for start, end in stretches
    ]


def periods_searched(task: Task) -> list[Period]:
    """Events that are asked for without a date are the coming ones. A user's own files are shown whole."""
    periods = periods_asked(task)
    first = next(iter(periods), Period())
    if first.start or first.end or task.inputs.files or not any(map(is_event_topic, topics_of(task))):
        return periods
    return [Period(start=task.today, weekdays=first.weekdays)]


def envelope(periods: list[Period]) -> Period | None:
    return Period(start=periods[0].start, end=periods[-1].end, weekdays=periods[0].weekdays) if periods else None


def _weekdays(dates: list[Dates]) -> set[int]:
    wanted = {day for each in dates if not each.excluded for day in each.weekdays} or set(range(7))
    return wanted - {day for each in dates if each.excluded for day in each.weekdays}


def _days(dates: Dates) -> Days:
    return dates.start or date.min, dates.end or date.max


def _joined(stretches: Iterable[Days]) -> Iterator[Days]:
    (start, end), *later = sorted(stretches)
    for first, last in later:
        if (first - end).days > 1:
            yield start, end
            start = first
        end = max(end, last)
    yield start, end


def _without(stretch: Days, gap: Days) -> Iterator[Days]:
    if stretch[0] < gap[0]:
        yield stretch[0], min(stretch[1], gap[0] - _DAY)
    if stretch[1] > gap[1]:
        yield max(stretch[0], gap[1] + _DAY), stretch[1]
