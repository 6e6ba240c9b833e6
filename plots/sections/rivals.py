"""`auto` against the other built-in extenders, and against other libraries."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from pdagbench.harness.kinds import Origin, Status
from pdagbench.harness.tasks import TASKS
from pdagbench.harness.tasks.task import Task
from pdagbench.plots.content import Table, count, factor, show
from pdagbench.plots.measurements import costs, disturbances, extenders
from pdagbench.plots.statistics import geometric_mean

LARGE = 1000  # vertices
TOO_SHORT = 20e-6  # seconds; the call's own overhead decides below this
TOLERATED = 1.25


def built_in(rows: pd.DataFrame) -> Iterator[Table]:
    rows = extenders(rows[(rows["origin"] == Origin.BUILT_IN) & (rows["returns"] == "")])
    others = costs(rows[rows["algorithm"] != "auto"], "median_s")
    auto = rows[(rows["algorithm"] == "auto") & rows["instance"].isin(others.index)]
    auto = auto[~(auto["median_s"] < TOO_SHORT)].set_index("instance")
    if auto.empty:
        return
    ratios = auto["median_s"].fillna(np.inf) / others.min(axis=1).loc[auto.index]
    best_other = others.idxmin(axis=1)
    groups = [*ratios.groupby(auto["folder"].str.split("/").str[0]), ("all", ratios)]
    data = pd.DataFrame(
        {
            "group": group,
            "graphs": len(own),
            "mean_ratio": geometric_mean(own),
            "over": (own > TOLERATED).sum(),
            "worst_ratio": own.max(),
            "worst_instance": own.idxmax(),
            "best_other": best_other[str(own.idxmax())],
        }
        for group, own in groups
    )
    shown = show(
        data,
        group=("Group", str),
        graphs=("Graphs", count),
        mean_ratio=("Mean", factor),
        over=(f"Over {factor(TOLERATED)}", count),
        worst_ratio=("Worst", factor),
        worst_instance=("Worst graph", str),
        best_other=("Best there", str),
    )
    caption = (
        "The time of auto over that of the fastest other built-in extender on the same graph; below"
        f" 1, auto wins. Graphs on which auto takes under {TOO_SHORT * 1e6:g} µs are left out. The"
        " mean is geometric, and a call of auto that fails counts as infinitely slow."
    ) + disturbances(rows)
    yield Table("auto", "auto against the best other built-in", caption, data, shown)


def peers(rows: pd.DataFrame) -> Iterator[Table]:
    lines = [
        {"task": name, **line}
        for name, task in TASKS.items()
        for line in _comparisons(rows[rows["task"] == name], task)
    ]
    if not lines:
        return
    data = pd.DataFrame(lines)
    shown = show(
        data,
        peer=("Peer", str),
        against=("Against", str),
        graphs=("Graphs", count),
        wrong=("Wrong", count),
        timeouts=("Timeouts", count),
        other_failures=("Other failures", count),
        large_graphs=("Large: graphs", count),
        large_mean=("Large: mean", factor),
        large_worst=("Large: worst", factor),
        small_mean=("Small: mean", factor),
        small_worst=("Small: worst", factor),
    )
    caption = (
        "The peer's time over ours, on the graphs that both answered correctly; above 1, ours wins."
        " “The fastest” takes the best peer on each graph."
        " Both sides end with the same kind of result, and there is no ratio if the run has no such"
        f" algorithm of ours. Large graphs have {LARGE:,} vertices or more. The mean is geometric,"
        " and the worst is our smallest lead. Where the number of DAGs may differ, times are for"
        " one DAG. Other failures are crashes, lack of memory and skipped graphs."
    ) + disturbances(rows[rows["algorithm"].isin([*data["peer"], *data["against"]])])
    for task in (TASKS[name] for name in data["task"].unique() if TASKS[name].totals):
        caption += f" {task.title}: the answers differ in quality, so see the totals as well."
    yield Table("peers", "auto against other libraries", caption, data, shown)


def _comparisons(rows: pd.DataFrame, task: Task) -> Iterator[dict[str, object]]:
    """Like for like: a peer meets the form of ours that ends with its kind of result."""
    if task.per:
        rows = rows.assign(
            median_s=rows["median_s"] / rows[task.per].astype(float).fillna(1).clip(1)
        )
    for _, alike in rows.groupby("returns"):
        built_in = alike.loc[alike["origin"] == Origin.BUILT_IN, "algorithm"]
        against = min((name for name in built_in if name.startswith(task.ours)), default=None)
        ours = alike[alike["algorithm"] == against].set_index("instance")
        theirs = alike[alike["origin"] == Origin.PEER]
        for peer, own in theirs.groupby("algorithm", observed=True):
            yield {"peer": peer, "against": against} | _endings(own) | _speed(own, ours)
        if theirs["algorithm"].nunique() > 1:
            yield {"peer": "the fastest", "against": against} | _speed(theirs, ours)


def _endings(rows: pd.DataFrame) -> dict[str, object]:
    wrong, timeouts, ok = (
        (rows["status"] == status).sum() for status in (Status.WRONG, Status.TIMEOUT, Status.OK)
    )
    others = len(rows) - wrong - timeouts - ok
    return {"graphs": len(rows), "wrong": wrong, "timeouts": timeouts, "other_failures": others}


def _speed(rows: pd.DataFrame, ours: pd.DataFrame) -> dict[str, object]:
    leads = (rows.groupby("instance")["median_s"].min() / ours["median_s"]).dropna()
    is_large = ours["vertices"].loc[leads.index] >= LARGE
    return {
        "large_graphs": is_large.sum(),
        "large_mean": geometric_mean(leads[is_large]),
        "large_worst": leads[is_large].min(),
        "small_graphs": (~is_large).sum(),
        "small_mean": geometric_mean(leads[~is_large]),
        "small_worst": leads[~is_large].min(),
    }
