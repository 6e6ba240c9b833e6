"""An obstruction, in words."""

from collections.abc import Hashable

from pdagbench.algorithms.close.meek_rules import apply_rules
from pdagbench.algorithms.graph.layout import NONE, runs_of
from pdagbench.algorithms.graph.pdag import PDAG, arrays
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
    n, g = graph.n_vertices, arrays(graph).adjacency
    if n < 4 or graph.n_arcs + graph.n_edges != n:
        return None
    steps: list[Hashable] = []
    previous, v = NONE, 0
    while v or not steps:
        links = [
            (u, link)
            for link, run in zip(("<-", "-", "->"), runs_of(g, v), strict=True)
            for u in run.tolist()
        ]
        if len(links) != 2:
            return None
        u, link = links[links[0][0] == previous]
        steps.append(f"{graph.vertices[v]} {link}")
        previous, v = v, u
    return listing([*steps, graph.vertices[0]], " ") if len(steps) == n else None
