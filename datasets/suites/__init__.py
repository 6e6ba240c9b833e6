"""The suites, as tables of recipes. An instance name means the same graph in all of them."""

from pdagbench.algorithms.errors import InputError
from pdagbench.datasets.recipe import Recipe, Suite
from pdagbench.datasets.suites import causal, counting, enumeration, regress, repair, scale, thesis

__all__ = ["SUITES", "Recipe", "Suite", "find_suite"]

SUITES = {
    "thesis": Suite("the 1,127 instances of the thesis", ("extend",), thesis.everything),
    "figures": Suite("those that Figures 4.1 to 4.5 show", ("extend",), thesis.figures),
    "causal": Suite("random graphs with v-structures", ("extend",), causal.random_graphs),
    "networks": Suite("real Bayesian networks; needs pgmpy", ("extend",), causal.networks),
    "scale": Suite("series of up to a million vertices", ("extend",), scale.table),
    "enumeration": Suite(
        "graphs whose extensions are listed", ("enumerate", "closure"), enumeration.table
    ),
    "counting": Suite("classes too large to list", ("count", "sample"), counting.table),
    "repair": Suite("CPDAGs with some arcs reversed", ("repair",), repair.table),
    "regress": Suite(
        "small graphs for the regression gate", ("extend", "enumerate", "closure"), regress.table
    ),
}


def find_suite(name: str) -> Suite:
    if name not in SUITES:
        raise InputError(f"unknown suite {name!r}; choose from {', '.join(SUITES)}")
    return SUITES[name]
