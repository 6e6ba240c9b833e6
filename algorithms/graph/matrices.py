"""Adjacency matrices, in the conventions of the field's tools."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import numpy as np

from pdagbench.algorithms.compiled import kernel, loop
from pdagbench.algorithms.errors import GraphError
from pdagbench.algorithms.graph import names
from pdagbench.algorithms.graph.draft import CONFLICT, Draft
from pdagbench.algorithms.graph.layout import (
    BACKWARD,
    FORWARD,
    NONE,
    UNDIRECTED,
    Adjacency,
    Array,
    index,
)

# The entries (A[a, b], A[b, a]) of an arc a → b, and both entries of an undirected edge and of a
# conflict. pcalg writes 2 for one.
CONVENTIONS = {"ges": (1, 0, 1, 2), "pcalg": (0, 1, 1, 2), "causal-learn": (-1, 1, -1, 1)}
MAX_MATRIX_VERTICES = 50_000

_CHOICES = (
    "ges (A[a,b]=1 is a -> b: bnlearn's amat, pyAgrum, gCastle, and in R's pcalg"
    ' as(fit@graph, "matrix") and the matrices of GES), pcalg (A[b,a]=1 is a -> b: only'
    ' as(fit, "amat") and as(fit, "matrix")) or causal-learn (A[a,b]=-1 and A[b,a]=1 is a -> b)'
)
_CIRCLE_MARKS: dict[tuple[float, float], str] = {
    (2, 1): "o->",
    (1, 2): "<-o",
    (2, 2): "o-o",
    (2, -1): "o--",
    (-1, 2): "--o",
}
_SMALL = 40  # vertices, up to which `decode_small` is faster
_FLOAT = np.dtype(np.float64)


def encode(n: int, pairs: Array, marks: Array, convention: str) -> Array:
    """The matrix of a graph."""
    at_tail, at_head, undirected, _ = _entries(convention)
    if n > MAX_MATRIX_VERTICES:
        raise GraphError(f"a matrix is limited to {MAX_MATRIX_VERTICES:,} vertices, not {n:,}")
    return _fill(n, pairs, marks, at_tail, at_head, undirected)


def decode(matrix: Any, convention: str | None, vertices: Iterable[Hashable] | None) -> Draft:
    """The edges of an array, a list of rows, a DataFrame or a SciPy sparse matrix."""
    if type(matrix) is not np.ndarray:
        if hasattr(matrix, "columns"):
            matrix, vertices = _unlabelled(matrix, vertices)
        matrix = matrix if hasattr(matrix, "tocsr") else _as_array(matrix)
    n, places, values = _nonzero(matrix)
    known = range(n) if vertices is None else names.distinct(vertices)
    if len(known) != n:
        raise GraphError(f"{len(known)} vertex names for a matrix of {n} rows")
    if convention is None and (values == -1).any():
        convention = "causal-learn"
    pairs, n_arcs, odd, back = _pair_up(n, places, values, *_entries(convention))
    if odd != NONE:
        u, v = divmod(int(places[odd]), n)
        if u == v:
            raise GraphError(f"self-loop at vertex {known[u]!r}")
        mark = _CIRCLE_MARKS.get((values[odd], back)) if convention == "causal-learn" else None
        named = f", the mark {mark}," if mark else ""
        raise GraphError(
            f"the entries ({values[odd]:g}, {back:g}) between {known[u]!r} and {known[v]!r}"
            f"{named} are no PDAG edge in the {convention} convention"
        )
    if n_arcs == len(pairs):
        return Draft(known, pairs)
    kinds = np.where(np.arange(len(pairs)) < n_arcs, FORWARD, CONFLICT)
    return Draft(known, pairs[::-1], kinds[::-1])  # so that the first conflict comes first


def decode_small(matrix: Any, convention: str | None) -> tuple[Array, Array, int, Adjacency] | None:
    """A graph's pairs, marks, number of undirected edges and index, or None to ask `decode`.

    A short cut for the small, sound arrays of a structure search: twice as fast at ten
    vertices, since it is one kernel and the pairs come in order.
    """
    if type(matrix) is not np.ndarray or matrix.ndim != 2 or matrix.dtype.kind not in "biuf":
        return None
    n, columns = matrix.shape
    if n != columns or n > _SMALL or convention not in CONVENTIONS:
        return None
    found = _scan(matrix.astype(_FLOAT, "C"), *CONVENTIONS[convention])
    return None if found[2] == NONE else found


def row_order(rows: Sequence[str], columns: Sequence[str]) -> tuple[list[int], int | None]:
    """The row of each column's vertex, and the first row whose label fits no column, if any.

    Rows that are merely counted are in order.
    """
    n = len(columns)
    counted = list(rows) in (list(map(str, range(n))), list(map(str, range(1, n + 1))))
    if counted and set(rows) != set(columns):
        return list(range(n)), None
    row_of = dict.fromkeys(columns, NONE)
    for r, label in enumerate(rows):
        if row_of.get(label) != NONE:
            return [], r
        row_of[label] = r
    return list(row_of.values()), None


def _unlabelled(
    frame: Any, vertices: Iterable[Hashable] | None
) -> tuple[Array, Iterable[Hashable]]:
    """A DataFrame's entries, with the rows in the order of the columns, and the names."""
    entries, labels, rows = _as_array(frame), list(frame.columns), list(frame.index)
    if len(rows) == len(labels) and rows != labels:
        # By their spelling, since `read_csv` makes numbers of the rows' labels only.
        order, odd = row_order(list(map(str, rows)), list(map(str, labels)))
        if odd is not None:
            raise GraphError(f"the row label {rows[odd]!r} is repeated or names no column")
        entries = entries[order]
    return entries, labels if vertices is None else vertices


def _as_array(matrix: Any) -> Array:
    try:
        return np.asarray(matrix)
    except ValueError:
        raise GraphError("the rows of the matrix differ in length") from None


def _nonzero(matrix: Any) -> tuple[int, Array, Array]:
    """The number of rows, and the ascending flat places and the values of all entries but 0."""
    shape = matrix.shape
    if len(shape) != 2 or shape[0] != shape[1]:
        raise GraphError(f"an adjacency matrix is square, but this has the shape {shape}")
    if matrix.dtype.kind not in "biuf":
        raise GraphError(f"an adjacency matrix holds numbers, but this holds {matrix.dtype}")
    if type(matrix) is np.ndarray:
        flat = matrix.ravel()
        places = flat.astype(bool).nonzero()[0]  # NumPy finds true bools several times faster
        return shape[0], places, flat[places].astype(_FLOAT)
    n = len(names.distinct(shape[0]))
    rows = matrix.tocsr(copy=True)
    rows.sum_duplicates()  # which sorts, too
    rows.eliminate_zeros()
    places = np.arange(n, dtype=np.int64).repeat(np.diff(rows.indptr)) * n + rows.indices
    return n, places, rows.data.astype(_FLOAT)


def _entries(convention: str | None) -> tuple[int, int, int, int]:
    if convention is None:
        raise GraphError(f"a 0/1 matrix does not show its convention; name one of {_CHOICES}")
    if convention not in CONVENTIONS:
        raise GraphError(f"unknown matrix convention {convention!r}; name one of {_CHOICES}")
    return CONVENTIONS[convention]


@kernel
def _fill(n: int, pairs: Array, marks: Array, at_tail: int, at_head: int, undirected: int) -> Array:
    matrix = np.zeros((n, n), np.int8)
    for e in range(len(pairs)):
        backward = int(marks[e] == BACKWARD)
        u, v = pairs[e, backward], pairs[e, 1 - backward]
        matrix[u, v] = undirected if marks[e] == UNDIRECTED else at_tail
        matrix[v, u] = undirected if marks[e] == UNDIRECTED else at_head
    return matrix


@kernel
def _pair_up(
    n: int, places: Array, values: Array, at_tail: int, at_head: int, undirected: int, conflict: int
) -> tuple[Array, int, int, float]:
    """Read each entry together with its opposite, in O(n + m).

    Returns the arcs, with an undirected edge as two, and after them the conflicts; the number of
    arcs; and the first entry that makes no edge, or NONE, with its opposite's value.
    """
    cursor = np.empty(n, np.int64)  # in each row; the opposites are asked for in ascending order
    at = 0
    for u in range(n):
        at = cursor[u] = _advance(places, at, u * n)
    pairs = np.empty((len(places), 2), np.uint32)
    u, n_arcs, last = 0, 0, len(places)
    for i in range(len(places)):
        while places[i] >= (u + 1) * n:
            u += 1
        v = places[i] - u * n
        at = cursor[v] = _advance(places, cursor[v], v * n + u)
        there, back = values[i], values[at] if at < len(places) and places[at] == v * n + u else 0.0
        kind = _kind(there, back, at_tail, at_head, undirected, conflict) if u != v else NONE
        if kind == NONE:
            return pairs, 0, i, back
        if kind == CONFLICT:
            last -= 1
            pairs[last, 0], pairs[last, 1] = u, v
        else:
            pairs[n_arcs, 0], pairs[n_arcs, 1] = (v, u) if kind == BACKWARD else (u, v)
            n_arcs += 1
    return pairs, n_arcs, NONE, 0.0


@kernel
def _scan(
    matrix: Array, at_tail: int, at_head: int, undirected: int, conflict: int
) -> tuple[Array, Array, int, Adjacency]:
    """See `decode_small`. The number of edges is NONE if there is a conflict or a fault."""
    n, most = len(matrix), 0
    for entry in matrix.ravel():
        most += entry != 0
    pairs, marks = np.empty((most, 2), np.uint32), np.empty(most, np.uint8)
    m, n_edges, is_sound = 0, 0, True
    for u in range(n):
        is_sound &= matrix[u, u] == 0
        for v in range(u + 1, n):
            if matrix[u, v] != 0 or matrix[v, u] != 0:
                kind = _kind(matrix[u, v], matrix[v, u], at_tail, at_head, undirected, conflict)
                is_sound &= FORWARD <= kind <= UNDIRECTED
                pairs[m, 0], pairs[m, 1], marks[m] = u, v, kind if is_sound else FORWARD
                m, n_edges = m + 1, n_edges + (kind == UNDIRECTED)
    return pairs[:m], marks[:m], n_edges if is_sound else NONE, index(n, pairs[:m], marks[:m])


@loop
def _kind(
    there: float, back: float, at_tail: int, at_head: int, undirected: int, conflict: int
) -> int:
    """What the entries A[u, v] and A[v, u] make of the pair (u, v), or NONE."""
    if there == back:
        return UNDIRECTED if there == undirected else CONFLICT if there == conflict else NONE
    if there == at_tail and back == at_head:
        return FORWARD
    return BACKWARD if there == at_head and back == at_tail else NONE


@loop
def _advance(places: Array, at: int, place: int) -> int:
    while at < len(places) and places[at] < place:
        at += 1
    return at
