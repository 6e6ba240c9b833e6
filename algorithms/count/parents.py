"""The sets of parents that a vertex can have.

In a closed graph they are its parents together with any clique of its siblings that no arc enters
from another sibling (Fang and He, 2020).
"""

from collections.abc import Hashable, Iterator
from functools import cache

from pdagbench.algorithms.graph.layout import Array, runs_of
from pdagbench.algorithms.graph.pdag import PDAG, arrays


def list_parent_sets(closure: PDAG, rank: Array, v: int) -> Iterator[frozenset[Hashable]]:
    """A clique grows in the topological order `rank`, so each set on the way is an answer too."""
    adjacency, names = arrays(closure).adjacency, closure.vertices
    parents, siblings, _ = (set(run.tolist()) for run in runs_of(adjacency, v))

    @cache
    def around(u: int) -> tuple[set[int], set[int]]:
        """Among the siblings: u's parents, and its later neighbours."""
        before, beside, after = runs_of(adjacency, u)
        later = beside[rank[beside] > rank[u]].tolist() + after.tolist()
        return siblings.intersection(before.tolist()), siblings.intersection(later)

    yield frozenset(names[u] for u in parents)
    stack = [(parents, siblings, iter(sorted(siblings)))]
    while stack:
        chosen, candidates, untried = stack[-1]
        u = next(untried, None)
        if u is None:
            stack.pop()
        elif around(u)[0] <= chosen:
            chosen, candidates = chosen | {u}, candidates & around(u)[1]
            yield frozenset(map(names.__getitem__, chosen))
            stack.append((chosen, candidates, iter(sorted(candidates))))
