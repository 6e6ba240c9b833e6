"""The CPDAG, which stands for a whole Markov equivalence class."""

from pdagbench.algorithms.classes import require_class
from pdagbench.algorithms.close.compelled import essential_marks
from pdagbench.algorithms.extend.kahn import ts
from pdagbench.algorithms.graph.pdag import PDAG, arrays, with_marks
from pdagbench.algorithms.verify.refusal import NotExtendableError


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
    rank, acyclic, _ = ts(arrays(dag).adjacency)
    if not acyclic:
        raise NotExtendableError(dag)
    return with_marks(dag, essential_marks(arrays(dag).pairs, arrays(dag).marks, rank))
