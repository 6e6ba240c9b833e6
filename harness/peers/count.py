"""The library that counts a CPDAG's class."""

import operator
from functools import partial

from pdagbench.algorithms.graph.pdag import PDAG
from pdagbench.harness.entrants.algorithm import Algorithm, Call
from pdagbench.harness.kinds import TaskName
from pdagbench.harness.peers.adapting import both_ways


def _cliquepicking(graph: PDAG) -> Call:
    from cliquepicking import mec_size

    return partial(mec_size, both_ways(graph))


PEERS = {
    "cliquepicking-count": Algorithm(
        operator.call,
        prepare=_cliquepicking,
        task=TaskName.COUNT,
        accepts="cpdag",
        summary="cliquepicking's mec_size",
        package="cliquepicking",
    )
}
