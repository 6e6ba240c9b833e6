"""Measures the cells of a selection that a run folder does not hold yet."""

import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from pdagbench.algorithms.errors import InputError
from pdagbench.datasets.manifest import Instance
from pdagbench.datasets.progress import Progress
from pdagbench.harness.entrants.entry import Entry
from pdagbench.harness.execution import machine
from pdagbench.harness.execution.cell import Measured
from pdagbench.harness.execution.identity import Used
from pdagbench.harness.execution.processes import Identities, compiling_meanwhile, identify
from pdagbench.harness.execution.scheduler import Scheduler
from pdagbench.harness.execution.worker import Confinement, Job, Notice, ends
from pdagbench.harness.provenance import describe_run, edited
from pdagbench.harness.runs.about import About, Entrant, Settings
from pdagbench.harness.runs.conditions import differences, same_data
from pdagbench.harness.runs.ledger import Ledger, open_ledger
from pdagbench.harness.runs.pyperf_files import write_pyperf
from pdagbench.harness.runs.rows import Row
from pdagbench.harness.runs.run import Run, read_run, write_about
from pdagbench.harness.selection import Selection
from pdagbench.harness.summary import Summary

type Cells = set[tuple[str, str]]


def bench(
    selection: Selection,
    out: Path,
    timeout: float = Settings.timeout_s,
    memory: int = Settings.memory_bytes,
    jobs: int | None = None,
    again: bool = False,
) -> Summary:
    """Bring the run in `out` up to date or, with `again`, measure all selected cells anew.

    Without `jobs`: as many as the run has, or one if it is new.
    """
    begin = time.perf_counter()
    if jobs and jobs > len(machine.cores()):
        raise InputError(f"{jobs} jobs need as many cores, and there are {len(machine.cores())}")
    if out.resolve().is_relative_to(selection.folder.resolve()):
        raise InputError(
            f"{out} is inside {selection.folder}, where its files would pass for graphs"
        )
    entries = selection.entries()
    identities = identify(entries, timeout)
    with compiling_meanwhile(entries, timeout):
        instances = selection.instances()
    cells = _cells(instances, identities.entrants)
    if not cells and not selection.shard:
        raise InputError("none of these algorithms accepts any of these instances")
    with open_ledger(out) as ledger:
        old = ledger.read()
        about = _describe(identities, Settings(timeout, memory, jobs or 1), None if jobs else old)
        run = _continue(ledger, old, Run([], instances, about), entries, cells if again else set())
        missing = cells - {row.cell for row in run.rows}
        command = run.about.enter(selection.describe(list(identities.entrants)))
        command.finished = not missing
        ledger.describe(run)
        todo = _jobs(selection, instances, entries, missing)
        measured_s = _record(todo, run, ledger, identities) if todo else 0.0
        command.finished = True
        write_about(run.about, out)
        run = read_run(out)
        write_pyperf(run, out)
    return Summary(
        [row for row in run.rows if row.cell in cells],
        run.about.algorithms,
        new=len(missing),
        measured_s=measured_s / about.settings.jobs,
        wall_s=time.perf_counter() - begin,
    )


def measure(selection: Selection, timeout: float) -> tuple[list[Instance], list[Row]]:
    """Measure all cells of the selection, with no limit of memory, and store nothing."""
    entries = selection.entries()
    identities, instances = identify(entries, timeout), selection.instances()
    jobs = _jobs(selection, instances, entries, _cells(instances, identities.entrants))
    with closing(Scheduler([Confinement(timeout)], identities).run(jobs)) as events:
        return instances, [e.row for e in _without_notices(events) if isinstance(e, Measured)]


def _cells(instances: list[Instance], entrants: Mapping[str, Entrant]) -> Cells:
    return {(i.name, name) for i in instances for name, e in entrants.items() if e.applies_to(i)}


def _describe(identities: Identities, settings: Settings, resumed: Run | None) -> About:
    """With the jobs of the resumed run, if those are all that would set it aside."""
    if resumed and 1 < (jobs := resumed.about.settings.jobs) <= len(machine.cores()):
        about = describe_run(identities, replace(settings, jobs=jobs))
        if not differences(resumed.about, about):
            _say(f"Going on with {jobs} jobs, as this run began.")
            return about
    return describe_run(identities, settings)


def _continue(ledger: Ledger, old: Run | None, new: Run, entries: list[Entry], again: Cells) -> Run:
    """Join `new` with what can stay of `old`. If any row cannot, `old` is kept as a whole."""
    reasons = differences(old.about, new.about) if old else {}
    if old is None or reasons:
        if old and old.rows:
            why = "; ".join(f"{words} ({particulars})" for words, particulars in reasons.items())
            _say(f"Starting afresh: the run in {ledger.folder} was measured with {why}.")
            _say(f"It is now in {ledger.keep_copy()}.")
        ledger.replace_rows([])
        return new
    instances = {instance.name: instance for instance in old.instances}
    graphs = {i.name for i in new.instances if not same_data(instances.get(i.name, i), i)}
    graphs |= {row.instance for row in old.rows} - instances.keys()  # their data is unknown
    algorithms = edited(entries, old.about, new.about)
    algorithms |= {row.algorithm for row in old.rows} - old.about.algorithms.keys()
    rows = [r for r in old.rows if r.instance not in graphs and r.algorithm not in algorithms]
    if len(rows) < len(old.rows):
        changed = sorted(algorithms) + sorted(graphs)
        more = f" and {len(changed) - 3:,} more" if len(changed) > 3 else ""
        _say(f"Changed since they were measured: {', '.join(changed[:3])}{more}.")
    rows = [row for row in rows if row.cell not in again]
    if stale := len(old.rows) - len(rows):
        _say(f"Dropping {stale:,} rows; the run as it was is in {ledger.keep_copy()}.")
        ledger.replace_rows(rows)
        for command in old.about.selections:
            command.finished &= not graphs and algorithms.isdisjoint(command.algorithms)
    for name in (old.about.algorithms.keys() & new.about.algorithms.keys()) - algorithms:
        new.about.algorithms[name].files |= old.about.algorithms[name].files
    instances |= {instance.name: instance for instance in new.instances}
    about = replace(old.about, algorithms=old.about.algorithms | new.about.algorithms)
    return Run(rows, list(instances.values()), about)


def _jobs(
    selection: Selection, instances: list[Instance], entries: list[Entry], cells: Cells
) -> list[Job]:
    folder, named = selection.folder.resolve(), {entry.name: entry for entry in entries}
    return [
        Job(folder, instance, selection.format, own)
        for instance in instances
        if (own := tuple(entry for name, entry in named.items() if (instance.name, name) in cells))
    ]


def _record(jobs: list[Job], run: Run, ledger: Ledger, identities: Identities) -> float:
    """Append a row for each cell, and return the seconds that their measurements took."""
    if not machine.can_confine():
        _say("This system can neither pin workers nor limit their memory; going on without.")
    scheduler = Scheduler(_confinements(run.about), identities)
    instances = {instance.name: instance for instance in run.instances}
    for row in run.rows:
        scheduler.remember(instances[row.instance], row)
    seconds, total, described = 0.0, sum(len(job.entries) for job in jobs), True
    pause = 0.5 if sys.stderr.isatty() else 30  # a log file should stay readable
    with (
        ledger.appending(run.rows) as append,
        Progress(
            total=total, unit="cell", mininterval=pause, maxinterval=pause, smoothing=0
        ) as bar,
        closing(scheduler.run(jobs)) as events,
    ):
        for event in _without_notices(events):
            if isinstance(event, Used):  # the scheduler has added it to the entrant's files
                described = False
                continue
            if not described:
                write_about(run.about, ledger.folder)
                described = True
            row = event.row
            append(row)
            seconds += event.seconds
            if ends(row):
                _say(f"{row.status}: {row.algorithm} on {row.instance}: {row.detail}")
            bar.update()
    return seconds


def _without_notices(events: Iterator[Measured | Notice | Used]) -> Iterator[Measured | Used]:
    for event in events:
        if isinstance(event, Notice):
            _say(event.text)
        else:
            yield event


def _confinements(about: About) -> list[Confinement]:
    limits = about.limits
    return [
        Confinement(
            about.settings.timeout_s, limits.worker_memory_bytes, core if limits.pinned else None
        )
        for core in machine.cores()[: about.settings.jobs]
    ]


def _say(text: str) -> None:
    Progress.write(text, file=sys.stderr)
