"""Graphs that need repair: CPDAGs with some arcs reversed, and one conflict for certain."""

from collections.abc import Iterator
from itertools import product

from pdagbench.algorithms.equivalence import cpdag
from pdagbench.datasets.recipe import Call, Recipe, row
from pdagbench.datasets.suites.causal import PARENTS
from pdagbench.generators.causal import causal_dag, near_miss
from pdagbench.generators.conflicts import reverse_arcs
from pdagbench.generators.numbering import shuffle

# The vertices, and the arcs that are reversed.
SIZES = ((20, 3), (50, 6), (200, 15), (1000, 30), (10_000, 100))


def mistaken(n: int, v_share: float, mistakes: int) -> Call:
    essential = Call(causal_dag, n, PARENTS, v_share).seeded().then(cpdag)
    return essential.then(reverse_arcs, mistakes).seeded().then(near_miss)


def table() -> Iterator[Recipe]:
    for (n, mistakes), v_share in product(SIZES, (0.3, 0.6, 0.9)):
        call = mistaken(n, v_share, mistakes).then(shuffle).seeded()
        yield row("repair/mistaken", "v_share={v_share}", call, False, n=n, v_share=v_share)
