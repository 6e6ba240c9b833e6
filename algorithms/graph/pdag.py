"""The immutable partially directed graph."""

from collections.abc import Callable, Collection, Hashable, Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from pdagbench.algorithms.errors import GraphError
from pdagbench.algorithms.graph import layout, matrices, names, objects, picture
from pdagbench.algorithms.graph.draft import resolve
from pdagbench.algorithms.graph.layout import (
    BACKWARD,
    FORWARD,
    MAX_EDGES,
    MAX_VERTICES,
    UNDIRECTED,
    Array,
    Arrays,
)
from pdagbench.algorithms.graph.names import Names, Pair

if TYPE_CHECKING:
    import networkx as nx

_SMALL = 100  # vertices and edges


class PDAG:
    """A partially directed graph with hashable vertex names. It never changes.

    A DAG is a PDAG with no undirected edge. Directed cycles are allowed; such a graph has no
    extension. Graphs are equal if their vertices, arcs and edges are, in whatever order.
    Build one with a `from_` method or with `pdagbench.read`, in O(n + m).

    >>> g = PDAG.from_edges(arcs=[("a", "b")], edges=[("b", "c")])
    >>> g.vertices, g.arcs, g.edges
    (('a', 'b', 'c'), [('a', 'b')], [('b', 'c')])
    """

    # Kernels trust these arrays (see `layout`), so nothing outside this folder touches them,
    # except to read them through `arrays`.
    __slots__ = ("_arrays", "_marks", "_n_edges", "_names", "_pairs", "_position")
    _position: dict[Hashable, int]

    def __init__(
        self,
        _names: Names,
        _pairs: Array,
        _marks: Array,
        _n_edges: int | None = None,
        _arrays: Arrays | None = None,
        /,
    ) -> None:
        self._names = _names
        self._pairs = _pairs
        self._marks = _marks
        self._n_edges = (
            int(np.count_nonzero(_marks == UNDIRECTED)) if _n_edges is None else _n_edges
        )
        self._arrays = _arrays

    @classmethod
    def from_edges(
        cls,
        arcs: Iterable[Collection[Hashable]] = (),
        edges: Iterable[Collection[Hashable]] = (),
        vertices: Iterable[Hashable] | None = None,
    ) -> "PDAG":
        """Build a graph from arcs (tail, head) and undirected edges, as pairs of names.

        An arc given with its opposite is an undirected edge, and repeats are harmless.
        `vertices` fixes the order and adds isolated vertices; it must hold every end.
        Raises GraphError for a self-loop, or for a pair that is both an arc and an edge.
        """
        return build(*names.number(arcs, edges, vertices))

    @classmethod
    def from_arrays(
        cls,
        vertices: int | Iterable[Hashable],
        arcs: ArrayLike | None = None,
        edges: ArrayLike | None = None,
    ) -> "PDAG":
        """Like `from_edges`, from k × 2 integer arrays of positions in `vertices`.

        A number n stands for the names 0..n-1.
        """
        known = names.distinct(vertices)
        arc_rows, edge_rows = _positions(arcs, len(known)), _positions(edges, len(known))
        ends = np.concatenate((arc_rows, edge_rows), dtype=np.uint32, casting="unsafe")
        return build(known, ends.ravel(), len(arc_rows))

    @classmethod
    def from_graph(cls, graph: object, *, conflicts: str = "refuse") -> "PDAG":
        """Convert a graph of another library, or a pandas DataFrame of edges.

        The libraries are networkx, pgmpy, causal-learn, pyAgrum, PyBNesian and igraph. An arc with
        its opposite is an undirected edge, and an attribute or a column can give an edge's kind.
        A conflict edge (<-> or x-x) is refused, unless `conflicts` is "undirected" or "drop".
        """
        if isinstance(graph, PDAG):
            return graph
        return build(*resolve(objects.draft_of(graph), conflicts))

    @classmethod
    def from_networkx(cls, graph: "nx.Graph[Any]", *, conflicts: str = "refuse") -> "PDAG":
        """Convert a Graph, or a DiGraph with an undirected edge as two arcs. See `from_graph`."""
        if not hasattr(graph, "is_directed"):
            raise GraphError(f"expected a networkx graph, got {type(graph).__name__}")
        return build(*resolve(objects.draft_of(graph), conflicts))

    @classmethod
    def from_matrix(
        cls,
        matrix: Any,
        convention: str | None = None,
        vertices: Iterable[Hashable] | None = None,
        *,
        conflicts: str = "refuse",
    ) -> "PDAG":
        """Convert an adjacency matrix in the convention "ges", "pcalg" or "causal-learn".

        It is an array, a list of rows, a DataFrame or a SciPy sparse matrix. A 0/1 matrix does not
        show its convention, so it is refused without one. The names are `vertices`, or the labels
        of a DataFrame, or 0..n-1. For `conflicts`, see `from_graph`.
        """
        is_plain = vertices is None and conflicts == "refuse"
        if is_plain and (found := matrices.decode_small(matrix, convention)):
            pairs, marks, n_edges, index = found
            return PDAG(range(len(matrix)), pairs, marks, n_edges, Arrays(pairs, marks, index))
        return build(*resolve(matrices.decode(matrix, convention, vertices), conflicts))

    @property
    def vertices(self) -> Names:
        """The names, in the order of their positions."""
        return self._names

    @property
    def arcs(self) -> list[Pair]:
        """The directed edges, as (tail, head)."""
        known, marks = self._names, self._marks
        if len(marks) < names.FEW:
            return [
                (known[u], known[v]) if mark == FORWARD else (known[v], known[u])
                for (u, v), mark in zip(self._pairs.tolist(), marks.tobytes())  # noqa: B905
                if mark != UNDIRECTED
            ]
        return names.name(known, self.arc_array())

    @property
    def edges(self) -> list[Pair]:
        """The undirected edges, each once."""
        return names.name(self._names, self.edge_array())

    @property
    def n_vertices(self) -> int:
        return len(self._names)

    @property
    def n_arcs(self) -> int:
        return len(self._marks) - self.n_edges

    @property
    def n_edges(self) -> int:
        """The number of undirected edges."""
        return self._n_edges

    def parents(self, v: Hashable) -> list[Hashable]:
        """The tails of the arcs into v, in the order of `vertices`."""
        return self._neighbours(v, layout.PARENTS)

    def siblings(self, v: Hashable) -> list[Hashable]:
        """The other ends of v's undirected edges."""
        return self._neighbours(v, layout.SIBLINGS)

    def children(self, v: Hashable) -> list[Hashable]:
        """The heads of the arcs out of v."""
        return self._neighbours(v, layout.CHILDREN)

    def _neighbours(self, v: Hashable, run: int) -> list[Hashable]:
        found = layout.runs_of(arrays(self).adjacency, position(self, v))[run]
        return [self._names[u] for u in found.tolist()]

    def arc_array(self) -> Array:
        """`arcs` as a new k × 2 array of positions in `vertices`."""
        return layout.select(self._pairs, self._marks, False, len(self._marks) - self._n_edges)

    def edge_array(self) -> Array:
        """`edges` as a new k × 2 array of positions in `vertices`."""
        return layout.select(self._pairs, self._marks, True, self._n_edges)

    def oriented(self, directions: ArrayLike) -> "PDAG":
        """Direct each (u, v) of `edges`: u → v where `directions` is true, else v → u."""
        given = np.asarray(directions)
        forward = given.astype(bool, copy=False)
        if forward is not given and not np.array_equal(forward, given):
            raise GraphError("a direction is true or false, or else 1 or 0")
        if forward.shape != (self.n_edges,):
            raise GraphError(f"expected {self.n_edges} directions, got shape {forward.shape}")
        marks = self._marks.copy()
        marks[marks == UNDIRECTED] = BACKWARD - forward
        return PDAG(self._names, self._pairs, marks, 0)

    def subgraph(self, vertices: Iterable[Hashable]) -> "PDAG":
        """The subgraph that these vertices induce."""
        kept = np.unique(names.locate(self._names, list(vertices)))
        return induced(self, kept, tuple(map(self._names.__getitem__, kept.tolist())))

    def to_networkx(self) -> "nx.DiGraph[Any]":
        """A DiGraph with an undirected edge as two opposite arcs."""
        import networkx as nx

        if None in self._names:
            raise GraphError("networkx cannot hold a vertex named None")
        graph: nx.DiGraph[Any] = nx.DiGraph()
        graph.add_nodes_from((name, {}) for name in self._names)
        edges = self.edges
        graph.add_edges_from([*self.arcs, *edges, *((v, u) for u, v in edges)])
        return graph

    def to_matrix(self, convention: str) -> Array:
        """The int8 adjacency matrix, in the order of `vertices`. See `from_matrix`."""
        return matrices.encode(len(self._names), self._pairs, self._marks, convention)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, PDAG):
            return NotImplemented
        if self._names != other._names and set(self._names) != set(other._names):
            return False
        other = reordered(other, self._names)
        return np.array_equal(self._marks, other._marks) and np.array_equal(
            self._pairs, other._pairs
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return PDAG, (self._names, self._pairs, self._marks)

    def __hash__(self) -> int:
        return hash((len(self._names), len(self._marks), frozenset(self.arcs)))

    def __repr__(self) -> str:
        return f"<PDAG: {self.n_vertices} vertices, {self.n_arcs} arcs, {self.n_edges} edges>"

    def _repr_svg_(self) -> str | None:
        """The picture in a notebook, which shows `repr` instead if the graph is too large."""
        if not (self._names and picture.fits(len(self._names), len(self._pairs))):
            return None
        return picture.draw(self._names, self.arc_array(), self.edge_array(), "svg").decode()


def arrays(graph: PDAG) -> Arrays:
    """The arrays behind a graph, for kernels. They are its own: never write to them.

    They are built with the graph, except in a small one and in a result, which seldom need them.
    """
    if graph._arrays is None:
        pairs, marks = graph._pairs, graph._marks
        graph._arrays = Arrays(pairs, marks, layout.index(len(graph._names), pairs, marks))
    return graph._arrays


def marks_of(graph: PDAG) -> Array:
    """`arrays(graph).marks`, without building a result's adjacency."""
    return graph._marks


def position(graph: PDAG, name: Hashable) -> int:
    """The place of a name in `vertices`, in constant time after the first call."""
    if not hasattr(graph, "_position"):
        graph._position = {known: i for i, known in enumerate(graph._names)}
    try:
        return graph._position[name]
    except (KeyError, TypeError):
        raise names.unknown(name) from None


def build(known: Names, ends: Array, n_arcs: int) -> PDAG:
    """The graph of a flat uint32 array of positions in `known`, with the arcs' ends first."""
    if len(known) > MAX_VERTICES or len(ends) > 2 * MAX_EDGES:
        raise GraphError(f"the limit is {MAX_VERTICES:,} vertices and {MAX_EDGES:,} edges")
    fault, u, v, pairs, marks, n_edges = layout.build(len(known), ends, n_arcs)
    if fault == layout.SELF_LOOP:
        raise GraphError(f"self-loop at vertex {known[u]!r}")
    if fault == layout.ARC_AND_EDGE:
        raise GraphError(
            f"{known[u]!r} and {known[v]!r} are joined by both an arc and an undirected edge"
        )
    graph = PDAG(known, pairs, marks, n_edges)
    if len(known) + len(marks) > _SMALL:
        arrays(graph)
    return graph


def direct_small(graph: PDAG, kernel: Callable[..., Array | None]) -> PDAG | None:
    """The DAG with the marks of `kernel(n, pairs, marks, n_edges)`; None if the graph is not small.

    On a small graph, passing arrays to and from a kernel costs more than the work does. So the
    kernel makes its own adjacency, and returns only marks or None.
    """
    known, pairs, marks = graph._names, graph._pairs, graph._marks
    if len(known) + len(marks) > _SMALL:
        return None
    directed = kernel(len(known), pairs, marks, graph._n_edges)
    return None if directed is None else PDAG(known, pairs, directed, 0)


def with_marks(graph: PDAG, marks: Array, n_edges: int | None = None) -> PDAG:
    """The same skeleton with other directions, of which `n_edges` are undirected, if given."""
    return PDAG(graph._names, graph._pairs, marks, n_edges)


def skeleton_of(graph: PDAG) -> PDAG:
    return with_marks(graph, np.full_like(graph._marks, UNDIRECTED), len(graph._marks))


def with_names(graph: PDAG, known: Names) -> PDAG:
    return PDAG(known, graph._pairs, graph._marks, graph._n_edges, graph._arrays)


def ranked(graph: PDAG, rank: Array) -> PDAG:
    """The graph with each undirected edge directed towards its end of higher rank."""
    if graph._n_edges == 0:
        return graph
    return PDAG(graph._names, graph._pairs, layout.orient(graph._pairs, graph._marks, rank), 0)


def induced(graph: PDAG, kept: Array, known: Names | None = None) -> PDAG:
    """The subgraph on some ascending positions, named `known` or else 0, 1, ..."""
    place = np.full(len(graph._names), layout.NONE, np.int32)
    place[kept] = np.arange(len(kept))
    rows = np.flatnonzero(place[graph._pairs[:, 0]] >= 0)  # most rows fail here, in a witness
    rows = rows[place[graph._pairs[rows, 1]] >= 0]
    pairs = place[graph._pairs[rows]].view(np.uint32)
    return PDAG(known or range(len(kept)), pairs, graph._marks[rows])


def reordered(graph: PDAG, known: Names) -> PDAG:
    """The same graph with its vertices in the order `known`."""
    if graph._names is known or graph._names == known:
        return graph
    place = names.locate(known, graph._names)
    return PDAG.from_arrays(known, place[graph.arc_array()], place[graph.edge_array()])


def _positions(pairs: ArrayLike | None, n: int) -> Array:
    rows = np.asarray(() if pairs is None else pairs)
    if rows.size == 0:
        return np.empty((0, 2), np.uint32)
    if rows.ndim != 2 or rows.shape[1] != 2 or rows.dtype.kind not in "iu":
        raise GraphError(f"expected a k × 2 array of integers, got {rows.dtype} {rows.shape}")
    for extreme in (rows.min(), rows.max()):
        if not 0 <= extreme < n:
            raise GraphError(f"vertex position {extreme} is outside 0..{n - 1}")
    return rows


def as_pdag(graph: object) -> PDAG:
    """The graph that a user has given to a public function."""
    return graph if isinstance(graph, PDAG) else PDAG.from_graph(graph)


def require_graph(graph: object) -> None:
    """Refuse anything but a PDAG. An entrant must pay for converting its own result."""
    if not isinstance(graph, PDAG):
        raise GraphError(
            f"expected a PDAG, got {type(graph).__name__}; convert it with PDAG.from_edges,"
            " PDAG.from_graph or PDAG.from_matrix"
        )
