import pickle
import subprocess
import sys

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import pdagbench as pb
from pdagbench.algorithms.graph.layout import MAX_VERTICES

NAMES = ["NA", 7, "007", (1, 2), 2.5, frozenset({1}), "", "alone"]
MIXED = pb.PDAG.from_edges(
    arcs=[("NA", 7), ((1, 2), 7), ("", "NA")],
    edges=[("007", (1, 2)), (2.5, frozenset({1}))],
    vertices=NAMES,
)
EMPTY = pb.PDAG.from_edges()


def test_opposite_arcs_are_an_edge_and_repeats_are_harmless():
    g = pb.PDAG.from_edges(arcs=[(1, 2), (2, 1), (2, 3), (2, 3)], edges=[(1, 2), (2, 1)])
    assert (g.arcs, g.edges) == ([(2, 3)], [(1, 2)])


@pytest.mark.parametrize("graph", [MIXED, EMPTY])
def test_round_trips_keep_names_and_isolated_vertices(graph):
    copies = [
        pb.PDAG.from_networkx(graph.to_networkx()),
        pb.PDAG.from_arrays(graph.vertices, graph.arc_array(), graph.edge_array()),
        pickle.loads(pickle.dumps(graph)),
        *(
            pb.PDAG.from_matrix(graph.to_matrix(convention), convention, graph.vertices)
            for convention in ("ges", "pcalg", "causal-learn")
        ),
    ]
    for copy in copies:
        assert copy == graph
        assert hash(copy) == hash(graph)
        assert list(copy.vertices) == list(graph.vertices)


@pytest.mark.parametrize(
    ("convention", "matrix"),
    [("ges", [[0, 1], [0, 0]]), ("pcalg", [[0, 0], [1, 0]]), ("causal-learn", [[0, -1], [1, 0]])],
)
def test_each_convention_has_its_own_arc(convention, matrix):
    assert pb.PDAG.from_matrix(matrix, convention).arcs == [(0, 1)]


def test_a_data_frame_is_read_by_its_labels():
    frame = pd.DataFrame([[0, 0], [0, 1]], index=["b", "a"], columns=["a", "b"])
    assert pb.PDAG.from_matrix(frame, "ges").arcs == [("a", "b")]


def test_an_undirected_networkx_graph_has_only_edges():
    assert pb.PDAG.from_networkx(nx.path_graph(3)).edges == [(0, 1), (1, 2)]


def test_equality_ignores_the_order_of_vertices_only(oracle):
    assert pb.PDAG.from_edges([("b", "c"), ("a", "b")]) == oracle.parse("a>b b>c")
    assert oracle.parse("a>b") not in [oracle.parse(text) for text in ("b>a", "a-b", "a>b c")]


def test_changing_an_array_leaves_the_graph_alone():
    arcs = np.array([[0, 1]])
    g = pb.PDAG.from_arrays(2, arcs)
    arcs[:] = g.arc_array()[:] = 0
    assert g.arcs == [(0, 1)]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: pb.PDAG.from_edges([("a", "a")]), "self-loop at vertex 'a'"),
        (lambda: pb.PDAG.from_edges([(1, 2)], [(1, 2)]), "both an arc and an undirected edge"),
        (lambda: pb.PDAG.from_edges([(1, 2)], vertices=[1]), "2 is not among the vertices"),
        (lambda: pb.PDAG.from_edges([(0, 5)], vertices=range(5)), "5 is not among the vertices"),
        (lambda: pb.PDAG.from_edges([(1, 2, 3), (4,)]), "not a pair"),
        (lambda: pb.PDAG.from_edges(["ab"]), "not a pair"),
        (lambda: pb.PDAG.from_edges([{1, 2}]), "no direction"),
        (lambda: pb.PDAG.from_edges([([], 1)]), "hashable"),
        (lambda: pb.PDAG.from_edges(vertices=range(10**12)), "limit"),
        (lambda: pb.PDAG.from_arrays(MAX_VERTICES + 1), "limit"),
        (lambda: pb.PDAG.from_arrays(2, [[0, 2]]), "outside 0..1"),
        (lambda: pb.PDAG.from_arrays(2, [[-1, 0]]), "outside 0..1"),
        (lambda: pb.PDAG.from_arrays(2, [[0.5, 1]]), "integers"),
        (lambda: pb.PDAG.from_arrays("aa"), "two vertices are named 'a'"),
        (lambda: pb.PDAG.from_matrix([[0, 1], [0, 0]]), "ges .* pcalg .* causal-learn"),
        (lambda: pb.PDAG.from_matrix([[0, 1], [1, 0]], "causal-learn"), "<->"),
        (lambda: pb.PDAG.from_matrix([[0, 0.4], [0, 0]], "ges"), "no PDAG edge"),
        (lambda: pb.PDAG.from_matrix([[1]], "ges"), "self-loop"),
        (lambda: pb.PDAG.from_matrix([[0, 1]], "ges"), "square"),
        (lambda: MIXED.oriented([True]), "expected 2 directions"),
        (lambda: pb.extend([(1, 2)]), "from_edges"),
        (lambda: pb.extend(MIXED, "fastest"), "choose one of auto"),
    ],
)
def test_bad_input_names_its_cause(make, cause):
    with pytest.raises(pb.GraphError, match=cause):
        make()


def test_sets_give_the_same_answer_in_every_process_and_the_import_is_light():
    program = (
        "import sys, pdagbench as pb;"
        "g = pb.PDAG.from_edges(edges={frozenset(e) for e in ('ab', 'bc', 'cd', 'de', 'bf')});"
        "print(pb.extend(g).arcs);"
        "assert not {'pandas', 'matplotlib'} & set(sys.modules)"
    )
    answers = {subprocess.check_output([sys.executable, "-c", program]) for _ in range(2)}
    assert len(answers) == 1


def test_directions_must_be_truth_values():
    g = pb.PDAG.from_edges(edges=[("a", "b"), ("b", "c")])
    assert g.oriented([1, 0]).arcs == [("a", "b"), ("c", "b")]
    for directions in [1, -1], ["False", "False"]:
        with pytest.raises(pb.GraphError, match="true or false"):
            g.oriented(directions)


def test_from_networkx_refuses_other_objects():
    with pytest.raises(pb.GraphError, match="networkx graph, got list"):
        pb.PDAG.from_networkx([("a", "b")])


def test_parents_siblings_and_children(oracle):
    graph = oracle.parse("b>c a>c c-e c-d c>f g")
    assert (graph.parents("c"), graph.siblings("c")) == (["a", "b"], ["d", "e"])
    assert (graph.children("c"), graph.children("g")) == (["f"], [])
    for stranger in "z", ["c"]:
        with pytest.raises(pb.GraphError, match="not among the vertices"):
            graph.parents(stranger)
