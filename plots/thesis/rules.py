"""The kinds of rule by which a finding is decided."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

import numpy as np
import pandas as pd

from pdagbench.plots.content import factor, short_count
from pdagbench.plots.statistics import geometric_mean, power_law

NOT_MEASURED = "not measured"


class Support(IntEnum):
    FAILS = 0
    MOSTLY = 1
    HOLDS = 2


class Outcome(NamedTuple):
    support: Support
    numbers: str


@dataclass(frozen=True)
class Range:
    """The ratios that a claim allows. An open range leaves out its ends, so a tie beats nothing."""

    low: float = 0
    high: float = np.inf
    open: bool = False

    def __contains__(self, ratio: float) -> bool:
        return self.low < ratio < self.high if self.open else self.low <= ratio <= self.high


def about(ratio: float) -> Range:
    return Range(ratio / 2, ratio * 2)


# Takes the selected graphs, with a column for each algorithm and one of `edges`.
Judge = Callable[[pd.DataFrame], Outcome]


@dataclass(frozen=True)
class Rule:
    """One claim about the figure graphs that `where`, a `DataFrame.query`, selects."""

    text: str
    where: str
    algorithms: tuple[str, ...]
    judge: Judge

    def apply(self, graphs: pd.DataFrame) -> Outcome | None:
        """None unless every algorithm has answered correctly on every selected graph."""
        chosen = graphs.query(self.where)
        if chosen.empty or chosen.reindex(columns=self.algorithms).isna().any(axis=None):
            return None
        return self.judge(chosen)


def each(text: str, where: str, above: str, below: str, allowed: Range) -> Rule:
    """On each graph, the best of the algorithms `above` over the worst `below` is in range."""

    def judge(graphs: pd.DataFrame) -> Outcome:
        best, worst = graphs[above.split()].min(axis=1), graphs[below.split()].max(axis=1)
        return _tally(best / worst, allowed)

    return Rule(text, where, (*above.split(), *below.split()), judge)


def most(text: str, where: str, above: str, below: str, allowed: Range) -> Rule:
    """As `each`, but more than half of the graphs are enough."""
    rule = each(text, where, above, below, allowed)

    def judge(graphs: pd.DataFrame) -> Outcome:
        support, numbers = rule.judge(graphs)
        return Outcome(Support.HOLDS if support else Support.FAILS, numbers)

    return Rule(text, where, rule.algorithms, judge)


def gain(text: str, where: str, algorithms: str, allowed: Range) -> Rule:
    """Each algorithm's cost at the lowest share of arcs, over that at the highest, is in range."""

    def judge(graphs: pd.DataFrame) -> Outcome:
        costs = graphs.sort_values("p")[algorithms.split()]
        return _tally(costs.iloc[0] / costs.iloc[-1], allowed)

    return Rule(text, where, tuple(algorithms.split()), judge)


def narrows(text: str, where: str, above: str, below: str) -> Rule:
    """The ratio falls as the edges grow."""

    def judge(graphs: pd.DataFrame) -> Outcome:
        exponent, _ = power_law(graphs["edges"], graphs[above] / graphs[below])
        return _decided(exponent < 0, f"exponent {exponent:.2f}")

    return Rule(text, where, (above, below), judge)


def overtakes(text: str, where: str, above: str, below: str, edges: Range) -> Rule:
    """The power law of the ratio falls through 1 at a number of edges that is in range."""

    def judge(graphs: pd.DataFrame) -> Outcome:
        ratios = graphs[above] / graphs[below]
        exponent, offset = power_law(graphs["edges"], ratios)
        if not exponent < 0:
            return _decided(False, f"the ratio does not fall; {_spread(ratios)}")
        decades = -offset / exponent / np.log(10)
        if not 2 < decades < 8:  # too far from the measured sizes to be worth a number
            return _decided(False, f"no crossing in sight; {_spread(ratios)}")
        crossing = 10**decades
        return _decided(
            crossing in edges, f"crosses at {short_count(crossing)} edges; {_spread(ratios)}"
        )

    return Rule(text, where, (above, below), judge)


def verdict(outcomes: list[Outcome | None]) -> str:
    supports = {outcome.support if outcome else None for outcome in outcomes}
    if None in supports:
        return NOT_MEASURED
    if supports == {Support.HOLDS}:
        return "reproduced"
    return "not reproduced" if supports == {Support.FAILS} else "partly"


def _tally(ratios: "pd.Series[float]", allowed: Range) -> Outcome:
    passed, cases = sum(ratio in allowed for ratio in ratios), len(ratios)
    support = Support((2 * passed > cases) + (passed == cases))
    return Outcome(
        support, f"{passed} of {cases}; {_spread(ratios)}" if cases > 1 else _spread(ratios)
    )


def _decided(holds: bool, numbers: str) -> Outcome:
    return Outcome(Support.HOLDS if holds else Support.FAILS, numbers)


def _spread(ratios: "pd.Series[float]") -> str:
    if len(ratios) == 1:
        return factor(ratios.iloc[0])
    ends = f"{factor(ratios.min())} to {factor(ratios.max())}"
    return f"{ends}, mean {factor(geometric_mean(ratios))}"
