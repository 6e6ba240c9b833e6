"""A graph as a file or another library gives it, and what becomes of its conflict edges."""

import warnings
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from pdagbench.algorithms.errors import GraphError, InputError
from pdagbench.algorithms.graph.layout import BACKWARD, FORWARD, UNDIRECTED, Array
from pdagbench.algorithms.graph.names import Names

CONFLICT = 4  # the kind of an edge with two arrowheads, beside FORWARD, BACKWARD and UNDIRECTED
CONFLICT_CHOICES = ("refuse", "undirected", "drop")


class LineError(GraphError):
    """A fault on one line of a file. The caller, who knows the file, adds its name."""

    def __init__(self, line: int, cause: str) -> None:
        super().__init__(cause)
        self.line = int(line)


class ConflictWarning(UserWarning):
    """Says how many conflict edges were read as undirected or dropped."""


class Draft(NamedTuple):
    names: Sequence[Hashable]  # distinct
    pairs: Array  # k × 2 positions in `names`
    kinds: Array | None = None  # of each pair; without them, all are arcs
    lines: Array | None = None  # of each pair in its file

    def ends(self, row: int) -> str:
        u, v = self.pairs[row]
        return f"{self.names[u]!r} and {self.names[v]!r}"

    def fault(self, row: int, cause: str) -> GraphError:
        return GraphError(cause) if self.lines is None else LineError(self.lines[row], cause)


def resolve(draft: Draft, conflicts: str = "refuse") -> tuple[Names, Array, int]:
    """What `pdag.build` takes: the names, the flat ends with the arcs first, and their count."""
    if conflicts not in CONFLICT_CHOICES:
        raise InputError(f"conflicts is {conflicts!r}, not one of {', '.join(CONFLICT_CHOICES)}")
    names, pairs, kinds, lines = draft
    if lines is not None:
        for row in np.flatnonzero(pairs[:, 0] == pairs[:, 1])[:1]:
            raise draft.fault(row, f"self-loop at vertex {names[pairs[row, 0]]!r}")
    n_arcs = len(pairs)
    if kinds is not None:
        forward, backward, undirected, conflicting = (
            pairs.compress(kinds == kind, axis=0)
            for kind in (FORWARD, BACKWARD, UNDIRECTED, CONFLICT)
        )
        if len(conflicting):
            _report(draft, np.flatnonzero(kinds == CONFLICT), conflicts)
        kept = () if conflicts == "drop" else (conflicting,)
        pairs = np.concatenate((forward, backward[:, ::-1], undirected, *kept))
        n_arcs = len(forward) + len(backward)
    known = names if isinstance(names, range) else tuple(names)
    return known, pairs.astype(np.uint32, copy=False).ravel(), n_arcs


def _report(draft: Draft, rows: Array, conflicts: str) -> None:
    count = len(np.unique(np.sort(draft.pairs[rows]), axis=0))
    found = f"{count:,} conflict edge{'s' * (count > 1)}"
    if conflicts == "refuse":
        raise draft.fault(
            rows[0],
            f"{found} (<-> or x-x), {'the first ' * (count > 1)}between {draft.ends(rows[0])},"
            " which no PDAG has; give --conflicts undirected or --conflicts drop (in Python, give"
            ' conflicts="undirected" or "drop" to read, PDAG.from_graph or PDAG.from_matrix)',
        )
    done = f"dropped {found}" if conflicts == "drop" else f"read {found} as undirected"
    warnings.warn(done, ConflictWarning, stacklevel=4)
