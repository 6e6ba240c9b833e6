"""Hands jobs to the workers, and replaces a worker after any fault."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass
from multiprocessing.connection import wait

from pdagbench.algorithms.errors import GraphError
from pdagbench.datasets.manifest import Instance
from pdagbench.harness.entrants import registry
from pdagbench.harness.execution.cell import Measured
from pdagbench.harness.execution.deadline import Phase
from pdagbench.harness.execution.processes import POLL_S, Worker
from pdagbench.harness.execution.worker import Confinement, Job, Notice
from pdagbench.harness.runs.rows import Row


@dataclass
class _Seat:
    confinement: Confinement
    worker: Worker | None = None
    job: Job | None = None  # what is left of it

    def vacate(self) -> None:
        if self.worker:
            self.worker.stop()
        self.worker = None


class Scheduler:
    """Runs jobs in order, but a series from small to large and one instance of it at a time."""

    def __init__(
        self, confinements: Sequence[Confinement], before_start: Callable[[], None] = lambda: None
    ) -> None:
        self._seats = [_Seat(confinement) for confinement in confinements]
        self._before_start = before_start
        self._waiting: list[Job] = []
        self._given_up: dict[tuple[str, str], tuple[Instance, str]] = {}

    def remember(self, instance: Instance, row: Row) -> None:
        """Take note of a result, since running out of time or memory ends a series."""
        if instance.series and row.status in ("timeout", "memory"):
            key = instance.series, row.algorithm
            if key not in self._given_up or instance.vertices < self._given_up[key][0].vertices:
                self._given_up[key] = instance, row.status

    def run(self, jobs: Iterable[Job]) -> Generator[Measured | Notice, None, None]:
        """Yield each cell's result as it comes. Closing the iterator stops the workers."""
        self._waiting = sorted(
            jobs, key=lambda job: job.instance.vertices * bool(job.instance.series)
        )
        try:
            while self._waiting or any(seat.job for seat in self._seats):
                for seat in self._seats:
                    yield from self._assign(seat)
                if busy := [seat for seat in self._seats if seat.job]:
                    wait([seat.worker.connection for seat in busy if seat.worker], POLL_S)
                for seat in busy:
                    yield from self._collect(seat)
        finally:
            for seat in self._seats:
                seat.vacate()

    def _assign(self, seat: _Seat) -> Iterator[Measured]:
        while seat.job is None and (job := self._next_job()):
            reasons = {spec: self._reason_to_skip(job.instance, spec) for spec in job.specs}
            for spec, reason in reasons.items():
                if reason:
                    yield Measured(job.row(spec, "skipped", reason))
            if specs := tuple(spec for spec, reason in reasons.items() if not reason):
                if seat.worker is None or seat.worker.is_lost():
                    seat.vacate()
                    self._before_start()
                    seat.worker = Worker(seat.confinement)
                seat.job = job._replace(specs=specs)
                seat.worker.ask(seat.job)

    def _next_job(self) -> Job | None:
        busy = {seat.job.instance.series for seat in self._seats if seat.job} - {""}
        for i, job in enumerate(self._waiting):
            if job.instance.series not in busy:
                return self._waiting.pop(i)
        return None

    def _reason_to_skip(self, instance: Instance, spec: str) -> str | None:
        algorithm = registry.find(spec)
        smaller, status = self._given_up.get((instance.series, algorithm.name), (instance, ""))
        if smaller.vertices < instance.vertices:
            return f"{'timed out' if status == 'timeout' else 'out of memory'} on {smaller.name}"
        return algorithm.decline(instance)

    def _collect(self, seat: _Seat) -> Iterator[Measured | Notice]:
        worker, job = seat.worker, seat.job
        assert worker and job
        lost = worker.is_lost()  # asked first: what it sent before is then sure to be there
        reply = worker.receive()
        if reply is None and lost:
            reply = worker.blame(job.row(job.specs[0], "crash"))
            if worker.deadline.phase == Phase.STARTING:
                raise GraphError(f"a worker failed: {reply.row.detail}")
        if isinstance(reply, Measured):
            self.remember(job.instance, reply.row)
            seat.job = job._replace(specs=job.specs[1:]) if job.specs[1:] else None
            if reply.row.status != "ok":
                seat.vacate()
                self._waiting[:0] = [seat.job] if seat.job else []
                seat.job = None
        if isinstance(reply, Measured | Notice):
            yield reply
