"""The arcs that all extensions share."""

from pdagbench.algorithms.classes import require_class
from pdagbench.algorithms.compelled import essential_marks
from pdagbench.algorithms.errors import NotExtendableError
from pdagbench.algorithms.extension import answer
from pdagbench.algorithms.graph import PDAG
from pdagbench.algorithms.kahn import ts
from pdagbench.algorithms.registry import CLOSURES


def meek_closure(graph: PDAG, algorithm: str = "auto") -> PDAG:
    """The graph with every edge directed that has the same direction in all its extensions.

    `auto` goes through one extension, in O(Δm) time; `rules` applies Meek's rules, in O(Δm²).
    Raises NotExtendableError if there is no extension.

    >>> meek_closure(PDAG.from_edges(arcs=[("a", "b")], edges=[("b", "c"), ("a", "d")])).edges
    [('a', 'd')]

    Meek (1995), "Causal inference and causal explanation with background knowledge".
    """
    return answer(CLOSURES, algorithm, graph)


def cpdag(dag: PDAG) -> PDAG:
    """The CPDAG of a DAG: the arcs that all Markov equivalent DAGs share, and edges elsewhere.

    Takes O(n + m log Δ) time. Raises GraphError if the graph has an undirected edge, and
    NotExtendableError if it has a directed cycle.

    >>> cpdag(PDAG.from_edges(arcs=[("a", "c"), ("b", "c"), ("a", "d")])).arcs
    [('a', 'c'), ('b', 'c')]

    Chickering (1995), "A transformational characterization of equivalent Bayesian network
    structures".
    """
    require_class(dag, "directed", "cpdag")
    rank, acyclic, _ = ts(dag._adjacency)
    if not acyclic:
        raise NotExtendableError(dag)
    return dag._with_marks(essential_marks(dag._pairs, dag._marks, rank))
