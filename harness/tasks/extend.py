"""Find one consistent extension, or that there is none."""

from typing import Any

from pdagbench.algorithms.graph.pdag import PDAG, require_graph
from pdagbench.algorithms.registry import EXTENDERS
from pdagbench.algorithms.verify.checker import check
from pdagbench.harness.kinds import TaskName
from pdagbench.harness.tasks.directions import from_lines
from pdagbench.harness.tasks.solvers import from_solver
from pdagbench.harness.tasks.task import Referee, Task


class Extending(Referee):
    """The result is a DAG. One that equals the last is not checked again."""

    _passed: PDAG | None = None

    def parse(self, lines: list[str]) -> PDAG:
        return self.graph.oriented(from_lines(lines, self.graph.n_edges)[0])

    def check(self, result: Any) -> bool:
        require_graph(result)
        if result != self._passed:
            check(self.graph, result)
            self._passed = result
        return True


TASK = Task(
    referee=Extending,
    built_in={name: from_solver(solver, TaskName.EXTEND) for name, solver in EXTENDERS.items()},
    heading="Extenders, and the graphs that they accept",
    title="Extension",
    ours="auto",
)
