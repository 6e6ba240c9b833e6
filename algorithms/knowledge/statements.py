"""What a user knows, as the directions that it rules out on a graph's edges."""

from collections.abc import Collection, Hashable, Iterable, Mapping, Set
from typing import NamedTuple

import numpy as np

from pdagbench.algorithms.errors import InputError
from pdagbench.algorithms.graph import names
from pdagbench.algorithms.graph.layout import BACKWARD, FORWARD, NONE, UNDIRECTED, Array
from pdagbench.algorithms.graph.pdag import PDAG, arrays, marks_of, position, with_marks

type Arcs = Iterable[Collection[Hashable]]
type Tiers = Iterable[Iterable[Hashable]]

KINDS = ("required", "forbidden", "tiers")
_REQUIRED, _FORBIDDEN, _TIERS = range(3)
# A statement about the positions u and v: their row of `pairs` or NONE, and the mark it rules out.
_ENTRY = np.dtype([("kind", "u1"), ("u", "u4"), ("v", "u4"), ("edge", "i4"), ("banned", "u1")])


class Statement(NamedTuple):
    """The arc u → v is "required" or "forbidden", or the "tiers" put u before v."""

    kind: str
    u: Hashable
    v: Hashable

    def __str__(self) -> str:
        if self.kind == "tiers":
            return f"{self.u} is in an earlier tier than {self.v}"
        return f"{self.u} -> {self.v} is {self.kind}"


def resolve(graph: PDAG, required: Arcs, forbidden: Arcs, tiers: Tiers) -> Array:
    """An entry for each statement that rules something out. Tiers give one for each edge."""
    pairs = arrays(graph).pairs
    stated = [_positions(graph, required), _positions(graph, forbidden), _across(graph, tiers)]
    u, v = np.concatenate(stated).T
    entries = np.empty(len(u), _ENTRY)
    entries["kind"], entries["u"], entries["v"] = np.repeat(range(3), list(map(len, stated))), u, v
    entries["banned"] = np.where((u < v) == (entries["kind"] == _FORBIDDEN), FORWARD, BACKWARD)
    known = np.append(_keys(pairs[:, 0], pairs[:, 1]), np.iinfo(np.int64).max)
    wanted = _keys(np.minimum(u, v), np.maximum(u, v))
    edge = np.searchsorted(known, wanted)
    entries["edge"] = np.where(known[edge] == wanted, edge, NONE)
    return entries.compress((entries["edge"] != NONE) | (entries["kind"] == _REQUIRED))


def directed(graph: PDAG, entries: Array) -> PDAG | None:
    """The graph with the stated directions; None if an edge is missing or has no direction left."""
    if (entries["edge"] == NONE).any():
        return None
    marks = marks_of(graph).copy()
    for mark in FORWARD, BACKWARD:
        marks[entries["edge"][entries["banned"] == mark]] &= UNDIRECTED - mark
    return with_marks(graph, marks) if marks.all() else None


def named(graph: PDAG, entries: Array) -> tuple[Statement, ...]:
    known = graph.vertices
    return tuple(Statement(KINDS[kind], known[u], known[v]) for kind, u, v, *_ in entries.tolist())


def _positions(graph: PDAG, arcs: Arcs) -> Array:
    if isinstance(arcs, tuple | list) and not arcs:  # spares a table of all names
        return np.empty((0, 2), np.uint32)
    return names.number(arcs, (), graph.vertices)[1].reshape(-1, 2)


def _across(graph: PDAG, tiers: Tiers) -> Array:
    """The edges between tiers, each with its earlier end first."""
    if isinstance(tiers, str | Set | Mapping) or not isinstance(tiers, Iterable):
        raise InputError(f"tiers are a list, earliest first, not a {type(tiers).__name__}")
    level: dict[int, int] = {}
    for i, tier in enumerate(tiers):
        if isinstance(tier, str | bytes) or not isinstance(tier, Iterable):
            raise InputError(f"a tier is a list of vertices, such as [{tier!r}], not {tier!r}")
        for name in tier:
            if level.setdefault(position(graph, name), i) != i:
                raise InputError(f"{name!r} is in two tiers")
    pairs, levels = arrays(graph).pairs, np.full(graph.n_vertices, np.nan)
    levels[list(level)] = list(level.values())
    first, second = levels[pairs].T
    return np.concatenate((pairs[first < second], pairs[first > second, ::-1]))


def _keys(low: Array, high: Array) -> Array:
    return np.asarray(low.astype(np.int64) << 32 | high)
