"""Every algorithm in the registry against brute force."""

import random
from itertools import combinations, islice

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pdagbench as pb
from pdagbench.algorithms.classes import graph_classes
from pdagbench.algorithms.registry import CLOSURES, ENUMERATORS, EXTENDERS
from pdagbench.algorithms.verify.checker import check_stuck

# Graphs on which the thesis's listings, or other libraries, go wrong, with their DAG counts.
TRAPS = {
    "two components": ("1-2 3-4", 4),
    "two triangles on one vertex": ("1-2 1-3 2-3 3-4 3-5 4-5", 20),
    "rule 1 needs a second pass": ("1-2 1-3 2-3 2-4 2-5 2-6 3-6 4-5 5-6", 18),
    "the closure directs everything": ("1>2 2-3", 1),
    "arcs must not turn again": ("1-2 1-3", 3),
    "a closed directed cycle": ("1>2 2>3 3>1", 0),
    "a cycle inside a bucket": ("1-2 1-3 1-4 2>3 3>4 4>2", 0),
    "an arc is the bucket's chord": ("1>2 1-3 1-4 2-3 2-4", 5),
    "a vertex queued twice": ("1-2 3", 2),
    "siblings with one parent": ("p>x p>y x-y", 2),
    "arcs that meet head on": ("p>x x-y q>y", 0),
    "a sink with two siblings": ("x-y y-z x-z", 6),
    "a chain against the edge order": ("v>z z-w w-y y-x x-u", 1),
    "rule 3 with adjacent parents": ("x>z y>z w-x w-y w-z x-y", 8),
    "a diamond": ("w-x w-y x-y x-z y-z", 10),
    "closed but no CPDAG": ("x>y x-z y-z", 3),
    "rule 4": ("x>y y>z w-x w-y w-z", 3),
    "rule 2": ("x>y y>z x-z", 1),
    "ties in a star": ("h-x h-y h-z", 4),
    "an arc from the later name": ("y>x y-z", 2),
    "the empty graph": ("", 1),
}


@pytest.fixture(scope="module")
def cases(tiny_graphs, small_graphs, oracle):
    graphs = [*tiny_graphs, *small_graphs, *(oracle.parse(text) for text, _ in TRAPS.values())]
    return [(graph, oracle.extensions(graph), graph_classes(graph) | {"any"}) for graph in graphs]


def assert_extends(name, graph, truth):
    outcome = EXTENDERS[name].bind(graph)()
    assert (outcome.graph is not None) == bool(truth)
    if truth:
        assert outcome.graph.vertices == graph.vertices
        assert frozenset(outcome.graph.arcs) in truth
    elif outcome.stuck is not None:
        check_stuck(graph, outcome.stuck)


def assert_extend_agrees(name, graph, truth):
    """`extend` has a shortcut for small graphs."""
    if truth:
        assert frozenset(pb.extend(graph, name).arcs) in truth
    else:
        with pytest.raises(pb.NotExtendableError):
            pb.extend(graph, name)


def assert_lists(name, graph, truth):
    dags = [frozenset(dag.arcs) for dag in pb.extensions(graph, name)]
    assert len(dags) == len(truth)
    assert set(dags) == truth


def assert_closes(name, graph, truth):
    if truth:
        assert set(pb.meek_closure(graph, name).arcs) == frozenset.intersection(*truth)
    else:
        with pytest.raises(pb.NotExtendableError):
            pb.meek_closure(graph, name)


CONTRACTS = [
    (judge, name, entry.accepts)
    for judge, table in (
        (assert_extends, EXTENDERS),
        (assert_lists, ENUMERATORS),
        (assert_closes, CLOSURES),
    )
    for name, entry in table.items()
] + [(assert_extend_agrees, "auto", "any")]


@pytest.mark.parametrize(("judge", "name", "accepts"), CONTRACTS)
def test_agrees_with_brute_force(judge, name, accepts, cases):
    accepted = [(graph, truth) for graph, truth, classes in cases if accepts in classes]
    assert len(accepted) > 70
    for graph, truth in accepted:
        judge(name, graph, truth)


@pytest.mark.parametrize(("judge", "name", "accepts"), CONTRACTS)
def test_agrees_with_brute_force_uncompiled(judge, name, accepts, cases, uncompiled):
    accepted = [(graph, truth) for graph, truth, classes in cases if accepts in classes]
    with uncompiled():
        for graph, truth in [*random.Random(name).sample(accepted, 40), *accepted[-len(TRAPS) :]]:
            judge(name, graph, truth)


def everything_about(graph, general):
    """Every answer with its ties, its order and its steps. Some take too long on a large graph."""
    classes, found = graph_classes(graph) | {"any"}, []
    for table in EXTENDERS, CLOSURES:
        for name, solver in table.items():
            if solver.accepts in classes and (general or name == "auto"):
                result, stuck, steps = solver.bind(graph)()
                found += [name, result and result.arcs, stuck is None or stuck.tolist(), steps]
    for name, enumerator in ENUMERATORS.items():
        if enumerator.accepts in classes and (general or name == "auto"):
            cursor, rows = enumerator.start(graph), np.zeros((40, graph.n_edges), bool)
            found += [cursor.fill(rows), rows.tolist(), cursor.steps]
    try:
        pb.check(graph, pb.extend(graph))
    except pb.NotExtendableError as error:
        found += [error.witness, str(error)]
    return found


@pytest.mark.parametrize("seed", range(12))
def test_answers_are_identical_compiled_and_uncompiled(seed, oracle, uncompiled):
    def answers():
        graph = oracle.planted(
            random.Random(seed),
            n=(18, 140)[seed % 2],
            grip=(0, 0.6, 0.9)[seed % 3],
            v_structure_share=(0, 0.1)[seed > 5],
            arc_share=(0, 0.3)[seed > 2],
            flips=3 * (seed > 8),
        )
        return everything_about(graph, general=graph.n_vertices < 100)

    compiled = answers()
    with uncompiled():
        assert answers() == compiled


@pytest.mark.parametrize("trap", TRAPS)
def test_traps_have_their_known_counts(trap, oracle):
    text, count = TRAPS[trap]
    assert len(list(pb.extensions(oracle.parse(text)))) == count


@st.composite
def shuffled_graphs(draw):
    n = draw(st.integers(5, 7))
    palette = draw(st.sampled_from(["..-", ".->", "..-><", "..>", ".-->", ".>>-", "...><"]))
    links = {pair: draw(st.sampled_from(palette)) for pair in combinations(range(n), 2)}
    return pb.PDAG.from_edges(
        arcs=[p if link == ">" else p[::-1] for p, link in links.items() if link in "<>"],
        edges=[p for p, link in links.items() if link == "-"],
        vertices=draw(st.permutations(range(n))),
    )


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(graph=shuffled_graphs())
def test_all_agree_with_brute_force_on_arbitrary_graphs(graph, oracle):
    classes = graph_classes(graph) | {"any"}
    for judge, name, accepts in CONTRACTS:
        if accepts in classes:
            judge(name, graph, oracle.extensions(graph))


def test_classes_match_their_definitions(cases, oracle):
    for graph, truth, classes in cases:
        if truth:
            assert ("mpdag" in classes) == (set(graph.arcs) == frozenset.intersection(*truth))
    for graph, truth, classes in cases[:4166]:
        skeleton = {frozenset(pair) for pair in graph.arcs + graph.edges}
        colliders = [
            (u, v)
            for u, v in graph.arcs
            if any(x == v and w != u and {u, w} not in skeleton for w, x in graph.arcs)
        ]
        rest = [pair for pair in graph.arcs + graph.edges if pair not in colliders]
        whole_class = oracle.extensions(pb.PDAG.from_edges(colliders, rest, graph.vertices))
        essential = frozenset.intersection(*whole_class) if truth else None
        assert ("cpdag" in classes) == (set(graph.arcs) == essential)
        if truth and not graph.edges:
            assert set(pb.cpdag(graph).arcs) == essential


@pytest.mark.parametrize("name", [name for name, e in EXTENDERS.items() if e.accepts != "any"])
def test_a_graph_outside_the_class_is_refused(name, oracle):
    with pytest.raises(pb.GraphError, match=f"{name} needs"):
        pb.extend(oracle.parse("a>b b-c"), name)


@pytest.mark.parametrize("seed", range(120))
def test_all_agree_on_graphs_large_enough_for_every_route(seed, oracle):
    rng = random.Random(seed)
    graph = oracle.planted(
        rng,
        rng.choice((30, 150, 500)),
        grip=rng.choice((0.5, 0.9, 0.96)),
        v_structure_share=rng.choice((0, 0, 0.01, 0.2)),
        arc_share=rng.choice((0, 0.02, 0.3, 0.9)),
        flips=rng.choice((0, 0, 1)),
    )
    stuck = EXTENDERS["dt"].bind(graph)().stuck
    if stuck is not None:
        check_stuck(graph, stuck)
        variants = [graph]
    else:
        assert pb.meek_closure(graph) == pb.meek_closure(graph, "rules")
        variants = [graph, pb.meek_closure(graph), pb.cpdag(pb.extend(graph))]
        rows = np.vstack(list(islice(pb.extension_batches(graph, size=100), 3)))
        assert len({row.tobytes() for row in rows}) == len(rows)
        for row in rows[::25]:
            pb.check(graph, graph.oriented(row))
    for variant in variants:
        classes = graph_classes(variant) | {"any"}
        for solver in EXTENDERS.values():
            if solver.accepts in classes:
                dag = solver.bind(variant)().graph
                assert (dag is None) == (stuck is not None)
                if dag is not None:
                    pb.check(variant, dag)
