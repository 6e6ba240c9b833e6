"""Background knowledge and interventional classes, against brute force."""

import pickle
import random
from itertools import combinations, permutations

import pytest

import pdagbench as pb
from pdagbench.algorithms.errors import InputError


def holds(statement, dag):
    kind, u, v = statement
    return {"required": (u, v) in dag, "forbidden": (u, v) not in dag, "tiers": (v, u) not in dag}[
        kind
    ]


def shared_arcs(dags):
    return frozenset.intersection(*dags)


def some_knowledge(rng, graph):
    """The arguments of a call, and the statements that they stand for."""
    joined = [arc for u, v in graph.arcs + graph.edges * 3 for arc in ((u, v), (v, u))]
    pairs = joined * 3 + list(permutations(graph.vertices, 2))
    required, forbidden = (rng.sample(pairs, min(rng.randint(0, 2), len(pairs))) for _ in "rf")
    tiers = [[], [], []]
    for v in graph.vertices:
        if rng.random() < 0.35:
            rng.choice(tiers).append(v)
    statements = [("required", *arc) for arc in required] + [("forbidden", *a) for a in forbidden]
    statements += [("tiers", u, v) for a, b in combinations(tiers, 2) for u in a for v in b]
    return (required, forbidden, tiers), statements


def test_exactly_the_extensions_that_fit(oracle, tiny_graphs, small_graphs):
    rng, conflicts, answers = random.Random(0), 0, 0
    for graph in tiny_graphs + small_graphs * 2:
        knowledge, statements = some_knowledge(rng, graph)
        dags = oracle.extensions(graph)

        def fit(statements, dags=dags):
            return {dag for dag in dags if all(holds(s, dag) for s in statements)}

        if wanted := fit(statements):
            answers += 1
            result = pb.with_knowledge(graph, *knowledge)
            assert set(result.arcs) == shared_arcs(wanted)
            assert oracle.extensions(result) == wanted
            continue
        with pytest.raises(pb.KnowledgeError if dags else pb.NotExtendableError) as caught:
            pb.with_knowledge(graph, *knowledge)
        if dags:
            conflicts += 1
            conflict = caught.value.conflict
            assert set(conflict) <= set(statements)
            assert not fit(conflict)
            assert all(map(fit, combinations(conflict, len(conflict) - 1)))
            assert all(str(statement) in str(caught.value) for statement in conflict)
    assert min(conflicts, answers) > 500


@pytest.mark.parametrize(
    ("text", "knowledge", "reason"),
    [
        ("a-b b-c c-d", {"required": [("a", "b"), ("c", "b")]}, "makes the new v-structure"),
        ("a-b b-c c-d", {"required": [("a", "b"), ("d", "c")]}, "force the new v-structure"),
        ("a-b b-c a-c", {"required": [("c", "a")], "tiers": [["a"], ["b"], ["c"]]}, "needs a dir"),
        ("a>b b>c a-c", {"forbidden": [("a", "c")]}, "makes the directed cycle"),
        ("a>b", {"tiers": [["b"], ["a"]]}, "earlier tier than a, but the graph has the arc a -> b"),
        ("a>b", {"forbidden": [("a", "b")]}, "is forbidden, but the graph has the arc a -> b"),
        ("a-b c", {"required": [("a", "c")]}, "no edge between a and c"),
    ],
)
def test_a_conflict_says_why(oracle, text, knowledge, reason):
    with pytest.raises(pb.KnowledgeError, match=reason) as caught:
        pb.with_knowledge(oracle.parse(text), **knowledge)
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


@pytest.mark.parametrize(
    ("knowledge", "cause"),
    [
        ({"required": [("a", "x")]}, "'x' is not among"),
        ({"forbidden": [("x", "a")]}, "'x' is not among"),
        ({"tiers": [["a"], ["x"]]}, "'x' is not among"),
        ({"required": ("a", "b")}, "not a pair"),
        ({"tiers": ["a", "b"]}, "a tier is a list"),
        ({"tiers": {("a",), ("b",)}}, "earliest first"),
        ({"tiers": [["a"], ["b", "a"]]}, "two tiers"),
    ],
)
def test_mistaken_knowledge(oracle, knowledge, cause):
    with pytest.raises(InputError, match=cause):
        pb.with_knowledge(oracle.parse("a-b"), **knowledge)


def test_large_tiers_are_not_listed_pair_by_pair():
    n = 100_000
    path = pb.PDAG.from_edges(edges=[(v, v + 1) for v in range(n - 1)], vertices=range(n))
    tiers = [range(n // 2), range(n // 2, n)]
    assert pb.with_knowledge(path, tiers=tiers).n_arcs == n // 2
    with pytest.raises(pb.KnowledgeError) as caught:
        pb.with_knowledge(path, [(5, 4), (n - 1, n - 2)], tiers=tiers)
    assert caught.value.conflict == (("required", n - 1, n - 2), ("tiers", n // 2 - 1, n // 2))


def test_interventional_classes(oracle, tiny_graphs, small_graphs):
    rng, refused = random.Random(1), 0
    for graph in tiny_graphs + small_graphs:
        if not (dags := oracle.extensions(graph)):
            with pytest.raises(pb.NotExtendableError):
                pb.cpdag(graph)
            continue
        essential = pb.cpdag(graph)
        everyone = oracle.extensions(essential)
        assert dags <= everyone
        assert essential == pb.cpdag(pb.extend(graph))
        assert set(essential.arcs) == shared_arcs(everyone)
        n = graph.n_vertices
        targets = [rng.sample(graph.vertices, rng.randint(0, n)) for _ in range(rng.randint(1, 2))]

        def skeletons(dag, targets=targets):
            """Those that the experiments leave, which Hauser and Bühlmann compare."""
            return [{frozenset(arc) for arc in dag if arc[1] not in target} for target in targets]

        seen = skeletons(next(iter(dags)))
        if all(skeletons(dag) == seen for dag in dags):
            alike = [dag for dag in everyone if skeletons(dag) == seen]
            assert set(pb.cpdag(graph, targets).arcs) == shared_arcs(alike)
        else:
            refused += 1
            with pytest.raises(pb.GraphError, match="leaves open"):
                pb.cpdag(graph, targets)
    assert refused > 100


def test_a_target_is_a_vertex_or_a_list(oracle):
    dag = oracle.parse("a>b")
    assert pb.cpdag(dag, ["a", "b"]).n_arcs == 1
    assert pb.cpdag(dag, [["a", "b"]]).n_arcs == 0
    for targets, cause in (["x"], "not among"), ([["a", "x"]], "not among"), ("ab", "a list"):
        with pytest.raises(InputError, match=cause):
            pb.cpdag(dag, targets)
