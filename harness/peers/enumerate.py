"""The library that lists a CPDAG's class."""

import operator
from functools import partial

from pdagbench.algorithms.graph.pdag import PDAG
from pdagbench.harness.entrants.algorithm import ARC_LISTS, Algorithm, Call
from pdagbench.harness.kinds import TaskName
from pdagbench.harness.peers.adapting import both_ways
from pdagbench.harness.tasks.directions import from_arc_lists
from pdagbench.harness.tasks.enumerate import too_many_to_list


def _cliquepicking(graph: PDAG) -> Call:
    from cliquepicking import mec_list_dags

    return partial(mec_list_dags, both_ways(graph))


PEERS = {
    "cliquepicking": Algorithm(
        operator.call,
        prepare=_cliquepicking,
        finish=from_arc_lists,
        task=TaskName.ENUMERATE,
        accepts="cpdag",
        returns=ARC_LISTS,
        decline=too_many_to_list,
        summary="cliquepicking's mec_list_dags",
        package="cliquepicking",
    )
}
