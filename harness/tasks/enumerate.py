"""List the first extensions, or all if they are few."""

import hashlib
import statistics
import time
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from pdagbench.algorithms.dispatch import extension_batches, extensions
from pdagbench.algorithms.enumerate.cursor import Cursor
from pdagbench.algorithms.errors import InvalidExtensionError
from pdagbench.algorithms.graph.layout import Array
from pdagbench.algorithms.graph.pdag import PDAG
from pdagbench.algorithms.registry import ENUMERATORS
from pdagbench.algorithms.verify.checker import check
from pdagbench.datasets.manifest import Instance
from pdagbench.harness.entrants.algorithm import ARC_LISTS, Algorithm, Call, Refusal
from pdagbench.harness.kinds import TaskName
from pdagbench.harness.tasks.directions import as_rows, from_arc_lists, from_lines, keys
from pdagbench.harness.tasks.task import Measure, Outcome, Referee, Task

MAX_DAGS = 1_000
MAX_DAGS_IF_LISTABLE = 200_000
_LISTABLE = "listable"  # the family that is there to be listed whole
_MAX_LIST_BYTES = 1 << 26
# Delays are the least of several passes, which removes interrupts; long ones need only one.
_DELAY_PASSES, _ENOUGH_DELAY_S = 3, 0.1
_REFERENCES = ("auto", "meek")  # two methods, since no short certificate shows a list to be whole


class Listing(NamedTuple):
    """What the timed call returns. It has no times if all DAGs came at once."""

    dags: Any
    steps: int | None = None
    first_s: float | None = None
    rest_s: float | None = None


class Enumerating(Referee):
    """`run` returns a Cursor, an iterator, or all DAGs at once; see `as_rows` for their forms.

    A list that is shorter than the limit must be the whole class.
    """

    def __init__(self, graph: PDAG, limit: int = MAX_DAGS) -> None:
        super().__init__(graph, limit)
        self._passed: set[bytes] = set()

    def timed(self, run: Callable[..., Any]) -> Call:
        return partial(_list, run, self.limit, self.graph.n_edges)

    def returned(self, timed: Listing) -> Any:
        return timed.dags

    def steps(self, timed: Listing) -> int | None:
        return timed.steps

    def parse(self, lines: list[str]) -> Array:
        return from_lines(lines, self.graph.n_edges)

    def check(self, result: Any) -> bool:
        rows = as_rows(self.graph, result)
        if not (listed := keys(rows)):
            return self.verdict(Refusal())
        if repeats := len(listed) - len(set(listed)):
            raise InvalidExtensionError(
                f"{repeats} of the {len(listed)} DAGs are repeats (each yielded array must be new)"
            )
        for i, key in enumerate(listed):
            if key not in self._passed:
                try:
                    check(self.graph, self.graph.oriented(rows[i]))
                except InvalidExtensionError as fault:
                    raise InvalidExtensionError(f"DAG {i + 1}: {fault}") from None
                self._passed.add(key)
        if len(listed) < self.limit:
            for name, others in self._lists.items():
                if missing := len(others.difference(listed)):
                    raise InvalidExtensionError(f"it misses {missing} DAGs that enum-{name} lists")
        return True

    def facts(self, outcome: Outcome) -> dict[str, Any]:
        if isinstance(outcome.result, Refusal):
            return {"dags": 0}
        listed = keys(as_rows(self.graph, outcome.result))
        facts: dict[str, Any] = {"dags": len(listed)}
        if 0 < len(listed) < self.limit:
            facts["digest"] = hashlib.sha256(b"".join(sorted(listed))).hexdigest()[:12]
        return facts | (self._delays(outcome, len(listed)) if listed else {})

    def _delays(self, outcome: Outcome, dags: int) -> dict[str, float]:
        if outcome.fresh is None or outcome.timed[0].first_s is None:
            return {"first_s": outcome.median_s, "mean_delay_s": outcome.median_s / dags}
        # Their clock runs on while the processor is lost, and that of the measurements does not.
        share = statistics.median(t.first_s / (t.first_s + t.rest_s) for t in outcome.timed)
        first, rest = share * outcome.median_s, (1 - share) * outcome.median_s
        if dags == 1:
            return {"first_s": first}
        passes = 1 if rest > _ENOUGH_DELAY_S else _DELAY_PASSES
        gaps = [self._gaps(outcome.fresh()(), min(dags, MAX_DAGS)) for _ in range(passes)]
        worst = float(np.min(gaps, axis=0).max())
        return {"first_s": first, "mean_delay_s": rest / (dags - 1), "worst_delay_s": worst}

    def _gaps(self, source: Any, count: int) -> Array:
        """The times between the first DAGs, asked for one at a time."""
        step: Call = partial(next, source, None)
        if isinstance(source, Cursor):
            step = partial(source.fill, np.empty((1, self.graph.n_edges), np.bool_))
        moments = []
        for _ in range(count):
            step()
            moments.append(time.perf_counter())
        return np.diff(moments)

    @cached_property
    def _lists(self) -> dict[str, set[bytes]]:
        lists = {
            name: _list(partial(extension_batches, self.graph, name), self.limit, 0).dags
            for name in _REFERENCES
        }
        return {name: set(keys(as_rows(self.graph, dags))) for name, dags in lists.items()}


def _list(start: Call, limit: int, width: int) -> Listing:
    begin = time.perf_counter()
    source = start()
    if isinstance(source, Cursor):
        rows = np.empty((limit, width), np.bool_)
        count = source.fill(rows[:1])
        middle = time.perf_counter()
        while more := source.fill(rows[count:]):
            count += more
        return Listing(rows[:count], source.steps, middle - begin, time.perf_counter() - middle)
    if not isinstance(source, Iterator):
        return Listing(source)
    dags = list(islice(source, 1))
    middle = time.perf_counter()
    if dags and getattr(dags[0], "ndim", 1) == 2:  # batches
        count = len(dags[0])
        while count < limit and (batch := next(source, None)) is not None:
            dags.append(batch)
            count += len(batch)
    else:
        dags += islice(source, limit - 1)
    return Listing(dags, None, middle - begin, time.perf_counter() - middle)


def _limit(instance: Instance) -> int:
    wanted = MAX_DAGS_IF_LISTABLE if instance.family == _LISTABLE else MAX_DAGS
    return max(2, min(wanted, _MAX_LIST_BYTES // max(instance.undirected_edges, 1)))


def too_many_to_list(instance: Instance) -> str | None:
    """One that cannot stop after the first DAGs would only run out of memory."""
    few = instance.undirected_edges < MAX_DAGS_IF_LISTABLE.bit_length()
    if few or instance.family == _LISTABLE:
        return None
    return "it lists only whole classes, and this one is not known to be small"


_BUILT_IN = {
    f"enum-{name}": Algorithm(
        e.start, task=TaskName.ENUMERATE, accepts=e.accepts, summary=e.summary
    )
    for name, e in ENUMERATORS.items()
}
_BUILT_IN["enum-auto-arcs"] = Algorithm(
    lambda graph: [dag.arcs for dag in extensions(graph)],
    finish=partial(from_arc_lists, named=True),
    task=TaskName.ENUMERATE,
    returns=ARC_LISTS,
    decline=too_many_to_list,
    summary="enum-auto, ending with the whole class as lists of arcs; only to compare with peers",
)

TASK = Task(
    referee=Enumerating,
    built_in=_BUILT_IN,
    limit=_limit,
    columns={
        "dags": int,
        "first_s": float,
        "mean_delay_s": float,
        "worst_delay_s": float,
        "digest": str,  # of the set of DAGs, if that is the whole class
    },
    heading="Enumerators (without `enum-` in `pdagbench enumerate`)",
    title="Enumeration",
    ours="enum-auto",
    measures=(
        Measure("first_s", "First DAG"),
        Measure("mean_delay_s", "Mean delay"),
        Measure("worst_delay_s", "Worst delay"),
    ),
    per="dags",
    caption="The delay is the time from one DAG to the next, over the DAGs that were listed. Its"
    " bounds are O(Δm³) for meek, O(nm) for source, which takes only CPDAGs, and O(n + m) for"
    " auto.",
)
