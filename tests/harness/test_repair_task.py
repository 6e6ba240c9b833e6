"""The referee of the repair task, and the peers' adapters."""

from dataclasses import replace

import pytest

import pdagbench as pb
from pdagbench.datasets.suites import SUITES
from pdagbench.harness.entrants.algorithm import Refusal
from pdagbench.harness.peers.repair import PEERS
from pdagbench.harness.tasks.repair import Repairing, count_faults

CLASH = pb.PDAG.from_arrays(4, [(0, 1), (3, 2)], [(1, 2)])


def dag(*arcs):
    return pb.PDAG.from_arrays(4, arcs)


@pytest.mark.parametrize(
    ("line", "faults"), [(">>>", 1), ("><>", 1), ("<>>", 2), ("<<>", 2), ("><<", 2)]
)
def test_faults_are_counted(line, faults):
    referee = Repairing(CLASH)
    result = referee.parse([line])
    assert referee.verdict(result) is False
    assert count_faults(CLASH, result) == faults


@pytest.mark.parametrize(
    ("result", "fault"),
    [
        (lambda: Refusal(), "no DAG"),
        (lambda: None, "expected a PDAG"),
        (lambda: CLASH, "undirected"),
        (lambda: dag((0, 1), (3, 2)), "other vertices or edges"),
        (lambda: replace(pb.repair(CLASH), faults=0), "claims 0 faults"),
        (lambda: replace(pb.repair(CLASH), lower_bound=2), "but 1 will do"),
    ],
)
def test_a_wrong_result_fails(result, fault):
    with pytest.raises(pb.InvalidExtensionError, match=fault):
        Repairing(CLASH).verdict(result())


def test_a_cycle_fails():
    cycle = dag((0, 1), (1, 2), (2, 0))
    with pytest.raises(pb.InvalidExtensionError, match="cycle"):
        Repairing(cycle).verdict(cycle)


def test_the_small_graphs_of_the_suite_beside_pybnesian():
    pytest.importorskip("pybnesian")
    peer = PEERS["pybnesian-repair"]
    for recipe in SUITES["repair"].recipes()[:6]:
        graph = recipe.build()
        ours, theirs = pb.repair(graph), peer.finish(graph, peer.run(peer.prepare(graph)))
        assert [Repairing(graph).verdict(result) for result in (ours, theirs)] == [False, False]
        assert ours.lower_bound == ours.faults <= count_faults(graph, theirs)
