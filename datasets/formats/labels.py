"""Vertex names in files that hold only text or only numbers."""

import re
from collections.abc import Hashable, Iterable, Sequence
from numbers import Integral
from typing import Any

from pdagbench.algorithms.errors import GraphError
from pdagbench.algorithms.graph.marks import ARROW
from pdagbench.algorithms.graph.names import distinct
from pdagbench.algorithms.graph.pdag import PDAG, reordered, with_names
from pdagbench.datasets.cells import as_text, from_text

_INTEGER = "(?:0|-?[1-9][0-9]{0,17})"
_INTEGERS = re.compile(rf"(?:{_INTEGER}\0)*+")
_WHOLE_NUMBERS = re.compile(rf"(?:{_INTEGER}(?:\.0)?\0)*+")
# Bare, these would be split, or taken for a comment, for R's missing value or for a mark.
_NEEDS_QUOTES = re.compile(rf'[,;\t| "\n]|\A(?:[#%\ufeff]|//|(?:NA|{ARROW})\Z)').search


def are_integers(texts: Sequence[str]) -> bool:
    """Whether each is written as Python writes an integer, which "007" and "1e3" are not."""
    return bool(_INTEGERS.fullmatch("\0".join([*texts, ""])))


def from_texts(texts: Sequence[str]) -> Sequence[Hashable]:
    """The names that a file means: integers if all of them are, and otherwise text."""
    return list(map(int, texts)) if are_integers(texts) else texts


def are_counters(ids: Sequence[Any], prefix: str) -> bool:
    """Whether ids are mere numbers after a prefix, as in n0, n1, and so are not the names."""
    return all(map(re.compile(rf"{prefix}\d+").fullmatch, ids))


def best_of(ids: Sequence[Any], *offered: Sequence[object]) -> Sequence[Hashable]:
    """The first offered labels that tell all vertices apart, or else the ids."""
    for texts in offered:
        fit = [text for text in texts if isinstance(text, str) and text]
        if len(set(fit)) == len(ids):
            return from_texts(fit)
    return from_texts(ids)


def to_texts(graph: PDAG, where: str, forbidden: str) -> list[str]:
    """The inverse of `from_texts`. Refuses a name in which the pattern `forbidden` occurs."""
    texts, integers = _spell(graph, where, forbidden)
    if not integers and are_integers(texts):
        raise GraphError(f"{where} would turn the name {texts[0]!r} into a number; use csv or json")
    return texts


def from_cells(cells: Sequence[str], quoted: bool) -> tuple[Sequence[Hashable], bool]:
    """Like `from_texts` for the cells of a table, where quotation marks keep digits text.

    Also says whether different cells may have become one name.
    """
    joined = "\0".join([*cells, ""])
    if "'" in joined:
        return list(map(from_text, cells)), True
    if not quoted and _INTEGERS.fullmatch(joined):
        return list(map(int, cells)), False
    if not quoted and _WHOLE_NUMBERS.fullmatch(joined):  # pandas, for a column with a gap
        return [int(cell.removesuffix(".0")) for cell in cells], True
    return cells, False


def to_cells(graph: PDAG, where: str, quote_all: bool = False, forbidden: str = r"\r") -> list[str]:
    """The inverse of `from_cells`. No cell is a spreadsheet formula."""
    texts, integers = _spell(graph, where, forbidden)
    if integers:
        return texts
    quote_all = quote_all or bool(_WHOLE_NUMBERS.fullmatch("\0".join([*texts, ""])))
    return [
        '"' + cell.replace('"', '""') + '"' if quote_all or _NEEDS_QUOTES(cell) else cell
        for cell in map(as_text, texts)
    ]


def has_integers(graph: PDAG) -> bool:
    kinds = set(map(type, graph.vertices))
    return bool not in kinds and all(issubclass(kind, Integral) for kind in kinds)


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
    return reordered(graph, range(first, first + graph.n_vertices))


def renumbered(graph: PDAG, first: int) -> PDAG:
    """Rename the vertices first, first + 1, ...: integers by size, and other names as they come."""
    if has_integers(graph):
        graph = reordered(graph, tuple(sorted(graph.vertices)))  # type: ignore[type-var]
    return renamed(graph, range(first, first + graph.n_vertices))


def renamed(graph: PDAG, names: Iterable[Hashable]) -> PDAG:
    return with_names(graph, distinct(names))


def matched(dag: PDAG, graph: PDAG, add_missing: bool) -> PDAG:
    """`dag` under the names of `graph`, where the two files spell the same vertices differently.

    One file may say 1 and the other "1", and most tools leave isolated vertices out of an arc list.
    """
    if dag.vertices == graph.vertices:
        return dag
    by_text = {str(name): name for name in graph.vertices}
    if len(by_text) == graph.n_vertices and len(set(map(str, dag.vertices))) == dag.n_vertices:
        dag = renamed(dag, [by_text.get(str(name), name) for name in dag.vertices])
    if not add_missing:
        return dag
    names = dict.fromkeys([*dag.vertices, *graph.vertices])
    return PDAG.from_arrays(names, dag.arc_array(), dag.edge_array())


def _spell(graph: PDAG, where: str, forbidden: str) -> tuple[list[str], bool]:
    """The names as text, and whether they are integers."""
    texts = list(map(str, graph.vertices))
    if has_integers(graph) and are_integers(texts):
        return texts, True
    unfit = re.compile(rf"\A\Z|[\0\ud800-\udfff]|{forbidden}").search
    for name, spelled in zip(graph.vertices, texts, strict=True):
        if name != spelled or unfit(spelled):
            raise GraphError(f"{where} cannot hold the vertex name {name!r}; use json")
    return texts, False
