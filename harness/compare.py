"""What changed between two sets of measurements: two stored runs, or the two sides of the gate."""

import math
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from scipy import stats

from pdagbench.algorithms.errors import InputError
from pdagbench.algorithms.graph.layout import Array
from pdagbench.datasets.cells import as_markdown
from pdagbench.harness.kinds import Status
from pdagbench.harness.runs.conditions import differences, same_data
from pdagbench.harness.runs.rows import Row
from pdagbench.harness.runs.run import Run

CONFIDENCE = 0.99
_ROWS_OF_A_KIND = 8  # for one algorithm and verdict; further rows are only counted

type Cell = tuple[str, str]  # instance, algorithm
# For each cell, repeated measurements of (base, new). The cells of one algorithm have equally many.
type Times = Mapping[Cell, Sequence[tuple[float, float]]]


class Tolerance(NamedTuple):
    """The factors by which a time may grow."""

    algorithm: float  # in geometric mean over its instances
    cell: float


class Finding(NamedTuple):
    """A line of the table. Without an instance, it is about all of the algorithm's instances."""

    algorithm: str
    instance: str
    verdict: str
    fails: bool
    base: str = ""
    new: str = ""
    change: str = ""
    heading: str = ""  # of its table, where there are several


@dataclass
class Comparison:
    findings: list[Finding]
    notes: list[str] = field(default_factory=list)

    @property
    def fails(self) -> bool:
        return any(finding.fails for finding in self.findings)

    @property
    def verdict(self) -> str:
        if self.fails:
            return "**Failed.**"
        if any(finding.verdict == "unclear" for finding in self.findings):
            return "**No regression confirmed.** The unclear times are too noisy to judge."
        return "**Passed.**"

    def markdown(self) -> str:
        parts: list[str] = []
        for heading in dict.fromkeys(finding.heading for finding in self.findings):
            parts += heading, _table(found for found in self.findings if found.heading == heading)
        return "\n\n".join(filter(None, (*parts, *self.notes)))


def compare_runs(base: Run, new: Run, tolerance: Tolerance) -> Comparison:
    """It fails for a slowdown, a new fault, or a cell of `base` that `new` lacks."""
    if not base.rows:
        raise InputError("the base run has no results to compare with")
    _require_times(base, "base")
    _require_times(new, "new")
    old_rows, new_rows = ({row.cell: row for row in run.rows} for run in (base, new))
    graphs = {instance.name: instance for instance in base.instances}
    changed = {i.name for i in new.instances if not same_data(i, graphs.get(i.name, i))}
    findings: list[Finding] = []
    times = {}
    for cell in old_rows | new_rows:
        instance, algorithm = cell
        before, after = old_rows.get(cell), new_rows.get(cell)
        if before and after and instance in changed:
            findings.append(Finding(algorithm, instance, "another graph", True))
        elif before and after and before.status == after.status == Status.OK:
            times[cell] = list(zip(before.times_s, after.times_s, strict=False))
            if before.steps is not None and after.steps not in (None, before.steps):
                findings.append(step_change(after, before.steps, fails=False))
        elif finding := status_change(cell, before.status if before else "", after):
            findings.append(finding)
    comparison = Comparison([*judge_times(times, tolerance, by_instance=True), *findings])
    for words, particulars in differences(new.about, base.about).items():
        comparison.notes.append(f"The new run had {words}: {as_markdown(particulars)}.")
    comparison.notes += [f"Cells with times in both runs: {len(times):,}.", comparison.verdict]
    return comparison


def _require_times(run: Run, which: str) -> None:
    for row in run.rows:
        if row.status == Status.OK and len(row.times_s) != run.about.settings.measurements:
            raise InputError(
                f"the {which} run has {len(row.times_s)} times of {row.algorithm} on"
                f" {row.instance!r}, not {run.about.settings.measurements}; delete that row to"
                " measure its cell again"
            )


def status_change(cell: Cell, before: str, row: Row | None) -> Finding | None:
    """`before` is the status in the base, and empty if that lacks the cell."""
    instance, algorithm = cell
    if row is None:
        return Finding(algorithm, instance, "missing", before != Status.SKIPPED, before)
    if row.status == before:
        return None
    if row.status == Status.OK:
        return Finding(algorithm, instance, "now ok" if before else "added", False, before, "ok")
    # Trading one limit for another loses no result.
    fails = before == Status.OK or row.status in (Status.WRONG, Status.CRASH)
    return Finding(algorithm, instance, row.status, fails, before, row.status, row.detail)


def step_change(row: Row, before: int | None, fails: bool) -> Finding:
    if before is None or row.steps is None:
        verdict = "steps now counted" if before is None else "steps no longer counted"
        return Finding(row.algorithm, row.instance, verdict, fails)
    verdict = "more steps" if row.steps > before else "fewer steps"
    change = f"{row.steps - before:+,}" + (f" ({row.steps / before - 1:+.1%})" if before else "")
    return Finding(
        row.algorithm, row.instance, verdict, fails, f"{before:,}", f"{row.steps:,}", change
    )


def judge_times(times: Times, tolerance: Tolerance, by_instance: bool = False) -> Iterator[Finding]:
    """A finding for each algorithm, and for each cell that is beyond its own tolerance.

    A time has changed if it is beyond the tolerance and a paired t-test on the logarithms tells
    it from no change. If the test cannot, the verdict is "unclear", which does not fail.

    An algorithm's sample is the mean of each repetition over the instances. With `by_instance`, it
    is the instances' medians if those are more: a stored cell's repetitions share one moment.
    """
    logarithms: dict[str, dict[str, Array]] = defaultdict(dict)
    for (instance, algorithm), pairs in times.items():
        logarithms[algorithm][instance] = np.log(pairs)
    for algorithm, cells in logarithms.items():
        block = np.array(list(cells.values()))  # instance × repetition × side
        many = by_instance and block.shape[0] > block.shape[1]
        sample = np.median(block, axis=1) if many else block.mean(axis=0)
        yield _judge(algorithm, "", sample, tolerance.algorithm)
        for instance, logs in cells.items():
            if _is_beyond(logs, tolerance.cell):
                yield _judge(algorithm, instance, logs, tolerance.cell)


def _is_beyond(logs: Array, factor: float) -> bool:
    before, after = logs.mean(axis=0)
    return bool(abs(after - before) > math.log(factor))


def _judge(algorithm: str, instance: str, logs: Array, factor: float) -> Finding:
    before, after = np.exp(logs.mean(axis=0))
    change, significant = f"{after / before - 1:+.1%}", False
    if len(logs) > 1:
        with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # for no spread
            test = stats.ttest_rel(logs[:, 1], logs[:, 0])
            low, high = np.expm1(test.confidence_interval(CONFIDENCE))
        significant = test.pvalue < 1 - CONFIDENCE
        change += f" ({low:+.0%} to {high:+.0%})" if math.isfinite(high) else ""
    if not _is_beyond(logs, factor):
        verdict = "same"
    elif not significant:
        verdict = "unclear"
    else:
        verdict = "slower" if after > before else "faster"
    fails = verdict == "slower"
    return Finding(algorithm, instance, verdict, fails, _duration(before), _duration(after), change)


def _duration(seconds: float) -> str:
    unit, size = next(u for u in (("s", 1), ("ms", 1e-3), ("µs", 1e-6), ("", 0)) if seconds >= u[1])
    return f"{seconds / size:.4g} {unit}" if size else f"{seconds * 1e9:.4g} ns"


def _table(findings: Iterable[Finding]) -> str:
    """What fails comes first. The columns are padded, as most people read this in a terminal."""
    groups: dict[tuple[str, str, bool], list[Finding]] = defaultdict(list)
    for finding in sorted(findings, key=lambda finding: not finding.fails):
        groups[finding.algorithm, finding.verdict, finding.fails].append(finding)
    rows = [["Algorithm", "Instance", "Verdict", "Base", "New", "Change"]]
    for (algorithm, verdict, fails), group in groups.items():
        label = f"**{verdict}**" if fails else verdict
        for found in group[:_ROWS_OF_A_KIND]:
            where = as_markdown(found.instance) or "(all)"
            rows.append(
                [
                    as_markdown(algorithm),
                    where,
                    label,
                    found.base,
                    found.new,
                    as_markdown(found.change),
                ]
            )
        if more := group[_ROWS_OF_A_KIND:]:
            rows.append([as_markdown(algorithm), f"({len(more):,} more)", label, "", "", ""])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in rows)
