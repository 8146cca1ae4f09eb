"""Graphs of nodes and edges, with a path, a cut or a mapping marked."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.patches import FancyArrowPatch

from geoagent.render.diagrams.sheet import ACCENT, INK, MAIN, SOFT, lettered, png_of, sheet

_FILLS = ("#bcd7f7", "#f9c9b6", "#bfe5c7", "#e3cdf3", "#f7e3a1", "#b4e4e8", "#f6c3dd", "#d9d4c2")
_MOST_LABELLED, _MOST_ARROWS = 80, 300
_BEND = 0.14

Pair = tuple[str, str]


@dataclass(frozen=True, slots=True, kw_only=True)
class Panel:
    positions: Mapping[str, tuple[float, float]]
    edges: Mapping[Pair, str]  # with their labels
    directed: bool
    used: Collection[Pair] = ()
    marked: Collection[Pair] = ()
    groups: Mapping[str, int] = field(default_factory=dict)  # nodes of one group share a colour
    ringed: Collection[str] = ()
    notes: Mapping[str, str] = field(default_factory=dict)  # written under the nodes


def network_png(title: str, panels: Sequence[Panel]) -> bytes:
    figure = sheet(title, 8 if len(panels) == 1 else 12)
    for axes, panel in zip(figure.subplots(1, len(panels), squeeze=False)[0], panels, strict=True):
        axes.set(xticks=[], yticks=[])
        axes.set_aspect("equal", adjustable="datalim")
        axes.spines[:].set_color("#d5d9df" if panels[1:] else "none")
        axes.margins(0.1)
        radius = max(2.5, min(15.0, 75 / len(panel.positions) ** 0.5))
        _draw_edges(axes, panel, radius)
        _draw_nodes(axes, panel, radius)
    return png_of(figure)


def _draw_edges(axes: Axes, panel: Panel, radius: float) -> None:
    def is_in(edges: Collection[Pair], edge: Pair) -> bool:
        return edge in edges or (not panel.directed and edge[::-1] in edges)

    looks = {
        edge: (ACCENT, 3.0) if is_in(panel.marked, edge) else (MAIN, 2.2) if is_in(panel.used, edge) else (SOFT, 1.1)
        for edge in panel.edges
    }
    if len(looks) > _MOST_ARROWS:
        lines = [[panel.positions[node] for node in edge] for edge in looks]
        colours, widths = zip(*looks.values(), strict=True)
        axes.add_collection(LineCollection(lines, colors=colours, linewidths=[width / 3 for width in widths]))
        return
    for index, (edge, (colour, width)) in enumerate(looks.items()):
        a, b = (complex(*panel.positions[node]) for node in edge)
        if a == b:
            axes.annotate("↺", (a.real, a.imag), (radius * 0.6, radius * 0.6), textcoords="offset points", size=14)
            continue
        bend = _BEND if panel.directed and edge[::-1] in panel.edges else 0.0
        shape = {"arrowstyle": "-|>" if panel.directed else "-", "connectionstyle": f"arc3,rad={bend}"}
        ends = {"shrinkA": radius, "shrinkB": radius, "mutation_scale": 16}
        axes.add_patch(FancyArrowPatch((a.real, a.imag), (b.real, b.imag), color=colour, lw=width, **shape, **ends))  # type: ignore[arg-type]
        if (label := panel.edges[edge]) and len(looks) <= _MOST_LABELLED:
            share = 0.5 if len(looks) < 5 else (0.36, 0.42, 0.3)[index % 3]  # edges tend to cross at their middles
            spot = a + (b - a) * (share - 2j * bend * share * (1 - share))
            box = {"boxstyle": "round,pad=0.15", "fc": "white", "ec": "none"}
            axes.text(spot.real, spot.imag, label, ha="center", va="center", bbox=box, **lettered(10.5, colour))


def _draw_nodes(axes: Axes, panel: Panel, radius: float) -> None:
    nodes = panel.positions
    axes.scatter(
        [x for x, _ in nodes.values()],
        [y for _, y in nodes.values()],
        s=(2 * radius) ** 2,
        c=[_FILLS[panel.groups[node] % len(_FILLS)] if node in panel.groups else "#f1f3f6" for node in nodes],
        edgecolors=[ACCENT if node in panel.ringed else INK for node in nodes],
        linewidths=[3 if node in panel.ringed else radius / 14 for node in nodes],
        zorder=3,
        clip_on=False,
    )
    for node, (x, y) in nodes.items() if len(nodes) <= _MOST_LABELLED else ():
        is_short = len(node) <= 3 and (node.isascii() or len(node) == 1)
        if is_short:
            axes.text(x, y, node, ha="center", va="center_baseline", zorder=4, **lettered(radius * 0.8))
        if note := " ".join(filter(None, ("" if is_short else node[:24], panel.notes.get(node, "")[:28]))):
            box = {"pad": 0.5, "fc": "white", "ec": "none", "alpha": 0.8}
            place = {"textcoords": "offset points", "ha": "center", "va": "top", "bbox": box, "in_layout": False}
            axes.annotate(note, (x, y), (0, -radius - 3), **place, **lettered(9.5))  # type: ignore[arg-type]
