"""A second way to count extensions, to judge by. It shares no code with `algorithms/count`.

This is clique picking as published (Wienöbst, Bannach and Liśkiewicz, 2023; Sharma, 2023), on
plain sets. Each clique is credited with the DAGs that it can start and no higher clique can.
"""

from collections.abc import Iterable, Iterator
from functools import cache
from heapq import heappop, heappush
from math import factorial, prod

from pdagbench.algorithms.dispatch import meek_closure
from pdagbench.algorithms.graph.pdag import PDAG

type Vertices = frozenset[int]
type Links = dict[int, set[int]]


class Recount:
    """For a graph that has an extension. Vertices are positions."""

    def __init__(self, graph: PDAG) -> None:
        closure = meek_closure(graph)
        self.edges = [(u, v) for u, v in closure.edge_array().tolist()]
        self._adjacent = _links([*self.edges, *((v, u) for u, v in self.edges)])
        buckets = list(_components(frozenset(self._adjacent), self._adjacent))
        self._bucket = {v: bucket for bucket in buckets for v in bucket}
        self._arcs = [
            (u, v) for u, v in closure.arc_array().tolist() if v in self._bucket.get(u, ())
        ]
        for u, v in self._arcs:
            self._adjacent[u].add(v)
            self._adjacent[v].add(u)
        self._counter = _Counter(self._adjacent, self._arcs)
        self.total = prod(map(self._counter.count, buckets))

    def share(self, u: int, v: int) -> tuple[int, int]:
        """The share of u → v, for one of `edges`, as a numerator and a denominator."""
        with_arc = _Counter(self._adjacent, [*self._arcs, (u, v)])
        return with_arc.count(self._bucket[u]), self._counter.count(self._bucket[u])


class _Counter:
    def __init__(self, adjacent: Links, arcs: list[tuple[int, int]]) -> None:
        self._adjacent, self._parents = adjacent, _links((v, u) for u, v in arcs)
        self._related = _links([*arcs, *((v, u) for u, v in arcs)])
        self.count, self._orders = cache(self._count), cache(self._count_orders)

    def _count(self, vertices: Vertices) -> int:
        """The ways to direct a connected chordal graph with no cycle and no v-structure."""
        cliques, parent = _clique_tree(vertices, self._adjacent)
        around: list[list[int]] = [[] for _ in cliques]
        for k, p in parent.items():
            around[k].append(p)
            around[p].append(k)

        # For a step from a clique to the next: the ways to direct all beyond, if it comes later.
        beyond: dict[tuple[int, int], int] = {}
        for i, j in [(p, k) for k, p in reversed(parent.items())] + list(parent.items()):
            separator, piece, ways, steps = cliques[i] & cliques[j], set[int](), 1, [(i, j)]
            for before, k in steps:
                piece |= cliques[k]
                for following in around[k]:
                    if following == before:
                        continue
                    if separator < cliques[k] & cliques[following]:
                        steps.append((k, following))
                    else:
                        ways *= beyond[k, following]
            rest = frozenset(piece - separator)
            beyond[i, j] = 0 if self._enters(rest, separator) else ways * self.count(rest)

        total, claimed = 0, [list[Vertices]() for _ in cliques]
        for k, clique in enumerate(cliques):
            if k in parent:
                separator = clique & cliques[parent[k]]
                claimed[k] = [*(x for x in claimed[parent[k]] if x < separator), separator]
            if ways := prod(beyond[k, following] for following in around[k]):
                total += ways * self._unclaimed([*claimed[k], clique])
        return total

    def _unclaimed(self, nested: list[Vertices]) -> int:
        """The orders of the last of some nested sets that start with none of the others."""
        found: dict[Vertices, int] = {}
        for whole in nested:
            found[whole] = self._orders(whole) - sum(
                ways * self._orders(whole - start)
                for start, ways in found.items()
                if not self._enters(whole - start, start)
            )
        return found[nested[-1]]

    def _count_orders(self, vertices: Vertices) -> int:
        groups = list(_components(vertices, self._related))
        if len(groups) == 1 < len(vertices):
            first = [v for v in vertices if not self._enters(vertices, (v,))]
            return sum(self._orders(vertices - {v}) for v in first)
        merges = factorial(len(vertices)) // prod(factorial(len(group)) for group in groups)
        return merges * prod(self._orders(group) for group in groups if len(group) > 1)

    def _enters(self, tails: Vertices, heads: Iterable[int]) -> bool:
        return any(v in self._parents and self._parents[v] & tails for v in heads)


def _clique_tree(vertices: Vertices, adjacent: Links) -> tuple[list[Vertices], dict[int, int]]:
    """The maximal cliques, and the parent of each but the first, by maximum cardinality search."""
    earlier: dict[int, list[int]] = {v: [] for v in vertices}
    cliques: list[set[int]] = []
    parent: dict[int, int] = {}
    home: dict[int, int] = {}
    latest: dict[Vertices, int] = {}  # cliques on one separator form a chain, not a wide star
    queue = [(0, min(vertices))]
    while queue:
        if (v := heappop(queue)[1]) in home:
            continue
        if not cliques or cliques[-1] != set(earlier[v]):
            if separator := frozenset(earlier[v]):
                parent[len(cliques)] = latest.get(separator, home[earlier[v][-1]])
                latest[separator] = len(cliques)
            cliques.append(set(separator))
        cliques[-1].add(v)
        home[v] = len(cliques) - 1
        for u in adjacent[v] & vertices:
            if u not in home:
                earlier[u].append(v)
                heappush(queue, (-len(earlier[u]), u))
    return list(map(frozenset, cliques)), parent


def _components(vertices: Vertices, links: Links) -> Iterator[Vertices]:
    left = set(vertices)
    while left:
        found = [left.pop()]
        for v in found:
            reached = left.intersection(links.get(v, ()))
            left -= reached
            found += reached
        yield frozenset(found)


def _links(pairs: Iterable[tuple[int, int]]) -> Links:
    links: Links = {}
    for u, v in pairs:
        links.setdefault(u, set()).add(v)
    return links
