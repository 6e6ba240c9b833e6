"""The answer "there is no extension", which explains itself."""

from collections.abc import Hashable
from functools import cached_property

from pdagbench.algorithms.errors import NegativeAnswerError
from pdagbench.algorithms.graph.pdag import PDAG
from pdagbench.algorithms.verify.explanation import explain
from pdagbench.algorithms.verify.witness import obstruction


class NotExtendableError(NegativeAnswerError):
    """No DAG has the skeleton, the arcs and the v-structures of the graph.

    Raise it with the graph, and it explains itself. The explanation is worked out only when
    the message or the witness is read.
    """

    @cached_property
    def _obstruction(self) -> PDAG | None:
        graph = self.args[0] if self.args else None
        return obstruction(graph) if isinstance(graph, PDAG) else None

    @property
    def witness(self) -> tuple[Hashable, ...]:
        """Vertices whose induced subgraph has no extension; up to 100, none can be dropped."""
        return () if self._obstruction is None else tuple(self._obstruction.vertices)

    def __str__(self) -> str:
        if self._obstruction is None:
            return super().__str__() or "no consistent extension"
        return (
            f"no consistent extension: {explain(self._obstruction)}; `repair` finds the nearest DAG"
        )
