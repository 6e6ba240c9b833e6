"""What is timed on an instance. For an enumerator, that is listing its first DAGs."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from pdagbench.algorithms.enumerate.cursor import Cursor
from pdagbench.algorithms.graph.layout import Array
from pdagbench.algorithms.graph.pdag import PDAG
from pdagbench.datasets.manifest import Instance
from pdagbench.harness.entrants.registry import Algorithm, Answer
from pdagbench.harness.execution.timing import Call, collector_off

MAX_DAGS = 1_000
MAX_DAGS_IF_LISTABLE = 200_000  # the family "listable" is there to be listed whole
_MAX_LIST_BYTES = 1 << 26


def dag_limit(instance: Instance) -> int:
    """How many DAGs are listed at most. A shorter list is the whole class."""
    wanted = MAX_DAGS_IF_LISTABLE if instance.family == "listable" else MAX_DAGS
    return max(2, min(wanted, _MAX_LIST_BYTES // max(instance.undirected_edges, 1)))


class Listing(NamedTuple):
    """What the timed call of a lazy enumerator returns."""

    rows: Array
    steps: int
    first_s: float
    rest_s: float


@dataclass
class Trial:
    """One algorithm on one graph: `answer(call())` for any of `calls(k)` is what it finds."""

    algorithm: Algorithm
    graph: PDAG
    limit: int = MAX_DAGS

    def calls(self, count: int) -> Sequence[Call]:
        if self.algorithm.consumes:
            return [self._prepare() for _ in range(count)]
        return [self._reusable] * count

    def answer(self, returned: Any) -> Answer:
        return self.algorithm.convert(self.graph, returned)

    def delays(self, count: int) -> Array:
        """The times between a lazy enumerator's first DAGs, asked for one at a time."""
        cursor = self.algorithm.prepare(self.graph)()
        row, moments = np.empty((1, self.graph.n_edges), np.bool_), []
        cursor.fill(row)
        with collector_off():
            moments.append(time.perf_counter())
            for _ in range(count - 1):
                cursor.fill(row)
                moments.append(time.perf_counter())
        return np.diff(moments)

    @cached_property
    def _reusable(self) -> Call:
        return self._prepare()

    def _prepare(self) -> Call:
        call = self.algorithm.prepare(self.graph)
        if self.algorithm.lazy:
            return partial(_list, call, self.limit, self.graph.n_edges)
        return call


def _list(start: Callable[[], Cursor], limit: int, width: int) -> Listing:
    rows = np.empty((limit, width), np.bool_)
    begin = time.perf_counter()
    cursor = start()
    count = cursor.fill(rows[:1])
    middle = time.perf_counter()
    while more := cursor.fill(rows[count:]):
        count += more
    return Listing(rows[:count], cursor.steps, middle - begin, time.perf_counter() - middle)
