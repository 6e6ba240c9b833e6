"""Graphs as other libraries hand them over."""

from itertools import product

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import pdagbench as pb
from pdagbench.algorithms.graph.matrices import CONVENTIONS

PQRS = pb.PDAG.from_edges([("p", "q")], [("q", "r")], "pqrs")
COLLIDER = pb.PDAG.from_edges([("q", "r"), ("s", "r")], [("p", "q")], "pqrs")
convert = pb.PDAG.from_graph


@pytest.mark.parametrize("kind", [nx.DiGraph, nx.MultiDiGraph])
@pytest.mark.parametrize(
    "said", [{"type": "undirected"}, {"dir": '"none"'}, {"directed": False}, {"arrowhead": "none"}]
)
def test_an_attribute_gives_the_kind(kind, said):
    graph = kind([("p", "q", {"weight": 2}), ("q", "r", said)])
    graph.add_node("s")
    assert pb.PDAG.from_networkx(graph) == PQRS
    assert pb.extend(graph).arcs == [("p", "q"), ("q", "r")]


def test_a_dataframe_of_edges():
    columns = {"To": ["q", "r", None], "From": ["p", "q", "s"], "directed": [1, 0, None]}
    assert convert(pd.DataFrame(columns)) == PQRS
    assert convert(pd.DataFrame(columns).convert_dtypes()) == PQRS
    assert convert(nx.to_pandas_edgelist(PQRS.to_networkx())) == PQRS.subgraph("pqr")
    numbered = convert(pd.DataFrame({"from": [1, 3], "to": [2, None], "weight": [0.5, None]}))
    assert repr(numbered.vertices) == "(1, 2, 3)"


@pytest.mark.parametrize(
    ("graph", "cause"),
    [
        (nx.Graph([("p", "q", {"mark": "-->"})]), "declared undirected"),
        (nx.DiGraph([("p", "q", {"kind": "latent"})]), "'latent' under 'kind'"),
        (nx.DiGraph([("p", "q", {"type": "bidirected"})]), "1 conflict edge"),
        (pd.DataFrame({"from": ["p"], "to": ["q"], "source": [1], "target": [2]}), "ambiguous"),
        (pd.DataFrame({"from": [None], "to": ["q"]}), "no tail"),
        (pd.DataFrame(np.eye(2, k=1), ["cause", "effect"], ["cause", "effect"]), "from_matrix"),
        (np.eye(2, k=1), "got numpy.ndarray; .*from_matrix"),
        ([("p", "q")], "got list; .*from_edges"),
        ("g.csv", "pdagbench.read"),
    ],
)
def test_a_refusal_names_the_cause(graph, cause):
    with pytest.raises(pb.GraphError, match=cause):
        pb.extend(graph)


@pytest.mark.parametrize("convention", CONVENTIONS)
def test_every_pair_of_entries_is_an_edge_or_is_refused(convention):
    tail, head, line, conflict = CONVENTIONS[convention]
    meant = {(0, 0): ([], []), (tail, head): ([(0, 2)], []), (head, tail): ([(2, 0)], [])}
    meant[line, line] = [], [(0, 2)]
    for there, back in product([-1, 0, 1, 2, 0.5, 257, np.nan], repeat=2):
        matrix = np.array([[0, 0, there], [0, 0, 0], [back, 0, 0]])
        for form in matrix, np.asfortranarray(matrix), sparse.coo_array(matrix):
            if (there, back) in meant:
                graph = pb.PDAG.from_matrix(form, convention)
                assert (graph.arcs, graph.edges) == meant[there, back]
            else:
                cause = "1 conflict" if there == back == conflict else "no PDAG edge"
                with pytest.raises(pb.GraphError, match=cause):
                    pb.PDAG.from_matrix(form, convention)


@pytest.mark.parametrize("convention", CONVENTIONS)
@pytest.mark.parametrize("n", [0, 1, 9, 70])
def test_small_and_large_matrices_give_the_same_graphs(convention, n):
    entries = np.random.default_rng(n).random((n, n)) < 0.3
    np.fill_diagonal(entries, False)
    graph = pb.PDAG.from_arrays(n, np.argwhere(entries))
    assert np.array_equal(graph.to_matrix("ges"), entries)
    back = pb.PDAG.from_matrix(graph.to_matrix(convention), convention)
    assert (back, back.n_edges) == (graph, graph.n_edges)
    assert list(map(back.parents, range(n))) == list(map(graph.parents, range(n)))
    with pytest.raises(pb.GraphError, match="self-loop"):
        pb.PDAG.from_matrix(np.eye(n + 1), convention)


def test_a_sparse_matrix_is_never_made_dense_or_changed():
    matrix = sparse.csr_matrix(([1, 0], ([99_999, 5], [0, 6])), shape=(100_000, 100_000))
    assert pb.PDAG.from_matrix(matrix, "ges").arcs == [(99_999, 0)]
    assert matrix.nnz == 2


def test_the_labels_of_the_rows_count():
    def arcs(rows, columns):
        return pb.PDAG.from_matrix(pd.DataFrame(np.eye(3, k=2), rows, columns), "ges").arcs

    assert arcs(None, list("pqr")) == [("p", "r")]
    assert arcs([2, 1, 3], list("123")) == [("2", "3")]
    with pytest.raises(pb.GraphError, match="the row label 'Q'"):
        arcs(list("QPR"), list("pqr"))


def test_pgmpy():
    base = pytest.importorskip("pgmpy.base")
    assert convert(base.PDAG(COLLIDER.arcs, COLLIDER.edges)) == COLLIDER
    with pytest.raises(pb.GraphError, match="under 'marks'"):
        convert(base.MAG([("p", "q", "-", ">")]))


def test_causal_learn():
    learned = pytest.importorskip("causallearn.graph.GraphClass").CausalGraph(4, list("pqrs"))
    learned.G.graph = PQRS.to_matrix("causal-learn").astype(int)
    assert "1. p --> q\n2. q --- r" in str(learned.G)
    assert convert(learned) == convert(learned.G) == convert({"G": learned.G}) == PQRS


def test_pyagrum():
    gum = pytest.importorskip("pyagrum")
    network = gum.fastBN("p->q->r<-s")
    essential = gum.EssentialGraph(network)
    assert convert(essential) == convert(essential.pdag()) == pb.cpdag(network) == COLLIDER
    unnamed = gum.MixedGraph()
    unnamed.addNodes(4)
    unnamed.eraseNode(0)
    unnamed.addArc(3, 1)
    assert convert(unnamed) == pb.PDAG.from_edges([(3, 1)], vertices=[1, 2, 3])
    with pytest.raises(pb.GraphError, match="PAG"):
        convert(gum.PAG())


def test_pybnesian():
    kind = pytest.importorskip("pybnesian").PartiallyDirectedGraph
    assert convert(kind(list("pqrs"), PQRS.arcs, PQRS.edges)) == PQRS


def test_igraph(tmp_path):
    igraph = pytest.importorskip("igraph")
    graph = igraph.Graph(4, [(0, 1), (1, 2)], True, vertex_attrs={"name": list("pqrs")})
    graph.es["type"] = ["directed", "undirected"]
    assert convert(graph) == PQRS
    assert convert(igraph.Graph([(1, 0)])).edges == [(0, 1)]
    for name in "g.graphml", "g.gml", "g.dot":
        graph.write(str(tmp_path / name))
        assert pb.read(tmp_path / name) == PQRS


def test_a_notebook_shows_a_picture_of_a_small_graph_only():
    assert all(f">{name}</text>" in PQRS._repr_svg_() for name in "pqrs")
    assert pb.PDAG.from_arrays(101)._repr_svg_() is None
