"""The referees of counting and sampling pass what is right, and fail what is not."""

import random
from functools import partial
from math import factorial

import numpy as np
import pytest

import pdagbench as pb
from pdagbench.generators import families
from pdagbench.generators.chordal import subtree_graph
from pdagbench.harness.entrants.algorithm import Refusal
from pdagbench.harness.peers import count as counting_peers
from pdagbench.harness.peers import sample as sampling_peers
from pdagbench.harness.tasks import count, sample
from pdagbench.harness.tasks.recount import Recount

SQUARE = pb.PDAG.from_edges(edges=[(0, 1), (1, 2), (2, 3), (3, 0)])
NAMED = pb.PDAG.from_edges([("a", "c"), ("b", "c")], [("e", "f"), ("f", "g")], "zgfecbay")
ALGORITHMS = (
    count.TASK.built_in | sample.TASK.built_in | counting_peers.PEERS | sampling_peers.PEERS
)


def with_some_arcs(graph, share, seed):
    rng = random.Random(seed)
    dag = pb.sample(graph, 1, seed)[0]
    return pb.with_knowledge(graph, [arc for arc in dag.arcs if rng.random() < share])


def test_the_recount_matches_the_listed_class():
    for seed in range(120):
        graph = with_some_arcs(subtree_graph(7, 2 + seed % 2, seed=seed), seed % 3 / 8, seed)
        listed, recount = np.vstack(list(pb.extension_batches(graph))), Recount(graph)
        assert recount.total == len(listed)
        for (u, v), forward in zip(recount.edges[:2], listed.sum(axis=0), strict=False):
            part, whole = recount.share(u, v)
            assert part * len(listed) == whole * forward


def test_count_agrees_with_the_recount_on_large_graphs():
    for seed in range(12):
        graph = with_some_arcs(subtree_graph(200, 2 + seed // 2, seed=seed), seed % 3 / 100, seed)
        assert pb.count(graph) == Recount(graph).total


@pytest.mark.parametrize("name", ALGORITHMS)
def test_each_algorithm_passes(name):
    algorithm = ALGORITHMS[name]
    if algorithm.package:
        pytest.importorskip(algorithm.package)
    task = count.TASK if algorithm.task == "count" else sample.TASK
    for graph in NAMED, subtree_graph(30, 3, seed=1):
        referee = task.referee(graph, 300)
        ready = algorithm.prepare(graph) if algorithm.prepare else graph
        result = referee.timed(partial(algorithm.run, ready))()
        assert referee.verdict(algorithm.finish(graph, result) if algorithm.finish else result)


def test_a_wrong_count_fails():
    graph, right = families.complete(30), factorial(30)
    for wrong in right + 1, right - 1, -right, float(right), True, 0, Refusal():
        with pytest.raises(pb.InvalidExtensionError):
            count.Counting(graph).verdict(wrong)
    with pytest.raises(pb.InvalidExtensionError, match="there are 0; its count is 2 too high"):
        count.Counting(SQUARE).verdict(2)
    assert count.Counting(SQUARE).verdict(0) is False


def test_a_programs_count_may_have_any_length():
    assert count.Counting(SQUARE).parse(["1" + "0" * 5000]) == 10**5000
    with pytest.raises(pb.InvalidExtensionError, match="digits"):
        count.Counting(SQUARE).parse(["1e5"])


def test_a_wrong_or_biased_sample_fails():
    def fails(graph, rows, cause):
        with pytest.raises(pb.InvalidExtensionError, match=cause):
            sample.Sampling(graph, 1000).verdict(rows)

    def drawn(graph):
        return np.vstack(list(pb.sample_batches(graph, 1000, seed=0)))

    path, matching = families.path(400), families.matching(200)
    fails(path, drawn(path)[:999], "999 DAGs")
    fails(path, ~drawn(path), "DAG 1")
    fails(path, [], "there is one")
    fails(matching, drawn(matching)[np.arange(1000) % 999], "are the same")
    sources = np.random.default_rng(0).integers(200, size=1000)  # all in one half
    fails(path, np.arange(399) >= sources[:, None], "of all extensions do")
    tilted = drawn(matching)
    tilted[:400, 0] = True
    fails(matching, tilted, "can be reversed")
    assert sample.Sampling(SQUARE, 1000).verdict([]) is False
