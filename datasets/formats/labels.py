"""Vertex names in files that hold only text or only numbers."""

import re
from collections.abc import Hashable, Sequence
from numbers import Integral

from pdagbench.algorithms.errors import GraphError
from pdagbench.algorithms.graph import PDAG

_INTEGERS = re.compile(r"(?:(?:0|-?[1-9][0-9]{0,17})\0)*+")


def are_integers(texts: Sequence[str]) -> bool:
    """Whether each is written as Python writes an integer, which "007" and "1e3" are not."""
    return bool(_INTEGERS.fullmatch("\0".join([*texts, ""])))


def from_texts(texts: Sequence[str]) -> Sequence[Hashable]:
    """The names that a file means: integers if all of them are, and otherwise text."""
    return list(map(int, texts)) if are_integers(texts) else texts


def to_texts(graph: PDAG, where: str, forbidden: str, can_quote: bool = False) -> list[str]:
    """The names as text from which they come back, unless one matches the pattern `forbidden`."""
    texts = list(map(str, graph.vertices))
    if has_integers(graph) and are_integers(texts):
        return texts
    unfit = re.compile(rf"\A\Z|[\0\r\ud800-\udfff]|{forbidden}").search
    for name in graph.vertices:
        if not isinstance(name, str) or unfit(name):
            raise GraphError(f"{where} cannot hold the vertex name {name!r}; use json")
    if are_integers(texts) and not can_quote:
        raise GraphError(f"{where} would turn the name {texts[0]!r} into a number; use csv or json")
    return texts


def has_integers(graph: PDAG) -> bool:
    kinds = set(map(type, graph.vertices))
    return all(issubclass(kind, Integral) and kind is not bool for kind in kinds)


def is_numbered(graph: PDAG, first: int) -> bool:
    """Whether the names are first, first + 1, ..., in any order."""
    numbers = range(first, first + graph.n_vertices)
    return graph.vertices == numbers or (
        has_integers(graph) and set(graph.vertices) == set(numbers)
    )


def numbered(graph: PDAG, first: int, where: str) -> PDAG:
    """The graph with its vertices in ascending order, for a file that stores no names."""
    if not is_numbered(graph, first):
        raise GraphError(
            f"{where} stores no names, so the vertices must be {first}.."
            f"{first + graph.n_vertices - 1}; use csv or json, or `pdagbench convert --renumber`"
        )
    return graph._reordered(range(first, first + graph.n_vertices))
