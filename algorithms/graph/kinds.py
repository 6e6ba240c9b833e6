"""The one place that decides an edge's kind, for every format and every library's object.

Whatever may say how an edge points is understood or refused by name. All that is said of one edge
must agree, and an edge of which nothing is said runs from its first end to its second.
"""

import re
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from enum import Enum
from itertools import chain
from numbers import Number
from typing import Any, NamedTuple

import numpy as np

from pdagbench.algorithms.errors import GraphError
from pdagbench.algorithms.graph import marks
from pdagbench.algorithms.graph.draft import CONFLICT, Draft
from pdagbench.algorithms.graph.layout import BACKWARD, FORWARD, UNDIRECTED, Array
from pdagbench.algorithms.graph.marks import AHEAD, ANY, BACK, BOTH, LINE

MAX_DEPTH = 3  # of attributes within attributes
_SAMPLE = 1000  # rows that show a column to repeat the ends
_NOTES = re.compile("note|comment|remark|description", re.IGNORECASE).search
_IS_BIT = re.compile(r"[01][.,]0*(?:e[-+]?0+)?").fullmatch  # as a column of floats has it
_HOLDS_ARROW = re.compile(marks.ARROW).search
_SPELLS_EDGE = re.compile(r"\S+ [-<ox]-[->ox] \S+").fullmatch
_END_WORDS = {*marks.TAILS, "arrow", "circle", ">", "<", "o", "both", "forward", "backward", "back"}

# The kind for each set of possible ones, or 0 if that is empty or leaves a doubt.
_KIND_OF = np.zeros(ANY + 1, np.uint8)
_KIND_OF[[BACK, BOTH]] = BACKWARD, CONFLICT
_KIND_OF[np.arange(ANY + 1) & LINE != 0] = UNDIRECTED
_KIND_OF[np.arange(ANY + 1) & AHEAD != 0] = FORWARD


class Field(NamedTuple):
    """A column or an attribute. Edge e has `values[codes[e]]`, which is None if it has none."""

    title: str
    values: Sequence[str | None]
    codes: Array

    def of(self, row: int) -> str:
        value = self.values[self.codes[row]] or ""
        shown = repr(value if len(value) <= 60 else value[:60] + "...")
        return f"{shown} under {self.title!r}" if self.title else shown


def decide(
    draft: Draft,
    fields: Iterable[Field],
    directed: bool | Array = True,
    ends: Sequence[object] = (),
) -> Draft:
    """The draft with the kind of each pair.

    Where `directed` is false, the order of the two ends means nothing, so no arc can be meant.
    `ends` are the titles of the columns that gave the pairs.
    """
    fields = list(fields)
    _refuse_other_ends(draft, fields, ends)
    said = [(field, _said(draft, field, fields)) for field in fields]
    telling = [(field, kinds) for field, kinds in said if kinds is not None]
    if not telling and directed is True:
        return draft
    possible = np.full(len(draft.pairs), np.where(directed, ANY, LINE | BOTH), np.uint8)
    for _, kinds in telling:
        possible &= kinds
    found = _KIND_OF.take(possible)
    for row in np.flatnonzero(found == 0)[:1]:
        claims = [field.of(row) for field, kinds in telling if kinds[row] != ANY]
        if not np.broadcast_to(directed, len(found))[row]:
            claims.insert(0, "is declared undirected")
        else:
            claims[0] = f"has {claims[0]}"
        raise draft.fault(
            row,
            f"the edge between {draft.ends(row)} {' and has '.join(claims)},"
            " which does not make one kind of edge",
        )
    return draft._replace(kinds=found)


def end_columns(titles: Sequence[object]) -> tuple[int, int] | None:
    """The places of a table's tails and heads, if its titles name them."""
    plain = list(map(marks.plain, titles))
    for tail, head in marks.END_TITLES:
        if tail in plain and head in plain:
            return plain.index(tail), plain.index(head)
    return None


def field(title: str, values: Sequence[Any]) -> Field:
    """The field with one value for each edge. Scores are left out, which saves spelling them."""
    if not marks.of_title(title):
        types = set(map(type, values))
        if all(issubclass(kind, Number | None) and not issubclass(kind, Enum) for kind in types):
            return Field(title, [None], np.zeros(len(values), np.uint8))
    code_of: dict[str | None, int] = {}
    codes = [code_of.setdefault(_spelled(value), len(code_of)) for value in values]
    return Field(title, list(code_of), np.array(codes, np.intp))


def fields_in(
    attributes: Sequence[Mapping[Any, Any]],
    skip: Sequence[Hashable] = (),
    within: str = "",
    depth: int = 0,
) -> Iterator[Field]:
    """The fields in each edge's attributes, but for the keys in `skip`."""
    keys = dict.fromkeys(chain.from_iterable(attributes))
    if "arrowhead" in keys or "arrowtail" in keys:
        attributes = list(map(_as_drawn, attributes))
        keys = dict.fromkeys(chain.from_iterable(attributes))
    if len(keys) * len(attributes) > 50 * sum(map(len, attributes)) + 10**7:
        raise GraphError(f"the edges have {len(keys):,} different attributes, which is too many")
    for key in keys:
        if key not in skip:
            title, values = f"{within}{key}", [edge.get(key) for edge in attributes]
            if dict in set(map(type, values)) and not marks.of_title(title) and depth < MAX_DEPTH:
                inner = [value if isinstance(value, dict) else {"": value} for value in values]
                yield from fields_in(inner, (), f"{title} ", depth + 1)
            else:
                yield field(title, values)


def with_defaults(
    attributes: Sequence[Mapping[Any, Any]], graph: object
) -> Sequence[Mapping[Any, Any]]:
    """Add what networkx keeps among a graph's attributes for all edges of a GraphML or DOT file."""
    for key in "edge_default", "edge":
        if isinstance(graph, dict) and isinstance(default := graph.get(key), dict) and default:
            attributes = [{**default, **edge} for edge in attributes]
    return attributes


def _spelled(value: object) -> str | None:
    return None if value is None else value.name if isinstance(value, Enum) else str(value)


def _word(value: str) -> str:
    word = value.strip(' "').lower()  # pydot leaves the quotation marks on
    return word[0] if _IS_BIT(word) else word


def _as_drawn(edge: Mapping[Any, Any]) -> Mapping[Any, Any]:
    """Graphviz's `dir` says at which ends `arrowtail` and `arrowhead` apply."""
    way = _word(str(edge.get("dir", "")))
    if way not in ("", "forward", "back", "both", "none"):
        return edge
    drawn = {key: value for key, value in edge.items() if key != "dir"}
    if way or "arrowhead" in edge or "arrowtail" in edge:
        tail = edge.get("arrowtail", "normal" if way else "none")
        drawn["arrowtail"] = "none" if way in ("forward", "none") else tail
        drawn["arrowhead"] = "none" if way in ("back", "none") else edge.get("arrowhead", "normal")
    return drawn


def _said(draft: Draft, field: Field, fields: list[Field]) -> Array | None:
    """The kinds that a field leaves possible for each edge, or None if it is about other things."""
    words = [None if value is None else _word(value) for value in field.values]
    vocabulary = marks.of_title(field.title)
    if vocabulary and marks.plain(field.title) == "direction" and _are_shares(words):
        _refuse_strengths(draft, field, fields)
        return None
    spelled = _spelled_edges(draft, field)
    if not vocabulary and not _speak(field.title, set(filter(None, words))):
        return spelled
    meanings, expected = vocabulary or marks.OF_CELLS
    possible = np.array([ANY if w is None else meanings.get(w, 0) for w in words], np.uint8)
    possible = possible.take(field.codes)
    if spelled is not None:
        possible = np.where(spelled == ANY, possible, spelled)
    for row in np.flatnonzero(possible == 0)[:1]:
        hint = f". If {field.title!r} is not about directions, rename it" * bool(field.title)
        is_arrow = marks.is_arrow(words[field.codes[row]] or "")
        raise draft.fault(
            row,
            f"the mark {field.of(row)} is not a PDAG edge, between {draft.ends(row)};"
            f" expected {expected}{'' if is_arrow else hint}",
        )
    return possible


def _speak(title: str, words: set[str]) -> bool:
    """Whether values speak of an edge's kind, though their title does not."""
    if _NOTES(title):
        words = {word for word in words if word.strip("-")}  # dashes stand for no note
    return any(map(marks.is_mark, words)) or (
        words in ({"arc", "line"}, {"arc", "edge"})
        or (words <= _END_WORDS and bool(words - {"none", "-"}))
    )


def _spelled_edges(draft: Draft, field: Field) -> Array | None:
    """What values such as "a --> b" say of the edge between a and b. Other text says nothing."""
    has_arrow = np.array(
        [bool(v and _HOLDS_ARROW(v) and not marks.is_arrow(v)) for v in field.values]
    )
    if not has_arrow.any():
        return None
    possible = np.full(len(field.codes), ANY, np.uint8)
    all_are_edges = all(_SPELLS_EDGE(value or "") for value in field.values)
    for row in np.flatnonzero(has_arrow[field.codes]).tolist():
        text = (field.values[field.codes[row]] or "").strip(' "')
        u, v = (str(draft.names[end]) for end in draft.pairs[row].tolist())
        for first, second in (u, v), (v, u):
            mark = text[len(first) : len(text) - len(second)].strip()
            if text.startswith(first) and text.endswith(second) and marks.is_arrow(mark):
                kinds = marks.ARROWS.get(mark, 0)
                possible[row] = kinds if first == u else marks.turned(kinds)
        if not possible[row] or (all_are_edges and possible[row] == ANY):
            cause = f"{field.of(row)} is not a PDAG edge between {draft.ends(row)}"
            raise draft.fault(row, cause)
    return possible


def _are_shares(words: Iterable[str | None]) -> bool:
    try:
        return all(0 <= float((word or "").replace(",", ".")) <= 1 for word in words)
    except ValueError:
        return False


def _refuse_strengths(draft: Draft, field: Field, fields: list[Field]) -> None:
    """bnlearn's `direction` is the share of samples in which an arc runs as its row does."""
    shares = np.array([float(_word(v or "").replace(",", ".")) for v in field.values])[field.codes]
    n, has_strength = len(draft.names), any(marks.plain(f.title) == "strength" for f in fields)
    lists_all = has_strength and 0 < len(shares) == n * (n - 1)
    # An undecided edge has a half, and is undirected only if its opposite is listed too.
    tails, heads = draft.pairs.astype(np.int64).T
    doubtful = (shares < 0.5) | (shares == 0.5) & ~np.isin(tails * n + heads, heads * n + tails)
    if lists_all or doubtful.any():
        row = int(np.argmax(doubtful))
        raise draft.fault(
            row,
            "this is a table of arc strengths, as from bnlearn's boot.strength, and no graph yet;"
            " choose the arcs first, as with arcs(averaged.network(strengths))"
            if has_strength
            else f"{field.of(row)} does not say how the edge between {draft.ends(row)} points",
        )


def _refuse_other_ends(draft: Draft, fields: list[Field], ends: Sequence[object]) -> None:
    """Refuse further fields that name an edge's ends, and so may give them another order."""
    if not len(draft.pairs):
        return
    if found := end_columns([field.title for field in fields]):
        tail, head = (fields[column].title for column in found)
        cause = f"the ends are ambiguous: {tail!r} and {head!r} could name them too; rename a pair"
        raise draft.fault(0, cause)
    for field in fields:
        if marks.plain(field.title) in map(marks.plain, ends) and field.title:
            raise draft.fault(0, f"the ends are ambiguous: two columns are titled {field.title!r}")
        sides, filled = set(), np.array(list(map(bool, field.values)))
        for row in np.flatnonzero(filled[field.codes])[:_SAMPLE].tolist() if filled.any() else ():
            value, named = (
                field.values[field.codes[row]],
                [draft.names[v] for v in draft.pairs[row]],
            )
            if value not in named:
                break
            sides.add(named.index(value))
        else:
            if len(sides) + (marks.plain(field.title) in chain(*marks.END_TITLES)) > 1:
                cause = f"the ends are ambiguous: {field.title!r} names one of each edge; remove it"
                raise draft.fault(0, cause)
