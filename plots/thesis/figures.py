"""Figures 4.1 to 4.5 of the thesis: ours alone, and ours beside the original's."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from pdagbench.harness.kinds import Origin
from pdagbench.plots.content import Picture, rounded, short_count
from pdagbench.plots.measurements import extenders, numbers
from pdagbench.plots.panels import (
    add_legend,
    add_title,
    curves,
    log_times,
    new_figure,
    reading_help,
)
from pdagbench.plots.style import shorten
from pdagbench.plots.thesis.original import RECORDED

GENERAL = ("dt", "dt+h", "wbl", "wbl+do")
FIGURES = {
    "4.1": ("Directed graphs", (*GENERAL, "ts")),
    "4.2": ("Undirected graphs", (*GENERAL, "mcs")),
    "4.3": ("Half-directed graphs", GENERAL),
    "4.4": ("The share of arcs", GENERAL),
    "4.5": ("Half-directed graphs in a random edge order", ("wbl-random", "wbl+do")),
}
OWN = (Origin.USER, Origin.PROGRAM)
BY_SHARE = "4.4"
# A panel that is linear in the thesis turns logarithmic if its times span more than this factor.
LINEAR_SPAN = 100
SIZES = "Complete graphs have 256 vertices, and the others about 10,000."
LOG_LABEL = "Time (ms, log scale)"


class Panel(NamedTuple):
    title: str
    ticks: dict[str, str]  # the label of each graph, from left to right
    log: bool  # in the thesis


def pictures(rows: pd.DataFrame) -> Iterator[Picture]:
    """Of the chosen algorithms; without a choice, of the thesis's and the user's own."""
    choice, rows = rows["chosen"].any(), extenders(rows)
    for number, (title, algorithms) in FIGURES.items():
        usual = rows["algorithm"].isin(algorithms) | rows["origin"].isin(OWN)
        shown = _in_figure(rows[rows["chosen"] if choice else usual], number)
        if shown.empty:
            continue
        panels = _panels(shown, _in_figure(rows, number), number)
        figure, axes = new_figure(len(panels), *((3, 2.1) if number == BY_SHARE else (2, 2.6)))
        for ax, panel in zip(axes, panels, strict=True):
            drawn = _draw(ax, panel, shown, number)
            add_title(ax, panel.title, shown)
            _scale_times(ax, drawn, panel.log)
        add_legend(figure, shown)
        order = (
            "Each panel keeps one skeleton."
            if number == BY_SHARE
            else "Labels give the family and the edges. Graphs are ordered by WBL's time."
        )
        caption = f"{SIZES} {order} {reading_help(shown)}"
        if number == "4.5" and not shown["algorithm"].isin(algorithms).all():
            caption += " Only “WBL, random order” shuffles the edges."
        data = numbers(shown, "label", "extendable", "arcs")
        yield Picture(f"figure-{number}", f"Figure {number}: {title}", caption, data, figure)


def beside(rows: pd.DataFrame, original: pd.DataFrame) -> Iterator[Picture]:
    """Each panel twice, from our times and from the original's."""
    cell = ["instance", "algorithm"]
    for number, (_, algorithms) in FIGURES.items():
        ours = _in_figure(rows[rows["algorithm"].isin(algorithms)], number)
        recorded = original.set_index(cell)
        theirs = ours.drop(columns=recorded.columns, errors="ignore").join(recorded, cell, "inner")
        if theirs.empty:
            continue
        ours = ours.loc[theirs.index]
        theirs["algorithm"] = ours["algorithm"]  # in the legend's order
        sides = {"This run": ours, f"The original, {RECORDED}": theirs}
        panels = _panels(theirs, theirs, number)
        figure, axes = new_figure(2 * len(panels), 2, 1.8 if number == BY_SHARE else 2.2)
        for i, panel in enumerate(panels):
            pair = axes[2 * i : 2 * i + 2]
            for ax, (whose, side) in zip(pair, sides.items(), strict=True):
                _draw(ax, panel, side, number)
                add_title(ax, panel.title, ours)
                ax.title.set_text(f"{ax.get_title()}\n{whose}")
            _span_alike(pair)
        add_legend(figure, ours)
        caption = (
            "Compare the shapes, not the heights: the two clocks are unrelated. In each pair of"
            " panels the graphs are in one order, and the axes span the same factor, so equal"
            f" distances are equal ratios. {reading_help(ours)}"
        )
        data = ours[[*cell, "median_s"]].assign(original_median_s=theirs["median_s"])
        title = f"Figure {number} beside the original's"
        yield Picture(f"original-{number}", title, caption, data, figure)


def _in_figure(rows: pd.DataFrame, number: str) -> pd.DataFrame:
    return rows[rows["figures"].map({number}.issubset).astype(bool)]


def _panels(shown: pd.DataFrame, rows: pd.DataFrame, number: str) -> list[Panel]:
    """For the graphs in `shown`, ordered by WBL's time in `rows`, and without one by edges."""
    wbl = rows[rows["algorithm"] == ("wbl-random" if number == "4.5" else "wbl")]
    graphs = shown.drop_duplicates("instance").set_index("instance")
    graphs["wbl"] = wbl.set_index("instance")["median_s"]
    if number == BY_SHARE:
        return [
            Panel(
                f"{label}, {short_count(own['edges'].iloc[0])} edges",
                {str(name): f"{p:.0%}" for name, p in own["p"].sort_values().items()},
                log=label != "complete",
            )
            for label, own in graphs.sort_values("edges").groupby("label", sort=False)
        ]
    graphs = graphs.sort_values(["wbl", "edges"])
    return [
        Panel(
            "Not extendable" if stuck else "Extendable",
            {
                str(n): f"{shorten(g['label'])}, {short_count(g['edges'])}"
                for n, g in own.iterrows()
            },
            log=number != "4.1" and not stuck,
        )
        for stuck, own in graphs.groupby(graphs["extendable"] != True)  # noqa: E712 (None is unknown)
    ]


def _draw(ax: Axes, panel: Panel, rows: pd.DataFrame, number: str) -> pd.DataFrame:
    """Returns the rows that belong to the panel."""
    places = {name: place for place, name in enumerate(panel.ticks)}
    drawn = rows.assign(place=rows["instance"].map(places)).dropna(subset="place")
    curves(ax, drawn, "place")
    ax.set_xticks(list(places.values()), list(panel.ticks.values()))
    ax.set_xlim(-0.4, len(places) - 0.6)
    if number == BY_SHARE:
        ax.set_xlabel("Share of arcs")
    else:
        for label in ax.get_xticklabels():
            label.set(rotation=35, ha="right", rotation_mode="anchor")
    return drawn


def _scale_times(ax: Axes, rows: pd.DataFrame, log: bool) -> None:
    if log or rows["median_s"].max() > LINEAR_SPAN * rows["median_s"].min():
        log_times([ax])
        ax.set_ylabel(LOG_LABEL)
    else:
        ax.set_ylim(bottom=0)
        ax.yaxis.set_major_formatter(lambda value, _: rounded(value))
        ax.set_ylabel("Time (ms)")


def _span_alike(axes: list[Axes]) -> None:
    """Logarithmic axes of one span, each around its own times."""
    for ax in axes:
        log_times([ax])
    limits = np.log([ax.get_ylim() for ax in axes])
    reach = np.ptp(limits, axis=1).max() / 2
    for ax, middle in zip(axes, limits.mean(axis=1), strict=True):
        ax.set(ylim=np.exp([middle - reach, middle + reach]), ylabel=LOG_LABEL)
        log_times([ax])  # the ticks for this span
