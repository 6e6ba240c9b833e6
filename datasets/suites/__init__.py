"""The suites, as tables of recipes. An instance name means the same graph in all of them."""

from pdagbench.datasets.recipe import Recipe, Suite
from pdagbench.datasets.suites import causal, enumeration, regress, scale, thesis

__all__ = ["SUITES", "Recipe", "Suite"]

SUITES = {
    "thesis": Suite("the 1,127 instances of the thesis", ("extend",), thesis.everything),
    "figures": Suite("those that Figures 4.1 to 4.5 show", ("extend",), thesis.figures),
    "causal": Suite("random graphs with v-structures", ("extend",), causal.random_graphs),
    "networks": Suite("real Bayesian networks; needs pgmpy", ("extend",), causal.networks),
    "scale": Suite("series of up to a million vertices", ("extend",), scale.table),
    "enumeration": Suite(
        "graphs whose extensions are listed", ("enumerate", "closure"), enumeration.table
    ),
    "regress": Suite(
        "small graphs for the regression gate", ("extend", "enumerate", "closure"), regress.table
    ),
}
