"""Repair, against trying every order of the vertices."""

import random
from itertools import combinations

import pytest

import pdagbench as pb
from pdagbench.algorithms.errors import InputError
from pdagbench.algorithms.repair.bounds import counted_bound


def faults_of(graph, arcs):
    given, adjacent = set(graph.arcs), set(map(frozenset, graph.arcs + graph.edges))
    tails = {v: [] for v in graph.vertices}
    for u, v in arcs:
        tails[v].append(u)
    return {(v, u) for u, v in arcs} & given, {
        (frozenset((u, w)), v)
        for v in tails
        for u, w in combinations(tails[v], 2)
        if frozenset((u, w)) not in adjacent and not {(u, v), (w, v)} <= given
    }


def fewest(graph, required=()):
    """By the best order of each set of vertices that can come first; None if there is none."""
    given, near = set(graph.arcs), {v: set() for v in graph.vertices}
    for u, v in graph.arcs + graph.edges:
        near[u].add(v)
        near[v].add(u)
    best = {frozenset(): 0}
    for _ in graph.vertices:
        before, best = best, {}
        for first, cost in before.items():
            for v in near.keys() - first:
                if any((v, u) in required for u in first):
                    continue
                tails = near[v] & first
                total = cost + sum((v, u) in given for u in tails)
                for u, w in combinations(tails, 2):
                    total += w not in near[u] and not {(u, v), (w, v)} <= given
                best[first | {v}] = min(total, best.get(first | {v}, total))
    return min(best.values(), default=None)


def assert_truthful(graph, result):
    dag = result.dag
    pb.check(dag, dag)
    assert set(map(frozenset, dag.arcs)) == set(map(frozenset, graph.arcs + graph.edges))
    turned, new = faults_of(graph, dag.arcs)
    assert set(result.reversed_arcs) == turned
    assert {(frozenset((u, w)), v) for u, v, w in result.new_v_structures} == new
    assert result.faults == len(result.reversed_arcs) + len(result.new_v_structures)


def scrambled(rng, n, m):
    """A random graph whose arcs mostly follow one order, as a learner's do."""
    pairs, cut = rng.sample(list(combinations(range(n), 2)), m), rng.randint(0, m)
    arcs = [pair[:: rng.choice((1, 1, 1, -1))] for pair in pairs[:cut]]
    return pb.PDAG.from_edges(arcs, pairs[cut:], rng.sample(range(n), n))


def test_every_tiny_graph(oracle, tiny_graphs):
    for graph in tiny_graphs:
        result = pb.repair(graph)
        assert_truthful(graph, result)
        assert (result.faults, result.optimal) == (fewest(graph), True)
        if oracle.extensions(graph):
            assert result.dag == pb.extend(graph)


def test_small_graphs_with_and_without_knowledge():
    rng, beaten = random.Random(0), 0
    for _ in range(150):
        n = rng.randint(6, 8)
        graph = scrambled(rng, n, rng.randint(n, 2 * n))
        stated = rng.sample(graph.arcs + graph.edges, rng.choice((0, 0, 2, 4)))
        required = [pair[:: rng.choice((1, -1))] for pair in stated]
        if (best := fewest(graph, required)) is None:
            with pytest.raises(pb.KnowledgeError, match="directed cycle"):
                pb.repair(graph, required)
            continue
        exact, hurried = pb.repair(graph, required), pb.repair(graph, required, seconds=0)
        for result in exact, hurried:
            assert_truthful(graph, result)
            assert set(required) <= set(result.dag.arcs)
        assert (exact.faults, exact.optimal) == (best, True)
        assert max(hurried.lower_bound, counted_bound(graph)) <= best <= hurried.faults
        beaten += not hurried.optimal
    assert beaten > 20


def test_knowledge_may_reverse_an_arc(oracle):
    graph = oracle.parse("a>b b-c")
    assert pb.repair(graph, forbidden=[("a", "b")]).reversed_arcs == [("a", "b")]
    assert pb.repair(graph, tiers=[["a", "c"], ["b"]]).new_v_structures == [("a", "b", "c")]
    assert pb.repair(graph, required=[("b", "c")]).faults == 0


def test_knowledge_that_no_dag_fits(oracle):
    ring = [("a", "b"), ("b", "c"), ("c", "a")]
    with pytest.raises(pb.KnowledgeError, match="directed cycle") as caught:
        pb.repair(oracle.parse("a>b b-c a-c c>d"), [("d", "c"), *ring])
    assert [(u, v) for _, u, v in caught.value.conflict] == ring


def test_a_conflict_too_large_for_the_solver():
    graph = scrambled(random.Random(1), 200, 2000)
    result = pb.repair(graph)
    assert_truthful(graph, result)
    assert 1 < result.lower_bound < result.faults
    assert not result.optimal


def test_the_solver_is_stopped_in_time():
    graph = scrambled(random.Random(2), 70, 250)
    result = pb.repair(graph, seconds=0.2)
    assert_truthful(graph, result)
    assert not result.optimal


@pytest.mark.parametrize("seconds", [-1, float("nan"), "10", None])
def test_a_mistaken_budget(oracle, seconds):
    with pytest.raises(InputError, match="seconds"):
        pb.repair(oracle.parse("a-b"), seconds=seconds)
