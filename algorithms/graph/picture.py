"""A picture of a small graph, in which some edges and vertices may be highlighted."""

import io
import textwrap
from collections.abc import Collection, Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np

from pdagbench.algorithms.errors import GraphError
from pdagbench.algorithms.graph.layout import Array
from pdagbench.algorithms.graph.names import Names, Pair

MAX_VERTICES = 100
MAX_EDGES = 500
INK, FAINT, BLUE, ORANGE = "#333333", "#aaaaaa", "#0072b2", "#d55e00"

_LABEL_WIDTH = 16  # characters in a line
_MAX_INCHES = 20
# Names stay text: not TeX to matplotlib, and not outlines in an SVG. The salt fixes its ids.
_STYLE: dict[Any, Any] = {
    "text.parse_math": False,
    "text.usetex": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "pdagbench",
    "font.size": 10,
}


class Highlight(NamedTuple):
    """Pairs, as `arcs` and `edges` list them, and vertices that are drawn bold and in colour."""

    label: str
    colour: str
    pairs: Collection[Pair]
    vertices: Collection[Hashable] = ()


class Legend(NamedTuple):
    """What a picture says beside the graph. Where highlights overlap, the first one shows."""

    title: str = ""
    highlights: Sequence[Highlight] = ()
    rest: str = ""  # the label of all that is not highlighted
    rest_colour: str = INK


def fits(n_vertices: int, n_pairs: int) -> bool:
    return n_vertices <= MAX_VERTICES and n_pairs <= MAX_EDGES


def draw(names: Names, arcs: Array, edges: Array, kind: str, legend: Legend | None = None) -> bytes:
    """The picture as a file of the kind "png" or "svg". Arcs and edges are rows of positions."""
    if not fits(len(names), len(arcs) + len(edges)):
        raise GraphError(f"a picture is limited to {MAX_VERTICES} vertices and {MAX_EDGES} edges")
    import matplotlib as mpl
    from matplotlib.figure import Figure

    legend = legend or Legend()
    labels = [_label(name) for name in names]
    widest = max((len(line) for label in labels for line in label.split("\n")), default=1)
    places = _layout(len(names), np.concatenate((arcs, edges)), spacing=0.75 + 0.085 * widest)
    size = np.maximum(np.abs(places).max(axis=0, initial=0) * 2 + (0.6 + 0.1 * widest, 1), (4, 1))
    plain, bright = legend.rest_colour, legend.highlights[::-1]
    of_vertex = {name: group.colour for group in bright for name in group.vertices}
    of_pair = {pair: group.colour for group in bright for pair in group.pairs}

    with mpl.rc_context(_STYLE):
        figure = Figure(figsize=tuple(size))
        axes = figure.add_axes((0, 0, 1, 1))
        axes.set(xlim=(-size[0] / 2, size[0] / 2), ylim=(-size[1] / 2, size[1] / 2))
        axes.set_axis_off()
        boxes = []
        for name, label, (x, y) in zip(names, labels, places, strict=True):
            line = {"ec": of_vertex.get(name, plain), "lw": 2 if name in of_vertex else 1}
            box = {"boxstyle": "round,pad=0.35", "fc": "white", **line}
            boxes.append(axes.text(x, y, label, ha="center", va="center", bbox=box))
        _explain(axes, legend)
        figure.draw_without_rendering()  # sizes the boxes, at which the arrows end
        frame = figure.get_tightbbox().padded(0.1)  # now, since arrows are slow to measure
        reach = np.array([box.get_window_extent().size for box in boxes]) / figure.dpi / 2 + 0.15
        for style, rows in ("-|>", arcs), ("-", edges):
            for u, v in rows:
                colour = of_pair.get((names[u], names[v]))
                arrow = {
                    "arrowstyle": style,
                    "color": colour or plain,
                    "linewidth": 2.2 if colour else 1.1,
                    "mutation_scale": 15,
                    "patchA": boxes[u].get_bbox_patch(),
                    "patchB": boxes[v].get_bbox_patch(),
                    "connectionstyle": f"arc3,rad={_bend(places, reach, u, v)}",
                }
                axes.annotate("", places[v], places[u], arrowprops=arrow, zorder=4 + bool(colour))
        file = io.BytesIO()
        figure.savefig(file, format=kind, dpi=150, bbox_inches=frame, metadata={"Date": None})
    return file.getvalue()


def _explain(axes: Any, legend: Legend) -> None:
    from matplotlib.lines import Line2D

    axes.set_title(legend.title)
    if legend.highlights:
        keys = [Line2D([], [], color=legend.rest_colour, lw=1.1, label=legend.rest)]
        keys += [Line2D([], [], color=h.colour, lw=2.2, label=h.label) for h in legend.highlights]
        axes.legend(
            handles=keys, loc="upper center", bbox_to_anchor=(0.5, 0), ncols=3, frameon=False
        )


def _label(name: Hashable) -> str:
    printable = "".join(c if c.isprintable() else repr(c)[1:-1] for c in str(name))
    return textwrap.fill(printable, _LABEL_WIDTH, max_lines=3, placeholder="…")


def _layout(n: int, pairs: Array, spacing: float) -> Array:
    """Each vertex's place in inches around (0, 0), with near ones about `spacing` apart."""
    import networkx as nx

    if n < 2:
        return np.zeros((n, 2))
    skeleton: nx.Graph[int] = nx.empty_graph(n)
    skeleton.add_edges_from(pairs.tolist())
    hops = nx.floyd_warshall_numpy(skeleton)
    # The default distance between components would shrink each of them to a dot.
    hops[np.isinf(hops)] = hops[np.isfinite(hops)].max() * 0.6 + 1
    found = nx.kamada_kawai_layout(skeleton, dist={u: dict(enumerate(hops[u])) for u in range(n)})
    places = np.array([found[v] for v in range(n)])
    places = places @ np.linalg.svd(places, full_matrices=False).Vh.T  # the long side lies flat
    nearest = np.sort(np.linalg.norm(places[:, None] - places, axis=2))[:, 1]
    places = _spread(places * spacing / max(np.median(nearest), 1e-9), spacing)
    places *= min(1, _MAX_INCHES / np.ptp(places, axis=0).max())
    return np.asarray(places - (places.min(axis=0) + places.max(axis=0)) / 2)


def _spread(places: Array, spacing: float) -> Array:
    """Push apart the vertices that are too near, which takes less room than zooming in on them."""
    places = places + np.random.default_rng(0).normal(0, 1e-3, places.shape)  # parts equal places
    for _ in range(100):
        away = places[:, None] - places
        gaps = np.linalg.norm(away, axis=2, keepdims=True).clip(1e-9)
        places += 0.3 * (away / gaps * (spacing - gaps).clip(0)).sum(axis=1)
    return places


def _bend(places: Array, reach: Array, u: int, v: int) -> float:
    """The slightest curvature with which an edge stays out of `reach` of the other vertices."""
    others, (dx, dy) = np.delete(np.arange(len(places)), [u, v]), places[v] - places[u]
    t = np.linspace(0, 1, 60)[:, None]

    def clearance(bend: float) -> float:
        curve = places[u] + t * (dx, dy) + 2 * t * (1 - t) * bend * np.array([dy, -dx])
        away = [np.abs(curve[:, [k]] - places[others, k]) / reach[others, k] for k in (0, 1)]
        return float(np.maximum(*away).min(initial=1))

    if clearance(0) == 1:
        return 0
    return max((0, 0.12, -0.12, 0.25, -0.25, 0.45, -0.45), key=clearance)
