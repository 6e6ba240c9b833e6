"""Translation between the user's vertex names and positions.

Structure learners pay for this in their inner loop, so each step is the fastest of its kind.
"""

from array import array
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable
from itertools import count
from operator import itemgetter
from typing import Any

import numpy as np

from pdagbench.algorithms.errors import GraphError
from pdagbench.algorithms.graph.layout import MAX_VERTICES, Array

type Names = tuple[Hashable, ...] | range
type Pair = tuple[Hashable, Hashable]

_SETS = (set, frozenset)
_POSITION = np.dtype(np.uint32)
# Below these numbers of pairs, Python is done before the next faster way has started.
FEW, _MANY = 20, 256


def number(
    arcs: Iterable[Collection[Hashable]],
    edges: Iterable[Collection[Hashable]],
    vertices: Iterable[Hashable] | None,
) -> tuple[Names, Array, int]:
    """The names, the positions of all ends (the arcs' first), and the number of arcs."""
    try:
        known, position = _positions(vertices)
        ends: list[int] = []
        arcs = _in_order(arcs)
        for pair in arcs + _in_order(edges):
            if type(pair) is not tuple or len(pair) != 2:
                pair = _pair(pair, directed=len(ends) < 2 * len(arcs))
            u, v = pair
            ends.append(position[u])
            ends.append(position[v])
    except KeyError as error:
        raise unknown(error.args[0]) from None
    except TypeError as error:
        raise GraphError(f"expected pairs of hashable vertex names: {error}") from None
    return known or tuple(position), np.frombuffer(array("I", ends), _POSITION), len(arcs)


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


def locate(known: Names, wanted: Iterable[Hashable]) -> Array:
    """The position of each wanted name."""
    position = {name: i for i, name in enumerate(known)}
    try:
        return np.fromiter(map(position.__getitem__, wanted), _POSITION)
    except KeyError as error:
        raise unknown(error.args[0]) from None


def unknown(name: object) -> GraphError:
    return GraphError(f"{name!r} is not among the vertices")


def name(known: Names, rows: Array) -> list[Pair]:
    """Rows of two positions, as pairs of names."""
    if len(rows) < FEW:
        return [(known[u], known[v]) for u, v in rows.tolist()]
    if len(rows) < _MANY or 8 * len(rows) < len(known):
        ends = iter(itemgetter(*rows.ravel().tolist())(known))
    else:
        ends = iter(np.fromiter(known, object, len(known)).take(rows.ravel()).tolist())
    return list(zip(ends, ends))  # noqa: B905 (the keyword costs a tenth of the time)


def _positions(vertices: Iterable[Hashable] | None) -> tuple[Names | None, dict[Hashable, int]]:
    """The names if they are a range, and the position of each. A new name may get the next one."""
    if vertices is None:
        return None, defaultdict(count().__next__)
    known = distinct(vertices) if type(vertices) is range else None
    listed = known or _in_order(vertices)
    position = {name: i for i, name in enumerate(listed)}
    return (known, position) if len(position) == len(listed) else _positions(list(position))


def _in_order(items: Iterable[Any]) -> list[Any]:
    """A list. A set is sorted, because its own order differs from process to process."""
    if type(items) is list:
        return items
    if isinstance(items, _SETS):
        return sorted(items, key=lambda x: repr(_in_order(x) if isinstance(x, _SETS) else x))
    return list(items.tolist() if isinstance(items, np.ndarray) else items)


def _pair(pair: Collection[Hashable], directed: bool) -> list[Hashable]:
    if isinstance(pair, str | bytes) or len(pair) != 2:
        raise GraphError(f"{pair!r} is not a pair of vertices")
    if directed and isinstance(pair, _SETS):
        raise GraphError(f"the arc {pair!r} is a set, which has no direction")
    return _in_order(pair)
