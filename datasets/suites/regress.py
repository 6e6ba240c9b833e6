"""Small graphs, with at least two in the class of every algorithm.

No extender takes part in making them, so a change to one cannot change its own input.
"""

from collections.abc import Iterator

from pdagbench.datasets.recipe import Call, Recipe, row
from pdagbench.datasets.suites.causal import PARENTS, forms
from pdagbench.generators.causal import causal_dag, near_miss
from pdagbench.generators.chordal import subtree_graph
from pdagbench.generators.families import clique_chain, complete
from pdagbench.generators.numbering import shuffle
from pdagbench.generators.orientations import upwards


def table() -> Iterator[Recipe]:
    causal = forms(Call(causal_dag, 600, PARENTS, 0.05).seeded())
    graphs = {
        "sparse-dag": Call(causal_dag, 1500, 5, 1.0).seeded(),
        "dense-dag": Call(complete, 100).then(upwards),
        "chordal": Call(subtree_graph, 400, 4).seeded(),
        "cliques": Call(clique_chain, 200, 20),
        **causal,
        "near-miss": causal["pdag"].then(near_miss),
    }
    for graph, call in graphs.items():
        shuffled = call.then(shuffle).seeded()
        yield row("regress", graph, shuffled, graph != "near-miss", graph=graph)
