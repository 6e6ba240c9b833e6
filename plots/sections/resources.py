"""What each algorithm of a task costs: time, untimed preparation and memory."""

from collections.abc import Iterator

import pandas as pd

from pdagbench.harness.kinds import Status
from pdagbench.harness.tasks.task import Task
from pdagbench.plots.content import Column, Table, count, rounded, show
from pdagbench.plots.measurements import disturbances, unlike_results
from pdagbench.plots.panels import MS
from pdagbench.plots.sections.labels import labeller


def blocks(rows: pd.DataFrame, name: str, task: Task) -> Iterator[Table]:
    correct = rows[rows["status"] == Status.OK]
    if correct.empty:
        return
    yield _costs(correct, name, task)
    if task.totals:
        yield _totals(correct, name, task)


def _costs(rows: pd.DataFrame, name: str, task: Task) -> Table:
    data = rows.groupby("algorithm", observed=True, as_index=False).agg(
        graphs=("instance", "size"),
        median_s=("median_s", "median"),
        cpu_s=("cpu_s", "median"),
        prepare_s=("prepare_s", "median"),
        peak_bytes=("peak_bytes", "median"),
        most_peak_bytes=("peak_bytes", "max"),
    )
    columns: dict[str, Column] = {
        "algorithm": ("Algorithm", labeller(rows)),
        "graphs": ("Graphs", count),
        "median_s": ("Time (ms)", _milliseconds),
        "cpu_s": ("CPU (ms)", _milliseconds),
        "prepare_s": ("Preparation (ms)", _milliseconds),
        "peak_bytes": ("Memory (MiB)", _mebibytes),
        "most_peak_bytes": ("Most memory (MiB)", _mebibytes),
    }
    shown = show(
        data, **{key: column for key, column in columns.items() if data[key].notna().any()}
    )
    caption = (
        "Medians over the graphs that an algorithm answered correctly, so lines with other graphs"
        " cannot be compared. Preparation is not part of the time. Memory is what one call adds to"
        f" its process.{unlike_results(rows)}{disturbances(rows)}"
    )
    return Table(
        f"{name}-costs", f"{task.title}: time, preparation and memory", caption, data, shown
    )


def _totals(rows: pd.DataFrame, name: str, task: Task) -> Table:
    """Beside each sum stands ours on the same graphs, since not all answer the same ones."""
    ours = rows[rows["algorithm"] == task.ours].set_index("instance")
    if len(ours):
        rows = rows[rows["instance"].isin(ours.index)]
    columns: dict[str, Column] = {
        "algorithm": ("Algorithm", labeller(rows)),
        "graphs": ("Graphs", count),
    }
    sums = {"graphs": pd.Series(1, rows.index)}
    for column, heading in task.totals:
        sums[column], columns[column] = rows[column], (heading, count)
        if len(ours):
            sums[f"ours_{column}"] = rows["instance"].map(ours[column])
            columns[f"ours_{column}"] = (f"{heading} of {task.ours}", count)
    data = pd.DataFrame(sums).groupby(rows["algorithm"], observed=True).sum().reset_index()
    caption = "Sums over the graphs that an algorithm answered correctly"
    caption += f", and those of {task.ours} on the same graphs." if len(ours) else "."
    return Table(f"{name}-totals", f"{task.title}: totals", caption, data, show(data, **columns))


def _milliseconds(seconds: float) -> str:
    return rounded(MS * seconds)


def _mebibytes(size: float) -> str:
    return rounded(size / 2**20)
