"""The search for the fewest faults, one region at a time.

A *region* is a strongly connected component, where an undirected edge leads both ways. An arc
between regions belongs to that of its head, and a v-structure to that of its middle. So no fault
counts twice, and the regions' optima add up to a lower bound. They also fit together, unless one
reverses an arc from outside. That arc then counts as leading both ways, and the regions are drawn
again.
"""

from collections.abc import Iterator
from functools import cache
from graphlib import TopologicalSorter
from time import monotonic
from typing import NamedTuple

import numpy as np

from pdagbench.algorithms.extend.kahn import ts
from pdagbench.algorithms.graph.layout import BACKWARD, UNDIRECTED, Array, runs_of
from pdagbench.algorithms.graph.pdag import PDAG, arrays, induced, marks_of, with_marks
from pdagbench.algorithms.repair.bounds import counted_bound
from pdagbench.algorithms.repair.ordering import cheapest_last, sift
from pdagbench.algorithms.repair.program import MAX_FAULTS, MAX_PAIRS, Arc, Region, Solution, solve


class Ordering(NamedTuple):
    rank: Array
    faults: int
    lower_bound: int


def fewest_faults(graph: PDAG, stated: PDAG, seconds: float) -> Ordering:
    """The best order that follows the arcs of `stated`. The solver gets `seconds` in all."""
    rounds = _Rounds(graph, stated, seconds)
    best = rounds.next()
    while best.lower_bound < best.faults and rounds.has_new_regions and rounds.has_time():
        found = rounds.next()
        bound = max(best.lower_bound, found.lower_bound)
        best = (found if found.faults < best.faults else best)._replace(lower_bound=bound)
    if best.lower_bound == best.faults:
        return best
    rank, saved = sift(rounds.g, rounds.must, best.rank, best.faults - best.lower_bound)
    return Ordering(rank, best.faults - saved, best.lower_bound)


class _Rounds:
    def __init__(self, graph: PDAG, stated: PDAG, seconds: float) -> None:
        self.graph, self.allowed = graph, marks_of(stated)
        self.pairs, self.marks, self.g = arrays(graph)
        self.must = arrays(stated).adjacency
        self.leads = np.where(self.allowed == UNDIRECTED, self.marks, self.allowed)
        self.has_new_regions = True
        self.seconds = seconds
        self.solutions: dict[bytes, Solution] = {}
        self.neighbours = cache(lambda v: set(np.concatenate(runs_of(self.g, v)).tolist()))

    def has_time(self) -> bool:
        return self.seconds > 0

    def next(self) -> Ordering:
        """Draw the regions, order each greedily, and let the solver improve on that."""
        self.has_new_regions = False
        region = _regions(with_marks(self.graph, self.leads))
        rank, paid = self._greedy(region)
        faults = np.bincount(region, paid).astype(np.int64)
        # What left a region at no cost before its first fault are potential sinks: they stay last.
        last_paid = np.full(len(faults), -1)
        np.maximum.at(last_paid, region[paid > 0], rank[paid > 0])
        stuck, bound = rank <= last_paid[region], np.minimum(faults, 1)
        wanted = (faults > bound) & (faults <= MAX_FAULTS)
        for r, vertices, edges in self._programs(region, stuck, wanted):
            if not self.has_time():
                break
            order = vertices[np.argsort(rank[vertices])]
            bound[r], arcs = self._solve(order, int(faults[r]), edges)
            if arcs is None:
                continue
            inside = set(order.tolist())
            turned = [e for e, arc in zip(edges, arcs, strict=True) if arc[1] not in inside]
            if turned:
                self.leads[turned], self.has_new_regions = UNDIRECTED, True
            else:
                rank[[v for v in _sorted(arcs) if v in inside]] = rank[order]
                faults[r] = bound[r]
        is_open = bound < faults
        if is_open.any():
            rest = induced(self.graph, np.flatnonzero(stuck & is_open[region]))
            extra = max(counted_bound(rest) - bound[is_open].sum(), 0)
            return Ordering(rank, int(faults.sum()), int(bound.sum() + extra))
        return Ordering(rank, int(faults.sum()), int(bound.sum()))

    def _greedy(self, region: Array) -> tuple[Array, Array]:
        """The better of two orders for each region. On a near-DAG they differ up to ninefold."""
        thrifty, loyal = (cheapest_last(self.g, self.must, region, flag) for flag in (False, True))
        is_loyal = (np.bincount(region, loyal[1] - thrifty[1]) < 0)[region]
        return np.where(is_loyal, loyal[0], thrifty[0]), np.where(is_loyal, loyal[1], thrifty[1])

    def _programs(
        self, region: Array, stuck: Array, wanted: Array
    ) -> Iterator[tuple[int, Array, Array]]:
        """Each wanted region that the solver can take, smallest first, with vertices and edges."""
        u, v = self.pairs.T
        tail, head = np.where(self.leads == BACKWARD, (v, u), (u, v))
        inner = region[tail] == region[head]
        edges = np.flatnonzero(stuck[head] & (stuck[tail] | ~inner))
        degree = np.bincount(np.r_[head[edges], tail[edges[inner[edges]]]], minlength=len(region))
        size = np.bincount(region, degree * degree / 2)
        chosen = np.flatnonzero(wanted & (size <= MAX_PAIRS))
        chosen = chosen[np.argsort(size[chosen], kind="stable")]
        vertices = np.flatnonzero(stuck)
        groups = _groups(vertices, region[vertices], chosen)
        return zip(chosen, groups, _groups(edges, region[head[edges]], chosen), strict=True)

    def _solve(self, order: Array, faults: int, edges: Array) -> Solution:
        key = order.tobytes() + edges.tobytes()
        if key not in self.solutions:
            begin = monotonic()
            rows = np.c_[self.pairs[edges], self.marks[edges], self.allowed[edges]].tolist()
            region = Region(order.tolist(), faults, rows, self.neighbours)
            self.solutions[key] = solve(region, begin + self.seconds)
            self.seconds -= monotonic() - begin
        return self.solutions[key]


def _regions(graph: PDAG) -> Array:
    """Each vertex's region, numbered so that arcs lead to higher ones."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    arcs, edges, n = graph.arc_array(), graph.edge_array(), graph.n_vertices
    tails, heads = np.concatenate((arcs, edges, edges[:, ::-1])).astype(np.int32).T
    links = coo_array((np.ones(len(tails), bool), (tails, heads)), shape=(n, n))
    count, label = connected_components(links, connection="strong")
    between = label[arcs]
    condensed = PDAG.from_arrays(count, between[between[:, 0] != between[:, 1]])
    return np.asarray(ts(arrays(condensed).adjacency)[0][label])


def _groups(items: Array, keys: Array, wanted: Array) -> Iterator[Array]:
    """The items of each wanted key."""
    by_key = np.argsort(keys, kind="stable")
    begins, ends = np.searchsorted(keys[by_key], (wanted, wanted + 1))
    return (items[by_key[begin:end]] for begin, end in zip(begins, ends, strict=True))


def _sorted(arcs: list[Arc]) -> Iterator[int]:
    sorter: TopologicalSorter[int] = TopologicalSorter()
    for tail, head in arcs:
        sorter.add(head, tail)
    return iter(sorter.static_order())
