"""Runs the gate's three checks on a checkout of pdagbench, or records its steps."""

import os
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from pdagbench.algorithms.errors import InputError
from pdagbench.datasets.files import write_atomically
from pdagbench.datasets.manifest import Instance
from pdagbench.harness.bench import measure
from pdagbench.harness.compare import Comparison, Finding, status_change
from pdagbench.harness.gate import git, steps
from pdagbench.harness.gate.base import BASELINE, Base, check_out, find_bases, packages
from pdagbench.harness.gate.git import NoBaseError
from pdagbench.harness.gate.settings import HOW_TO_ACCEPT, accepted_since, excuse
from pdagbench.harness.gate.times import Request, Requests, Revision, Side, SideError, compare_times
from pdagbench.harness.kinds import Status
from pdagbench.harness.registry import BUILT_IN
from pdagbench.harness.runs.rows import Row
from pdagbench.harness.selection import Selection

REPORT = "results/regress.md"
_DATASET = "build/regress/graphs"
_TIMEOUT_S = 10  # the slowest call takes milliseconds

type Say = Callable[[str], None]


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
    elif all(row.status == Status.OK for row in rows):  # a fault cannot be accepted
        result.notes.append("If these changes are intended, run `make baseline`.")
    requests = dict(_requests(root, instances, rows))
    times: list[Finding] = []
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
        result.notes.append(HOW_TO_ACCEPT)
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
    changes = (status_change(row.cell, Status.OK, row) for row in rows)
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
    selection = Selection(root / _DATASET, "regress", specs=tuple(BUILT_IN))
    instances, rows = measure(selection, _TIMEOUT_S)
    return instances, [row for row in rows if row.status != Status.SKIPPED]


def _requests(
    root: Path, instances: list[Instance], rows: list[Row]
) -> Iterator[tuple[tuple[str, str], Request]]:
    named = {instance.name: instance for instance in instances}
    for row in rows:
        if row.median_s is not None:
            instance = named[row.instance]
            file = root / _DATASET / instance.file
            yield row.cell, Request.like(row, instance, file, row.algorithm)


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
    for found in excuse(findings, accepted):
        yield found._replace(heading=f"Times against {base.commit[:12]}, {base.role}{same}:")
