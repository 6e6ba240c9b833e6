"""The libraries that people extend graphs with."""

import operator
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import numpy as np

from pdagbench.algorithms.graph.layout import Array
from pdagbench.algorithms.graph.matrices import MAX_MATRIX_VERTICES
from pdagbench.algorithms.graph.pdag import PDAG
from pdagbench.datasets.manifest import Instance
from pdagbench.harness.entrants.algorithm import Algorithm, Call
from pdagbench.harness.peers.adapting import as_graph, pairs, refusing


def _pgmpy(graph: PDAG) -> Call:
    from pgmpy.base import PDAG as Theirs

    theirs = Theirs(pairs(graph.arc_array()), pairs(graph.edge_array()))
    theirs.add_nodes_from(range(graph.n_vertices))
    return refusing(ValueError, theirs.to_dag)


def _causal_learn(graph: PDAG) -> Call:
    from causallearn.graph.GeneralGraph import GeneralGraph
    from causallearn.graph.GraphNode import GraphNode
    from causallearn.utils.PDAG2DAG import pdag2dag

    theirs = GeneralGraph([GraphNode(f"X{v}") for v in range(graph.n_vertices)])
    theirs.graph[:] = graph.to_matrix("causal-learn")
    return partial(pdag2dag, theirs)


def _ges(graph: PDAG) -> Call:
    from ges.utils import pdag_to_dag

    return refusing(ValueError, partial(pdag_to_dag, graph.to_matrix("ges")))


def _pyagrum(graph: PDAG) -> Call:
    import pyagrum

    theirs = pyagrum.MixedGraph()
    theirs.addNodes(graph.n_vertices)
    for u, v in pairs(graph.arc_array()):
        theirs.addArc(u, v)
    for u, v in pairs(graph.edge_array()):
        theirs.addEdge(u, v)
    call = partial(pyagrum.MeekRules().propagateToDAG, theirs)
    return refusing(pyagrum.InvalidDirectedCycle, call)


def as_pybnesian(graph: PDAG) -> Any:
    from pybnesian import PartiallyDirectedGraph

    names = [str(v) for v in range(graph.n_vertices)]
    arcs = [(names[u], names[v]) for u, v in pairs(graph.arc_array())]
    edges = [(names[u], names[v]) for u, v in pairs(graph.edge_array())]
    return PartiallyDirectedGraph(names, arcs, edges)


def _pybnesian(graph: PDAG) -> Call:
    return refusing(ValueError, as_pybnesian(graph).to_dag)


def _andrey(graph: PDAG) -> Call:
    from andrey.core.orient import pdag2dag
    from andrey.core.structure import ARROW, TAIL

    marks = graph.to_matrix("causal-learn")  # the same layout, with other numbers
    marks[marks == 1] = ARROW
    marks[marks == -1] = TAIL
    return refusing(ValueError, partial(pdag2dag, marks))


def _andreys_arcs(marks: Array) -> Array:
    from andrey.core.structure import TAIL

    return np.argwhere(marks == TAIL)


def _too_large_for_a_matrix(instance: Instance) -> str | None:
    if instance.vertices > MAX_MATRIX_VERTICES:
        return f"it takes a dense matrix, and those are built up to {MAX_MATRIX_VERTICES:,} rows"
    return None


def _extender(
    package: str,
    summary: str,
    prepare: Callable[[PDAG], Call],
    arcs_of: Callable[[Any], Iterable[Any]],
    dense: bool = False,
) -> Algorithm:
    """`arcs_of` reads the library's result as pairs of positions."""
    return Algorithm(
        operator.call,
        prepare=prepare,
        finish=lambda graph, returned: as_graph(graph, arcs_of(returned)),
        decline=_too_large_for_a_matrix if dense else None,
        summary=summary,
        package=package,
    )


PEERS = {
    "pgmpy": _extender("pgmpy", "pgmpy's PDAG.to_dag", _pgmpy, lambda dag: dag.edges()),
    "causal-learn": _extender(
        "causal-learn",
        "causal-learn's pdag2dag",
        _causal_learn,
        lambda dag: np.argwhere(dag.graph == -1),
        dense=True,
    ),
    "ges": _extender("ges", "ges's pdag_to_dag", _ges, np.argwhere, dense=True),
    "pyagrum": _extender(
        "pyagrum", "pyAgrum's MeekRules.propagateToDAG", _pyagrum, lambda dag: dag.arcs()
    ),
    "pybnesian": _extender(
        "pybnesian", "PyBNesian's PartiallyDirectedGraph.to_dag", _pybnesian, lambda dag: dag.arcs()
    ),
    "andrey": _extender("andrey-core", "andrey's pdag2dag", _andrey, _andreys_arcs, dense=True),
}
