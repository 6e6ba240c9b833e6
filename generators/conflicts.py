"""Mistakes of the kind that leave a learned graph without an extension."""

import numpy as np

from pdagbench.algorithms.graph.pdag import PDAG
from pdagbench.generators.common import require_count, stream


def reverse_arcs(g: PDAG, m: int, *, seed: int) -> PDAG:
    """Reverse exactly m uniformly chosen arcs."""
    require_count("m", m, 0, g.n_arcs)
    arcs, turned = g.arc_array(), stream(seed).permutation(g.n_arcs) < m
    return PDAG.from_arrays(
        g.vertices, np.where(turned[:, None], arcs[:, ::-1], arcs), g.edge_array()
    )
