"""The routes of `auto`, which small graphs do not reach through `extend`."""

import random

import networkx as nx
import numpy as np
import pytest

import pdagbench as pb
from pdagbench.algorithms.compiled import CACHED_VERTICES
from pdagbench.algorithms.extend.auto import routes as auto
from pdagbench.algorithms.extend.auto.chordal import perfect_order
from pdagbench.algorithms.graph.pdag import (
    arrays,
)
from pdagbench.algorithms.verify.checker import check_stuck
from pdagbench.algorithms.verify.witness import stuck_vertices


def assert_proves_its_answer(graph):
    stuck = stuck_vertices(graph)
    if stuck is None:
        pb.check(graph, pb.extend(graph))
    else:
        check_stuck(graph, stuck)
    return stuck is None


def test_every_route_agrees_with_brute_force(monkeypatch, tiny_graphs, small_graphs, oracle):
    monkeypatch.setattr(auto, "_FEW_EDGES", 0)
    for graph in [*tiny_graphs, *small_graphs]:
        assert assert_proves_its_answer(graph) == bool(oracle.extensions(graph))


def test_the_search_tells_chordal_skeletons(oracle):
    rng, verdicts = random.Random(0), []
    for _ in range(200):
        planted = oracle.planted(rng, 40, rng.choice((0.3, 0.9)), v_structure_share=0.02)
        skeleton = nx.Graph(planted.arcs + planted.edges)
        skeleton.add_edges_from(("hub", v) for v in list(skeleton)[: rng.choice((0, 39, 40))])
        verdicts.append(nx.is_chordal(skeleton))
        assert perfect_order(arrays(pb.PDAG.from_networkx(skeleton)).adjacency)[1] == verdicts[-1]
    assert 40 < sum(verdicts) < 160


@pytest.mark.parametrize(
    ("grip", "v_structure_share", "arc_share"),
    [(0, 0, 0.3), (0.8, 0, 0), (0.8, 0, 0.3), (0.6, 0.1, 0.3), (0.6, 0.1, 1)],
)
def test_graphs_large_enough_to_prefetch(grip, v_structure_share, arc_share, oracle):
    n = CACHED_VERTICES + 1
    graph = oracle.planted(random.Random(1), n, grip, v_structure_share, arc_share)
    assert assert_proves_its_answer(graph)
    ring = np.array([[n, n + 1], [n + 1, n + 2], [n + 2, n + 3], [n + 3, n]])
    spoilt = pb.PDAG.from_arrays(n + 4, graph.arc_array(), np.vstack((graph.edge_array(), ring)))
    assert not assert_proves_its_answer(spoilt)
