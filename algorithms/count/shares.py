"""The share of the extensions in which each edge points each way.

A term's *flow* is the chance that a DAG reaches its piece and starts there with its block, times
how often the term counts. The *lead* of an edge is the share of one direction less that of the
other. A flow adds to the lead of the edges from the piece's separator to the block. Within a block
both directions are equally likely, unless it has arcs.

Flows are integers with enough binary places that only the last rounding to a float shows.
"""

from collections import defaultdict
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal, getcontext, localcontext
from functools import cache
from math import factorial

import numpy as np

from pdagbench.algorithms.compiled import kernel, part
from pdagbench.algorithms.count.leads import leads_within
from pdagbench.algorithms.count.pieces import Terms
from pdagbench.algorithms.count.sums import Sums, ratios, set_up
from pdagbench.algorithms.count.tree import Tree, locate, separator, vertices_of
from pdagbench.algorithms.graph.layout import FORWARD, NONE, UNDIRECTED, Array
from pdagbench.algorithms.graph.pdag import PDAG, arrays

# Few places serve unless a share is tiny. The last are enough for the smallest float.
_PLACES = (160, 416, 1216)
_SPARE_PLACES = 120  # a float's 53, and room for the errors of all terms
_LIMB = 32  # a kernel adds up each so many bits of the flows by themselves


def forward_shares(graph: PDAG) -> Array:
    """For each (u, v) of `graph.edges`, the share of the extensions with u → v."""
    sums = set_up(graph)
    tree, (pairs, marks, _) = sums.tree, arrays(graph)
    slots = np.flatnonzero((tree.edge != NONE) & ~tree.is_arc)
    edges = tree.edge[slots]
    sign = np.where(sums.rank[pairs[edges, 0]] == tree.members[slots], 1, -1)
    shares, exact = (sums.closed == FORWARD).astype(np.float64), ratios(sums)
    for places in _PLACES:
        one = 1 << places
        shares[edges] = (one + sign * _leads(sums, exact, places)[slots]) / (2 * one)
        if shares[edges].min(initial=1) > 2.0 ** (_SPARE_PLACES - places):
            break
    found: Array = shares[marks == UNDIRECTED]
    return np.abs(found)  # what is too small for a float may be -0.0


def _leads(sums: Sums, exact: tuple[Array, Array], places: int) -> Array:
    """For each entry of the tree's `members`, the lead of the direction from the earlier end."""
    with localcontext(Context(prec=places // 3, Emax=MAX_EMAX, Emin=MIN_EMIN)):
        one = Decimal(1 << places)
        flows = np.array([int(flow * one) for flow in _flows(sums, *exact)], object)
    shifts = range(0, places, _LIMB)
    limbs = np.empty((len(flows), len(shifts)), np.int64)
    for i, shift in enumerate(shifts):
        limbs[:, i] = flows >> shift if shift == shifts[-1] else flows >> shift & (1 << _LIMB) - 1
    spread = _spread(tuple(sums.tree), tuple(sums.terms), limbs)
    leads = np.zeros(len(spread), object)
    moved = np.flatnonzero(spread.any(axis=1))
    leads[moved] = sum(spread[moved, i].astype(object) << shift for i, shift in enumerate(shifts))
    _add_blocks(sums, flows, leads, places)
    return leads


def _flows(sums: Sums, numerators: Array, denominators: Array) -> list[Decimal]:
    tree, terms = sums.tree, sums.terms
    ratio = [_rounded(a) / _rounded(b) for a, b in zip(numerators, denominators, strict=True)]
    is_clique, node, above = tree.is_clique.tolist(), terms.node.tolist(), terms.above.tolist()
    orders = cache(lambda size: _rounded(factorial(size)))
    ways, flows = [], []  # the first is W over that of the piece's first term
    for t, (times, size) in enumerate(np.column_stack((terms.times, terms.block_size)).tolist()):
        if above[t] == NONE:
            ways.append(Decimal(1))
        else:
            step = ratio[node[t]]
            ways.append(ways[above[t]] / step if is_clique[node[t]] else ways[above[t]] * step)
        count = _rounded(sums.blocks[t].orders) if t in sums.blocks else orders(size)
        flows.append(times * count * ways[t])

    # A separator's piece is reached if some piece around it starts at or below it. A clique's is
    # reached unless one does.
    below, within = [Decimal(0)] * len(ratio), flows.copy()
    for piece, start, end in np.column_stack(
        (tree.order, terms.start[tree.order], terms.end[tree.order])
    ).tolist():
        for t in range(end - 1, start, -1):
            within[above[t]] += within[t]
        scale = (1 - below[piece] if is_clique[piece] else below[piece]) / within[start]
        flows[start] *= scale
        for t in range(start + 1, end):
            flows[t] *= scale
            below[node[t]] += within[t] * scale
    return flows


def _rounded(number: int) -> Decimal:
    """Converting all of a long number would take quadratic time."""
    dropped = number.bit_length() - 4 * getcontext().prec
    return Decimal(number) if dropped <= 0 else (number >> dropped) * Decimal(2) ** dropped


def _add_blocks(sums: Sums, flows: Array, leads: Array, places: int) -> None:
    """Add the leads within the blocks that have arcs."""
    flow_of: dict[frozenset[int], int] = defaultdict(int)
    for t, block in sums.blocks.items():
        flow_of[block.vertices] += flows[t]
    begin = sums.tree.begin
    for block in {block.vertices: block for block in sums.blocks.values()}.values():
        vertices, kinds, table = leads_within(block, places)
        table = table * flow_of[block.vertices] >> places
        for i, v in enumerate(vertices.tolist()):
            earlier = sums.tree.members[begin[v] : begin[v + 1]].searchsorted(vertices[:i])
            leads[begin[v] + earlier] += table[kinds[:i], kinds[i]]


@kernel
def _spread(tree_fields: tuple[Array, ...], term_fields: tuple[Array, ...], flows: Array) -> Array:
    """Add each term's flow to the edges from its separator to its block."""
    tree, terms = Tree(*tree_fields), Terms(*term_fields)
    n, limbs = len(tree.begin) - 1, flows.shape[1]
    leads, flow_at = np.zeros((len(tree.members), limbs), np.int64), np.zeros((n, limbs), np.int64)
    met_in, met = np.full(n, NONE, np.int32), np.empty(n, np.uint32)
    for piece in range(len(tree.first)):
        known, count = vertices_of(tree, separator(tree, piece)), 0
        for u in known:
            met_in[u] = piece
        for t in range(terms.start[piece], terms.end[piece]):
            for v in vertices_of(tree, terms.node[t]):
                if met_in[v] != piece:
                    met_in[v], met[count], count = piece, v, count + 1
                    for i in range(limbs):
                        flow_at[v, i] = 0
                for i in range(limbs):
                    flow_at[v, i] += flows[t, i]
        for v in met[:count]:
            for u in known:
                begin, end = tree.begin[max(u, v)], tree.begin[max(u, v) + 1]
                slot = begin + locate(part(tree.members, begin, end), min(u, v))
                for i in range(limbs):
                    leads[slot, i] += flow_at[v, i] if u < v else -flow_at[v, i]
    return leads
