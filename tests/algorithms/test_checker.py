from itertools import combinations, product

import pytest

import pdagbench as pb
from pdagbench.algorithms.verify.checker import check_stuck


def accepts(judge, *arguments):
    try:
        judge(*arguments)
    except pb.InvalidExtensionError:
        return False
    return True


@pytest.mark.parametrize(
    ("graph", "dag", "fault"),
    [
        ("a>b c", "a>b", "vertex 'c' is missing"),
        ("a>b", "a>b c", "vertex 'c' is not in the input"),
        ("a>b b-c", "a>b c", "the edge b - c is missing"),
        ("a>b c", "a>b c>a", "the edge c -> a is not in the input"),
        ("a>b b-c", "a>b b-c", "the edge b - c is still undirected"),
        ("a>b", "b>a", "the arc a -> b is reversed"),
        ("a>b b>c a-c", "a>b b>c c>a", "directed cycle . -> . -> . -> ."),
        ("a-b b-c", "a>b c>b", "new v-structure a -> b <- c"),
    ],
)
def test_each_fault_is_named(graph, dag, fault, oracle):
    with pytest.raises(pb.InvalidExtensionError, match=fault):
        pb.check(oracle.parse(graph), oracle.parse(dag))


def test_exactly_the_extensions_pass(tiny_graphs, small_graphs, oracle):
    for graph in [*tiny_graphs, *(g for g in small_graphs if g.n_edges <= 7)]:
        dags = map(graph.oriented, product((False, True), repeat=graph.n_edges))
        passed = {frozenset(dag.arcs) for dag in dags if accepts(pb.check, graph, dag)}
        assert passed == oracle.extensions(graph)


def test_the_order_of_the_vertices_does_not_matter(oracle):
    dag = pb.PDAG.from_edges([("b", "c"), ("a", "b")])
    assert accepts(pb.check, oracle.parse("a>b b-c"), dag)


def test_five_billion_v_structures_are_not_listed():
    arcs = [(leaf, 0) for leaf in range(2, 100_002)]
    graph = pb.PDAG.from_edges(arcs, edges=[(0, 1)])
    assert accepts(pb.check, graph, graph.oriented([graph.edges == [(0, 1)]]))
    assert not accepts(pb.check, graph, graph.oriented([graph.edges != [(0, 1)]]))


def test_only_a_graph_without_an_extension_has_a_certificate(tiny_graphs, oracle):
    for graph in tiny_graphs[::3]:
        n = graph.n_vertices
        subsets = [s for size in range(n + 1) for s in combinations(range(n), size)]
        certified = any(accepts(check_stuck, graph, subset) for subset in subsets)
        assert certified == (not oracle.extensions(graph))


@pytest.mark.parametrize("positions", [[], [0, 1, 2, 3], [-1, 0, 1]])
def test_a_certificate_is_a_set_of_the_vertices(positions, oracle):
    assert not accepts(check_stuck, oracle.parse("a>b b>c c>a"), positions)
