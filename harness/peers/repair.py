"""The libraries that give some graph where there is no extension."""

from dataclasses import replace

from pdagbench.algorithms.graph.pdag import PDAG
from pdagbench.harness.entrants.algorithm import Call
from pdagbench.harness.kinds import TaskName
from pdagbench.harness.peers.adapting import pairs
from pdagbench.harness.peers.extend import PEERS as EXTENDERS


def _pybnesian(graph: PDAG) -> Call:
    from pybnesian import PartiallyDirectedGraph

    names = [str(v) for v in range(graph.n_vertices)]
    arcs = [(names[u], names[v]) for u, v in pairs(graph.arc_array())]
    edges = [(names[u], names[v]) for u, v in pairs(graph.edge_array())]
    return PartiallyDirectedGraph(names, arcs, edges).to_approximate_dag  # type: ignore[no-any-return]


PEERS = {
    "pybnesian-repair": replace(
        EXTENDERS["pybnesian"],
        prepare=_pybnesian,
        task=TaskName.REPAIR,
        summary="PyBNesian's PartiallyDirectedGraph.to_approximate_dag",
    ),
    # These two use one call for both tasks.
    "pyagrum-repair": replace(EXTENDERS["pyagrum"], task=TaskName.REPAIR),
    "pgmpy-repair": replace(EXTENDERS["pgmpy"], task=TaskName.REPAIR),
}
