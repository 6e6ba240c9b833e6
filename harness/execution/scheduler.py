"""Hands jobs to the workers, and replaces a worker after any fault."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from multiprocessing.connection import wait

from pdagbench.algorithms.errors import InputError, MachineError
from pdagbench.datasets.manifest import Instance
from pdagbench.harness.entrants.entry import Entry
from pdagbench.harness.execution.cell import Measured
from pdagbench.harness.execution.deadline import Phase
from pdagbench.harness.execution.identity import Identity, Used
from pdagbench.harness.execution.processes import POLL_S, Identities, Worker
from pdagbench.harness.execution.worker import Confinement, Job, Notice, ends
from pdagbench.harness.kinds import Origin, Status
from pdagbench.harness.runs.rows import Row

type Event = Measured | Notice | Used


@dataclass
class _Seat:
    confinement: Confinement
    worker: Worker | None = None
    tenant: str = ""  # whose code the worker has loaded
    job: Job | None = None  # what is left of it

    def vacate(self) -> None:
        if self.worker:
            self.worker.stop()
        self.worker = None


class Scheduler:
    """Runs jobs in order, but a series from small to large and one instance of it at a time.

    The built-in algorithms share their workers and go first. Each other one has workers of its
    own, so that it meets no other's modules.
    """

    def __init__(self, confinements: Sequence[Confinement], identities: Identities) -> None:
        self._seats = [_Seat(confinement) for confinement in confinements]
        self._identities = identities
        self._waiting: list[Job] = []
        self._given_up: dict[tuple[str, str], tuple[Instance, Status]] = {}
        self._retried: set[tuple[str, str]] = set()

    def remember(self, instance: Instance, row: Row) -> None:
        """Take note of a result, since running out of time or memory ends a series."""
        if instance.series and row.status in (Status.TIMEOUT, Status.MEMORY):
            key = instance.series, row.algorithm
            if key not in self._given_up or instance.vertices < self._given_up[key][0].vertices:
                self._given_up[key] = instance, row.status

    def run(self, jobs: Iterable[Job]) -> Generator[Event]:
        """Yield each cell's result as it comes. Closing the iterator stops the workers."""
        self._waiting = [
            job._replace(entries=tuple(entries))
            for job in jobs
            for _, entries in groupby(sorted(job.entries, key=self._tenant), self._tenant)
        ]
        self._waiting.sort(key=lambda job: job.instance.vertices * bool(job.instance.series))
        self._waiting.sort(key=lambda job: self._tenant(job.entries[0]))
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

    def _tenant(self, entry: Entry) -> str:
        return "" if self._identities.entrants[entry.name].origin == Origin.BUILT_IN else entry.name

    def _row(self, job: Job, entry: Entry, status: Status, detail: str = "") -> Row:
        task = self._identities.entrants[entry.name].task
        return Row(job.instance.name, entry.name, status, detail=detail, task=task)

    def _assign(self, seat: _Seat) -> Iterator[Measured]:
        while seat.job is None and (job := self._next_job()):
            reasons = {entry: self._reason_to_skip(job.instance, entry) for entry in job.entries}
            for entry, reason in reasons.items():
                if reason:
                    yield Measured(self._row(job, entry, Status.SKIPPED, reason))
            if entries := tuple(entry for entry, reason in reasons.items() if not reason):
                tenant = self._tenant(entries[0])
                if seat.worker is None or seat.worker.is_lost() or seat.tenant != tenant:
                    seat.vacate()
                    seat.worker, seat.tenant = Worker(seat.confinement), tenant
                seat.job = job._replace(entries=entries)
                seat.worker.ask(seat.job)

    def _next_job(self) -> Job | None:
        busy = {(seat.job.instance.series, seat.tenant) for seat in self._seats if seat.job}
        for i, job in enumerate(self._waiting):
            series = job.instance.series
            if not series or (series, self._tenant(job.entries[0])) not in busy:
                return self._waiting.pop(i)
        return None

    def _reason_to_skip(self, instance: Instance, entry: Entry) -> str | None:
        smaller, status = self._given_up.get((instance.series, entry.name), (instance, None))
        if smaller.vertices >= instance.vertices:
            return None
        return f"{'timed out' if status == Status.TIMEOUT else 'out of memory'} on {smaller.name}"

    def _collect(self, seat: _Seat) -> Iterator[Event]:
        worker, job = seat.worker, seat.job
        assert worker and job
        lost = worker.is_lost()  # asked first: what it sent before is then sure to be there
        reply = worker.receive()
        if reply is None and lost:
            reply = worker.blame(self._row(job, job.entries[0], Status.CRASH))
            if worker.deadline.phase in (Phase.IDLE, Phase.STARTING) and not self._retries(reply):
                raise MachineError(f"a worker failed: {reply.row.detail}")
        if isinstance(reply, Identity | Used):
            self._require_unchanged(reply)
        if isinstance(reply, Notice | Used):
            yield reply
        if isinstance(reply, Measured):
            if self._retries(reply):
                self._retried.add(reply.row.cell)
                yield Notice(
                    f"{reply.row.detail}: trying {' on '.join(reply.row.cell[::-1])} again."
                )
            else:
                self.remember(job.instance, reply.row)
                seat.job = job._replace(entries=job.entries[1:]) if job.entries[1:] else None
                yield reply
            if ends(reply.row):
                seat.vacate()
                self._waiting[:0] = [seat.job] if seat.job else []
                seat.job = None

    def _retries(self, measured: Measured) -> bool:
        return measured.doubtful and measured.row.cell not in self._retried

    def _require_unchanged(self, news: Identity | Used) -> None:
        """A new worker has loaded the files as they are now."""
        known = self._identities.entrants[news.name]
        if isinstance(news, Used):
            same = known.files.setdefault(news.file, news.digest) == news.digest
        else:
            same = news.shared == self._identities.shared and known.has_code_of(news.entrant)
        if not same:
            raise InputError(f"the code of {news.name} changed during the run; start it again")
