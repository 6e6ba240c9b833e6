"""What a reader needs to trust a run: how its calls ended, the machine, limits and versions."""

from typing import Any

import pandas as pd

from pdagbench.harness.runs.rows import STATUSES
from pdagbench.plots.content import Table, count, rounded, show


def summary(rows: pd.DataFrame, about: dict[str, Any]) -> str:
    ended = rows["status"].value_counts().reindex(STATUSES, fill_value=0)
    finished = all(selection["finished"] for selection in about["selections"])
    culprits = ", ".join(sorted(set(rows.loc[rows["status"] == "wrong", "algorithm"])))
    wrong = f"{ended['wrong']:,}, from {culprits}" if culprits else "0"
    return (
        f"Graphs: {rows['instance'].nunique():,}. Algorithms: {rows['algorithm'].nunique()}."
        f" Results: {len(rows):,}. Wrong answers: {wrong}. Timeouts:"
        f" {ended['timeout']:,}. Crashes or lack of memory: {ended['crash'] + ended['memory']:,}."
    ) + ("" if finished else " The run is unfinished.")


def endings(rows: pd.DataFrame) -> Table:
    ended = rows.groupby(["algorithm", "status"], observed=True).size().unstack(fill_value=0)
    data = ended.reindex(columns=STATUSES, fill_value=0).reset_index()
    shown = show(data, algorithm=("Algorithm", str), **{s: (s, count) for s in STATUSES})
    caption = "Every answer is checked, and only a correct one is “ok” and has a time."
    return Table("endings", "How the calls ended", caption, data, shown)


def circumstances(about: dict[str, Any]) -> Table:
    settings, limits = about["settings"], about["limits"]
    peers = {
        name: entry["version"]
        for name, entry in about["algorithms"].items()
        if entry["origin"] == "peer"
    }
    machines = [about["machine"], *about.get("other_machines", ())]
    facts = [
        *(("Machine", _machine(machine)) for machine in machines),
        ("Measurements of each call", settings["measurements"]),
        ("Time limit of a call", f"{settings['timeout_s']:g} s"),
        ("Workers", f"{settings['jobs']}, {'pinned' if limits['pinned'] else 'not pinned'}"),
        ("Memory limit of a worker", _memory(limits["worker_memory_bytes"])),
        ("CPUs available", limits["cpus"]),
        ("Container's memory limit", _memory(limits["cgroup_memory_bytes"])),
        ("Container's swap limit", _memory(limits["cgroup_swap_bytes"])),
        ("Container's CPU limit", limits["cgroup_cpus"] or "none"),
        ("Versions", ", ".join(f"{k} {v}" for k, v in (about["versions"] | peers).items())),
        ("Commit", about["commit"] or "unknown"),
        ("Started", about["started"]),
    ]
    data = pd.DataFrame(facts, columns=["item", "value"])
    shown = show(data, item=("Item", str), value=("Value", str))
    caption = "The limits are those that were in force. Compare times only within one machine."
    return Table("machine", "Machine, limits and versions", caption, data, shown)


def _machine(machine: dict[str, Any]) -> str:
    words = "{cpu}, {cores} cores, {memory}, {system} {release} on {architecture}"
    return words.format(**machine, memory=_memory(machine["memory_bytes"]))


def _memory(size: int | None) -> str:
    return "none" if size is None else f"{rounded(size / 2**30)} GiB"
