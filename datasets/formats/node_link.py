"""networkx's node-link JSON, which holds the most kinds of names, and Tetrad's JSON.

`networkx.node_link_graph` is not used: it fails on nested tuples, takes a file without the key
"directed" as undirected, and invents a vertex for an end that is not among the nodes.
"""

import json
import operator
import re
from collections.abc import Callable, Hashable
from itertools import chain
from typing import Any

import numpy as np

from pdagbench.algorithms.errors import GraphError
from pdagbench.algorithms.graph import kinds
from pdagbench.algorithms.graph.draft import Draft, LineError
from pdagbench.algorithms.graph.layout import Array
from pdagbench.algorithms.graph.names import locate
from pdagbench.algorithms.graph.pdag import PDAG
from pdagbench.datasets.formats import edges
from pdagbench.datasets.formats.record import MAX_TREE_BYTES, Format

_SHAPE = (
    'expected node-link JSON: {"directed": true, "nodes": [{"id": ...}],'
    ' "edges": [{"source": ..., "target": ...}]}, or Tetrad\'s, with "edgesSet"'
)
_OPENING = re.compile(rb'\s*\{\s*"').match
_LISTS_EDGES = re.compile("edge|link|arc", re.IGNORECASE).search
_TETRAD_ENDS = {0: "TAIL", 1: "ARROW", 2: "CIRCLE"}  # by ordinal
_ENCODER = json.JSONEncoder(ensure_ascii=False, allow_nan=False, default=np.generic.item)


def parse(data: bytes) -> Draft:
    try:
        document = json.loads(data)
        for graph in document, document.get("graph"):  # causal-cmd puts Tetrad's inside a result
            if isinstance(graph, dict) and "edgesSet" in graph:
                return _tetrad(graph)
        return _node_link(document)
    except GraphError:
        raise
    except json.JSONDecodeError as error:
        raise LineError(error.lineno, f"not valid JSON: {error.msg}") from None
    except KeyError as error:
        raise GraphError(f"the key {error} is missing; {_SHAPE}") from None
    except (AttributeError, TypeError, ValueError, RecursionError):
        raise GraphError(_SHAPE) from None


def _node_link(document: dict[str, Any]) -> Draft:
    directed, nodes = document["directed"], document["nodes"]
    links = document[used := "edges" if "edges" in document else "links"]
    if not isinstance(directed, bool):
        raise GraphError(f'"directed" is {directed!r}, not true or false')
    for key, value in document.items():
        if (
            key != used
            and _LISTS_EDGES(key)
            and isinstance(value, list)
            and value not in ([], links)
        ):
            raise GraphError(f"{key!r} seems to list edges too; put them all under {used!r}")
    names = tuple(dict.fromkeys(_names(list(map(operator.itemgetter("id"), nodes)))))
    ends = list(chain.from_iterable(map(operator.itemgetter("source", "target"), links)))
    draft = Draft(names, locate(names, _names(ends)).reshape(-1, 2))
    attributes = kinds.with_defaults(links, document.get("graph"))
    return kinds.decide(draft, kinds.fields_in(attributes, ("source", "target")), directed)


def _tetrad(graph: dict[str, Any]) -> Draft:
    """An endpoint is a word in newer versions of Tetrad, and an ordinal in older ones."""
    names, links = tuple(dict.fromkeys(node["name"] for node in graph["nodes"])), graph["edgesSet"]
    pairs = locate(names, [link[end]["name"] for link in links for end in ("node1", "node2")])
    fields = []
    for title in "endpoint1", "endpoint2":
        ends = [link[title] for link in links]
        words = [_TETRAD_ENDS.get(e["ordinal"], e) if isinstance(e, dict) else str(e) for e in ends]
        fields.append(kinds.field(title, words))
    return kinds.decide(Draft(names, pairs.reshape(-1, 2)), fields)


def render(graph: PDAG) -> bytes:
    names = _spell(graph)
    nodes = ",".join(f'\n  {{"id": {name}}}' for name in names)
    links = edges.join(
        [f',\n  {{"source": {name}, ' for name in names],
        [f'"target": {name}}}' for name in names],
        edges.as_arcs(graph),
    )
    return (
        '{\n "directed": true,\n "multigraph": false,\n "graph": {},\n'
        f' "nodes": [{nodes}\n ],\n "edges": [{links[1:]}\n ]\n}}\n'
    ).encode()


def line_speller(graph: PDAG) -> Callable[[Array], str]:
    """A function from a row of `extension_batches` to a line with the DAG's arcs as JSON."""
    names = _spell(graph)

    def spelled(pairs: Array) -> list[str]:
        return [f"[{names[u]},{names[v]}]" for u, v in pairs.tolist()]

    fixed = [",".join(spelled(graph.arc_array()))] if graph.n_arcs else []
    forward = np.array(spelled(graph.edge_array()), object)
    backward = np.array(spelled(graph.edge_array()[:, ::-1]), object)
    return lambda row: f"[{','.join(fixed + np.where(row, forward, backward).tolist())}]\n"


def _spell(graph: PDAG) -> list[str]:
    """Each name as JSON: text, a number, true, false, null, or a tuple of those as a list."""
    spelled = []
    for name in graph.vertices:
        try:
            spelled.append(_ENCODER.encode(name))
            spelled[-1].encode()  # a lone surrogate is no UTF-8
        except (TypeError, ValueError, RecursionError):
            raise GraphError(f"JSON cannot hold the vertex name {name!r}") from None
    return spelled


def _names(values: list[Any]) -> list[Hashable]:
    """With lists as tuples."""
    if list not in set(map(type, values)):
        return values
    return [tuple(_names(value)) if isinstance(value, list) else value for value in values]


FORMATS = (Format("json", parse, render, _OPENING, (".json",), MAX_TREE_BYTES),)
