"""Graphs of functions."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from geoagent.render.diagrams.sheet import ACCENT, MAIN, RULE, SOFT, THIRD, lettered, png_of, sheet


@dataclass(frozen=True, slots=True)
class Curve:
    label: str
    xs: Any
    ys: Any
    is_chord: bool = False


def plot_png(title: str, curves: Sequence[Curve], low: float, high: float) -> bytes:
    """The first curve is the function. The others are dashed, so that it shows through where they agree."""
    figure = sheet(title)
    axes = figure.subplots()
    first, *others = curves
    is_mirrored = any(not curve.is_chord for curve in others)
    look: dict[str, Any] = {"linewidth": 6, "alpha": 0.4} if is_mirrored else {"linewidth": 2.5}
    axes.plot(first.xs, first.ys, color=MAIN, label=first.label, **look)
    for curve, colour in zip(others, (ACCENT, THIRD, SOFT), strict=False):
        style = {"marker": "o"} if curve.is_chord else {"dashes": (4, 3)}
        axes.plot(curve.xs, curve.ys, color=colour, linewidth=1.8, label=curve.label, **style)
    axes.set(xlim=(first.xs[0], first.xs[-1]), ylim=(low, high))
    axes.axhline(0, color=SOFT, linewidth=0.8, zorder=1)
    axes.axvline(0, color=SOFT, linewidth=0.8, zorder=1)
    axes.grid(color=RULE)
    axes.tick_params(colors=SOFT)
    axes.spines[:].set_color(RULE)
    if others:
        font = lettered(10.5)["fontproperties"]
        figure.legend(loc="outside lower center", ncols=len(curves), frameon=False, prop=font)
    return png_of(figure)
