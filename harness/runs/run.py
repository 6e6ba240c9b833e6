"""A run as a folder: `results.csv`, `instances.csv`, `run.json` and `pyperf/`.

`run.json`, which is `Run.about`, holds:

    format_version
    code        a hash of the algorithms and of the code that times and judges them
    commit      when the run began, with "-dirty" after an edit; null outside a checkout
    started     UTC, in ISO 8601
    versions    python, pdagbench, numba, llvmlite, numpy
    machine     cpu, architecture, system, release, cores, memory_bytes
    settings    timeout_s, memory_bytes, jobs, measurements
    limits      as they really were: worker_memory_bytes, pinned, cpus, and cgroup_memory_bytes,
                cgroup_swap_bytes, cgroup_cpus; null stands for no limit
    algorithms  for each name: task, origin ("builtin", "peer" or "user"), version, code
    selections  for each command: source, algorithms, only, shard ([I, N] or null), finished
    other_machines   only in a merged run whose shards ran on different kinds of machine
"""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pdagbench.algorithms.errors import GraphError
from pdagbench.datasets.manifest import Instance, read_manifest
from pdagbench.harness.runs.rows import Row, read_rows

if TYPE_CHECKING:
    import pandas as pd

FORMAT_VERSION = 1
RESULTS, INSTANCES, ABOUT, PYPERF = "results.csv", "instances.csv", "run.json", "pyperf"
_SECTIONS = ("code", "versions", "machine", "settings", "limits", "algorithms", "selections")


@dataclass
class Run:
    rows: list[Row]
    instances: list[Instance]
    about: dict[str, Any]

    @cached_property
    def results(self) -> "pd.DataFrame":
        """`rows` as a table. Times are NaN where absent, and `times_s` holds lists."""
        import pandas as pd

        rows = [(*row[:5], list(row.times_s), *row[6:]) for row in self.rows]
        types = dict.fromkeys(("median_s", "first_s", "mean_delay_s", "worst_delay_s"), "float64")
        types |= dict.fromkeys(("instance", "algorithm", "status", "detail", "task"), "str")
        types |= {"extendable": "boolean", "steps": "Int64", "dags": "Int64", "digest": "str"}
        return pd.DataFrame(rows, columns=list(Row._fields), dtype=object).astype(types)


def read_run(folder: str | Path) -> Run:
    """Read a run, finished or not. Raises GraphError if the folder holds none."""
    folder = Path(folder)
    path = folder / ABOUT
    if not path.is_file():
        raise GraphError(f"{folder}: not a run, since it has no {ABOUT}")
    try:
        about = json.loads(path.read_bytes())
        if about["format_version"] > FORMAT_VERSION:
            raise ValueError(f"format version {about['format_version']} needs a newer pdagbench")
        if missing := [key for key in _SECTIONS if key not in about]:
            raise KeyError(missing[0])
    except (ValueError, KeyError, TypeError) as error:
        cause = f"no {error}" if isinstance(error, KeyError) else error
        raise GraphError(f"{path}: not the description of a run: {cause}") from None
    # Rows first: a running command lists an instance before it adds a row for it.
    rows = read_rows(folder / RESULTS)
    return Run(rows, read_manifest(folder / INSTANCES), about)
