"""The kinds of rule by which a finding is decided.

A rule has one or more cases. Each is a number, such as the ratio of two times on one graph, with
an interval in which another run is likely to find it.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import NamedTuple

import numpy as np
import pandas as pd

from pdagbench.plots.content import factor, short_count
from pdagbench.plots.thesis.costs import Bounds, Costs

TAIL = 0.05  # the share of the simulated runs that an interval leaves out at each end
FIT = "fit"  # in place of a graph's name, for a case that is about all of a rule's graphs
UNBOUNDED = 1e30  # stands in a fit for the open end of a ratio with a timeout


class Support(IntEnum):
    FAILS = 0
    MOSTLY = 1
    HOLDS = 2


class Interval(NamedTuple):
    low: float
    high: float


@dataclass(frozen=True)
class Range:
    """The numbers that a claim allows. An open range leaves out its ends: a tie beats nothing."""

    low: float = 0
    high: float = np.inf
    open: bool = False

    def covers(self, numbers: Bounds) -> np.ndarray:
        return self._above(numbers.low) & self._below(numbers.high)  # type: ignore[no-any-return]

    def meets(self, numbers: Bounds) -> np.ndarray:
        return self._above(numbers.high) & self._below(numbers.low)  # type: ignore[no-any-return]

    def _above(self, numbers: np.ndarray) -> np.ndarray:
        return numbers > self.low if self.open else numbers >= self.low

    def _below(self, numbers: np.ndarray) -> np.ndarray:
        return numbers < self.high if self.open and self.high < np.inf else numbers <= self.high


def about(ratio: float) -> Range:
    return Range(ratio / 2, ratio * 2)


class Case(NamedTuple):
    graph: str
    algorithm: str  # empty unless the rule has a case for each of several
    measured: Interval  # one number, unless a call timed out
    likely: Interval
    true: bool  # as measured
    surely: bool
    possibly: bool

    @property
    def close(self) -> bool:
        return self.possibly and not self.surely


class Outcome(NamedTuple):
    cases: list[Case]
    support: Bounds  # in each run


# From the selected graphs: the graph and algorithm of each case, and its number in each run.
type Compare = Callable[[pd.DataFrame, Costs], tuple[list[tuple[str, str]], Bounds]]


@dataclass(frozen=True)
class Rule:
    """One claim about the graphs that `where`, a `DataFrame.query`, selects."""

    text: str
    where: str
    algorithms: tuple[str, ...]
    compare: Compare
    allowed: Range
    form: Callable[[float], str] = factor
    by_majority: bool = False

    def apply(self, graphs: pd.DataFrame, costs: Costs) -> Outcome | None:
        """On the selected graphs; None unless each algorithm has a time or a timeout on each."""
        if graphs.empty or not costs.graphs_with(*self.algorithms).issuperset(graphs.index):
            return None
        names, numbers = self.compare(graphs, costs)
        true, open_ = self.allowed.covers(numbers), self.allowed.meets(numbers)
        wide = likely(numbers)
        columns = (
            map(Interval, numbers.low[:, 0], numbers.high[:, 0]),
            map(Interval, *wide),
            true[:, 0].tolist(),
            self.allowed.covers(wide).tolist(),
            self.allowed.meets(wide).tolist(),
        )
        cases = [Case(*name, *rest) for name, *rest in zip(names, *columns, strict=True)]
        return Outcome(cases, Bounds(self._support(true), self._support(open_)))

    def _support(self, true: np.ndarray) -> np.ndarray:
        enough = Support.HOLDS if self.by_majority else np.where(true.all(axis=0), 2, 1)
        return np.where(2 * true.sum(axis=0) > len(true), enough, Support.FAILS)


def likely(numbers: Bounds) -> Bounds:
    """The interval that holds the real run, and all simulated ones but the tails."""
    low = np.quantile(numbers.low, TAIL, axis=-1, method="lower")
    high = np.quantile(numbers.high, 1 - TAIL, axis=-1, method="higher")
    return Bounds(np.minimum(low, numbers.low[..., 0]), np.maximum(high, numbers.high[..., 0]))


def ratios(graphs: Collection[str], costs: Costs, above: str, below: str) -> Bounds:
    """The best cost of the algorithms `above` over the worst of those `below`."""
    best = np.min([costs.of(graphs, name) for name in above.split()], axis=0)
    worst = np.max([costs.of(graphs, name) for name in below.split()], axis=0)
    return Bounds(*best).over(Bounds(*worst))


def each(text: str, where: str, above: str, below: str, allowed: Range) -> Rule:
    """On each graph, the best of the algorithms `above` over the worst `below` is in range."""

    def compare(graphs: pd.DataFrame, costs: Costs) -> tuple[list[tuple[str, str]], Bounds]:
        return [(name, "") for name in graphs.index], ratios(graphs.index, costs, above, below)

    return Rule(text, where, (*above.split(), *below.split()), compare, allowed)


def most(text: str, where: str, above: str, below: str, allowed: Range) -> Rule:
    """As `each`, but more than half of the graphs are enough."""
    return replace(each(text, where, above, below, allowed), by_majority=True)


def gain(text: str, where: str, algorithms: str, allowed: Range) -> Rule:
    """Each algorithm's cost at the lowest share of arcs, over that at the highest, is in range.

    There is a case for each skeleton, under the name of its graph with the lowest share.
    """

    def compare(graphs: pd.DataFrame, costs: Costs) -> tuple[list[tuple[str, str]], Bounds]:
        shares = graphs[graphs["skeleton"].duplicated(keep=False)].groupby("skeleton")["p"]
        few, many = pd.Index(shares.idxmin()), pd.Index(shares.idxmax())
        gains = [costs.of(few, name).over(costs.of(many, name)) for name in algorithms.split()]
        names = [(graph, name) for name in algorithms.split() for graph in few]
        return names, Bounds(*np.concatenate(gains, axis=1))

    return Rule(text, where, tuple(algorithms.split()), compare, allowed)


def narrows(text: str, where: str, above: str, below: str) -> Rule:
    """The ratio falls as the edges grow: the exponent of its power law is negative."""
    compare = _fitted(above, below, lambda exponent, _: exponent)
    return Rule(text, where, (above, below), compare, Range(-np.inf, 0, True), "{:.2f}".format)


def overtakes(text: str, where: str, above: str, below: str, edges: Range) -> Rule:
    """The power law of the ratio falls through 1 at a number of edges that is in range."""
    return Rule(text, where, (above, below), _fitted(above, below, _crossing), edges, short_count)


def _fitted(
    above: str, below: str, number: Callable[[np.ndarray, np.ndarray], np.ndarray]
) -> Compare:
    """One case: a number from the exponent and the offset of log10(ratio) over log10(edges)."""

    def compare(graphs: pd.DataFrame, costs: Costs) -> tuple[list[tuple[str, str]], Bounds]:
        size = np.log10(graphs["edges"].to_numpy(float))
        bounds = ratios(graphs.index, costs, above, below)
        low, high = np.log10(np.clip(bounds, 1 / UNBOUNDED, UNBOUNDED))
        # Timeouts leave a fit open. It is extreme when the smaller graphs are at one of their
        # bounds and the larger ones at the other, since its weights change their sign only once.
        fits = [
            number(*np.polyfit(size, np.where(size[:, None] <= split, small, large), 1))
            for split in {0, *size[low[:, 0] < high[:, 0]]}
            for small, large in ((low, high), (high, low))
        ]
        return [(FIT, "")], Bounds(np.min(fits, axis=0)[None], np.max(fits, axis=0)[None])

    return compare


def _crossing(exponent: np.ndarray, offset: np.ndarray) -> np.ndarray:
    """The edges at which the ratio falls through 1.

    Where it does not between 100 and 100M edges, they are 0 if it is below 1, and else infinite.
    """
    falls = (offset + 2 * exponent > 0) & (offset + 8 * exponent < 0)
    decades = np.divide(-offset, exponent, out=np.zeros_like(offset), where=falls)
    return np.where(falls, 10**decades, np.where(offset + 5 * exponent < 0, 0, np.inf))
