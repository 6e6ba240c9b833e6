import math
import pickle
import random
import tracemalloc
from collections import deque
from itertools import combinations, islice

import networkx as nx
import numpy as np
import pytest

import pdagbench as pb
from pdagbench.algorithms.registry import ENUMERATORS


def complete(n):
    return pb.PDAG.from_edges(edges=combinations(range(n), 2))


def rows(graph, *arguments):
    return [row.tobytes() for batch in pb.extension_batches(graph, *arguments) for row in batch]


@pytest.mark.parametrize("name", ENUMERATORS)
def test_a_complete_graph_has_n_factorial_and_a_tree_n(name):
    tree = pb.PDAG.from_networkx(nx.random_labeled_tree(150, seed=1))
    for graph, count in (complete(7), math.factorial(7)), (tree, 150):
        listed = rows(graph, name)
        assert len(listed) == len(set(listed)) == count


@pytest.mark.parametrize("seed", range(30))
def test_the_size_of_a_batch_changes_nothing(seed, oracle):
    graph = oracle.planted(random.Random(seed), 14, grip=0.7, arc_share=0.05 * (seed % 3))
    listed = rows(graph)
    assert sorted(listed) == sorted(rows(graph, "meek"))
    for size in 1, 7, 100:
        assert rows(graph, "auto", size) == listed


def test_the_order_holds_across_the_blocks_of_a_large_class():
    listed = rows(complete(8))
    assert len(set(listed)) == math.factorial(8)
    assert rows(complete(8), "auto", 333) == rows(complete(8), "auto", 50_000) == listed


def test_a_listed_dag_is_a_graph_like_any_other(oracle):
    graph = oracle.parse("a>b b-c a-d a-e d-e f")
    for dag in pb.extensions(graph):
        plain = pickle.loads(pickle.dumps(dag))
        dag.arcs.clear()
        assert (dag.arcs, dag.edges, dag.vertices) == (plain.arcs, [], graph.vertices)
        assert (dag, hash(dag), repr(dag)) == (plain, hash(plain), repr(plain))
        assert dag.parents("c") == ["b"]
        assert pb.cpdag(dag) == pb.cpdag(plain)


def test_a_row_is_the_directions_of_the_edges(oracle):
    graph = oracle.parse("a>b b-c a-d a-e d-e")
    dags = [graph.oriented(row) for batch in pb.extension_batches(graph) for row in batch]
    assert dags == list(pb.extensions(graph))


@pytest.mark.parametrize("name", ENUMERATORS)
def test_a_huge_class_is_lazy_and_kept_dags_never_change(name):
    dags = pb.extensions(complete(40), name)
    first = next(dags)
    arcs = first.arcs
    assert first not in islice(dags, 700)
    assert first.arcs == arcs


def test_a_deep_search_has_no_recursion_limit():
    path = pb.PDAG.from_arrays(50_000, edges=np.arange(49_999)[:, None] + [0, 1])
    assert len(set(islice(pb.extensions(path), 3))) == 3


def test_memory_does_not_grow_with_the_dags():
    dags = pb.extensions(complete(12))
    next(dags)
    tracemalloc.start()
    deque(islice(dags, 100_000), maxlen=0)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 2_000_000
