"""Which arcs of a DAG are compelled: its CPDAG, and the Meek closure through one extension.

The closure follows Luttermann, Wienöbst and Liśkiewicz (2023). Vertices here go by their rank in
a topological order of the DAG, so every list of parents is sorted by time.
"""

from typing import NamedTuple

import numpy as np

from pdagbench.algorithms.compiled import kernel, loop, part, routine, signed, unsigned, view
from pdagbench.algorithms.graph.layout import (
    FORWARD,
    NONE,
    UNDIRECTED,
    Array,
    accumulate,
    append,
    is_subset,
)


class _Dag(NamedTuple):
    begin: Array  # of each vertex's parents in `tail`
    tail: Array
    edge: Array  # the row of `pairs` behind each entry of `tail`
    free: Array  # where each vertex's reversible parents begin; the compelled ones come first


class _Known(NamedTuple):
    """The arcs that the closure has within the components of the CPDAG."""

    tail: Array  # ascending, from each vertex's `begin` on
    size: Array
    fixed: Array  # for each parent of the vertex at hand: 0, _FIXED or _IMPLIED
    child: Array  # the latest vertex that each vertex was a reversible parent of
    exposed: Array  # for each vertex, the parent that `_latest_exposed` found, or NONE


_FIXED, _IMPLIED = 1, 2
_LARGE_CLIQUE = 32  # below this, skipping tests saves less than it costs


@kernel
def essential_marks(pairs: Array, marks: Array, rank: Array) -> Array:
    """The CPDAG of the DAG with these marks and this topological order."""
    dag, essential = _label(pairs, rank), marks.copy()
    for v in range(len(rank)):
        for e in part(dag.edge, dag.free[v], dag.begin[v + 1]):
            essential[e] = UNDIRECTED
    return essential


@kernel
def closed_marks(pairs: Array, marks: Array, rank: Array) -> tuple[Array, int]:
    """The Meek closure, given a topological order of one extension, and the steps. O(Δm)."""
    n, dag = len(rank), _label(pairs, rank)
    closed = np.empty_like(marks)
    for e in range(len(pairs)):
        closed[e] = FORWARD + (rank[pairs[e, 0]] > rank[pairs[e, 1]])
    known = _Known(
        np.empty_like(dag.tail),
        np.zeros(n, np.int32),
        np.empty(n, np.uint8),
        np.full(n, NONE, np.int32),
        np.empty(n, np.int32),
    )
    return closed, n + len(pairs) + _propagate(dag, known, marks, closed)


@routine
def _propagate(dag: _Dag, known: _Known, marks: Array, closed: Array) -> int:
    """Undirect in `closed` the reversible arcs that the arcs of `marks` do not force."""
    steps = 0
    for v in range(len(dag.free)):
        free, end = dag.free[v], dag.begin[v + 1]
        clique, edges = part(dag.tail, free, end), part(dag.edge, free, end)
        for i, p in enumerate(clique):
            known.child[p], known.fixed[p] = v, marks[edges[i]] != UNDIRECTED
        # Rule 1 forces the latest parent that has a parent of its own not adjacent to v. Rules
        # 2 and 4 then force all earlier parents, and rule 4 its later siblings.
        exposed, tests = _latest_exposed(dag, known, v, clique)
        steps, known.exposed[v] = steps + tests, NONE if exposed == NONE else clique[exposed]
        for i in range(len(clique) - 1, exposed, -1):
            p = clique[i]
            if exposed != NONE and not is_subset(
                clique[exposed : exposed + 1], _known_parents(dag, known, p, 0)
            ):
                known.fixed[p] |= _FIXED
            # Rule 2. What an implied parent would add, the parent that implied it has added.
            if known.fixed[p] == _FIXED:
                known_tails = _known_parents(dag, known, p, known.exposed[v] + 1)
                steps += len(known_tails)
                for x in known_tails:
                    known.fixed[x] = _IMPLIED
        count = 0
        for i, p in enumerate(clique):
            forced = (i <= exposed) | (known.fixed[p] != 0)
            known.tail[dag.begin[v] + count] = p
            count += forced
            closed[edges[i]] |= 0 if forced else UNDIRECTED
        known.size[v] = count
    return steps


@loop
def _latest_exposed(dag: _Dag, known: _Known, v: int, clique: Array) -> tuple[int, int]:
    """The last index in `clique` of a vertex with a known parent outside it, and the tests."""
    # The clique is the latest parent and some of that one's clique. What was not exposed there can
    # only be exposed here by a vertex that has dropped out, so earlier ones need no test.
    first_dropped, settled_after, tests = 0, NONE, 0
    if len(clique) > _LARGE_CLIQUE:
        first_dropped, settled_after = _first_dropped(dag, clique), known.exposed[clique[-1]]
    for i in range(len(clique) - 1, -1, -1):
        p = clique[i]
        if dag.begin[p + 1] - dag.free[p] > i:  # else its parents are just those before it here
            for x in _known_parents(dag, known, p, first_dropped * (p > settled_after)):
                tests += 1
                if known.child[x] != v:
                    return i, tests
    return NONE, tests


@loop
def _first_dropped(dag: _Dag, clique: Array) -> int:
    """The earliest reversible parent of the clique's last vertex that it lacks, or that vertex."""
    latest = clique[-1]
    for i, x in enumerate(part(dag.tail, dag.free[latest], dag.begin[latest + 1])):
        if x != clique[i]:
            return signed(x)
    return signed(latest)


@view
def _known_parents(dag: _Dag, known: _Known, v: int, earliest: int) -> Array:
    """Those from `earliest` on."""
    begin, end = dag.begin[v], dag.begin[v] + known.size[v]
    first = end if earliest else signed(begin)
    while first > begin and known.tail[first - 1] >= earliest:
        first -= 1
    return part(known.tail, first, end)


@kernel
def _label(pairs: Array, rank: Array) -> _Dag:
    """Sort the arcs, and tell compelled from reversible ones as Chickering (1995) does."""
    n, m = len(rank), len(pairs)
    begin, out = np.zeros(n + 2, np.int32), np.zeros(n + 2, np.int32)
    for e in range(m):
        u, v = rank[pairs[e, 0]], rank[pairs[e, 1]]
        out[unsigned(min(u, v) + 2)] += 1
        begin[unsigned(max(u, v) + 2)] += 1
    accumulate(out)
    accumulate(begin)
    by_tail = np.empty(m, np.int64)
    for e in range(m):
        u, v = rank[pairs[e, 0]], rank[pairs[e, 1]]
        append(by_tail, out, unsigned(min(u, v) + 1), e << 32 | max(u, v))
    tail, edge = np.empty(m, np.uint32), np.empty(m, np.uint32)
    for u in range(n):
        for entry in part(by_tail, out[u], out[u + 1]):
            key = unsigned(entry + 1)
            tail[unsigned(begin[key])] = u
            append(edge, begin, key, entry >> 32)

    # The arcs into v are all compelled, unless its latest parent x is adjacent to the others
    # and x's compelled parents are among them. Then only the arcs from those are.
    free = begin[1 : n + 1].copy()
    for v in range(n):
        mine = part(tail, begin[v], begin[v + 1])
        if len(mine):
            x = mine[-1]
            its, shared = part(tail, begin[x], begin[x + 1]), free[x] - begin[x]
            inherits = shared == 0 or (shared < len(mine) and mine[shared - 1] == its[shared - 1])
            if inherits and is_subset(mine[:-1], its):
                free[v] = begin[v] + shared
    return _Dag(begin, tail, edge, free)
