"""A row of `results.csv`: how one algorithm did on one instance."""

import csv
import io
import math
import statistics
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from pdagbench.algorithms.errors import InputError
from pdagbench.datasets.cells import as_text, csv_text, from_text
from pdagbench.datasets.manifest import VERDICTS
from pdagbench.harness.kinds import Status, TaskName
from pdagbench.harness.tasks import TASKS


class Row(NamedTuple):
    """Times are seconds for one call, and only a row that is "ok" has any."""

    instance: str
    algorithm: str
    status: Status
    extendable: bool | None = None  # the algorithm's own verdict
    median_s: float | None = None
    times_s: tuple[float, ...] = ()
    steps: int | None = None
    detail: str = ""
    task: TaskName = TaskName.EXTEND
    cpu_s: float | None = None
    prepare_s: float | None = None
    peak_bytes: int | None = None
    disturbed: bool | None = None
    facts: Mapping[str, Any] = {}  # those of its task's columns that are not empty

    @property
    def cell(self) -> tuple[str, str]:
        return self.instance, self.algorithm

    def with_times(self, times: Iterable[float]) -> "Row":
        kept = tuple(times)
        return self._replace(times_s=kept, median_s=statistics.median(kept))

    def values(self) -> list[Any]:
        """One for each of `COLUMNS`."""
        known = self._asdict() | dict(self.facts)
        return [known.get(name, "" if kind is str else None) for name, kind in COLUMNS.items()]


_REQUIRED: dict[str, type] = {
    "instance": str,
    "algorithm": str,
    "status": Status,
    "extendable": bool,
    "median_s": float,
    "times_s": tuple,
    "steps": int,
    "detail": str,
    "task": TaskName,
}
_OF_TASKS = {name: kind for task in TASKS.values() for name, kind in task.columns.items()}
# A file may lack the later columns: those of format version 1 do, and those older than a task.
COLUMNS = (
    _REQUIRED
    | _OF_TASKS
    | {"cpu_s": float, "prepare_s": float, "peak_bytes": int, "disturbed": bool}
)
HEADER = (",".join(COLUMNS) + "\n").encode()


def encode(rows: Iterable[Row]) -> bytes:
    return csv_text(map(_text, row.values()) for row in rows).encode(errors="backslashreplace")


def read_rows(path: Path) -> list[Row]:
    """The first row of each cell. A last row without its end was cut off while it was written."""
    lines = io.TextIOWrapper(io.BytesIO(_whole_rows(path.read_bytes())), "utf-8-sig", newline="")
    reader = csv.reader(lines)
    rows: dict[tuple[str, str], Row] = {}
    try:
        names = next(reader, [])
        if missing := [name for name in _REQUIRED if name not in names]:
            raise ValueError(f"no column {missing[0]!r}")
        if unknown := [name for name in names if name not in COLUMNS]:
            raise ValueError(f"unknown column {unknown[0]!r}")
        for row in (_row(names, fields) for fields in reader if fields and fields != names):
            rows.setdefault(row.cell, row)
    except (ValueError, csv.Error) as error:
        raise InputError(f"{path}:{reader.line_num}: not a table of results: {error}") from None
    return list(rows.values())


def _whole_rows(data: bytes) -> bytes:
    """A line break in a name ends no row. Only the last row can have been cut off after one."""
    whole = data[: data.rfind(b"\n") + 1]
    if whole.count(b'"') % 2 and b"," * 4 not in whole.rpartition(b'"')[2]:
        while whole.count(b'"') % 2:
            whole = whole[: whole.rfind(b"\n", 0, -1) + 1]
    return whole


def _text(value: object) -> str:
    match value:
        case None:
            return ""
        case bool():
            return str(value).lower()
        case float():
            return f"{value:.4g}"
        case tuple():
            return " ".join(map(_text, value))
        case str():
            return as_text(value)
    return str(value)


def _one_of(choices: Mapping[str, Any]) -> Callable[[str], Any]:
    def parse(text: str) -> Any:
        if text.lower() not in choices:
            raise ValueError(f"{text!r} is none of {', '.join(filter(None, choices))}")
        return choices[text.lower()]

    return parse


_PARSERS: dict[type, Callable[[str], Any]] = {
    str: from_text,
    int: lambda text: int(text) if text else None,
    float: lambda text: float(text) if text else None,
    tuple: lambda text: tuple(map(float, text.split())),
    bool: _one_of(VERDICTS),
    Status: _one_of({status.value: status for status in Status}),
    TaskName: _one_of({task.value: task for task in TaskName}),
}


def _row(names: list[str], fields: list[str]) -> Row:
    if len(fields) != len(names):
        raise ValueError(f"{len(fields)} fields instead of {len(names)}")
    values = {n: _PARSERS[COLUMNS[n]](text) for n, text in zip(names, fields, strict=True)}
    facts = {name: values.pop(name) for name in names if name in _OF_TASKS}
    row = Row(**values, facts={name: v for name, v in facts.items() if v not in (None, "")})
    times = (row.median_s or 0, *(row.times_s or (0,)))
    if row.status == Status.OK and not all(0 < seconds < math.inf for seconds in times):
        raise ValueError("the row is ok, but lacks a time; delete it to measure its cell again")
    return row
