"""The graphs of other libraries, which are known by their classes' modules and never imported."""

from collections.abc import Callable, Hashable, Sequence
from itertools import chain
from typing import Any

import numpy as np

from pdagbench.algorithms.errors import GraphError
from pdagbench.algorithms.graph import kinds, matrices
from pdagbench.algorithms.graph.draft import Draft
from pdagbench.algorithms.graph.names import Pair, distinct, locate

_AS_MATRIX = "for an adjacency matrix, use PDAG.from_matrix and name its convention"


def draft_of(graph: object) -> Draft:
    """The vertices and edges of another library's graph, or of a DataFrame of edges."""
    if isinstance(graph, dict) and "G" in graph:  # what causal-learn's GES returns
        graph = graph["G"]
    for cls in type(graph).__mro__:
        library = cls.__module__.partition(".")[0].lower()
        if library in _LIBRARIES and (found := _LIBRARIES[library](graph)) is not None:
            return found
    name = f"{type(graph).__module__}.{type(graph).__name__}".removeprefix("builtins.")
    if hasattr(graph, "shape"):
        hint = _AS_MATRIX
    elif isinstance(graph, str) or hasattr(graph, "__fspath__"):
        hint = "for a file, use pdagbench.read"
    else:
        hint = "for pairs of names, use PDAG.from_edges"
    raise GraphError(
        "expected a pdagbench.PDAG, a graph of networkx, pgmpy, causal-learn, pyAgrum, PyBNesian"
        f" or igraph, or a pandas DataFrame of edges, but got {name}; {hint}"
    )


def _networkx(graph: Any) -> Draft | None:
    if not hasattr(graph, "adjacency"):
        return None
    names = tuple(graph)
    if graph.is_multigraph():
        rows = list(graph.edges(keys=True, data=True))
        pairs = locate(names, [end for row in rows for end in row[:2]]).reshape(-1, 2)
        attributes = [{"edge key": key, **data} for _, _, key, data in rows]
    else:  # twice as fast as `edges`
        lists = dict(graph.adjacency())
        tails = locate(names, list(lists)).repeat(list(map(len, lists.values())))
        pairs = np.column_stack((tails, locate(names, list(chain.from_iterable(lists.values())))))
        attributes = [edge for heads in lists.values() for edge in heads.values()]
    fields = kinds.fields_in(kinds.with_defaults(attributes, graph.graph))
    return kinds.decide(Draft(names, pairs), fields, graph.is_directed())


def _igraph(graph: Any) -> Draft | None:
    if not hasattr(graph, "get_edgelist"):
        return None
    names = distinct(graph.vs["name"] if "name" in graph.vs.attributes() else graph.vcount())
    pairs = np.fromiter(chain.from_iterable(graph.get_edgelist()), np.uint32).reshape(-1, 2)
    columns = {title: graph.es[title] for title in graph.es.attributes()}
    rows = [
        {title: value for title, value in zip(columns, row, strict=True) if value is not None}
        for row in zip(*columns.values(), strict=True)
    ]
    return kinds.decide(Draft(names, pairs), kinds.fields_in(rows), graph.is_directed())


def _causal_learn(graph: Any) -> Draft | None:
    graph = getattr(graph, "G", graph)  # PC returns a CausalGraph around the graph
    if not hasattr(graph, "get_node_names"):
        return None
    return matrices.decode(graph.graph, "causal-learn", graph.get_node_names())


def _pyagrum(graph: Any) -> Draft | None:
    if not hasattr(graph, "nodes"):
        return None
    if hasattr(graph, "markAt"):
        raise GraphError("pyAgrum's PAG is not a PDAG: its edges can end in circles")
    ids = sorted(graph.nodes())
    names = ids
    if hasattr(graph, "variable"):
        names = [graph.variable(v).name() for v in ids]
    elif hasattr(graph, "nameFromId") and all(map(getattr(graph, "hasName", lambda _: True), ids)):
        names = list(map(graph.nameFromId, ids))
    return _arcs_and_edges(graph, ids)._replace(names=distinct(names))


def _pybnesian(graph: Any) -> Draft | None:
    if not hasattr(graph, "nodes"):
        return None
    return _arcs_and_edges(graph, getattr(graph, "joint_nodes", graph.nodes)())


def _arcs_and_edges(graph: Any, vertices: Sequence[Hashable]) -> Draft:
    arcs: list[Pair] = list(getattr(graph, "arcs", list)())
    edges: list[Pair] = list(getattr(graph, "edges", list)())
    pairs = locate(tuple(vertices), list(chain(*arcs, *edges))).reshape(-1, 2)
    return kinds.decide(Draft(vertices, pairs), (), np.arange(len(pairs)) < len(arcs))


def _pandas(frame: Any) -> Draft | None:
    """The columns are those of an arc list. A row without a head is an isolated vertex."""
    if not hasattr(frame, "columns"):
        return None
    if any(level is not None and level not in frame.columns for level in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)  # a named index was a column once
    titles = list(frame.columns)
    found = kinds.end_columns(titles)
    if found is None or set(frame.index) == set(titles):
        raise GraphError(f"a DataFrame of edges needs columns such as from and to; {_AS_MATRIX}")
    tails, heads = (frame.iloc[:, column] for column in found)
    if tails.isna().any():
        raise GraphError(f"the row {tails.index[tails.isna()].tolist()[0]!r} has no tail")
    is_edge = (heads.notna() & (heads != "")).to_numpy(bool)
    heads = heads[is_edge]
    if heads.dtype.kind == "f" and tails.dtype.kind in "iu" and (heads % 1 == 0).all():
        heads = heads.astype(int)  # pandas makes floats of a column with a gap
    ends = np.column_stack((tails.to_numpy(object), tails.to_numpy(object)))
    ends[is_edge, 1] = heads.to_numpy(object)
    try:
        names = tuple(dict.fromkeys(flat := ends.ravel().tolist()))
    except TypeError as error:
        raise GraphError(f"expected hashable vertex names: {error}") from None
    others = (frame.iloc[is_edge, c] for c in range(len(titles)) if c not in found)
    fields = [
        kinds.field(str(column.name), column.tolist())
        if column.dtype.kind == "f"
        else kinds.field(str(column.name), column.astype(object).where(column.notna(), "").tolist())
        for column in others
    ]
    draft = Draft(names, locate(names, flat).reshape(-1, 2)[is_edge])
    return kinds.decide(draft, fields, ends=[titles[column] for column in found])


_LIBRARIES: dict[str, Callable[[Any], Draft | None]] = {
    "networkx": _networkx,  # and so pgmpy
    "igraph": _igraph,
    "causallearn": _causal_learn,
    "pyagrum": _pyagrum,
    "pybnesian": _pybnesian,
    "pandas": _pandas,
}
