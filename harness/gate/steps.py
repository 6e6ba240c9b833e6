"""The gate's exact half: step counts against the tracked baseline."""

import csv
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from pdagbench.algorithms.errors import InputError
from pdagbench.datasets.cells import csv_text
from pdagbench.datasets.files import write_atomically
from pdagbench.datasets.manifest import Instance
from pdagbench.harness.compare import Cell, Finding, status_change, step_change
from pdagbench.harness.kinds import Status
from pdagbench.harness.runs.rows import Row

_COLUMNS = ("instance", "algorithm", "steps", "graph")


class Expected(NamedTuple):
    steps: int | None  # if the algorithm counts them
    graph: str  # the start of its checksum


def write_baseline(path: Path, rows: list[Row], instances: Iterable[Instance]) -> None:
    graphs, rows = _graphs(instances), sorted(rows, key=lambda row: row.cell)
    lines = ((*row.cell, row.steps, graphs[row.instance]) for row in rows)
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, csv_text([_COLUMNS, *lines]).encode())


def read_baseline(path: Path) -> dict[Cell, Expected]:
    if not path.is_file():
        raise InputError(f"{path}: no baseline; write one with `make baseline`")
    with path.open(encoding="utf-8-sig", newline="") as file:
        reader = csv.reader(file)
        try:
            if tuple(next(reader, ())) != _COLUMNS:
                raise ValueError(f"the columns are not {','.join(_COLUMNS)}")
            return {
                (instance, algorithm): Expected(int(steps) if steps else None, graph)
                for instance, algorithm, steps, graph in filter(None, reader)
            }
        except (ValueError, csv.Error) as error:
            raise InputError(
                f"{path}:{reader.line_num}: not a baseline ({error}); run `make baseline`"
            ) from None


def judge_steps(
    baseline: Mapping[Cell, Expected], rows: Iterable[Row], instances: Iterable[Instance]
) -> Iterator[Finding]:
    """Any difference fails, a gain too: a stale baseline would hide the loss of that gain."""
    graphs, measured = _graphs(instances), {row.cell: row for row in rows}
    for cell in {**baseline, **measured}:
        (instance, algorithm), expected, row = cell, baseline.get(cell), measured.get(cell)
        if finding := status_change(cell, Status.OK if expected else "", row):
            yield finding._replace(fails=True)
        elif expected and row and expected.graph != graphs[instance]:
            yield Finding(algorithm, instance, "another graph", True)
        elif expected and row and expected.steps != row.steps:
            yield step_change(row, expected.steps, fails=True)


def _graphs(instances: Iterable[Instance]) -> dict[str, str]:
    return {instance.name: instance.sha256[:12] for instance in instances}
