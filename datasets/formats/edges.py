"""Edge marks as tools spell them, and the graph that a file's rows make."""

import re
from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np

from pdagbench.algorithms.errors import GraphError
from pdagbench.algorithms.graph.layout import BACKWARD, FORWARD, UNDIRECTED, Array
from pdagbench.algorithms.graph.pdag import (
    PDAG,
    build,
)
from pdagbench.datasets.formats.text import LineError

ARROW = r"[-<o@*]-{1,3}[->o@*]|->|<-|--"
KINDS = {
    **dict.fromkeys(("-->", "->", "→", "directed"), FORWARD),
    **dict.fromkeys(("<--", "<-", "←"), BACKWARD),
    **dict.fromkeys(("---", "--", "undirected"), UNDIRECTED),
}
TRUTHS = {"true": 1, "yes": 1, "1": 1, "false": 0, "no": 0, "0": 0}

_MARK = re.compile(rf"{ARROW}|[→←↔]|(?:un|bi|non)?directed")


def is_mark(field: str, value: object) -> bool:
    """Whether a column or an attribute with this name and value tells the kind of an edge."""
    return field.lower() in ("directed", "undirected") or (
        isinstance(value, str) and bool(_MARK.fullmatch(value.lower()))
    )


def kind(field: str, value: object) -> int:
    """FORWARD, BACKWARD or UNDIRECTED. Any other mark is refused by name."""
    field, mark = field.lower(), str(value).lower()
    if field in ("directed", "undirected") and mark in TRUTHS:
        return FORWARD if TRUTHS[mark] == (field == "directed") else UNDIRECTED
    if mark not in KINDS:
        raise GraphError(f"the mark {value!r} is not a PDAG edge; those are -->, <-- and ---")
    return KINDS[mark]


def kind_in(attributes: Mapping[str, Any]) -> int:
    """The kind of an arc that has attributes."""
    return next((kind(*item) for item in attributes.items() if is_mark(*item)), FORWARD)


def assemble(
    names: Sequence[Hashable], pairs: Array, kinds: Array | None, lines: Array | None = None
) -> PDAG:
    """The graph on distinct names, from k × 2 positions. Without `kinds`, all rows are arcs."""
    if lines is not None:
        for e in np.flatnonzero(pairs[:, 0] == pairs[:, 1])[:1]:
            raise LineError(lines[e], f"self-loop at vertex {names[pairs[e, 0]]!r}")
    n_arcs = len(pairs)
    if kinds is not None:
        groups = [pairs.compress(kinds == k, axis=0) for k in (FORWARD, BACKWARD, UNDIRECTED)]
        pairs = np.concatenate((groups[0], groups[1][:, ::-1], groups[2]))
        n_arcs -= len(groups[2])
    return build(tuple(names), pairs.astype(np.uint32, copy=False).ravel(), n_arcs)


def as_arcs(graph: PDAG) -> Array:
    """The arcs, and then each undirected edge as two opposite ones."""
    both_ways = graph.edge_array()[:, [0, 1, 1, 0]].reshape(-1, 2)
    return np.concatenate((graph.arc_array(), both_ways))


def join(left: list[str], right: list[str], pairs: Array) -> str:
    """`left[u] + right[v]` for each pair, with no string made for a row."""
    pieces = np.array([*left, *right], object)
    return "".join(pieces[(pairs + np.array([0, len(left)])).ravel()].tolist())
