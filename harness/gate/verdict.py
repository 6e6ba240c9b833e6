"""Runs the gate's three checks on a checkout of pdagbench, or records its steps."""

import os
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from pdagbench.algorithms.errors import InputError
from pdagbench.datasets import store
from pdagbench.datasets.files import write_atomically
from pdagbench.datasets.manifest import Instance
from pdagbench.harness.compare import Comparison, Finding, status_change
from pdagbench.harness.entrants.registry import BUILT_IN
from pdagbench.harness.execution import timing
from pdagbench.harness.execution.scheduler import Scheduler
from pdagbench.harness.execution.worker import Confinement, Job, Notice
from pdagbench.harness.gate import git, steps
from pdagbench.harness.gate.base import (
    BASELINE,
    SETTINGS,
    Base,
    accepted_since,
    check_out,
    find_bases,
    packages,
)
from pdagbench.harness.gate.git import NoBaseError
from pdagbench.harness.gate.times import Request, Requests, Revision, Side, SideError, compare_times
from pdagbench.harness.runs.rows import Row
from pdagbench.harness.tasks.trial import dag_limit

REPORT = "results/regress.md"
_DATASET = "build/regress/graphs"
_TIMEOUT_S = 10  # the slowest call takes milliseconds

Say = Callable[[str], None]


def regress(root: Path, ref: str | None, say: Say) -> Comparison:
    """Judge the checkout at `root`. It goes on without a base only outside CI and without `ref`."""
    _require_running(root)
    (root / REPORT).unlink(missing_ok=True)
    baseline = steps.read_baseline(root / BASELINE)
    result, bases, gaps = Comparison([]), [], []

    def go_on_without(error: NoBaseError) -> None:
        if ref is not None or os.environ.get("CI", "").lower() not in ("", "0", "false"):
            raise error
        gaps.append(f"**No comparable base:** {error.cause}.")

    try:
        bases = find_bases(root, ref, BUILT_IN)
    except NoBaseError as error:
        go_on_without(error)
    with _compiling(root, bases):
        instances, rows = _run_suite(root, say)
    result.findings += steps.judge_steps(baseline, rows, instances)
    if not result.findings:
        result.notes.append(f"All {len(rows)} answers are right, in the baseline's steps.")
    elif all(row.status == "ok" for row in rows):  # a fault cannot be accepted
        result.notes.append("If these changes are intended, run `make baseline`.")
    requests, times = dict(_requests(root, instances, rows)), []
    for base in bases:
        say(f"Timing against {base.commit[:12]}, {base.role}.")
        try:
            times += _time_against(root, base, requests)
        except NoBaseError as error:
            if base.required:
                go_on_without(error)
            else:
                result.notes.append(f"Not timed against {base.role}: {error.cause}.")
    result.findings += times
    if any(found.fails for found in times):
        result.notes.append(f"If a slowdown is intended, name it in {SETTINGS}.")
    if not times and not gaps:
        go_on_without(NoBaseError("no earlier commit has any of the algorithms"))
    new = {algorithm for _, algorithm in requests} - {found.algorithm for found in times}
    if new and not gaps:
        result.notes.append(f"Not in the base, and so not timed: {', '.join(sorted(new))}.")
    is_decided = result.fails or not gaps
    result.notes += (
        *gaps,
        result.verdict if is_decided else "**Incomplete.** Speed was not checked.",
    )
    write_atomically(root / REPORT, f"{result.markdown()}\n".encode())
    return result


def accept(root: Path, say: Say) -> Comparison:
    """Record the working tree's steps, unless an algorithm fails in it."""
    _require_running(root)
    instances, rows = _run_suite(root, say)
    changes = (status_change(row.cell, "ok", row) for row in rows)
    if faults := [fault._replace(base="") for fault in changes if fault]:
        return Comparison(faults, ["**Failed.** A fault cannot be accepted."])
    steps.write_baseline(root / BASELINE, rows, instances)
    note = f"Wrote {len(rows)} step counts to {BASELINE}. Commit it with the change."
    return Comparison([], [note])


def _require_running(root: Path) -> None:
    """Otherwise the answers would be those of another copy of the code."""
    if packages(root)["pdagbench.harness"].resolve() != Path(__file__).resolve().parents[1]:
        raise InputError(f"this pdagbench is not the one in {root}; run `make regress` there")


def _run_suite(root: Path, say: Say) -> tuple[list[Instance], list[Row]]:
    """Every built-in algorithm on the suite, under the runner's limits and its checker."""
    say("Checking answers and counting steps.")
    folder = root / _DATASET
    instances = store.generate("regress", folder, progress=False)
    jobs = [
        Job(folder, instance, None, tuple(n for n, a in BUILT_IN.items() if a.applies_to(instance)))
        for instance in instances
    ]
    rows = []
    with closing(Scheduler([Confinement(_TIMEOUT_S)]).run(jobs)) as replies:
        for reply in replies:
            if isinstance(reply, Notice):
                say(reply.text)
            elif reply.row.status != "skipped":  # the algorithm declines the graph
                rows.append(reply.row)
    return instances, rows


def _requests(
    root: Path, instances: list[Instance], rows: list[Row]
) -> Iterator[tuple[tuple[str, str], Request]]:
    named = {instance.name: instance for instance in instances}
    for row in rows:
        if row.median_s is not None:
            instance, loops = named[row.instance], timing.loops_for(row.median_s)
            file = str(root / _DATASET / instance.file)
            yield row.cell, Request(file, row.algorithm, dag_limit(instance), loops)


@contextmanager
def _compiling(root: Path, bases: list[Base]) -> Iterator[None]:
    """Have the first base compile on another core meanwhile.

    It goes backwards, so where it has the working tree's kernels, each compiles half of them.
    """
    try:
        side = Side(check_out(root, bases[0].commit), reversed(BUILT_IN))
    except (IndexError, NoBaseError):
        yield
        return
    with closing(side):
        yield
        with suppress(SideError):  # timing it will tell
            side.ready()


def _time_against(root: Path, base: Base, requests: Requests) -> Iterator[Finding]:
    old, new = check_out(root, base.commit), Revision(root, packages(root))
    accepted = accepted_since(root, base.commit)
    wanted = {cell: request for cell, request in requests.items() if cell[1] in base.algorithms}
    try:
        findings = compare_times(old, new, wanted)
    except SideError as error:
        if error.revision is new:
            raise
        raise NoBaseError(str(error)) from None
    same = "" if git.differs(root, base.commit, new.packages.values()) else " (the same sources)"
    for found in findings:
        if found.fails and found.algorithm in accepted:
            found = found._replace(verdict="slower, accepted", fails=False)
        yield found._replace(heading=f"Times against {base.commit[:12]}, {base.role}{same}:")
