"""Adjacency matrices, in the conventions of the field's tools."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np

from pdagbench.algorithms.errors import GraphError
from pdagbench.algorithms.graph import names
from pdagbench.algorithms.graph.layout import Array
from pdagbench.algorithms.graph.names import Names

# The entries (A[a, b], A[b, a]) of an arc a → b, and both entries of an undirected edge.
CONVENTIONS = {"ges": (1, 0, 1), "pcalg": (0, 1, 1), "causal-learn": (-1, 1, -1)}
MAX_MATRIX_VERTICES = 50_000

_CHOICES = (
    "ges (A[a,b]=1 is a -> b; also bnlearn, pyAgrum and gCastle), pcalg (A[b,a]=1 is a -> b)"
    " or causal-learn (A[a,b]=-1 and A[b,a]=1 is a -> b)"
)
_ANCESTRAL_MARKS = {(1, 1): "<->", (2, 1): "o->", (1, 2): "<-o", (2, 2): "o-o"}


def encode(n: int, arcs: Array, edges: Array, convention: str) -> Array:
    """The matrix of a graph."""
    at_tail, at_head, undirected = _entries(convention)
    if n > MAX_MATRIX_VERTICES:
        raise GraphError(f"a matrix is limited to {MAX_MATRIX_VERTICES:,} vertices, not {n:,}")
    matrix = np.zeros((n, n), np.int8)
    for (u, v), there, back in (arcs.T, at_tail, at_head), (edges.T, undirected, undirected):
        matrix[u, v], matrix[v, u] = there, back
    return matrix


def decode(
    matrix: Any, convention: str | None, vertices: Iterable[Hashable] | None
) -> tuple[Names, Array]:
    """The names and the arcs of a matrix, with an undirected edge as two arcs."""
    if hasattr(matrix, "columns"):
        labels = list(matrix.columns)
        if set(matrix.index) == set(labels):
            matrix = matrix.loc[labels]
        vertices = labels if vertices is None else vertices
    entries = _square(matrix)
    known = names.distinct(len(entries) if vertices is None else vertices)
    if len(known) != len(entries):
        raise GraphError(f"{len(known)} vertex names for a matrix of {len(entries)} rows")

    rows, columns = np.divmod(np.flatnonzero(entries != 0), max(len(entries), 1))
    u, v = np.concatenate((rows, columns)), np.concatenate((columns, rows))
    there, back = entries[u, v], entries[v, u]
    if convention is None and (there == -1).any():
        convention = "causal-learn"
    at_tail, at_head, undirected = _entries(convention)
    forward = (there == at_tail) & (back == at_head) | (there == undirected) & (back == undirected)
    for i in np.flatnonzero(~(forward | np.roll(forward, len(rows))))[:1]:
        found = there[i].item(), back[i].item()
        is_mark = convention == "causal-learn" and found in _ANCESTRAL_MARKS
        mark = f", the mark {_ANCESTRAL_MARKS[found]}," if is_mark else ""
        raise GraphError(
            f"the entries {found} between {known[u[i]]!r} and {known[v[i]]!r}"
            f"{mark} are no PDAG edge in the {convention} convention"
        )
    return known, np.column_stack((u[forward], v[forward]))


def _square(matrix: Any) -> Array:
    try:
        entries = np.asarray(matrix)
    except ValueError:
        raise GraphError("the rows of the matrix differ in length") from None
    if entries.ndim != 2 or entries.shape[0] != entries.shape[1]:
        raise GraphError(f"an adjacency matrix is square, but this has the shape {entries.shape}")
    if entries.dtype.kind not in "biuf":
        raise GraphError(f"an adjacency matrix holds numbers, but this holds {entries.dtype}")
    return entries


def _entries(convention: str | None) -> tuple[int, int, int]:
    if convention is None:
        raise GraphError(f"a 0/1 matrix does not show its convention; name one of {_CHOICES}")
    if convention not in CONVENTIONS:
        raise GraphError(f"unknown matrix convention {convention!r}; name one of {_CHOICES}")
    return CONVENTIONS[convention]
