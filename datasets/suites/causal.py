"""Extendable graphs with v-structures, which the thesis lacks: random ones, and real networks."""

from collections.abc import Iterator
from itertools import product

from pdagbench.algorithms.dispatch import meek_closure
from pdagbench.algorithms.equivalence import cpdag
from pdagbench.datasets.recipe import Call, Recipe, row
from pdagbench.generators.causal import as_pdag, causal_dag, near_miss
from pdagbench.generators.networks import NETWORKS, network
from pdagbench.generators.numbering import shuffle

SIZES = (10, 100, 1000, 10_000)
V_SHARES = (0.0, 0.1, 0.3, 0.6, 0.9)
PARENTS = 3
KNOWN = 0.2  # The chance that an arc outside the v-structures is background knowledge.


def forms(dag: Call) -> dict[str, Call]:
    """What can be known of a DAG. The PDAG closes to the MPDAG."""
    pdag = dag.then(as_pdag, KNOWN).seeded()
    return {"cpdag": dag.then(cpdag), "mpdag": pdag.then(meek_closure), "pdag": pdag}


def random_graphs() -> Iterator[Recipe]:
    for model, n, v_share in product(("uniform", "scale-free"), SIZES, V_SHARES):
        known = forms(Call(causal_dag, n, PARENTS, v_share, model == "scale-free").seeded())
        known["near-miss"] = known["pdag"].then(near_miss)
        for form, call in known.items():
            shuffled, extendable = call.then(shuffle).seeded(), form != "near-miss"
            parameters = {"n": n, "k": PARENTS, "v_share": v_share, "form": form}
            yield row(f"causal/{model}", f"{model} {form}", shuffled, extendable, "", **parameters)


def networks() -> Iterator[Recipe]:
    for name, form in product(NETWORKS, ("cpdag", "pdag")):
        call = forms(Call(network, name))[form]
        yield row("networks/network", "{network} {form}", call, network=name, form=form)
