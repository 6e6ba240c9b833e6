"""What the adapters share."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from pdagbench.algorithms.graph.layout import Array
from pdagbench.algorithms.graph.pdag import PDAG
from pdagbench.algorithms.verify.refusal import NotExtendableError
from pdagbench.datasets.formats.edges import as_arcs
from pdagbench.harness.entrants.algorithm import Call


def pairs(rows: Array) -> list[tuple[int, int]]:
    return list(map(tuple, rows.tolist()))


def both_ways(graph: PDAG) -> list[tuple[int, int]]:
    """The arcs as pairs of positions, with an undirected edge as two opposite arcs."""
    return pairs(as_arcs(graph))


def as_graph(graph: PDAG, arcs: Iterable[Any]) -> PDAG:
    """The graph of these pairs of positions, on the vertices of `graph`."""
    return PDAG.from_arrays(graph.vertices, np.array(list(arcs)).astype(np.int64))


def refusing(refusal: type[Exception], call: Call) -> Call:
    """Take that error for the library's "no extension"."""

    def answer() -> Any:
        try:
            return call()
        except refusal:
            raise NotExtendableError from None

    return answer
