"""How time grows: with size, with the share of v-structures, and in enumeration and closure."""

from collections.abc import Iterator

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from pdagbench.plots.content import ABSENT, Block, Picture, Table, factor
from pdagbench.plots.measurements import PEER, extenders, numbers
from pdagbench.plots.panels import (
    US,
    add_legend,
    add_title,
    curves,
    log_counts,
    log_times,
    new_figure,
    reading_help,
)
from pdagbench.plots.statistics import power_law, worst_tenfold

TIME = {"median_s": "Time"}
SIZE = "Vertices + edges"
DELAYS = {"first_s": "First DAG", "mean_delay_s": "Mean delay", "worst_delay_s": "Worst delay"}


def extension(rows: pd.DataFrame) -> Iterator[Block]:
    rows = extenders(rows)
    ours = rows[rows["origin"] != PEER]
    if len(series := ours[ours["series"] != ""]):
        caption = f"A timeout skips the larger graphs of its series. {reading_help(series)}"
        figure = _against_size(series, "series", 4)
        yield Picture("scale", "Time against size", caption, numbers(series, "series"), figure)
        yield from _exponents(series, TIME, "scale-exponents", "Fitted exponents of the time")
    if len(unlabelled := rows[rows["label"] == ""]):
        figure = _against_size(unlabelled, "kind", 2, joined=False)
        data = numbers(unlabelled, "kind")
        yield Picture("dataset", "Time on each graph", reading_help(unlabelled), data, figure)
    if len(causal := ours.dropna(subset="v_share")):
        yield _against_v_structures(causal[causal["vertices"] == causal["vertices"].max()])


def enumeration(rows: pd.DataFrame) -> Iterator[Block]:
    rows = rows[(rows["series"] != "") & (rows["origin"] != PEER)]
    if len(listed := rows[rows["task"] == "enumerate"]):
        yield _delays(listed)
        yield from _exponents(listed, DELAYS, "delay-exponents", "Fitted exponents of the delays")
    if len(closed := rows[rows["task"] == "closure"]):
        figure, data = _against_size(closed, "series", 3), numbers(closed, "series")
        yield Picture("closure", "Meek closure against size", reading_help(closed), data, figure)
        yield from _exponents(
            closed, TIME, "closure-exponents", "Fitted exponents of the closure's time"
        )


def _against_size(rows: pd.DataFrame, by: str, columns: int, joined: bool = True) -> Figure:
    panels = list(rows.groupby(by))
    figure, axes = new_figure(len(panels), columns, 2.1, sharey="all")
    for ax, (title, panel) in zip(axes, panels, strict=True):
        curves(ax, panel, "size", joined=joined)
        add_title(ax, str(title), rows)
        log_counts(ax)
    log_times(axes)
    figure.supxlabel(SIZE)
    figure.supylabel("Time (ms)")
    add_legend(figure, rows)
    return figure


def _against_v_structures(rows: pd.DataFrame) -> Picture:
    panels = list(rows.groupby("label"))
    figure, axes = new_figure(len(panels), 4, 2.1, sharey="all")
    for ax, (title, panel) in zip(axes, panels, strict=True):
        curves(ax, panel, "v_share")
        add_title(ax, str(title), rows)
        ax.set_xticks((0, 0.3, 0.6, 0.9))
        ax.xaxis.set_major_formatter(PercentFormatter(1, 0))
    log_times(axes)
    figure.supxlabel("Vertices that are the collider of a v-structure")
    figure.supylabel("Time (ms)")
    add_legend(figure, rows)
    caption = (
        f"Random graphs of {rows['vertices'].max():,} vertices. A near miss has no extension,"
        f" because of one arc. {reading_help(rows)}"
    )
    data = numbers(rows, "label", "v_share")
    return Picture("v-structures", "Time against the share of v-structures", caption, data, figure)


def _delays(rows: pd.DataFrame) -> Picture:
    series = list(rows.groupby("series"))
    figure, axes = new_figure(len(DELAYS) * len(series), len(series), 1.6, sharey="row")
    for line, (column, heading) in enumerate(DELAYS.items()):
        across = axes[line * len(series) : (line + 1) * len(series)]
        for ax, (title, panel) in zip(across, series, strict=True):
            curves(ax, panel, "size", column, US)
            add_title(ax, "" if line else str(title), rows)
            log_counts(ax)
        log_times(across)
        across[0].set_ylabel(f"{heading} (µs)")
    figure.supxlabel(SIZE)
    add_legend(figure, rows)
    caption = reading_help(
        rows,
        "The delay is the time from one DAG to the next, over the DAGs that were listed. Its bounds"
        " are O(Δm³) for meek, O(nm) for source, which takes only CPDAGs, and O(n + m) for"
        " auto.",
    )
    data = numbers(rows, "series", "dags", *DELAYS)
    return Picture("delay", "Enumeration delay against size", caption, data, figure)


def _exponents(
    rows: pd.DataFrame, measures: dict[str, str], name: str, title: str
) -> Iterator[Table]:
    fits = [
        (measure, *key, power_law(own["size"], own[y])[0], worst_tenfold(own["size"], own[y]))
        for y, measure in measures.items()
        for key, own in rows[rows[y] > 0].groupby(["algorithm", "series"], observed=True)
        if own["size"].nunique() > 1
    ]
    if not fits:
        return
    keys = ["measure", "algorithm"]
    data = pd.DataFrame(fits, columns=[*keys, "series", "exponent", "worst_tenfold"])
    cells = data["exponent"].map("{:.2f}".format) + " (" + data["worst_tenfold"].map(factor) + ")"
    grid = data.assign(cell=cells).pivot(index=keys, columns="series", values="cell")
    in_order = grid.reindex(pd.MultiIndex.from_frame(data[keys]).unique()).fillna(ABSENT)
    shown = in_order.reset_index(names=["Measure", "Algorithm"], allow_duplicates=True)
    caption = (
        "The least-squares exponent of vertices + edges, over the sizes that finished; 1 is linear."
        " In brackets is the steepest growth from one size to the next, as a factor for ten times"
        " the size."
    )
    yield Table(name, title, caption, data, shown)
