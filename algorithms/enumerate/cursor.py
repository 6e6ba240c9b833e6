"""What an enumerator looks like from outside: a kernel that can be stopped and resumed."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pdagbench.algorithms.graph.layout import Array
from pdagbench.algorithms.graph.pdag import PDAG

# A kernel returns after about this many steps, which lets Python see Ctrl-C.
STEPS_PER_CALL = 5_000_000


class Cursor:
    """A place in the list of a graph's extensions. Without a kernel, the list is empty.

    `advance(state, out)` returns the rows written, whether the list has ended, and its steps.
    """

    def __init__(
        self,
        steps: int,
        advance: Callable[[Any, Array], tuple[int, bool, int]] | None = None,
        state: Any = None,
    ) -> None:
        self.steps = steps
        self._advance = advance
        self._state = state

    def fill(self, out: Array) -> int:
        """Write the next DAGs into `out`, and return how many: at least one, or 0 at the end.

        `out` is a C-contiguous bool array with a column for each of the graph's `edges`.
        """
        count = 0
        while self._advance and not count and len(out):
            count, ended, steps = self._advance(self._state, out)
            self.steps += steps
            if ended:
                self._advance = self._state = None
        return count


@dataclass(frozen=True)
class Enumerator:
    summary: str
    accepts: str  # "any", or a key of `classes.CLASSES`
    start: Callable[[PDAG], Cursor]
