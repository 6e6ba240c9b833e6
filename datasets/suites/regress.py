"""Small graphs, with at least two in the class of every algorithm.

No extender takes part in making them, so a change to one cannot change its own input.
"""

from collections.abc import Iterator

from pdagbench.datasets.recipe import Call, Recipe, row
from pdagbench.datasets.suites.causal import PARENTS, forms
from pdagbench.datasets.suites.repair import mistaken
from pdagbench.generators.causal import causal_dag, near_miss
from pdagbench.generators.families import complete
from pdagbench.generators.numbering import shuffle
from pdagbench.generators.orientations import skeleton, upwards


def table() -> Iterator[Recipe]:
    causal = forms(Call(causal_dag, 600, PARENTS, 0.05).seeded())
    graphs = {
        "sparse-dag": Call(causal_dag, 4000, 5, 1.0).seeded(),
        "dense-dag": Call(complete, 100).then(upwards),
        # Meek's rules direct most of these after a few choices, which keeps `enum-meek` quick.
        "thin-chordal": Call(causal_dag, 1000, 2, 0.0).seeded().then(skeleton),
        "thick-chordal": Call(causal_dag, 250, 5, 0.0).seeded().then(skeleton),
        **causal,
        "near-miss": causal["pdag"].then(near_miss),
        "mistaken": mistaken(600, 0.3, 30),
    }
    for graph, call in graphs.items():
        shuffled = call.then(shuffle).seeded()
        yield row("regress", graph, shuffled, graph not in ("near-miss", "mistaken"), graph=graph)
