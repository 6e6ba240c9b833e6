"""GraphML, as its specification has it, with the names of igraph and the arrows of yEd."""

import html
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from pdagbench.algorithms.errors import GraphError
from pdagbench.algorithms.graph import kinds, marks
from pdagbench.algorithms.graph.draft import Draft, LineError
from pdagbench.algorithms.graph.names import distinct, locate
from pdagbench.algorithms.graph.pdag import PDAG
from pdagbench.datasets.formats import edges, labels, text
from pdagbench.datasets.formats.record import MAX_TREE_BYTES, Format

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

_NAMESPACE = "http://graphml.graphdrawing.org/xmlns"
_OPENING = re.compile(rb"\s*<(?:\?xml|!--|!DOCTYPE graphml|graphml)").match
_NOT_XML = r"[\x01-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]"
_WHITE_SPACE = {ord(c): f"&#{ord(c)};" for c in "\t\n\r"}  # an attribute would turn it into spaces
_DIRECTED: dict[str | None, bool] = {"true": True, "1": True, "false": False, "0": False}
_BY_DEFAULT = {"directed": "true", "undirected": "false"}
_STANDARD = ("id", "source", "target", "directed", "sourceport", "targetport")


class _Keys(NamedTuple):
    titles: dict[str | None, str]  # by id
    defaults: dict[str, Any]  # by title


def parse(data: bytes) -> Draft:
    root = _root(data)
    space = root.tag.removesuffix("graphml")
    count = len(root.findall(f"{space}graph")) if space != root.tag else 0
    if count != 1:
        raise GraphError(f"expected one graph in a <graphml> element, found {count}")
    for tag in "hyperedge", "locator":
        if next(root.iter(space + tag), None) is not None:
            raise GraphError(f"a PDAG has no <{tag}>")
    nodes, links, directed = list(root.iter(f"{space}node")), [], []
    for graph in root.iter(f"{space}graph"):  # nested ones too
        default = _BY_DEFAULT.get(graph.get("edgedefault", ""))
        links += (own := graph.findall(f"{space}edge"))
        directed += [link.get("directed", default) for link in own]
    if len(links) != len(list(root.iter(f"{space}edge"))):
        raise GraphError("an <edge> stands outside a <graph>")
    for value in set(directed) - _DIRECTED.keys():
        if value is None:
            raise GraphError('a <graph> needs edgedefault="directed" or "undirected"')
        raise GraphError(f"an <edge> has directed={text.shown(value)}, not true or false")

    ids = distinct(_required(nodes, "id"))
    ends = [locate(ids, _required(links, end)) for end in ("source", "target")]
    offered = []
    if labels.are_counters(ids, r"(?:n\d+::)*n"):
        about = list(_attributes(nodes, _keys(root, space, "node")))
        offered = [[node.get(title) for node in about] for title in ("name", "label")]
    draft = Draft(labels.best_of(ids, *offered), np.column_stack(ends))
    fields = list(kinds.fields_in(list(_attributes(links, _keys(root, space, "edge")))))
    keys = [link.get("id", "") for link in links]  # where networkx puts a multigraph's keys
    if any(map(marks.is_mark, set(keys))):
        fields.append(kinds.field("id", [key or None for key in keys]))
    return kinds.decide(draft, fields, np.array([_DIRECTED[value] for value in directed], bool))


def render(graph: PDAG) -> bytes:
    """An undirected edge is two opposite arcs, since networkx and igraph read no mixed graph."""
    texts = labels.to_texts(graph, "GraphML", _NOT_XML)
    names = [html.escape(name).translate(_WHITE_SPACE) for name in texts]
    nodes = "".join(f'    <node id="{name}"/>\n' for name in names)
    links = edges.join(
        [f'    <edge source="{name}" ' for name in names],
        [f'target="{name}"/>\n' for name in names],
        edges.as_arcs(graph),
    )
    return (
        f'<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="{_NAMESPACE}">\n'
        f'  <graph edgedefault="directed">\n{nodes}{links}  </graph>\n</graphml>\n'
    ).encode()


def _root(data: bytes) -> "Element":
    from xml.etree import ElementTree

    try:
        return ElementTree.fromstring(data)
    except ElementTree.ParseError as error:
        raise LineError(error.position[0], f"not valid XML: {error.msg}") from None
    except (LookupError, ValueError) as error:  # an encoding that Python lacks
        raise GraphError(f"not valid XML: {error}") from None


def _required(elements: list["Element"], name: str) -> list[str]:
    try:
        return [element.attrib[name] for element in elements]
    except KeyError:
        raise GraphError(f"one <{_local(elements[0])}> has no {name}") from None


def _local(element: "Element") -> str:
    return element.tag.rpartition("}")[2]


def _keys(root: "Element", space: str, domain: str) -> _Keys:
    keys = _Keys({}, {})
    for key in root.iter(f"{space}key"):
        title = keys.titles[key.get("id")] = key.get("attr.name") or key.get("id", "")
        if key.get("for", "all") in (domain, "all"):
            for default in key.findall(f"{space}default"):
                keys.defaults.update(_values(default, title))
    return keys


def _attributes(elements: list["Element"], keys: _Keys) -> Iterator[dict[str, Any]]:
    for element in elements:
        found = {name: value for name, value in element.items() if name not in _STANDARD}
        for data in element:
            if _local(data) == "data":
                key = data.get("key", "")
                found.update(_values(data, keys.titles.get(key, key)))
        yield keys.defaults | found


def _values(data: "Element", title: str) -> dict[str, Any]:
    """What <data> or <default> holds: text, or else yEd's elements for a label and arrows."""
    if not len(data):
        return {title: data.text} if data.text and data.text.strip() else {}
    found: dict[str, Any] = {}
    for part in data.iter():
        if _local(part) == "Arrows":
            found |= {f"{end} arrow": part.get(end, "none") for end in ("source", "target")}
        elif _local(part) in ("NodeLabel", "EdgeLabel") and (part.text or "").strip():
            found.setdefault("label", (part.text or "").strip())
    return found


FORMATS = (
    Format("graphml", parse, render, _OPENING, (".graphml",), MAX_TREE_BYTES, is_utf8=False),
)
