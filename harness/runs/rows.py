"""A row of `results.csv`: how one algorithm did on one instance."""

import csv
import io
import statistics
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple

from pdagbench.algorithms.errors import GraphError
from pdagbench.datasets.cells import as_text, from_text
from pdagbench.datasets.manifest import VERDICTS

STATUSES = ("ok", "timeout", "memory", "crash", "wrong", "skipped")


class Row(NamedTuple):
    """Times are seconds for one call, and only a row that is "ok" has any."""

    instance: str
    algorithm: str
    status: str
    extendable: bool | None = None  # the algorithm's own verdict
    median_s: float | None = None
    times_s: tuple[float, ...] = ()
    steps: int | None = None
    detail: str = ""
    task: str = "extend"
    dags: int | None = None
    first_s: float | None = None
    mean_delay_s: float | None = None
    worst_delay_s: float | None = None
    digest: str = ""  # of the set of DAGs, if that is the whole class

    @property
    def cell(self) -> tuple[str, str]:
        return self.instance, self.algorithm

    def with_times(self, times: Iterable[float]) -> "Row":
        kept = tuple(times)
        return self._replace(times_s=kept, median_s=statistics.median(kept))


HEADER = (",".join(Row._fields) + "\n").encode()


def encode(rows: Iterable[Row]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_text, row) for row in rows)
    return text.getvalue().encode(errors="backslashreplace")


def read_rows(path: Path) -> list[Row]:
    """The whole rows. A last line without its end was cut off while it was written."""
    data = path.read_bytes()
    lines = io.TextIOWrapper(io.BytesIO(data[: data.rfind(b"\n") + 1]), "utf-8-sig", newline="")
    reader = csv.reader(lines)
    try:
        if tuple(next(reader, ())) != Row._fields:
            raise ValueError(f"the columns are not {HEADER.decode().strip()}")
        return [_row(fields) for fields in reader if fields]
    except (ValueError, csv.Error) as error:
        raise GraphError(f"{path}:{reader.line_num}: not a table of results: {error}") from None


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


def _optional(parse: Callable[[str], Any]) -> Callable[[str], Any]:
    return lambda text: parse(text) if text else None


def _one_of(choices: dict[str, Any]) -> Callable[[str], Any]:
    def parse(text: str) -> Any:
        if text.lower() not in choices:
            raise ValueError(f"{text!r} is none of {', '.join(filter(None, choices))}")
        return choices[text.lower()]

    return parse


_PARSERS: dict[str, Callable[[str], Any]] = {
    **dict.fromkeys(Row._fields, from_text),
    **dict.fromkeys(("median_s", "first_s", "mean_delay_s", "worst_delay_s"), _optional(float)),
    **dict.fromkeys(("steps", "dags"), _optional(int)),
    "status": _one_of({status: status for status in STATUSES}),
    "extendable": _one_of(VERDICTS),
    "times_s": lambda text: tuple(map(float, text.split())),
}


def _row(fields: list[str]) -> Row:
    if len(fields) != len(_PARSERS):
        raise ValueError(f"{len(fields)} fields instead of {len(_PARSERS)}")
    return Row(*(parse(text) for parse, text in zip(_PARSERS.values(), fields, strict=True)))
