"""Each generator has its defining property, as networkx judges it."""

from itertools import combinations

import networkx as nx
import numpy as np
import pytest

from pdagbench.algorithms.dispatch import extend
from pdagbench.algorithms.errors import GraphError
from pdagbench.algorithms.extend.dor_tarsi import scan_order
from pdagbench.algorithms.graph.pdag import PDAG
from pdagbench.algorithms.verify.refusal import NotExtendableError
from pdagbench.generators import causal, chordal, dags, families, models, numbering, orientations

SEEDS = range(4)


def skeleton(g):
    return g.to_networkx().to_undirected()


def digraph(dag):
    assert dag.n_edges == 0
    return dag.to_networkx()


def with_leaves(graph, each):
    return nx.corona_product(graph, nx.empty_graph(each))


def v_structures(g):
    adjacent, arcs = skeleton(g), nx.DiGraph(g.arcs)
    return {
        (a, v, b)
        for v in arcs
        for a, b in combinations(sorted(arcs.pred[v]), 2)
        if not adjacent.has_edge(a, b)
    }


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (lambda: families.path(7), nx.path_graph(7)),
        (lambda: families.path(1), nx.path_graph(1)),
        (lambda: families.complete(6), nx.complete_graph(6)),
        (lambda: families.matching(6), nx.ladder_graph(3).edge_subgraph([(0, 3), (1, 4), (2, 5)])),
        (lambda: families.star(7), nx.star_graph(6)),
        (lambda: families.hubs(7, 2), nx.complete_multipartite_graph(1, 1, 5)),
        (lambda: families.friendship(9), nx.windmill_graph(4, 3)),
        (lambda: families.barbell(10, (2, 8)), nx.barbell_graph(5, 0)),
        (lambda: families.double_star(8, (7, 3)), with_leaves(nx.path_graph(2), 3)),
        (lambda: families.clique_with_leaves(8), with_leaves(nx.complete_graph(4), 1)),
    ],
)
def test_fixed_family(ours, theirs):
    g = ours()
    assert g.n_arcs == 0
    assert list(g.vertices) == list(range(1, len(theirs) + 1))
    assert nx.is_isomorphic(skeleton(g), theirs)


def test_named_vertices_get_their_roles():
    assert list(nx.bridges(skeleton(families.barbell(10, (2, 8))))) == [(2, 8)]
    assert set(nx.articulation_points(skeleton(families.double_star(8, (7, 3))))) == {3, 7}
    cliques = nx.find_cliques(skeleton(families.clique_chain(9, 4)))
    assert sorted(map(sorted, cliques)) == [[1, 2, 3, 4], [4, 5, 6, 7], [7, 8, 9]]


def test_complete_path():
    g = families.complete_path(5)
    assert sorted(g.arcs) == [(1, 2), (2, 3), (3, 4), (4, 5)]
    assert nx.density(skeleton(g)) == 1


def test_erdos_renyi():
    assert models.erdos_renyi_edges(30, 70, seed=1).n_edges == 70
    assert models.erdos_renyi_edges(30, 0, seed=1).n_vertices == 30
    assert nx.density(skeleton(models.erdos_renyi(300, 0.1, seed=1))) == pytest.approx(0.1, 0.05)


def test_barabasi_albert_joins_k_earlier_vertices():
    dag = digraph(orientations.downwards(models.barabasi_albert(60, 4, seed=1)))
    assert [dag.out_degree(v) for v in range(1, 61)] == [0] * 4 + [4] * 56


@pytest.mark.parametrize("generator", [models.watts_strogatz, models.directed_watts_strogatz])
def test_watts_strogatz_rewires_a_ring(generator):
    ring = nx.relabel_nodes(nx.circulant_graph(500, [1, 2]), lambda v: v + 1)
    assert nx.utils.edges_equal(skeleton(generator(500, 5, 0, seed=1)).edges, ring.edges)
    rewired = skeleton(generator(500, 5, 0.3, seed=1))
    assert rewired.number_of_edges() == 1000
    assert nx.difference(rewired, ring).number_of_edges() == pytest.approx(300, 0.15)


@pytest.mark.parametrize(("n", "k"), [(50, 6), (5, 4)])
def test_directed_watts_strogatz_moves_only_heads(n, k):
    arcs = digraph(models.directed_watts_strogatz(n, k, 0.9, seed=1))
    assert {degree for _, degree in arcs.out_degree} == {k // 2}


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(("n", "k"), [(1, 1), (4, 4), (60, 1), (60, 2), (60, 4)])
def test_chordal_generators(n, k, seed):
    assert nx.is_chordal(skeleton(chordal.peo_graph(n, k, seed=seed)))
    g, dag = chordal.subtree_graph(n, k, seed=seed), chordal.subtree_dag(n, k, seed=seed)
    assert nx.is_chordal(skeleton(g))
    assert nx.utils.graphs_equal(skeleton(dag), skeleton(g))
    assert nx.is_directed_acyclic_graph(digraph(dag))
    assert not v_structures(dag)


@pytest.mark.parametrize(("k", "edges"), [(1, 5000), (3, 37_000), (5, 90_000)])
def test_subtree_graphs_are_as_dense_as_in_the_thesis(k, edges):
    assert chordal.subtree_graph(10_000, k, seed=1).n_edges == pytest.approx(edges, 0.06)


def test_ranked_dag_joins_all_earlier_layers():
    layers = nx.topological_generations(digraph(full := dags.ranked_dag((3, 3), (4, 4), 1, seed=1)))
    assert [len(layer) for layer in layers] == [1, 4, 4, 4]
    assert full.n_arcs == 4 * (1 + 5 + 9)
    sparse = dags.ranked_dag((10, 10), (30, 30), 0.1, seed=1)
    assert sparse.n_arcs == pytest.approx(0.1 * 30 * sum(range(1, 300, 30)), 0.05)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(("n", "m"), [(1, 0), (12, 66), (64, 300), (150, 900)])
def test_rejection_dag_rejects_exactly_the_cycles(n, m, seed):
    rng, expected = np.random.RandomState(seed), nx.empty_graph(range(1, n + 1), nx.DiGraph)
    while expected.number_of_edges() < m:
        tail, head = rng.randint(n) + 1, rng.randint(n) + 1
        if not nx.has_path(expected, head, tail):
            expected.add_edge(tail, head)
    assert nx.utils.graphs_equal(digraph(dags.rejection_dag(n, m, seed=seed)), expected)


def test_partial_orientation_of_a_chordal_graph():
    g = chordal.subtree_graph(300, 4, seed=1)
    dag = orientations.by_extension(g)
    assert nx.is_directed_acyclic_graph(digraph(dag))
    assert not v_structures(dag)
    partial, exact = orientations.keep_arcs(dag, 0.3, seed=2), orientations.undirect(dag, 9, seed=2)
    assert partial.n_arcs == pytest.approx(0.3 * g.n_edges, 0.1)
    assert exact.n_edges == 9
    for result in (partial, exact):
        assert set(result.arcs) <= set(dag.arcs)
        assert nx.utils.graphs_equal(skeleton(result), skeleton(g))


def test_without_an_extension_arcs_point_downwards():
    square = PDAG.from_edges(edges=[(1, 2), (2, 3), (3, 4), (4, 1)])
    assert sorted(orientations.by_extension(square).arcs) == [(2, 1), (3, 2), (4, 1), (4, 3)]


def test_by_coin_is_fair():
    arcs = orientations.by_coin(families.complete(60), seed=1).arcs
    assert sum(u < v for u, v in arcs) == pytest.approx(1770 / 2, 0.1)


def test_random_sinks():
    g = orientations.random_sinks(families.complete(40), 0.5, seed=1)
    sinks = {head for _, head in g.arcs}
    rest = set(g.vertices) - sinks
    assert 10 < len(sinks) < 30
    assert set(g.arcs) == {(u, v) for u in rest for v in sinks}
    assert set(g.edges) == set(combinations(sorted(rest), 2))


def test_numberings():
    path = orientations.upwards(families.path(9))

    def order(g):
        return list(nx.topological_sort(digraph(g)))

    assert order(numbering.mirror(path)) == [9, 8, 7, 6, 5, 4, 3, 2, 1]
    assert order(numbering.swap(path, 2, 9)) == [1, 9, 3, 4, 5, 6, 7, 8, 2]
    assert order(numbering.along_scan(path)) == (scan_order(9) + 1).tolist()
    shuffled = order(numbering.shuffle(path, 6, seed=1))
    assert shuffled != order(path)
    assert shuffled[6:] == [7, 8, 9]


@pytest.mark.parametrize("scale_free", [False, True])
@pytest.mark.parametrize("v_share", [0, 0.25, 1])
@pytest.mark.parametrize("k", [2, 3, 6])
def test_causal_dag_has_its_share_of_colliders(k, v_share, scale_free):
    dag = causal.causal_dag(204, k, v_share, scale_free, seed=k)
    assert all(u < v for u, v in digraph(dag).edges)
    assert max(degree for _, degree in digraph(dag).in_degree) == k
    assert len({v for _, v, _ in v_structures(dag)}) == 200 * v_share


def test_scale_free_dags_have_hubs():
    uniform, scale_free = (
        max(degree for _, degree in skeleton(causal.causal_dag(3000, 3, 1, hubs, seed=1)).degree)
        for hubs in (False, True)
    )
    assert scale_free > 4 * uniform


@pytest.mark.parametrize("seed", SEEDS)
def test_as_pdag_keeps_the_v_structures(seed):
    dag = numbering.shuffle(causal.causal_dag(80, 4, 0.4, seed=seed), seed=9)
    needed = {(u, v) for a, v, b in v_structures(dag) for u in (a, b)}
    assert set(causal.as_pdag(dag, 0, seed=1).arcs) == needed
    half = causal.as_pdag(dag, 0.5, seed=1)
    assert needed < set(half.arcs) < set(dag.arcs)
    assert nx.utils.graphs_equal(skeleton(half), skeleton(dag))


@pytest.mark.parametrize("seed", SEEDS)
def test_near_miss_is_one_flip_from_extendable(seed):
    g = causal.near_miss(causal.as_pdag(causal.causal_dag(50, 3, 0.3, seed=seed), 0.2, seed=9))
    assert nx.is_directed_acyclic_graph(nx.DiGraph(g.arcs))
    with pytest.raises(NotExtendableError):
        extend(g, "dt")
    twin = PDAG.from_edges(set(g.arcs) ^ {(4, 3), (3, 4)}, g.edges)
    assert v_structures(extend(twin, "dt")) == v_structures(twin)


@pytest.mark.parametrize(
    ("generator", "args"),
    [
        (models.erdos_renyi, (40, 0.2)),
        (models.erdos_renyi_edges, (40, 80)),
        (models.barabasi_albert, (40, 3)),
        (models.watts_strogatz, (40, 4, 0.5)),
        (models.directed_watts_strogatz, (40, 4, 0.5)),
        (chordal.subtree_graph, (40, 3)),
        (chordal.peo_graph, (40, 2)),
        (dags.ranked_dag, ((3, 5), (5, 9), 0.3)),
        (dags.rejection_dag, (40, 80)),
        (causal.causal_dag, (40, 3, 0.5)),
    ],
)
def test_the_seed_decides(generator, args):
    assert generator(*args, seed=1) == generator(*args, seed=1) != generator(*args, seed=2)
    with pytest.raises(GraphError, match="seed must be an integer"):
        generator(*args, seed=None)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: families.path(0), "n must be an integer from 1"),
        (lambda: families.path(2.5), "n must be an integer"),
        (lambda: families.complete(10**6), "the limit is"),
        (lambda: families.friendship(4), "n must be odd"),
        (lambda: families.barbell(7), "n must be even"),
        (lambda: families.barbell(8, (5, 6)), "lower end"),
        (lambda: families.double_star(8, (2, 2)), "must differ"),
        (lambda: models.erdos_renyi(5, float("nan"), seed=1), "density must be"),
        (lambda: models.barabasi_albert(5, 5, seed=1), "k must be"),
        (lambda: chordal.peo_graph(10**6, 2, seed=1), "the limit is"),
        (lambda: dags.rejection_dag(4, 7, seed=1), "m must be an integer from 0 to 6"),
        (lambda: dags.rejection_dag(10**9, 7, seed=1), "n must be"),
        (lambda: dags.ranked_dag((5, 3), (1, 2), 0.5, seed=1), "greatest layers"),
        (lambda: orientations.undirect(families.path(3), 1, seed=1), "m must be"),
        (lambda: causal.as_pdag(families.path(3), 0.5, seed=1), "expected a DAG"),
        (lambda: causal.near_miss(families.complete(5)), "must form a path"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises(GraphError, match=message):
        call()
