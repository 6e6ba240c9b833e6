"""The two random DAG methods of the thesis (section 3.2), on the vertices 1..n."""

import random

import numpy as np

from pdagbench.algorithms.graph import MAX_VERTICES, PDAG
from pdagbench.algorithms.jit import kernel
from pdagbench.algorithms.layout import Array
from pdagbench.generators.common import (
    numbered,
    pair_count,
    require_count,
    require_share,
    require_size,
    stream,
    valid_seed,
)

MAX_REJECTION_VERTICES = 50_000  # Its table of who reaches whom takes n² bits.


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
    require_size(density * pair_count(layers[1] * width[1] + 1))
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
    """Draw uniform arcs, keeping each that is new and closes no cycle, until there are m."""
    require_count("n", n, 1, MAX_REJECTION_VERTICES)
    require_count("m", m, 0, pair_count(n))
    require_size(m)
    return numbered(n, _draw_acyclic(n, m, valid_seed(seed)))


@kernel
def _draw_acyclic(n: int, m: int, seed: int) -> Array:
    """Keep the transitive closure as bit sets, so that testing an arc takes one look-up."""
    np.random.seed(seed)
    reach = np.zeros((n, n // 64 + 1), np.int64)
    for v in range(n):
        reach[v, v >> 6] = 1 << (v & 63)
    arcs = np.empty((m, 2), np.int64)
    drawn = {-1}
    # Linked lists of the arcs into each vertex, leaving out those that added no path.
    last_in, previous_in = np.full(n, -1), np.empty(m, np.int64)
    stack = np.empty(m + 1, np.int64)
    count = 0
    while count < m:
        tail, head = np.random.randint(0, n), np.random.randint(0, n)
        if reach[head, tail >> 6] >> (tail & 63) & 1 or tail * n + head in drawn:
            continue
        drawn.add(tail * n + head)
        arcs[count, 0], arcs[count, 1] = tail, head
        if not reach[tail, head >> 6] >> (head & 63) & 1:
            previous_in[count], last_in[head] = last_in[head], count
            gained = reach[head].copy()
            stack[0], size = tail, 1
            while size:
                size -= 1
                row, arc = reach[stack[size]], last_in[stack[size]]
                if row[head >> 6] >> (head & 63) & 1:
                    continue
                for word in range(len(row)):
                    row[word] |= gained[word]
                while arc >= 0:
                    stack[size] = arcs[arc, 0]
                    size += 1
                    arc = previous_in[arc]
        count += 1
    return arcs
