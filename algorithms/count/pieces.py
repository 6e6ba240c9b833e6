"""The sums that count a bucket's extensions. `docs/counting.md` derives them.

Each node of the tree stands for a *piece*: for its `separator` S, the nodes that hold more than S
and are reached from S through the clique among the node and its parent. The piece of a root is
its whole tree. A piece has a *term* for each of its nodes X: the DAGs in which the vertices of
X − S, the term's *block*, come first.
"""

from typing import NamedTuple

import numpy as np

from pdagbench.algorithms.compiled import kernel, loop, routine
from pdagbench.algorithms.count.tree import Tree, children_of, separator, vertices_of
from pdagbench.algorithms.errors import GraphError
from pdagbench.algorithms.graph.layout import NONE, Array, is_subset

# The limit, in steps of a few nanoseconds. A term, and an arc within its block, cost Python's time.
_STEPS, _STEPS_PER_EDGE, _PYTHON_STEPS = 500_000_000, 500, 100


class TooHardError(GraphError):
    """An exact answer would take more work than the limit allows."""


class Terms(NamedTuple):
    """The pieces follow the tree's `order`. A term comes after the one above it."""

    start: Array  # of each piece's terms; these two go by node, and the others by term
    end: Array
    node: Array
    above: Array  # the term of the node's parent; NONE for the first of a piece
    block_size: Array
    times: Array  # how often it counts: once for a clique, negative for a separator, or not at all
    has_arcs: Array  # within its block


def list_terms(tree: Tree) -> Terms:
    limit = _STEPS + _STEPS_PER_EDGE * len(tree.members)
    terms, steps = _list(tuple(tree), bool(tree.is_arc.any()), limit)
    if steps > limit:
        raise TooHardError(
            "the graph's cliques overlap in too many ways for an exact answer within the limit of"
            f" {limit:,} steps"
        )
    return Terms(*terms)


def block_of(tree: Tree, piece: int, node: int) -> frozenset[int]:
    """The block of a node's term in a piece."""

    def vertices(x: int) -> list[int]:
        return [] if x == NONE else tree.members[tree.first[x] :][: tree.size[x]].tolist()

    known = tree.parent[piece] if tree.is_clique[piece] else piece
    return frozenset(vertices(node)).difference(vertices(known))


@kernel
def _list(fields: tuple[Array, ...], any_arcs: bool, limit: int) -> tuple[tuple[Array, ...], int]:
    tree = Tree(*fields)
    nodes = len(tree.first)
    start, end = np.zeros(nodes, np.int64), np.zeros(nodes, np.int64)
    node, above = np.empty(4 * nodes, np.int32), np.empty(4 * nodes, np.int32)
    sketch = np.zeros(nodes, np.int64)  # a bit for each vertex, which rules out most non-subsets
    for x in range(nodes):
        for v in vertices_of(tree, x):
            sketch[x] |= 1 << v % 63
    count = steps = 0
    for piece in tree.order:
        if count + nodes > len(node):
            node, above = _doubled(node), _doubled(above)
        start[piece] = count
        count, tests = _walk(tree, piece, sketch, node, above, count)
        end[piece] = count
        steps += tests + _PYTHON_STEPS * (count - start[piece])
        if steps > limit:
            break

    block_size, times = np.empty(count, np.int32), np.empty(count, np.int32)
    terms = start, end, node[:count], above[:count], block_size, times, np.zeros(count, np.bool_)
    place = np.zeros(len(tree.begin), np.uint8)
    for piece in range(nodes):
        known = len(vertices_of(tree, separator(tree, piece)))
        for t in range(start[piece], end[piece]):
            block_size[t] = tree.size[node[t]] - known
            times[t] = 1 if tree.is_clique[node[t]] else -len(children_of(tree, node[t]))
        if any_arcs:
            steps += _heed_arcs(tree, Terms(*terms), piece, place, limit - steps)
    return terms, steps


@kernel
def _doubled(values: Array) -> Array:
    longer = np.empty(2 * len(values), np.int32)
    for i in range(len(values)):
        longer[i] = values[i]
    return longer


@loop
def _walk(
    tree: Tree, piece: int, sketch: Array, node: Array, above: Array, count: int
) -> tuple[int, int]:
    """Append a piece's terms. Returns their end, and the steps."""
    s = separator(tree, piece)
    known, bits = vertices_of(tree, s), 0 if s == NONE else sketch[s]
    node[count], above[count] = piece if tree.is_clique[piece] else tree.parent[piece], NONE
    t, count, steps = count, count + 1, 0
    while t < count:
        for child in children_of(tree, node[t]):
            if not tree.is_clique[child]:
                steps += 1
                if tree.size[child] <= len(known):
                    break
                if bits & ~sketch[child] or not is_subset(known, vertices_of(tree, child)):
                    continue
            node[count], above[count] = child, t
            count += 1
        t += 1
    return count, steps


_OUTSIDE, _IN_BLOCK, _IN_SEPARATOR = range(3)


@routine
def _heed_arcs(tree: Tree, terms: Terms, piece: int, place: Array, limit: int) -> int:
    """Strike the terms whose block an arc enters from later vertices. Returns the steps."""
    known, steps = vertices_of(tree, separator(tree, piece)), 0
    for t in range(terms.start[piece], terms.end[piece]):
        if steps > limit:
            break
        vertices, inner, is_possible = vertices_of(tree, terms.node[t]), 0, True
        for v in vertices:
            place[v] = _IN_BLOCK
        for v in known:
            place[v] = _IN_SEPARATOR
        for v in vertices:
            steps += tree.begin[v + 1] - tree.begin[v]
            for slot in range(tree.begin[v], tree.begin[v + 1]):
                if tree.is_arc[slot]:
                    tail = place[tree.members[slot]]
                    if place[v] == _IN_SEPARATOR:
                        is_possible &= tail != _IN_BLOCK
                    elif tail == _OUTSIDE:
                        terms.times[t] = 0
                    else:
                        inner += tail == _IN_BLOCK
        for v in vertices:
            place[v] = _OUTSIDE
        if not is_possible:
            # No DAG has this piece after its separator. Its sum cancels, so any but 0 will do.
            first, end = terms.start[piece], terms.end[piece]
            terms.times[first:end], terms.has_arcs[first:end] = 0, False
            terms.times[first], terms.block_size[first] = 1, 0
            break
        if inner and terms.times[t]:
            terms.has_arcs[t] = True
            steps += _PYTHON_STEPS * (len(vertices) + inner)
    return steps
