"""Translation between the user's vertex names and positions.

Structure learners pay for this in their inner loop, so the loops run inside `map` and `zip`.
"""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Sequence
from itertools import chain
from typing import Any, TypeAlias

import numpy as np

from pdagbench.algorithms.errors import GraphError
from pdagbench.algorithms.layout import Array

Names: TypeAlias = tuple[Hashable, ...] | range
Pair: TypeAlias = tuple[Hashable, Hashable]

_SETS = (set, frozenset)
_PLAIN_PAIRS = {tuple, list}


def number(
    arcs: Iterable[Collection[Hashable]],
    edges: Iterable[Collection[Hashable]],
    vertices: Iterable[Hashable] | None,
) -> tuple[Names, Array, int]:
    """The names, the positions of all ends (the arcs' first), and the number of arcs."""
    try:
        arcs = _in_order(arcs)
        pairs = arcs + _in_order(edges)
        if not _PLAIN_PAIRS.issuperset(map(type, pairs)) or not {2}.issuperset(map(len, pairs)):
            pairs = [_pair(pair, directed=i < len(arcs)) for i, pair in enumerate(pairs)]
        ends = list(chain.from_iterable(pairs))
        if isinstance(vertices, range):
            return vertices, locate(vertices, ends), len(arcs)
        known = tuple(dict.fromkeys(ends if vertices is None else _in_order(vertices)))
        return known, locate(known, ends), len(arcs)
    except TypeError as error:
        raise GraphError(f"expected pairs of hashable vertex names: {error}") from None


def distinct(vertices: int | Iterable[Hashable]) -> Names:
    """The names as a sequence, in which none may repeat."""
    if isinstance(vertices, int | np.integer):
        if vertices < 0:
            raise GraphError(f"a graph cannot have {vertices} vertices")
        return range(vertices)
    if isinstance(vertices, range):
        return vertices
    known = tuple(_in_order(vertices))
    if len(set(known)) < len(known):
        raise GraphError(f"two vertices are named {Counter(known).most_common(1)[0][0]!r}")
    return known


def locate(known: Names, wanted: Sequence[Hashable]) -> Array:
    """The position of each wanted name."""
    position = dict(zip(known, range(len(known)), strict=True))
    try:
        return np.fromiter(map(position.__getitem__, wanted), np.uint32, len(wanted))
    except KeyError as error:
        raise GraphError(f"{error.args[0]!r} is not among the vertices") from None


def name(known: Names, rows: Array) -> list[Pair]:
    """Rows of two positions, as pairs of names."""
    ends = iter(np.fromiter(known, object, len(known)).take(rows.ravel()).tolist())
    return list(zip(ends, ends, strict=True))


def _in_order(items: Iterable[Any]) -> list[Any]:
    """A list. A set is sorted, because its own order differs from process to process."""
    if isinstance(items, _SETS):
        return sorted(items, key=lambda x: repr(_in_order(x) if isinstance(x, _SETS) else x))
    return items.tolist() if isinstance(items, np.ndarray) else list(items)  # type: ignore[no-any-return]


def _pair(pair: Collection[Hashable], directed: bool) -> list[Hashable]:
    if isinstance(pair, str | bytes) or len(pair) != 2:
        raise GraphError(f"{pair!r} is not a pair of vertices")
    if directed and isinstance(pair, _SETS):
        raise GraphError(f"the arc {pair!r} is a set, which has no direction")
    return _in_order(pair)
