"""The adjacency test that all algorithms share: how is x related to v?

Each vertex has a row, made on first use. A row is two bits for every vertex if that takes at
most 32 bytes for each neighbour, and otherwise a hash table. So a test takes expected constant
time, and all rows together take O(n + m) space.
"""

from typing import NamedTuple

import numpy as np

from pdagbench.algorithms.compiled import kernel, loop, part, routine, signed, unsigned
from pdagbench.algorithms.graph.layout import (
    Adjacency,
    Array,
    children,
    degree,
    neighbours,
    parents,
    siblings,
    slot_count,
    vertex_count,
)

STRANGER, PARENT, SIBLING, CHILD = 0, 1, 2, 3
_SHORT = 256  # a list that is scanned faster than a row is made and read

# The pool from the row's start on, and its number of hash slots (0 in a row of bits).
type Row = tuple[Array, int]


class Relations(NamedTuple):
    pool: Array  # each row is its number of hash slots, then its words
    offset: Array  # 0 until a vertex has a row; the last entry is the length of the used pool


@kernel
def new_relations(g: Adjacency) -> Relations:
    """Room for every row. Memory that no row reaches is never touched."""
    n = vertex_count(g)
    words = min(n * (n // 16 + 2), 8 * slot_count(g) + 5 * n)
    return Relations(np.empty(words, np.uint32), np.zeros(n + 1, np.uint32))


@loop
def row(relations: Relations, g: Adjacency, v: int) -> Row:
    """The row of v, filled from the graph on first use."""
    if relations.offset[v] == 0:
        _fill(relations, g, v)
    return made_row(relations, v)


@loop
def made_row(relations: Relations, v: int) -> Row:
    """The row of v, which must exist."""
    pool, offset = relations.pool, relations.offset[v]
    return part(pool, offset, len(pool)), pool[unsigned(offset - 1)]


@loop
def add_empty_row(relations: Relations, g: Adjacency, v: int) -> None:
    """Give v a row that holds nothing yet, and has room for all its neighbours."""
    pool, offset = relations
    words, slots = vertex_count(g) // 16 + 1, 0
    if words > 8 * degree(g, v) + 4:
        words = slots = 3 * degree(g, v) + 1
    begin = offset[-1] + 1
    pool[begin - 1] = slots
    part(pool, begin, begin + words)[:] = 0
    offset[v], offset[-1] = begin, begin + words


@loop
def relation(of: Row, x: int) -> int:
    """What x is to the row's vertex: STRANGER, PARENT, SIBLING or CHILD."""
    words, slots = of
    if slots == 0:
        return signed(words[unsigned(x >> 4)]) >> 2 * (x & 15) & 3
    return signed(words[_slot(of, x)]) & 3


@loop
def relate(of: Row, x: int, kind: int) -> None:
    """Record what the neighbour x is to the row's vertex."""
    words, slots = of
    if slots == 0:
        word, shift = unsigned(x >> 4), 2 * (x & 15)
        words[word] = words[word] & ~(3 << shift) | kind << shift
    else:
        words[_slot(of, x)] = x << 2 | kind


@loop
def inverse(kind: int) -> int:
    """What v is to a neighbour that is `kind` to v."""
    return PARENT + CHILD - kind


@loop
def count_leading_neighbours(of: Row, vertices: Array) -> int:
    """How many of `vertices` come before the first stranger to the row's vertex."""
    for i in range(len(vertices)):
        if relation(of, vertices[i]) == STRANGER:
            return i
    return len(vertices)


@routine
def are_adjacent(relations: Relations, g: Adjacency, u: int, x: int) -> bool:
    """For a single test, where a row may not pay: scan the shorter list, unless both are long."""
    if degree(g, x) < degree(g, u):
        u, x = x, u
    if degree(g, u) > _SHORT:
        return relation(row(relations, g, u), x) != STRANGER
    found = False
    for y in neighbours(g, u):
        found |= y == x
    return found


@loop
def _slot(of: Row, x: int) -> int:
    """Where x is, or would go, by Fibonacci hashing and linear probing."""
    words, slots = of
    i = (x * 0x9E3779B1 & 0xFFFFFFFF) * slots >> 32
    while True:
        entry = words[unsigned(i)]
        if (entry >> 2 == x) | (entry == 0):
            return unsigned(i)
        i = i + 1 if i + 1 < slots else 0


@routine
def _fill(relations: Relations, g: Adjacency, v: int) -> None:
    add_empty_row(relations, g, v)
    of = made_row(relations, v)
    for x in parents(g, v):
        relate(of, x, PARENT)
    for x in siblings(g, v):
        relate(of, x, SIBLING)
    for x in children(g, v):
        relate(of, x, CHILD)
