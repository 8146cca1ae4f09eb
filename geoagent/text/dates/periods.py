"""The days that a question asks about."""

import re
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import lru_cache
from typing import Literal

from geoagent.domain.when import Period
from geoagent.text.dates.chains import Chain, chains
from geoagent.text.dates.clock import find_times
from geoagent.text.dates.moments import Moment, find_moments, find_years
from geoagent.text.dates.named import Days
from geoagent.text.dates.occurrences import Context, stretches_of, table_of
from geoagent.text.dates.words import blanked, numeral, words
from geoagent.text.normalise import fold_aligned

_COUNTS = {
    "a": 1,
    "one": 1,
    "two": 2,
    "three": 3,
    "four": 4,
    "five": 5,
    "six": 6,
    "seven": 7,
    "ten": 10,
}
_UNIT_DAYS = {"d": 1, "日": 1, "w": 7, "週": 7, "m": 30, "ケ": 30, "か": 30, "カ": 30}
_COUNT = rf"(?P<count>\d{{1,3}}|{'|'.join(_COUNTS)}|[一二三四五六七八九十])"
_AHEAD = re.compile(
    rf"(?:\b(?P<within>(?:within |in |over |for )?(?:the )?(?:next|coming) |within )|(?P<later>\bin )|(?<![a-z\d]))"
    rf"{_COUNT} ?(?P<unit>days?|weeks?|months?|日|週間|[ケかカ]月)(?P<tail> from now| time|以内|後)?"
)
_BEFORE = re.compile(
    r"\b(?:(?P<next>next)|(?P<last>last|past)|(?P<every>every|any|each|on a|only on)|this coming|this|coming"
    r"|(?P<until>until|till|by|through|up to)|(?P<before>before)|(?P<since>from|since|starting)|(?P<after>after))"
    r" (?:the )?$|(?:(?P<every_ja>毎週)|今度の|次の|この|今)$"
)
_AFTER = re.compile(
    r"(?P<until>までに?|以前|까지)|(?P<since>以降|以後| onwards?|から(?!の?\d)|부터)|"
    r"(?P<after>明け(?:から)?)|中(?![心華止央])|頃|ごろ|あたり|(?P<about>前後)"
)
_COUNTED_FROM_TODAY = re.compile(r"\b(?:this|next|coming|last)\b|今度の|次の|この|今|\d{4}")
_NOT_BEFORE = re.compile(
    r"\b(?:not|no|except|excluding|other than|apart from|avoid(?:ing)?) "
    r"(?:(?:on|in|during|for|over|at|the|a|this) )*$"
)
_NOT_AFTER = re.compile("以外|[をは]?除[いくきた]て?|[をは]避けて?|じゃない|ではない|はダメ|は無理")
_LONE_DAY = re.compile(r"(?:\w+,? )?the \d+(?:st|nd|rd|th)|\w+day \d+(?:st|nd|rd|th)|\d+日(?: ?\(.\))?")
_NO_LONE_DAY = re.compile(
    r"で[回巡]|の(?:旅|観光|モデル|プラン)|観光|コース|プラン|旅|游|以内|後| [a-z]*(?:one|arr|dis|ave|str|flo|war)"
)
_AROUND_A_DAY = re.compile(r"\bweek(?:end)? of\b|(?<=日)の週末?")
_PARTS_OF_DAYS = (" mornings", " afternoons", " evenings", " nights")
_SHORT_WEEKDAY = re.compile(r"sun|sat|wed|mon|fall")
_JOINED = re.compile(r"-| ?(?:[+&/]|and|to) ?(?:sun|mon|tue|thu|fri)")
_SHORT_CUE = re.compile(r"(?:\b(?:this|next|on|in|the|last|to|for|open|or|and|until|during) |[-/]|[+&] ?)$")


@dataclass(frozen=True, slots=True, kw_only=True)
class PeriodReading:
    period: Period
    spans: tuple[tuple[int, int], ...]  # the words that it was read from
    stretches: tuple[Days, ...] = ()  # where only parts of the period were asked for: "July or September"


def read_period(text: str, today: date, *, southern: bool = False) -> Period | None:
    """A date with no year is the next one that is not over. `southern` turns the seasons round."""
    reading = find_period(text, today, southern=southern)
    return reading.period if reading else None


@lru_cache(maxsize=64)  # the readings of one message ask for the same words
def find_period(text: str, today: date, *, southern: bool = False) -> PeriodReading | None:
    folded = fold_aligned(text)
    folded = blanked(folded, ((times.start, times.end) for times in find_times(folded)))
    moments = _moments(text, folded)
    year, spans = _year(moments, folded, today)
    moments = [moment for moment in moments if not moment.named or moment.named[0] != "relative_years"]
    found = [each for each in chains(moments, folded, lone_days=True) if _is_meant(each, folded)]
    unwanted = {chain: span for chain in found if (span := _negation(chain, folded))}
    context = Context(today=today, year=year, southern=southern)
    stretches: list[Days] = []
    weekdays: set[int] = set()
    for chain in sorted((each for each in found if each not in unwanted), key=_is_weekdays):
        cue, span = _cue(chain, folded)
        spans.append(span)
        recurs = cue.startswith("every") or table_of(chain.moments[0]) == "every"
        if _is_weekdays(chain) and (stretches or year or recurs):
            weekdays |= _weekdays(chain)
        else:
            stretches = _narrowed(stretches, stretches_of(chain, replace(context, cue=cue)))
    stretches = _widened(stretches, folded, spans) or ([(date(year, 1, 1), date(year, 12, 31))] if year else [])
    for chain, span in unwanted.items():
        spans.append(span)
        if _is_weekdays(chain):
            weekdays = (weekdays or set(range(7))) - _weekdays(chain) or weekdays
        else:
            stretches = _less(stretches or [(today, date.max)], stretches_of(chain, context))
    return _reading(stretches, weekdays, spans) if stretches or weekdays else None


def date_spans(text: str, today: date) -> list[tuple[int, int]]:
    """Where a question may speak of days. The items of a list stand apart, unless one needs another's month."""
    folded = fold_aligned(text)
    folded = blanked(folded, ((times.start, times.end) for times in find_times(folded)))
    moments = _moments(text, folded)
    whole = {moment.start for moment in moments if moment.has_month or moment.named}
    spans = _year(moments, folded, today)[1]
    for chain in chains(moments, folded, lone_days=True):
        if _is_meant(chain, folded):
            apart = all(first.start in whole or last.start in whole for first, last in chain.ranges)
            parts = [Chain((each,)) for each in chain.ranges] if apart else [chain]
            spans += [_with_its_determiner(part, folded) for part in parts]
    return sorted(set(spans))


@lru_cache(maxsize=64)
def date_basis(text: str) -> Literal["today", "weekday", "day", "calendar"]:
    """What its dates hang on. "Friday" and "the 6th" need a week or a month, which a conversation may supply."""
    folded = fold_aligned(text)
    moments = _moments(text, folded)
    if any(moment.month or table_of(moment) in ("seasons", "holidays") for moment in moments):
        return "calendar"
    if _COUNTED_FROM_TODAY.search(folded) or any(m.has_month or table_of(m).startswith("relative") for m in moments):
        return "today"
    return "weekday" if moments and all(map(table_of, moments)) else "day"


def _with_its_determiner(chain: Chain, folded: str) -> tuple[int, int]:
    offset = max(0, chain.start - 16)
    before = _BEFORE.search(folded[offset : chain.start])
    is_part = before and before.lastgroup in (None, "next", "last", "every_ja")
    return offset + before.start() if before and is_part else chain.start, chain.end


def _negation(chain: Chain, folded: str) -> tuple[int, int] | None:
    """The span of "except Sunday" or お盆以外."""
    offset = max(0, chain.start - 32)
    before, after = (
        _NOT_BEFORE.search(folded[offset : chain.start]),
        _NOT_AFTER.match(folded, chain.end),
    )
    if not before and not after:
        return None
    return (
        offset + before.start() if before else chain.start,
        after.end() if after else chain.end,
    )


def _less(stretches: list[Days], holes: list[Days]) -> list[Days]:
    for opens, closes in holes:
        earlier = [(first, min(last, opens - timedelta(1))) for first, last in stretches if first < opens]
        later = [(max(first, closes + timedelta(1)), last) for first, last in stretches if last > closes]
        stretches = sorted(earlier + later) or stretches
    return stretches


def _widened(stretches: list[Days], folded: str, spans: list[tuple[int, int]]) -> list[Days]:
    """The weekend of July 18, and the week of July 18, are more than that day."""
    unit = _AROUND_A_DAY.search(folded)
    if not unit or len(stretches) != 1 or stretches[0][0] != stretches[0][1]:
        return stretches
    spans.append(unit.span())
    day = stretches[0][0]
    monday = day - timedelta(day.weekday())
    return [
        (
            monday + timedelta(5 if re.search("end|末", unit.group()) else 0),
            monday + timedelta(6),
        )
    ]


def _moments(text: str, folded: str) -> list[Moment]:
    """Written dates and named ones. Where two overlap, the longer is meant."""
    moments = list(find_moments(text, folded))
    for found in words().named.find(folded):
        word, before = (
            folded[found.start : found.end],
            folded[max(0, found.start - 8) : found.start],
        )
        if not _SHORT_WEEKDAY.fullmatch(word) or _SHORT_CUE.search(before) or _JOINED.match(folded, found.end):
            moments.append(Moment(start=found.start, end=found.end, named=found.meaning))
    for match in _AHEAD.finditer(folded):
        within = match["within"] or match["tail"] == "以内"
        if within or match["tail"] or (match["later"] and match["unit"][0] != "d"):
            days = (_COUNTS.get(match["count"]) or numeral(match["count"])) * _UNIT_DAYS[match["unit"][0]]
            named = ("relative", f"{'ahead' if within else 'day'} {days}")
            moments.append(Moment(start=match.start(), end=match.end(), named=named))
    kept: list[Moment] = []
    for moment in sorted(moments, key=lambda each: (each.start, -each.end)):
        if not kept or moment.start >= kept[-1].end:
            kept.append(moment)
    return kept


def _year(moments: list[Moment], folded: str, today: date) -> tuple[int | None, list[tuple[int, int]]]:
    for moment in moments:
        if moment.named and moment.named[0] == "relative_years":
            return today.year + int(moment.named[1]), [(moment.start, moment.end)]
    rest = blanked(folded, ((moment.start, moment.end) for moment in moments))
    for start, end, year in find_years(rest):
        if abs(year - today.year) <= 12:
            return year, [(start, end + folded.startswith(("年", "년"), end))]
    return None, []


def _is_meant(chain: Chain, folded: str) -> bool:
    """A number with no month is a day only in "on the 15th" and 15日に."""
    if any(moment.has_month or moment.named for moment in chain.moments):
        return True
    if not all(moment.day for moment in chain.moments) or folded[: chain.start].endswith("泊"):
        return False
    first = chain.moments[0]
    if _NO_LONE_DAY.match(folded, chain.end) or not _LONE_DAY.fullmatch(folded, first.start, first.end):
        return False
    return folded[first.start].isalpha() or (first.day or 0) > 7 or folded.startswith(("に", "("), chain.end)


def _cue(chain: Chain, folded: str) -> tuple[str, tuple[int, int]]:
    offset = max(0, chain.start - 16)
    before, after = (
        _BEFORE.search(folded[offset : chain.start]),
        _AFTER.match(folded, chain.end),
    )
    cue = (after and after.lastgroup) or (before and before.lastgroup) or ""
    cue = "every" if folded.startswith(_PARTS_OF_DAYS, chain.end) else cue
    is_range = chain.ranges[0][0] is not chain.ranges[0][1]
    span = (
        offset + before.start() if before else chain.start,
        after.end() if after else chain.end,
    )
    return "" if is_range and cue in ("until", "since") else cue, span


def _is_weekdays(chain: Chain) -> bool:
    return all(table_of(moment) in ("once", "every") for moment in chain.moments)


def _weekdays(chain: Chain) -> set[int]:
    days: set[int] = set()
    for first, last in chain.ranges:
        low, high = int((first.named or "00")[1][0]), int((last.named or "00")[1][-1])
        days |= {(low + step) % 7 for step in range((high - low) % 7 + 1)}
    return days


def _narrowed(known: list[Days], more: list[Days]) -> list[Days]:
    """This summer, in August, is August. Dates that share no day add up."""
    shared = [(max(a[0], b[0]), min(a[1], b[1])) for a in known for b in more if a[0] <= b[1] and b[0] <= a[1]]
    return shared or sorted(known + more)


def _reading(stretches: list[Days], weekdays: set[int], spans: list[tuple[int, int]]) -> PeriodReading:
    chosen = tuple(sorted(weekdays))
    if not stretches:
        return PeriodReading(period=Period(weekdays=chosen), spans=tuple(spans))
    start, end = (
        min(first for first, _ in stretches),
        max(last for _, last in stretches),
    )
    if chosen and (end - start).days < 7:
        week = [start + timedelta(step) for step in range((end - start).days + 1)]
        days = [day for day in week if day.weekday() in chosen] or week
        start, end, chosen = (
            days[0],
            days[-1],
            chosen if len(days) <= (days[-1] - days[0]).days else (),
        )
    gaps = sum((last - first).days + 1 for first, last in stretches) <= (end - start).days
    period = Period(start=start, end=None if end == date.max else end, weekdays=chosen)
    return PeriodReading(period=period, spans=tuple(spans), stretches=tuple(stretches) if gaps else ())
