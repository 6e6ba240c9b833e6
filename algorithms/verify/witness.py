"""A small part of a graph that shows why the whole has no extension.

An extension of a graph extends each induced subgraph too. So a subgraph with none is a proof,
and it can be shrunk by dropping vertices for as long as it stays one.
"""

import numpy as np

from pdagbench.algorithms.extend.auto.routes import eliminate
from pdagbench.algorithms.graph.layout import NONE, Array
from pdagbench.algorithms.graph.pdag import (
    PDAG,
    arrays,
    induced,
)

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
    core = induced(graph, kept)
    budget, block = _BUDGET + 4 * len(arrays(core).marks), len(kept)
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
            budget -= len(kept) + len(arrays(core).marks) + _COST_OF_A_TRY
            stuck = stuck_vertices(induced(core, rest))
            if stuck is not None:
                kept, core = kept[rest[stuck]], induced(core, rest[stuck])
    return PDAG(
        tuple(map(graph.vertices.__getitem__, kept.tolist())),
        arrays(core).pairs,
        arrays(core).marks,
    )
