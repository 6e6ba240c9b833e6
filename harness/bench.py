"""Measures the cells of a selection that a run folder does not hold yet."""

import sys
import time
from collections.abc import Mapping
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from pdagbench.algorithms.errors import GraphError
from pdagbench.datasets.manifest import Instance
from pdagbench.datasets.progress import Progress
from pdagbench.harness.entrants.registry import Algorithm
from pdagbench.harness.execution import machine
from pdagbench.harness.execution.scheduler import Scheduler
from pdagbench.harness.execution.worker import Confinement, Job, Notice
from pdagbench.harness.runs.ledger import Ledger, open_ledger
from pdagbench.harness.runs.provenance import Code, Settings, describe_run, differences, same_data
from pdagbench.harness.runs.pyperf_files import write_pyperf
from pdagbench.harness.runs.run import Run, read_run
from pdagbench.harness.selection import Selection
from pdagbench.harness.summary import Summary


def bench(
    selection: Selection,
    out: Path,
    timeout: float = Settings.timeout_s,
    memory: int = Settings.memory_bytes,
    jobs: int | None = None,
) -> Summary:
    """Bring the run in `out` up to date. Without `jobs`: as many as it has, or one if it is new."""
    begin = time.perf_counter()
    if jobs and jobs > len(machine.cores()):
        raise GraphError(f"{jobs} jobs need as many cores, and there are {len(machine.cores())}")
    if out.resolve().is_relative_to(selection.folder.resolve()):
        raise GraphError(
            f"{out} is inside {selection.folder}, where its files would pass for graphs"
        )
    algorithms = selection.algorithms()
    code = Code(algorithms, timeout)
    instances = selection.instances()
    cells = {(i.name, a.name) for i in instances for a in algorithms.values() if a.applies_to(i)}
    if not cells and not selection.shard:
        raise GraphError("none of these algorithms accepts any of these instances")
    with open_ledger(out) as ledger:
        old = ledger.read()
        about = _describe(code, Settings(timeout, memory, jobs or 1), None if jobs else old)
        run = _continue(ledger, old, Run([], instances, about))
        missing = _missing(run, selection, instances, algorithms)
        entry = _enter(run, selection.describe(list(code.algorithms)))
        entry["finished"] = not missing
        ledger.describe(run)
        measured_s = _measure(missing, run, ledger, code) if missing else 0.0
        entry["finished"] = True
        ledger.describe(run)
        run = read_run(out)
        write_pyperf(run, out)
    return Summary(
        [row for row in run.rows if row.cell in cells],
        new=sum(len(job.specs) for job in missing),
        measured_s=measured_s / about["settings"]["jobs"],
        wall_s=time.perf_counter() - begin,
    )


def _describe(code: Code, settings: Settings, resumed: Run | None) -> dict[str, Any]:
    """With the jobs of the resumed run, if those are all that would set it aside."""
    if resumed and 1 < (jobs := resumed.about["settings"]["jobs"]) <= len(machine.cores()):
        about = describe_run(code, replace(settings, jobs=jobs))
        if not differences(resumed.about, about):
            _say(f"Going on with {jobs} jobs, as this run began.")
            return about
    return describe_run(code, settings)


def _continue(ledger: Ledger, old: Run | None, new: Run) -> Run:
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
    algorithms = old.about["algorithms"]
    graphs = {i.name for i in new.instances if not same_data(instances.get(i.name, i), i)}
    graphs |= {row.instance for row in old.rows} - instances.keys()  # their data is unknown
    edited = {name for name, a in new.about["algorithms"].items() if algorithms.get(name, a) != a}
    rows = [r for r in old.rows if r.instance not in graphs and r.algorithm not in edited]
    if stale := len(old.rows) - len(rows):
        changed = sorted(edited) + sorted(graphs)
        more = f" and {len(changed) - 3:,} more" if len(changed) > 3 else ""
        _say(f"Changed since they were measured: {', '.join(changed[:3])}{more}.")
        _say(f"Dropping their {stale:,} rows; the run as it was is in {ledger.keep_copy()}.")
        ledger.replace_rows(rows)
        for entry in old.about["selections"]:
            entry["finished"] &= not graphs and edited.isdisjoint(entry["algorithms"])
    instances |= {instance.name: instance for instance in new.instances}
    about = old.about | {"algorithms": algorithms | new.about["algorithms"]}
    return Run(rows, list(instances.values()), about)


def _enter(run: Run, entry: dict[str, Any]) -> dict[str, Any]:
    """The run's record of this selection."""
    selections: list[dict[str, Any]] = run.about["selections"]
    for known in selections:
        if entry.items() <= known.items():
            return known
    selections.append(entry)
    return entry


def _missing(
    run: Run, selection: Selection, instances: list[Instance], algorithms: Mapping[str, Algorithm]
) -> list[Job]:
    done = {row.cell for row in run.rows}
    jobs = []
    for instance in instances:
        if specs := tuple(
            spec
            for spec, algorithm in algorithms.items()
            if algorithm.applies_to(instance) and (instance.name, algorithm.name) not in done
        ):
            jobs.append(Job(selection.folder.resolve(), instance, selection.format, specs))
    return jobs


def _measure(jobs: list[Job], run: Run, ledger: Ledger, code: Code) -> float:
    """Append a row for each cell, and return the seconds that their measurements took."""
    if not machine.can_confine():
        _say("This system can neither pin workers nor limit their memory; going on without.")
    scheduler = Scheduler(_confinements(run.about), code.require_unchanged)
    instances = {instance.name: instance for instance in run.instances}
    for row in run.rows:
        scheduler.remember(instances[row.instance], row)
    seconds, total = 0.0, sum(len(job.specs) for job in jobs)
    pause = 0.5 if sys.stderr.isatty() else 30  # a log file should stay readable
    with (
        ledger.appending() as append,
        Progress(
            total=total, unit="cell", mininterval=pause, maxinterval=pause, smoothing=0
        ) as bar,
        closing(scheduler.run(jobs)) as events,
    ):
        for event in events:
            if isinstance(event, Notice):
                _say(event.text)
                continue
            row = event.row
            append(row)
            seconds += event.seconds
            if row.status not in ("ok", "skipped"):
                _say(f"{row.status}: {row.algorithm} on {row.instance}: {row.detail}")
            bar.update()
    return seconds


def _confinements(about: Mapping[str, Any]) -> list[Confinement]:
    settings, limits = about["settings"], about["limits"]
    return [
        Confinement(
            settings["timeout_s"], limits["worker_memory_bytes"], core if limits["pinned"] else None
        )
        for core in machine.cores()[: settings["jobs"]]
    ]


def _say(text: str) -> None:
    Progress.write(text, file=sys.stderr)
