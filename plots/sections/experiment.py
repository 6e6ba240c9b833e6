"""The figures that an experiment's file asks for, each with a table of its medians."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from pdagbench.algorithms.errors import InputError
from pdagbench.harness.experiments.figures import BANDS, SIZES, Chart
from pdagbench.harness.experiments.file import parse_experiment, read_experiment
from pdagbench.harness.kinds import Status
from pdagbench.harness.runs.about import About
from pdagbench.harness.runs.run import ABOUT, Run
from pdagbench.plots.content import ABSENT, DISTURBED, Block, Picture, Table, rounded, short_count
from pdagbench.plots.measurements import unlike_results
from pdagbench.plots.panels import (
    add_legend,
    add_title,
    curves,
    log_counts,
    log_times,
    new_figure,
    reading_help,
)
from pdagbench.plots.style import LABEL_LENGTH, shorten

AXIS_CHARACTERS = 105  # of tick labels, which fit across a figure
_BAND_WORDS = {"range": "all of them", "quartiles": "their middle half"}


def charts(run: Run, folder: Path, file: str | Path | None) -> list[Chart]:
    """Those of `file` or, without one, of the experiment that the run measured last."""
    texts = [command.experiment for command in run.about.selections if command.experiment]
    measured = parse_experiment(texts[-1], folder / ABOUT) if texts else None
    if file is None:
        return measured.charts if measured else []
    given = read_experiment(file)
    calls = {recipe.name: repr(recipe.call) for recipe in (measured.recipes if measured else ())}
    shared = [recipe for recipe in given.recipes if recipe.name in calls]
    if not shared:
        raise InputError(f"{folder} has none of the graphs of {file}; measure them with `bench`")
    for recipe in shared:
        if repr(recipe.call) != calls[recipe.name]:
            raise InputError(f"{recipe.origin}: {recipe.name} was made otherwise in {folder}")
    return given.charts


def blocks(rows: pd.DataFrame, charts: list[Chart], about: About) -> Iterator[Block]:
    labels = {name: entrant.label for name, entrant in about.algorithms.items()}
    for chart in charts:
        lines = _labelled(pd.DataFrame(chart.curves), labels)
        cells = rows.merge(pd.DataFrame(chart.graphs)).merge(lines)
        silent = (cells["status"] == Status.OK) & cells[chart.y.column].isna()
        if cells[~silent].empty:
            yield _not_drawn(chart)
            continue
        cells["disturbed"] &= chart.y.column.endswith("_s")  # a busy machine spoils only times
        points = _points(cells[~silent], chart, lines["curve"])
        notes = _notes(points, cells.loc[silent, "curve"]) + unlike_results(cells, "curve")
        data = points.drop(columns=["style", "place"])
        data = data.assign(algorithm=data["algorithm"].astype(str), quantity=chart.y.heading)
        yield Picture(
            f"figure-{chart.name}",
            chart.title,
            reading_help(points, _marks(points, chart)) + notes,
            data,
            _figure(points, chart),
        )
        caption = f"{chart.y.heading}, as the median over the seeds.{notes}"
        if points["disturbed"].any():
            caption += f" {DISTURBED} marks a disturbed measurement."
        yield Table(f"table-{chart.name}", chart.title, caption, data, _table(points, chart))


def _not_drawn(chart: Chart) -> Table:
    data = pd.DataFrame({"Missing": [chart.y.heading]})
    caption = "Not drawn: the run has no such value for these graphs and algorithms."
    return Table(f"table-{chart.name}", chart.title, caption, data, data)


def _labelled(lines: pd.DataFrame, labels: dict[str, str]) -> pd.DataFrame:
    """Where the file gives no label, the algorithm's own stands in, unless two would be alike."""
    new = pd.Series(
        curve.replace(stand_in, labels.get(name) or stand_in, 1) if stand_in else curve
        for name, curve, stand_in in lines[["algorithm", "curve", "stand_in"]].to_numpy()
    )
    return lines.assign(curve=new) if new.nunique() == lines["curve"].nunique() else lines


def _points(cells: pd.DataFrame, chart: Chart, legend: pd.Series) -> pd.DataFrame:
    """A failure on any seed leaves the point without a value: the survivors would flatter."""
    declared = pd.DataFrame(chart.graphs + chart.curves)
    if chart.x in SIZES:
        cells = cells.assign(x=cells.groupby("setting")[chart.x].transform("median"))
    groups = cells.assign(
        value=chart.y.unit * cells[chart.y.column].astype(float),
        failure=cells["status"].where(cells["status"] != Status.OK),
        panel=_in_order(cells["panel"], declared["panel"]) if chart.panels else "",
        algorithm=_in_order(cells["curve"], legend),
        place=_places(cells["x"], declared.get("x")),
    ).groupby(["panel", "place", "setting", "algorithm"], observed=True)
    low, high = BANDS[chart.band]
    values = {"median": 0.5, "low": low, "high": high}
    points = groups.agg(
        x=("x", "first"),
        seeds=("instance", "size"),
        status=("failure", "first"),
        disturbed=("disturbed", "any"),
        style=("style", "first"),
    )
    for column, share in values.items():
        points[column] = groups["value"].quantile(share).where(points["status"].isna())
    points = points.reset_index().fillna({"status": Status.OK})
    looks = points.groupby("algorithm", observed=True)["style"].transform("first")
    labels = (shorten(label, LABEL_LENGTH) for label in points["algorithm"])
    styles = [look._replace(legend=label) for look, label in zip(looks, labels, strict=True)]
    return points.assign(style=pd.Series(styles, dtype=object))


def _in_order(values: pd.Series, declared: pd.Series) -> pd.Categorical:
    return pd.Categorical(values, declared.dropna().unique())


def _places(x: pd.Series, declared: pd.Series | None) -> pd.Series:
    """Numbers stand for themselves, and words stand side by side in the file's order."""
    if declared is None or _is_numeric(x):
        return x
    return pd.Series(_in_order(x, declared).codes, x.index)


def _is_numeric(x: pd.Series) -> bool:
    return x.dtype.kind in "iuf"


def _marks(points: pd.DataFrame, chart: Chart) -> str:
    if (seeds := points["seeds"].max()) == 1:
        return "Each marker is one graph."
    band = _BAND_WORDS[chart.band]
    return f"Markers are medians over {seeds:,} seeds, and a band spans {band}."


def _notes(points: pd.DataFrame, silent: pd.Series) -> str:
    notes = ""
    if points["seeds"].nunique() > 1:
        notes += f" Some points have fewer seeds, down to {points['seeds'].min()}; see the CSV."
    if (points["status"] != Status.OK).any():
        notes += " A point has a value only if all its seeds were answered correctly."
    if len(silent):
        notes += f" Not recorded for {', '.join(silent.unique())}."
    return notes


def _figure(points: pd.DataFrame, chart: Chart) -> Figure:
    panels = list(points.groupby("panel", observed=True))
    columns = 2 if len(panels) == 4 else 3
    figure, axes = new_figure(len(panels), columns, 2.3 if len(panels) > 1 else 3, sharey="all")
    joined = _is_numeric(points["x"])
    for ax, (value, panel) in zip(axes, panels, strict=True):
        if not joined:  # side by side, so that they do not hide each other
            order = panel["algorithm"].cat.codes / len(panel["algorithm"].cat.categories)
            panel = panel.assign(place=panel["place"] + 0.5 * (order - order.mean()))
        curves(ax, panel, "place", "median", 1, joined)
        _bands(ax, panel, joined)
        add_title(ax, f"{chart.panels} = {_written(value)}" if chart.panels else "", points)
        ax.set(xlabel=chart.xlabel, ylabel=chart.ylabel)
        _scale_x(ax, points, chart, AXIS_CHARACTERS / min(len(panels), columns))
    if chart.yscale == "log" or (chart.yscale is None and not (points["low"] <= 0).any()):
        log_times(axes)
    else:
        axes[0].set_ylim(bottom=0)
        axes[0].yaxis.set_major_formatter(lambda value, _: rounded(value))
    add_legend(figure, points)
    return figure


def _bands(ax: Axes, points: pd.DataFrame, joined: bool) -> None:
    for _, own in points.groupby("algorithm", observed=True):
        colour = own["style"].iloc[0].colour
        span = own["place"], own["low"], own["high"]
        alone = own["median"].shift(1).isna() & own["median"].shift(-1).isna() | (not joined)
        place, low, high = (column[alone] for column in span)
        ax.vlines(place, low, high, color=colour, alpha=0.3, linewidth=3)
        if joined:
            ax.fill_between(*span, color=colour, alpha=0.18, linewidth=0)


def _scale_x(ax: Axes, points: pd.DataFrame, chart: Chart, room: float) -> None:
    """Each value has its tick, if `room` characters are enough for that."""
    ticks = points.drop_duplicates("place").sort_values("place")
    places = ticks["place"].to_numpy(float)
    if not _is_numeric(points["x"]):
        labels = [shorten(_written(x)) for x in ticks["x"]]
        slanted = len(labels) * (max(map(len, labels)) + 1) > room
        ax.set_xticks(places, labels, rotation=30 * slanted, ha="right" if slanted else "center")
        ax.set_xlim(places[0] - 0.5, places[-1] + 0.5)
        return
    if (chart.xscale or _natural_scale(places)) == "log":
        log_counts(ax)
    else:
        ax.xaxis.set_major_formatter(lambda value, _: short_count(value))
    spots = np.log(places) if ax.get_xscale() == "log" else places
    labels = list(map(_written, places))
    needed = np.ptp(spots) * (max(map(len, labels)) + 1) / room
    if chart.x not in SIZES and (np.diff(spots) >= needed).all():
        ax.set_xticks(places, labels)


def _natural_scale(values: np.ndarray) -> str:
    """The scale on which the sorted values are spread more evenly."""
    if len(values) < 3 or values[0] <= 0:
        return "linear"
    linear, log = (np.diff(v).max() / np.ptp(v) for v in (values, np.log(values)))
    return "log" if log < linear else "linear"


def _table(points: pd.DataFrame, chart: Chart) -> pd.DataFrame:
    marks = points["disturbed"].map({True: DISTURBED, False: ""})
    cells = (points["median"].map(rounded) + marks).where(
        points["status"] == Status.OK, points["status"]
    )
    lines = ["panel", "place", "setting", "x"]
    grid = points.assign(cell=cells).pivot(index=lines, columns="algorithm", values="cell")
    shown = grid.set_axis(list(map(str, grid.columns)), axis=1).fillna(ABSENT)
    for level, heading in (("x", chart.xlabel), ("panel", chart.panels)):
        if heading is not None:
            values = list(map(_written, grid.index.get_level_values(level)))
            shown.insert(0, heading, values, allow_duplicates=True)
    return shown.reset_index(drop=True)


def _written(value: object) -> str:
    """A parameter's value, with all its digits."""
    if isinstance(value, bool | np.bool_):
        return str(value).lower()
    return value if isinstance(value, str) else f"{value:,.12g}"
