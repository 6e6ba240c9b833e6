"""Dor and Tarsi's algorithm and its variants: find a potential sink, remove it, repeat.

Each leaves the rank NONE on the vertices that it could not remove.
"""

import numpy as np

from pdagbench.algorithms.compiled import CACHED_VERTICES, kernel, loop, part, routine, unsigned
from pdagbench.algorithms.extend.degree_order import discard, sort_by_degree
from pdagbench.algorithms.extend.kahn import ranks
from pdagbench.algorithms.extend.remainder import (
    Remainder,
    around,
    examine,
    new_remainder,
    prepare_to_examine,
    remove,
    renumbered_remainder,
)
from pdagbench.algorithms.graph.layout import (
    NONE,
    Adjacency,
    Array,
    Ranking,
    parents,
    slot_count,
    vertex_count,
)
from pdagbench.algorithms.graph.relations import STRANGER, relation, row

# DT copies a large graph after this many steps for each vertex and slot, so a copy adds little.
_PATIENCE, _ENDLESS = 100, 1 << 62


@kernel
def scan_order(n: int) -> Array:
    """A fixed pseudo-random order of 0..n-1, which stands in for the order of a hash set."""
    order = np.empty(n, np.uint32)
    state = np.uint64(1)
    for i in range(n):
        state = np.uint64(state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407))
        j = (state >> np.uint64(32)) * np.uint64(i + 1) >> np.uint64(32)
        order[i] = order[j]
        order[j] = i
    return order


@kernel
def dt(g: Adjacency) -> Ranking:
    """Listing 2.2: scan the remaining vertices from the start after every removal. O(n⁴)."""
    n = vertex_count(g)
    return _dt(g, _PATIENCE * (n + slot_count(g)) if n > CACHED_VERTICES else _ENDLESS)


@kernel
def _dt(g: Adjacency, patience: int) -> Ranking:
    n, rest = vertex_count(g), new_remainder(g)
    order = scan_order(n)
    left, stuck, steps = _scan_and_remove(rest, order, patience)
    if stuck or left == 0:
        return rest.rank, left == 0, steps
    # The same scans, on a copy whose memory is in their order: up to a third less time.
    order, waiting = scan_order(n), order[n - left :]
    place = ranks(n, order)
    rest = renumbered_remainder(rest, order, place)
    left, _, more = _scan_and_remove(rest, place[waiting].astype(np.uint32), _ENDLESS)
    return rest.rank[place], left == 0, steps + more


@routine
def _scan_and_remove(rest: Remainder, vertices: Array, patience: int) -> tuple[int, bool, int]:
    """Remove potential sinks until there is none, or until the steps are past `patience`.

    Returns how many of `vertices` are left, at its end; whether they are stuck; and the steps.
    """
    left, steps = len(vertices), 0
    while left and steps <= patience:
        candidates = part(vertices, len(vertices) - left, len(vertices))
        i, cost = _first_sink(rest, candidates)
        steps += cost
        if i == NONE:
            return left, True, steps
        left -= 1
        remove(rest, candidates[i], left)
        _shift_right(part(candidates, 0, i + 1))
    return left, False, steps


@kernel
def dt_precomputed(g: Adjacency) -> Ranking:
    """Listing 3.5: keep a list of potential sinks, and retest a removed vertex's neighbours."""
    n, rest, steps = vertex_count(g), new_remainder(g), 0
    sinks, listed = np.empty(n, np.uint32), np.zeros(n, np.bool_)
    candidates, count, left = scan_order(n), 0, n
    while True:
        for v in candidates:
            if not listed[v]:
                listed[v], tests = examine(rest, v)
                steps += 1 + tests
                sinks[count] = v
                count += listed[v]
        if count == 0:
            return rest.rank, left == 0, steps
        count, left = count - 1, left - 1
        remove(rest, sinks[count], left)
        candidates = around(rest, sinks[count])


@kernel
def dt_heuristic(g: Adjacency) -> Ranking:
    """Listing 3.6: as DT, but scan by ascending degree."""
    n, rest, steps = vertex_count(g), new_remainder(g), 0
    by_degree = sort_by_degree(g, scan_order(n))
    for removed in range(n):
        i, cost = _first_sink(rest, by_degree.order[removed:])
        steps += cost
        if i == NONE:
            return rest.rank, False, steps
        sink = by_degree.order[removed + i]
        remove(rest, sink, n - 1 - removed)
        discard(by_degree, sink, around(rest, sink))
    return rest.rank, True, steps


@kernel
def dtic(g: Adjacency) -> Ranking:
    """DT+H that lists each vertex's obstacles once, and strikes them as their ends go. O(n³).

    An obstacle of v is two of its neighbours, at least one a sibling, that are not adjacent.
    From Luttermann, Wienöbst and Liśkiewicz (2023).
    """
    n, rest, steps = vertex_count(g), new_remainder(g), 0
    by_degree = sort_by_degree(g, scan_order(n))
    obstacles = np.full(n, NONE, np.int64)  # NONE until listed
    # A linked list at each vertex, of the obstacles that it is part of: owner, other end, next.
    notes, latest, used = np.empty((n, 3), np.int64), np.full(n, NONE, np.int64), 0
    for removed in range(n):
        i = removed - 1
        while True:
            skipped = _count_blocked(rest, obstacles, by_degree.order[i + 1 :])
            i, steps = i + 1 + skipped, steps + skipped
            if i == n:
                return rest.rank, False, steps
            v = by_degree.order[i]
            steps += 1
            if obstacles[v] == NONE:
                size, n_parents = len(around(rest, v)), len(parents(g, v))
                tests = (size * (size - 1) - n_parents * (n_parents - 1)) // 2
                if used + 2 * tests > len(notes):
                    notes = _enlarged(notes, used, 2 * (used + tests))
                obstacles[v] = _list_obstacles(rest, v, notes, latest, used)
                used, steps = used + 2 * obstacles[v], steps + tests
            if obstacles[v] == 0:
                break
        remove(rest, v, n - 1 - removed)
        discard(by_degree, v, around(rest, v))
        note = latest[v]
        while note != NONE:
            obstacles[notes[note, 0]] -= rest.rank[notes[note, 1]] == NONE
            note = notes[note, 2]
    return rest.rank, True, steps


@loop
def _first_sink(rest: Remainder, candidates: Array) -> tuple[int, int]:
    """The index of the first potential sink, or NONE, and the steps taken."""
    i = steps = 0
    while True:
        i = _next_childless(rest.out_degree, candidates, i)
        if i == len(candidates):
            return NONE, steps + i
        if len(rest.rank) > CACHED_VERTICES:
            prepare_to_examine(rest, part(candidates, i, len(candidates)))
        is_sink, tests = examine(rest, candidates[unsigned(i)])
        i, steps = i + 1, steps + tests
        if is_sink:
            return i - 1, steps + i


@loop
def _next_childless(out_degree: Array, candidates: Array, i: int) -> int:
    """The index of the first candidate from i on that has no child, or else their number.

    Two to a round: with one, the loop is up to 40% slower, depending on where its code lies.
    """
    while i < len(candidates) and out_degree[candidates[unsigned(i)]]:
        i += 1
        if i == len(candidates) or out_degree[candidates[unsigned(i)]] == 0:
            break
        i += 1
    return i


@loop
def _shift_right(values: Array) -> None:
    for i in range(len(values) - 1, 0, -1):
        values[np.uint64(i)] = values[np.uint64(i - 1)]


@loop
def _count_blocked(rest: Remainder, obstacles: Array, candidates: Array) -> int:
    """How many leading candidates have a child or a listed obstacle."""
    i = _next_childless(rest.out_degree, candidates, 0)
    while i < len(candidates) and obstacles[candidates[unsigned(i)]] > 0:
        i = _next_childless(rest.out_degree, candidates, i + 1)
    return i


@loop
def _list_obstacles(rest: Remainder, v: int, notes: Array, latest: Array, used: int) -> int:
    """Note each obstacle of v at both its ends, from `used` on. Returns how many there are."""
    others, note = around(rest, v), used
    for i in range(max(len(parents(rest.g, v)), 1), len(others)):
        x = others[i]
        of_x = row(rest.relations, rest.g, x)
        for y in others[:i]:
            if relation(of_x, y) == STRANGER:
                for end, other in ((x, y), (y, x)):
                    notes[note, 0], notes[note, 1], notes[note, 2] = v, other, latest[end]
                    latest[end] = note
                    note += 1
    return (note - used) // 2


@kernel
def _enlarged(notes: Array, used: int, capacity: int) -> Array:
    larger = np.empty((capacity, 3), np.int64)
    for note in range(used):
        for field in range(3):
            larger[note, field] = notes[note, field]
    return larger
