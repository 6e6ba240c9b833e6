"""The table that a command ends with."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from pdagbench.harness.runs.rows import STATUSES, Row


@dataclass(frozen=True)
class Summary:
    rows: list[Row]  # of the selection, whenever they were measured
    new: int
    measured_s: float  # for each worker
    wall_s: float

    @property
    def wrong(self) -> list[Row]:
        return [row for row in self.rows if row.status == "wrong"]

    def __str__(self) -> str:
        instances = len({row.instance for row in self.rows})
        lines = [
            tabulate(self.rows),
            f"{len(self.rows):,} cells on {instances:,} instances; {self.new:,} measured now.",
        ]
        if self.new:
            share = self.measured_s / self.wall_s
            lines.append(
                f"{self.wall_s:,.1f} s in all, {self.measured_s:,.1f} s ({share:.0%}) of it in"
                " measurements and timeouts."
            )
        if wrong := self.wrong:
            first = f"{wrong[0].algorithm} on {wrong[0].instance}: {wrong[0].detail}"
            lines.append(f"Wrong answers: {len(wrong):,}. The first is of {first}")
        return "\n".join(lines)


def tabulate(rows: Iterable[Row]) -> str:
    """For each algorithm: its statuses and, over its "ok" cells, two geometric means."""
    by_algorithm: dict[str, list[Row]] = defaultdict(list)
    best: dict[tuple[str, str], float] = {}
    for row in rows:
        by_algorithm[row.algorithm].append(row)
        if row.median_s:
            key = row.instance, row.task
            best[key] = min(row.median_s, best.get(key, row.median_s))
    table: list[tuple[str, ...]] = [("algorithm", *STATUSES, "geo. mean ms", "× fastest")]
    for name, own in by_algorithm.items():
        counts = Counter(row.status for row in own)
        timed = [(row.median_s, best[row.instance, row.task]) for row in own if row.median_s]
        means = [
            f"{statistics.geometric_mean(values):,.{digits}f}" if values else "-"
            for values, digits in (([1e3 * t for t, _ in timed], 3), ([t / b for t, b in timed], 2))
        ]
        table.append((name, *(f"{counts[status]:,}" for status in STATUSES), *means))
    return _align(table)


def _align(table: Sequence[Sequence[str]]) -> str:
    first, *widths = (max(map(len, column)) for column in zip(*table, strict=True))
    return "\n".join(
        "  ".join([name.ljust(first), *map(str.rjust, cells, widths)]) for name, *cells in table
    )
