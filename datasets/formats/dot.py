"""Graphviz's DOT, and dagitty's text, which is DOT with more kinds of edges."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from pdagbench.algorithms.errors import GraphError
from pdagbench.algorithms.graph import kinds
from pdagbench.algorithms.graph.draft import Draft, LineError
from pdagbench.algorithms.graph.pdag import PDAG
from pdagbench.datasets.formats import edges, labels
from pdagbench.datasets.formats.grammar import Grammar
from pdagbench.datasets.formats.record import MAX_GRAMMAR_BYTES, Format

MAX_EDGES = 5_000_000  # `{a b} -> {c d}` makes many of few bytes
MAX_DEPTH = 100

# A token takes the space after it, which makes parsing faster. Keywords are plain words here,
# since dagitty lets them be names.
_RULES = r"""
start: ID+ group
group: _OPEN (statement | setting | _SEMICOLON)* _CLOSE
statement: _end (EDGE _end)* attributes*
_end: vertex | vertices | group | subgraph
?vertex: ID | ID (":" ID)+ -> with_port
vertices: vertex (_COMMA vertex)+
subgraph: SUBGRAPH ID? group
setting: ID _IS ID
attributes: "[" (setting | flag | _SEMICOLON | _COMMA)* "]"
flag: ID

SUBGRAPH.2: /(?i:subgraph)(?![\w.])\s*/
EDGE.2: /(?:<->|<-@|@->|@-@|@--|--@|->|<-|--)\s*/
ID: /(?:(?:[\w.]|[^\x00-\x7f\s])+|(?<![\w.])-[\d.]+|QUOTED(?:\s*\+\s*QUOTED)*|HTML)\s*/
_OPEN: /\{\s*/
_CLOSE: /\}\s*/
_IS: /=\s*/
_SEMICOLON: /;\s*/
_COMMA: /,\s*/
%ignore /\s+|\/\/[^\n]*|#[^\n]*|\/\*[\s\S]*?\*\//
""".replace("QUOTED", r'"(?:[^"\\]|\\[\s\S])*"').replace("HTML", "<(?:[^<>]|<[^<>]*>)*>")
_QUOTED = re.compile(r'"((?:[^"\\]|\\.)*)"', re.DOTALL)
_SKIPPED = rb"(?:\s|(?://|#)[^\r\n]*+|/\*.*?\*/)*+"
_NAMED = _SKIPPED + rb'(?:[\w.\x80-\xff]++|"[^"]*+")?' + _SKIPPED + rb"\{"
_DOT_TYPES, _DAGITTY_TYPES = ("digraph", "graph"), ("dag", "pdag", "mag", "pag")

type _Attributes = dict[str, str]


class _Group(NamedTuple):
    name: str | None
    items: list[Any]  # statements, and settings, which are about the drawing


class _Statement(NamedTuple):
    parts: list[Any]  # an end, and then an edge's sign and an end in turn
    attributes: _Attributes


@dataclass
class _Walk:
    """Collects the vertices and edges. An end is a vertex or a group of statements."""

    type: str
    position: dict[str, int] = field(default_factory=dict)
    about: dict[int, _Attributes] = field(default_factory=dict)
    rows: list[tuple[int, int, int]] = field(default_factory=list)  # two ends and a line
    attributes: list[_Attributes] = field(default_factory=list)
    named: dict[str | None, tuple[dict[int, None], _Attributes]] = field(default_factory=dict)

    def group(self, group: _Group, inherited: _Attributes, depth: int) -> Iterable[int]:
        """Returns the group's vertices. A group with an earlier one's name continues that."""
        if depth > MAX_DEPTH:
            raise GraphError(f"the braces are nested more than {MAX_DEPTH} deep")
        inside, own = self.named.setdefault(group.name, ({}, {})) if group.name else ({}, {})
        for statement in group.items:
            if type(statement) is not _Statement:
                continue
            parts, attributes = statement
            keyword = self._keyword(parts[0]) if len(parts) == 1 else None
            if keyword == "edge":
                own.update(attributes)
            elif keyword is None:
                default = inherited | own
                ends = [self._end(end, default, depth) for end in parts[::2]]
                inside.update(dict.fromkeys(chain(*ends)))
                for k, sign in enumerate(parts[1::2]):
                    self._join(ends[k], sign, ends[k + 1], default | attributes)
                if attributes and len(parts) == 1 and type(parts[0]) is not _Group:
                    self.about.setdefault(ends[0][0], {}).update(attributes)
        return inside

    def _keyword(self, end: Any) -> str | None:
        word = "" if type(end) is _Group else end.rstrip()
        if self.type in _DAGITTY_TYPES:
            return word if word == "graph" else None
        return word.lower() if word.lower() in ("graph", "node", "edge") else None

    def _end(self, end: Any, default: _Attributes, depth: int) -> list[int]:
        if type(end) is _Group:
            return list(self.group(end, default, depth + 1))
        return [self.position.setdefault(_text(end), len(self.position))]

    def _join(
        self, tails: list[int], token: Any, heads: list[int], attributes: _Attributes
    ) -> None:
        count, sign = len(tails) * len(heads), token.rstrip()
        if len(self.rows) + count > MAX_EDGES:
            raise LineError(token.line, f"the limit is {MAX_EDGES:,} edges")
        if "invis" in attributes.get("style", ""):
            raise LineError(
                token.line, "an invisible edge may be there only for the layout; remove it"
            )
        if sign == "--" and self.type == "graph":
            attributes.setdefault("dir", "none")  # which Graphviz lets an edge override
        elif sign != "->":
            attributes[""] = sign
        self.rows += [(u, v, token.line) for u in tails for v in heads]
        self.attributes += [attributes] * count


def parse(data: bytes) -> Draft:
    *words, body = _GRAMMAR.parse(data)
    types = [word.strip().lower() for word in words]
    types = types[types[0] == "strict" :]
    if len(types) not in (1, 2) or types[0] not in _DOT_TYPES + _DAGITTY_TYPES:
        raise LineError(words[0].line, "expected digraph, graph, dag or pdag before the first {")
    walk = _Walk(types[0])
    walk.group(body, {}, 0)
    rows, ids = np.array(walk.rows, np.int32).reshape(-1, 3), list(walk.position)
    keys = ("name", "label") if labels.are_counters(ids, "(?:n|node)?") else ()
    offered = ([walk.about.get(v, {}).get(key) for v in range(len(ids))] for key in keys)
    names = labels.best_of(ids, *offered)
    return kinds.decide(
        Draft(names, rows[:, :2], None, rows[:, 2]), kinds.fields_in(walk.attributes)
    )


def render_dot(graph: PDAG) -> bytes:
    names = _quoted(labels.to_texts(graph, "DOT", r"\r"))
    # Graphviz would show a name such as "&lt;" as "<", and one such as "%a" as a number.
    nodes = (
        f"  {name} [label={name.replace('&', '&amp;')}];\n"
        if "&" in name or name[1] == "%"
        else f"  {name};\n"
        for name in names
    )
    tails = [f"  {name} -> " for name in names]
    arcs = edges.join(tails, [f"{name};\n" for name in names], graph.arc_array())
    lines = edges.join(tails, [f"{name} [dir=none];\n" for name in names], graph.edge_array())
    return "".join(["digraph {\n", *nodes, arcs, lines, "}\n"]).encode()


def render_dagitty(graph: PDAG) -> bytes:
    names = _quoted(labels.to_texts(graph, "dagitty's text", r"[\\\x01-\x1f\x7f]|\Agraph\Z"))
    heads = [f"{name}\n" for name in names]
    arcs = edges.join([f"{name} -> " for name in names], heads, graph.arc_array())
    lines = edges.join([f"{name} -- " for name in names], heads, graph.edge_array())
    return "".join(
        ["pdag {\n" if graph.n_edges else "dag {\n", *heads, arcs, lines, "}\n"]
    ).encode()


def _quoted(names: list[str]) -> list[str]:
    return ['"' + name.replace("\\", "\\\\").replace('"', '\\"') + '"' for name in names]


def _text(token: str) -> str:
    """What an ID stands for. A backslash and a line end join two lines."""
    if token[0] != '"':
        return token.rstrip()
    joined = "".join(_QUOTED.findall(token))
    return re.sub(r'\\(["\\])|\\\n', r"\1", joined) if "\\" in joined else joined


def _statement(parts: list[Any]) -> _Statement:
    attributes: _Attributes = {}
    while type(parts[-1]) is dict:
        attributes = parts.pop() | attributes
    return _Statement(parts, attributes)


def _opens(types: tuple[str, ...]) -> Any:
    start = _SKIPPED + rb"(?:strict\s++)?(?:%b)\b" % "|".join(types).encode()
    return re.compile(start + _NAMED, re.IGNORECASE | re.DOTALL).match


_GRAMMAR = Grammar(
    "DOT or dagitty text",
    _RULES,
    start=list,
    group=lambda items: _Group(None, items),
    subgraph=lambda parts: parts[-1]._replace(name=_text(parts[1]) if len(parts) > 2 else None),
    statement=_statement,
    with_port=lambda parts: parts[0],
    vertices=lambda ids: _Group(None, [_Statement([name], {}) for name in ids]),
    setting=lambda parts: (_text(parts[0]), _text(parts[1])),
    flag=lambda parts: (_text(parts[0]), "true"),
    attributes=dict,
)
FORMATS = (
    Format("dot", parse, render_dot, _opens(_DOT_TYPES), (".dot", ".gv"), MAX_GRAMMAR_BYTES),
    Format(
        "dagitty", parse, render_dagitty, _opens(_DAGITTY_TYPES), (".dagitty",), MAX_GRAMMAR_BYTES
    ),
)
