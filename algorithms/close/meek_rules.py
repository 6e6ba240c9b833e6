"""Meek's four rules, applied edge by edge until none fires. An edge a - b becomes a → b when

1. some x → a is not adjacent to b;
2. a → x → b;
3. a - x → b and a - y → b, for x and y that are not adjacent;
4. a - d → c → b with a - c, for a d that is not adjacent to b.
"""

from typing import NamedTuple

import numpy as np

from pdagbench.algorithms.compiled import kernel, loop, routine, signed, view
from pdagbench.algorithms.extend.lexicographic import mpdag
from pdagbench.algorithms.graph.layout import (
    BACKWARD,
    FORWARD,
    UNDIRECTED,
    Adjacency,
    Array,
    Ranking,
    degree,
    neighbours,
    parents,
    vertex_count,
)
from pdagbench.algorithms.graph.pdag import PDAG, arrays, with_marks
from pdagbench.algorithms.graph.relations import (
    CHILD,
    PARENT,
    SIBLING,
    STRANGER,
    Relations,
    Row,
    count_leading_neighbours,
    inverse,
    new_relations,
    relate,
    relation,
    row,
)


class WorkingCopy(NamedTuple):
    """A graph whose undirected edges can be directed, and undirected again."""

    g: Adjacency  # as it was at the start
    relations: Relations  # as they are now
    in_degree: Array
    edges: Array  # the edges that were undirected at the start, in an order that callers change
    scratch: Array
    steps: Array  # one counter


def apply_rules(graph: PDAG) -> tuple[PDAG, bool, int]:
    """The closure, whether it is free of new v-structures, and the steps. O(Δm²)."""
    pairs, marks, g = arrays(graph)
    closed, sound, steps = _apply_rules(g, pairs, marks, graph.edge_array())
    return with_marks(graph, closed), sound, steps


def close_then_extend(graph: PDAG) -> tuple[PDAG, Ranking]:
    """Section 3.3: the closure, and the ranking that extends it as an MPDAG."""
    closed, sound, steps = apply_rules(graph)
    if not sound:
        return closed, (np.empty(0, np.int32), False, steps)
    rank, extendable, more = mpdag(arrays(closed).adjacency)
    return closed, (rank, extendable, steps + more)


@kernel
def new_copy(g: Adjacency, edges: Array) -> WorkingCopy:
    n = vertex_count(g)
    in_degree = np.empty(n, np.int32)
    for v in range(n):
        in_degree[v] = len(parents(g, v))
    scratch = np.empty(n, np.uint32)
    return WorkingCopy(g, new_relations(g), in_degree, edges, scratch, np.zeros(1, np.int64))


@loop
def row_of(work: WorkingCopy, v: int) -> Row:
    return row(work.relations, work.g, signed(v))


@routine
def set_edge(work: WorkingCopy, a: int, b: int, kind: int) -> None:
    """Make the sibling b a CHILD of a, or that child a SIBLING again."""
    relate(row_of(work, a), b, kind)
    relate(row_of(work, b), a, inverse(kind))
    work.in_degree[b] += 1 if kind == CHILD else -1


@routine
def close(work: WorkingCopy, undirected: int) -> int:
    """Apply the rules to the first `undirected` edges. Returns how many stay undirected.

    Those come first in `edges` afterwards, and the others follow as (tail, head).
    """
    edges, thorough = work.edges, False
    while True:
        before, e = undirected, 0
        while e < undirected:
            a, b = edges[e, 0], edges[e, 1]
            if not _is_forced(work, a, b, thorough):
                a, b = b, a
                if not _is_forced(work, a, b, thorough):
                    e += 1
                    continue
            set_edge(work, a, b, CHILD)
            undirected -= 1
            edges[e, 0], edges[e, 1] = edges[undirected, 0], edges[undirected, 1]
            edges[undirected, 0], edges[undirected, 1] = a, b
        if thorough and undirected == before:
            return undirected
        thorough = undirected == before  # rules 3 and 4 cost more, so they wait their turn


@kernel
def _apply_rules(g: Adjacency, pairs: Array, marks: Array, edges: Array) -> tuple[Array, bool, int]:
    work = new_copy(g, edges)
    undirected = close(work, len(work.edges))
    sound = True
    for e in range(undirected, len(work.edges)):
        # Had b another parent that is not adjacent to a, rule 1 would ask for b → a.
        a, b = work.edges[e, 0], work.edges[e, 1]
        if _shared_parents(work, b, a) < work.in_degree[b] - 1:
            sound = False
            break
    closed = marks.copy()
    for e in range(len(marks)):
        if marks[e] == UNDIRECTED and undirected < len(work.edges):
            kind = relation(row_of(work, pairs[e, 0]), pairs[e, 1])
            closed[e] = FORWARD if kind == CHILD else BACKWARD if kind == PARENT else UNDIRECTED
    return closed, sound, work.steps[0]


@routine
def _is_forced(work: WorkingCopy, a: int, b: int, thorough: bool) -> bool:
    """Whether rule 1 or 2 demands a → b or, if `thorough`, rule 3 or 4."""
    work.steps[0] += 1
    if thorough:
        return bool(work.in_degree[b]) and _by_rule_3_or_4(work, a, b)
    if work.in_degree[b] and _has_common(work, a, CHILD, b, PARENT, b):
        return True
    return bool(work.in_degree[a] and _shared_parents(work, a, b) < work.in_degree[a])


@loop
def _by_rule_3_or_4(work: WorkingCopy, a: int, b: int) -> bool:
    of_a, of_b, count = row_of(work, a), row_of(work, b), 0
    for c in _shorter_list(work, a, b):
        if relation(of_a, c) == SIBLING and relation(of_b, c) == PARENT:
            work.steps[0] += count
            if count_leading_neighbours(row_of(work, c), work.scratch[:count]) < count:
                return True
            if _has_common(work, a, SIBLING, signed(c), PARENT, b):
                return True
            work.scratch[count] = c
            count += 1
    return False


@routine
def _has_common(work: WorkingCopy, u: int, to_u: int, v: int, to_v: int, outsider: int) -> bool:
    """Whether a vertex has these relations to u and v, and none to `outsider` unless that is v."""
    of_u, of_v, of_outsider = row_of(work, u), row_of(work, v), row_of(work, outsider)
    for x in _shorter_list(work, u, v):
        is_common = relation(of_u, x) == to_u and relation(of_v, x) == to_v
        if is_common and (outsider == v or relation(of_outsider, x) == STRANGER):
            return True
    return False


@routine
def _shared_parents(work: WorkingCopy, a: int, b: int) -> int:
    """How many parents of a are adjacent to b."""
    of_a, of_b, count = row_of(work, a), row_of(work, b), 0
    for x in _shorter_list(work, a, b):
        count += (relation(of_a, x) == PARENT) & (relation(of_b, x) != STRANGER)
    return count


@view
def _shorter_list(work: WorkingCopy, u: int, v: int) -> Array:
    """A list that holds all common neighbours. Each entry is counted as a step."""
    shorter = neighbours(work.g, u if degree(work.g, u) <= degree(work.g, v) else v)
    work.steps[0] += len(shorter)
    return shorter
