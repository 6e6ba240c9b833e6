"""networkx's node-link JSON, which holds the most kinds of names.

`networkx.node_link_graph` is not used: it fails on nested tuples, takes a file without the key
"directed" as undirected, and invents a vertex for an end that is not among the nodes.
"""

import json
import operator
from collections.abc import Callable, Hashable
from itertools import chain
from typing import Any

import numpy as np

from pdagbench.algorithms.errors import GraphError
from pdagbench.algorithms.graph.layout import FORWARD, UNDIRECTED, Array
from pdagbench.algorithms.graph.names import locate
from pdagbench.algorithms.graph.pdag import PDAG
from pdagbench.datasets.formats import edges
from pdagbench.datasets.formats.text import LineError

_SHAPE = (
    'expected node-link JSON: {"directed": true, "nodes": [{"id": ...}],'
    ' "edges": [{"source": ..., "target": ...}]}'
)
_ENCODER = json.JSONEncoder(ensure_ascii=False, allow_nan=False, default=np.generic.item)


def parse(data: bytes) -> PDAG:
    try:
        document = json.loads(data)
        directed, nodes = document["directed"], document["nodes"]
        links = document["edges" if "edges" in document else "links"]
        names = tuple(dict.fromkeys(_names(list(map(operator.itemgetter("id"), nodes)))))
        ends = list(chain.from_iterable(map(operator.itemgetter("source", "target"), links)))
        pairs = locate(names, _names(ends)).reshape(-1, 2)
    except GraphError:
        raise
    except json.JSONDecodeError as error:
        raise LineError(error.lineno, f"not valid JSON: {error.msg}") from None
    except KeyError as error:
        raise GraphError(f"the key {error} is missing; {_SHAPE}") from None
    except (TypeError, ValueError, RecursionError):
        raise GraphError(_SHAPE) from None
    if not isinstance(directed, bool):
        raise GraphError(f'"directed" is {directed!r}, not true or false')
    kinds = np.full(len(links), FORWARD if directed else UNDIRECTED)
    if directed and max(map(len, links), default=0) > 2:
        kinds[:] = [
            edges.kind_in({key: link[key] for key in link if key not in ("source", "target")})
            for link in links
        ]
    return edges.assemble(names, pairs, kinds)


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
