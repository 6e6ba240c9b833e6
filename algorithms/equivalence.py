"""The CPDAG, which stands for a whole Markov equivalence class."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np

from pdagbench.algorithms.close.compelled import closed_marks, essential_marks
from pdagbench.algorithms.compiled import kernel
from pdagbench.algorithms.errors import GraphError, InputError
from pdagbench.algorithms.extend.auto.routes import auto
from pdagbench.algorithms.extend.kahn import ts
from pdagbench.algorithms.graph.layout import NONE, UNDIRECTED, Adjacency, Array
from pdagbench.algorithms.graph.pdag import (
    PDAG,
    arrays,
    as_pdag,
    marks_of,
    position,
    ranked,
    with_marks,
)
from pdagbench.algorithms.verify.refusal import NotExtendableError


def cpdag(graph: PDAG, targets: Iterable[Hashable | Iterable[Hashable]] = ()) -> PDAG:
    """The arcs that all DAGs equivalent to the graph's extensions share, and edges elsewhere.

    Each of `targets` is one experiment: a vertex, or a list of vertices that were intervened on
    together. It reveals the direction of each edge with just one end in it, and the result then
    stands for the interventional class. Raises GraphError if the graph leaves such a direction
    open, and NotExtendableError if it has no extension. A DAG without targets takes
    O(n + m log Δ) time, and any other input O(Δm).

    >>> dag = PDAG.from_edges(arcs=[("a", "b"), ("b", "c"), ("c", "d")])
    >>> cpdag(dag).arcs, cpdag(dag, targets=["c"]).arcs
    ([], [('b', 'c'), ('c', 'd')])

    Chickering (1995), "A transformational characterization of equivalent Bayesian network
    structures". Hauser and Bühlmann (2012), "Characterization and greedy learning of
    interventional Markov equivalence classes of directed acyclic graphs".
    """
    graph = as_pdag(graph)
    has_targets = type(targets) is not tuple or len(targets) > 0
    if not (has_targets or graph.n_edges):
        essential, n_edges = _of_dag(*arrays(graph))
        if n_edges != NONE:
            return with_marks(graph, essential, n_edges)
    revealed = _revealed(graph, targets) if has_targets else None
    rank, extendable, _ = auto(graph)
    if not extendable:
        raise NotExtendableError(graph)
    pairs = arrays(graph).pairs
    essential = essential_marks(pairs, marks_of(ranked(graph, rank)), rank)
    if revealed is None or not revealed.any():
        return with_marks(graph, essential)
    known = closed_marks(pairs, marks_of(graph), rank)[0] if graph.n_edges else marks_of(graph)
    for ends in pairs[revealed & (known == UNDIRECTED)][:1].tolist():
        u, v = (graph.vertices[end] for end in ends)
        raise GraphError(
            f"the targets reveal the direction of {u} - {v}, which the graph leaves open, so its"
            " extensions are in different classes; direct that edge first"
        )
    return with_marks(graph, closed_marks(pairs, np.where(revealed, known, essential), rank)[0])


@kernel
def _of_dag(pairs: Array, marks: Array, g: Adjacency) -> tuple[Array, int]:
    """The marks and the undirected edges' number, or NONE. One call halves a small DAG's time."""
    rank, acyclic, _ = ts(g)
    if not acyclic:
        return marks, NONE
    essential, n_edges = essential_marks(pairs, marks, rank), 0
    for mark in essential:
        n_edges += mark == UNDIRECTED
    return essential, n_edges


def _revealed(graph: PDAG, targets: Iterable[Any]) -> Array:
    """For each pair, whether some experiment holds just one of its ends."""
    if isinstance(targets, str | bytes) or not isinstance(targets, Iterable):
        raise InputError(f"targets are a list, such as [{targets!r}], not {targets!r}")
    experiments: dict[int, set[int]] = defaultdict(set)
    for i, target in enumerate(targets):
        for v in _members(graph, target):
            experiments[v].add(i)
    kinds: dict[frozenset[int], int] = {}
    kind = np.zeros(graph.n_vertices, np.int32)
    for v, its in experiments.items():
        kind[v] = kinds.setdefault(frozenset(its), len(kinds) + 1)
    first, second = kind[arrays(graph).pairs].T
    return np.asarray(first != second)


def _members(graph: PDAG, target: Any) -> list[int]:
    try:
        return [position(graph, target)]
    except GraphError:
        if isinstance(target, str | bytes) or not isinstance(target, Iterable):
            raise
    return [position(graph, name) for name in target]
