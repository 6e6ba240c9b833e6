"""The thesis's two enumerators, as corrected in `docs/reproduction.md`.

Both direct edges in one working copy and take them back from a trail. Their recursion is a stack of
frames, of which the first holds the depth.
"""

from typing import NamedTuple

import numpy as np

from pdagbench.algorithms.close.meek_rules import WorkingCopy, close, new_copy, row_of, set_edge
from pdagbench.algorithms.compiled import kernel, loop, routine, signed
from pdagbench.algorithms.enumerate.cursor import STEPS_PER_CALL, Cursor
from pdagbench.algorithms.extend.auto.routes import auto
from pdagbench.algorithms.graph.layout import NONE, Array, siblings
from pdagbench.algorithms.graph.pdag import PDAG, arrays
from pdagbench.algorithms.graph.relations import CHILD, SIBLING, STRANGER, relation


class _Tree(NamedTuple):
    work: WorkingCopy
    columns: Array  # the undirected edges, in the order of the output
    frames: Array
    depth: Array  # one number: the frames in use


def start_meek(graph: PDAG) -> Cursor:
    """Listing 3.9. With extendability tested first, no branch is empty: O(Δm³) delay."""
    _, extendable, steps = auto(graph)
    if not extendable:
        return Cursor(steps)
    tree = _new_tree(graph, graph.n_edges)
    tree.frames[0, :2] = graph.n_edges, 0
    return Cursor(steps, _advance_meek, tree)


def start_source(graph: PDAG) -> Cursor:
    """Listing 3.12, for a CPDAG: O(nm) delay."""
    distance = np.full(graph.n_vertices, NONE, np.int32)
    return Cursor(0, _advance_source, (_new_tree(graph, graph.n_vertices), distance))


def _new_tree(graph: PDAG, height: int) -> _Tree:
    work = new_copy(arrays(graph).adjacency, graph.edge_array())
    return _Tree(work, graph.edge_array(), np.zeros((height + 2, 3), np.int64), np.ones(1, int))


@kernel
def _advance_meek(tree: _Tree, out: Array) -> tuple[int, bool, int]:
    """A frame holds the number of undirected edges on entry, its stage, and that number closed."""
    work, _, frames, depth = tree
    edges, count, work.steps[0] = work.edges, 0, 0
    while depth[0] and count < len(out) and work.steps[0] < STEPS_PER_CALL:
        frame = frames[depth[0] - 1]
        stage = frame[1]
        frame[1] += 1
        work.steps[0] += 1
        if stage == 0:
            frame[2] = close(work, frame[0])
        last = frame[2] - 1
        if stage == 0 and last < 0:
            _write(tree, out[count])
            count += 1
        if stage > 0:  # back from a branch
            set_edge(work, edges[last, 0], edges[last, 1], SIBLING)
            edges[last, 0], edges[last, 1] = edges[last, 1], edges[last, 0]
        if stage == 2 or last < 0:
            _take_back(work, frame[2], frame[0])
            depth[0] -= 1
        else:
            set_edge(work, edges[last, 0], edges[last, 1], CHILD)
            frames[depth[0], 0], frames[depth[0], 1] = last, 0
            depth[0] += 1
    return count, depth[0] == 0, work.steps[0]


@kernel
def _advance_source(state: tuple[_Tree, Array], out: Array) -> tuple[int, bool, int]:
    """A frame holds the length of the trail on entry, a vertex of its component, and the number
    of that component's vertices that have been the source."""
    tree, distance = state
    work, _, frames, depth = tree
    count, work.steps[0] = 0, 0
    while depth[0] and count < len(out) and work.steps[0] < STEPS_PER_CALL:
        frame, below = frames[depth[0] - 1], frames[depth[0]]
        if frame[0] == len(work.edges):
            _write(tree, out[count])
            count, depth[0] = count + 1, depth[0] - 1
            continue
        if frame[2]:
            _take_back(work, frame[0], below[0])
        size = _explore(work, distance, frame[1])
        while size == 1:
            distance[frame[1]] = NONE
            frame[1] += 1
            size = _explore(work, distance, frame[1])
        _forget(distance, work.scratch[:size])
        if frame[2] == size:
            depth[0] -= 1
            continue
        below[0] = _orient_from(work, distance, signed(work.scratch[frame[2]]), frame[0])
        below[1], below[2] = frame[1], 0
        frame[2] += 1
        depth[0] += 1
    return count, depth[0] == 0, work.steps[0]


@routine
def _orient_from(work: WorkingCopy, distance: Array, source: int, trail: int) -> int:
    """The s-orientation of the source's component. Returns the new length of the trail.

    Each arc costs O(Δ) for rule 1, so a whole way down the tree costs O(Δm) for it.
    """
    component, done = work.scratch[: _explore(work, distance, source)], trail
    for u in component:
        of_u = row_of(work, u)
        for v in siblings(work.g, u):
            if distance[u] < distance[v] and relation(of_u, v) == SIBLING:
                trail = _direct(work, u, v, trail)
    _forget(distance, component)
    while done < trail:
        u, v = work.edges[done, 0], work.edges[done, 1]
        of_u, of_v = row_of(work, u), row_of(work, v)
        done += 1
        work.steps[0] += len(siblings(work.g, v))
        for w in siblings(work.g, v):
            if relation(of_v, w) == SIBLING and relation(of_u, w) == STRANGER:
                trail = _direct(work, v, w, trail)
    return trail


@routine
def _explore(work: WorkingCopy, distance: Array, source: int) -> int:
    """Breadth-first search along undirected edges, into `scratch`. Returns the vertex count."""
    queue, done, size = work.scratch, 0, 1
    queue[0], distance[source] = source, 0
    while done < size:
        u = queue[done]
        of_u = row_of(work, u)
        done += 1
        work.steps[0] += 1 + len(siblings(work.g, u))
        for v in siblings(work.g, u):
            if distance[v] == NONE and relation(of_u, v) == SIBLING:
                queue[size], distance[v] = v, distance[u] + 1
                size += 1
    return size


@loop
def _forget(distance: Array, vertices: Array) -> None:
    for v in vertices:
        distance[v] = NONE


@loop
def _direct(work: WorkingCopy, u: int, v: int, trail: int) -> int:
    work.edges[trail, 0], work.edges[trail, 1] = u, v
    set_edge(work, work.edges[trail, 0], work.edges[trail, 1], CHILD)
    return trail + 1


@loop
def _take_back(work: WorkingCopy, begin: int, end: int) -> None:
    for e in range(begin, end):
        set_edge(work, work.edges[e, 0], work.edges[e, 1], SIBLING)


@loop
def _write(tree: _Tree, directions: Array) -> None:
    tree.work.steps[0] += len(directions)
    for j in range(len(directions)):
        directions[j] = relation(row_of(tree.work, tree.columns[j, 0]), tree.columns[j, 1]) == CHILD
