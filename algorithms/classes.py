"""The classes of graphs that some algorithms are confined to."""

from collections.abc import Callable

import numpy as np

from pdagbench.algorithms.close.compelled import essential_marks
from pdagbench.algorithms.close.meek_rules import apply_rules
from pdagbench.algorithms.close.through_extension import closure_of
from pdagbench.algorithms.errors import GraphError
from pdagbench.algorithms.extend.auto.routes import auto
from pdagbench.algorithms.graph.layout import orient
from pdagbench.algorithms.graph.pdag import PDAG, arrays


def _is_cpdag(graph: PDAG) -> bool:
    rank, extendable, _ = auto(graph)
    if not extendable:
        return False
    pairs, marks, _ = arrays(graph)
    return np.array_equal(marks, essential_marks(pairs, orient(pairs, marks, rank), rank))


def _is_closed(graph: PDAG) -> bool:
    if graph.n_arcs == 0 or graph.n_edges == 0:
        return True
    if (closed := closure_of(graph).marks) is None:
        return apply_rules(graph)[0].n_edges == graph.n_edges
    return np.array_equal(closed, arrays(graph).marks)


CLASSES: dict[str, tuple[str, Callable[[PDAG], bool]]] = {
    "directed": ("a graph without undirected edges", lambda graph: graph.n_edges == 0),
    "undirected": ("a graph without arcs", lambda graph: graph.n_arcs == 0),
    "cpdag": ("a CPDAG", _is_cpdag),
    "mpdag": ("an MPDAG (a graph closed under Meek's rules)", _is_closed),
}


def graph_classes(graph: PDAG) -> frozenset[str]:
    """The keys of `CLASSES` that the graph is in."""
    return frozenset(name for name, (_, test) in CLASSES.items() if test(graph))


def require_class(graph: PDAG, accepts: str, algorithm: str) -> None:
    """Refuse a graph on which the algorithm could answer wrongly."""
    if accepts != "any":
        description, test = CLASSES[accepts]
        if not test(graph):
            raise GraphError(f"{algorithm} needs {description}, and this graph is not one")
