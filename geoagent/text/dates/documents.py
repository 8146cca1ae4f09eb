"""What a source says about when something happens."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, time, timedelta

from geoagent.domain.remarks import Remark, remark
from geoagent.domain.when import UNDATED, DateStatus, Season, Showing, When
from geoagent.text.dates.chains import Chain, chains
from geoagent.text.dates.clock import Times, find_times
from geoagent.text.dates.moments import LEAP_YEAR, Moment, find_moments, find_years
from geoagent.text.dates.named import clamped, named_days
from geoagent.text.dates.status import find_change, rain_rules
from geoagent.text.dates.words import blanked, words
from geoagent.text.normalise import fold_aligned

LONGEST_TEXT = 20_000  # characters; an event's dates come first, and the rest is not read
_MOST_DAYS = 800
_MONTHS_BACK = timedelta(92)  # an article speaks of the last three months, or else of the next nine
_USUAL = re.compile(
    r"例年|毎年|通年|매년|每年|usually|annual|every |each (?:year|month)|yearly|typically|normally|毎[週月]"
)
_ALL_YEAR = re.compile(r"通年|all year|year-round|year round")
_WEEKLY = re.compile(r"毎週|every |each |weekly")
_WEEKDAY_LETTERS = re.compile(r"毎週 ?([月火水木金土日曜・、,と]{1,16})")
_OTHER_BEFORE = re.compile(
    r"(?:申し?込み?|締め?切り?|更新|掲載|公開|投稿|発売|販売|受付|応募)[^\d。\n]{0,6}$|"
    r"\b(?:posted|updated|published|deadline|on sale|register by|apply by|as of|since|founded|established)\D{0,8}$"
)
_OTHER_AFTER = re.compile(r" ?(?:更新|掲載|現在|時点|締め?切|(?:から|より)?(?:発売|販売|受付)|までに)")
_UNTIL = re.compile(r"(?:^ *~|\b(?:until|through|till|ends)) *$")
_LEADS_TO = re.compile(r"(?:postponed|rescheduled) (?:to|until|for) *$")
_MOVED_TO = re.compile(r" *[にへ] *(?:延期|順延)")
_BRACKETED_NOTE = re.compile(r"[【(\[][^【】()\[\]]{1,40}[】)\]]|^\w+ ?[:\-]|[:\-] ?\w+$|中止(?:のお知らせ|決定)?$")
_SIGN_OF_A_NOTE = re.compile(r"[【(\[:\-中]")


def when_by_title(title: str) -> When:
    """Of something without dates, whose title may still say that it is cancelled."""
    heading = fold_aligned(title[:LONGEST_TEXT])
    change = find_change(_notes_in(heading), None) if _SIGN_OF_A_NOTE.search(heading) else None
    return When(status=change[0]) if change else UNDATED


def read_when(text: str, published: date | None = None, title: str = "") -> When:
    """Dates, times, status and rain rule. A missing year comes from the text, the title or `published`, or stays so."""
    if not text:
        return when_by_title(title)
    heading = fold_aligned(title[:LONGEST_TEXT])
    source = text[:LONGEST_TEXT]
    folded = fold_aligned(source)
    rules = list(rain_rules(folded))
    plain = blanked(folded, rules)
    times = find_times(plain)
    timeless = blanked(plain, ((each.start, each.end) for each in times))
    found = [each for each in chains(find_moments(source, timeless), timeless) if _is_the_events(each, timeless)]
    when = _dates(found, timeless, published, heading)
    year = when.start.year if when.start else when.year
    change = find_change(plain, year) or find_change(_notes_in(heading), year)
    return replace(
        _with_times(when, times).with_showings(_showings(when, found, times)),
        status=change[0] if change else when.status,
        rain_rule=" ".join(source[start:end].strip(" 　、,") for start, end in rules),
        text=source.strip(),
    )


def _notes_in(heading: str) -> str:
    return " ".join(_BRACKETED_NOTE.findall(blanked(heading, rain_rules(heading))))


def _is_the_events(chain: Chain, folded: str) -> bool:
    before = folded[max(0, chain.start - 24) : chain.start]
    return not _OTHER_BEFORE.search(before) and not _OTHER_AFTER.match(folded, chain.end)


def _dates(found: list[Chain], folded: str, published: date | None, heading: str) -> When:
    found = [chain for chain in found if all(moment.month or moment.monthly for moment in chain.moments)]
    recurs = _USUAL.search(folded) is not None
    usual = [chain for chain in found if not chain.moments[0].year] if recurs else []
    dated = [chain for chain in found if chain.moments[0].year or not recurs]
    seasons = tuple(season for chain in usual[:1] for season in _seasons(chain, _weekly(folded)))
    if not dated:
        seasons = seasons or _named_seasons(folded)
        years = [] if recurs or not seasons else find_years(folded)
        if years:
            return When(seasons=seasons, year=years[0][2])
        return When(status="usual" if seasons else "unknown", seasons=seasons)
    chain = min(dated, key=lambda each: (not _is_the_new_date(each, folded), not each.has_days))
    if _MOVED_TO.match(folded, chain.end) and re.search("[ →]", folded[chain.start : chain.end]):
        chain = Chain(((chain.moments[-1], chain.moments[-1]),))  # the old date, then the new
    year = chain.moments[0].year or _missing_year(chain, folded, heading, published)
    if year and chain.has_days:
        return replace(_confirmed(chain, year, folded), seasons=seasons)
    if year and (day := _only_day(chain, year)):
        return When(status="confirmed", start=day, end=day, seasons=seasons)
    status: DateStatus = "unknown" if year or chain.moments[0].day else "usual"
    return When(status=status, seasons=tuple(_seasons(chain, _weekly(folded))), year=year)


def _is_the_new_date(chain: Chain, folded: str) -> bool:
    return bool(_MOVED_TO.match(folded, chain.end) or _LEADS_TO.search(folded[max(0, chain.start - 24) : chain.start]))


def _missing_year(chain: Chain, folded: str, heading: str, published: date | None) -> int | None:
    """The year that the surroundings give, unless the stated weekday contradicts it."""
    first = chain.moments[0]
    written = [year for start, _, year in find_years(folded) if chain.start - 24 <= start < chain.start]
    written = written or [year for _, _, year in find_years(heading) if year >= LEAP_YEAR]
    if written:
        candidates = [
            written[-1],
            *([written[-1] + 1] if "年度" in heading + folded else []),
        ]
        candidates = candidates[::-1] if (first.month or 1) < 4 else candidates
    elif published and 1 < published.year < date.max.year - 2:
        earliest = published - _MONTHS_BACK
        likely = earliest.year + (clamped(earliest.year, first.month or 1, first.day or 31) < earliest)
        candidates = [likely, likely - 1]
    else:
        return None
    return next((year for year in candidates if not _wrong_weekday(first, year)), None)


def _wrong_weekday(moment: Moment, year: int) -> bool:
    if not (moment.day and moment.month and moment.weekdays):
        return False
    return clamped(year, moment.month, moment.day).weekday() not in moment.weekdays


def _only_day(chain: Chain, year: int) -> date | None:
    """The last Saturday of July 2026 is a date."""
    first, last = chain.moments[0], chain.moments[-1]
    if first is not last or not first.year or not first.month or len(first.weekdays) != 1:
        return None
    low, high = first.days(year, first.month)
    days = (date(year, first.month, day) for day in range(low, high + 1))
    return next((day for day in days if day.weekday() in first.weekdays), None)


def _confirmed(chain: Chain, year: int, folded: str) -> When:
    days: list[date] = []
    for moment in chain.moments:
        day = clamped(
            moment.year or year,
            moment.month or 1,
            moment.days(LEAP_YEAR, moment.month or 1)[1],
        )
        if not moment.year and days and day < days[-1] and len(chain.ranges) < 12:
            day = clamped(year + 1, day.month, day.day)
        days.append(day)
    doubts = tuple(dict.fromkeys(_doubts(chain, days)))
    ranges = [(first, max(first, last)) for first, last in zip(days[::2], days[1::2], strict=True)]
    start, end = min(first for first, _ in ranges), max(last for _, last in ranges)
    if start == end and (_UNTIL.search(folded[: chain.start]) or folded.startswith("まで", chain.end)):
        open_start = not _is_the_new_date(chain, folded)
        return When(
            status="confirmed",
            start=None if open_start else start,
            end=end,
            doubts=doubts,
        )
    return When(
        status="confirmed",
        start=start,
        end=end,
        days=_some_days(ranges, _weekly(folded)),
        doubts=doubts,
    )


def _doubts(chain: Chain, days: list[date]) -> Iterator[Remark]:
    for moment, day in zip(chain.moments, days, strict=True):
        if _wrong_weekday(moment, day.year):
            yield remark("date_weekday_differs", date=day)
    if all(moment.either_order for moment in chain.moments):
        yield remark(
            "date_order_unsure",
            date=days[0],
            other=date(days[0].year, days[0].day, days[0].month),
        )
    if not chain.moments[-1].day:
        yield remark("date_end_vague", end=days[-1])
    if days[1] < days[0]:
        yield remark("date_ends_before_start", start=days[0], end=days[1])


def _some_days(ranges: list[tuple[date, date]], weekdays: tuple[int, ...]) -> tuple[date, ...]:
    lengths = [(last - first).days + 1 for first, last in ranges]
    weekdays = weekdays if max(lengths) > 7 else ()
    if (len(ranges) == 1 and not weekdays) or sum(lengths) > _MOST_DAYS + len(ranges):
        return ()
    days = {first + timedelta(step) for (first, _), n in zip(ranges, lengths, strict=True) for step in range(n)}
    kept = sorted(day for day in days if not weekdays or day.weekday() in weekdays)
    return () if not weekdays and len(kept) == (kept[-1] - kept[0]).days + 1 else tuple(kept)


def _seasons(chain: Chain, weekly: tuple[int, ...]) -> Iterator[Season]:
    for first, last in chain.ranges:
        months = [(month, month) for month in range(1, 13)] if first.monthly else [(first.month or 1, last.month or 1)]
        for first_month, last_month in months:
            # February counts back from its 28th, and runs on to its 29th.
            low, high = (
                first.days(LEAP_YEAR + 1, first_month)[0],
                last.days(LEAP_YEAR, last_month)[1],
            )
            weekdays = first.weekdays if first is last else ()
            yield Season(
                first=(first_month, first.day or low),
                last=(last_month, high),
                weekdays=weekdays or weekly,
            )


def _weekly(folded: str) -> tuple[int, ...]:
    if letters := _WEEKDAY_LETTERS.search(folded):
        names = re.sub("曜日?", "", letters[1])
        return tuple(sorted({words().weekdays[name] for name in names if name in words().weekdays}))
    if "days" not in folded and "ends" not in folded and not _WEEKLY.search(folded):
        return ()
    cue = _WEEKLY.search(folded)
    kinds = ("every", "once") if cue and not re.match("year|month", folded[cue.end() :]) else ("every",)
    keys = (found.meaning[1] for found in words().named.find(folded) if found.meaning[0] in kinds)
    return tuple(sorted({int(digit) for key in keys for digit in key}))


def _named_seasons(folded: str) -> tuple[Season, ...]:
    """Timings with no month in them: "spring", お盆, "every Sunday"."""
    seasons = []
    weekdays = _weekly(folded)
    for found in words().named.find(folded):
        kind, key = found.meaning
        if kind in ("seasons", "holidays"):
            # A movable feast may fall anywhere that it does in a run of years.
            years = filter(
                None,
                (named_days(key, year) for year in range(2020, 2020 + (12 if " " in key else 1))),
            )
            firsts, lasts = zip(*(((a.month, a.day), (b.month, b.day)) for a, b in years), strict=True)
            seasons.append(Season(first=min(firsts), last=max(lasts), weekdays=weekdays))
    if not seasons and (weekdays or _ALL_YEAR.search(folded)):
        return (Season(first=(1, 1), last=(12, 31), weekdays=weekdays),)
    return tuple(dict.fromkeys(seasons))


def _with_times(when: When, times: list[Times]) -> When:
    if not times:
        return when
    first = times[0]
    last = first.last or (times[1].first if first.machine and len(times) > 1 and not when.days else None)
    if first.first == time.min and last in (None, time.min):
        return when  # midnight is how machines write "no time"
    is_unbroken = bool(first.first and last and not first.last and when.start != when.end)
    return replace(when, start_time=first.first, end_time=last if first.first else None, is_unbroken=is_unbroken)


def _showings(when: When, found: list[Chain], times: list[Times]) -> list[Showing]:
    """Where a list of days has a time after each, or after each few: "1 Aug 19:00, 2 and 3 Aug 14:00"."""
    if len(times) < 2 or (times[0].machine and not when.days):  # two stamps are a start and an end
        return []
    days = [showing.day for showing in when.each_showing(_MOST_DAYS)]
    named = {(year, day.month, day.day): day for day in days for year in (day.year, None)}
    for chain in found:
        listed = [first for first, last in chain.ranges if first is last]
        if len(listed) == len(chain.ranges) and chain.start < times[0].start < listed[-1].start:
            dated = [named.get((moment.year or None, moment.month or 0, moment.day or 0)) for moment in listed]
            if set(dated) == set(days):
                own = (next((each for each in times if each.start >= moment.end), None) for moment in listed)
                pairs = zip(filter(None, dated), own, strict=True)
                return [_showing(day, each) for day, each in pairs]
    return []


def _showing(day: date, times: Times | None) -> Showing:
    has_time = times is not None and (times.first != time.min or times.last is not None)
    return Showing(day, times.first, times.last) if times and has_time else Showing(day)
