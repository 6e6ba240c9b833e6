import random
from collections import Counter
from itertools import combinations, islice, pairwise
from math import comb, factorial

import numpy as np
import pytest
from scipy.stats import binom, chisquare

import pdagbench as pb
from pdagbench.algorithms.count import orders, pieces
from pdagbench.algorithms.errors import InputError
from pdagbench.generators import families
from pdagbench.generators.chordal import subtree_graph


def rows(batches):
    return np.vstack(list(batches))


def clique(n, arcs=()):
    known = set(arcs)
    edges = [pair for pair in combinations(range(n), 2) if pair not in known]
    return pb.PDAG.from_edges(arcs, edges, range(n))


def assert_matches(graph, dags):
    assert pb.count(graph) == len(dags)
    for v in graph.vertices:
        expected = {frozenset(u for u, w in dag if w == v) for dag in dags}
        assert Counter(pb.parent_sets(graph, v)) == Counter(expected)
    if dags:
        shares = {edge: sum(edge in dag for dag in dags) / len(dags) for edge in graph.edges}
        assert pb.arc_shares(graph) == shares
        assert {frozenset(dag.arcs) for dag in pb.sample(graph, 5, seed=0)} <= dags


@pytest.fixture(scope="module")
def listable(oracle):
    """Graphs with nested separators or arcs within cliques, each with its listed class."""
    rng, found = random.Random(1), []
    while len(found) < 150:
        n, share = rng.randint(6, 12), rng.choice((0, 0.1, 0.2))
        graph = oracle.planted(rng, n, rng.choice((0.6, 0.9, 1)), rng.choice((0, 0.1)), share)
        listed = rows(islice(pb.extension_batches(graph, size=20_000), 1))
        if 1 < len(listed) < 20_000:
            found.append((graph, listed))
    for _ in range(30):
        graph = clique(7, rng.sample(list(combinations(range(7), 2)), rng.randint(1, 6)))
        found.append((graph, rows(pb.extension_batches(graph))))
    return found


def test_all_answers_match_brute_force(oracle, tiny_graphs, small_graphs):
    for graph in tiny_graphs + small_graphs:
        assert_matches(graph, oracle.extensions(graph))


def test_counts_and_shares_match_the_listed_class(listable):
    for graph, listed in listable:
        assert pb.count(graph) == len(listed)
        assert list(pb.arc_shares(graph).values()) == (listed.sum(axis=0) / len(listed)).tolist()


def test_uncompiled_kernels_give_the_same_answers_and_samples(listable, uncompiled):
    graphs = [graph for graph, _ in listable[::6]] + [subtree_graph(60, 8, seed=1)]

    def answers():
        return [(pb.count(g), pb.arc_shares(g), pb.sample(g, 5, seed=3)) for g in graphs]

    expected = answers()
    with uncompiled():
        assert answers() == expected


def test_samples_are_uniform_on_the_listed_class(listable):
    def keys(directions):
        return directions @ np.random.default_rng(0).integers(1 << 56, size=directions.shape[1])

    chances = []
    for seed, (graph, listed) in enumerate(listable):
        if len(listed) <= 3000:
            drawn = keys(rows(pb.sample_batches(graph, 30 * len(listed), seed)))
            distinct, times = np.unique(drawn, return_counts=True)
            assert distinct.tolist() == sorted(keys(listed))
            chances.append(chisquare(times).pvalue)
    assert len(chances) > 100
    assert min(chances) > 1e-4
    assert 0.4 < np.mean(chances) < 0.6


@pytest.mark.parametrize("known", [0, 0.01])
def test_samples_of_a_huge_class_agree_with_the_shares(known):
    rng, dag = random.Random(2), pb.extend(subtree_graph(150, 8, seed=2))
    required = [arc for arc in dag.arcs if rng.random() < known]
    graph = pb.with_knowledge(pb.cpdag(dag), required)
    shares = np.array(list(pb.arc_shares(graph).values()))
    drawn = rows(pb.sample_batches(graph, 20_000, seed=1))
    assert pb.count(graph) > 10**40
    times, law = drawn.sum(axis=0), binom(20_000, shares)
    assert min(law.cdf(times).min(), law.sf(times - 1).min()) > 1e-6
    pb.check(graph, graph.oriented(drawn[0]))


def test_the_count_is_the_sum_over_the_two_directions_of_an_edge():
    graph = subtree_graph(120, 10, seed=4)
    whole, shares = pb.count(graph), pb.arc_shares(graph)
    for u, v in graph.edges[::200]:
        forward, backward = (pb.count(pb.with_knowledge(graph, [a])) for a in ((u, v), (v, u)))
        assert forward + backward == whole
        assert shares[u, v] == forward / whole


@pytest.mark.parametrize("length", [10, 30, 160])
def test_a_tiny_share_is_the_nearest_float_too(length):
    graph = clique(2 * length, [*pairwise(range(length)), *pairwise(range(length, 2 * length))])
    assert pb.count(graph) == comb(2 * length, length)
    assert pb.arc_shares(graph)[length - 1, length] == 1 / comb(2 * length, length)


def test_a_sample_depends_only_on_its_seed():
    graph = clique(9, [(0, 3), (0, 4), (1, 4), (5, 6), (5, 7)])
    drawn = rows(pb.sample_batches(graph, 300, seed=5))
    for batch_size in (1, 7, 1000):
        assert np.array_equal(rows(pb.sample_batches(graph, 300, 5, batch_size)), drawn)
    assert pb.sample(graph, 20, seed=5) == [graph.oriented(row) for row in drawn[:20]]
    assert pb.sample(graph, 20, seed=6) != pb.sample(graph, 20, seed=5)
    assert pb.sample(graph, 20) != pb.sample(graph, 20)
    assert pb.sample(graph, 0) == []


def test_deep_and_wide_graphs_have_their_known_counts():
    assert pb.count(families.path(100_000)) == pb.count(families.star(100_000)) == 100_000
    assert pb.count(families.matching(20_000)) == 2**10_000
    assert pb.count(families.complete(300)) == factorial(300)
    assert list(pb.arc_shares(families.path(5000)).values()) == [i / 5000 for i in range(1, 5000)]
    for graph in families.clique_chain(30_000, 5), families.complete(300):
        pb.check(graph, pb.sample(graph, 1, seed=0)[0])
    assert len(list(pb.parent_sets(families.star(20_000), 1))) == 20_000
    assert len(list(islice(pb.parent_sets(families.complete(300), 1), 400))) == 400


def test_twins_and_unrelated_arcs_keep_a_large_clique_easy():
    first = clique(80, [(0, v) for v in range(1, 60)])
    assert pb.count(first) == factorial(80) // 60
    assert pb.arc_shares(first)[0, 79] == 60 / 61
    assert pb.count(clique(80, [(v, v + 1) for v in range(0, 80, 2)])) == factorial(80) >> 40


@pytest.mark.parametrize("call", [pb.count, pb.arc_shares, lambda g: pb.sample_batches(g, 1)])
def test_too_much_work_is_refused_with_its_cause(call, monkeypatch):
    monkeypatch.setattr(orders, "MAX_MOVES", 10_000)
    zigzag = clique(60, [(i, 30 + j) for i in range(30) for j in (i, i + 1) if j < 30])
    with pytest.raises(pieces.TooHardError, match=r"10,000 moves: 60 vertices \(\d+, "):
        call(zigzag)
    monkeypatch.setattr(pieces, "_STEPS", 0)
    monkeypatch.setattr(pieces, "_STEPS_PER_EDGE", 1)
    with pytest.raises(pieces.TooHardError, match="overlap"):
        call(families.path(50))


def test_a_graph_without_an_extension_has_no_sample_and_no_shares(oracle):
    square = oracle.parse("a-b b-c c-d d-a")
    for call in pb.arc_shares, lambda g: pb.sample(g, 1), lambda g: pb.sample_batches(g, 1):
        with pytest.raises(pb.NotExtendableError, match="cycle"):
            call(square)


def test_mistaken_arguments_are_named(oracle):
    graph = oracle.parse("a-b")
    for size in -1, 2.5, "3", None:
        with pytest.raises(InputError, match="size"):
            pb.sample(graph, size)
    for seed in -1, 0.5, "x":
        with pytest.raises(InputError, match="seed"):
            pb.sample(graph, 1, seed)
    with pytest.raises(pb.GraphError, match="'z'"):
        pb.parent_sets(graph, "z")
