"""Series from a thousand to a million vertices. No extender takes part in making them."""

from collections.abc import Iterator

from pdagbench.datasets.recipe import Call, Recipe, row
from pdagbench.datasets.suites.causal import PARENTS, forms
from pdagbench.generators.causal import causal_dag
from pdagbench.generators.chordal import subtree_dag
from pdagbench.generators.families import clique_chain, hubs, path
from pdagbench.generators.numbering import shuffle
from pdagbench.generators.orientations import keep_arcs, upwards

SIZES = (1000, 10_000, 100_000, 1_000_000)


def table() -> Iterator[Recipe]:
    for n in SIZES:
        scale_free = forms(Call(causal_dag, n, PARENTS, 0.1, True).seeded())
        series = {
            "path": Call(path, n),
            "chordal": _half_directed(Call(subtree_dag, n, 3).seeded()),
            "hubs": _half_directed(Call(hubs, n, 3).then(upwards)),
            "cliques": _half_directed(Call(clique_chain, n, 21).then(upwards)),
            "scale-free-cpdag": scale_free["cpdag"],
            "scale-free-pdag": scale_free["pdag"],
            "dag": Call(causal_dag, n, 5, 1.0).seeded(),
        }
        for name, call in series.items():
            yield row(f"scale/{name}", name, call.then(shuffle).seeded(), series=name, n=n)


def _half_directed(dag: Call) -> Call:
    return dag.then(keep_arcs, 0.5).seeded()
