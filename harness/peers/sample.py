"""The library that samples from a CPDAG's class."""

import operator
from collections.abc import Callable

from pdagbench.algorithms.graph.pdag import PDAG
from pdagbench.harness.entrants.algorithm import ARC_LISTS, Algorithm
from pdagbench.harness.kinds import TaskName
from pdagbench.harness.peers.adapting import both_ways
from pdagbench.harness.tasks.directions import from_arc_lists


def _cliquepicking(graph: PDAG) -> Callable[[int], list[list[tuple[int, int]]]]:
    from cliquepicking import MecSampler

    pairs = both_ways(graph)

    def draw(size: int) -> list[list[tuple[int, int]]]:
        sampler = MecSampler(pairs)
        return [sampler.sample_dag() for _ in range(size)]

    return draw


PEERS = {
    "cliquepicking-sample": Algorithm(
        operator.call,
        prepare=_cliquepicking,
        finish=from_arc_lists,
        task=TaskName.SAMPLE,
        accepts="cpdag",
        returns=ARC_LISTS,
        summary="cliquepicking's MecSampler and its sample_dag",
        package="cliquepicking",
    )
}
