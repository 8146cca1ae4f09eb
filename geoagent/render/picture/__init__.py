"""A map as a PNG: for people, and as the sketch that a model inspects."""

from dataclasses import replace

from geoagent.domain.maps import Map
from geoagent.domain.places import Place
from geoagent.ports.gazetteer import Gazetteer
from geoagent.ports.streets import StreetMap
from geoagent.render.fonts import can_write
from geoagent.render.frames import Frame, view_of
from geoagent.render.overlays import overlays_of
from geoagent.render.picture import annotations, scenery
from geoagent.render.picture.canvas import Canvas, Pen
from geoagent.render.picture.insets import LOCATOR_HEIGHT, CloseUp, close_up_of, locator, outline_close_up
from geoagent.render.picture.legend import PADDING, draw_legend
from geoagent.render.picture.pins import MOST_NUMBERED, Pin, draw_dots, draw_halos, draw_pins, pins_in
from geoagent.render.picture.room import Room
from geoagent.render.style import COLOURS
from geoagent.render.toponymy import names_within

__all__ = ["to_png"]

WIDTH, HEIGHT, LEGEND_WIDTH = 1280, 800, 400


def to_png(map: Map, gazetteer: Gazetteer, streets: StreetMap | None = None) -> bytes:
    """1600 by 1000 pixels. Safe to call from several threads at once."""
    map = replace(map, places=replace(map.places, items=tuple(_legibly_named(each) for each in map.places.items)))
    frame = Frame.fit(view_of(map), WIDTH - LEGEND_WIDTH, HEIGHT, margin=12 if map.view else 52)
    pins = pins_in(map, frame)
    canvas = Canvas(WIDTH, HEIGHT)
    canvas.paste(_panel(map, frame, pins, gazetteer, streets, close_up_of(pins, frame)), 0, 0)
    free_from, free_to = draw_legend(canvas, frame.width, map, pins)
    has_room = pins and free_to - free_from > LOCATOR_HEIGHT + PADDING
    if has_room and (inset := locator(frame, LEGEND_WIDTH - 2 * PADDING, gazetteer, map.language)):
        canvas.paste(inset, frame.width + PADDING, free_to - LOCATOR_HEIGHT - 8, Pen(COLOURS["rule"]))
    return canvas.png()


def _legibly_named(place: Place) -> Place:
    """A name that its source gives is better than a respelt one."""
    name = next(filter(can_write, (place.name, *place.listing.other_names)), place.name)
    return place if name == place.name else replace(place, listing=replace(place.listing, name=name))


def _panel(
    map: Map, frame: Frame, pins: list[Pin], gazetteer: Gazetteer, streets: StreetMap | None, close_up: CloseUp | None
) -> Canvas:
    canvas, room = Canvas(frame.width, frame.height), Room(frame.width, frame.height)
    overlays = overlays_of(map, frame.lon, gazetteer)
    points = [pin.place.point for pin in pins[:MOST_NUMBERED]]
    names = names_within(frame.bounds, gazetteer, map.language, points)

    scenery.draw_terrain(canvas, frame, points + [name.point for name in names if name.kind == "station"], streets)
    annotations.draw_shapes(canvas, frame, overlays, room)
    draw_halos(canvas, frame, pins)
    scenery.draw_scale(canvas, frame, room)
    if frame.height == HEIGHT:
        scenery.draw_north(canvas, frame, room)
    close_pins = pins_in(map, close_up.frame) if close_up else []
    enlarged = {pin.number for pin in close_pins}
    if close_up:
        outline_close_up(canvas, frame, close_up, room)
        draw_dots(canvas, [pin for pin in pins if pin.number in enlarged], room)
    named = draw_pins(canvas, [pin for pin in pins if pin.number not in enlarged] if enlarged else pins, room)
    annotations.draw_labels(canvas, frame, overlays, room)
    written = {*named, *(overlay.label for overlay in overlays)}
    scenery.draw_names(canvas, frame, [name for name in names if name.text not in written], room)
    if close_up:
        inset = _panel(map, close_up.frame, close_pins, gazetteer, streets, None)
        canvas.paste(inset, close_up.left, close_up.top, Pen(COLOURS["line"], 1.2))
    return canvas
