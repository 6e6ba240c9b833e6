"""Joins runs, such as the shards of one, into a single run."""

import json
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pdagbench.algorithms.errors import GraphError
from pdagbench.datasets.manifest import Instance
from pdagbench.harness.runs.ledger import open_ledger
from pdagbench.harness.runs.provenance import OTHER_LIMITS, OTHER_MACHINE, differences, same_data
from pdagbench.harness.runs.pyperf_files import write_pyperf
from pdagbench.harness.runs.rows import Row
from pdagbench.harness.runs.run import Run, read_run


def merge(
    folders: Sequence[Path], out: Path, mixed_machines: bool = False
) -> tuple[Run, list[str]]:
    """Write the joined run to `out`, and return it with notes for the user.

    Raises GraphError if the runs were measured with other code, settings or data or, unless
    `mixed_machines`, on other kinds of machine.
    """
    with open_ledger(out) as ledger:
        old = ledger.read()
        # A glob such as `results/*` names `out` too, which may be only just made.
        named = [f for f in folders if old or f.resolve() != out.resolve()] or folders
        runs = {folder: read_run(folder) for folder in named}
        run, notes = _join(runs, mixed_machines), []
        if repeats := sum(len(part.rows) for part in runs.values()) - len(run.rows):
            notes.append(f"{repeats:,} cells were there more than once; the first of each is kept.")
        if old is None:
            ledger.replace_rows([])
        elif not set(old.rows) <= set(run.rows):
            notes.append(f"The run that was in {out} is now in {ledger.keep_copy()}.")
            ledger.replace_rows([])
        ledger.describe(run)
        ledger.replace_rows(run.rows)
        write_pyperf(run, out)
    return run, notes


def gaps(run: Run) -> list[str]:
    """The shards that the run lacks, and the commands that did not finish."""
    states: dict[tuple[str, str, int], dict[int, bool]] = defaultdict(dict)
    for entry in run.about["selections"]:
        index, total = entry["shard"] or (1, 1)
        finished = states[entry["source"], json.dumps([entry["algorithms"], entry["only"]]), total]
        finished[index] = finished.get(index, False) or entry["finished"]
    found = []
    for (source, _, total), finished in states.items():
        if missing := [f"{i}/{total}" for i in range(1, total + 1) if i not in finished]:
            found.append(f"Missing shards of {source}: {', '.join(missing)}")
        if stopped := [f"{i}/{total}" for i in sorted(finished) if not finished[i]]:
            found.append(f"Unfinished shards of {source}: {', '.join(stopped)}")
    return found


def _join(runs: dict[Path, Run], mixed_machines: bool) -> Run:
    first_folder, first = next(iter(runs.items()))
    about: dict[str, Any] = first.about | {"algorithms": {}, "selections": []}
    rows: dict[tuple[str, str], Row] = {}
    instances: dict[str, Instance] = {}
    for folder, run in runs.items():
        reasons = differences(run.about, first.about)
        others = run.about.get("other_machines", [])
        for words, particulars in reasons.items():
            optional = words in (OTHER_MACHINE, OTHER_LIMITS)
            if not (optional and mixed_machines):
                raise GraphError(
                    f"{folder} was measured with {words} than {first_folder} ({particulars})"
                    + ("; --mixed-machines allows that" if optional else "")
                )
            others = [run.about["machine"] | {"limits": run.about["limits"]}, *others]
        for instance in run.instances:
            if not same_data(instances.setdefault(instance.name, instance), instance):
                raise GraphError(f"{folder} has other data for the instance {instance.name!r}")
        for name, entry in run.about["algorithms"].items():
            if about["algorithms"].setdefault(name, entry) != entry:
                raise GraphError(f"{folder} was measured with another version of {name}")
        for key, entries in (("other_machines", others), ("selections", run.about["selections"])):
            for entry in entries:
                if entry not in about.get(key, []):
                    about[key] = [*about.get(key, []), entry]
        for row in run.rows:
            rows.setdefault(row.cell, row)
    return Run(list(rows.values()), list(instances.values()), about)
