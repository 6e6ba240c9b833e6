"""A run as a folder: `results.csv`, `instances.csv`, `run.json` and `pyperf/`."""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from pdagbench.algorithms.errors import InputError
from pdagbench.datasets.files import write_atomically
from pdagbench.datasets.manifest import Instance, read_manifest
from pdagbench.harness.entrants.algorithm import ARC_LISTS
from pdagbench.harness.kinds import Origin, TaskName
from pdagbench.harness.runs.about import FORMAT_VERSION, About
from pdagbench.harness.runs.rows import COLUMNS, Row, read_rows

if TYPE_CHECKING:
    import pandas as pd

RESULTS, INSTANCES, ABOUT, PYPERF = "results.csv", "instances.csv", "run.json", "pyperf"
_DTYPES: dict[type, Any] = {bool: "boolean", int: "Int64", float: "float64", tuple: object}
_OF_ENTRANTS = {"label": str, "origin": str}
_OF_GRAPHS = {"family": str, "vertices": int, "arcs": int, "undirected_edges": int}


@dataclass
class Run:
    rows: list[Row]
    instances: list[Instance]
    about: About

    @cached_property
    def results(self) -> "pd.DataFrame":
        """`rows` as a table, each with its algorithm's label and its graph's sizes and parameters.

        Times are NaN where absent, and `times_s` holds lists. A parameter that is named like
        another column gets the prefix "parameter_".
        """
        import pandas as pd

        entrants, named = self.about.algorithms, {i.name: i for i in self.instances}
        kinds = COLUMNS | _OF_ENTRANTS | _OF_GRAPHS
        lines = [
            [
                *(list(v) if isinstance(v, tuple) else v for v in row.values()),
                *(getattr(entrants.get(row.algorithm), name, None) for name in _OF_ENTRANTS),
                *(getattr(named.get(row.instance), name, None) for name in _OF_GRAPHS),
            ]
            for row in self.rows
        ]
        table = pd.DataFrame(lines, columns=list(kinds), dtype=object)
        for name in ("status", "task", "origin"):
            table[name] = table[name].map(str)
        table = table.astype({name: _DTYPES.get(kind, "str") for name, kind in kinds.items()})
        parameters = pd.DataFrame(
            [getattr(named.get(row.instance), "parameters", {}) for row in self.rows]
        )
        return table.join(parameters.rename(columns={name: f"parameter_{name}" for name in kinds}))


def read_run(folder: str | Path) -> Run:
    """Read a run, finished or not. Raises InputError if the folder holds none."""
    folder = Path(folder)
    if not (folder / ABOUT).is_file():
        raise InputError(f"{folder}: not a run, since it has no {ABOUT}")
    about = _read_about(folder / ABOUT)
    # Rows first: a running command lists an instance before it adds a row for it.
    rows = read_rows(folder / RESULTS)
    return Run(rows, read_manifest(folder / INSTANCES), about)


def write_about(about: About, folder: Path) -> None:
    text = json.dumps(msgspec.to_builtins(about), indent=1)
    write_atomically(folder / ABOUT, text.encode() + b"\n")


def _read_about(path: Path) -> About:
    try:
        stored = json.loads(path.read_bytes())
        if (version := stored["format_version"]) > FORMAT_VERSION:
            raise ValueError(f"format version {version} needs a newer pdagbench")
        return msgspec.convert(_from_version_1(stored) if version == 1 else stored, About)
    except (ValueError, KeyError, TypeError, AttributeError, msgspec.ValidationError) as error:
        cause = f"no {error}" if isinstance(error, KeyError) else error
        raise InputError(f"{path}: not the description of a run: {cause}") from None


def _from_version_1(stored: dict[str, Any]) -> dict[str, Any]:
    for entrant in stored["algorithms"].values():
        if (entrant["task"], entrant["origin"]) == (TaskName.ENUMERATE, Origin.PEER):
            entrant["returns"] = ARC_LISTS
    others = [{"machine": m, "limits": m["limits"]} for m in stored.get("other_machines", ())]
    return stored | {"format_version": 2, "other_machines": others}
