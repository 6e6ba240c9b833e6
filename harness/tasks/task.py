"""What a task consists of: a referee for each graph, algorithms, columns, and its report."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from pdagbench.algorithms.errors import InvalidExtensionError
from pdagbench.algorithms.graph.layout import Array
from pdagbench.algorithms.graph.pdag import PDAG
from pdagbench.algorithms.verify.checker import check_stuck
from pdagbench.algorithms.verify.witness import stuck_vertices
from pdagbench.datasets.manifest import Instance
from pdagbench.harness.entrants.algorithm import Algorithm, Call, Refusal


class Outcome(NamedTuple):
    """A cell whose results are right."""

    result: Any  # of the last measurement
    median_s: float
    timed: list[Any]  # what the timed call returned in each measurement
    fresh: Callable[[], Call] | None  # makes the call ready once more; None for a program


class Referee:
    """Says what is timed on one graph, and judges all results for it.

    Each "yes" and each "no" is proved, so the results that pass agree with each other. A task
    overrides `check`, and whatever else differs.
    """

    def __init__(self, graph: PDAG, limit: int = 1) -> None:
        self.graph, self.limit = graph, limit
        self._certificates: set[bytes] = set()

    def timed(self, run: Callable[..., Any]) -> Call:
        """The call to time, given an algorithm's `run` with its input and parameters."""
        return run

    def returned(self, timed: Any) -> Any:
        """What `finish` gets, given what the timed call returned."""
        return timed

    def steps(self, timed: Any) -> int | None:
        """The count of an algorithm that has no `steps` function."""
        return None

    def parse(self, lines: list[str]) -> Any:
        """The result in a program's answer of one line or more."""
        raise InvalidExtensionError("programs cannot do this task")

    def check(self, result: Any) -> bool:
        """Whether the result says that there is an extension. It is no `Refusal`."""
        raise NotImplementedError

    def verdict(self, result: Any) -> bool:
        """As `check`, for any result. Raises InvalidExtensionError, naming the fault."""
        if not isinstance(result, Refusal):
            return self.check(result)
        if self.stuck is None:
            raise InvalidExtensionError("it found no extension, but there is one")
        certificate = self.stuck if result.stuck is None else result.stuck
        if certificate.tobytes() not in self._certificates:
            check_stuck(self.graph, certificate)
            self._certificates.add(certificate.tobytes())
        return False

    def facts(self, outcome: Outcome) -> dict[str, Any]:
        """The values of the task's columns. None leaves one empty."""
        return {}

    @cached_property
    def stuck(self) -> Array | None:
        """Positions without a potential sink; None if the graph has an extension."""
        return stuck_vertices(self.graph)


class Measure(NamedTuple):
    column: str
    heading: str


@dataclass(frozen=True, kw_only=True)
class Task:
    referee: type[Referee]
    built_in: Mapping[str, Algorithm]
    limit: Callable[[Instance], int] = lambda instance: 1  # how many DAGs are asked for
    columns: Mapping[str, type] = field(default_factory=dict)  # each bool, int, float or str
    heading: str  # in `pdagbench list`

    # Its part of the report.
    title: str
    ours: str  # the built-in that peers are compared with
    measures: tuple[Measure, ...] = (Measure("median_s", "Time"),)  # seconds, drawn against size
    totals: tuple[Measure, ...] = ()  # added up for each algorithm
    per: str | None = None  # the column by which times are divided before they are compared
    caption: str = ""
