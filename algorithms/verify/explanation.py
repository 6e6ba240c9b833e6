"""An obstruction, in words."""

import numpy as np

from pdagbench.algorithms.close.meek_rules import apply_rules
from pdagbench.algorithms.compiled import kernel, signed
from pdagbench.algorithms.graph.layout import (
    NONE,
    Adjacency,
    Array,
    degree,
    neighbours,
    parents,
    parents_and_siblings,
    vertex_count,
)
from pdagbench.algorithms.graph.pdag import PDAG, arrays
from pdagbench.algorithms.verify.checker import SHOWN, listing, orientation_fault
from pdagbench.algorithms.verify.witness import ALWAYS_MINIMAL

_LINKS = ("<-", "-", "->")  # to a parent, a sibling and a child
_FAILS = "adds a v-structure or a directed cycle"


def explain(obstruction: PDAG) -> str:
    """Say why a graph from `witness.obstruction` has no extension."""
    if cycle := orientation_fault(obstruction, obstruction):
        return f"the graph has the {cycle}"
    n, arcs = obstruction.n_vertices, listing([f"{u} -> {v}" for u, v in obstruction.arcs], ", ")
    subject = f"the arcs {arcs}" if obstruction.n_arcs > 1 else f"the arc {arcs}"
    given = f"given {subject}, " if arcs else ""
    if ring := _chordless_cycle(obstruction):
        return f"{given if n >= SHOWN else ''}any direction of the chordless cycle {ring} {_FAILS}"
    vertices = listing(list(obstruction.vertices), ", ")
    if n <= ALWAYS_MINIMAL:
        closed, _, _ = apply_rules(obstruction)
        if fault := orientation_fault(obstruction, closed):
            force = "force" if obstruction.n_arcs > 1 else "forces"
            return f"among {vertices}, {subject} {force} the {fault}"
    return f"{given}any direction of the edges among {vertices} {_FAILS}"


def _chordless_cycle(graph: PDAG) -> str | None:
    """The graph written out as a ring, if its skeleton is one."""
    names, (vertices, links) = graph.vertices, _ring(arrays(graph).adjacency)
    if len(names) < 4 or len(vertices) < len(names):
        return None
    steps = [
        f"{names[v]} {_LINKS[i]}" for v, i in zip(vertices.tolist(), links.tolist(), strict=True)
    ]
    return listing([*steps, names[0]], " ")


@kernel
def _ring(g: Adjacency) -> tuple[Array, Array]:
    """The walk from vertex 0 through vertices of degree two, with the link on from each."""
    vertices, links = np.empty(vertex_count(g), np.uint32), np.empty(vertex_count(g), np.uint8)
    previous, v, size = NONE, 0, 0
    while (v or not size) and degree(g, v) == 2:
        i = int(neighbours(g, v)[0] == previous)
        vertices[size] = v
        links[size] = int(i >= len(parents(g, v))) + int(i >= len(parents_and_siblings(g, v)))
        previous, v, size = v, signed(neighbours(g, v)[i]), size + 1
    return vertices[:size], links[:size]
