"""All extensions of a graph."""

from collections.abc import Iterator
from itertools import chain, repeat

import numpy as np

from pdagbench.algorithms.classes import require_class
from pdagbench.algorithms.cursor import Cursor
from pdagbench.algorithms.errors import GraphError
from pdagbench.algorithms.graph import PDAG
from pdagbench.algorithms.jit import kernel
from pdagbench.algorithms.layout import BACKWARD, UNDIRECTED, Array
from pdagbench.algorithms.registry import ENUMERATORS
from pdagbench.algorithms.solver import choose

_BATCH_BYTES = 1 << 18
_MAX_BATCH_BYTES = 1 << 32


def extensions(graph: PDAG, algorithm: str = "auto") -> Iterator[PDAG]:
    """Every consistent extension once, lazily; nothing if there is none.

    `auto` takes O(n + m) time for each DAG after the first, and O(n + m) space. `meek` and
    `source` are the thesis's; `source` raises GraphError unless the graph is a CPDAG.

    >>> sorted(dag.arcs for dag in extensions(PDAG.from_edges(edges=[("a", "b")])))
    [[('a', 'b')], [('b', 'a')]]

    Wienöbst, Luttermann, Bannach and Liśkiewicz (2023), AAAI.
    """
    cursor, marks = _start(graph, algorithm), graph._marks
    columns = np.flatnonzero(marks == UNDIRECTED)
    batches = _batches(cursor, _rows_in_a_batch(len(marks)), len(columns))
    rows = chain.from_iterable(_spread(batch, columns, marks) for batch in batches)
    return map(PDAG, repeat(graph._names), repeat(graph._pairs), rows, repeat(0))


def extension_batches(
    graph: PDAG, algorithm: str = "auto", size: int | None = None
) -> Iterator[Array]:
    """As `extensions`, but as bool arrays: a row for each DAG, a column for each of `graph.edges`.

    True directs the edge (u, v) as u → v, and `graph.oriented(row)` is the DAG. Each array is
    new and has at most `size` rows, by default about 256 kB of them.

    >>> g = PDAG.from_edges(edges=[("a", "b"), ("b", "c")])
    >>> np.vstack(list(extension_batches(g))).sum(axis=0).tolist()
    [1, 2]
    """
    cursor, width = _start(graph, algorithm), graph.n_edges
    rows = _rows_in_a_batch(width) if size is None else size
    if not 1 <= rows <= _MAX_BATCH_BYTES // max(width, 1):
        raise GraphError(f"a batch holds at least one DAG and at most 4 GiB, not {rows} DAGs")
    return _batches(cursor, rows, width)


def _start(graph: PDAG, algorithm: str) -> Cursor:
    enumerator = choose(ENUMERATORS, algorithm)
    require_class(graph, enumerator.accepts, algorithm)
    return enumerator.start(graph)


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
