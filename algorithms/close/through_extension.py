"""The Meek closure, found through one extension."""

from typing import NamedTuple

from pdagbench.algorithms.close.compelled import closed_marks
from pdagbench.algorithms.extend.auto.routes import auto
from pdagbench.algorithms.graph.layout import Array
from pdagbench.algorithms.graph.pdag import PDAG, arrays


class Closure(NamedTuple):
    marks: Array | None  # None if there is no extension
    rank: Array  # a topological order of the extension
    steps: int


def closure_of(graph: PDAG) -> Closure:
    """O(Δm)."""
    rank, extendable, steps = auto(graph)
    if not extendable:
        return Closure(None, rank, steps)
    pairs, marks, _ = arrays(graph)
    # Each of Meek's rules starts from an arc.
    closed, more = closed_marks(pairs, marks, rank) if graph.n_arcs else (marks, 0)
    return Closure(closed, rank, steps + more)
