"""A picture of a small graph, with the chosen directions or the witness highlighted."""

import io
import textwrap
from collections.abc import Collection, Hashable
from pathlib import Path
from typing import Any

import matplotlib as mpl
import networkx as nx
import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from pdagbench.algorithms.errors import GraphError
from pdagbench.algorithms.graph.layout import Array
from pdagbench.algorithms.graph.names import Pair
from pdagbench.algorithms.graph.pdag import PDAG
from pdagbench.datasets.files import write_atomically

MAX_VERTICES = 100
MAX_EDGES = 500

_INK, _FAINT, _CHOSEN, _WITNESS = "#333333", "#aaaaaa", "#0072b2", "#d55e00"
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


def draw_extension(graph: PDAG, dag: PDAG, path: Path) -> None:
    """Draw `dag`, highlighting the arcs that are undirected in `graph`."""
    legend = {"arc of the input": _INK, "chosen direction": _CHOSEN}
    _draw(dag, (), set(dag.arcs) - set(graph.arcs), legend, "A consistent extension", path)


def draw_witness(graph: PDAG, witness: Collection[Hashable], path: Path) -> None:
    """Draw the graph with the witness highlighted, or the witness alone if the graph is large."""
    legend = {"rest of the graph": _FAINT, "witness": _WITNESS}
    title, part = "No consistent extension", graph.subgraph(witness)
    if not _fits(graph):
        title += f": the witness, {part.n_vertices:,} of {graph.n_vertices:,} vertices"
        graph = part
    _draw(graph, set(witness), {*part.arcs, *part.edges}, legend, title, path)


def _fits(graph: PDAG) -> bool:
    return graph.n_vertices <= MAX_VERTICES and graph.n_arcs + graph.n_edges <= MAX_EDGES


def _draw(
    graph: PDAG,
    vertices: Collection[Hashable],
    pairs: Collection[Pair],
    legend: dict[str, str],
    title: str,
    path: Path,
) -> None:
    """`legend` has the plain colour, and then the one for these `vertices` and `pairs`."""
    if not _fits(graph):
        raise GraphError(
            f"{path}: a picture is limited to {MAX_VERTICES} vertices and {MAX_EDGES} edges"
        )
    plain, bright = legend.values()
    labels = [_label(name) for name in graph.vertices]
    widest = max((len(line) for label in labels for line in label.split("\n")), default=1)
    places = _layout(graph, spacing=0.75 + 0.085 * widest)
    size = np.maximum(np.abs(places).max(axis=0, initial=0) * 2 + (0.6 + 0.1 * widest, 1), (4, 1))

    with mpl.rc_context(_STYLE):
        figure = Figure(figsize=tuple(size))
        axes = figure.add_axes((0, 0, 1, 1))
        axes.set(xlim=(-size[0] / 2, size[0] / 2), ylim=(-size[1] / 2, size[1] / 2), title=title)
        axes.set_axis_off()
        boxes = []
        for name, label, (x, y) in zip(graph.vertices, labels, places, strict=True):
            colour, width = (bright, 2) if name in vertices else (plain, 1)
            box = {"boxstyle": "round,pad=0.35", "fc": "white", "ec": colour, "lw": width}
            boxes.append(axes.text(x, y, label, ha="center", va="center", bbox=box))
        figure.draw_without_rendering()  # sizes the boxes, at which the arrows end
        reach = np.array([box.get_window_extent().size for box in boxes]) / figure.dpi / 2 + 0.15
        for style, rows in ("-|>", graph.arc_array()), ("-", graph.edge_array()):
            for u, v in rows:
                is_bright = (graph.vertices[u], graph.vertices[v]) in pairs
                arrow = {
                    "arrowstyle": style,
                    "color": bright if is_bright else plain,
                    "linewidth": 2.2 if is_bright else 1.1,
                    "mutation_scale": 15,
                    "patchA": boxes[u].get_bbox_patch(),
                    "patchB": boxes[v].get_bbox_patch(),
                    "connectionstyle": f"arc3,rad={_bend(places, reach, u, v)}",
                }
                axes.annotate("", places[v], places[u], arrowprops=arrow, zorder=4 + is_bright)
        keys = [Line2D([], [], color=plain, lw=1.1), Line2D([], [], color=bright, lw=2.2)]
        axes.legend(
            keys, legend, loc="upper center", bbox_to_anchor=(0.5, 0), ncols=2, frameon=False
        )
        file, kind = io.BytesIO(), path.suffix[1:].lower()
        figure.savefig(file, format=kind, dpi=150, bbox_inches="tight", metadata={"Date": None})
    write_atomically(path, file.getvalue())


def _label(name: Hashable) -> str:
    printable = "".join(c if c.isprintable() else repr(c)[1:-1] for c in str(name))
    return textwrap.fill(printable, _LABEL_WIDTH, max_lines=3, placeholder="…")


def _layout(graph: PDAG, spacing: float) -> Array:
    """Each vertex's place in inches around (0, 0), with near ones about `spacing` apart."""
    n = graph.n_vertices
    if n < 2:
        return np.zeros((n, 2))
    skeleton: nx.Graph[int] = nx.empty_graph(n)
    skeleton.add_edges_from([*graph.arc_array().tolist(), *graph.edge_array().tolist()])
    hops = nx.floyd_warshall_numpy(skeleton)
    # The default distance between components would shrink each of them to a dot.
    hops[np.isinf(hops)] = hops[np.isfinite(hops)].max() * 0.6 + 1
    found = nx.kamada_kawai_layout(skeleton, dist={u: dict(enumerate(hops[u])) for u in range(n)})
    places = np.array([found[v] for v in range(n)])
    places = places @ np.linalg.svd(places, full_matrices=False).Vh.T  # the long side lies flat
    gaps = np.linalg.norm(places[:, None] - places, axis=2)[np.triu_indices(n, 1)]
    places *= min(spacing / max(gaps.min(), 1e-9), _MAX_INCHES / np.ptp(places, axis=0).max())
    return np.asarray(places - (places.min(axis=0) + places.max(axis=0)) / 2)


def _bend(places: Array, reach: Array, u: int, v: int) -> float:
    """The slightest curvature with which an edge stays out of `reach` of the other vertices."""
    others, (dx, dy) = np.delete(np.arange(len(places)), [u, v]), places[v] - places[u]
    t = np.linspace(0, 1, 60)[:, None]

    def clearance(bend: float) -> float:
        curve = places[u] + t * (dx, dy) + 2 * t * (1 - t) * bend * np.array([dy, -dx])
        away = np.abs(curve[:, None] - places[others]) / reach[others]
        return float(away.max(axis=2).min(initial=1))

    return max((0, 0.12, -0.12, 0.25, -0.25, 0.45, -0.45), key=clearance)
