"""Graphs for the enumerators and the closures."""

from collections.abc import Iterator

from pdagbench.datasets.recipe import Call, Recipe, row
from pdagbench.datasets.suites import thesis
from pdagbench.datasets.suites.causal import PARENTS, forms
from pdagbench.generators.causal import causal_dag
from pdagbench.generators.chordal import subtree_dag
from pdagbench.generators.families import clique_with_leaves, complete, friendship, matching, path
from pdagbench.generators.numbering import shuffle

SIZES = (32, 64, 128, 256, 512, 1024, 2048)
DENSE_SIZES = (8, 16, 32, 64, 128)

# CPDAGs with 1,000 to 100,000 DAGs, for a peer that can only list a whole class.
LISTABLE = (
    (matching, 20),
    (path, 1000),
    (complete, 7),
    (complete, 8),
    (clique_with_leaves, 14),
    (friendship, 17),
)


def table() -> Iterator[Recipe]:
    yield from thesis.enumeration()
    for n in SIZES:
        yield from _series("sparse", Call(subtree_dag, n, 3).seeded(), n)
        yield from _series("causal", Call(causal_dag, n, PARENTS, 0.05).seeded(), n)
    for n in DENSE_SIZES:
        yield from _series("dense", Call(subtree_dag, n, n // 4).seeded(), n)
    for shape, n in LISTABLE:
        model = shape.__name__.replace("_", "-")
        yield row("enumeration/listable", "{model} n={n}", Call(shape, n), model=model, n=n)


def _series(model: str, dag: Call, n: int) -> Iterator[Recipe]:
    for form in ("cpdag", "pdag"):
        name, call = f"{model}-{form}", forms(dag)[form].then(shuffle).seeded()
        yield row(f"enumeration/{name}", f"{model} {form}", call, series=name, n=n, form=form)
