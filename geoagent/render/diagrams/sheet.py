"""What all diagrams share: the sheet, its heading and the colours."""

import io
import textwrap
from typing import Any

from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.text import Text

from geoagent.render.fonts import families, legible
from geoagent.render.style import COLOURS

INK, SOFT, RULE = COLOURS["ink"], COLOURS["soft"], COLOURS["rule"]
MAIN, ACCENT, THIRD = COLOURS["area"], COLOURS["pin"], COLOURS["mark"]


def lettered(size: float, colour: str = INK) -> dict[str, Any]:
    """Keyword arguments with which matplotlib writes a text as it stands."""
    return {"fontproperties": FontProperties(family=list(families()), size=size), "color": colour, "parse_math": False}


def sheet(title: str, width: float = 8, height: float = 6) -> Figure:
    figure = Figure(figsize=(width, height), dpi=120, facecolor="white", layout="constrained")
    figure.get_layout_engine().set(w_pad=0.15, h_pad=0.12)  # type: ignore[union-attr, call-arg]
    title = legible(" ".join(title.split()))
    per_line = int(width * (6 if any(each >= "\u3000" for each in title) else 9.5))
    heading = textwrap.fill(title, per_line, max_lines=3, placeholder=" …")
    figure.suptitle(heading, **lettered(12.5))
    return figure


def png_of(figure: Figure) -> bytes:
    for label in figure.findobj(Text):
        label.set_text("\n".join(map(legible, label.get_text().split("\n"))))
    file = io.BytesIO()
    figure.savefig(file, format="png", metadata={"Software": None})
    return file.getvalue()
