"""One record's values, sorted by field, as a listing."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import repeat
from typing import Any

from geoagent.domain.documents import Listing
from geoagent.domain.geodesy import Point
from geoagent.domain.locations import PRECISIONS
from geoagent.domain.remarks import Remark, remark
from geoagent.formats.columns import FACT
from geoagent.formats.coordinates import looks_like_position
from geoagent.formats.layout import NAMING_FIELDS, UNREAD, looks_like_address, names_a_prefecture
from geoagent.formats.links import is_shortened, is_web_link
from geoagent.formats.moments import DATE_FIELDS, Habits, clock, timezone_at, when_text, zone_written
from geoagent.formats.spots import Spot, spot_in
from geoagent.text.clocks import restamped
from geoagent.text.day_spellings import AmbiguousDateError, weekdays_named
from geoagent.text.normalise import has_cjk

Values = Mapping[str, Sequence[str]]
Columns = Mapping[str, Sequence[Sequence[str]]]  # the values of many records: a column in the place of each cell
SourceId = str | int | None
# What a listing has besides its values: its point, doubts, text, locator, source id and columns.
Particulars = tuple[Point | None, tuple[Remark, ...], str, str, SourceId, str]

_NAME_CHARACTERS = 300
_TEXT_CHARACTERS = 4_000
_WHEN_FIELDS = frozenset({*DATE_FIELDS, "date_label", "status", "rain", "rain_date"})
_HOURS_FIELDS = frozenset({"hours", "open_days", "closed", "hours_note", "time", "start_time", "end_time"})
_ADDRESS_FIELDS = frozenset({"street", "town", "state", "area", "country"})
_USUAL_FIELDS = frozenset({"id", "name", "category", "description", "address", "lat", "lon", "url", UNREAD})
_WHERE_CELLS = ("position", "map_link", "place", "address", "street", "venue", "town")
_NEVER_CLOSED = re.compile(
    r"(?:年中|原則)?無休|特?に?(?:なし|無し?)|不定休|never.*|no(?:ne| .*)?|open .*|keine?r?|연중무휴", re.I
)
_DAYS = r"(?:(?:mon|tues|wednes|thurs|fri|satur|sun)days?|week(?:end|day)s?)"
_WEEKLY = re.compile(
    rf"(?:毎週|(?=[月火水木金土日曜・、と]+(?:のみ|限定|開催)))([月火水木金土日曜・、と]+)"
    rf"|(?:(?:every|each|only on|only|weekly on) |(?=\w+(?:day|end)s\b|\w+ only))"
    rf"({_DAYS}(?:(?:,| and| &|/) ?{_DAYS})*)",
    re.I,
)
_NOT_THEN = re.compile(
    r"休|除|以外|無料|\b(?:closed?|except|not?|free|off|dark|late|busy|cheaper|discount|also|extra)\b", re.I
)
_FLAGS = {"true": "yes", "false": "no", "有": "yes", "無": "no", "可": "yes", "不可": "no", "要": "yes", "否": "no"}


def listing_from(values: Values, particulars: Particulars, habits: Habits) -> Listing | None:
    """None where the record has neither a name nor a position."""
    point, doubts, text, locator, source_id, columns = particulars
    links = [*values.get("map_link", ()), *values.get("url", ())]
    spot, values = (None, values) if point else _spot(values)
    hint = spot.hint if spot else None
    if spot and (spot.point or spot.short_code):
        point, doubts = spot.point, tuple(doubt for doubt in doubts if doubt.code != "row_position_impossible")
    venue, address = _whereabouts(values)
    name = _name(values) or address or (f"{spot_at.lat:.5f}, {spot_at.lon:.5f}" if (spot_at := point or hint) else "")
    if not name:
        return None
    dated = _is_dated(values)
    try:
        when = when_text(values, habits) if dated else ""
    except AmbiguousDateError as error:
        when, doubts = "", (*doubts, remark("date_ambiguous", value=error))
    if not (point or hint or address or venue) and any(map(is_shortened, links)):
        doubts += (remark("row_short_link"),)
    zone = zone_written(values, habits) if "T" in when else ""
    if zone and (near := point or hint):
        when, zone = restamped(when, zone, timezone_at(near)), ""
    doubts += (remark("time_in_utc"),) if zone == "UTC" else ()
    has_more_names = "other_names" in values or len(values.get("name", ())) > 1
    return Listing(
        name=name,
        other_names=_other_names(values, name) if has_more_names else (),
        categories=_categories(*values["category"]) if "category" in values else (),
        description=_description(*values["description"]) if "description" in values else "",
        venue="" if venue == name else venue,
        address=address,
        short_code=spot.short_code if spot else "",
        point=point,
        hint=hint,
        when=" ".join(filter(None, (when, _weekdays(values)))) if when else "",
        zone=zone,
        hours=_hours(values, dated),
        url=_url(values.get("url") or links[::-1]) if links else "",
        doubts=doubts,
        text=text[:_TEXT_CHARACTERS],
        locator=locator,
        source_id=source_id,
        columns=columns,
        **({} if _USUAL_FIELDS.issuperset(values) else _details(values)),
    )


def are_usual(columns: Columns) -> bool:
    """Whether they have one name, and no field whose meaning depends on another."""
    names = columns.get("name", ())
    return _USUAL_FIELDS.issuperset(columns) and len(names) == 1 and all(map(str.strip, names[0]))


def usual_listings(columns: Columns, particulars: Iterable[Particulars]) -> Iterator[Listing]:
    """What `listing_from` gives for usual records that have their points, a column at a time."""
    rows = zip(
        _each_in_one_line(columns["name"][0]),
        map(_categories, *columns["category"]) if "category" in columns else repeat(()),
        map(_description, *columns["description"]) if "description" in columns else repeat(""),
        _each_in_one_line(columns["address"][0]) if "address" in columns else repeat(""),
        map(_url, zip(*columns["url"], strict=True)) if "url" in columns else repeat(""),
        particulars,
        strict=False,
    )
    for name, categories, description, address, url, (point, doubts, text, locator, source_id, own) in rows:
        yield Listing(
            name=name,
            categories=categories,
            description=description,
            address=address,
            point=point,
            url=url,
            doubts=doubts,
            text=text[:_TEXT_CHARACTERS],
            locator=locator,
            source_id=source_id,
            columns=own,
        )


def _each_in_one_line(column: Sequence[str]) -> Iterable[str]:
    together = " ".join(column)
    is_tidy = together.isprintable() and "  " not in f" {together} " and unicodedata.is_normalized("NFC", together)
    return column if is_tidy and max(map(len, column)) <= _NAME_CHARACTERS else map(one_line, column)


def _description(*cells: str) -> str:
    return "\n".join(dict.fromkeys(cells))[:_TEXT_CHARACTERS]


def _details(values: Values) -> dict[str, Any]:
    precision = _first(values, "precision").lower()
    return {
        "postcode": _first(values, "postcode")[:12],
        "access": " ".join(values.get("access", ())),
        "precision": precision if precision in PRECISIONS else "exact",
        "price": " ".join(dict.fromkeys(values.get("price", ()))),
        "fame": _fame(values["fame"][0]) if "fame" in values else 0.0,
        "facts": tuple(
            (field.removeprefix(FACT), _FLAGS.get(found[0].lower(), found[0]))
            for field, found in values.items()
            if field.startswith(FACT)
        ),
    }


def _other_names(values: Values, name: str) -> tuple[str, ...]:
    names = _split([*values.get("other_names", ()), *values.get("name", ())[1:2]], "[;|]")
    return tuple(other for other in names if other != name)


@lru_cache(maxsize=256)
def _categories(*cells: str) -> tuple[str, ...]:
    return _split(cells, "[;|,、]")


def _spot(values: Values) -> tuple[Spot | None, Values]:
    """The best position that any cell holds, and the values without it. Figures in a note never beat an address."""
    has_address = not {"address", "street"}.isdisjoint(values)
    found = [
        (field, index, spot)
        for field in (*_WHERE_CELLS, "url", "name", "description", UNREAD)
        for index, text in enumerate(values.get(field, ()))
        if (spot := spot_in(text, is_about_where=field in _WHERE_CELLS))
        and not (has_address and spot.rest and not spot.link and field in ("description", UNREAD))
    ]
    if not found:
        return None, values
    field, index, spot = min(found, key=lambda each: (not each[2].point, not each[2].short_code, not each[2].hint))
    rest = {key: list(texts) for key, texts in values.items()}
    if field in NAMING_FIELDS or field == "street":
        rest[field][index : index + 1] = filter(None, [spot.rest])
    elif spot.short_code and spot.rest:
        rest.setdefault("town", [spot.rest])
    rest = {key: texts for key, texts in rest.items() if texts}
    if spot.asked and rest.keys().isdisjoint(("name", "venue", "place")):
        rest["name"] = [spot.asked]
    elif "," in spot.asked and not spot.point and rest.keys().isdisjoint((*_ADDRESS_FIELDS, "address", "place")):
        rest["address"] = [spot.asked]
    return spot, rest


def _weekdays(values: Values) -> str:
    """What a note or a column of days says about the weekdays on which a long event is held."""
    for days in (*values.get("weekdays", ()), *values.get("open_days", ())):
        if has_cjk(days) or not days[0].isdigit():
            return f"毎週{days}" if has_cjk(days) else f"every {weekdays_named(days) or days}"
    if named := next(filter(None, map(weekdays_named, values.get("description", ()))), ""):
        return f"every {named}"
    for note in (*values.get("description", ()), *values.get(UNREAD, ())):
        for clause in re.split(r"[.;。\n(（]", note) if len(note) < 120 else ():
            if (weekly := _WEEKLY.search(clause)) and not _NOT_THEN.search(clause):
                return f"毎週{weekly[1]}" if weekly[1] else weekly[0] if has_cjk(weekly[0]) else f"every {weekly[2]}"
    return ""


def one_line(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(text.split()))[:_NAME_CHARACTERS]


def _first(values: Values, field: str) -> str:
    return values[field][0] if field in values else ""


def _name(values: Values) -> str:
    for field in NAMING_FIELDS:
        if field in values and not (field == "place" and looks_like_position(values[field][0])):
            return one_line(values[field][0])
    return ""


def _split(texts: Sequence[str], separators: str) -> tuple[str, ...]:
    if not texts:
        return ()
    return tuple(dict.fromkeys(filter(None, (one_line(part) for text in texts for part in re.split(separators, text)))))


def _whereabouts(values: Values) -> tuple[str, str]:
    """The venue and the address. A column called "location" may hold either."""
    if "venue" not in values and "place" not in values:
        return "", _full_address(one_line(values["address"][0]) if "address" in values else "", values)
    venue, address, place = _first(values, "venue"), _first(values, "address"), _first(values, "place")
    if place and not looks_like_position(place):
        if not address and (venue or looks_like_address(place) or "," in place):
            address = place
        elif not venue:
            venue = place
    return one_line(venue), _full_address(one_line(address), values)


def _full_address(address: str, values: Values) -> str:
    if _ADDRESS_FIELDS.isdisjoint(values):
        return address
    streets = values.get("street", ())
    address = address or ("" if has_cjk("".join(streets)) else " ").join(streets)
    town, state, country = (_first(values, field) for field in ("town", "state", "country"))
    if has_cjk(address + town) and names_a_prefecture(address):
        return address
    state = state or _first(values, "area")
    if has_cjk(town + state):
        larger = state + ("" if town in address else town.removeprefix(state))
        return one_line(address if address.startswith(larger) else larger + ("" if has_cjk(address) else " ") + address)
    present = {part.strip().lower() for part in address.split(",")}
    return one_line(
        ", ".join(filter(None, (address, *(part for part in (town, state, country) if part.lower() not in present))))
    )


def _is_dated(values: Values) -> bool:
    """Whether the times are an event's rather than opening hours."""
    return not _WHEN_FIELDS.isdisjoint(values) or (
        "start_time" in values and any(len(value) >= 8 and not clock(value) for value in values["start_time"])
    )


def _hours(values: Values, dated: bool) -> str:
    if _HOURS_FIELDS.isdisjoint(values):
        return ""
    times = _first(values, "hours")
    if not times and not dated:
        ends = (_first(values, "start_time"), _first(values, "end_time"))
        times = _first(values, "time") or "-".join(clock(end) or end for end in ends if end)
    closing_days = (days for days in values.get("closed", ()) if not _NEVER_CLOSED.fullmatch(days))
    closed = [f"定休日: {days}" if has_cjk(days) else f"Closed: {days}" for days in map(_without_never, closing_days)]
    return "; ".join(
        filter(None, (f"{_first(values, 'open_days')} {times}".strip(), *closed, *values.get("hours_note", ())))
    )


def _without_never(days: str) -> str:
    """ "無休（年末年始を除く）" names the days on which it does close."""
    return re.sub("(?:年中)?無休|を除く", "", days)


def _url(candidates: Iterable[str]) -> str:
    return next(filter(is_web_link, (f"https://{url}" if url.startswith("www.") else url for url in candidates)), "")


def _fame(text: str) -> float:
    return float(text.replace(",", ".")) if re.fullmatch(r"0?[.,][0-9]+|[01]([.,]0+)?", text) else 0.0
