"""Direct each edge that has the same direction in all extensions."""

from functools import cached_property
from typing import Any

import numpy as np

from pdagbench.algorithms.dispatch import meek_closure
from pdagbench.algorithms.errors import InvalidExtensionError
from pdagbench.algorithms.graph.pdag import PDAG, require_graph
from pdagbench.algorithms.registry import CLOSURES
from pdagbench.harness.kinds import TaskName
from pdagbench.harness.tasks.directions import signs
from pdagbench.harness.tasks.solvers import from_solver
from pdagbench.harness.tasks.task import Referee, Task

# No short certificate shows that a closure lacks nothing. So each is compared with two methods that
# work differently, and neither of the two is only compared with itself.
_REFERENCES = ("auto", "rules")


class Closing(Referee):
    """The result is a PDAG."""

    def parse(self, lines: list[str]) -> PDAG:
        edges, line = self.graph.edge_array(), signs(lines, self.graph.n_edges, "><-")[0]
        arcs = self.graph.arc_array(), edges[line == ord(">")], edges[line == ord("<"), ::-1]
        return PDAG.from_arrays(self.graph.vertices, np.vstack(arcs), edges[line == ord("-")])

    def check(self, result: Any) -> bool:
        require_graph(result)
        if self.stuck is not None:
            raise InvalidExtensionError("it gave a closure, but the graph has no extension")
        for name, closure in self._closures.items():
            if result != closure:
                raise InvalidExtensionError(f"the closure differs from that of closure-{name}")
        return True

    @cached_property
    def _closures(self) -> dict[str, PDAG]:
        return {name: meek_closure(self.graph, name) for name in _REFERENCES}


TASK = Task(
    referee=Closing,
    built_in={f"closure-{name}": from_solver(s, TaskName.CLOSURE) for name, s in CLOSURES.items()},
    heading="Closures (without `closure-` in `pdagbench meek`)",
    title="Meek closure",
    ours="closure-auto",
)
