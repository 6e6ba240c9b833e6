"""Translation between the user's vertex names and positions.

Structure learners pay for this in their inner loop, so each step is the fastest of its kind.
"""

from array import array
from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from operator import itemgetter
from typing import Any, TypeAlias

import numpy as np

from pdagbench.algorithms.errors import GraphError
from pdagbench.algorithms.graph.layout import MAX_VERTICES, Array

Names: TypeAlias = tuple[Hashable, ...] | range
Pair: TypeAlias = tuple[Hashable, Hashable]

_SETS = (set, frozenset)
_POSITION = np.dtype(np.uint32)
_FEW = 16  # rows, which Python names faster than NumPy starts


def number(
    arcs: Iterable[Collection[Hashable]],
    edges: Iterable[Collection[Hashable]],
    vertices: Iterable[Hashable] | None,
) -> tuple[Names, Array, int]:
    """The names, the positions of all ends (the arcs' first), and the number of arcs."""
    try:
        arcs = _in_order(arcs)
        ends = _ends(arcs + _in_order(edges), len(arcs))
        if isinstance(vertices, range):
            return distinct(vertices), locate(vertices, ends), len(arcs)
        known = tuple(dict.fromkeys(ends if vertices is None else _in_order(vertices)))
        return known, locate(known, ends), len(arcs)
    except TypeError as error:
        raise GraphError(f"expected pairs of hashable vertex names: {error}") from None


def distinct(vertices: int | Iterable[Hashable]) -> Names:
    """The names as a sequence, in which none may repeat."""
    if isinstance(vertices, int | np.integer):
        if vertices < 0:
            raise GraphError(f"a graph cannot have {vertices} vertices")
        vertices = range(vertices)
    if isinstance(vertices, range):
        if vertices[MAX_VERTICES:]:
            raise GraphError(f"the limit is {MAX_VERTICES:,} vertices")
        return vertices
    known = tuple(_in_order(vertices))
    if len(set(known)) < len(known):
        raise GraphError(f"two vertices are named {Counter(known).most_common(1)[0][0]!r}")
    return known


def locate(known: Names, wanted: Sequence[Hashable]) -> Array:
    """The position of each wanted name."""
    position = {name: i for i, name in enumerate(known)}
    try:
        return np.frombuffer(array("I", _gather(position, wanted)), _POSITION)
    except KeyError as error:
        raise GraphError(f"{error.args[0]!r} is not among the vertices") from None


def name(known: Names, rows: Array) -> list[Pair]:
    """Rows of two positions, as pairs of names."""
    if len(rows) < _FEW or 8 * len(rows) < len(known):
        return [(known[u], known[v]) for u, v in rows.tolist()]
    ends = iter(np.fromiter(known, object, len(known)).take(rows.ravel()).tolist())
    return list(zip(ends, ends, strict=True))


def _gather(table: Mapping[Hashable, int], keys: Sequence[Hashable]) -> Sequence[int]:
    return itemgetter(*keys)(table) if len(keys) > 1 else [table[key] for key in keys]


def _in_order(items: Iterable[Any]) -> list[Any]:
    """A list. A set is sorted, because its own order differs from process to process."""
    if type(items) is list:
        return items
    if isinstance(items, _SETS):
        return sorted(items, key=lambda x: repr(_in_order(x) if isinstance(x, _SETS) else x))
    return list(items.tolist() if isinstance(items, np.ndarray) else items)


def _ends(pairs: list[Any], n_arcs: int) -> list[Hashable]:
    ends: list[Hashable] = []
    for pair in pairs:
        plain = type(pair) is tuple and len(pair) == 2
        ends += pair if plain else _pair(pair, directed=len(ends) < 2 * n_arcs)
    return ends


def _pair(pair: Collection[Hashable], directed: bool) -> list[Hashable]:
    if isinstance(pair, str | bytes) or len(pair) != 2:
        raise GraphError(f"{pair!r} is not a pair of vertices")
    if directed and isinstance(pair, _SETS):
        raise GraphError(f"the arc {pair!r} is a set, which has no direction")
    return _in_order(pair)
