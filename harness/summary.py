"""The table that a command ends with."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from pdagbench.harness.kinds import Status
from pdagbench.harness.runs.about import Entrant
from pdagbench.harness.runs.rows import Row


@dataclass(frozen=True)
class Summary:
    rows: list[Row]  # of the selection, whenever they were measured
    entrants: Mapping[str, Entrant]
    new: int
    measured_s: float  # for each worker
    wall_s: float

    @property
    def wrong(self) -> list[Row]:
        return [row for row in self.rows if row.status == Status.WRONG]

    def __str__(self) -> str:
        instances = len({row.instance for row in self.rows})
        lines = [
            tabulate(self.rows, self.entrants),
            f"{len(self.rows):,} cells on {instances:,} instances; {self.new:,} measured now.",
        ]
        if self.new:
            share = self.measured_s / self.wall_s
            lines.append(
                f"{self.wall_s:,.1f} s in all, {self.measured_s:,.1f} s ({share:.0%}) of it in"
                " measurements and timeouts."
            )
        if disturbed := sum(bool(row.disturbed) for row in self.rows):
            lines.append(
                f"Disturbed by other work on the machine: {disturbed:,} cells. Their times are"
                " corrected, but less exact; --again measures anew."
            )
        if wrong := self.wrong:
            first = f"{wrong[0].algorithm} on {wrong[0].instance}: {wrong[0].detail}"
            lines.append(f"Wrong answers: {len(wrong):,}. The first is of {first}")
        return "\n".join(lines)


def tabulate(rows: Iterable[Row], entrants: Mapping[str, Entrant]) -> str:
    """For each algorithm: its statuses and, over its "ok" cells, two geometric means."""

    def race(row: Row) -> tuple[str, ...]:
        """Only calls that end with the same kind of result are compared."""
        return row.instance, row.task, getattr(entrants.get(row.algorithm), "returns", "")

    by_algorithm: dict[str, list[Row]] = defaultdict(list)
    best: dict[tuple[str, ...], float] = {}
    for row in rows:
        by_algorithm[row.algorithm].append(row)
        if row.median_s:
            key = race(row)
            best[key] = min(row.median_s, best.get(key, row.median_s))
    table: list[tuple[str, ...]] = [("algorithm", *Status, "geo. mean ms", "× fastest")]
    for name, own in by_algorithm.items():
        counts = Counter(row.status for row in own)
        timed = [(row.median_s, best[race(row)]) for row in own if row.median_s]
        means = [
            f"{statistics.geometric_mean(values):,.{digits}f}" if values else "-"
            for values, digits in (([1e3 * t for t, _ in timed], 3), ([t / b for t, b in timed], 2))
        ]
        table.append((name, *(f"{counts[status]:,}" for status in Status), *means))
    return _align(table)


def _align(table: Sequence[Sequence[str]]) -> str:
    first, *widths = (max(map(len, column)) for column in zip(*table, strict=True))
    return "\n".join(
        "  ".join([name.ljust(first), *map(str.rjust, cells, widths)]) for name, *cells in table
    )
