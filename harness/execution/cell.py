"""Measures and judges the algorithms on one instance, each a cell of the results."""

import statistics
import traceback
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pdagbench.algorithms.errors import GraphError, InvalidExtensionError
from pdagbench.algorithms.graph.pdag import PDAG
from pdagbench.datasets.manifest import Instance
from pdagbench.harness.entrants.registry import BUILT_IN, Algorithm
from pdagbench.harness.execution import timing
from pdagbench.harness.execution.deadline import Deadline, Phase
from pdagbench.harness.execution.timing import Call, Sample
from pdagbench.harness.runs.rows import Row
from pdagbench.harness.tasks.judging import Judge, digest, verdict
from pdagbench.harness.tasks.trial import MAX_DAGS, Trial, dag_limit

_MAX_DETAIL = 300
# Delays are the least of several passes, which removes interrupts; long ones need only one.
_DELAY_PASSES, _ENOUGH_DELAY_S = 3, 0.1


class Measured(NamedTuple):
    row: Row
    seconds: float = 0.0  # spent in the measurements, or in a call that timed out


class _TooSlowError(Exception):
    """A call ended after its limit, but before the parent had noticed."""


class Cells:
    """The cells of one instance. `warm` names the algorithms that this process has run."""

    def __init__(self, instance: Instance, graph: PDAG, deadline: Deadline, warm: set[str]) -> None:
        self._instance, self._graph, self._deadline, self._warm = instance, graph, deadline, warm
        self._limit = dag_limit(instance)
        self._judge = Judge(graph, instance.extendable, self._limit)

    def measure(self, algorithm: Algorithm) -> Measured:
        """Whatever the algorithm raises becomes the status of its row."""
        row = Row(self._instance.name, algorithm.name, "ok", task=algorithm.task)
        try:
            return self._measure(Trial(algorithm, self._graph, self._limit), row)
        except _TooSlowError:
            return timed_out(row, self._deadline)
        except BaseException as error:
            return failed(row, error, self._deadline)

    def _measure(self, trial: Trial, row: Row) -> Measured:
        algorithm, deadline = trial.algorithm, self._deadline
        if algorithm.name in BUILT_IN and algorithm.name not in self._warm:
            deadline.enter(Phase.COMPILING)
            Trial(algorithm, PDAG.from_arrays(1)).calls(1)[0]()  # a graph that is in every class
            self._warm.add(algorithm.name)
        deadline.enter(Phase.PREPARING)
        excuse = partial(deadline.during, Phase.COMPILING)
        samples = timing.measure(trial.calls, self._take, algorithm.name in self._warm, excuse)
        self._warm.add(algorithm.name)
        seconds = sum(sample.seconds * sample.loops for sample in samples)
        deadline.enter(Phase.CHECKING)
        try:
            for sample in samples:
                answer = trial.answer(sample.returned)
                row = row._replace(extendable=verdict(answer))
                self._judge.check(algorithm.task, answer)
        except (GraphError, InvalidExtensionError) as fault:
            return Measured(row._replace(status="wrong", detail=_one_line(str(fault))), seconds)
        row = row._replace(steps=answer.steps).with_times(sample.seconds for sample in samples)
        if isinstance(answer.result, np.ndarray):
            whole = len(answer.result) < self._limit or not algorithm.lazy
            row = row._replace(dags=len(answer.result))
            row = row._replace(digest=digest(answer.result) if whole and row.dags else "")
            row = _with_delays(row, trial, samples)
        return Measured(row, seconds)

    def _take(self, calls: Sequence[Call]) -> Sample:
        with self._deadline.during(Phase.RUNNING):
            sample = timing.sample(calls)
            if sample.seconds > self._deadline.timeout:
                raise _TooSlowError
        return sample


def timed_out(row: Row, deadline: Deadline) -> Measured:
    detail = deadline.describe(f"no answer within {deadline.allowed:g} s")
    seconds = deadline.timeout if deadline.phase == Phase.RUNNING else 0.0
    return Measured(row._replace(status="timeout", detail=detail), seconds)


def failed(row: Row, error: BaseException, deadline: Deadline) -> Measured:
    status = "memory" if isinstance(error, MemoryError) else "crash"
    detail = deadline.describe(name_error(error))
    return Measured(row._replace(status=status, detail=detail))


def name_error(error: BaseException) -> str:
    """The error in one line, with the place where it was raised."""
    kind = "MemoryError" if isinstance(error, MemoryError) else type(error).__name__
    text = _one_line(f"{kind}: {error}").removesuffix(":")
    if isinstance(error, SyntaxError):  # its message has the place
        return text
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"{text} ({Path(frame.filename).name}:{frame.lineno})"


def _one_line(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= _MAX_DETAIL else f"{line[:_MAX_DETAIL]}..."


def _with_delays(row: Row, trial: Trial, samples: list[Sample]) -> Row:
    if not row.dags or row.median_s is None:
        return row
    if not trial.algorithm.lazy:  # all its DAGs come at once
        return row._replace(first_s=row.median_s, mean_delay_s=row.median_s / row.dags)
    row = row._replace(first_s=statistics.median(sample.returned.first_s for sample in samples))
    if not row.dags or row.dags == 1:
        return row
    rest = statistics.median(sample.returned.rest_s for sample in samples)
    passes = 1 if rest > _ENOUGH_DELAY_S else _DELAY_PASSES
    delays = np.min([trial.delays(min(row.dags, MAX_DAGS)) for _ in range(passes)], axis=0)
    return row._replace(mean_delay_s=rest / (row.dags - 1), worst_delay_s=float(delays.max()))
