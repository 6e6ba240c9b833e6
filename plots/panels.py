"""Panels with a curve for each algorithm, from which all figures are made."""

from collections.abc import Callable, Sequence
from math import ceil
from typing import Any, Literal

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator, NullLocator
from matplotlib.transforms import offset_copy

from pdagbench.harness.kinds import Status
from pdagbench.plots.content import rounded, short_count
from pdagbench.plots.style import WIDTH, Style, shorten

MS, US = 1e3, 1e6  # in a second
STRIP = 8  # points: the height of the row of one kind of failure above a panel
TICKS = (tuple(range(1, 10)), (1, 2, 5), (1, 3), (1,))  # in a decade
LEGEND_CHARACTERS = 125  # what fits across a figure


def new_figure(
    panels: int, columns: int, height: float, sharey: Literal["none", "all", "col"] = "none"
) -> tuple[Figure, list[Axes]]:
    """A grid with rows of this height in inches, and its panels in reading order."""
    columns = min(panels, columns)
    lines = ceil(panels / columns)
    figure = Figure(figsize=(WIDTH, lines * height + 0.6), layout="constrained")
    grid = list(figure.subplots(lines, columns, squeeze=False, sharey=sharey).flat)
    for spare in grid[panels:]:
        spare.remove()
    return figure, grid[:panels]


def curves(
    ax: Axes, rows: pd.DataFrame, x: str, y: str = "median_s", unit: float = MS, joined: bool = True
) -> None:
    """Draw column `y` times `unit`, ring what was disturbed, and mark the failures above."""
    for _, own in rows.sort_values(x).groupby("algorithm", observed=True):
        style: Style = own["style"].iloc[0]
        values = unit * own[y].where(own["status"] == Status.OK)
        ax.plot(own[x], values, **look(style, joined))
        if y == "median_s":
            low, high = (unit * own[end].where(values.notna()) for end in ("min_s", "max_s"))
            ax.vlines(own[x], low, high, color=style.colour, linewidth=0.7)
    if len(disturbed := rows[rows["disturbed"]]):
        ax.scatter(disturbed[x], unit * disturbed[y], 70, "none", edgecolors="#777777", lw=0.6)
    _mark_failures(ax, rows, x)


def add_title(ax: Axes, title: str, rows: pd.DataFrame) -> None:
    """Leave room for each kind of failure in `rows`, the whole figure's, so that titles align."""
    ax.set_title(shorten(title), pad=5 + STRIP * len(set(rows["status"]) - {Status.OK}), y=1)


def reading_help(
    rows: pd.DataFrame, marks: str = "Markers are medians, and whiskers span the measurements."
) -> str:
    """The part of a caption that explains `curves`."""
    if (rows["status"] != Status.OK).any():
        marks += " A call that gave no time is marked above its panel, with the reason."
    if rows["disturbed"].any():
        marks += " A ring marks a measurement that other work on the machine disturbed."
    return marks


def look(style: Style, joined: bool = True) -> dict[str, Any]:
    return {
        "color": style.colour,
        "marker": style.marker,
        "linestyle": style.dashes if joined else "none",
        "markersize": 4 if style.marker in Line2D.filled_markers and style.marker != "*" else 5.5,
    }


def log_times(axes: Sequence[Axes]) -> None:
    """Call it after the last curve, with the panels that share the axis."""
    if not any(ax.dataLim.y1 > 0 for ax in axes):  # only failures
        axes[0].set_ylim(1, 10)
    axes[0].set_yscale("log")
    _label_decades(axes[0].yaxis, rounded, 8)


def log_counts(ax: Axes) -> None:
    ax.set_xscale("log")
    ax.set_xmargin(0.1)
    _label_decades(ax.xaxis, short_count, 4)


def add_legend(figure: Figure, rows: pd.DataFrame) -> None:
    styles: Sequence[Style] = rows.groupby("algorithm", observed=True)["style"].first().tolist()
    labels = [style.legend for style in styles]
    lines = ceil(len(labels) / (LEGEND_CHARACTERS // (max(map(len, labels)) + 2)))
    handles = [Line2D([], [], **look(style)) for style in styles]
    columns = min(ceil(len(labels) / lines), 7)
    figure.legend(handles, labels, loc="outside upper center", ncols=columns, columnspacing=1.5)
    figure.set_figheight(figure.get_figheight() + 0.16 * (ceil(len(labels) / columns) - 1))


def _label_decades(axis: Axis, form: Callable[[float], str], most: int) -> None:
    """Plain numbers, as the default labels are mathtext. A short axis gets some between decades."""
    decades = np.ptp(np.log10(axis.get_view_interval()))
    steps = next((steps for steps in TICKS if len(steps) * decades <= most), TICKS[-1])
    axis.set_major_locator(LogLocator(subs=steps, numticks=10))
    axis.set_major_formatter(lambda value, _: form(value))
    axis.set_minor_locator(NullLocator())


def _mark_failures(ax: Axes, rows: pd.DataFrame, x: str) -> None:
    """A row above the panel for each status but "ok"."""
    failed = rows[rows["status"] != Status.OK].sort_values("algorithm")
    figure = ax.get_figure(root=True)
    for strip, (status, cells) in enumerate(failed.groupby("status")):
        height = STRIP * (strip + 0.6)
        at_x = cells.groupby(x)
        # Side by side, where several algorithms fail on one graph.
        shifts = 3 * (at_x.cumcount() - (at_x[x].transform("size") - 1) / 2)
        for (_, shift), own in cells.groupby(["algorithm", shifts], observed=True):
            place = offset_copy(ax.get_xaxis_transform(), figure, shift, height, "points")  # type: ignore[arg-type]
            plain = look(own["style"].iloc[0], joined=False)
            marks = Line2D(own[x], [1] * len(own), transform=place, clip_on=False, **plain)
            marks.set(fillstyle="none", in_layout=False)
            ax.add_artist(marks)
        ax.update_datalim([(value, 1) for value in cells[x]], updatey=False)
        ax.annotate(
            str(status), (0, 1), (-4, height), "axes fraction", "offset points",
            ha="right", va="center", fontsize=6, fontstyle="italic",
        )  # fmt: skip
