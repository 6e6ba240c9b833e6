"""Figures 4.1 to 4.5 of the thesis. The user's own algorithms join each of them."""

from collections.abc import Iterator

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from pdagbench.plots.content import Picture, rounded, short_count
from pdagbench.plots.measurements import USER, numbers
from pdagbench.plots.panels import (
    add_legend,
    add_title,
    curves,
    log_times,
    new_figure,
    reading_help,
)
from pdagbench.plots.style import shorten

GENERAL = ("dt", "dt+h", "wbl", "wbl+do")
FIGURES = {
    "4.1": ("Directed graphs", (*GENERAL, "ts")),
    "4.2": ("Undirected graphs", (*GENERAL, "mcs")),
    "4.3": ("Half-directed graphs", GENERAL),
    "4.4": ("The share of arcs", GENERAL),
    "4.5": ("Half-directed graphs in a random edge order", ("wbl-random", "wbl+do")),
}
BY_SHARE = "4.4"
# A panel that is linear in the thesis turns logarithmic if its times span more than this factor.
LINEAR_SPAN = 100
SIZES = "Complete graphs have 256 vertices, and the others about 10,000."


def pictures(rows: pd.DataFrame) -> Iterator[Picture]:
    for number, (title, algorithms) in FIGURES.items():
        drawn = rows["algorithm"].isin(algorithms) | (rows["origin"] == USER)
        shown = rows[drawn & rows["figures"].map({number}.issubset)]
        if shown.empty:
            continue
        if number == BY_SHARE:
            figure, order = _by_share(shown), "Each panel keeps one skeleton."
        else:
            figure = _by_graph(shown, log_left=number != "4.1")
            order = "Labels give the family and the edges. Graphs are ordered by WBL's time."
        add_legend(figure, shown)
        caption = f"{SIZES} {order} {reading_help(shown)}"
        data = numbers(shown, "label", "extendable", "arcs")
        yield Picture(f"figure-{number}", f"Figure {number}: {title}", caption, data, figure)


def _by_graph(rows: pd.DataFrame, log_left: bool) -> Figure:
    sides = list(rows.groupby(rows["extendable"] != True))  # noqa: E712 (None is unknown)
    figure, axes = new_figure(len(sides), 2, 2.6)
    for ax, (stuck, side) in zip(axes, sides, strict=True):
        graphs = _in_wbl_order(side)
        placed = side.assign(place=graphs.index.get_indexer(pd.Index(side["instance"])))
        curves(ax, placed, "place")
        add_title(ax, "Not extendable" if stuck else "Extendable", rows)
        labels = [f"{shorten(g.label)}, {short_count(g.edges)}" for g in graphs.itertuples()]  # type: ignore[arg-type]
        ax.set_xticks(range(len(graphs)), labels, rotation=35, ha="right", rotation_mode="anchor")
        ax.set_xlim(-0.4, len(graphs) - 0.6)
        _scale_times(ax, side, log=log_left and not stuck)
    return figure


def _in_wbl_order(rows: pd.DataFrame) -> pd.DataFrame:
    """The graphs; those without a time of WBL come last, by their edges."""
    wbl = rows["median_s"].where(rows["algorithm"].isin(("wbl", "wbl-random")))
    graphs = rows.assign(wbl=wbl).groupby("instance")[["wbl", "edges", "label"]].first()
    return graphs.sort_values(["wbl", "edges"])


def _by_share(rows: pd.DataFrame) -> Figure:
    skeletons = sorted(rows.groupby("label"), key=lambda panel: panel[1]["edges"].iloc[0])
    figure, axes = new_figure(len(skeletons), 3, 2.1)
    for ax, (label, panel) in zip(axes, skeletons, strict=True):
        edges = short_count(panel["edges"].iloc[0])
        curves(ax, panel, "p")
        add_title(ax, f"{label}, {edges} edges", rows)
        ax.set_xticks(panel["p"].unique())
        ax.xaxis.set_major_formatter(PercentFormatter(1, 0))
        ax.set_xlabel("Share of arcs")
        _scale_times(ax, panel, log=label != "complete")
    return figure


def _scale_times(ax: Axes, rows: pd.DataFrame, log: bool) -> None:
    if log or rows["median_s"].max() > LINEAR_SPAN * rows["median_s"].min():
        log_times([ax])
        ax.set_ylabel("Time (ms, log scale)")
    else:
        ax.set_ylim(bottom=0)
        ax.yaxis.set_major_formatter(lambda value, _: rounded(value))
        ax.set_ylabel("Time (ms)")
