"""An enumerator's output, as batches of directions or as graphs."""

from collections.abc import Iterator
from itertools import chain, repeat

import numpy as np

from pdagbench.algorithms.compiled import kernel
from pdagbench.algorithms.enumerate.cursor import Cursor
from pdagbench.algorithms.errors import GraphError
from pdagbench.algorithms.graph.layout import BACKWARD, UNDIRECTED, Array
from pdagbench.algorithms.graph.pdag import (
    PDAG,
    arrays,
)

_BATCH_BYTES = 1 << 18
_MAX_BATCH_BYTES = 1 << 32


def as_graphs(graph: PDAG, cursor: Cursor) -> Iterator[PDAG]:
    pairs, marks, _ = arrays(graph)
    columns = np.flatnonzero(marks == UNDIRECTED)
    batches = _batches(cursor, _rows_in_a_batch(len(marks)), len(columns))
    rows = chain.from_iterable(_spread(batch, columns, marks) for batch in batches)
    return map(PDAG, repeat(graph.vertices), repeat(pairs), rows, repeat(0))


def as_batches(graph: PDAG, cursor: Cursor, size: int | None) -> Iterator[Array]:
    width = graph.n_edges
    rows = _rows_in_a_batch(width) if size is None else size
    if not 1 <= rows <= _MAX_BATCH_BYTES // max(width, 1):
        raise GraphError(f"a batch holds at least one DAG and at most 4 GiB, not {rows} DAGs")
    return _batches(cursor, rows, width)


def _rows_in_a_batch(width: int) -> int:
    return _BATCH_BYTES // (width + 16) + 1


def _batches(cursor: Cursor, rows: int, width: int) -> Iterator[Array]:
    while count := cursor.fill(batch := np.empty((rows, width), np.bool_)):
        yield batch if count == rows else batch[:count].copy()


@kernel
def _spread(batch: Array, columns: Array, marks: Array) -> Array:
    """Each row of directions as the marks of a whole DAG."""
    dags = np.empty((len(batch), len(marks)), np.uint8)
    for i in range(len(batch)):
        dag, directions = dags[i], batch[i]
        for e in range(len(marks)):
            dag[e] = marks[e]
        for j in range(len(columns)):
            dag[np.uint64(columns[j])] = BACKWARD - directions[j]
    return dags
