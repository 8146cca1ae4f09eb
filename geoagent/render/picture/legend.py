"""The panel beside a picture's map: title, the list of pins or the timetable, a key and credits."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

from geoagent.domain.itinerary import Itinerary
from geoagent.domain.maps import Map
from geoagent.domain.places import Place
from geoagent.render.atlas import CREDIT
from geoagent.render.captions import SEPARATOR, date_label, subtitle, whereabouts
from geoagent.render.fonts import can_write
from geoagent.render.picture import letters
from geoagent.render.picture.canvas import WHITE, Canvas, Pen, discs
from geoagent.render.picture.pins import MOST_NUMBERED, Pin, draw_badge, draw_doubt
from geoagent.render.style import COLOURS, day_colour, pin_colour
from geoagent.render.timetable import day_heading, entries_of
from geoagent.text.messages import phrase

PADDING = 22
_GUTTER = 6
_ROOMY, _SNUG, _TIGHT = 42, 31, 18  # heights of a row; a tight one has a single line
_SOFT = COLOURS["soft"]


@dataclass(frozen=True, slots=True)
class Row:
    """A pin, a meal or a hotel; with neither a pin nor a time, the heading of a day."""

    title: str
    colour: str
    when: str = ""
    detail: str = ""
    number: int = 0
    place: Place | None = None


def draw_legend(canvas: Canvas, left: float, map: Map, pins: list[Pin]) -> tuple[float, float]:
    """Returns the heights between which the panel is still empty."""
    canvas.rectangle(left, 0, canvas.width - left, canvas.height, WHITE)
    canvas.line([(left, 0), (left, canvas.height)], Pen(COLOURS["rule"], 1.2))
    left, right = left + PADDING, canvas.width - PADDING
    top = _draw_heading(canvas, left, right, map)
    bottom = _draw_footer(canvas, left, right, map, pins)
    if map.itinerary:
        rows = list(_timetable(map, map.itinerary))
        if len(rows) > (bottom - top) // _TIGHT:
            rows = list(_stops_by_day(map, map.itinerary))
        return _draw_rows(canvas, (left, top, right, bottom), rows, len(rows), map.language), bottom
    rows = [_row(pin, map.language) for pin in pins[:MOST_NUMBERED]]
    return _draw_rows(canvas, (left, top, right, bottom), rows, len(pins), map.language), bottom


def _draw_rows(canvas: Canvas, edges: tuple[float, ...], rows: list[Row], count: int, language: str) -> float:
    """As many of `count` rows as fit, in two columns if they are many and undated. Returns where they end."""
    left, top, right, bottom = edges
    lines = int((bottom - top) // _TIGHT)
    columns = 2 if count > lines and not any(row.when for row in rows) else 1
    lines = min(lines, math.ceil(count / columns))
    height, width = min(_ROOMY, (bottom - top) / max(lines, 1)), (right - left + _GUTTER) / columns
    if count > lines * columns:
        rows = rows[: lines * columns - 1]
        more = phrase("drawn_more", language, count=f"{count - len(rows):,}")
        canvas.text(left + (columns - 1) * width + 28, bottom - height / 2, more, 12, _SOFT)
    for index, row in enumerate(rows):
        x, y = left + index // lines * width, top + (index % lines + 0.5) * height
        _draw_row(canvas, x, x + width - _GUTTER, y, height >= _SNUG and columns == 1, row)
    return top + lines * height


def _row(pin: Pin, language: str) -> Row:
    place = pin.place
    when, detail = date_label(place.when, language), whereabouts(place, language)
    return Row(place.name, pin.colour, when, detail, pin.number, place)


def _timetable(map: Map, itinerary: Itinerary) -> Iterator[Row]:
    for number, day in enumerate(itinerary.days, 1):
        yield Row(day_heading(number, day, map.language), day_colour(number))
        for entry in entries_of(day, map):
            place = map.places.items[entry.number - 1] if entry.number else None
            colour = pin_colour(place, number) if place else _SOFT
            yield Row(entry.title, colour, entry.times, entry.leg, entry.number, place)


def _stops_by_day(map: Map, itinerary: Itinerary) -> Iterator[Row]:
    """Without times, a long trip fits in two columns."""
    for number, day in enumerate(itinerary.days, 1):
        yield Row(day_heading(number, replace(day, date=None, is_free=False), map.language), day_colour(number))
        for stop in day.stops:
            place = map.places.items[stop.number - 1]
            yield Row(place.name, pin_colour(place, number), "", "", stop.number, place)


def _draw_row(canvas: Canvas, left: float, right: float, y: float, two_lines: bool, row: Row) -> None:
    if not (row.place or row.when):
        canvas.text(left, y + (5 if two_lines else 0), row.title, 14, row.colour, bold=True)
        return
    if row.place:
        draw_badge(canvas, left + 11, y, 11.5 if two_lines else 8.2, row.number, row.place, row.colour)
    left += 32 if two_lines else 28
    status = row.place.when.status if row.place else ""
    doubtful = status in ("postponed", "past", "cancelled")
    tone = row.colour if doubtful else COLOURS["ink"]
    if two_lines:
        title_y, size = y - (7 if row.when or row.detail else 0), 13.5
        when = letters.shortened(row.when, 11, right - left)
        x = left + canvas.text(left, y + 7.5, when, 11, tone)
        detail = (SEPARATOR if when else "") + row.detail
        if row.detail and right - x > 50:
            canvas.text(x + (4 if when else 0), y + 7.5, letters.shortened(detail, 11, right - x - 4), 11, _SOFT)
    else:
        title_y, size = y, 12.5
        when = letters.shortened(row.when, 11, (right - left) * 0.46)
        right -= canvas.text(right, y, when, 11, tone if doubtful else _SOFT, align="right") + 8
    title = letters.shortened(row.title, size, right - left)
    width = canvas.text(
        left, title_y, title, size, _SOFT if doubtful or not row.place else COLOURS["ink"], bold=two_lines
    )
    if status == "cancelled":
        canvas.line([(left, title_y), (left + width, title_y)], Pen(_SOFT, 0.9))


def _draw_heading(canvas: Canvas, left: float, right: float, map: Map) -> float:
    y = 10.0
    for line in letters.wrapped(map.title or phrase("drawn_map", map.language), 20, right - left, 3):
        y += 26
        canvas.text(left, y, line, 20, bold=True)
    y += 8
    for line in letters.wrapped(subtitle(map), 12.5, right - left, 2):
        y += 18
        canvas.text(left, y, line, 12.5, _SOFT)
    canvas.line([(left, y + 20), (right, y + 20)], Pen(COLOURS["rule"]))
    return y + 28


def _draw_footer(canvas: Canvas, left: float, right: float, map: Map, pins: list[Pin]) -> float:
    y = canvas.height - 8.0
    credits = letters.wrapped(CREDIT, 9, right - left, 2)
    if own := map.all_credits():
        credits = letters.wrapped(SEPARATOR.join(own), 9, right - left, 5) + credits
    for line in reversed(credits):
        y -= 12
        canvas.text(left, y, line, 9, _SOFT)
    y -= 4
    for note in reversed(list(_notes(map, pins))):
        y -= 17
        canvas.text(left, y, letters.shortened(note, 11, right - left), 11, _SOFT)
    y = _draw_key(canvas, left, y, map.language, pins)
    canvas.line([(left, y - 16), (right, y - 16)], Pen(COLOURS["rule"]))
    return y - 22


def _notes(map: Map, pins: list[Pin]) -> Iterator[str]:
    written = len({pin.number for pin in pins for evidence in pin.place.evidence if evidence.origin.model_written})
    if written:
        yield phrase("drawn_model_sources", map.language, count=written)
    if not all(can_write(pin.place.name) for pin in pins[:MOST_NUMBERED]):
        yield phrase("drawn_respelt", map.language)
    counts = {
        "drawn_out_of_view": len(map.places.items) - len(pins),
        "drawn_excluded": len(map.places.excluded),
        "drawn_unplaced": len(map.places.unplaced),
    }
    if any(counts.values()):
        yield SEPARATOR.join(f"{phrase(code, map.language)}: {count:,}" for code, count in counts.items() if count)


def _draw_key(canvas: Canvas, x: float, y: float, language: str, pins: list[Pin]) -> float:
    coarse, doubted = any(pin.reach_km for pin in pins), any(pin.place.doubts for pin in pins)
    if coarse or doubted:
        y -= 19
    if coarse:
        canvas.paint(discs([(x + 6, y)], 6), WHITE, Pen(COLOURS["pin"], 1.1, (1.6, 2.6)))
        canvas.paint(discs([(x + 6, y)], 3.4), COLOURS["pin"])
        x += 34 + canvas.text(x + 17, y, phrase("drawn_approximate", language), 11, _SOFT)
    if doubted:
        draw_doubt(canvas, x + 5, y)
        canvas.text(x + 14, y, phrase("drawn_doubt", language), 11, _SOFT)
    return y
