"""The adapters. A test that needs a library is skipped without it."""

from dataclasses import replace
from pathlib import Path

import pytest

import pdagbench as pb
from pdagbench.algorithms.errors import InputError
from pdagbench.datasets.manifest import Instance
from pdagbench.generators.causal import causal_dag
from pdagbench.harness import registry
from pdagbench.harness.entrants.algorithm import Refusal
from pdagbench.harness.execution.trial import open_trial
from pdagbench.harness.experiments.file import parse_experiment
from pdagbench.harness.peers import enumerate as enumerators
from pdagbench.harness.peers import extend as extenders
from pdagbench.harness.tasks.enumerate import Enumerating

PEERS = extenders.PEERS | enumerators.PEERS
EXTENDERS = list(extenders.PEERS)
# Names that are not positions, isolated vertices at both ends, a v-structure and a forced edge.
NAMED = pb.PDAG.from_edges([("a", "c"), ("b", "c")], [("d", "c"), ("e", "f")], "zfedcbay")
FORCED_COLLIDER = pb.PDAG.from_edges([(0, 1), (3, 2)], [(1, 2)])


def answers(name, graph):
    """Of two calls on one input, so that a call that changes it would show."""
    if registry.installed_version(PEERS[name].package) is None:
        pytest.skip(f"{name} is not installed")
    trial = open_trial(PEERS[name], graph)
    return [trial.result(trial.take()) for _ in range(2)]


@pytest.mark.parametrize("name", EXTENDERS)
def test_an_extendable_graph_is_extended(name):
    cpdags = [pb.cpdag(causal_dag(14, 2, 0.2, seed=seed)) for seed in range(5)]
    for graph in (NAMED, pb.PDAG.from_arrays(2), *cpdags):
        for answer in answers(name, graph):
            pb.check(graph, answer)


@pytest.mark.parametrize("name", ["ges", "pybnesian", "andrey"])
def test_a_refusal_is_a_no(name):
    assert [*answers(name, FORCED_COLLIDER)] == [Refusal()] * 2


def test_cliquepicking_lists_the_class():
    graph = pb.PDAG.from_arrays(9, [(1, 3), (2, 3)], [(4, 5), (5, 6), (6, 4), (6, 7)])
    for answer in answers("cliquepicking", graph):
        assert Enumerating(graph).verdict(answer)
        assert len(answer) == 8


@pytest.mark.parametrize("dag", [[(1, 0), (1, 2)], [(0, 1)], [(0, 1), (1, 2), (2, 1)]])
def test_a_listed_dag_with_other_arcs_is_wrong(dag):
    with pytest.raises(pb.InvalidExtensionError, match="DAG 1"):
        PEERS["cliquepicking"].finish(pb.PDAG.from_arrays(3, [(0, 1)], [(1, 2)]), [dag])


def test_what_is_declined():
    small = Instance("g", "undirected", "f", 10, 0, 17, True, "", frozenset(), "g")
    huge = replace(small, vertices=10**6, undirected_edges=10**6)
    assert not any(peer.decline and peer.decline(small) for peer in PEERS.values())
    declining = {name for name, peer in PEERS.items() if peer.decline and peer.decline(huge)}
    assert declining == {"causal-learn", "ges", "andrey", "cliquepicking"}
    assert PEERS["cliquepicking"].decline(replace(huge, family="listable")) is None


def test_a_missing_peer_gives_the_install_command(monkeypatch):
    monkeypatch.setattr(registry, "installed_version", lambda package: None)
    with pytest.raises(InputError, match=r"andrey-core.*make peers"):
        registry.entry("andrey")


def test_the_group_leaves_out_a_missing_peer_and_says_so(monkeypatch, capsys):
    monkeypatch.setattr(registry, "installed_version", {"pgmpy": "1", "ges": "1"}.get)
    text = 'algorithms = ["peers"]\n[[graphs]]\ngenerator = "path"\nn = 5'
    experiment = parse_experiment(text, Path("paper.toml"))
    for entries in registry.select(["peers"], ["extend"]), experiment.algorithms:
        assert [entry.spec for entry in entries] == ["pgmpy", "ges"]
    assert "left out: causal-learn, pyagrum, pybnesian, andrey" in capsys.readouterr().err
    with pytest.raises(InputError, match="make peers"):
        registry.select(["peers"], ["count"])
