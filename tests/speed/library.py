"""Rows for the graph class and the functions of the library."""

from collections import deque
from collections.abc import Iterator
from itertools import islice

import networkx as nx
import numpy as np
from measuring import Case, call
from sample import DENSE_SIZES, Sample

import pdagbench as pb
from pdagbench import PDAG

LISTED = 100

COPY = "one copy of the arrays", lambda s: [np.copy(pairs) for pairs in s.arrays]
EDGES = "networkx list(G.edges)", lambda s: list(s.networkx.edges)
SORT = "networkx topological_sort", lambda s: list(nx.topological_sort(s.networkx_dag))
GRAPH = "networkx DiGraph(edges)", lambda s: nx.DiGraph(s.lists[0] + s.lists[1])
EQUAL = "networkx graphs_equal", lambda s: nx.utils.graphs_equal(s.networkx, s.networkx)
EXTEND = "extend", lambda s: pb.extend(s.pdag)


def cases() -> Iterator[Case]:
    yield call("PDAG.from_edges", lambda s: PDAG.from_edges(*s.lists), *GRAPH)
    yield call("PDAG.from_arrays", lambda s: PDAG.from_arrays(s.size, *s.arrays), *COPY)
    yield call("PDAG.from_networkx", lambda s: PDAG.from_networkx(s.networkx), *EDGES)
    yield call("PDAG.to_networkx", lambda s: s.named.to_networkx(), *GRAPH)
    yield call(
        "PDAG.from_matrix",
        lambda s: PDAG.from_matrix(s.matrix, "ges"),
        "numpy nonzero",
        lambda s: np.nonzero(s.matrix),
        DENSE_SIZES,
    )
    yield call(
        "PDAG.to_matrix",
        lambda s: s.pdag.to_matrix("ges"),
        "networkx to_numpy_array",
        lambda s: nx.to_numpy_array(s.networkx, dtype=np.int8),
        DENSE_SIZES,
    )
    yield call(
        "PDAG.vertices",
        lambda s: list(s.named.vertices),
        "networkx list(G)",
        lambda s: list(s.networkx),
    )
    yield call("PDAG.arcs and edges", lambda s: (s.named.arcs, s.named.edges), *EDGES)
    yield call(
        "PDAG.arc_array and edge_array", lambda s: (s.pdag.arc_array(), s.pdag.edge_array()), *COPY
    )
    yield call("PDAG.n_arcs and n_edges", lambda s: (s.pdag.n_arcs, s.pdag.n_edges), *COPY)
    yield call("PDAG.oriented", lambda s: s.pdag.oriented(np.ones(len(s.arrays[1]), bool)), *COPY)
    yield call(
        "PDAG.subgraph",
        lambda s: s.named.subgraph(s.lists[2][::2]),
        "networkx subgraph().copy()",
        lambda s: s.networkx.subgraph(s.lists[2][::2]).copy(),
    )
    yield call("PDAG ==", lambda s: s.named == s.named, *EQUAL)
    yield call("PDAG hash", lambda s: hash(s.named), *EDGES)

    yield call("extend", EXTEND[1], *SORT)
    yield call("check", lambda s: pb.check(s.pdag, s.dag), *SORT)
    yield call("witness of 4 vertices", lambda s: _witness(s.near_miss), *SORT)
    yield call("witness of a whole cycle", lambda s: _witness(s.cycle), *SORT)
    yield call("meek_closure", lambda s: pb.meek_closure(s.pdag), *EXTEND)
    yield call("meek_closure by the rules", lambda s: pb.meek_closure(s.pdag, "rules"), *EXTEND)
    yield call("cpdag", lambda s: pb.cpdag(s.dag), *SORT)
    yield call("extensions, the first", lambda s: next(pb.extensions(s.pdag)), *EXTEND)
    yield call(
        f"extensions, {LISTED} DAGs",
        lambda s: deque(islice(pb.extensions(s.cpdag), LISTED), 0),
        f"{LISTED} copies of the arrays",
        _copies,
    )
    yield call(
        f"extension_batches, {LISTED} DAGs",
        lambda s: next(pb.extension_batches(s.cpdag, size=LISTED)),
        f"{LISTED} copies of the arrays",
        _copies,
    )


def _copies(sample: Sample) -> None:
    for _ in range(LISTED):
        COPY[1](sample)


def _witness(g: PDAG) -> object:
    try:
        pb.extend(g)
    except pb.NotExtendableError as error:
        return error.witness
    raise AssertionError("the sample has an extension")
