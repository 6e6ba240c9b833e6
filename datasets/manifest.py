"""The list of a dataset's instances, and its CSV form."""

import csv
import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pdagbench.algorithms.errors import InputError
from pdagbench.datasets.cells import as_text, csv_text, from_text
from pdagbench.datasets.files import write_atomically

MANIFEST = "manifest.csv"
KINDS = ("directed", "undirected", "pdirected", "mpdirected")
COLUMNS = (
    "instance", "kind", "family", "vertices", "arcs", "undirected_edges", "extendable", "sha256",
    "classes", "file", "figures", "label", "series", "parameters",
)  # fmt: skip
TEXT_COLUMNS = ("instance", "family", "file", "label", "series")  # These may be a user's.
VERDICTS = {"true": True, "false": False, "": None}


@dataclass(frozen=True)
class Instance:
    """One graph file. `file` is relative to the dataset; `extendable` is None if unknown."""

    name: str
    kind: str
    family: str
    vertices: int
    arcs: int
    undirected_edges: int
    extendable: bool | None
    sha256: str
    classes: frozenset[str]
    file: str
    figures: tuple[str, ...] = ()
    label: str = ""
    series: str = ""
    parameters: dict[str, Any] = field(default_factory=dict, hash=False)


def write_manifest(instances: Iterable[Instance], path: str | Path) -> None:
    """Replace the file in one step, so that no reader sees half of it."""
    rows = ([row[column] for column in COLUMNS] for row in map(_row, instances))
    write_atomically(Path(path), csv_text([COLUMNS, *rows]).encode())


def read_manifest(path: str | Path) -> list[Instance]:
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        reader = csv.DictReader(file, restval="")
        try:
            if missing := [name for name in COLUMNS if name not in (reader.fieldnames or ())]:
                raise ValueError(f"no column {missing[0]!r}")
            return [_instance(row) for row in reader]
        except (ValueError, csv.Error) as error:
            raise InputError(f"{path}:{reader.line_num}: not a valid manifest: {error}") from None


def _row(instance: Instance) -> dict[str, object]:
    row = vars(instance) | {
        "instance": instance.name,
        "extendable": "" if instance.extendable is None else str(instance.extendable).lower(),
        "classes": " ".join(sorted(instance.classes)),
        "figures": " ".join(instance.figures),
        "parameters": json.dumps(instance.parameters),
    }
    return row | {column: as_text(row[column]) for column in TEXT_COLUMNS}


def _instance(row: dict[str, str]) -> Instance:
    row = row | {column: from_text(row[column]) for column in TEXT_COLUMNS}
    verdict = row["extendable"].lower()
    if verdict not in VERDICTS:
        raise ValueError(f"extendable is {row['extendable']!r}, not true, false or empty")
    return Instance(
        name=row["instance"],
        kind=row["kind"],
        family=row["family"],
        vertices=int(row["vertices"]),
        arcs=int(row["arcs"]),
        undirected_edges=int(row["undirected_edges"]),
        extendable=VERDICTS[verdict],
        sha256=row["sha256"],
        classes=frozenset(row["classes"].split()),
        file=row["file"],
        figures=tuple(row["figures"].split()),
        label=row["label"],
        series=row["series"],
        parameters=json.loads(row["parameters"]),
    )
