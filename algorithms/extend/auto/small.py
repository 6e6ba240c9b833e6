"""The shortcut of `extend` for a small graph: one kernel call, which is twice as fast there."""

from pdagbench.algorithms.compiled import kernel
from pdagbench.algorithms.extend.auto.sparse import peel_sparse
from pdagbench.algorithms.graph.layout import Array, index


@kernel
def extend_small(n: int, pairs: Array, marks: Array, n_edges: int) -> Array | None:
    """The marks of an extension, or None if the sparse route alone does not find one."""
    _, directed, left, _, _ = peel_sparse(index(n, pairs, marks), pairs, marks, n_edges)
    return None if left else directed
