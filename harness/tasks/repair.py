"""Find a DAG on the skeleton with few faults: reversed arcs and new v-structures."""

from typing import Any

import numpy as np

from pdagbench.algorithms.errors import InvalidExtensionError
from pdagbench.algorithms.graph.pdag import PDAG, reordered, skeleton_of
from pdagbench.algorithms.repair.calls import Repair, repair
from pdagbench.algorithms.verify.checker import check
from pdagbench.harness.entrants.algorithm import Algorithm, Refusal
from pdagbench.harness.kinds import TaskName
from pdagbench.harness.tasks.directions import from_lines
from pdagbench.harness.tasks.task import Measure, Outcome, Referee, Task


class Repairing(Referee):
    """The result is a DAG, or a `Repair`, whose claims are then checked too.

    Any DAG on the skeleton passes, and its faults are counted here. A lower bound has no short
    proof, so it fails only against a DAG that is known to be better.
    """

    _counted: tuple[PDAG, int] | None = None

    def parse(self, lines: list[str]) -> PDAG:
        pairs = np.vstack((self.graph.arc_array(), self.graph.edge_array()))
        forward = from_lines(lines, len(pairs))[0]
        arcs = np.vstack((pairs[forward], pairs[~forward, ::-1]))
        return PDAG.from_arrays(self.graph.vertices, arcs)

    def verdict(self, result: Any) -> bool:
        if isinstance(result, Refusal):
            raise InvalidExtensionError("it gave no DAG, but every skeleton has one")
        faults = self._faults(result)
        if isinstance(result, Repair):
            if result.faults != faults:
                raise InvalidExtensionError(f"it claims {result.faults} faults, and has {faults}")
            if result.lower_bound > (best := 0 if self.stuck is None else faults):
                raise InvalidExtensionError(
                    f"it claims that {result.lower_bound} faults are needed, but {best} will do"
                )
        return self.stuck is None

    def facts(self, outcome: Outcome) -> dict[str, Any]:
        result = outcome.result
        bound = result.lower_bound if isinstance(result, Repair) else None
        return {"faults": self._faults(result), "lower_bound": bound}

    def _faults(self, result: Any) -> int:
        dag = result.dag if isinstance(result, Repair) else result
        if not isinstance(dag, PDAG):
            raise InvalidExtensionError(f"expected a PDAG, got {type(dag).__name__}")
        if self._counted is None or self._counted[0] != dag:
            _check_is_dag_on_skeleton(self.graph, dag)
            self._counted = dag, count_faults(self.graph, reordered(dag, self.graph.vertices))
        return self._counted[1]


def count_faults(graph: PDAG, dag: PDAG) -> int:
    """From the definition, with none of `repair`'s code. The vertices are in the same order."""
    given, parents, near = ([set[int]() for _ in graph.vertices] for _ in range(3))
    for u, v in graph.arc_array().tolist():
        given[v].add(u)
    for u, v in dag.arc_array().tolist():
        parents[v].add(u)
        near[u].add(v)
        near[v].add(u)
    faults = 0
    for before, after in zip(given, parents, strict=True):
        faults += len(before - after)
        for u in after - before:
            after.remove(u)
            faults += len(after) - len(after & near[u])
    return faults


def _check_is_dag_on_skeleton(graph: PDAG, dag: PDAG) -> None:
    if skeleton_of(dag) != skeleton_of(graph):
        raise InvalidExtensionError("the result has other vertices or edges than the graph")
    check(dag, dag)


def _warmed(graph: PDAG) -> PDAG:
    """Only a graph with conflicts makes `repair` compile its kernels and load the solver."""
    knot = PDAG.from_arrays(6, edges=[(u, v) for u in range(3) for v in range(3, 6)])
    for seconds in 0, 1:
        repair(knot, seconds=seconds)
    return graph


TASK = Task(
    referee=Repairing,
    built_in={
        "repair-auto": Algorithm(
            repair,
            prepare=_warmed,
            task=TaskName.REPAIR,
            summary="The fewest faults, by an integer program for each conflict",
        )
    },
    columns={"faults": int, "lower_bound": int},
    heading="Repair",
    title="Repair",
    ours="repair-auto",
    totals=(Measure("faults", "Faults"),),
    caption="A fault is a reversed arc or a new v-structure. Fewer are better.",
)
