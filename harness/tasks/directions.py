"""DAGs as directions: a bool array with a row for each DAG and a column for each of the graph's
`edges`. True directs (u, v) as u → v.

A row cannot show a lost, added or turned arc, so the conversions look for those.
"""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from pdagbench.algorithms.errors import InvalidExtensionError
from pdagbench.algorithms.graph.layout import FORWARD, UNDIRECTED, Array
from pdagbench.algorithms.graph.pdag import PDAG, arrays, reordered
from pdagbench.algorithms.verify.checker import check


def as_rows(graph: PDAG, dags: Any) -> Array:
    """From such an array, or from a list of PDAGs, of rows or of arrays of rows."""
    if not isinstance(dags, np.ndarray | Sequence):
        raise InvalidExtensionError(f"expected DAGs, got {type(dags).__name__}")
    pieces = [dags] if isinstance(dags, np.ndarray) and len(dags) else dags
    parts = [_part(graph, piece) for piece in pieces]
    if len(parts) == 1:
        return parts[0]
    return np.vstack([np.empty((0, graph.n_edges), np.bool_), *parts])


def from_arc_lists(graph: PDAG, dags: Sequence[Sequence[Any]], named: bool = False) -> Array:
    """From lists of arcs, which are pairs of positions unless they are `named`."""
    if named:
        kept, edges = set(graph.arcs), graph.edges
    else:
        kept = set(map(tuple, graph.arc_array().tolist()))
        edges = list(map(tuple, graph.edge_array().tolist()))
    rows = np.empty((len(dags), len(edges)), np.bool_)
    for i, arcs in enumerate(map(set, dags)):
        rows[i] = [edge in arcs for edge in edges]
        if arcs != kept.union(edge if edge in arcs else edge[::-1] for edge in edges):
            raise InvalidExtensionError(f"DAG {i + 1} has other edges or arcs than the graph")
    return rows


def from_lines(lines: list[str], width: int) -> Array:
    """From a program's lines of `>` and `<`."""
    return np.asarray(signs(lines, width, "><") == ord(">"))


def signs(lines: list[str], width: int, allowed: str) -> Array:
    """A program's lines, each of `width` of the `allowed` characters, as an array of codes."""
    other = re.compile(f"[^{re.escape(allowed)}]")
    for line in lines:
        if len(line) != width or other.search(line):
            wanted = f"{width:,} of the characters {' '.join(allowed)}"
            raise InvalidExtensionError(f"the line {line[:60]!r} is not {wanted}")
    return np.frombuffer("".join(lines).encode(), np.uint8).reshape(len(lines), width)


def keys(rows: Array) -> list[bytes]:
    """Each row as bytes. A last bit is added, since a row may have no columns."""
    packed = np.packbits(np.column_stack((rows, np.ones(len(rows), np.bool_))), axis=1)
    found: list[bytes] = np.ascontiguousarray(packed).view(f"V{packed.shape[1]}").ravel().tolist()
    return found


def _part(graph: PDAG, piece: Any) -> Array:
    if isinstance(piece, PDAG):
        check(graph, piece)
        marks = arrays(reordered(piece, graph.vertices)).marks
        piece = marks[arrays(graph).marks == UNDIRECTED] == FORWARD
    rows = np.atleast_2d(piece)
    if rows.shape[1:] != (graph.n_edges,) or (rows.size and rows.dtype != np.bool_):
        raise InvalidExtensionError(
            f"expected PDAGs, or bools for {graph.n_edges:,} edges; got {rows.dtype} {rows.shape}"
        )
    return np.asarray(rows, np.bool_)
