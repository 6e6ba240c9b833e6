"""A small part of a graph that shows why the whole has no extension.

An extension of a graph extends each induced subgraph too. So a subgraph with none is a proof,
and it can be shrunk by dropping vertices for as long as it stays one.
"""

import numpy as np

from pdagbench.algorithms.auto import eliminate
from pdagbench.algorithms.graph import PDAG
from pdagbench.algorithms.layout import NONE, Array

ALWAYS_MINIMAL = 100
# Larger witnesses get a budget of vertices and edges handled, worth about half a second. It is
# not a time, so that the witness is the same on every machine.
_BUDGET = 15_000_000
_COST_OF_A_TRY = 2_000


def stuck_vertices(graph: PDAG) -> Array | None:
    """The positions that remain when no potential sink does; None if the graph is extendable."""
    rank, extendable, _ = eliminate(graph)
    return None if extendable else np.flatnonzero(rank == NONE)


def obstruction(graph: PDAG) -> PDAG | None:
    """An induced subgraph without an extension, if any. Up to 100 vertices, it needs them all."""
    kept = stuck_vertices(graph)
    if kept is None:
        return None
    core = graph._induced(kept)
    budget, block = _BUDGET + 4 * len(core._marks), len(kept)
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
            budget -= len(kept) + len(core._marks) + _COST_OF_A_TRY
            stuck = stuck_vertices(core._induced(rest))
            if stuck is not None:
                kept, core = kept[rest[stuck]], core._induced(rest[stuck])
    return PDAG(tuple(map(graph._names.__getitem__, kept.tolist())), core._pairs, core._marks)
