"""Joins runs, such as the shards of one, into a single run."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from pdagbench.algorithms.errors import InputError
from pdagbench.datasets.manifest import Instance
from pdagbench.harness.runs.about import OtherMachine
from pdagbench.harness.runs.conditions import Difference, differences, same_data
from pdagbench.harness.runs.ledger import open_ledger
from pdagbench.harness.runs.pyperf_files import write_pyperf
from pdagbench.harness.runs.rows import Row, encode
from pdagbench.harness.runs.run import Run, read_run


def merge(
    folders: Sequence[Path], out: Path, mixed_machines: bool = False
) -> tuple[Run, list[str]]:
    """Write the joined run to `out`, and return it with notes for the user.

    Raises InputError if the runs were measured with other code, settings or data or, unless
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
        elif not _lines(old) <= _lines(run):
            notes.append(f"The run that was in {out} is now in {ledger.keep_copy()}.")
            ledger.replace_rows([])
        ledger.describe(run)
        ledger.replace_rows(run.rows)
        write_pyperf(run, out)
    return run, notes


def gaps(run: Run) -> list[str]:
    """The shards that the run lacks, and the commands that did not finish."""
    states: dict[tuple[str, str, int], dict[int, bool]] = defaultdict(dict)
    for command in run.about.selections:
        index, total = command.shard or (1, 1)
        finished = states[command.source, repr((command.algorithms, command.only)), total]
        finished[index] = finished.get(index, False) or command.finished
    found = []
    for (source, _, total), finished in states.items():
        if missing := [f"{i}/{total}" for i in range(1, total + 1) if i not in finished]:
            found.append(f"Missing shards of {source}: {', '.join(missing)}")
        if stopped := [f"{i}/{total}" for i in sorted(finished) if not finished[i]]:
            found.append(f"Unfinished shards of {source}: {', '.join(stopped)}")
    return found


def _lines(run: Run) -> set[bytes]:
    return {encode([row]) for row in run.rows}


def _join(runs: dict[Path, Run], mixed_machines: bool) -> Run:
    first_folder, first = next(iter(runs.items()))
    about = replace(first.about, algorithms={}, selections=[], other_machines=[])
    rows: dict[tuple[str, str], Row] = {}
    instances: dict[str, Instance] = {}
    for folder, run in runs.items():
        others = run.about.other_machines
        for kind, particulars in differences(run.about, first.about).items():
            optional = kind in (Difference.MACHINE, Difference.LIMITS)
            if not (optional and mixed_machines):
                raise InputError(
                    f"{folder} was measured with {kind} than {first_folder} ({particulars})"
                    + ("; --mixed-machines allows that" if optional else "")
                )
            others = [OtherMachine(run.about.machine, run.about.limits), *others]
        for instance in run.instances:
            if not same_data(instances.setdefault(instance.name, instance), instance):
                raise InputError(f"{folder} has other data for the instance {instance.name!r}")
        for name, entrant in run.about.algorithms.items():
            known = about.algorithms.setdefault(name, entrant)
            if not known.has_code_of(entrant):
                raise InputError(f"{folder} was measured with another version of {name}")
            known.files |= entrant.files
        about.other_machines = list(dict.fromkeys([*about.other_machines, *others]))
        for command in run.about.selections:
            about.enter(command)
        for row in run.rows:
            rows.setdefault(row.cell, row)
    return Run(list(rows.values()), list(instances.values()), about)
