"""The exact value of each piece, and from those the number of extensions.

Let W(X) be the number of ways to go on once the vertices of node X have come first in some order.
A piece's *ratio* is W of its separator over W of its clique. Ratios are small where W is huge,
so a kernel works out most of them in 64 bits, and Python's integers take the rest.
"""

from collections.abc import Hashable
from functools import cache
from math import factorial, gcd, prod
from typing import NamedTuple

import numpy as np

from pdagbench.algorithms.close.through_extension import closure_of
from pdagbench.algorithms.compiled import kernel, loop
from pdagbench.algorithms.count.orders import Block, blocks_with_arcs
from pdagbench.algorithms.count.pieces import Terms, list_terms
from pdagbench.algorithms.count.tree import Tree, clique_tree
from pdagbench.algorithms.graph.layout import NONE, Array
from pdagbench.algorithms.graph.pdag import PDAG, arrays
from pdagbench.algorithms.verify.refusal import NotExtendableError

_FITS = 2.0**61  # two such products can be added
_WORTH_REDUCING = 1 << 20
_FACTORIALS = np.array([factorial(k) for k in range(20)])


class Sums(NamedTuple):
    """All that counting, sampling and shares have in common."""

    rank: Array
    closed: Array  # the marks of the Meek closure
    tree: Tree
    terms: Terms
    blocks: dict[int, Block]  # by term, where they have arcs


def set_up(graph: PDAG) -> Sums:
    closed, rank, _ = closure_of(graph)
    if closed is None:
        raise NotExtendableError(graph)
    tree = clique_tree(arrays(graph).pairs, closed, rank)
    terms = list_terms(tree)

    def names(ranks: list[int]) -> list[Hashable]:
        return [graph.vertices[v] for v in np.argsort(rank)[ranks]]

    return Sums(rank, closed, tree, terms, blocks_with_arcs(tree, terms, names))


def total(sums: Sums) -> int:
    """The number of extensions."""
    numerators, denominators = ratios(sums, with_roots=True)
    cliques = sums.tree.is_clique
    return _product(numerators[cliques].tolist()) // _product(denominators[cliques].tolist())


def ratios(sums: Sums, with_roots: bool = False) -> tuple[Array, Array]:
    """The numerator and the denominator for each piece, as Python's integers.

    A root has its bucket's count over its W. That is the longest sum, and only `total` needs it.
    """
    tree, terms = sums.tree, sums.terms
    roots = np.count_nonzero(tree.parent == NONE)
    root_terms = terms.end[tree.order[roots - 1]] if roots else 0
    small, unweighed, left = _fold(tuple(terms), tree.is_clique, 0 if with_roots else root_terms)
    if not len(left):
        found = small[:, terms.start].astype(object)
        return found[0], found[1]

    top, bottom = small.tolist()
    orders = cache(factorial)
    for t, times, size in unweighed.tolist():
        top[t] += bottom[t] * times * (sums.blocks[t].orders if t in sums.blocks else orders(size))
    for t, above, ratio, is_clique in left.tolist():
        if above != NONE:
            a, b = (bottom[ratio], top[ratio]) if is_clique else (top[ratio], bottom[ratio])
            b *= bottom[t]
            top[above] = top[above] * b + top[t] * (a * bottom[above])
            bottom[above] *= b
            top[t] = bottom[t] = 0  # or a long chain would keep a long number for each link
        elif t >= root_terms:
            common = gcd(top[t], bottom[t])
            top[t], bottom[t] = top[t] // common, bottom[t] // common
    starts = terms.start.tolist()
    return np.array([top[t] for t in starts], object), np.array([bottom[t] for t in starts], object)


def _product(factors: list[int]) -> int:
    """By halves, which spares a long number from being copied for each factor."""
    while len(factors) > 1:
        width = 16 if len(factors) > 64 else 2
        factors = [prod(factors[i : i + width]) for i in range(0, len(factors), width)]
    return prod(factors)


@kernel
def _fold(fields: tuple[Array, ...], is_clique: Array, first: int) -> tuple[Array, Array, Array]:
    """Add each term from `first` on, times or over its node's ratio, to the term above it.

    Returns the fractions, and what did not fit: rows for the terms that still lack their own
    orders, and rows for those that have yet to be added or reduced.
    """
    terms = Terms(*fields)
    count = len(terms.node)
    value, is_open = np.ones((2, count), np.int64), np.zeros(count, np.bool_)
    top, bottom = value[0], value[1]
    unweighed, left = np.empty((count, 3), np.int32), np.empty((count, 4), np.int32)
    n_unweighed = n_left = 0
    for t in range(first, count):
        times, size = terms.times[t], terms.block_size[t]
        orders = _FACTORIALS[min(size, len(_FACTORIALS) - 1)]
        if times and (terms.has_arcs[t] or size >= len(_FACTORIALS) or not _fit(times, orders, 1)):
            row = unweighed[n_unweighed]
            row[0], row[1], row[2] = t, times, size
            top[t], is_open[t], n_unweighed = 0, True, n_unweighed + 1
        else:
            top[t] = times * orders
    for t in range(count - 1, first - 1, -1):
        above, node = terms.above[t], terms.node[t]
        ratio = terms.start[node]
        if not is_open[t]:
            if above == NONE or bottom[t] > _WORTH_REDUCING:
                _reduce(top, bottom, t)
            if above == NONE or top[t] == 0:
                continue
            a, b = (bottom[ratio], top[ratio]) if is_clique[node] else (top[ratio], bottom[ratio])
            if not is_open[ratio] and _add(top, bottom, above, t, a, b):
                continue
        row = left[n_left]
        row[0], row[1], row[2], row[3] = t, above, ratio, is_clique[node]
        n_left += 1
        if above != NONE:
            is_open[above] = True
    return value, unweighed[:n_unweighed], left[:n_left]


@loop
def _add(top: Array, bottom: Array, target: int, t: int, a: int, b: int) -> bool:
    """Add fraction t times a / b to the target, if that fits."""
    if bottom[target] > _WORTH_REDUCING:
        _reduce(top, bottom, target)
    if not (
        _fit(top[target], bottom[t], b)
        and _fit(bottom[target], top[t], a)
        and _fit(bottom[target], bottom[t], b)
    ):
        return False
    top[target] = top[target] * bottom[t] * b + bottom[target] * top[t] * a
    bottom[target] *= bottom[t] * b
    return True


@loop
def _fit(a: int, b: int, c: int) -> bool:
    return abs(float(a) * float(b) * float(c)) < _FITS


@loop
def _reduce(top: Array, bottom: Array, t: int) -> None:
    if bottom[t] > 1:
        common = gcd(top[t], bottom[t])
        top[t] //= common
        bottom[t] //= common
