"""Plane figures, with their auxiliary lines dashed. A point is a complex number."""

import cmath
import math
from collections.abc import Collection, Mapping, Sequence

from matplotlib.patches import Circle

from geoagent.render.diagrams.sheet import ACCENT, INK, MAIN, lettered, png_of, sheet

Segment = tuple[complex, complex]


def figure_png(
    title: str,
    points: Mapping[str, complex],
    lines: Sequence[Segment],
    circles: Sequence[tuple[complex, float]],
    auxiliary: Sequence[Segment],
    right_angles: Sequence[tuple[complex, complex, complex]],
    added: Collection[str],
) -> bytes:
    figure = sheet(title, 7, 6)
    axes = figure.subplots()
    axes.set_axis_off()
    axes.set_aspect("equal", adjustable="datalim")
    axes.margins(0.1)

    def trace(path: Sequence[complex], **style: object) -> None:
        axes.plot([point.real for point in path], [point.imag for point in path], **style)  # type: ignore[arg-type]

    for centre, radius in circles:
        axes.add_patch(Circle((centre.real, centre.imag), radius, fill=False, color=MAIN, linewidth=1.6))
    for line in lines:
        trace(line, color=INK, linewidth=1.8)
    for line in auxiliary:
        trace(line, color=ACCENT, linewidth=1.6, dashes=(4, 2.5))
    for corner, *arms in right_angles:
        side = 0.035 * max(axes.dataLim.width, axes.dataLim.height)
        one, other = (side * (arm - corner) / abs(arm - corner) for arm in arms)
        trace([corner + one, corner + one + other, corner + other], color=ACCENT, linewidth=1)
    for name, point in points.items():
        colour, away = ACCENT if name in added else INK, 15 * _free_side(point, [*lines, *auxiliary], circles)
        trace([point], color=colour, marker="o", markersize=5)
        place = {"textcoords": "offset points", "ha": "center", "va": "center"}
        axes.annotate(name, (point.real, point.imag), (away.real, away.imag), **place, **lettered(14, colour))  # type: ignore[arg-type]
    return png_of(figure)


def _free_side(point: complex, lines: Sequence[Segment], circles: Sequence[tuple[complex, float]]) -> complex:
    """The middle of the widest gap between the strokes that leave a point."""
    ways = [
        end - point
        for a, b in lines
        if abs(point - a) + abs(point - b) <= abs(a - b) * 1.001
        for end in (a, b)
        if abs(end - point) > 0.001 * abs(a - b)
    ]
    on = (centre for centre, radius in circles if math.isclose(abs(point - centre), radius, rel_tol=0.02))
    ways += [turn * (point - centre) for centre in on for turn in (1j, -1j, -1)]
    angles = sorted(map(cmath.phase, ways)) or [-0.75 * math.pi]
    gaps = zip(angles, [*angles[1:], angles[0] + math.tau], strict=True)
    return cmath.rect(1, sum(max(gaps, key=lambda gap: gap[1] - gap[0])) / 2)
