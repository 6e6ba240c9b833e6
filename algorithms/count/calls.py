"""The public calls that count, sample and summarise the extensions of a graph."""

from collections.abc import Hashable, Iterator
from numbers import Integral

import numpy as np

from pdagbench.algorithms.close.through_extension import closure_of
from pdagbench.algorithms.count.parents import list_parent_sets
from pdagbench.algorithms.count.sampling import start_sampling
from pdagbench.algorithms.count.shares import forward_shares
from pdagbench.algorithms.count.sums import set_up, total
from pdagbench.algorithms.enumerate.batches import as_batches, as_graphs
from pdagbench.algorithms.enumerate.cursor import Cursor
from pdagbench.algorithms.errors import InputError
from pdagbench.algorithms.graph.layout import Array
from pdagbench.algorithms.graph.names import Pair
from pdagbench.algorithms.graph.pdag import PDAG, as_pdag, position, with_marks
from pdagbench.algorithms.verify.refusal import NotExtendableError


def count(graph: PDAG) -> int:
    """The exact number of consistent extensions, without listing them; 0 if there is none.

    It takes polynomial time unless the graph's arcs order part of a clique. Raises TooHardError,
    a GraphError, past the limit of work that docs/counting.md states.

    >>> count(PDAG.from_edges(edges=[("a", "b"), ("b", "c")]))
    3

    Wienöbst, Bannach and Liśkiewicz (2023), JMLR; with arcs, Sharma (2023), UAI.
    """
    graph = as_pdag(graph)
    try:
        return total(set_up(graph))
    except NotExtendableError:
        return 0


def sample(graph: PDAG, size: int, seed: "int | np.random.Generator | None" = None) -> list[PDAG]:
    """`size` extensions, drawn independently and uniformly. The same seed gives the same DAGs.

    Raises NotExtendableError if there is no extension, and TooHardError as `count` does.

    >>> [dag.n_arcs for dag in sample(PDAG.from_edges(edges=[("a", "b"), ("b", "c")]), 3, seed=1)]
    [2, 2, 2]
    """
    graph = as_pdag(graph)
    return list(as_graphs(graph, _start(graph, size, seed)))


def sample_batches(
    graph: PDAG,
    size: int,
    seed: "int | np.random.Generator | None" = None,
    batch_size: int | None = None,
) -> Iterator[Array]:
    """The DAGs of `sample`, lazily, as the bool arrays of `extension_batches`.

    Each array has at most `batch_size` rows, which has no effect on the DAGs.

    >>> g = PDAG.from_edges(edges=[("a", "b"), ("b", "c")])
    >>> [batch.shape for batch in sample_batches(g, 5, seed=1, batch_size=3)]
    [(3, 2), (2, 2)]
    """
    graph = as_pdag(graph)
    return as_batches(graph, _start(graph, size, seed), batch_size)


def arc_shares(graph: PDAG) -> dict[Pair, float]:
    """For each (u, v) of `graph.edges`, the share of the extensions that have u → v.

    Raises NotExtendableError if there is no extension, and TooHardError as `count` does.

    >>> arc_shares(PDAG.from_edges(edges=[("a", "b"), ("b", "c"), ("c", "d")]))
    {('a', 'b'): 0.25, ('b', 'c'): 0.5, ('c', 'd'): 0.75}
    """
    graph = as_pdag(graph)
    return dict(zip(graph.edges, forward_shares(graph).tolist(), strict=True))


def parent_sets(graph: PDAG, vertex: Hashable) -> Iterator[frozenset[Hashable]]:
    """Each set of parents that the vertex has in some extension, once, lazily.

    Nothing if there is no extension. Raises GraphError for an unknown vertex.

    >>> [sorted(s) for s in parent_sets(PDAG.from_edges(edges=[("a", "b"), ("b", "c")]), "b")]
    [[], ['a'], ['c']]

    Maathuis, Kalisch and Bühlmann (2009); with arcs, Fang and He (2020), UAI.
    """
    graph = as_pdag(graph)
    v = position(graph, vertex)
    closed, rank, _ = closure_of(graph)
    return iter(()) if closed is None else list_parent_sets(with_marks(graph, closed), rank, v)


def _start(graph: PDAG, size: int, seed: "int | np.random.Generator | None") -> Cursor:
    if not isinstance(size, Integral) or not 0 <= int(size) < 1 << 63:
        raise InputError(f"the size of a sample is a whole number from 0 up, not {size!r}")
    try:
        key = np.random.default_rng(seed).bytes(8)
    except (TypeError, ValueError):
        raise InputError(f"a seed is a whole number from 0 up, not {seed!r}") from None
    return start_sampling(graph, int(size), int.from_bytes(key, "little"))
