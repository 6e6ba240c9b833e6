"""GML, as networkx, igraph, Gephi and yEd write it."""

import html
import re
from typing import Any

from pdagbench.algorithms.errors import GraphError
from pdagbench.algorithms.graph import kinds
from pdagbench.algorithms.graph.draft import Draft
from pdagbench.algorithms.graph.names import distinct, locate
from pdagbench.algorithms.graph.pdag import PDAG
from pdagbench.datasets.formats import edges, labels
from pdagbench.datasets.formats.grammar import Grammar
from pdagbench.datasets.formats.record import MAX_GRAMMAR_BYTES, Format

# A key and its value are one token, with the space after them, which makes parsing much faster.
_RULES = r"""
start: (PAIR | list)*
list: OPEN (PAIR | list)* _CLOSE
PAIR: /[A-Za-z_]\w*(?:\s*"[^"]*"|\s+[-+.\w]+)\s*/
OPEN: /[A-Za-z_]\w*\s*\[\s*/
_CLOSE: /\]\s*/
%ignore /\s+|#[^\n]*/
"""
_KEY = re.compile(r'(\w+)\s*(?:"([^"]*)"|(\S+))').match
_OPENING = re.compile(
    rb'(?:\s|#[^\r\n]*+|[A-Za-z]\w*+[ \t]++(?:"[^"]*+"|[\d.]++))*+graph\s*+\['
).match
_ENTITY = re.compile(r"&#?\w+;")
_UNSAFE = re.compile(r'[^ -~]|[&"]')
_YED_ARROWS = {"sourceArrow": "none", "targetArrow": "none"}

type _Pairs = list[tuple[str, Any]]


def parse(data: bytes) -> Draft:
    graphs = _lists(_GRAMMAR.parse(data), "graph")
    if len(graphs) != 1:
        raise GraphError(f"expected one graph in the GML, found {len(graphs)}")
    directed = [value for key, value in graphs[0] if key == "directed"]
    if directed not in ([], ["0"], ["1"]):
        raise GraphError("expected 'directed 1' or 'directed 0', once")
    nodes = list(map(_attributes, _lists(graphs[0], "node")))
    links = list(map(_attributes, _lists(graphs[0], "edge")))
    try:
        ids = distinct(node["id"] for node in nodes)
        pairs = locate(ids, [link[end] for link in links for end in ("source", "target")])
    except (KeyError, TypeError):
        raise GraphError("a node needs one id, and an edge one source and one target") from None
    drawn = [link["graphics"] for link in links if isinstance(link.get("graphics"), dict)]
    if any(_YED_ARROWS.keys() & graphics for graphics in drawn):
        for graphics in drawn:  # yEd leaves out the arrow of an end that has none
            graphics.update(_YED_ARROWS | graphics)
    offered = ([node.get(key) for node in nodes] for key in ("label", "name"))
    draft = Draft(labels.best_of(ids, *offered), pairs.reshape(-1, 2))
    return kinds.decide(draft, kinds.fields_in(links, ("source", "target")), directed == ["1"])


def render(graph: PDAG) -> bytes:
    """An undirected edge is two opposite arcs, which is all that GML can say."""
    names = [
        _UNSAFE.sub(_reference, name) for name in labels.to_texts(graph, "GML", r"[\x7f-\x9f\r]")
    ]
    nodes = "".join(f'  node [ id {v} label "{name}" ]\n' for v, name in enumerate(names))
    ids = range(len(names))
    links = edges.join(
        [f"  edge [ source {v} " for v in ids],
        [f"target {v} ]\n" for v in ids],
        edges.as_arcs(graph),
    )
    return f"graph [\n  directed 1\n{nodes}{links}]\n".encode()


def _reference(found: re.Match[str]) -> str:
    return {"&": "&amp;", '"': "&quot;"}.get(found[0], f"&#{ord(found[0])};")


def _pairs(parts: list[Any]) -> _Pairs:
    return [part if type(part) is tuple else _pair(part) for part in parts]


def _pair(token: str) -> tuple[str, str]:
    key, quoted, bare = _KEY(token).groups()  # type: ignore[union-attr]
    return key, bare or _ENTITY.sub(lambda found: html.unescape(found[0]), quoted)


def _lists(pairs: _Pairs, key: str) -> list[_Pairs]:
    found = [value for name, value in pairs if name == key]
    if not all(isinstance(value, list) for value in found):
        raise GraphError(f"expected [ after {key!r}")
    return found


def _attributes(pairs: _Pairs, depth: int = 0) -> dict[str, Any]:
    """With inner lists as dicts. A repeated key has a list of values, as in networkx."""
    found: dict[str, Any] = {}
    for key, value in pairs:
        if type(value) is list:
            value = _attributes(value, depth + 1) if depth < kinds.MAX_DEPTH else "[...]"
        if key not in found:
            found[key] = value
        elif type(found[key]) is list:
            found[key].append(value)
        else:
            found[key] = [found[key], value]
    return found


_GRAMMAR = Grammar(
    "GML",
    _RULES,
    start=_pairs,
    list=lambda parts: (parts[0].partition("[")[0].strip(), _pairs(parts[1:])),
)
FORMATS = (Format("gml", parse, render, _OPENING, (".gml",), MAX_GRAMMAR_BYTES),)
