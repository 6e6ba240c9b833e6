"""How often one vertex comes before another, among the orders of a block with arcs.

The *lead* of u over v is the share of the orders with u first, less the share with v first. It is
kept as an integer, with a given number of binary places.
"""

from collections import defaultdict
from functools import cache
from itertools import combinations
from math import comb
from typing import NamedTuple

import numpy as np

from pdagbench.algorithms.count.orders import Block, Group
from pdagbench.algorithms.graph.layout import Array


class _Positions(NamedTuple):
    """Where in its group's order a vertex of each kind of twins stands."""

    size: int  # of the group
    kinds: list[tuple[list[int], Array]]  # for each kind, the possible positions and their chances


def leads_within(block: Block, places: int) -> tuple[Array, Array, Array]:
    """The vertices in ascending order, the kind of each, and the leads between kinds.

    Kind 0 is the vertices that no arc touches.
    """
    one, kind_of = 1 << places, dict.fromkeys(sorted(block.vertices), 0)
    twins = [kind for group in block.groups for kind in group.twins]
    kind_of.update((v, k) for k, kind in enumerate(twins, 1) for v in kind)
    table = np.zeros((len(twins) + 1, len(twins) + 1), object)
    spans, first = [(slice(0, 1), _Positions(1, [([0], np.array([one], object))]))], 1
    for group in block.groups:
        span, first = slice(first, first + len(group.twins)), first + len(group.twins)
        table[span, span], positions = _survey(group, one)
        spans.append((span, positions))
    interleavings = cache(_interleavings)
    for (rows, a), (columns, b) in combinations(spans, 2):
        by_position = interleavings(a.size, b.size, one)
        mixed = np.array([chances @ by_position[where] for where, chances in a.kinds])
        for k, (where, chances) in enumerate(b.kinds, columns.start):
            table[rows, k] = mixed[:, where] @ chances >> 2 * places
    return np.array(list(kind_of)), np.array(list(kind_of.values())), table - table.T


def _survey(group: Group, one: int) -> tuple[Array, _Positions]:
    """The leads of each kind of twins over the later kinds, and their positions."""
    sizes, size = np.diff(group.offsets), len(group.vertices)
    beginnings = [1] + [0] * (len(group.states) - 1)
    through: list[dict[int, int]] = [{} for _ in sizes]  # by kind and state: the orders that move
    for source, target, kind in group.moves:
        beginnings[target] += beginnings[source]
        through[kind][source] = beginnings[source] * group.endings[target]
    packed = b"".join(state.to_bytes(size // 8 + 1, "little") for state in group.states)
    states = np.frombuffer(packed, np.uint8).reshape(len(group.states), -1)

    leads, kinds = np.zeros((len(sizes), len(sizes)), object), []
    for kind, orders in enumerate(through):
        total, counts = group.endings[0] * int(sizes[kind]), np.array([*orders.values()], object)
        bits = np.unpackbits(states[list(orders)], axis=1, count=size, bitorder="little")
        placed = np.add.reduceat(bits, group.offsets[:-1], axis=1, dtype=np.int32)
        leads[kind, kind + 1 :] = one
        for other in np.flatnonzero(placed[:, kind + 1 :].any(axis=0)) + kind + 1:
            behind = counts @ placed[:, other].astype(object)
            leads[kind, other] -= 2 * one * behind // (total * int(sizes[other]))
        at: dict[int, int] = defaultdict(int)
        for source, count in orders.items():
            at[group.states[source].bit_count()] += count
        kinds.append((list(at), np.array([*at.values()], object) * one // total))
    return leads, _Positions(size, kinds)


def _interleavings(a: int, b: int, one: int) -> Array:
    """The lead of the i-th of a vertices over the j-th of b, if they are merged at random."""
    total, table = comb(a + b, a), np.empty((a, b), object)
    for i in range(a):
        # The merges with exactly j of the b before the i-th of the a, and with at most j.
        exactly, ahead = comb(a - i - 1 + b, b), 0
        for j in range(b):
            ahead += exactly
            table[i, j] = 2 * one * ahead // total - one
            exactly = exactly * (i + j + 1) * (b - j) // ((j + 1) * (a - i - 1 + b - j))
    return table
