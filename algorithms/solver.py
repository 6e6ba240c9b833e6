"""What an extender or a closure looks like from outside."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from pdagbench.algorithms.errors import GraphError
from pdagbench.algorithms.graph.layout import NONE, Array, Ranking
from pdagbench.algorithms.graph.pdag import PDAG, ranked


class Outcome(NamedTuple):
    graph: PDAG | None  # None if there is no extension
    stuck: Array | None  # then, if the algorithm leaves them: positions with no potential sink
    steps: int


@dataclass(frozen=True)
class Solver:
    """An algorithm that turns a graph into another, or finds that it has no extension."""

    summary: str
    accepts: str  # "any", or a key of `classes.CLASSES`
    solve: Callable[..., Outcome]
    prepare: Callable[[PDAG], tuple[Any, ...]] | None = None  # further arguments, made untimed

    def bind(self, graph: PDAG) -> Callable[[], Outcome]:
        """The call to time. The graph must be in the class that the algorithm accepts."""
        return partial(self.solve, graph, *(self.prepare(graph) if self.prepare else ()))

    def run(self, graph: PDAG) -> Outcome:
        return self.bind(graph)() if self.prepare else self.solve(graph)


def conclude(graph: PDAG, ranking: Ranking, leaves_stuck: bool = False) -> Outcome:
    """Direct the graph's edges as a kernel ranked their ends."""
    rank, extendable, steps = ranking
    if extendable:
        return Outcome(ranked(graph, rank), None, steps)
    return Outcome(None, np.flatnonzero(rank == NONE) if leaves_stuck else None, steps)


def choose[Entry](table: Mapping[str, Entry], name: str) -> Entry:
    """The entry of that name."""
    if name not in table:
        raise GraphError(f"unknown algorithm {name!r}; choose one of {', '.join(table)}")
    return table[name]
