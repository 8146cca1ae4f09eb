"""The positions of a batch of records, judged together so that swapped axes and the meaning of "O" show."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from geoagent.domain.geodesy import Point, distance_km
from geoagent.domain.remarks import Remark, remark
from geoagent.formats.columns import words
from geoagent.formats.coordinates import Pair, on_earth, read_degrees, read_pair, side_named
from geoagent.formats.layout import Layout
from geoagent.formats.listings import Columns, Values
from geoagent.formats.projections import WGS_84, calls_north_x, is_in_degrees, is_on_land, system_named, to_degrees
from geoagent.formats.shapes import Shape
from geoagent.text.normalise import fold

_NEIGHBOURHOOD_KM = 1_000
_NEIGHBOURS_COMPARED = 50
_LETTER_O = re.compile(r"(?<![^\W\d_])O(?![^\W\d_])")
_STATING = ("lat", "lon", "position", "lon_lat")
_PARTS_OF_AN_ANGLE = frozenset({"lat_side", "lon_side", "lat_minutes", "lon_minutes"})


@dataclass(slots=True)
class RowPosition:
    point: Point | None = None
    doubts: tuple[Remark, ...] = ()
    swapped: bool = False
    on_a_grid: Pair | None = None  # metres of a system that nobody has named


def positions_of(rows: Sequence[Values], shapes: Sequence[Shape | None], layout: Layout, crs: str) -> list[RowPosition]:
    letter_o = _meaning_of_o(rows, layout)
    pairs = [_in_degrees(values, shape, layout, letter_o, crs) for values, shape in zip(rows, shapes, strict=True)]
    stated = [pair for pair in pairs if pair]
    only_swapped = sum(abs(lon) <= 90 < abs(lat) <= 180 for lat, lon in stated)
    if only_swapped >= 2 and only_swapped * 2 >= len(stated) and all(abs(lon) <= 90 for _, lon in stated):
        swapped = [pair and on_earth(pair[1], pair[0]) for pair in pairs]
        return [
            RowPosition(point, swapped=True) if point else _unusable(pair, values)
            for point, pair, values in zip(swapped, pairs, rows, strict=True)
        ]
    points = [on_earth(*pair) if pair else None for pair in pairs]
    sound = [point for point in points if point]
    neighbours = sound[:: len(sound) // _NEIGHBOURS_COMPARED + 1]
    return [
        RowPosition(point) if point else _mended(pair, values, neighbours)
        for point, pair, values in zip(points, pairs, rows, strict=True)
    ]


def plain_points(columns: Columns, layout: Layout, crs: str) -> list[Point] | None:
    """Where every row has a decimal latitude and longitude on Earth, and nothing bears on how they are read."""
    if not {"lat", "lon"} <= columns.keys() or crs not in ("", WGS_84) or any(layout.sides.values()):
        return None
    if not columns.keys().isdisjoint((*_PARTS_OF_AN_ANGLE, "crs", "zone")):
        return None
    try:
        pairs = zip(map(float, columns["lat"][0]), map(float, columns["lon"][0]), strict=True)
        points = [Point(lat=lat, lon=lon) for lat, lon in pairs if lat or lon]
    except ValueError:
        return None
    return points if len(points) == len(columns["lat"][0]) else None


def _in_degrees(values: Values, shape: Shape | None, layout: Layout, letter_o: str, crs: str) -> Pair | None:
    """Metres that cannot be converted stay as they are."""
    pair = shape.spots[0] if shape and shape.spots else _pair(values, layout, letter_o)
    if pair is None or pair == (0, 0):  # how programs write "no position"
        return None
    if "crs" in values:
        crs = system_named(values["crs"][0]) or crs
    elif "zone" in values and re.match(r"\d\d?(?!\d)", values["zone"][0]) and (not crs or crs.startswith("UTM")):
        crs = f"UTM {values['zone'][0]}{side_named(values.get('lat_side', [''])[0]).replace('S', 'H')}"
    if shape is None and not is_in_degrees(pair):
        pair = pair[::-1] if "lat" not in values or (layout.has_x_and_y and calls_north_x(crs)) else pair
    return to_degrees(pair, (shape and shape.crs) or crs) or pair


def _pair(values: Values, layout: Layout, letter_o: str) -> Pair | None:
    if "lat" in values and "lon" in values:
        lat, lon = _degrees("lat", values, layout, letter_o), _degrees("lon", values, layout, letter_o)
        if lat is None or lon is None:
            return None
        # Beside a northing of millions, "626,399" is no decimal.
        return lat, lon * 1000 if abs(lat) > 10_000 and re.fullmatch(r"\d{3}[.,]\d{3}", values["lon"][0]) else lon
    for text in values.get("position", ()):
        if pair := read_pair(_LETTER_O.sub(letter_o, text)):
            return pair
    backwards = read_pair(values["lon_lat"][0]) if "lon_lat" in values else None
    return (backwards[1], backwards[0]) if backwards else None


def _degrees(axis: str, values: Values, layout: Layout, letter_o: str) -> float | None:
    """With the minutes, seconds and side of the compass that other columns or the header give."""
    text = values[axis][0]
    number = read_degrees(_LETTER_O.sub(letter_o, text) if "O" in text else text)
    if not layout.sides.get(axis) and _PARTS_OF_AN_ANGLE.isdisjoint(values):
        return number
    side = side_named(values[f"{axis}_side"][0]) if f"{axis}_side" in values else layout.sides.get(axis, "")
    if number is not None and f"{axis}_minutes" in values:
        parts = (values.get(f"{axis}_{part}", ["0"])[0].rstrip("'′’\"″”分秒 ") for part in ("minutes", "seconds"))
        minutes, seconds = map(read_degrees, parts)
        if minutes is None or seconds is None or max(abs(minutes), abs(seconds)) > 60:
            return None
        number = math.copysign(abs(number) + abs(minutes) / 60 + abs(seconds) / 3600, number)
    if number is None or not side or number < 0 or re.search(r"[NSW]|E(?![-+\d])", text):
        return number
    side = side.replace("O", letter_o)
    if number > 360 and f"{axis}_side" in values:  # degrees and minutes run together, as a GPS receiver writes them
        return read_degrees(f"{text} {side}")
    return None if side == "O" else -number if side in ("S", "W") and number <= 360 else number


def _meaning_of_o(rows: Sequence[Values], layout: Layout) -> str:
    """East in German and Dutch, west in French, Spanish, Portuguese and Italian. It stays O where nothing tells."""
    fields = [field for field in (*_STATING, "lon_side") if field in layout.fields]
    written = " ".join([text for values in rows for field in fields for text in values.get(field, ())])
    if not ("O" in written and _LETTER_O.search(written)) and layout.sides.get("lon") != "O":
        return "O"
    letters = set(re.findall(r"(?<![^\W\d_])[EWL](?![^\W\d_])", written))
    headers = set(re.findall(r"\w+", fold(" ".join(header for header, _ in layout.plan))))
    for east, west in (
        ("W" in letters, bool(letters - {"W"})),
        (bool(headers & words("where_o_is_east")), bool(headers & words("where_o_is_west"))),
        (_count_on_land(rows, layout, "E"), _count_on_land(rows, layout, "W")),
    ):
        if east != west:
            return "E" if east > west else "W"
    return "O"


def _count_on_land(rows: Sequence[Values], layout: Layout, letter_o: str) -> int:
    return sum(is_on_land(pair) for values in rows[:20] if (pair := _pair(values, layout, letter_o)))


def _mended(pair: Pair | None, values: Values, neighbours: Sequence[Point]) -> RowPosition:
    """A lone swap needs a witness: other rows near the mended point, or an address to check it against."""
    swapped = on_earth(pair[1], pair[0]) if pair else None
    if swapped and (
        not {"address", "town", "state"}.isdisjoint(values)
        or any(distance_km(swapped, other) < _NEIGHBOURHOOD_KM for other in neighbours)
    ):
        return RowPosition(swapped, (remark("row_axes_swapped"),), swapped=True)
    return _unusable(pair, values)


def _unusable(pair: Pair | None, values: Values) -> RowPosition:
    stated = ", ".join(values[field][0][:40] for field in _STATING if field in values)
    stated = stated or (f"{pair[1]}, {pair[0]}" if pair else "")
    if pair and min(map(abs, pair)) > 360 and max(map(abs, pair)) < 21_000_000:
        return RowPosition(doubts=(remark("row_on_a_grid", value=stated),), on_a_grid=pair)
    return RowPosition(doubts=(remark("row_position_impossible", value=stated),) if re.search("[1-9]", stated) else ())
