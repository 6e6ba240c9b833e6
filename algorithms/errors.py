"""The three ways in which a call can fail."""

from collections.abc import Hashable
from functools import cached_property
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pdagbench.algorithms.graph import PDAG


class GraphError(ValueError):
    """The input is malformed, too large, or outside the class that an algorithm accepts."""


class InvalidExtensionError(ValueError):
    """A claimed answer is wrong. The message names the fault."""


class NotExtendableError(ValueError):
    """No DAG has the skeleton, the arcs and the v-structures of the graph.

    Raise it with the graph, and it explains itself. The explanation is worked out only when
    the message or the witness is read.
    """

    @cached_property
    def _obstruction(self) -> "PDAG | None":
        # Imported here because both modules raise the errors above.
        from pdagbench.algorithms.graph import PDAG
        from pdagbench.algorithms.witness import obstruction

        graph = self.args[0] if self.args else None
        return obstruction(graph) if isinstance(graph, PDAG) else None

    @property
    def witness(self) -> tuple[Hashable, ...]:
        """Vertices whose induced subgraph has no extension; up to 100, none can be dropped."""
        return () if self._obstruction is None else tuple(self._obstruction.vertices)

    def __str__(self) -> str:
        from pdagbench.algorithms.explanation import explain

        if self._obstruction is None:
            return super().__str__() or "no consistent extension"
        return f"no consistent extension: {explain(self._obstruction)}"
