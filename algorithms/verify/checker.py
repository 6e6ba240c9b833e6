"""The judge of every answer. It reads the graph's arrays and shares no logic with an extender."""

from collections.abc import Hashable, Iterable

import numpy as np
from numpy.typing import ArrayLike

from pdagbench.algorithms.compiled import kernel, loop
from pdagbench.algorithms.errors import GraphError, InvalidExtensionError
from pdagbench.algorithms.graph.layout import (
    BACKWARD,
    NONE,
    UNDIRECTED,
    Adjacency,
    Array,
    children,
    degree,
    list_start,
    parents,
    parents_and_siblings,
    siblings,
    siblings_start,
    slot_count,
    vertex_count,
)
from pdagbench.algorithms.graph.pdag import PDAG, arrays, as_pdag, induced, marks_of, reordered

SHOWN = 24


def check(graph: PDAG, dag: PDAG) -> None:
    """Check that `dag` is a consistent extension of `graph`.

    Raises InvalidExtensionError, naming the first fault: in the vertices, in the skeleton, an
    undirected edge, a reversed arc, a directed cycle or a new v-structure. With the skeleton and
    the arcs kept, no v-structure can be lost. Near-linear time; O(Δm log Δ) at worst.

    >>> g = PDAG.from_edges(arcs=[("a", "b")], edges=[("b", "c")])
    >>> check(g, PDAG.from_edges(arcs=[("a", "b"), ("c", "b")]))
    Traceback (most recent call last):
    pdagbench.algorithms.errors.InvalidExtensionError: new v-structure c -> b <- a
    """
    graph = as_pdag(graph)
    try:
        dag = as_pdag(dag)
    except GraphError as error:
        raise InvalidExtensionError(str(error)) from None
    if graph.vertices is not dag.vertices and graph.vertices != dag.vertices:
        for name in _absent(graph.vertices, dag.vertices):
            raise InvalidExtensionError(f"vertex {name!r} is missing")
        for name in _absent(dag.vertices, graph.vertices):
            raise InvalidExtensionError(f"vertex {name!r} is not in the input")
        dag = reordered(dag, graph.vertices)
    if not np.array_equal(arrays(graph).pairs, arrays(dag).pairs):
        for e in _unmatched(graph, dag):
            raise InvalidExtensionError(f"the edge {_edge(graph, e)} is missing")
        for e in _unmatched(dag, graph):
            raise InvalidExtensionError(f"the edge {_edge(dag, e)} is not in the input")
    for e in np.flatnonzero(marks_of(dag) == UNDIRECTED)[:1]:
        raise InvalidExtensionError(f"the edge {_edge(dag, e)} is still undirected")
    for e in np.flatnonzero(marks_of(dag) & marks_of(graph) == 0)[:1]:
        raise InvalidExtensionError(f"the arc {_edge(graph, e)} is reversed")
    if fault := orientation_fault(graph, dag):
        raise InvalidExtensionError(fault)


def check_stuck(graph: PDAG, positions: ArrayLike) -> None:
    """Check the certificate of a "no": vertices whose induced subgraph has no potential sink."""
    kept = np.unique(positions)
    if len(kept) == 0 or kept[0] < 0 or kept[-1] >= graph.n_vertices:
        raise InvalidExtensionError("the certificate is no non-empty set of the graph's vertices")
    sink = _potential_sink(arrays(induced(graph, kept)).adjacency)
    if sink != NONE:
        name = graph.vertices[kept[sink]]
        raise InvalidExtensionError(f"the certificate holds the potential sink {name!r}")


def orientation_fault(graph: PDAG, oriented: PDAG) -> str | None:
    """A directed cycle or new v-structure of `oriented`: `graph` with some edges directed."""
    names = graph.vertices
    vertices, acyclic = _finish_order(arrays(oriented).adjacency)
    if not acyclic:
        cycle = [names[v] for v in np.append(vertices, vertices[0]).tolist()]
        return f"directed cycle {listing(cycle, ' -> ')}"
    u, v, w = _new_v_structure(arrays(graph).adjacency, arrays(oriented).adjacency, vertices)
    return None if v == NONE else f"new v-structure {names[u]} -> {names[v]} <- {names[w]}"


def listing(items: list[Hashable], separator: str) -> str:
    """The items as one line of a message, without the middle of a long list."""
    if len(items) > SHOWN:
        items = [*items[: SHOWN - 3], f"({len(items) - SHOWN + 1} more)", *items[-2:]]
    return separator.join(map(str, items))


def _absent(names: Iterable[Hashable], others: Iterable[Hashable]) -> Iterable[Hashable]:
    present = set(others)
    return (name for name in names if name not in present)


def _unmatched(graph: PDAG, other: PDAG) -> Array:
    mine, theirs = (arrays(g).pairs.view(np.uint64).ravel() for g in (graph, other))
    return np.flatnonzero(~np.isin(mine, theirs, assume_unique=True))


def _edge(graph: PDAG, e: int) -> str:
    pairs, marks, _ = arrays(graph)
    u, v = (graph.vertices[end] for end in pairs[e].tolist())
    if marks[e] == UNDIRECTED:
        return f"{u} - {v}"
    return f"{v} -> {u}" if marks[e] == BACKWARD else f"{u} -> {v}"


@kernel
def _finish_order(g: Adjacency) -> tuple[Array, bool]:
    """Depth-first search along parents: the vertices parents first, or else a directed cycle."""
    n = vertex_count(g)
    order, path = np.empty(n, np.uint32), np.empty(n, np.uint32)
    tried = np.zeros(n, np.int32)
    depth = np.full(n, NONE, np.int32)  # on the path; n once finished
    finished = 0
    for root in range(n):
        if depth[root] != NONE:
            continue
        top, path[0], depth[root] = 0, root, 0
        while top >= 0:
            v = path[top]
            tails, i = parents(g, v), tried[v]
            while i < len(tails) and depth[tails[i]] == n:
                i += 1
            tried[v] = i
            if i == len(tails):
                order[finished], depth[v] = v, n
                finished, top = finished + 1, top - 1
            elif depth[tails[i]] == NONE:
                top += 1
                path[top], depth[tails[i]] = tails[i], top
            else:
                return path[depth[tails[i]] : top + 1][::-1].copy(), False
    return order, True


@kernel
def _new_v_structure(before: Adjacency, after: Adjacency, order: Array) -> tuple[int, int, int]:
    """Some u → v ← w, where u → v is a new arc and u and w are not adjacent; or NONE thrice.

    A parent of v is *shielded* if it is adjacent to all the others. If they are all parents of
    the latest one too, then what is shielded there is shielded at v, with no further test.
    """
    place = np.empty(len(order), np.int32)
    shielded = np.zeros(slot_count(after), np.bool_)
    for i, v in enumerate(order):
        place[v], tails = i, parents(after, v)
        if len(tails) == 0:
            continue
        flags, latest = shielded[list_start(after, v) : siblings_start(after, v)], tails[0]
        for u in tails:
            latest = u if place[u] > place[latest] else latest
        above, at = parents(after, latest), NONE
        for j, u in enumerate(tails):
            if u != latest:
                at = _find(above, u, at + 1)
                if at == NONE:
                    flags[:] = False
                    break
            flags[j] = u == latest or shielded[list_start(after, latest) + at]
        for j, u in enumerate(tails):
            if not flags[j] and _find(parents(before, v), u, 0) == NONE:
                for w in tails:
                    if w != u and not _adjacent(after, u, w):
                        return u, v, w
                flags[j] = True
    return NONE, NONE, NONE


@kernel
def _potential_sink(g: Adjacency) -> int:
    for v in range(vertex_count(g)):
        if len(children(g, v)) == 0 and not _has_obstacle(g, v):
            return v
    return NONE


@loop
def _has_obstacle(g: Adjacency, v: int) -> bool:
    for u in siblings(g, v):
        if degree(g, u) < degree(g, v):  # too few neighbours to be adjacent to all of v's
            return True
    for u in siblings(g, v):
        for w in parents_and_siblings(g, v):
            if w != u and not _adjacent(g, u, w):
                return True
    return False


@loop
def _adjacent(g: Adjacency, u: int, w: int) -> bool:
    return (
        _find(parents(g, u), w, 0) != NONE
        or _find(children(g, u), w, 0) != NONE
        or _find(siblings(g, u), w, 0) != NONE
    )


@loop
def _find(ascending: Array, x: int, low: int) -> int:
    """The index of x, which is not before `low` and is most often there; or NONE."""
    high, middle = len(ascending), low
    while low < high:
        if ascending[middle] == x:
            return middle
        low, high = (middle + 1, high) if ascending[middle] < x else (low, middle)
        middle = (low + high) >> 1
    return NONE
