"""The libraries that give some graph where there is no extension."""

from dataclasses import replace

from pdagbench.harness.kinds import TaskName
from pdagbench.harness.peers.extend import PEERS as EXTENDERS
from pdagbench.harness.peers.extend import as_pybnesian

PEERS = {
    "pybnesian-repair": replace(
        EXTENDERS["pybnesian"],
        prepare=lambda graph: as_pybnesian(graph).to_approximate_dag,
        task=TaskName.REPAIR,
        summary="PyBNesian's PartiallyDirectedGraph.to_approximate_dag",
    ),
    # These two use one call for both tasks.
    "pyagrum-repair": replace(EXTENDERS["pyagrum"], task=TaskName.REPAIR),
    "pgmpy-repair": replace(EXTENDERS["pgmpy"], task=TaskName.REPAIR),
}
