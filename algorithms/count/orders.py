"""The orders of a block that respect the arcs within it. Counting them is #P-hard.

A *group* is a component of those arcs; different groups interleave freely. *Twins* have the same
parents and children, so only their number matters. A group is counted over its *states*: the sets
of vertices that can come first, with twins taken in a fixed order. A *move* adds one vertex.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import accumulate
from math import factorial, prod
from typing import NamedTuple

import numpy as np

from pdagbench.algorithms.count.pieces import Terms, TooHardError, block_of
from pdagbench.algorithms.count.tree import Tree

MAX_MOVES = 1_000_000  # for a whole graph
_FREE_MOVES = 200  # of each group, so that many easy ones never add up to a refusal


class Group:
    def __init__(self, twins: list[list[int]], parents: dict[int, frozenset[int]], limit: int):
        """`twins` are in a topological order. Raises TooHardError past `limit` moves."""
        self.twins = twins
        self.vertices = [v for kind in twins for v in kind]
        self.offsets = [0, *accumulate(map(len, twins))]  # of each kind in `vertices`
        self.states = [0]  # as bit sets over `vertices`, by rising size
        self.moves: list[tuple[int, int, int]] = []  # (state, next state, kind of twins), sorted
        self._explore(parents, limit)
        self.endings = [0] * (len(self.states) - 1) + [1]  # the ways on from each state
        for source, target, _ in reversed(self.moves):
            self.endings[source] += self.endings[target]
        self.count = self.endings[0] * prod(factorial(len(kind)) for kind in twins)

    def _explore(self, parents: dict[int, frozenset[int]], limit: int) -> None:
        lowest = [1 << offset for offset in self.offsets]
        masks = [lowest[k + 1] - lowest[k] for k in range(len(self.twins))]
        kind_of = {kind[0]: k for k, kind in enumerate(self.twins)}
        needs = [0] * len(masks)
        unlocks: list[list[int]] = [[] for _ in masks]  # the children with none in between
        for k, kind in enumerate(self.twins):
            for p in sorted(kind_of.keys() & parents[kind[0]], reverse=True):
                if not needs[k] & masks[j := kind_of[p]]:
                    needs[k] |= masks[j] | needs[j]
                    unlocks[j].append(k)

        states, moves, number = self.states, self.moves, {0: 0}
        choices = {0: [k for k, need in enumerate(needs) if not need]}
        for source, state in enumerate(states):
            ready = choices.pop(source)
            for k in ready:
                after = state | (state & masks[k]) + lowest[k]
                target = number.setdefault(after, len(states))
                if target == len(states):
                    states.append(after)
                    choices[target] = ready
                    if after & masks[k] == masks[k]:
                        choices[target] = [j for j in ready if j != k]
                        choices[target] += [j for j in unlocks[k] if not needs[j] & ~after]
                moves.append((source, target, k))
            if len(moves) > limit:
                raise TooHardError


class Block(NamedTuple):
    """One with arcs within it."""

    vertices: frozenset[int]
    groups: list[Group]
    orders: int


def blocks_with_arcs(
    tree: Tree, terms: Terms, names: Callable[[list[int]], Sequence[Hashable]]
) -> dict[int, Block]:
    """By term. Terms with the same block share it, as blocks share their groups."""
    wanted = np.flatnonzero(terms.has_arcs)
    if not len(wanted):
        return {}
    pieces = tree.order[np.searchsorted(terms.start[tree.order], wanted, side="right") - 1]
    counter = _Counter(tree, names)
    return {
        t: counter.block(block_of(tree, piece, terms.node[t]))
        for t, piece in zip(wanted.tolist(), pieces.tolist(), strict=True)
    }


class _Counter:
    def __init__(self, tree: Tree, names: Callable[[list[int]], Sequence[Hashable]]) -> None:
        slots = np.flatnonzero(tree.is_arc)
        heads = np.searchsorted(tree.begin, slots, side="right") - 1
        self._parents: dict[int, set[int]] = defaultdict(set)
        self._children: dict[int, set[int]] = defaultdict(set)
        for u, v in zip(tree.members[slots].tolist(), heads.tolist(), strict=True):
            self._parents[v].add(u)
            self._children[u].add(v)
        self._names, self._moves_left = names, MAX_MOVES
        self._blocks: dict[frozenset[int], Block] = {}
        self._groups: dict[frozenset[int], Group] = {}

    def block(self, vertices: frozenset[int]) -> Block:
        if vertices not in self._blocks:
            groups = [self._group(found) for found in self._components(vertices) if len(found) > 1]
            merges = factorial(len(vertices)) // prod(factorial(len(g.vertices)) for g in groups)
            self._blocks[vertices] = Block(vertices, groups, merges * prod(g.count for g in groups))
        return self._blocks[vertices]

    def _components(self, vertices: frozenset[int]) -> Iterator[frozenset[int]]:
        left = set(vertices)
        for root in sorted(vertices):
            if root in left:
                left.remove(root)
                found = [root]
                for v in found:
                    related = left & self._parents[v] | left & self._children[v]
                    left -= related
                    found += related
                yield frozenset(found)

    def _group(self, vertices: frozenset[int]) -> Group:
        if vertices not in self._groups:
            parents = {v: vertices & self._parents[v] for v in sorted(vertices)}
            twins = defaultdict(list)
            for v, before in parents.items():
                twins[before, vertices & self._children[v]].append(v)
            try:
                group = Group(list(twins.values()), parents, self._moves_left + _FREE_MOVES)
            except TooHardError:
                shown = ", ".join(map(repr, self._names(list(parents)[:5])))
                raise TooHardError(
                    f"no exact answer within the limit of {MAX_MOVES:,} moves: {len(vertices)}"
                    f" vertices ({shown}, ...) are all adjacent, and the arcs among them allow"
                    " orders that are too hard to count. Direct more of their edges, or fewer"
                ) from None
            self._moves_left -= max(len(group.moves) - _FREE_MOVES, 0)
            self._groups[vertices] = group
        return self._groups[vertices]
