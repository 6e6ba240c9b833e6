"""Adapters around the libraries that people extend graphs with.

Each builds the library's own input untimed, and times only the library's call. None of these
calls changes its input. The libraries are imported only in a worker, when they are asked for.
"""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import numpy as np

from pdagbench.algorithms.errors import InvalidExtensionError
from pdagbench.algorithms.graph.layout import Array
from pdagbench.algorithms.graph.matrices import MAX_MATRIX_VERTICES
from pdagbench.algorithms.graph.pdag import PDAG
from pdagbench.datasets.manifest import Instance
from pdagbench.harness.entrants.registry import Algorithm, Answer
from pdagbench.harness.execution.timing import Call
from pdagbench.harness.tasks.trial import MAX_DAGS_IF_LISTABLE

Pairs = list[tuple[int, int]]


def _pgmpy(graph: PDAG) -> Call:
    from pgmpy.base import PDAG as Theirs

    theirs = Theirs(_pairs(graph.arc_array()), _pairs(graph.edge_array()))
    theirs.add_nodes_from(range(graph.n_vertices))
    return _refusing(ValueError, theirs.to_dag)


def _causal_learn(graph: PDAG) -> Call:
    from causallearn.graph.GeneralGraph import GeneralGraph
    from causallearn.graph.GraphNode import GraphNode
    from causallearn.utils.PDAG2DAG import pdag2dag

    theirs = GeneralGraph([GraphNode(f"X{v}") for v in range(graph.n_vertices)])
    theirs.graph[:] = graph.to_matrix("causal-learn")
    return partial(pdag2dag, theirs)


def _ges(graph: PDAG) -> Call:
    from ges.utils import pdag_to_dag

    return _refusing(ValueError, partial(pdag_to_dag, graph.to_matrix("ges")))


def _pyagrum(graph: PDAG) -> Call:
    import pyagrum

    theirs = pyagrum.MixedGraph()
    theirs.addNodes(graph.n_vertices)
    for u, v in _pairs(graph.arc_array()):
        theirs.addArc(u, v)
    for u, v in _pairs(graph.edge_array()):
        theirs.addEdge(u, v)
    call = partial(pyagrum.MeekRules().propagateToDAG, theirs)
    return _refusing(pyagrum.InvalidDirectedCycle, call)


def _pybnesian(graph: PDAG) -> Call:
    from pybnesian import PartiallyDirectedGraph

    names = [str(v) for v in range(graph.n_vertices)]
    arcs = [(names[u], names[v]) for u, v in _pairs(graph.arc_array())]
    edges = [(names[u], names[v]) for u, v in _pairs(graph.edge_array())]
    return _refusing(ValueError, PartiallyDirectedGraph(names, arcs, edges).to_dag)


def _andrey(graph: PDAG) -> Call:
    from andrey.core.orient import pdag2dag
    from andrey.core.structure import ARROW, TAIL

    marks = graph.to_matrix("causal-learn")  # the same layout, with other numbers
    marks[marks == 1] = ARROW
    marks[marks == -1] = TAIL
    return _refusing(ValueError, partial(pdag2dag, marks))


def _andreys_arcs(marks: Array) -> Array:
    from andrey.core.structure import TAIL

    return np.argwhere(marks == TAIL)


def _cliquepicking(graph: PDAG) -> Call:
    from cliquepicking import mec_list_dags

    edges = graph.edge_array()
    return partial(mec_list_dags, _pairs(np.vstack((graph.arc_array(), edges, edges[:, ::-1]))))


def _directions(graph: PDAG, dags: list[Pairs]) -> Answer:
    """A row cannot show a lost, added or turned arc, so those are looked for here."""
    kept, edges = set(_pairs(graph.arc_array())), _pairs(graph.edge_array())
    rows = np.empty((len(dags), len(edges)), np.bool_)
    for i, arcs in enumerate(map(set, dags)):
        rows[i] = [edge in arcs for edge in edges]
        if arcs != kept.union(edge if edge in arcs else edge[::-1] for edge in edges):
            raise InvalidExtensionError(f"DAG {i + 1} has other edges or arcs than the graph")
    return Answer(rows)


def _pairs(rows: Array) -> Pairs:
    return list(map(tuple, rows.tolist()))


def _refusing(refusal: type[Exception], call: Call) -> Call:
    """Return None where the library raises its "no extension"."""

    def answer() -> Any:
        try:
            return call()
        except refusal:
            return None

    return answer


def _too_large_for_a_matrix(instance: Instance) -> str | None:
    if instance.vertices > MAX_MATRIX_VERTICES:
        return f"it takes a dense matrix, and those are built up to {MAX_MATRIX_VERTICES:,} rows"
    return None


def _too_many_to_list(instance: Instance) -> str | None:
    """It cannot stop after the first DAGs, as the others do, so it would only run out of memory."""
    few = instance.undirected_edges < MAX_DAGS_IF_LISTABLE.bit_length()
    if few or instance.family == "listable":
        return None
    return "it lists only whole classes, and this one is not known to be small"


def _extender(
    name: str,
    summary: str,
    prepare: Callable[[PDAG], Call],
    arcs_of: Callable[[Any], Iterable[Any]],
    package: str = "",
    decline: Callable[[Instance], str | None] = lambda instance: None,
) -> Algorithm:
    """`arcs_of` reads the library's result as pairs of positions."""

    def convert(graph: PDAG, returned: Any) -> Answer:
        if returned is None:
            return Answer(None)
        arcs = np.array(list(arcs_of(returned))).astype(np.int64)
        return Answer(PDAG.from_arrays(graph.vertices, arcs))

    return Algorithm(
        name, "extend", summary, prepare, convert, decline=decline, package=package or name
    )


PEERS = {
    peer.name: peer
    for peer in (
        _extender("pgmpy", "pgmpy's PDAG.to_dag", _pgmpy, lambda dag: dag.edges()),
        _extender(
            "causal-learn",
            "causal-learn's pdag2dag",
            _causal_learn,
            lambda dag: np.argwhere(dag.graph == -1),
            decline=_too_large_for_a_matrix,
        ),
        _extender("ges", "ges's pdag_to_dag", _ges, np.argwhere, decline=_too_large_for_a_matrix),
        _extender("pyagrum", "pyAgrum's MeekRules.propagateToDAG", _pyagrum, lambda d: d.arcs()),
        _extender(
            "pybnesian", "PyBNesian's PartiallyDirectedGraph.to_dag", _pybnesian, lambda d: d.arcs()
        ),
        _extender(
            "andrey",
            "andrey's pdag2dag",
            _andrey,
            _andreys_arcs,
            package="andrey-core",
            decline=_too_large_for_a_matrix,
        ),
        Algorithm(
            "cliquepicking",
            "enumerate",
            "cliquepicking's mec_list_dags",
            _cliquepicking,
            _directions,
            accepts="cpdag",
            decline=_too_many_to_list,
            package="cliquepicking",
        ),
    )
}
