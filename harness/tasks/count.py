"""Say exactly how many extensions there are."""

from decimal import Decimal
from functools import cached_property
from numbers import Integral
from typing import Any

from pdagbench.algorithms.count.calls import count
from pdagbench.algorithms.errors import InvalidExtensionError
from pdagbench.harness.entrants.algorithm import Algorithm, Refusal
from pdagbench.harness.kinds import TaskName
from pdagbench.harness.tasks.recount import Recount
from pdagbench.harness.tasks.task import Outcome, Referee, Task


class Counting(Referee):
    """The result is an integer, and 0 means that there is no extension."""

    def parse(self, lines: list[str]) -> int:
        if len(lines) > 1 or not lines[0].isdecimal():
            raise InvalidExtensionError(f"expected one line of digits, not {lines[0][:60]!r}")
        return int(Decimal(lines[0]))  # `int` alone refuses a long text

    def check(self, result: Any) -> bool:
        if not isinstance(result, Integral) or isinstance(result, bool):
            raise InvalidExtensionError(f"expected an integer, got {type(result).__name__}")
        if result == 0:
            return self.verdict(Refusal())
        if (excess := int(result) - self._total) != 0:
            fault = f"{_short(abs(excess))} too {'high' if excess > 0 else 'low'}"
            raise InvalidExtensionError(f"there are {_short(self._total)}; its count is {fault}")
        return True

    def facts(self, outcome: Outcome) -> dict[str, Any]:
        return {"extensions": _short(self._total)}

    @cached_property
    def _total(self) -> int:
        return Recount(self.graph).total if self.stuck is None else 0


def _short(number: int) -> str:
    return f"{Decimal(number):.15g}"


TASK = Task(
    referee=Counting,
    built_in={
        "count-auto": Algorithm(
            count, task=TaskName.COUNT, summary="sums over a tree of cliques and separators"
        )
    },
    columns={"extensions": str},  # to 15 digits
    heading="Counters (`pdagbench count`)",
    title="Counting",
    ours="count-auto",
    caption="The time to find the exact number of extensions.",
)
