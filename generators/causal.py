"""Graphs with v-structures, as causal discovery meets them."""

import numpy as np

from pdagbench.algorithms.compiled import kernel
from pdagbench.algorithms.errors import GraphError
from pdagbench.algorithms.graph.layout import Array
from pdagbench.algorithms.graph.pdag import PDAG
from pdagbench.generators.common import numbered, require_count, require_share, require_size, stream
from pdagbench.generators.orientations import only_arcs

STEM = 4  # Every `causal_dag` grows from the path 1 → 2 → 3 → 4.
NO_PARENT = -1


def causal_dag(n: int, k: int, v_share: float, scale_free: bool = False, *, seed: int) -> PDAG:
    """A DAG in the order 1..n, with up to k parents each and a set share of v-structures.

    Of the vertices after the first four, exactly the share `v_share` (rounded) are colliders:
    they draw k earlier vertices that are no clique as their parents. Each other vertex draws one
    earlier vertex and takes a clique around it, so it is the collider of no v-structure. Draws
    are uniform, or with `scale_free` favour early vertices as preferential attachment does.
    """
    require_count("n", n, STEM)
    require_count("k", k, 2, n)
    require_share("v_share", v_share)
    require_size(n, n * k)
    rng = stream(seed)
    collider = np.zeros(n, bool)
    collider[STEM:] = rng.permutation(n - STEM) < round(v_share * (n - STEM))
    kernel_seed = int(rng.randint(2**32, dtype=np.int64))
    parents = _draw_parents(collider, int(k), bool(scale_free), kernel_seed)
    heads, slots = np.nonzero(parents != NO_PARENT)
    return numbered(n, np.column_stack((parents[heads, slots], heads)))


@kernel
def _draw_parents(collider: Array, k: int, scale_free: bool, seed: int) -> Array:
    np.random.seed(seed)
    parents = np.full((len(collider), k), NO_PARENT, np.int32)
    parents[1:STEM, 0] = np.arange(STEM - 1)
    for v in range(STEM, len(collider)):
        own = parents[v]
        if not collider[v]:
            anchor = own[0] = _earlier(v, scale_free)
            for slot in range(1, 2 if collider[anchor] else k):
                own[slot] = parents[anchor, slot - 1]
            continue
        apart = False
        while not apart:
            for slot in range(min(k, v)):
                u = _earlier(v, scale_free)
                while u in own[:slot]:
                    u = _earlier(v, scale_free)
                own[slot] = u
                for other in own[:slot]:
                    apart = apart or (u not in parents[other] and other not in parents[u])
    return parents


@kernel
def _earlier(v: int, scale_free: bool) -> int:
    """Squaring gives vertex i an expected degree of order √(n / i), as in Barabási-Albert."""
    draw = np.random.random()
    return int(v * (draw * draw if scale_free else draw))


def as_pdag(dag: PDAG, p: float, *, seed: int) -> PDAG:
    """Keep the arcs of the v-structures, and each other arc with probability p.

    The rest become undirected. `dag` is an extension of the result.
    """
    require_share("p", p)
    if dag.n_edges:
        raise GraphError(f"expected a DAG, got {dag.n_edges:,} undirected edges")
    tails, heads = dag.arc_array().astype(np.int64).T
    by_head = np.argsort(heads, kind="stable")
    start = np.concatenate(([0], np.cumsum(np.bincount(heads, minlength=dag.n_vertices))))
    kept = stream(seed).random_sample(len(heads)) < p
    kept[by_head] |= _in_v_structure(start, tails[by_head])
    return only_arcs(dag, kept)


@kernel
def _in_v_structure(start: Array, parents: Array) -> Array:
    """For each parent of v, at start[v]:start[v + 1]: is another one not adjacent to it?"""
    strangers = np.zeros(len(parents), np.int32)
    slot_of = np.full(len(start), -1)
    for v in range(len(start) - 1):
        for slot in range(start[v], start[v + 1]):
            slot_of[parents[slot]] = slot
            strangers[slot] = start[v + 1] - start[v] - 1
        for slot in range(start[v], start[v + 1]):
            for above in range(start[parents[slot]], start[parents[slot] + 1]):
                other = slot_of[parents[above]]
                if other >= start[v]:
                    strangers[slot] -= 1
                    strangers[other] -= 1
    return strangers > 0


def near_miss(g: PDAG) -> PDAG:
    """Turn the path on the first four vertices into 1 → 2 - 3 ← 4, which has no extension.

    In a PDAG of a `causal_dag`, 1 → 2 - 3 → 4 has one. The flipped arc closes no cycle, and
    every other vertex can be eliminated before it matters.
    """
    arcs, edges = g.arc_array(), g.edge_array()
    stem_arcs, stem_edges = arcs.max(axis=1) < STEM, edges.max(axis=1) < STEM
    stem = np.sort(np.vstack((arcs[stem_arcs], edges[stem_edges]))).tolist()
    if sorted(stem) != [[0, 1], [1, 2], [2, 3]]:
        raise GraphError("the first four vertices must form a path, as in a causal_dag")
    return PDAG.from_arrays(
        g.vertices,
        np.vstack((arcs[~stem_arcs], [[0, 1], [3, 2]])),
        np.vstack((edges[~stem_edges], [[1, 2]])),
    )
