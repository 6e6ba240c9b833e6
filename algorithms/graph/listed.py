"""Many DAGs on one skeleton, which share all the work that they can.

A listed DAG is only a row number in a batch. Its marks and its arcs are worked out when they are
first wanted, for the whole batch at once, and all DAGs share the same pairs of names. That makes a
list of arcs several times as fast as it is for a DAG on its own.
"""

from collections.abc import Iterator
from functools import cached_property
from itertools import repeat
from operator import attrgetter
from typing import Any

import numpy as np

from pdagbench.algorithms.graph.layout import BACKWARD, FORWARD, UNDIRECTED, Array
from pdagbench.algorithms.graph.names import Pair, name
from pdagbench.algorithms.graph.pdag import PDAG

BYTES_PER_ARC = 10  # in a batch: a direction, a mark and a pointer


class Listing:
    """Makes DAGs of a graph from rows of directions, as `PDAG.oriented` does."""

    def __init__(self, graph: PDAG) -> None:
        self.graph = graph

    def dags(self, directions: Array) -> Iterator[PDAG]:
        """The rows must not change afterwards."""
        return map(_Listed, repeat(_Batch(self, directions)), range(len(directions)))

    @cached_property
    def both_ways(self) -> Array:
        """The pair of names (u, v) and then (v, u), for each edge."""
        ends = self.graph._pairs.take((0, 1, 1, 0), axis=1).reshape(-1, 2)
        return np.fromiter(name(self.graph._names, ends), object, len(ends))


class _Batch:
    def __init__(self, listing: Listing, directions: Array) -> None:
        self.listing, self.graph, self.directions = listing, listing.graph, directions

    @cached_property
    def marks(self) -> Array:
        given, chosen = self.graph._marks, BACKWARD - self.directions.view(np.uint8)
        if self.graph.n_arcs == 0:
            return chosen
        marks = given[None].repeat(len(chosen), axis=0)
        marks[:, given == UNDIRECTED] = chosen
        return marks

    @cached_property
    def arcs(self) -> Array:
        both_ways = self.listing.both_ways
        return both_ways.take(np.arange(-FORWARD, len(both_ways) - FORWARD, 2) + self.marks)


class _Listed(PDAG):
    __slots__ = ("_batch", "_row")
    _names: Any = property(attrgetter("_batch.graph._names"))
    _pairs: Any = property(attrgetter("_batch.graph._pairs"))
    _marks: Any = property(lambda self: self._batch.marks[self._row])
    _n_edges = 0

    def __init__(self, batch: _Batch, row: int) -> None:
        self._batch, self._row, self._arrays = batch, row, None

    @property
    def arcs(self) -> list[Pair]:
        return self._batch.arcs[self._row].tolist()  # type: ignore[no-any-return]
