"""The extensions that fit background knowledge."""

from pdagbench.algorithms.dispatch import extend, meek_closure
from pdagbench.algorithms.extend.auto.routes import auto
from pdagbench.algorithms.graph.layout import Array
from pdagbench.algorithms.graph.pdag import PDAG, as_pdag
from pdagbench.algorithms.knowledge.conflict import KnowledgeError
from pdagbench.algorithms.knowledge.statements import Arcs, Tiers, directed, resolve
from pdagbench.algorithms.verify.checker import orientation_fault

__all__ = ["KnowledgeError", "fitting", "with_knowledge"]


def with_knowledge(
    graph: PDAG, required: Arcs = (), forbidden: Arcs = (), tiers: Tiers = ()
) -> PDAG:
    """The closed graph whose extensions are exactly those of `graph` that fit the knowledge.

    A DAG fits if it has each `required` arc, no `forbidden` arc, and no arc from a later tier to
    an earlier one. `tiers` are lists of vertices, earliest first; a vertex may be in none.
    Raises KnowledgeError if no extension fits, NotExtendableError if there is none at all, and
    GraphError for an unknown vertex. Takes O(Δm log Δ) time at worst, however large the tiers.

    >>> path = PDAG.from_edges(edges=[("a", "b"), ("b", "c"), ("c", "d")])
    >>> with_knowledge(path, required=[("b", "c")]).arcs
    [('b', 'c'), ('c', 'd')]

    Meek (1995), "Causal inference and causal explanation with background knowledge".
    """
    graph = as_pdag(graph)
    entries = resolve(graph, required, forbidden, tiers)
    stated = fitting(graph, entries)
    if stated is None:
        extend(graph)  # without any extension, the knowledge is not to blame
        raise KnowledgeError(graph, entries, fitting)
    return meek_closure(stated)


def fitting(graph: PDAG, entries: Array) -> PDAG | None:
    """The graph with the stated directions, if some extension of `graph` has them."""
    stated = directed(graph, entries)
    if stated is None or not auto(stated)[1]:
        return None
    # `stated` would take a v-structure for granted that two of its new arcs form.
    return None if stated.n_edges < graph.n_edges and orientation_fault(graph, stated) else stated
