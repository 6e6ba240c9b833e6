"""The tables hold what the docs say, and the verdicts that they declare are true."""

import hashlib
from collections import Counter
from importlib import metadata
from itertools import islice

import pytest

from pdagbench.algorithms.classes import graph_classes
from pdagbench.algorithms.dispatch import extension_batches
from pdagbench.algorithms.errors import InputError
from pdagbench.algorithms.registry import ENUMERATORS, EXTENDERS
from pdagbench.datasets.suites import SUITES
from pdagbench.generators.networks import network

RECIPES = {name: suite.recipes() for name, suite in SUITES.items()}


def small(suite, limit):
    return [r for r in RECIPES[suite] if r.parameters.get("n", limit + 1) <= limit]


def test_the_thesis_counts():
    kinds = Counter(recipe.name.split("/")[0] for recipe in RECIPES["thesis"])
    assert kinds == {"directed": 139, "undirected": 193, "pdirected": 670, "mpdirected": 125}
    assert sum(r.family == "enumeration" for r in RECIPES["enumeration"]) == 104


def test_a_name_means_one_graph():
    meaning = {}
    for recipes in RECIPES.values():
        assert len({r.name for r in recipes}) == len(recipes)
        assert len({repr(r.call) for r in recipes}) == len(recipes)
        for r in recipes:
            facts = (repr(r.call), r.extendable, r.figures, r.label)
            assert meaning.setdefault(r.name, facts) == facts


def test_the_panels_of_the_figures():
    panels = Counter((f, r.extendable) for r in RECIPES["figures"] for f in r.figures)
    assert panels == {
        ("4.1", True): 8, ("4.1", False): 6,
        ("4.2", True): 7, ("4.2", False): 9,
        ("4.3", True): 7, ("4.3", False): 9,
        ("4.4", True): 15,
        ("4.5", True): 7, ("4.5", False): 9,
    }  # fmt: skip


@pytest.mark.parametrize(
    ("suite", "limit"), [("thesis", 256), ("causal", 1000), ("scale", 1000), ("enumeration", 500)]
)
def test_declared_verdicts_and_forms(suite, limit):
    made = {}
    for recipe in small(suite, limit):
        g = recipe.call.make(made)
        assert g.n_vertices == recipe.parameters["n"]
        assert (EXTENDERS["dt"].bind(g)().graph is not None) == recipe.extendable, recipe.name
        if recipe.parameters.get("form") in ("cpdag", "mpdag"):
            assert recipe.parameters["form"] in graph_classes(g), recipe.name


def test_near_misses_fail_at_the_last_four_vertices():
    near_misses = [r for r in small("causal", 100) if r.parameters["form"] == "near-miss"]
    assert {len(EXTENDERS["dt"].bind(r.build())().stuck) for r in near_misses} == {4}


def test_listable_classes_have_a_thousand_to_a_hundred_thousand_dags():
    listable = [r.build() for r in RECIPES["enumeration"] if r.family == "listable"]
    assert listable
    for g in listable:
        assert "cpdag" in graph_classes(g)
        assert 1000 <= sum(map(len, islice(extension_batches(g, size=1000), 101))) <= 100_000


def test_regress_has_two_graphs_for_every_algorithm():
    extendable = [r.build() for r in RECIPES["regress"] if r.extendable]
    classes = Counter(c for g in extendable for c in (*graph_classes(g), "any"))
    assert all(classes[a.accepts] >= 2 for a in (*EXTENDERS.values(), *ENUMERATORS.values()))
    assert len(extendable) < len(RECIPES["regress"])


def test_the_graphs_are_the_same_on_every_machine():
    """A change here changes the datasets, and old runs cannot be compared with new ones."""
    first_of_each = {r.call.steps()[0].function: r for r in reversed(RECIPES["thesis"])}
    digest = hashlib.sha256()
    released = [r for r in RECIPES["regress"] if r.label != "mistaken"]
    for recipe in (*first_of_each.values(), *released):
        g = recipe.build()
        for pairs in (g.arc_array(), g.edge_array()):
            digest.update(pairs.astype("<u4").tobytes())
    assert digest.hexdigest()[:16] == "e65b31cf07d16f98"


def test_networks_are_read_from_pgmpy():
    if not any(metadata.distributions(name="pgmpy")):
        pytest.skip("pgmpy is not installed")
    asia, bronc, dysp, either, lung, smoke, tub, xray = range(1, 9)
    assert set(network("asia").arcs) == {
        (asia, tub), (smoke, lung), (smoke, bronc), (tub, either),
        (lung, either), (either, xray), (either, dysp), (bronc, dysp),
    }  # fmt: skip


def test_networks_without_pgmpy(monkeypatch):
    monkeypatch.setattr("sys.path", [])
    with pytest.raises(InputError, match=r'pip install "\.\[peers\]"'):
        RECIPES["networks"][0].build()
