import pickle
import random

import numpy as np
import pytest

import pdagbench as pb
from pdagbench.algorithms.registry import EXTENDERS


def refusal(graph, algorithm="auto"):
    try:
        pb.extend(graph, algorithm)
    except pb.NotExtendableError as error:
        return error
    return None


def assert_minimal(graph, witness, extendable):
    assert not extendable(graph.subgraph(witness))
    for dropped in witness:
        assert extendable(graph.subgraph(set(witness) - {dropped}))


def test_no_vertex_can_be_dropped(tiny_graphs, small_graphs, oracle):
    for graph in [*tiny_graphs, *small_graphs]:
        if error := refusal(graph):
            assert_minimal(graph, error.witness, oracle.extensions)
            assert str(error).startswith("no consistent extension: ")


def test_no_vertex_can_be_dropped_in_larger_graphs(oracle):
    graphs = [oracle.planted(random.Random(seed), 400, flips=2) for seed in range(20)]
    refused = [(graph, error) for graph in graphs if (error := refusal(graph))]
    assert len(refused) > 5
    for graph, error in refused:
        assert_minimal(graph, error.witness, lambda part: not refusal(part, "dt"))


@pytest.mark.parametrize("name", [name for name, e in EXTENDERS.items() if e.accepts != "cpdag"])
def test_every_extender_has_one(name, oracle):
    ring = "a>b b>c c>d d>a d>e" if name == "ts" else "a-b b-c c-d d-a d-e"
    assert refusal(oracle.parse(ring), name).witness == tuple("abcd")


@pytest.mark.parametrize(
    ("graph", "words"),
    [
        ("a>b b>c c>a c-d", "directed cycle . -> . -> . -> .; `repair` finds"),
        ("a-b b-c c-d d-a", "chordless cycle a - b - c - d - a "),
        ("a>b b-c c-d e>d", "the arcs a -> b, e -> d force the new v-structure"),
    ],
)
def test_the_message_says_what_it_is(graph, words, oracle):
    with pytest.raises(pb.NotExtendableError, match=words):
        pb.extend(oracle.parse(graph))


def test_a_long_witness_has_a_short_message():
    error = refusal(pb.PDAG.from_edges(edges=[(v, (v + 1) % 3000) for v in range(3000)]))
    assert len(error.witness) == 3000
    assert "chordless cycle" in str(error)
    assert len(str(error)) < 400


@pytest.mark.parametrize("ring", [False, True])
@pytest.mark.parametrize("obstruction", ["a>b b-c d>c", "a-b b-c c-d d-a", "a>b b>c c>d d>a"])
def test_a_small_obstruction_is_found_in_a_deep_graph(obstruction, ring, oracle):
    n, small = 20_000, oracle.parse(obstruction)
    path = np.column_stack((np.arange(n - 1), np.arange(1, n)))
    four = np.array([1000, 6000, 11_000, 16_000])
    arcs, edges = [path, four[small.arc_array()]], [four[small.edge_array()]]
    if ring:  # a long obstruction beside it
        edges += [path + n, [[n, 2 * n - 1]]]
    for seed in range(4):
        place = np.random.RandomState(seed).permutation(2 * n)
        graph = pb.PDAG.from_arrays(2 * n, place[np.vstack(arcs)], place[np.vstack(edges)])
        witness = refusal(graph).witness
        assert len(witness) == 4
        assert refusal(graph.subgraph(witness), "dt")


def test_a_long_forced_chain_names_its_arcs():
    arcs = [("a", 0), ("b", 3000), ("above", "a"), ("above", "b")]
    error = refusal(pb.PDAG.from_edges(arcs, [(v, v + 1) for v in range(3000)]))
    assert len(error.witness) == 3003
    assert "given the arcs a -> 0, b -> 3000, any direction" in str(error)


def test_it_is_computed_only_on_demand_and_crosses_processes(oracle):
    error = refusal(oracle.parse("a>b b>c c>a d"))
    assert not vars(error)
    assert pickle.loads(pickle.dumps(error)).witness == tuple("abc")
