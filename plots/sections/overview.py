"""The extenders over all graphs: the performance profile, and the winner in each family."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.ticker import PercentFormatter

from pdagbench.harness.kinds import Origin, Status
from pdagbench.plots.content import Block, Column, Picture, Table, count, rounded, show
from pdagbench.plots.measurements import costs, disturbances, extenders
from pdagbench.plots.panels import MS, add_legend, log_counts, look, new_figure
from pdagbench.plots.sections.labels import labeller

# The factors at which the profile is read: 1 to 10,000, closer together near 1.
FACTORS = np.round(10 ** (4 * np.linspace(0, 1, 61) ** 1.5), 3)


def blocks(rows: pd.DataFrame) -> Iterator[Block]:
    rows = extenders(rows[rows["origin"] != Origin.PEER])
    rows = rows[rows["returns"] == ""]
    if not (rows["status"] == Status.OK).any():
        return
    if rows["algorithm"].nunique() > 1:
        yield _profile(rows)
    yield _winners(rows)


def profile(rows: pd.DataFrame) -> pd.DataFrame:
    """For each factor and algorithm, the share of its graphs solved within that of the best."""
    slowdown = rows["median_s"] / rows.groupby("instance")["median_s"].transform("min")
    shares = {
        algorithm: (own.to_numpy()[:, None] <= FACTORS).mean(axis=0)
        for algorithm, own in slowdown.groupby(rows["algorithm"], observed=True)
    }
    return pd.DataFrame(shares, index=FACTORS)


def _fields(rows: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """`auto` would hide the race between the others, so that is shown as well."""
    others = rows[rows["algorithm"] != "auto"]
    if len(others) == len(rows) or others["algorithm"].nunique() < 2:
        return {"All algorithms": rows}
    return {"All algorithms": rows, "Without auto": others}


def _profile(rows: pd.DataFrame) -> Picture:
    profiles = {title: profile(field) for title, field in _fields(rows).items()}
    styles = rows.groupby("algorithm", observed=True)["style"].first().to_dict()
    figure, axes = new_figure(len(profiles), 2, 2.6, sharey="all")
    for ax, (title, shares) in zip(axes, profiles.items(), strict=True):
        for i, algorithm in enumerate(shares):
            ax.plot(FACTORS, shares[algorithm], markevery=(i % 7, 7), **look(styles[algorithm]))
        short = FACTORS[(shares < shares.iloc[-1]).any(axis=1)]
        ax.set(title=title, xlabel="Factor of the fastest time", ylim=(-0.02, 1.02))
        ax.set_xlim(1, min(1.5 * short.max(initial=2), FACTORS[-1]))
        log_counts(ax)
    axes[0].yaxis.set_major_formatter(PercentFormatter(1, 0))
    axes[0].set_ylabel("Graphs solved within the factor")
    add_legend(figure, rows)
    caption = (
        f"Over {rows['instance'].nunique():,} graphs; higher is better. An algorithm is counted on"
        " the graphs that it was given, so one with a dotted line only on its class. A"
        f" call without a correct answer is within no factor.{disturbances(rows)}"
    )
    data = pd.concat({title: shares.T for title, shares in profiles.items()})
    data = data.rename(columns="within_{:g}".format).rename_axis(["panel", "algorithm"])
    return Picture("profile", "Performance profile", caption, data.reset_index(), figure)


def _winners(rows: pd.DataFrame) -> Table:
    data = rows.groupby("folder")["instance"].nunique().to_frame("graphs")
    columns: dict[str, Column] = {"folder": ("Family", str), "graphs": ("Graphs", count)}
    for field, (suffix, heading) in zip(
        _fields(rows).values(), (("", "Winner"), ("_without_auto", "Without auto")), strict=False
    ):
        data = data.join(_most_wins(field).add_suffix(suffix))
        columns[f"winner{suffix}"] = (heading, labeller(rows))
        columns[f"wins{suffix}"] = ("Its wins" if suffix else "Wins", count)
    medians = rows.groupby(["folder", "algorithm"], observed=True)["median_s"].median()
    data["median_s"] = [medians.get(key) for key in data["winner"].items()]
    data = data.reset_index()
    shown = show(data, **columns, median_s=("Winner's median (ms)", lambda s: rounded(MS * s)))
    caption = "The winner of a family is the algorithm that is fastest on the most of its graphs."
    caption += disturbances(rows)
    return Table(
        "winners", "Winners by family", caption, data.rename(columns={"folder": "family"}), shown
    )


def _most_wins(rows: pd.DataFrame) -> pd.DataFrame:
    times = costs(rows, "median_s")
    fastest = pd.DataFrame({"winner": times.idxmin(axis=1) if times.size else []})
    fastest["folder"] = rows.groupby("instance")["folder"].first()
    wins = fastest.groupby(["folder", "winner"]).size().sort_values(ascending=False, kind="stable")
    return wins.reset_index(name="wins").groupby("folder").first()
