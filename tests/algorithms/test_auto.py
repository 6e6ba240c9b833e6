"""The routes of `auto`, which small graphs do not reach through `extend`."""

import random

import networkx as nx
import numpy as np
import pytest

import pdagbench as pb
from pdagbench.algorithms.compiled import CACHED_VERTICES, Compile, kernel, set_compile
from pdagbench.algorithms.extend import dor_tarsi
from pdagbench.algorithms.extend.auto import routes as auto
from pdagbench.algorithms.extend.auto.bit_rows import (
    choose,
    count_chosen_neighbours,
    forget,
    has_row,
    new_rows,
)
from pdagbench.algorithms.extend.auto.chordal import perfect_order
from pdagbench.algorithms.graph.pdag import arrays
from pdagbench.algorithms.registry import EXTENDERS
from pdagbench.algorithms.verify.checker import check_stuck
from pdagbench.algorithms.verify.witness import stuck_vertices
from pdagbench.generators.causal import as_pdag


def assert_proves_its_answer(graph):
    stuck = stuck_vertices(graph)
    if stuck is None:
        pb.check(graph, pb.extend(graph))
    else:
        check_stuck(graph, stuck)
    return stuck is None


@pytest.mark.parametrize("sparse", [0, 8])
def test_every_route_agrees_with_brute_force(
    sparse, monkeypatch, tiny_graphs, small_graphs, oracle
):
    monkeypatch.setattr(auto, "_FEW_EDGES", 0)
    monkeypatch.setattr(auto, "_SPARSE", sparse)
    for graph in [*tiny_graphs, *small_graphs]:
        assert assert_proves_its_answer(graph) == bool(oracle.extensions(graph))


def thick(rng, n, clique, faults):
    """A shuffled graph of large overlapping cliques, with some edges dropped, added or directed."""
    parents = [set(range(v)) for v in range(clique)]
    for v in range(clique, n):
        anchor, grip = rng.randrange(v), rng.choice((0.1, 0.8, 1))
        parents.append({anchor, *(p for p in parents[anchor] if rng.random() < grip)})
    pairs = [(u, v) for v in range(n) for u in sorted(parents[v])]
    rng.shuffle(pairs)
    known = rng.choice((1, len(pairs) // 10, len(pairs) * 9 // 10))
    arcs, edges = pairs[:known], pairs[known : len(pairs) - faults]
    arcs += [(rng.randrange(n), n), (n + 1, n), (n + 1, n + 2), (rng.randrange(n), n + 2)]
    vertices = n + rng.choice((3, 2000))  # isolated ones send it along the routes for sparse graphs
    return pb.PDAG.from_edges(arcs, edges, rng.sample(range(vertices), vertices))


def test_dense_parts_leave_the_same_vertices_as_dt():
    rng, verdicts = random.Random(2), []
    for _ in range(120):
        graph = thick(rng, rng.choice((100, 250)), rng.choice((5, 20, 90)), rng.choice((0, 1, 3)))
        verdicts.append(assert_proves_its_answer(graph))
        assert np.array_equal(stuck_vertices(graph), EXTENDERS["dt+h"].run(graph).stuck)
    assert 30 < sum(verdicts) < 90


def test_the_closure_of_dense_graphs_is_that_of_the_rules():
    rng = random.Random(5)
    for _ in range(20):
        dag = pb.extend(thick(rng, 90, 50, 0))
        graph = as_pdag(dag, rng.choice((0.001, 0.003, 0.02)), seed=rng.randrange(100))
        assert pb.meek_closure(graph) == pb.meek_closure(graph, "rules")


def test_dt_keeps_its_ranks_and_steps_when_it_copies_the_graph(oracle):
    for seed in range(30):
        g = arrays(oracle.planted(random.Random(seed), 200, flips=seed % 2)).adjacency
        never = dor_tarsi._dt(g, 10**9)
        for patience in (0, never[2] // 2):
            np.testing.assert_equal(dor_tarsi._dt(g, patience), never)


def test_one_missing_edge_among_many_dense_parts():
    rng = random.Random(3)
    part = [(u, v) for v in range(36) for u in range(min(v, 24)) if v < 24 or rng.random() < 0.7]
    edges = np.vstack([np.array(part) + 36 * i for i in range(3000)])
    square = np.array([[0, 1], [0, 2], [1, 3], [2, 3]]) + edges.max() + 1
    assert assert_proves_its_answer(pb.PDAG.from_arrays(square.max() + 1, square, edges))
    gapped = np.delete(edges, len(edges) - len(part), axis=0)
    assert not assert_proves_its_answer(pb.PDAG.from_arrays(square.max() + 1, square, gapped))


def test_uncompiled_routes_give_the_same_ranks_and_steps():
    rng = random.Random(4)
    graphs = [thick(rng, 80, clique, faults) for clique in (5, 70) for faults in (0, 1)]
    compiled = [auto.auto(graph) for graph in graphs]
    set_compile(Compile.NEVER)
    try:
        np.testing.assert_equal([auto.auto(graph) for graph in graphs], compiled)
    finally:
        set_compile(None)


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


@kernel
def chosen_neighbours(g, sets):
    bits, counts = new_rows(g), np.full(sets.shape, -1)
    for i, vertices in enumerate(sets):
        choose(bits, g, vertices)
        for j, u in enumerate(vertices):
            if has_row(bits, u, 1000):
                counts[i, j] = count_chosen_neighbours(bits, u)
        forget(bits, vertices)
    return counts


def test_rows_of_bits_count_as_a_matrix_does():
    """Scattered neighbours make rows of many runs, of which some outgrow their room."""
    rng, n = np.random.default_rng(0), 2000
    ends = rng.integers(n, size=(12_000, 2))
    graph = pb.PDAG.from_arrays(n, edges=ends[ends[:, 0] != ends[:, 1]])
    sets = np.array([rng.permutation(n)[:300] for _ in range(20)], np.uint32)
    counts, matrix = chosen_neighbours(arrays(graph).adjacency, sets), graph.to_matrix("ges")
    expected = np.array([matrix[np.ix_(vertices, vertices)].sum(axis=1) for vertices in sets])
    assert np.array_equal(counts[counts >= 0], expected[counts >= 0])
    assert 0.05 < (counts >= 0).mean() < 0.95
