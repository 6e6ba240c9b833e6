"""A small part of a graph that shows why the whole has no extension.

An extension of a graph extends each induced subgraph too. So a subgraph with none is a proof,
and it can be shrunk by dropping vertices for as long as it stays one.
"""

import numpy as np

from pdagbench.algorithms.extend.auto.routes import eliminate
from pdagbench.algorithms.graph.layout import NONE, Array
from pdagbench.algorithms.graph.pdag import PDAG, arrays, induced, marks_of, with_names
from pdagbench.algorithms.verify.seeds import SMALL, grow_set, short_cycle, starts

ALWAYS_MINIMAL = 100
# Larger witnesses get a budget of vertices and edges handled. It is not a time, so that the
# witness is the same on every machine.
_BUDGET = 15_000_000
_COST_OF_A_TRY = 2_000


def stuck_vertices(graph: PDAG) -> Array | None:
    """The positions that remain when no potential sink does; None if the graph is extendable."""
    rank, extendable, _ = eliminate(graph)
    return None if extendable else np.flatnonzero(rank == NONE)


def obstruction(graph: PDAG) -> PDAG | None:
    """An induced subgraph without an extension, if any. Up to 100 vertices, it needs them all."""
    rank, extendable, _ = eliminate(graph)
    if extendable:
        return None
    kept = np.sort(_seed(graph, rank == NONE))
    core = induced(graph, kept)
    budget, block = _BUDGET, len(kept)
    while block > 1:
        # Try to drop halves, then quarters, and in the end single vertices.
        block = max(min(block, len(kept)) // 2, 1)
        candidates = kept
        for first in range(0, len(candidates), block):
            if budget < 0 and len(kept) > ALWAYS_MINIMAL:
                break
            dropped = candidates[first : first + block]
            rest = np.flatnonzero((kept < dropped[0]) | (kept > dropped[-1]))
            if len(rest) == len(kept):
                continue
            budget -= len(kept) + len(marks_of(core)) + _COST_OF_A_TRY
            stuck = stuck_vertices(induced(core, rest))
            if stuck is not None:
                kept, core = kept[rest[stuck]], induced(core, rest[stuck])
    return with_names(core, tuple(map(graph.vertices.__getitem__, kept.tolist())))


def _seed(graph: PDAG, stuck: Array) -> Array:
    """Some stuck vertices that have no extension by themselves: a few, if a search finds them."""
    g = arrays(graph).adjacency
    childless, others = starts(g, stuck)
    if len(found := grow_set(g, stuck, childless, SMALL)):
        return found
    if len(found := short_cycle(g, stuck)):
        return found
    if len(found := grow_set(g, stuck, others, SMALL)):
        return found
    found = grow_set(g, stuck, np.flatnonzero(stuck)[:1].astype(np.uint32), len(stuck))
    # Growing again from the last vertex to join leaves out the way that led to the obstruction.
    return grow_set(g, stuck, found[-1:], len(stuck))
