"""The two random DAG methods of the thesis (section 3.2), on the vertices 1..n."""

import random
from typing import NamedTuple

import numpy as np

from pdagbench.algorithms.compiled import kernel
from pdagbench.algorithms.graph.layout import MAX_VERTICES, NONE, Array
from pdagbench.algorithms.graph.pdag import PDAG
from pdagbench.generators.common import (
    numbered,
    pair_count,
    require_count,
    require_share,
    require_size,
    stream,
    valid_seed,
)

_SPACING = 1 << 32  # Between heights at first, which leaves room to move vertices in between.


def ranked_dag(
    layers: tuple[int, int], width: tuple[int, int], density: float, *, seed: int
) -> PDAG:
    """One vertex, then layers whose number and widths are uniform in these inclusive ranges.

    A vertex gets an arc from each vertex of every earlier layer with probability `density`.
    """
    for name, (least, most) in (("layers", layers), ("width", width)):
        require_count(f"the least {name}", least, 1)
        require_count(f"the greatest {name}", most, least)
    require_count("layers × width", layers[1] * width[1], 1, MAX_VERTICES - 1)
    require_share("density", density)
    most = layers[1] * width[1] + 1
    require_size(most, density * pair_count(most))
    rng, counts = random.Random(valid_seed(seed)), stream(seed)
    n, arcs = 1, []
    for _ in range(rng.randint(*layers)):
        new = rng.randint(*width)
        chosen = rng.sample(range(n * new), counts.binomial(n * new, density))
        tails, heads = np.divmod(np.array(chosen, np.int64), new)
        arcs.append(np.column_stack((tails, heads + n)))
        n += new
    return numbered(n, np.vstack(arcs))


def rejection_dag(n: int, m: int, *, seed: int) -> PDAG:
    """Draw uniform arcs, keeping each that is new and closes no cycle, until there are m.

    An arc against the order so far costs a search from both ends, so the time grows faster than m.
    """
    require_count("n", n, 1)
    require_count("m", m, 0, pair_count(n))
    require_size(n, m)
    return numbered(n, _draw_acyclic(n, m, valid_seed(seed)))


class _Growing(NamedTuple):
    """A DAG that gains arcs. Side 0 follows the arcs, and side 1 goes against them."""

    arcs: Array
    last: Array  # [side, vertex]: the latest arc to follow from it, or NONE
    previous: Array  # [side, arc]: the one before it at the same vertex
    height: Array  # rises along every arc
    found: Array  # [side]: the vertices that a search has reached
    seen: Array  # for each vertex, 2 × the search that last reached it, plus the side


@kernel
def _draw_acyclic(n: int, m: int, seed: int) -> Array:
    np.random.seed(seed)
    arcs, last, previous = np.empty((m, 2), np.int32), np.full((2, n), NONE), np.full((2, m), NONE)
    height = np.arange(n) * _SPACING
    dag = _Growing(arcs, last, previous, height, np.empty((2, n), np.int64), np.full(n, NONE))
    drawn = {-1}
    count = searches = 0
    while count < m:
        tail, head = np.random.randint(0, n), np.random.randint(0, n)
        allowed = tail != head and tail * n + head not in drawn
        while allowed and height[tail] >= height[head]:
            searches += 1
            allowed = _make_way(dag, tail, head, 2 * searches)
        if allowed:
            drawn.add(tail * n + head)
            for side, end in enumerate((tail, head)):
                arcs[count, side] = end
                previous[side, count], last[side, end] = last[side, end], count
            count += 1
    return arcs


@kernel
def _make_way(dag: _Growing, tail: int, head: int, search: int) -> bool:
    """False if the head reaches the tail. Otherwise move one past the other, or make room to.

    It searches from both in turn, between their heights, and moves the side that ends first.
    """
    arcs, last, previous, height, found, seen = dag
    found[0, 0], found[1, 0], seen[head], seen[tail] = head, tail, search, search + 1
    goal, sign = (height[tail], height[head]), (1, -1)
    size, room = [1, 1], [_SPACING, _SPACING]
    side = done = 0
    while done < size[side]:
        arc = last[side, found[side, done]]
        while arc != NONE:
            v, arc = arcs[arc, 1 - side], previous[side, arc]
            beyond = sign[side] * (height[v] - goal[side])
            if beyond > 0:
                room[side] = min(room[side], beyond)
            elif seen[v] == search + 1 - side:
                return False
            elif seen[v] != search + side:
                seen[v], found[side, size[side]] = search + side, v
                size[side] += 1
        side, done = 1 - side, done + side
    step = room[side] // (size[side] + 1)
    if step:
        _stack(height, found[side, : size[side]], goal[side], sign[side] * step)
    else:
        _stack(height, np.arange(len(height)), 0, _SPACING)
    return True


@kernel
def _stack(height: Array, vertices: Array, base: int, step: int) -> None:
    """Put the vertices `step` apart, starting one step from `base`, and keep their order."""
    for i, which in enumerate(np.argsort(height[vertices] * np.sign(step))):
        height[vertices[which]] = base + (i + 1) * step
