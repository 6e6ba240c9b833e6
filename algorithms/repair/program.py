"""The fewest faults of one region, as an integer program.

Each edge has a 0/1 variable, which is 1 against the direction in which the input lists it. Each
pair of arcs that would be a new v-structure has one too. Directed cycles are ruled out as they
turn up in solutions.
"""

import math
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from itertools import combinations, pairwise
from time import monotonic
from typing import Any, NamedTuple

import numpy as np

from pdagbench.algorithms.errors import MachineError
from pdagbench.algorithms.graph.layout import BACKWARD, FORWARD, UNDIRECTED

type Arc = tuple[int, int]

# A region with more pairs of touching edges, or more faults in its greedy order, is not tried:
# the program would take seconds to set up, or its proof would be far beyond the default budget.
MAX_PAIRS, MAX_FAULTS = 200_000, 1_000
_SOLVED, _OUT_OF_TIME = 0, 1


class Region(NamedTuple):
    order: list[int]  # its vertices, in the best order known
    faults: int  # of that order
    edges: list[tuple[int, int, int, int]]  # each as its pair, its mark and the marks allowed
    neighbours: Callable[[int], Collection[int]]  # in the whole graph


class Solution(NamedTuple):
    lower_bound: int
    arcs: list[Arc] | None  # acyclic, with that many faults; None unless they beat the order


def solve(region: Region, deadline: float) -> Solution:
    """Edges from outside count as the region's, but what they cause at their other end does not."""
    program, bound = _Program(region), 1
    program.forbid_cycles(_likely_cycles(region, program.collider), deadline)
    while (seconds := deadline - monotonic()) > 0:
        result = program.solve(seconds)
        if result.status not in (_SOLVED, _OUT_OF_TIME):
            raise MachineError(f"SciPy's solver has failed: {result.message}")
        proven = result.fun if result.status == _SOLVED else result.mip_dual_bound
        bound = max(bound, math.ceil(max(proven or 0, 0) - 1e-4))
        if result.status == _OUT_OF_TIME or bound == region.faults:
            break
        arcs = [arc for arc, (e, value) in program.literal.items() if round(result.x[e]) == value]
        if not program.forbid_cycles(_short_cycles(arcs), deadline):
            return Solution(bound, arcs)
    return Solution(bound, None)


class _Program:
    def __init__(self, region: Region) -> None:
        self.literal: dict[Arc, tuple[int, int]] = {}  # the variable and its value for this arc
        self.cost: list[int] = []
        self.range: list[tuple[int, int]] = []
        self.rows: list[tuple[Counter[int], int]] = []  # factors, and a limit on their sum
        self.collider: dict[tuple[int, int, int], int] = {}
        tails: dict[int, list[int]] = {v: [] for v in region.order}
        given = set()
        for e, (u, v, mark, allowed) in enumerate(region.edges):
            listed, against = (BACKWARD, FORWARD) if mark == BACKWARD else (FORWARD, BACKWARD)
            if mark == BACKWARD:
                u, v = v, u
            self.literal[u, v], self.literal[v, u] = (e, 0), (e, 1)
            self.cost.append(int(mark != UNDIRECTED))
            self.range.append((int(allowed == against), int(allowed != listed)))
            if mark != UNDIRECTED:
                given.add((u, v))
            for tail, head in (u, v), (v, u):
                tails.get(head, []).append(tail)
        for v, near in tails.items():
            for u, w in combinations(near, 2):
                if not ({(u, v), (w, v)} <= given or w in region.neighbours(u)):
                    self._add_collider(u, v, w)

    def solve(self, seconds: float) -> Any:
        from scipy.optimize import Bounds, LinearConstraint, milp
        from scipy.sparse import csr_array

        sums = [row for row, _ in self.rows]
        matrix = csr_array(
            (
                [float(factor) for row in sums for factor in row.values()],
                np.array([variable for row in sums for variable in row], np.int32),
                np.cumsum([0, *map(len, sums)], dtype=np.int32),
            ),
            shape=(len(sums), len(self.cost)),
        )
        return milp(
            self.cost,
            integrality=1,
            bounds=Bounds(*zip(*self.range, strict=True)),
            constraints=LinearConstraint(matrix, ub=[most for _, most in self.rows]),
            options={"time_limit": seconds, "mip_rel_gap": 0},
        )

    def forbid_cycles(self, rings: Iterable[list[int]], deadline: float) -> bool:
        """Returns whether there was any."""
        before = len(self.rows)
        for ring in rings:
            self._forbid_cycle(ring)
            if monotonic() > deadline:
                break
        return len(self.rows) > before

    def _forbid_cycle(self, ring: list[int]) -> None:
        """Neither way round. If it has no chord, it also has a collider, which may be a fault."""
        for way in ring, ring[::-1]:
            self._not_all(pairwise([*way, way[0]]))
        # Implied, but without it half an arc each way would satisfy the relaxation at no cost.
        with suppress(KeyError):
            triples = zip(ring, ring[1:] + ring[:1], ring[2:] + ring[:2], strict=True)
            self.rows.append((Counter({self.collider[triple]: -1 for triple in triples}), -1))

    def _add_collider(self, u: int, v: int, w: int) -> None:
        self.collider[u, v, w] = self.collider[w, v, u] = fault = len(self.cost)
        self.cost.append(1)
        self.range.append((0, 1))
        self._not_all([(u, v), (w, v)])
        self.rows[-1][0][fault] = -1

    def _not_all(self, arcs: Iterable[Arc]) -> None:
        literals = [self.literal[arc] for arc in arcs]
        row = Counter({e: 1 if value else -1 for e, value in literals})
        self.rows.append((row, sum(value for _, value in literals) - 1))


def _likely_cycles(region: Region, faults: Collection[tuple[int, int, int]]) -> Iterator[list[int]]:
    """The triangles, and the cycles that the best order has paid to break."""
    import networkx as nx

    rank = {v: i for i, v in enumerate(region.order)}
    inner = nx.Graph([(u, v) for u, v, _, _ in region.edges if u in rank and v in rank])
    for v in inner:
        for u, w in combinations([x for x in inner[v] if rank[x] < rank[v]], 2):
            if inner.has_edge(u, w):
                yield [u, v, w]
            elif (u, v, w) in faults:
                around = nx.restricted_view(inner, {v, *inner[v]} - {u, w}, ())
                with suppress(nx.NetworkXNoPath):
                    yield [v, *nx.shortest_path(around, u, w)]


def _short_cycles(arcs: list[Arc]) -> Iterator[list[int]]:
    """Directed cycles, such that each arc that lies on a cycle lies on one of them."""
    import networkx as nx

    digraph, covered = nx.DiGraph(arcs), set[Arc]()
    part = {v: i for i, vs in enumerate(nx.strongly_connected_components(digraph)) for v in vs}
    for u, v in arcs:
        if part[u] == part[v] and (u, v) not in covered:
            ring = nx.shortest_path(digraph, v, u)
            covered.update(pairwise(ring))
            yield ring
