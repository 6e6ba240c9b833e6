"""One algorithm on one graph: its measurements, and the result of each."""

import os
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from pdagbench.algorithms.graph.pdag import PDAG
from pdagbench.algorithms.verify.refusal import NotExtendableError
from pdagbench.harness.entrants.algorithm import Algorithm, Call, Refusal
from pdagbench.harness.entrants.program import Program
from pdagbench.harness.execution import timing, usage
from pdagbench.harness.execution.timing import Sample
from pdagbench.harness.kinds import TaskName
from pdagbench.harness.tasks import TASKS
from pdagbench.harness.tasks.task import Outcome, Referee

# A program's loops are chosen as if it reported at least this share of the time that it uses.
_LEAST_SHARE = 0.02
_QUIET_S, _QUIET_TRIES = 1e-4, 20


class FalseTimeError(Exception):
    """A program has reported a time that cannot be true."""


class Trial:
    """Of a Python function, which is timed from outside."""

    def __init__(self, algorithm: Algorithm, referee: Referee) -> None:
        self.algorithm, self.referee = algorithm, referee
        self.prepare_s: float | None = None  # of the last preparation
        self.pids = [os.getpid()]  # the processes that do the work
        self._prepared: Call | None = None

    def take(self, loops: int = 1) -> Sample:
        return self.ready(loops)()

    def ready(self, loops: int, anew: bool = False) -> Callable[[], Sample]:
        """Prepare a measurement. An earlier preparation serves again, unless `anew`."""
        if self.algorithm.consumes:
            calls = [self.referee.timed(self._prepare()) for _ in range(loops)]
        else:
            calls = [self.referee.timed(self._kept(anew))] * loops
        return partial(_sample, calls)

    def result(self, sample: Sample) -> Any:
        if isinstance(sample.returned, Refusal):
            return sample.returned
        returned, finish = self.referee.returned(sample.returned), self.algorithm.finish
        try:
            return finish(self.referee.graph, returned) if finish else returned
        except NotExtendableError:
            return Refusal()

    def steps(self, sample: Sample) -> Any:
        if isinstance(sample.returned, Refusal):
            return None
        if self.algorithm.steps:
            return self.algorithm.steps(self.referee.returned(sample.returned))
        return self.referee.steps(sample.returned)

    def outcome(self, result: Any, median_s: float, samples: list[Sample]) -> Outcome:
        fresh = self._prepare if self.algorithm.consumes else self._kept
        return Outcome(result, median_s, [sample.returned for sample in samples], fresh)

    def _kept(self, anew: bool = False) -> Call:
        if anew or self._prepared is None:
            self._prepared = None  # two of them may not fit the memory
            self._prepared = self._prepare()
        return self._prepared

    def _prepare(self) -> Call:
        ready, prepare = self.referee.graph, self.algorithm.prepare
        if prepare:
            sample = timing.sample([partial(prepare, ready)])
            if isinstance(sample.returned, Refusal):
                raise RuntimeError("prepare said 'no extension', which only run or finish may")
            ready, self.prepare_s = sample.returned, sample.seconds
        return partial(self.algorithm.run, ready, **self.algorithm.parameters)


class ProgramTrial(Trial):
    """Of a program, which loops and times itself."""

    def ready(self, loops: int, anew: bool = False) -> Callable[[], Sample]:
        if anew or self.prepare_s is None:
            assert self.algorithm.prepare and isinstance(self.algorithm.run, Program)
            begin = time.perf_counter()
            self.algorithm.prepare(self.referee.graph)
            self.prepare_s = time.perf_counter() - begin
            self.pids = usage.family(self.algorithm.run.pid)
        return partial(self._ask, loops)

    def result(self, sample: Sample) -> Any:
        if not sample.returned.seconds:
            raise FalseTimeError(f"it reported no time for {sample.loops:,} calls")
        return self.referee.parse(sample.returned.lines) if sample.returned.lines else Refusal()

    def steps(self, sample: Sample) -> Any:
        return sample.returned.steps

    def outcome(self, result: Any, median_s: float, samples: list[Sample]) -> Outcome:
        return Outcome(result, median_s, [sample.returned for sample in samples], None)

    def _ask(self, loops: int) -> Sample:
        before, begin = usage.usage_of(self.pids), time.perf_counter()
        reply = self.algorithm.run(loops, self.referee.limit)
        passed = time.perf_counter() - begin
        if reply.seconds > passed:
            raise FalseTimeError(f"it reported {reply.seconds:.3g} s, but {passed:.3g} s passed")
        # The system counts a thread's CPU time when that thread stops.
        for _ in range(_QUIET_TRIES):
            if not usage.any_runs(self.pids):
                break
            time.sleep(_QUIET_S)
        used = usage.usage_of(self.pids).since(before)
        least = _LEAST_SHARE * (used.cpu or passed) / loops
        return Sample.of(reply.seconds, used, loops, reply)._replace(least_s=least)


def make_trial(algorithm: Algorithm, referee: Referee) -> Trial:
    return (ProgramTrial if isinstance(algorithm.run, Program) else Trial)(algorithm, referee)


def open_trial(algorithm: Algorithm, graph: PDAG, limit: int = 1) -> Trial:
    """With a referee of its own. `limit` is how many DAGs are asked for."""
    return make_trial(algorithm, TASKS[TaskName(algorithm.task)].referee(graph, limit))


def _sample(calls: list[Call]) -> Sample:
    _RUNNING.append(calls)
    try:
        return timing.sample(calls)
    finally:
        _RUNNING.pop()


def _end_loops() -> None:
    """A forked child that returns from the timed call must not make the next one."""
    for calls in _RUNNING:
        calls.clear()


_RUNNING: list[list[Call]] = []
os.register_at_fork(after_in_child=_end_loops)
