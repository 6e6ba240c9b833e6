"""An adjacency matrix of the dense parts of a graph, which compares 64 neighbours at a time.

A vertex gets its row and column when a test first needs them. So vertices that occur together
share words, however the graph is numbered.
"""

from typing import NamedTuple

import numpy as np

from pdagbench.algorithms.compiled import kernel, loop, part, routine, signed, unsigned
from pdagbench.algorithms.graph.layout import (
    NONE,
    Adjacency,
    Array,
    neighbours,
    slot_count,
    vertex_count,
)

_BITS_PER_SLOT = 64  # the most that the matrix takes: twice the neighbour lists
_WORDS_AT_ONCE = 3  # a scan of all words is vectorised, and so many times as fast as picking some


class BitMatrix(NamedTuple):
    column: Array  # of each vertex, which is its row too; NONE until it has one
    rows: Array  # each vertex is adjacent to itself here
    chosen: Array  # one more row: the set of vertices to compare with
    occupied: Array  # the words of `chosen` that are not 0
    sizes: Array


_COLUMNS, _CAPACITY, _OCCUPIED = range(3)  # the entries of `sizes`


@kernel
def new_matrix(g: Adjacency) -> BitMatrix:
    """Memory that no row reaches is never touched."""
    n, sizes = vertex_count(g), np.zeros(3, np.int64)
    capacity = sizes[_CAPACITY] = min(n, int(np.sqrt(_BITS_PER_SLOT * slot_count(g))))
    width = capacity // 64 + 1
    return BitMatrix(
        np.full(n, NONE, np.int32),
        np.empty(capacity * width, np.int64),
        np.zeros(width, np.int64),
        np.empty(width + 1, np.uint32),
        sizes,
    )


@routine
def choose(matrix: BitMatrix, g: Adjacency, vertices: Array) -> bool:
    """Make these the chosen vertices. Returns False if there is no room for them."""
    column, _, chosen, occupied, sizes = matrix
    for word in part(occupied, 0, sizes[_OCCUPIED]):
        chosen[word] = 0
    count, fits = 0, True
    for x in vertices:
        if column[x] == NONE:
            fits = sizes[_COLUMNS] < sizes[_CAPACITY]
            if not fits:
                break
            _add(matrix, g, x)
        word = unsigned(column[x] >> 6)
        occupied[unsigned(count)] = word
        count += chosen[word] == 0
        chosen[word] |= 1 << (column[x] & 63)
    sizes[_OCCUPIED] = count
    return fits


@loop
def adjacent_to_chosen(matrix: BitMatrix, u: int) -> bool:
    """Whether the chosen vertex u is adjacent to all the others."""
    chosen, begin = matrix.chosen, signed(matrix.column[u]) * len(matrix.chosen)
    row, missing = part(matrix.rows, begin, begin + len(chosen)), 0
    used, occupied = (matrix.sizes[_COLUMNS] + 63) >> 6, matrix.sizes[_OCCUPIED]
    if _WORDS_AT_ONCE * occupied >= used:
        for i in range(used):
            missing |= chosen[unsigned(i)] & ~row[unsigned(i)]
    else:
        for word in part(matrix.occupied, 0, occupied):
            missing |= chosen[word] & ~row[word]
    return missing == 0


@loop
def _add(matrix: BitMatrix, g: Adjacency, x: int) -> None:
    column, rows, width, new = (
        matrix.column,
        matrix.rows,
        len(matrix.chosen),
        matrix.sizes[_COLUMNS],
    )
    row = part(rows, new * width, (new + 1) * width)
    row[:] = 0
    row[new >> 6] = bit = 1 << (new & 63)
    for y in neighbours(g, x):
        if column[y] != NONE:
            row[unsigned(column[y] >> 6)] |= 1 << (column[y] & 63)
            rows[unsigned(column[y] * width + (new >> 6))] |= bit
    column[x], matrix.sizes[_COLUMNS] = new, new + 1
