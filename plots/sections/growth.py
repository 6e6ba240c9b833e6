"""How each task's times grow with size, and those of extension with the share of v-structures."""

from collections.abc import Iterator, Sequence
from math import ceil

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from pdagbench.harness.kinds import Origin
from pdagbench.harness.tasks.task import Measure, Task
from pdagbench.plots.content import ABSENT, Block, Picture, Table, factor
from pdagbench.plots.measurements import disturbances, extenders, numbers, unlike_results
from pdagbench.plots.panels import (
    MS,
    US,
    add_legend,
    add_title,
    curves,
    log_counts,
    log_times,
    new_figure,
    reading_help,
)
from pdagbench.plots.sections.labels import labeller
from pdagbench.plots.statistics import by_size, power_law, worst_tenfold

MEMORY = Measure("peak_bytes", "Memory")
STEEPEST = 1e6  # a larger factor is a cliff, and its digits say nothing
_ACROSS = 4  # panels
_MIB = 2**20
# The files of the other tasks have the task's name.
_FILES = {"extend": ("scale", "dataset"), "enumerate": ("delay", "enumerate-graphs")}


def blocks(rows: pd.DataFrame, name: str, task: Task) -> Iterator[Block]:
    """Of one task's rows: the series against their size, and the graphs that no figure has."""
    of_series, of_rest = _FILES.get(name, (name, f"{name}-graphs"))
    series = rows[rows["series"] != ""]
    if len(series):
        notes = f"{task.caption} A timeout skips the larger graphs of its series.".strip()
        title = f"{task.title} against size"
        yield _picture(series, "series", task.measures, of_series, title, notes)
        yield from _exponents(series, task, f"{of_series}-exponents")
    if (series["peak_bytes"] > _MIB).any():
        notes = "What one call adds to the memory of its process. Values below 1 MiB are rough."
        title = f"{task.title}: memory against size"
        untimed = series.assign(disturbed=False)
        yield _picture(untimed, "series", [MEMORY], f"{of_series}-memory", title, notes)
    is_shown = rows["figures"].map(bool).any() or len(series) > 0
    if len(rest := rows[(rows["label"] == "") & (rows["series"] == "")] if is_shown else rows):
        yield _picture(rest, "kind", task.measures, of_rest, f"{task.title} on each graph", "")


def v_structures(rows: pd.DataFrame) -> Iterator[Picture]:
    rows = extenders(rows[(rows["origin"] != Origin.PEER) & (rows["label"] != "")])
    rows = rows.dropna(subset="v_share")
    if rows.empty:
        return
    rows = rows[rows["vertices"] == rows["vertices"].max()]
    panels = list(rows.groupby("label"))
    figure, axes = new_figure(len(panels), _ACROSS, 2.1, sharey="all")
    for ax, (title, panel) in zip(axes, panels, strict=True):
        curves(ax, panel, "v_share")
        add_title(ax, str(title), rows)
        ax.set(xticks=(0, 0.3, 0.6, 0.9), xlabel="Share of colliders", ylabel="Time (ms)")
        ax.xaxis.set_major_formatter(PercentFormatter(1, 0))
    log_times(axes)
    add_legend(figure, rows)
    caption = (
        f"Random graphs of {rows['vertices'].max():,} vertices. A collider is the middle of a"
        f" v-structure. A near miss has no extension, because of one arc. {reading_help(rows)}"
    )
    data = numbers(rows, "label", "v_share")
    yield Picture("v-structures", "Time against the share of v-structures", caption, data, figure)


def _picture(
    rows: pd.DataFrame, by: str, measures: Sequence[Measure], name: str, title: str, notes: str
) -> Picture:
    columns = [measure.column for measure in measures]
    marks = reading_help(rows) if "median_s" in columns else reading_help(rows, "")
    caption = f"{notes} {marks.strip()}{unlike_results(rows)}".strip()
    figure = _against_size(rows, by, measures)
    return Picture(name, title, caption, numbers(rows, by, *columns), figure)


def _against_size(rows: pd.DataFrame, by: str, measures: Sequence[Measure]) -> Figure:
    """A panel for each value of `by` or, with several measures, a line of panels."""
    panels = list(rows.groupby(by))
    if len(measures) > 1:
        figure, axes = new_figure(len(panels) * len(measures), len(measures), 1.6, sharey="col")
    else:
        lines = ceil(len(panels) / (_ACROSS if by == "series" else 2))
        figure, axes = new_figure(len(panels), ceil(len(panels) / lines), 2.1, sharey="all")
    for place, (column, heading) in enumerate(measures):
        unit, symbol = _unit(rows, column)
        own = axes[place :: len(measures)]
        for ax, (title, panel) in zip(own, panels, strict=True):
            values = panel[column].astype(float)
            panel = panel.assign(**{column: values.where(values > 0)})
            curves(ax, panel, "size", column, unit, joined=by == "series")
            add_title(ax, str(title), rows)
            ax.set(xlabel="Vertices + edges", ylabel=f"{heading} ({symbol})")
            log_counts(ax)
        log_times(own)
    add_legend(figure, rows)
    return figure


def _unit(rows: pd.DataFrame, column: str) -> tuple[float, str]:
    if column == MEMORY.column:
        return 1 / _MIB, "MiB"
    return (US, "µs") if MS * rows[column].max() < 1 else (MS, "ms")


def _exponents(rows: pd.DataFrame, task: Task, name: str) -> Iterator[Table]:
    fits = [
        (heading, *key, power_law(*by_size(own["size"], own[y]))[0], steepest)
        for y, heading in task.measures
        for key, own in rows[rows[y] > 0].groupby(["algorithm", "series"], observed=True)
        if not np.isnan(steepest := worst_tenfold(own["size"], own[y]))
    ]
    if not fits:
        return
    keys = ["measure", "algorithm"]
    data = pd.DataFrame(fits, columns=[*keys, "series", "exponent", "worst_tenfold"])
    cells = data["exponent"].map("{:.2f}".format) + data["worst_tenfold"].map(_in_brackets)
    grid = data.assign(cell=cells).pivot(index=keys, columns="series", values="cell")
    in_order = grid.reindex(pd.MultiIndex.from_frame(data[keys]).unique()).fillna(ABSENT)
    shown = in_order.reset_index(names=["Measure", "Algorithm"], allow_duplicates=True)
    shown.isetitem(1, shown.iloc[:, 1].map(labeller(rows)).to_numpy())
    caption = (
        "The least-squares exponent of vertices + edges, over the sizes that finished; 1 is linear."
        " In brackets is the steepest growth from one size to the next, as a factor for ten times"
        " the size. Graphs of about one size count once, with their median."
    ) + disturbances(rows)
    yield Table(name, f"{task.title}: fitted exponents", caption, data, shown)


def _in_brackets(growth: float) -> str:
    return f" ({factor(growth)})" if growth <= STEEPEST else f" (over {factor(STEEPEST)})"
