"""An adjacency matrix of the dense parts of a graph, which compares 64 neighbours at a time.

A vertex gets its row and column when a test first needs them. So vertices that occur together have
columns near each other, however the graph is numbered. A row holds only its *runs* of words that
are not 0, so any number of dense parts fit.
"""

from typing import NamedTuple

import numpy as np

from pdagbench.algorithms.compiled import count_ones, kernel, loop, part, routine, signed, unsigned
from pdagbench.algorithms.graph.layout import (
    NONE,
    Adjacency,
    Array,
    Records,
    degree,
    neighbours,
    slot_count,
    vertex_count,
)

_ROW = np.dtype(
    [
        ("column", np.int32),  # NONE until it has one
        ("begin", np.int32),  # in the pool
        ("last", np.int32),  # its last run
        ("end", np.int32),
        ("limit", np.int32),  # for `end`; NONE once the row has outgrown it
    ]
)
_NEIGHBOURS_PER_WORD, _SPARE_WORDS = 2, 4  # a longer row would save nothing over the list


class BitRows(NamedTuple):
    rows: Records
    pool: Array  # each run as (its length << 32 | its place in a whole row), and then its words
    chosen: Array  # a whole row: the set of vertices to compare with
    used: Array


_COLUMNS, _POOL = range(2)  # the entries of `used`


@kernel
def new_rows(g: Adjacency) -> BitRows:
    """Memory that no row reaches is never touched."""
    n = vertex_count(g)
    rows = np.empty(n, _ROW)
    for v in range(n):
        rows[v].column = NONE
    pool = np.empty(slot_count(g) // _NEIGHBOURS_PER_WORD + _SPARE_WORDS * n, np.int64)
    return BitRows(rows, pool, np.zeros(n // 64 + 2, np.int64), np.zeros(2, np.int64))


@routine
def choose(bits: BitRows, g: Adjacency, vertices: Array) -> None:
    """Make these the chosen vertices, until `forget` is called with them."""
    for x in vertices:
        if bits.rows[x].column == NONE:
            # Its like neighbours come next. Otherwise the columns of many dense parts would mix,
            # which takes up to twice the time.
            for y in neighbours(g, x):
                if 2 * degree(g, y) > degree(g, x):
                    _add(bits, g, y)
            break
    for x in vertices:
        _add(bits, g, x)
    for x in vertices:
        column = bits.rows[x].column
        bits.chosen[unsigned(column >> 6)] |= 1 << (column & 63)


@loop
def forget(bits: BitRows, vertices: Array) -> None:
    for x in vertices:
        bits.chosen[unsigned(bits.rows[x].column >> 6)] = 0


@loop
def has_row(bits: BitRows, u: int, most: int) -> bool:
    """Whether the chosen vertex u has a row of at most so many words."""
    row = bits.rows[u]
    return bool(row.limit != NONE and row.end - row.begin <= most)


@loop
def count_chosen_neighbours(bits: BitRows, u: int) -> int:
    at, count = signed(bits.rows[u].begin), 0
    while at < bits.rows[u].end:
        length, place = bits.pool[unsigned(at)] >> 32, unsigned(bits.pool[unsigned(at)])
        words = part(bits.pool, at + 1, at + 1 + length)
        chosen = part(bits.chosen, place, place + length)
        for i in range(len(words)):
            count += count_ones(words[i] & chosen[i])
        at += 1 + length
    return count


@loop
def _add(bits: BitRows, g: Adjacency, x: int) -> None:
    if bits.rows[x].column == NONE:
        _make_row(bits, g, x)


@routine
def _make_row(bits: BitRows, g: Adjacency, x: int) -> None:
    """Give x the next column. Its row is gathered in `chosen`, which is empty before and after."""
    rows, pool, gathered, used = bits
    own, new = rows[x], used[_COLUMNS]
    room = min(degree(g, x) // _NEIGHBOURS_PER_WORD, 2 * len(gathered)) + _SPARE_WORDS
    own.begin = own.end = used[_POOL]
    own.limit = used[_POOL] = own.begin + room
    for y in neighbours(g, x):
        if rows[y].column != NONE:
            gathered[unsigned(rows[y].column >> 6)] |= 1 << (rows[y].column & 63)
            _append(pool, rows[y], new >> 6, 1 << (new & 63))
    for y in neighbours(g, x):
        place = max(rows[y].column, 0) >> 6
        while place and gathered[unsigned(place)] and gathered[unsigned(place - 1)]:
            place -= 1
        while gathered[unsigned(place)]:
            _append(pool, own, place, gathered[unsigned(place)])
            gathered[unsigned(place)], place = 0, place + 1
    own.column, used[_COLUMNS] = new, new + 1


@loop
def _append(pool: Array, row: Records, place: int, word: int) -> None:
    """Add the bits of the word at this place: to the last word, the last run, or a new run."""
    after = NONE
    if row.end > row.begin:
        after = signed(unsigned(pool[unsigned(row.last)])) + (row.end - row.last - 1)
    if place + 1 == after:
        pool[unsigned(row.end - 1)] |= word
    elif row.end + 2 > row.limit:
        row.limit = NONE
    else:
        if place != after:
            pool[unsigned(row.end)], row.last, row.end = place, row.end, row.end + 1
        pool[unsigned(row.last)] += 1 << 32
        pool[unsigned(row.end)], row.end = word, row.end + 1
