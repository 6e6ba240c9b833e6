"""Uniform extensions, by picking cliques (Wienöbst, Bannach and Liśkiewicz, 2023).

In a piece, pick a clique by the number of DAGs that can start with its block, and shuffle the
block. A DAG may be able to start with several cliques. Only the highest counts, so the pick is
made again if the order starts with a separator on the way up. Then go on with the pieces around.

Only sums, products and quotients of floats are used, which are the same on every machine.
"""

from math import frexp, ldexp
from typing import NamedTuple

import numpy as np

from pdagbench.algorithms.compiled import kernel, loop, part, routine, signed, unsigned
from pdagbench.algorithms.count.orders import Block, Group
from pdagbench.algorithms.count.pieces import Terms
from pdagbench.algorithms.count.sums import Sums, ratios, set_up
from pdagbench.algorithms.count.tree import Tree, common_start, locate, separator, vertices_of
from pdagbench.algorithms.enumerate.cursor import STEPS_PER_CALL, Cursor
from pdagbench.algorithms.graph.layout import FORWARD, NONE, UNDIRECTED, Array
from pdagbench.algorithms.graph.pdag import PDAG, arrays

# SplitMix64 (Steele, Lea and Flood, 2014).
_GAMMA = np.uint64(0x9E3779B97F4A7C15)
_MIX_1, _MIX_2 = np.uint64(0xBF58476D1CE4E5B9), np.uint64(0x94D049BB133111EB)
_LOW = 0xFFFFFFFF


class _Picks(NamedTuple):
    """The cliques that each piece can start with."""

    cliques: Array  # all of them, from the top down
    begin: Array  # by piece
    bound: Array  # the running total of their chances
    clique: Array
    block: Array  # its number in `_Groups` if it has arcs, or NONE
    lone: Array  # by piece: its vertex if it has only one, or NONE
    is_cut: Array  # by entry of the tree's `members`: do those before it form a higher separator?


class _Groups(NamedTuple):
    """The blocks with arcs, as walks through the states of their groups."""

    begin: Array  # of each block's groups in `group`
    group: Array
    pool_begin: Array  # of each group's vertices in `pool`
    pool: Array
    start: Array  # each group's first state
    move_begin: Array  # by state
    bound: Array  # by move: the running total of their chances
    move: Array  # the next state, and the range of `pool` that holds the twins yet to be placed


class _Work(NamedTuple):
    random: Array  # the generator's state
    time: Array  # when each vertex was placed
    picked: Array  # when the latest DAG that picked each clique was begun
    order: Array
    group_of: Array
    state: Array  # by group


def start_sampling(graph: PDAG, size: int, seed: int) -> Cursor:
    """A cursor over `size` random extensions. `seed` has 64 bits."""
    sums = set_up(graph)
    tree, n = sums.tree, graph.n_vertices
    numbers = {block.vertices: block for block in sums.blocks.values()}
    groups = _tabulate(list(numbers.values()))
    picks = _weigh(sums, {vertices: i for i, vertices in enumerate(numbers)})

    # An edge that the closure directs compares two extra vertices, whose times are fixed.
    pairs, marks, _ = arrays(graph)
    columns = np.flatnonzero(marks == UNDIRECTED)
    ends, closed = sums.rank[pairs[columns].T].astype(np.uint32, order="C"), sums.closed[columns]
    ends[0, closed != UNDIRECTED] = n + 1
    ends[1, closed != UNDIRECTED] = n
    ends[:, closed == FORWARD] = [[n], [n + 1]]

    state = tuple(tree), picks, tuple(groups), ends, np.array([seed], np.uint64), np.array([size])
    return Cursor(0, _advance, state)


def _weigh(sums: Sums, block_numbers: dict[frozenset[int], int]) -> tuple[Array, ...]:
    terms = sums.terms
    factorials = np.multiply.accumulate(
        np.maximum(np.arange(terms.block_size.max(initial=0) + 1), 1), dtype=object
    )
    orders = np.append(factorials, np.array([b.orders for b in sums.blocks.values()], object))
    which, block = terms.block_size.copy(), np.full(len(terms.node), NONE, np.int32)
    which[list(sums.blocks)] = np.arange(len(factorials), len(orders))
    block[list(sums.blocks)] = [block_numbers[b.vertices] for b in sums.blocks.values()]
    (top, top_scale), (bottom, bottom_scale) = map(_scaled, ratios(sums))
    weight, scale = _scaled(orders)
    ratio = top / bottom, top_scale - bottom_scale
    return _picks(tuple(sums.tree), tuple(terms), ratio, weight[which], scale[which], block)


def _scaled(numbers: Array) -> tuple[Array, Array]:
    """Integers of any length, as floats and the powers of two to multiply them by."""
    scale = np.maximum(np.fromiter(map(int.bit_length, numbers), np.int64, len(numbers)) - 62, 0)
    return (numbers >> scale).astype(np.float64), scale


def _tabulate(blocks: list[Block]) -> _Groups:
    number: dict[Group, int] = {}
    listed = [number.setdefault(g, len(number)) for block in blocks for g in block.groups]
    pool_begin = np.cumsum([0, *(len(group.vertices) for group in number)])
    start = np.cumsum([0, *(len(group.states) for group in number)])
    sources, bounds, moves = [], [], list[int]()
    for group, first, base in zip(number, pool_begin.tolist(), start.tolist(), strict=False):
        offsets, previous, so_far = group.offsets, NONE, 0
        for source, target, kind in group.moves:
            so_far = group.endings[target] + (so_far if source == previous else 0)
            previous = source
            placed = (group.states[source] ^ group.states[target]).bit_length() - 1
            sources.append(base + source)
            bounds.append(so_far / group.endings[source])
            moves += base + target, first + placed, first + offsets[kind + 1]
    return _Groups(
        np.cumsum([0, *(len(block.groups) for block in blocks)]),
        np.array(listed, np.int64),
        pool_begin,
        np.array([v for group in number for v in group.vertices], np.int64),
        start,
        np.searchsorted(np.array(sources, np.int64), np.arange(start[-1] + 1)),
        np.array(bounds, np.float64),
        np.array(moves, np.int64).reshape(-1, 3),
    )


@kernel
def _picks(
    tree_fields: tuple[Array, ...],
    term_fields: tuple[Array, ...],
    ratio: tuple[Array, Array],
    weight: Array,
    scale: Array,
    block: Array,
) -> tuple[Array, ...]:
    """The fields of `_Picks`. `weight` and `scale` are each term's orders, and are overwritten."""
    tree, terms = Tree(*tree_fields), Terms(*term_fields)
    nodes, count = len(tree.first), len(terms.node)
    ways, ways_scale = np.ones(count), np.zeros(count, np.int64)  # W over that of the first term
    for t in range(count):
        above, node = terms.above[t], terms.node[t]
        if above != NONE:
            if tree.is_clique[node]:
                ways[t], more = frexp(ways[above] / ratio[0][node])
                ways_scale[t] = ways_scale[above] - ratio[1][node] + more
            else:
                ways[t], more = frexp(ways[above] * ratio[0][node])
                ways_scale[t] = ways_scale[above] + ratio[1][node] + more
        weight[t], more = frexp(weight[t] * ways[t])
        scale[t] += ways_scale[t] + more

    begin, bound = np.zeros(nodes + 1, np.uint32), np.empty(count)
    clique, blocks = np.empty(count, np.uint32), np.empty(count, np.int32)
    lone, size = np.full(nodes, NONE, np.int32), 0
    for piece in range(nodes):
        highest, so_far = -(1 << 62), 0.0
        for t in range(terms.start[piece], terms.end[piece]):
            if terms.times[t] > 0:
                highest = max(highest, scale[t])
        for t in range(terms.start[piece], terms.end[piece]):
            if terms.times[t] > 0:
                so_far += ldexp(weight[t], max(scale[t] - highest, -1000))
                bound[size], clique[size], blocks[size] = so_far, terms.node[t], block[t]
                size += 1
        begin[piece + 1], t = size, terms.start[piece]
        if terms.end[piece] == t + 1 and terms.block_size[t] == 1:
            vertices = vertices_of(tree, terms.node[t])
            lone[piece] = vertices[
                common_start(vertices, vertices_of(tree, separator(tree, piece)))
            ]

    is_cut = np.zeros(len(tree.members), np.bool_)
    cliques, n_cliques = np.empty(nodes, np.uint32), 0
    for node in range(nodes):
        cliques[n_cliques], n_cliques = node, n_cliques + tree.is_clique[node]
        s = tree.parent[node]
        if tree.is_clique[node] and s != NONE:
            higher = tree.parent[s]
            for i in range(common_start(vertices_of(tree, s), vertices_of(tree, higher)) + 1):
                is_cut[tree.first[node] + i] = is_cut[tree.first[higher] + i]
            is_cut[tree.first[node] + tree.size[s]] = True
    return cliques[:n_cliques], begin, bound, clique, blocks, lone, is_cut


@kernel
def _advance(state: tuple[Array, ...], out: Array) -> tuple[int, bool, int]:
    tree_fields, pick_fields, group_fields, ends, random, left = state
    tree, picks, groups = Tree(*tree_fields), _Picks(*pick_fields), _Groups(*group_fields)
    n, nodes = len(tree.begin) - 1, len(tree.first)
    work = _Work(
        random,
        np.zeros(n + 2, np.int32),
        np.zeros(nodes, np.int32),
        np.empty(n, np.uint32),
        np.full(n, NONE, np.int32),
        np.empty(len(groups.start), np.int64),
    )
    work.time[n + 1] = 1
    count = steps = 0
    while count < min(len(out), left[0]) and steps < STEPS_PER_CALL:
        _draw(tree, picks, groups, work, steps + 1)
        _direct(work.time, ends[0], ends[1], out[count])
        count, steps = count + 1, steps + 1 + len(tree.members)
    left[0] -= count
    return count, left[0] == 0, steps


@loop
def _direct(time: Array, first: Array, second: Array, row: Array) -> None:
    for j in range(len(row)):
        row[j] = time[first[j]] < time[second[j]]


@routine
def _draw(tree: Tree, picks: _Picks, groups: _Groups, work: _Work, begun: int) -> None:
    """Give the vertices of the buckets the times of one extension, from `begun` on.

    Each clique is picked once. After a pick below the top of a piece, the pieces that lead back up
    come first. Those that lead down are met later in the sweep.
    """
    now = begun
    for top in picks.cliques:
        piece = clique = unsigned(top)
        while work.picked[top] != begun:
            v = signed(picks.lone[piece])
            if v != NONE:  # most pieces of a sparse graph
                clique = picks.clique[picks.begin[piece]]
                work.time[unsigned(v)], now = now, now + 1
            else:
                clique, now = _start_piece(tree, picks, groups, work, piece, begun, now)
            work.picked[clique], piece = begun, unsigned(tree.parent[clique])


@loop
def _start_piece(
    tree: Tree, picks: _Picks, groups: _Groups, work: _Work, piece: int, begun: int, now: int
) -> tuple[int, int]:
    """Pick a clique and place its block. Returns the clique and the next time."""
    time, order = work.time, work.order
    while True:
        pick = _choose(work.random, picks.bound, picks.begin[piece], picks.begin[piece + 1])
        clique = picks.clique[pick]
        first, size = unsigned(tree.first[clique]), unsigned(tree.size[clique])
        vertices = part(tree.members, first, first + size)
        count, last_known = 0, NONE
        for i in range(len(vertices)):
            is_new = time[vertices[i]] < begun
            order[unsigned(count)], count = i, count + is_new
            last_known = last_known if is_new else i
        block = part(order, 0, count)
        for i in range(1, count):
            j = _below(work.random, i + 1)
            block[i], block[j] = block[j], block[i]
        if picks.block[pick] != NONE:
            _follow_arcs(groups, work, picks.block[pick], vertices, block)
        known = len(vertices) - count
        is_cut = part(picks.is_cut, first + known, first + size)
        if not _starts_with_cut(block, is_cut, known, last_known):
            break
    for i in block:
        time[vertices[i]], now = now, now + 1
    return clique, now


@loop
def _starts_with_cut(block: Array, is_cut: Array, known: int, highest: int) -> bool:
    """Do the `known` vertices, up to index `highest`, and a start of the block form a separator?"""
    found = False
    for i in range(1, len(block)):
        highest = max(highest, signed(block[i - 1]))
        found |= is_cut[i] & (highest + 1 == known + i)
    return found


@routine
def _follow_arcs(groups: _Groups, work: _Work, number: int, vertices: Array, block: Array) -> None:
    """Refill the places that each group has in a shuffled block, in an order that it allows."""
    pool = groups.pool
    for group in part(groups.group, groups.begin[number], groups.begin[number + 1]):
        work.state[group] = groups.start[group]
        for v in part(pool, groups.pool_begin[group], groups.pool_begin[group + 1]):
            work.group_of[v] = group
    for i in range(len(block)):
        group = work.group_of[vertices[block[i]]]
        if group != NONE:
            work.group_of[vertices[block[i]]] = NONE
            state = signed(work.state[group])
            begin, end = groups.move_begin[state], groups.move_begin[state + 1]
            move = _choose(work.random, groups.bound, begin, end)
            work.state[group], here = groups.move[move, 0], groups.move[move, 1]
            twin = here + _below(work.random, groups.move[move, 2] - here)
            pool[here], pool[twin] = pool[twin], pool[here]
            block[i] = locate(vertices, pool[here])


@loop
def _choose(random: Array, bound: Array, begin: int, end: int) -> int:
    """An index from `begin` to `end` - 1, by the chances whose running total `bound` holds."""
    low, count = signed(begin), signed(end) - signed(begin)
    if count > 1:
        drawn = (_word(random) >> 11 & (1 << 53) - 1) * 2.0**-53 * bound[unsigned(end - 1)]
        while count > 1:
            half = count >> 1
            low, count = low + half * (bound[unsigned(low + half - 1)] <= drawn), count - half
    return unsigned(low)


@loop
def _below(random: Array, count: int) -> int:
    """Exactly uniform (Lemire, 2019)."""
    while True:
        scaled = (_word(random) & _LOW) * count
        if scaled & _LOW >= count or scaled & _LOW >= (_LOW + 1) % count:
            return unsigned(scaled >> 32)


@loop
def _word(random: Array) -> int:
    """64 random bits."""
    word = random[0] = np.uint64(random[0] + _GAMMA)
    word = np.uint64((word ^ word >> np.uint64(30)) * _MIX_1)
    word = np.uint64((word ^ word >> np.uint64(27)) * _MIX_2)
    return signed(word ^ word >> np.uint64(31))
