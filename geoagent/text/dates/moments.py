"""Single dates as they are written, with whatever they leave out still missing."""

import re
from calendar import monthrange
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

from geoagent.text.dates.words import any_of, numeral, words
from geoagent.text.normalise import has_cjk

LEAP_YEAR = 2000
_YEAR = r"(?:1[89]|20|21)\d\d"
_NUMBER = r"(?:\d\d?|[一二三四五六七八九十廿]{1,3})"
_DAY = r"(?:3[01]|[12]\d|0?[1-9])"
_TH = "(?:st|nd|rd|th|er)"
_NO_AMOUNT = (
    r"(?![\d%]|[.,:]\d{3}|\.\d| ?(?:km|mi|miles?|min|minutes?|hours?|days?(?!.by.day)|nights?|people|euros?|yen)\b)"
)
_CJK_WEEKDAY = "[月火水木金土日월화수목금토일]"
_ERA_YEAR = rf"(?P<era>令和|平成|昭和|(?<![a-z])[rh]) ?(?P<era_year>元|{_NUMBER})"
_CJK_YEAR = rf"(?:(?P<year>{_YEAR}|[一二][〇零一二三四五六七八九]{{3}})|{_ERA_YEAR})"
_ASIDE = r"(?:\([^()]{1,10}\))?"
_YEARS = re.compile(rf"(?<![\d,.\-])(?P<year>{_YEAR})(?![\d発人円名本個m]|[,.]\d|s\b)|{_ERA_YEAR} ?年")
_YEAR_AFTER = re.compile(rf"(?:,? |,| de | of )({_YEAR})(?!\d|[-/.年]\d)")
_GROUP = re.compile(r"\(\?P<(\w+)>")
_MONTH_CUE = re.compile(r"\b(?:in|of|during|for|from|to|until|till|and|or|this|next|last|every|usually|since|by) $|-$")
_JOINED_WORD = re.compile(r" ?(?:[-~/,]|to|and|or) ?(?:early |mid-? ?|late )?([a-z]+)")
_CJK_NAME = re.compile("[山町村橋台丘田野川寺堂]")


@dataclass(frozen=True, slots=True, kw_only=True)
class Moment:
    start: int
    end: int
    year: int | None = None
    month: int | None = None
    months_ahead: int | None = None  # "next month"
    monthly: bool = False
    day: int | None = None
    part: tuple[int, int] | None = None  # its first and last day; negative ones count from the month's end
    weekdays: tuple[int, ...] = ()  # within `part`; or, with a day, the weekday that the writer gave it
    machine: bool = False
    day_first: bool = False
    either_order: bool = False  # 03/04/2026
    named: tuple[str, str] | None = None  # a table and a key of calendar.toml

    @property
    def has_month(self) -> bool:
        return self.month is not None or self.months_ahead is not None or self.monthly

    def days(self, year: int, month: int) -> tuple[int, int]:
        """The first and last day of that month that it may mean."""
        length = monthrange(year, month)[1]
        first, last = (self.day, self.day) if self.day else self.part or (1, -1)
        first, last = (min(day, length) if day > 0 else length + 1 + day for day in (first, last))
        return first, last


def find_moments(text: str, folded: str) -> Iterator[Moment]:
    """`folded` has its times blanked. A day or a part with no month is found too, for a neighbour to complete."""
    forms, names = _forms()
    position = 0
    while match := forms.search(folded, position):
        form = str(match.lastgroup)
        fields = {field: match[group] for field, group in names[form] if match[group]}
        moment = _moment(match, form, fields, text)
        if moment and (moment := _with_what_follows(moment, folded)) and _exists(moment):
            yield moment
            position = moment.end
        else:
            position = match.end()


def find_years(folded: str) -> list[tuple[int, int, int]]:
    """The start, end and value of each year that is written out."""
    return [(*match.span(), _year(match.groupdict()) or 0) for match in _YEARS.finditer(folded)]


def _moment(match: re.Match[str], form: str, fields: dict[str, str], text: str) -> Moment | None:
    if fields.keys() == {"month"} and not _is_a_month(match, text):
        return None
    month = fields.get("month", "")
    ahead = words().relative_months.get(fields.get("ahead", ""))
    part, weekdays = _part(fields)
    moment = Moment(
        start=match.start(),
        end=match.end(),
        year=_year(fields),
        month=(words().months.get(month) or numeral(month)) if month else None,
        months_ahead=int(ahead) if ahead else None,
        monthly="monthly" in fields,
        day=numeral(fields["day"]) if "day" in fields else None,
        part=part,
        weekdays=weekdays,
        machine=form in ("iso", "compact"),
        day_first=form == "day_first",
    )
    return _in_order(moment, match, fields) if "one" in fields else moment


def _in_order(moment: Moment, match: re.Match[str], fields: dict[str, str]) -> Moment:
    """Dots put the day first; slashes put the month first unless that cannot be."""
    one, two = int(fields["one"]), int(fields["two"])
    dotted = "." in match.group()
    day, month = (one, two) if one > 12 or (dotted and two <= 12) else (two, one)
    nearby = match.string[max(0, match.start() - 20) : match.end() + 20]
    unsure = max(one, two) <= 12 and one != two and not dotted and not has_cjk(nearby)
    return replace(moment, day=day, month=month, either_order=unsure)


def _is_a_month(match: re.Match[str], text: str) -> bool:
    word, folded = match.group(), match.string
    if not word.isascii():
        return word[0].isdigit() or not _CJK_NAME.match(folded, match.end())
    if word not in words().doubtful_months or _YEAR_AFTER.match(folded, match.end()):
        return True
    if _MONTH_CUE.search(folded[max(0, match.start() - 9) : match.start()]) or len(text.strip()) == len(word):
        return True
    following = _JOINED_WORD.match(folded, match.end())
    return following is not None and following[1] in words().months


def _part(fields: dict[str, str]) -> tuple[tuple[int, int] | None, tuple[int, ...]]:
    names = re.findall(f"[a-z]+|{_CJK_WEEKDAY}", re.sub("曜日?|요일", "", fields.get("weekday", "")))
    weekdays = tuple(words().weekdays[name] for name in names if name in words().weekdays)
    if "part" in fields:
        first, last = words().parts[fields["part"]].split("/")
        return (int(first), int(last)), ()
    if "nth" not in fields:
        return None, weekdays
    weekdays = (5, 6) if re.search("end|末|주말", fields["weekday"]) else weekdays
    nth = int(words().ordinals[fields["nth"]])
    return ((-7, -1) if nth < 0 else (nth * 7 - 6, min(nth * 7, 31))), weekdays


def _year(fields: dict[str, str]) -> int | None:
    if fields.get("era"):
        return words().eras[fields["era"]] + numeral(fields["era_year"])
    if not fields.get("year"):
        return None
    year = numeral(fields["year"])
    return year + 2000 if year < 100 else year


def _with_what_follows(moment: Moment, folded: str) -> Moment:
    if moment.day and (weekday := _weekday_after().match(folded, moment.end)):
        number = words().weekdays.get(weekday[1] or weekday[2])
        moment = replace(moment, end=weekday.end(), weekdays=() if number is None else (number,))
    if moment.year is None and (year := _YEAR_AFTER.match(folded, moment.end)):
        moment = replace(moment, end=year.end(), year=int(year[1]))
    return moment


def _exists(moment: Moment) -> bool:
    if moment.month is not None and not 1 <= moment.month <= 12:
        return False
    return moment.day is None or 1 <= moment.day <= monthrange(moment.year or LEAP_YEAR, moment.month or 1)[1]


@cache
def _weekday_after() -> re.Pattern[str]:
    return re.compile(
        rf" ?(?:[(\[] ?({any_of(words().weekdays)}|祝|休)[^()\[\]\d]{{0,8}}[)\]]|({_CJK_WEEKDAY})(?:曜日?|(?![^\W\d])))"
    )


def _latin_forms() -> dict[str, str]:
    month = rf"(?P<month>{any_of(words().months)})(?![a-z])"
    weekdays = any_of(words().weekdays, latin=True)
    weekday = rf"(?:(?P<weekday>{weekdays})\.?,? )?"
    ahead = any_of(words().relative_months, latin=True)
    any_month = rf"(?:{month}|(?P<ahead>{ahead})\b|(?P<monthly>(?:every|each) month))"
    part = rf"(?P<part>{any_of(words().parts, latin=True)})"
    unit = rf"(?:{weekdays}|weekend|week)s?"
    nth = rf"(?P<nth>{any_of(words().ordinals, latin=True)}) (?:full )?(?P<weekday>{unit}(?:(?: and |/|-){unit})?)"
    return {
        "nth": rf"{nth} (?:of|in) {any_month}",
        "day_first": rf"{weekday}(?:the )?(?P<day>{_DAY})(?:{_TH}|\.)?(?: of | de | |-)?{any_month}",
        "month_first": rf"{weekday}{month}\.? ?(?:the )?(?P<day>{_DAY}){_TH}?(?![a-z]){_NO_AMOUNT}",
        "month": rf"(?:{part}[ \-]?)?{month}",
        "ahead": rf"(?:{part} )?(?P<ahead>{ahead})\b",
        "last_day": rf"(?<=\d-)(?P<day>{_DAY}){_TH}?(?![a-z]){_NO_AMOUNT}",
        "part": rf"{part}(?=-? ?(?:to|or|-|/) ?(?:mid|late|end))",
        "day": rf"{weekday}(?:the )?(?P<day>{_DAY}){_TH}?(?![a-z]){_NO_AMOUNT}"
        r"(?=\.? ?(?:$|[^\w ]|(?:to|and|or|through|thru|until|till|at|from|in|near|au|et|bis|und|al|\d{4})\b))",
    }


def _cjk_forms() -> dict[str, str]:
    year = rf"(?:{_CJK_YEAR} ?{_ASIDE}[年년]度? ?{_ASIDE} ?[のは]? ?)?"
    ahead = any_of(words().relative_months, latin=False)
    month = rf"(?:(?P<month>{_NUMBER}) ?[月월](?!曜)份?|(?P<ahead>{ahead})|(?P<monthly>毎月))"
    day = rf"(?P<day>{_NUMBER})(?: ?[日일号號](?![間目帰券町市])|(?=[・、,~\-]{_NUMBER}[日・、,]))"
    weekdays = rf"{_CJK_WEEKDAY}(?:曜日?)?(?:[・、,と~]?{_CJK_WEEKDAY}(?:曜日?|요일)?){{0,2}}(?:요일)?"
    unit = rf"(?:週目?の?)?{weekdays}|週末|周末|주말|[週周주]目?"
    nth = rf"(?P<nth>{any_of(words().ordinals, latin=False)}) ?(?P<weekday>{unit})"
    part = rf"(?P<part>{any_of(words().parts, latin=False)})(?![詣夏])"
    return {
        "cjk": rf"{year}{month}(?: ?の? ?(?:{day}|{nth}|{part}))?",
        "cjk_day": day,
        "cjk_part": rf"(?<=[~・、ら\-])(?:{nth}|{part})",
    }


@cache
def _forms() -> tuple[re.Pattern[str], dict[str, list[tuple[str, str]]]]:
    """One pattern for all the forms, and the names that each one's groups have in it."""
    day = r"(?P<day>\d\d?)(?!\d)"
    numeric = {
        "iso": rf"(?P<year>{_YEAR})(?:[-/.] ?| (?=\d\d?[/.]))(?P<month>\d\d?)[-/.] ?{day}",
        "compact": r"(?P<year>20\d\d)(?P<month>[01]\d)(?P<day>[0-3]\d)(?!\d)",
        "era": rf"{_ERA_YEAR}[./](?P<month>\d\d?)[./]{day}",
        "year_last": rf"(?P<one>\d\d?)[-/.](?P<two>\d\d?)[-/.](?P<year>{_YEAR}|(?<=/)\d\d)(?![\d/])",
        "year_month": rf"(?P<year>{_YEAR})[-/](?P<month>0[1-9]|1[0-2])(?![\d\-])",
        "dotted": rf"(?:(?<=[-~])|(?<=[-~] ))(?P<month>\d\d?)\.{day}(?![.%]| ?(?:k?m|mi)\b)",
        "slashed": r"(?<!/)(?!24/7\b|1/2 [a-z])(?P<one>\d\d?)/(?P<two>\d\d?)(?![\d/])",
    }
    latin = _latin_forms()
    bare_day = {"day": latin.pop("day")}
    # Each guard also spares its forms from being tried at every word of a long text.
    known = (words().months, words().weekdays, words().parts, words().ordinals, words().relative_months)
    openings = {word[:3] for table in known for word in table if word.isascii()}
    at_a_date_word = rf"(?<![\da-z$])(?=\d|{any_of(openings)})"
    guarded = (
        (r"(?<![\d.a-z])(?=[\d令平昭]|[rh] ?\d)", numeric),
        (at_a_date_word, latin),
        (r"(?<!\d)(?=[^ a-z]|[rh] ?\d)", _cjk_forms()),
        (at_a_date_word, bare_day),
    )
    sources, names = [], {}
    for guard, forms in guarded:
        for form, source in forms.items():
            names[form] = [(field, f"{form}__{field}") for field in _GROUP.findall(source)]
        renamed = (f"(?P<{form}>" + _GROUP.sub(rf"(?P<{form}__\1>", source) + ")" for form, source in forms.items())
        sources.append(f"{guard}(?:{'|'.join(renamed)})")
    return re.compile("|".join(sources)), names
