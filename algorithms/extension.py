"""One extension of a graph."""

from pdagbench.algorithms.classes import require_class
from pdagbench.algorithms.errors import NotExtendableError
from pdagbench.algorithms.graph import PDAG
from pdagbench.algorithms.registry import EXTENDERS
from pdagbench.algorithms.solver import Solver, choose


def extend(graph: PDAG, algorithm: str = "auto") -> PDAG:
    """A consistent extension: a DAG with the graph's skeleton, arcs and v-structures.

    Raises NotExtendableError if there is none, and GraphError if the graph is outside the
    algorithm's class. `auto` takes any graph, in O(Δm) time at worst and O(n + m) space.

    >>> extend(PDAG.from_edges(arcs=[("a", "b")], edges=[("b", "c")])).arcs
    [('a', 'b'), ('b', 'c')]

    Dor and Tarsi (1992), "A simple algorithm to construct a consistent extension of a
    partially oriented graph".
    """
    return answer(EXTENDERS, algorithm, graph)


def answer(solvers: dict[str, Solver], algorithm: str, graph: PDAG) -> PDAG:
    """Run one of the solvers on a user's graph."""
    solver = choose(solvers, algorithm)
    require_class(graph, solver.accepts, algorithm)
    result = solver.run(graph).graph
    if result is None:
        raise NotExtendableError(graph)
    return result
