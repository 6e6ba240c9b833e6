"""An enumerator's output, as batches of directions or as graphs."""

from collections.abc import Iterator
from itertools import chain, repeat

import numpy as np

from pdagbench.algorithms.enumerate.cursor import Cursor
from pdagbench.algorithms.errors import GraphError
from pdagbench.algorithms.graph.layout import Array
from pdagbench.algorithms.graph.listed import BYTES_PER_ARC, Listing
from pdagbench.algorithms.graph.pdag import PDAG

_BATCH_BYTES = 1 << 18
_MAX_BATCH_BYTES = 1 << 32
_FIRST_ROWS, _GROWTH = 64, 16  # whoever wants only a few DAGs does not wait for a whole batch


def as_graphs(graph: PDAG, cursor: Cursor) -> Iterator[PDAG]:
    listing = Listing(graph)
    sizes = _growing_sizes(BYTES_PER_ARC * (graph.n_arcs + graph.n_edges))
    return chain.from_iterable(map(listing.dags, _batches(cursor, sizes, graph.n_edges)))


def as_batches(graph: PDAG, cursor: Cursor, size: int | None) -> Iterator[Array]:
    width = graph.n_edges
    if size is None:
        return _batches(cursor, _growing_sizes(width), width)
    if not 1 <= size <= _MAX_BATCH_BYTES // max(width, 1):
        raise GraphError(f"a batch holds at least one DAG and at most 4 GiB, not {size} DAGs")
    return _batches(cursor, repeat(size), width)


def _growing_sizes(row_bytes: int) -> Iterator[int]:
    rows, most = _FIRST_ROWS, _BATCH_BYTES // (row_bytes + 16) + 1
    while rows < most:
        yield rows
        rows *= _GROWTH
    yield from repeat(most)


def _batches(cursor: Cursor, sizes: Iterator[int], width: int) -> Iterator[Array]:
    for rows in sizes:
        count = cursor.fill(batch := np.empty((rows, width), np.bool_))
        if not count:
            return
        yield batch if count == rows else batch[:count].copy()
