"""What a reader needs to trust a run: how its calls ended, the machine, limits and versions."""

import pandas as pd

from pdagbench.harness.kinds import Status
from pdagbench.harness.runs.about import About, Machine
from pdagbench.plots.content import Column, Table, count, rounded, show
from pdagbench.plots.sections.labels import labeller

STATUSES = list(map(str, Status))


def summary(rows: pd.DataFrame, about: About) -> str:
    ended = rows["status"].value_counts().reindex(STATUSES, fill_value=0)
    finished = all(command.finished for command in about.selections)
    culprits = ", ".join(sorted(set(rows.loc[rows["status"] == Status.WRONG, "algorithm"])))
    wrong = f"{ended[Status.WRONG]:,}, from {culprits}" if culprits else "0"
    broken = ended[Status.CRASH] + ended[Status.MEMORY]
    notes = "" if finished else " The run is unfinished."
    if disturbed := rows["disturbed"].sum():
        notes = f" Times disturbed by other work on the machine: {disturbed:,}.{notes}"
    return (
        f"Graphs: {rows['instance'].nunique():,}. Algorithms: {rows['algorithm'].nunique()}."
        f" Results: {len(rows):,}. Wrong answers: {wrong}. Timeouts:"
        f" {ended[Status.TIMEOUT]:,}. Crashes or lack of memory: {broken:,}."
    ) + notes


def endings(rows: pd.DataFrame) -> Table:
    ended = rows.groupby(["algorithm", "status"], observed=True).size().unstack(fill_value=0)
    data = ended.reindex(columns=STATUSES, fill_value=0)
    caption = "Every answer is checked, and only a correct one is “ok” and has a time."
    if rows["disturbed"].any():
        data["disturbed"] = rows.groupby("algorithm", observed=True)["disturbed"].sum()
        caption += " Of those times, the “disturbed” ones were taken while the machine was busy."
    columns: dict[str, Column] = {heading: (heading, count) for heading in data}  # type: ignore[misc]
    data = data.reset_index()
    shown = show(data, algorithm=("Algorithm", labeller(rows)), **columns)
    return Table("endings", "How the calls ended", caption, data, shown)


def circumstances(about: About) -> Table:
    settings, limits = about.settings, about.limits
    entrants = about.algorithms.items()
    versions = about.versions | {name: e.version for name, e in entrants if e.version}
    machines = [about.machine, *(other.machine for other in about.other_machines)]
    facts = [
        *(("Machine", _machine(machine)) for machine in machines),
        ("Measurements of each call", settings.measurements),
        ("Time limit of a call", f"{settings.timeout_s:g} s"),
        ("Workers", f"{settings.jobs}, {'pinned' if limits.pinned else 'not pinned'}"),
        ("Memory limit of a worker", _memory(limits.worker_memory_bytes)),
        ("CPUs available", limits.cpus),
        ("Container's memory limit", _memory(limits.cgroup_memory_bytes)),
        ("Container's swap limit", _memory(limits.cgroup_swap_bytes)),
        ("Container's CPU limit", limits.cgroup_cpus or "none"),
        ("Versions", ", ".join(f"{name} {version}" for name, version in versions.items())),
        ("Commit", about.commit or "unknown"),
        *((f"Commit of {name}", entrant.commit) for name, entrant in entrants if entrant.commit),
        ("Started", about.started),
    ]
    data = pd.DataFrame(facts, columns=["item", "value"])
    shown = show(data, item=("Item", str), value=("Value", str))
    caption = "The limits are those that were in force. Compare times only within one machine."
    return Table("machine", "Machine, limits and versions", caption, data, shown)


def _machine(machine: Machine) -> str:
    words = "{cpu}, {cores} cores, {memory}, {system} {release} on {architecture}"
    return words.format(**vars(machine), memory=_memory(machine.memory_bytes))


def _memory(size: int | None) -> str:
    return "none" if size is None else f"{rounded(size / 2**30)} GiB"
