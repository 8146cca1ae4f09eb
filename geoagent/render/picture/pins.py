"""Numbered pins. One that would cover another steps aside, on a leader from its true position."""

import math
from collections import defaultdict
from dataclasses import dataclass
from itertools import compress, count

from geoagent.domain.maps import Map
from geoagent.domain.places import Place
from geoagent.render.frames import Frame
from geoagent.render.picture import letters
from geoagent.render.picture.canvas import WHITE, Canvas, Pen, discs
from geoagent.render.picture.room import Room
from geoagent.render.style import COLOURS, pin_colour, reach_km

MOST_NUMBERED = 120  # further pins are dots
_NAME_SIZE, _NAME_WIDTH = 12.5, 210
_MOST_HALOS = 60
_THRONG = 12


@dataclass(slots=True, eq=False)
class Pin:
    number: int
    place: Place
    colour: str
    reach_km: float
    x: float
    y: float


def pins_in(map: Map, frame: Frame) -> list[Pin]:
    days, places = map.days_by_number(), map.places.items
    spots = frame.locate([place.location.point for place in places])
    shown = ((spots >= 0) & (spots <= (frame.width, frame.height))).all(axis=1).ravel().tolist()
    return [
        Pin(number, place, pin_colour(place, days.get(number)), reach_km(place), x, y)
        for number, place, x, y in compress(zip(count(1), places, *spots.T.tolist()), shown)
    ]


def draw_halos(canvas: Canvas, frame: Frame, pins: list[Pin]) -> None:
    """Round each coarse pin, the ground on which it may really lie."""
    coarse = {(pin.x, pin.y): pin for pin in pins if pin.reach_km}
    for pin in list(coarse.values())[:_MOST_HALOS]:
        radius = pin.reach_km * frame.pixels_per_km(pin.place.point.lat)
        if 12 < radius < frame.width / 2:
            canvas.paint(
                discs([(pin.x, pin.y)], radius),
                pin.colour,
                Pen(pin.colour, 0.8, (2, 3), 0.45),
                alpha=min(0.06, 4 / radius),
            )


def draw_pins(canvas: Canvas, pins: list[Pin], room: Room) -> list[str]:
    """Returns the names that were written beside them."""
    radius = 11.5 if len(pins) <= 25 and canvas.width > 400 else 9.5
    spots = _spots(pins[:MOST_NUMBERED], 2 * radius + 2, room, farthest=130 if len(pins) <= MOST_NUMBERED else 20)
    draw_dots(canvas, [pin for pin in pins if pin.number not in spots], room)
    numbered = [pin for pin in pins[:MOST_NUMBERED] if pin.number in spots]
    for pin in numbered:
        if spots[pin.number] != (pin.x, pin.y):
            canvas.line([(pin.x, pin.y), spots[pin.number]], Pen(COLOURS["line"], 0.9, alpha=0.8))
            canvas.paint(discs([(pin.x, pin.y)], 2.6), pin.colour, Pen(WHITE, 0.7))
    for pin in numbered:
        draw_badge(canvas, *spots[pin.number], radius, pin.number, pin.place, pin.colour)
    return _draw_names(canvas, numbered, spots, radius, room) if len(numbered) == len(pins) else []


def _draw_names(
    canvas: Canvas, pins: list[Pin], spots: dict[int, tuple[float, float]], radius: float, room: Room
) -> list[str]:
    """Only where they would not smother the map: the legend has them all."""
    names = [letters.shortened(pin.place.name, _NAME_SIZE, _NAME_WIDTH) for pin in pins]
    widths = [letters.width(name, _NAME_SIZE) + 2 for name in names]
    if sum(widths) > canvas.width * canvas.height / 350:
        return []
    named = []
    for pin, name, width in zip(pins, names, widths, strict=True):
        if spot := room.claim_beside(*spots[pin.number], width, 16, gap=radius + 5):
            canvas.text(*spot, name, _NAME_SIZE, align="centre", bold=True, halo=WHITE)
            named.append(pin.place.name)
    return named


def draw_badge(canvas: Canvas, x: float, y: float, radius: float, number: int, place: Place, colour: str) -> None:
    """A coarse position has a broken ring round it."""
    if reach_km(place):
        canvas.paint(discs([(x, y)], radius + 1.6), WHITE)
        canvas.paint(discs([(x, y)], radius + 0.6), pen=Pen(colour, 1.3, (2, 3.2)))
        canvas.paint(discs([(x, y)], radius - 2), colour)
    else:
        canvas.paint(discs([(x, y + 0.8)], radius + 1), COLOURS["ink"], alpha=0.16)
        canvas.paint(discs([(x, y)], radius), WHITE)
        canvas.paint(discs([(x, y)], radius - 1.3), colour)
    label = str(number)
    size = radius * min(1.08, 2.0 / len(label) ** 0.9)
    canvas.text(x, y, label, size, WHITE, align="centre", bold=True)
    if place.when.status == "cancelled":
        for near, far in ((0.62, 1.0), (-0.62, -1.0)):  # a slash that spares the number
            ends = [(x + near * radius, y - near * radius), (x + far * radius, y - far * radius)]
            canvas.line(ends, Pen(COLOURS["pin"], 2.2))
        canvas.paint(discs([(x, y)], radius - 0.6), pen=Pen(COLOURS["pin"], 1.4))
    if place.doubts:
        draw_doubt(canvas, x + 0.75 * radius, y - 0.75 * radius)


def draw_doubt(canvas: Canvas, x: float, y: float) -> None:
    canvas.paint(discs([(x, y)], 3.8), COLOURS["doubt"], Pen(WHITE, 1))


def _spots(pins: list[Pin], size: float, room: Room, farthest: float) -> dict[int, tuple[float, float]]:
    """Where each number goes. One that finds no room within `farthest` has none."""
    crowded = _crowded(pins, size)
    spots = {pin.number: (pin.x, pin.y) for pin in pins if pin not in crowded}
    for pin in pins:
        room.take(pin.x, pin.y, *((size - 2, size - 2) if pin.number in spots else (4, 4)))
    for pin in crowded:
        if spot := room.claim_beside(pin.x, pin.y, size - 2, size - 2, gap=6, farthest=farthest):
            spots[pin.number] = spot
    return spots


def _crowded(pins: list[Pin], size: float) -> list[Pin]:
    """Those that step aside: all that touch another, or in a throng only as many as must."""

    def touches(pin: Pin, others: list[Pin]) -> bool:
        return any(other is not pin and math.hypot(other.x - pin.x, other.y - pin.y) < size for other in others)

    crowded = [pin for pin in pins if touches(pin, pins)]
    if len(crowded) <= _THRONG:
        return crowded
    staying: list[Pin] = []
    for pin in crowded:
        if not touches(pin, staying):
            staying.append(pin)
    return [pin for pin in crowded if pin not in staying]


def draw_dots(canvas: Canvas, pins: list[Pin], room: Room) -> None:
    """One dot for each few pixels, however many pins fall there."""
    groups: dict[tuple[str, bool], dict[tuple[float, float], Pin]] = defaultdict(dict)
    for pin in pins:
        groups[pin.colour, pin.reach_km > 0][pin.x // 3, pin.y // 3] = pin
    radius = 3.4 if len(pins) < 1500 else 2.0
    for (colour, coarse), dots in groups.items():
        centres = [(pin.x, pin.y) for pin in dots.values()]
        for x, y in centres[:2000]:
            room.take(x, y, 2 * radius, 2 * radius)
        for start in range(0, len(centres), 500):
            path = discs(centres[start : start + 500], radius)
            canvas.paint(path, WHITE if coarse else colour, Pen(colour, 1) if coarse else None, alpha=0.75)
