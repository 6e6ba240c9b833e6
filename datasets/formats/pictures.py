"""Pictures, which are written like any other format but never read."""

from dataclasses import replace
from functools import partial

from pdagbench.algorithms.graph import picture
from pdagbench.algorithms.graph.pdag import PDAG
from pdagbench.datasets.formats.record import Format


def with_legend(format: Format, legend: picture.Legend | None) -> Format:
    """A picture's format with a title and highlights. Other formats have no place for them."""
    if format not in FORMATS:
        return format
    return replace(format, render=partial(_render, kind=format.name, legend=legend))


def _render(graph: PDAG, kind: str, legend: picture.Legend | None = None) -> bytes:
    return picture.draw(graph.vertices, graph.arc_array(), graph.edge_array(), kind, legend)


FORMATS = tuple(
    Format(kind, None, partial(_render, kind=kind), suffixes=(f".{kind}",))
    for kind in ("png", "svg")
)
