"""An obstruction, in words."""

from collections.abc import Hashable

import numpy as np

from pdagbench.algorithms.close.meek_rules import apply_rules
from pdagbench.algorithms.graph.pdag import (
    PDAG,
    arrays,
)
from pdagbench.algorithms.verify.checker import listing, orientation_fault
from pdagbench.algorithms.verify.witness import ALWAYS_MINIMAL


def explain(obstruction: PDAG) -> str:
    """Say why a graph from `witness.obstruction` has no extension."""
    if cycle := orientation_fault(obstruction, obstruction):
        return f"the graph has the {cycle}"
    if ring := _chordless_cycle(obstruction):
        return f"any direction of the chordless cycle {ring} adds a v-structure or a directed cycle"
    vertices = listing(list(obstruction.vertices), ", ")
    if obstruction.n_vertices <= ALWAYS_MINIMAL:
        closed, _, _ = apply_rules(obstruction)
        if fault := orientation_fault(obstruction, closed):
            arcs = listing([f"{u} -> {v}" for u, v in obstruction.arcs], ", ")
            subject = (
                f"the arcs {arcs} force" if obstruction.n_arcs > 1 else f"the arc {arcs} forces"
            )
            return f"among {vertices}, {subject} the {fault}"
    return f"any direction of the edges among {vertices} adds a v-structure or a directed cycle"


def _chordless_cycle(graph: PDAG) -> str | None:
    """The graph written out as a ring, if its skeleton is one."""
    n, (start, adjacent) = graph.n_vertices, arrays(graph).adjacency
    if n < 4 or (np.diff(start[::3]) != 2).any():
        return None
    runs, ends = start.tolist(), adjacent.tolist()
    steps: list[Hashable] = []
    previous, v = ends[1], 0
    while v or not steps:
        slot = 2 * v + (ends[2 * v] == previous)
        link = "<-" if slot < runs[3 * v + 1] else "-" if slot < runs[3 * v + 2] else "->"
        steps.append(f"{graph.vertices[v]} {link}")
        previous, v = v, ends[slot]
    return listing([*steps, graph.vertices[0]], " ") if len(steps) == n else None
