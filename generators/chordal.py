"""Random chordal graphs, on the vertices 1..n."""

import random
from array import array
from collections import defaultdict

import numpy as np
from scipy import sparse

from pdagbench.algorithms.compiled import kernel
from pdagbench.algorithms.graph.layout import Array
from pdagbench.algorithms.graph.pdag import PDAG
from pdagbench.generators.common import numbered, require_count, require_size, stream, valid_seed
from pdagbench.generators.orientations import skeleton

PEO_DENSITY = 0.006  # Edges over n² at k = 2. A larger k gives more.


def subtree_graph(n: int, k: int, *, seed: int) -> PDAG:
    """The intersection graph of n random subtrees, of 1 to 2k - 1 nodes, of a tree on n nodes.

    In the host tree each node hangs off a uniformly chosen earlier one. A subtree grows from a
    uniform node by taking a uniform node of its border.
    """
    return skeleton(subtree_dag(n, k, seed=seed))


def subtree_dag(n: int, k: int, *, seed: int) -> PDAG:
    """An extension of `subtree_graph` with the same arguments, known by construction."""
    require_count("n", n, 1)
    require_count("k", k, 1, n)
    require_size(n, min(n * n, n * k * k) / 2)
    rng = stream(seed)
    nodes = np.arange(n)
    parents = (rng.random_sample(n - 1) * nodes[1:]).astype(np.int64)
    down = sparse.csr_array((np.ones(n - 1, bool), (parents, nodes[1:])), shape=(n, n))
    host = (down + down.T).sorted_indices()
    sizes = np.minimum(rng.randint(1, 2 * k, n, np.int64), n)
    start = np.concatenate(([0], np.cumsum(sizes)))
    members = _grow_subtrees(host.indptr, host.indices, start, rng.random_sample(start[-1]))

    # Two subtrees meet exactly when one holds the top node of the other. All that hold the top
    # of v meet each other there, so making them the parents of v gives no v-structure.
    top = np.minimum.reduceat(members, start[:-1])
    holds = sparse.csr_array((np.ones(len(members), bool), members, start), shape=(n, n))
    is_top_of = sparse.csr_array((np.ones(n, bool), (top, nodes)), shape=(n, n))
    tails, heads = (holds @ is_top_of).nonzero()
    once = (top[tails] < top[heads]) | (tails < heads)
    return numbered(n, np.column_stack((tails[once], heads[once])))


@kernel
def _grow_subtrees(first: Array, neighbours: Array, start: Array, draws: Array) -> Array:
    """The nodes of subtree v, at start[v]:start[v + 1]. Each uses up one draw from [0, 1)."""
    n = len(start) - 1
    members = np.empty(len(draws), np.int64)
    border = np.empty(n, np.int64)
    taken_by = np.full(n, -1)
    for v in range(n):
        border[0] = int(draws[start[v]] * n)
        size = 1
        for slot in range(start[v], start[v + 1]):
            pick = int(draws[slot] * size)
            node = members[slot] = border[pick]
            taken_by[node] = v
            size -= 1
            border[pick] = border[size]
            for other in neighbours[first[node] : first[node + 1]]:
                if taken_by[other] != v:
                    border[size] = other
                    size += 1
    return members


def peo_graph(n: int, k: int, *, seed: int) -> PDAG:
    """A graph in which the lower neighbours of each vertex form a clique.

    From n downwards, a vertex gains uniform lower neighbours until it has a number drawn from
    k // 2 to 2k - 1. Making them a clique snowballs: for k ≥ 2 the edges grow about as n².
    """
    require_count("n", n, 1)
    require_count("k", k, 1, n)
    require_size(n, PEO_DENSITY * n * n if k > 1 else n)
    rng = random.Random(valid_seed(seed))
    inherited: defaultdict[int, set[int]] = defaultdict(set)
    lower_ends, counts = array("I"), np.zeros(n, np.int64)
    for v in range(n - 1, 0, -1):
        lower, target = inherited.pop(v, set()), min(rng.randint(k // 2, 2 * k - 1), v)
        while len(lower) < target:
            lower.add(rng.randrange(v))
        lower_ends.extend(lower)
        counts[v] = len(lower)
        require_size(n, len(lower_ends))
        if lower:
            # The largest comes next, and makes a clique of what it inherits.
            heir = max(lower)
            inherited[heir] |= lower - {heir}
    higher_ends = np.repeat(np.arange(n, dtype=np.uint32), counts)[::-1]
    return numbered(n, edges=np.column_stack((lower_ends, higher_ends)))
