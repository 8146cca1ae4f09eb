"""From the words of dates to periods, and to the days of a plan."""

import re
from calendar import month_name
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, timedelta

from dateutil.relativedelta import relativedelta

from geoagent.domain.references import LAST_DAY, DayRef
from geoagent.domain.request import Dates
from geoagent.reading.amounts import amount_in, numbers_in
from geoagent.reading.utterance import Mark, Utterance, cite, unclear
from geoagent.text.dates.periods import PeriodReading, date_basis, find_period
from geoagent.text.normalise import fold_aligned, has_cjk

_SLASHED = re.compile(r"(?<![\d/])(\d\d?)/(\d\d?)(?!\d)")
_OPENING = re.compile(
    r"(?:\b(?:until|till|by|through|up to|before|from|since|starting|after|every|any|on a|early|mid|late|next|"
    r"week(?:end)? of) (?:the )?|毎週)$"
)
_CLOSING = re.compile(r"までに?|以前|까지|以降|以後|明け| onwards?\b|から|부터|前後|の週末?")
_BARE_ORDINAL = re.compile(r"(?:the )?[1-9](?:st|nd|rd|th)")
_MONTH = f"({'|'.join(month_name[1:]).lower()})"
_MONTH_UNTIL_DAY = re.compile(rf"\b{_MONTH} x (?:until|till) the (\d\d?)(?:st|nd|rd|th)")
_MONTH_THEN_DAY = re.compile(rf"\b{_MONTH},? (?:x )?(from |on |)the (\d\d?(?:st|nd|rd|th))")
_PART_OF_A_MONTH = re.compile(r"\d|[旬半]|half|early|mid|late|end|week")
_MONTH_FIRST = ("ja", "ko", "zh", "en-us", "en-ph")
_DAY, _YEAR = timedelta(1), timedelta(364)
_YEARS = range(1800, 2200)


class DateOrderError(Exception):
    """Neither the language nor the locale says whether 3/8 is in March."""


def periods_of(marks: Sequence[Mark], said: Utterance, *, excluded: bool = False) -> list[Dates]:
    """The marks are read together: "Saturdays" and "August" are the Saturdays of August."""
    if not marks:
        return []
    parts = [_in_english(mark, said, with_cues=True) for mark in marks]
    is_a_range = said.says("between") or any("to" in unit.classes for unit in said.between(marks[0], marks[-1]))
    if parts[1:] and all(map(_is_a_month_or_season, parts)) and not is_a_range:
        return [each for mark in marks for each in periods_of([mark], said, excluded=excluded)]
    is_a_list = all(date_basis(each) in ("weekday", "today") for each in parts) and said.says("and", marks[-1])
    text = (" and " if is_a_list else " x ").join(parts)
    if re.search(r"\bbetween (?:the )?$", said.text[: marks[0].span.start].lower()):
        text = "between " + " and ".join(parts)
    within = span_of(said)
    is_long = within is not None and (within[1] is None or (within[1] - within[0]).days > 7)
    if date_basis(text) == "weekday" and (excluded or (is_long and said.standing.goal != "trip")):
        text = f"every {text}"
    if (reading := _read(text, said, within and within[0])) is None:
        said.give_back(*marks)
        return []
    stretches = reading.stretches or ((reading.period.start, reading.period.end),)
    wish = Dates(weekdays=reading.period.weekdays, excluded=excluded, **cite(*marks))
    return [replace(wish, start=start, end=None if end == date.max else end) for start, end in stretches]


def _is_a_month_or_season(text: str) -> bool:
    return text.isalpha() and date_basis(f"in {text}") == "calendar"


def shifted(dates: Dates, mark: Mark, said: Utterance) -> Dates:
    """ "A month later". The end of a month stays one."""
    amount, sign = amount_in(mark.folded, said.words), 1 if mark.role == "later" else -1
    if not (amount and amount.days and amount.days <= _YEAR.days):
        raise unclear("read_impossible", words=mark.text)
    is_in_months = amount.unit == "month" and amount.number % 1 == 0
    step = sign * (relativedelta(months=int(amount.number)) if is_in_months else relativedelta(days=round(amount.days)))
    end = dates.end and dates.end + _DAY + step - _DAY
    return replace(dates, start=dates.start and dates.start + step, end=end, **cite(mark))


def exclusions_of(marks: Sequence[Mark], said: Utterance, *, bounded: bool) -> Iterator[Dates]:
    """With no other bound, "not August" is the year ahead less every day of August in it."""
    today = said.setting.today
    for wish in (each for mark in marks for each in periods_of([mark], said, excluded=True)):
        yield wish
        if not bounded and wish.start and wish.end:
            yield Dates(start=today, end=today + _YEAR, source="default")
            if wish.start < today:
                yield replace(wish, start=wish.start + _YEAR, end=wish.end + _YEAR)


def days_of(mark: Mark | None, said: Utterance) -> list[DayRef]:
    """ "Day 2" is a number; "Friday" and "the 6th" are the trip's own, where it has dates."""
    if mark is None:
        return []
    is_counted = (
        mark.has("day")
        or mark.has("pin")
        or mark.has("middle")
        or all(unit.kind == "number" or unit.classes or said.words.units.get(unit.word) == "day" for unit in mark.units)
    )
    is_like_its_fellow = _BARE_ORDINAL.fullmatch(mark.folded) and _counts_days(said)
    if (is_like_its_fellow or (is_counted and not mark.has("date"))) and (
        numbers := [int(n) for n, _ in numbers_in(mark.folded, said.words)]
    ):
        if numbers[0] == 0 and not any(map(str.isdecimal, mark.text)):  # "the middle day"
            lengths = (amount_in(each.folded, said.words) for each in said.marks if each.role == "length")
            count = len(said.standing.plan) or next((round(each.days or 1) for each in lengths if each), 1)
            return [max(1, (count + 1) // 2)]
        if not all(number == LAST_DAY or 1 <= number <= 366 for number in numbers):
            raise unclear("read_impossible", words=mark.text)
        return [*numbers[: 1 if len(mark.units) == 1 else 2]]
    within = span_of(said)
    reading = _read(_in_english(mark, said, with_cues=False), said, within and within[0])
    if reading and reading.period.start is None and reading.period.weekdays:  # "on Sundays": the next will do
        base = max(said.setting.today, within[0]) if within else said.setting.today
        return [base + timedelta((reading.period.weekdays[0] - base.weekday()) % 7)]
    if reading is None or reading.period.start is None:
        said.give_back(mark)
        return []
    return [*dict.fromkeys(filter(None, (reading.period.start, reading.period.end)))]


def _counts_days(said: Utterance) -> bool:
    """With no dates, "the 4th" after "the 2nd day" is a day of the trip."""
    return any(mark.has("day") for mark in said.marks) and span_of(said) is None


def day_of(mark: Mark | None, said: Utterance) -> DayRef | None:
    return next(iter(days_of(mark, said)), None)


def number_of_day(day: DayRef | None, said: Utterance) -> int | None:
    plan = said.setting.map.itinerary if said.setting.map else None
    dates = [each.date for each in plan.days] if plan else []
    if isinstance(day, date):
        return dates.index(day) + 1 if day in dates else None
    return (len(dates) if day == LAST_DAY else day) if day and day <= len(dates) else None


def span_of(said: Utterance) -> tuple[date, date | None] | None:
    """The days that the conversation is about: those that this message dates in full, or else the thread's."""
    dated = (
        each for each in said.marks if each.type == "date" and each.role in ("when", "arrive") and not each.has("day")
    )
    for text in (_in_english(mark, said, with_cues=False) for mark in dated):
        reading = find_period(text, said.setting.today) if date_basis(text) in ("calendar", "today") else None
        if reading and reading.period.start:
            return reading.period.start, reading.period.end
    plan = said.setting.map.itinerary if said.setting.map else None
    if plan and plan.days and plan.days[0].date:
        return plan.days[0].date, plan.days[-1].date
    wanted = [each for each in said.standing.having(Dates) if not each.excluded and each.source != "default"]
    starts, ends = [each.start for each in wanted if each.start], [each.end for each in wanted if each.end]
    return (min(starts), max(ends, default=None)) if starts else None


def _read(text: str, said: Utterance, around: date | None) -> PeriodReading | None:
    today, basis = said.setting.today, date_basis(text)
    base = max(today, around) if around and basis in ("weekday", "day") else today
    if around and basis == "calendar":
        base = max(today, around - _YEAR / 2)
    text = _MONTH_THEN_DAY.sub(r"\2\1 \3", _MONTH_UNTIL_DAY.sub(r"\1 1 to \1 \2", text))
    wordings = [f"in {text}" if text[:1].isalpha() else text]  # "in" makes "may" a month, but 15日 a fortnight off
    if basis == "day" and _PART_OF_A_MONTH.search(text):
        lone = re.sub(r"(?<![\d月])(?=\d+[日일号號]|[上中下初]旬|[前後]半)", f"{base.month}月", text, count=1)
        wordings += [re.sub(r"(?<=\d日)", "に", text, count=1), f"the {text}", lone, f"{text} {month_name[base.month]}"]
    readings = (find_period(each, base, southern=_is_southern(said)) for each in wordings)
    reading = next(filter(None, readings), None)
    if reading and any(day and day.year not in _YEARS for day in (reading.period.start, reading.period.end)):
        raise unclear("read_impossible", words=text)
    return reading


def _is_southern(said: Utterance) -> bool:
    names = [mark.text for mark in said.marks if mark.type == "place" and mark.role in ("in", "near")]
    area = said.locate(names[0]) if names else said.setting.map and said.setting.map.places.area
    return bool(area and area.anchor.point.lat < 0)


def _in_english(mark: Mark, said: Utterance, *, with_cues: bool) -> str:
    """The mark as the date parser can read it, with the "until" or 以降 beside it."""
    start, end = mark.span.start, mark.span.end
    if with_cues:
        start = max([start - 16, 0, *(each.span.end for each in said.marks if each.span.end <= start)])
        end = min([end + 9, *(each.span.start for each in said.marks if each.span.start >= end)])
    before, own, after = (
        _translated(fold_aligned(said.text[low:high]), said, table)
        for low, high, table in (
            (start, mark.span.start, "cue:"),
            (mark.span.start, mark.span.end, ""),
            (mark.span.end, end, "cue:"),
        )
    )
    own = re.sub(r"^(\d\d?)\.$", r"the \1th", own)  # "bis zum 5."
    opening, closing = _OPENING.search(before), _CLOSING.match(after)
    cue = opening[0] if opening else "from " * (with_cues and mark.role == "arrive")
    return (
        (cue or "until " * (with_cues and mark.role == "depart"))
        + _in_order(own, said)
        + (closing[0] if closing else "")
    )


def _translated(folded: str, said: Utterance, table: str) -> str:
    for found in reversed(list(said.words.tags.find(folded))):
        if english := [tag.partition(":")[2] for tag in found.meaning if tag.startswith(table or ("date:", "cue:"))]:
            is_a_range = english[0] == "until" and not table and found.start > 0
            folded = folded[: found.start] + ("to" if is_a_range else english[0]) + folded[found.end :]
    return folded


def _in_order(text: str, said: Utterance) -> str:
    """With the month before the day, as the parser expects."""
    pairs = [(int(one), int(two)) for one, two in _SLASHED.findall(said.text)]
    if not _SLASHED.search(text) or has_cjk(said.text) or any(two > 12 for _, two in pairs):
        return text
    language, locale = said.words.language, said.setting.locale.lower().replace("_", "-")
    custom = locale if language == "en" else language
    if all(one <= 12 for one, _ in pairs) and any(one != two for one, two in pairs):
        if custom in ("", "en", "c", "posix"):
            raise DateOrderError(text)
        if custom.startswith(_MONTH_FIRST):
            return text
    return _SLASHED.sub(r"\2/\1", text)
