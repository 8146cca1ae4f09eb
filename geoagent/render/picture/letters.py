"""Text as outlines, one unit high. Nothing here reads mathtext, and each glyph is traced only once."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from matplotlib.font_manager import FontProperties, get_font
from matplotlib.ft2font import LoadFlags
from matplotlib.path import Path
from matplotlib.textpath import TextToPath

from geoagent.render.fonts import font_with, legible
from geoagent.render.frames import Coordinates

# Matplotlib lays these out as runs, since their letters join or run right to left: Hebrew to Khmer.
_SHAPED = re.compile("([\u0590-\u109f\u1780-\u17ff](?:[\u0590-\u109f\u1780-\u17ff ]*[\u0590-\u109f\u1780-\u17ff])?)")
_LONGEST = 400  # characters; no line of a picture holds more
_SIZE = TextToPath.FONT_SCALE


@dataclass(frozen=True, slots=True)
class Outline:
    vertices: Coordinates  # y runs up from the baseline
    codes: np.ndarray
    width: float


def outline(text: str) -> Outline:
    pieces = [_traced(piece) for piece in _pieces(text)]
    starts = np.cumsum([0.0, *(piece.width for piece in pieces)])
    vertices = [np.add(piece.vertices, (start, 0)) for piece, start in zip(pieces, starts, strict=False)]
    codes = [piece.codes for piece in pieces]
    return Outline(
        np.concatenate([np.empty((0, 2)), *vertices]), np.concatenate([np.empty(0, Path.code_type), *codes]), starts[-1]
    )


def width(text: str, size: float) -> float:
    return size * sum(_traced(piece).width for piece in _pieces(text))


def shortened(text: str, size: float, room: float) -> str:
    """On one line no wider than `room`, ending in an ellipsis if it had to be cut."""
    text = _one_line(text)
    return text if width(text, size) <= room else text[: _fitting(text, size, room - size)].rstrip() + "…"


def wrapped(text: str, size: float, room: float, most_lines: int) -> list[str]:
    lines: list[str] = []
    text = _one_line(text)
    while len(lines) < most_lines - 1 and width(text, size) > room:
        end = _fitting(text, size, room)
        space = text.rfind(" ", 0, end + 1)
        end = space if space > end // 2 else end
        lines.append(text[:end])
        text = text[end:].lstrip()
    return [*lines, shortened(text, size, room)]


def _fitting(text: str, size: float, room: float) -> int:
    for index, character in enumerate(text):
        room -= size * _traced(character).width
        if room < 0:
            return index
    return len(text)


def _one_line(text: str) -> str:
    text = " ".join(unicodedata.normalize("NFC", text[:_LONGEST]).split())
    text = legible("".join(each for each in text if each.isprintable() and not "\ufe00" <= each <= "\ufe0f"))
    return " ".join(text.split())


def _pieces(text: str) -> list[str]:
    pieces: list[str] = []
    for index, run in enumerate(_SHAPED.split(legible(text))):
        pieces += [run] if index % 2 else run
    return pieces


@lru_cache(maxsize=8192)
def _traced(piece: str) -> Outline:
    file = font_with(piece[0])
    if file is None:  # a control character
        return outline("")
    if len(piece) > 1:
        return _shaped(piece, file)
    font = get_font(file)
    font.set_size(_SIZE, 72)
    glyph = font.load_char(ord(piece), flags=LoadFlags.NO_HINTING)
    vertices, codes = font.get_path()
    return Outline(vertices.reshape(-1, 2) / _SIZE, codes, glyph.linearHoriAdvance / 65536 / _SIZE)


def _shaped(run: str, file: str) -> Outline:
    tracer, font = TextToPath(), FontProperties(fname=file, size=1)
    vertices, codes = tracer.get_text_path(font, run, ismath=False)
    advance, _, _ = tracer.get_text_width_height_descent(run, font, ismath=False)
    return Outline(np.reshape(vertices, (-1, 2)) / _SIZE, np.array(codes, Path.code_type), advance)
