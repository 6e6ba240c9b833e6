"""The calls that take the name of an algorithm: extending, closing and enumerating."""

from collections.abc import Iterator

from pdagbench.algorithms.classes import require_class
from pdagbench.algorithms.enumerate.batches import as_batches, as_graphs
from pdagbench.algorithms.enumerate.cursor import Cursor
from pdagbench.algorithms.extend.auto.small import extend_small
from pdagbench.algorithms.graph.layout import Array
from pdagbench.algorithms.graph.pdag import PDAG, as_pdag, direct_small
from pdagbench.algorithms.registry import CLOSURES, ENUMERATORS, EXTENDERS
from pdagbench.algorithms.solver import Solver, choose
from pdagbench.algorithms.verify.refusal import NotExtendableError


def extend(graph: PDAG, algorithm: str = "auto") -> PDAG:
    """A consistent extension: a DAG with the graph's skeleton, arcs and v-structures.

    Raises NotExtendableError if there is none, and GraphError if the graph is outside the
    algorithm's class. `auto` takes any graph, in O(Δm) time at worst and O(n + m) space.

    >>> extend(PDAG.from_edges(arcs=[("a", "b")], edges=[("b", "c")])).arcs
    [('a', 'b'), ('b', 'c')]

    Dor and Tarsi (1992), "A simple algorithm to construct a consistent extension of a
    partially oriented graph".
    """
    graph = as_pdag(graph)
    dag = direct_small(graph, extend_small) if algorithm == "auto" else None
    return dag or _answer(EXTENDERS, algorithm, graph)


def meek_closure(graph: PDAG, algorithm: str = "auto") -> PDAG:
    """The graph with every edge directed that has the same direction in all its extensions.

    `auto` goes through one extension, in O(Δm) time; `rules` applies Meek's rules, in O(Δm²).
    Raises NotExtendableError if there is no extension.

    >>> meek_closure(PDAG.from_edges(arcs=[("a", "b")], edges=[("b", "c"), ("a", "d")])).edges
    [('a', 'd')]

    Meek (1995), "Causal inference and causal explanation with background knowledge".
    """
    return _answer(CLOSURES, algorithm, as_pdag(graph))


def extensions(graph: PDAG, algorithm: str = "auto") -> Iterator[PDAG]:
    """Every consistent extension once, lazily; nothing if there is none.

    `auto` takes O(n + m) time for each DAG after the first, and O(n + m) space. `meek` and
    `source` are the thesis's; `source` raises GraphError unless the graph is a CPDAG.

    >>> sorted(dag.arcs for dag in extensions(PDAG.from_edges(edges=[("a", "b")])))
    [[('a', 'b')], [('b', 'a')]]

    Wienöbst, Luttermann, Bannach and Liśkiewicz (2023), AAAI.
    """
    graph = as_pdag(graph)
    return as_graphs(graph, _start(graph, algorithm))


def extension_batches(
    graph: PDAG, algorithm: str = "auto", size: int | None = None
) -> Iterator[Array]:
    """As `extensions`, but as bool arrays: a row for each DAG, a column for each of `graph.edges`.

    True directs the edge (u, v) as u → v, and `graph.oriented(row)` is the DAG. Each array is
    new and has at most `size` rows, by default up to 256 kB of them. The order is that of
    `extensions`, whatever the size.

    >>> g = PDAG.from_edges(edges=[("a", "b"), ("b", "c")])
    >>> next(extension_batches(g)).sum(axis=0).tolist()
    [1, 2]
    """
    graph = as_pdag(graph)
    return as_batches(graph, _start(graph, algorithm), size)


def _start(graph: PDAG, algorithm: str) -> Cursor:
    enumerator = choose(ENUMERATORS, algorithm)
    require_class(graph, enumerator.accepts, algorithm)
    return enumerator.start(graph)


def _answer(solvers: dict[str, Solver], algorithm: str, graph: PDAG) -> PDAG:
    """Run one of the solvers on a user's graph."""
    solver = choose(solvers, algorithm)
    require_class(graph, solver.accepts, algorithm)
    result = solver.run(graph).graph
    if result is None:
        raise NotExtendableError(graph)
    return result
