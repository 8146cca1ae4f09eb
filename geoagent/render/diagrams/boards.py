"""A chess board, seen from White's side."""

from collections.abc import Collection, Mapping

from matplotlib.patches import Rectangle
from matplotlib.patheffects import withStroke

from geoagent.render.diagrams.sheet import INK, SOFT, lettered, png_of, sheet

_SOLID = dict(zip("kqrbnp", "♚♛♜♝♞♟", strict=True))
_HOLLOW = dict(zip("KQRBNP", "♔♕♖♗♘♙", strict=True))
_FILES = "abcdefgh"


def board_png(title: str, pieces: Mapping[str, str], last_move: Collection[str], checked_king: str) -> bytes:
    figure = sheet(title, 6, 6.5)
    axes = figure.subplots()
    axes.set(xlim=(-0.5, 7.5), ylim=(-0.5, 7.5), aspect="equal")
    axes.set_xticks(range(8), _FILES)
    axes.set_yticks(range(8), "12345678")
    axes.tick_params(length=0, colors=SOFT)
    for x, file in enumerate(_FILES):
        for y in range(8):
            square, is_light = f"{file}{y + 1}", (x + y) % 2
            colours = ("#b9b24d", "#dfdc7e") if square in last_move else ("#b98f68", "#f0dcb9")
            colour = "#e8645a" if square == checked_king else colours[is_light]
            axes.add_patch(Rectangle((x - 0.5, y - 0.5), 1, 1, facecolor=colour))
            if piece := pieces.get(square):
                spot = {"x": x, "y": y - 0.04, "ha": "center", "va": "center"}
                solid = lettered(40, "white" if piece.isupper() else INK)
                edge = [withStroke(linewidth=1.5, foreground="white")] if piece.isupper() else None
                axes.text(s=_SOLID[piece.lower()], path_effects=edge, **spot, **solid)  # type: ignore[arg-type]
                if piece.isupper():
                    axes.text(s=_HOLLOW[piece], **spot, **lettered(40))  # type: ignore[arg-type]
    return png_of(figure)
