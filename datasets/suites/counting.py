"""Graphs for the counters and the samplers: classes far too large to list."""

from collections.abc import Iterator
from itertools import product

from pdagbench.datasets.recipe import Call, Recipe, row
from pdagbench.datasets.suites.causal import PARENTS, forms
from pdagbench.generators.causal import causal_dag
from pdagbench.generators.chordal import subtree_dag
from pdagbench.generators.numbering import shuffle

SIZES = (125, 250, 500, 1000, 2000, 4000)


def table() -> Iterator[Recipe]:
    for n, form in product(SIZES, ("cpdag", "pdag")):
        dags = {
            "sparse": Call(subtree_dag, n, 3),
            "dense": Call(subtree_dag, n, 6),
            "causal": Call(causal_dag, n, PARENTS, 0.05),
        }
        for model, dag in dags.items():
            name, call = f"{model}-{form}", forms(dag.seeded())[form].then(shuffle).seeded()
            yield row(f"counting/{name}", f"{model} {form}", call, series=name, n=n, form=form)
