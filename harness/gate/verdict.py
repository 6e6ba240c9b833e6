"""Runs the gate's three checks on a checkout, or makes that checkout the new standard."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from pathlib import Path

from pdagbench.algorithms.errors import GraphError
from pdagbench.datasets import store
from pdagbench.datasets.files import write_atomically
from pdagbench.datasets.manifest import Instance
from pdagbench.harness.compare import Comparison, Finding, status_change
from pdagbench.harness.entrants.registry import BUILT_IN
from pdagbench.harness.execution import timing
from pdagbench.harness.execution.scheduler import Scheduler
from pdagbench.harness.execution.worker import Confinement, Job, Notice
from pdagbench.harness.gate import steps, times
from pdagbench.harness.gate.base import BASELINE, NoBaseError, find_base, fingerprint, packages
from pdagbench.harness.gate.times import Pairs, Request, SideError
from pdagbench.harness.runs.rows import Row
from pdagbench.harness.tasks.trial import dag_limit

REPORT = "results/regress.md"
_DATASET = "build/regress/graphs"
_TIMEOUT_S = 10  # the slowest call takes milliseconds
_HOW_TO_ACCEPT = f"If the change is intended, run `make baseline` and commit {BASELINE}."

Say = Callable[[str], None]


def regress(root: Path, ref: str | None, say: Say) -> Comparison:
    """Judge the checkout at `root`. Only a base that was asked for by `ref` is indispensable."""
    _require_running(root)
    (root / REPORT).unlink(missing_ok=True)
    baseline = steps.read_baseline(root / BASELINE)
    working = packages(root)
    pairs, no_base = None, ""
    with ExitStack() as stack:
        try:
            base = find_base(root, ref)
            pairs = stack.enter_context(closing(Pairs(base.packages, working, BUILT_IN)))
        except NoBaseError as error:
            no_base = _without_base(str(error), ref)
        instances, rows = _run_suite(root, say)
        result = Comparison(list(steps.judge_steps(baseline, rows, instances)))
        if not result.findings:
            result.notes.append(f"All {len(rows)} answers are right, in the baseline's steps.")
        if pairs:
            say(f"Timing the working tree against {base.commit[:12]}.")
            try:
                findings = times.settle(dict(_requests(root, instances, rows)), pairs.measure)
            except SideError as error:
                if error.packages is working:
                    raise GraphError(f"the working tree's {error}") from None
                no_base = _without_base(f"the base's {error}", ref)
            else:
                result.findings += [*findings, *_untimed(rows, findings)]
                same = ", which has the same sources" if base.packages == working else ""
                result.notes.append(f"Times are against commit {base.commit[:12]}{same}.")
    result.notes += filter(None, (no_base, _verdict(result, rows, timed=not no_base)))
    write_atomically(root / REPORT, f"{result.markdown()}\n".encode())
    return result


def accept(root: Path, say: Say) -> Comparison:
    """Make the working tree the new standard, unless an algorithm fails in it."""
    _require_running(root)
    instances, rows = _run_suite(root, say)
    changes = (status_change(row.cell, "ok", row) for row in rows)
    if faults := [fault._replace(base="") for fault in changes if fault]:
        return Comparison(faults, ["**Failed.** A fault cannot be accepted."])
    code = fingerprint(*packages(root).values())
    steps.write_baseline(root / BASELINE, rows, instances, code)
    note = f"Wrote {len(rows)} step counts to {BASELINE}. Commit it, with or after the change."
    return Comparison([], [note])


def _require_running(root: Path) -> None:
    """Otherwise the answers would be those of another copy of the code."""
    if packages(root)["pdagbench.harness"].resolve() != Path(__file__).resolve().parents[1]:
        raise GraphError(f"this pdagbench is not the one in {root}; run `make regress` there")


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
            else:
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


def _untimed(rows: list[Row], findings: list[Finding]) -> list[Finding]:
    working = {row.algorithm for row in rows if row.status == "ok"}
    new = working - {finding.algorithm for finding in findings}
    return [Finding(algorithm, "", "not in the base", False) for algorithm in sorted(new)]


def _without_base(cause: str, ref: str | None) -> str:
    if ref is not None:
        raise GraphError(f"No comparable base: {cause}")
    return f"**No comparable base:** {cause}."


def _verdict(result: Comparison, rows: list[Row], timed: bool) -> str:
    if any(row.status != "ok" for row in rows):
        return result.verdict  # a fault cannot be accepted
    if result.fails:
        return f"{result.verdict} {_HOW_TO_ACCEPT}"
    return result.verdict if timed else "**Incomplete.** Speed was not checked."
