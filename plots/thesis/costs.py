"""The cost of each algorithm on each graph: as measured, and in simulated further runs."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from pdagbench.harness.execution.deadline import is_of_timed_call
from pdagbench.harness.kinds import Status

RUNS = 1000
# The noise between runs, as the mean size of a change in a time's logarithm. The values are from
# repeated runs on a shared machine with two cores; `tests/speed/verdicts.py` checks them.
DRIFT = 0.12  # of one algorithm on one graph
DISTURBED_DRIFT = 0.3  # the same, if its measurement is marked as disturbed
SHARED_DRIFT = 0.04  # of one algorithm on all graphs at once


class Bounds(NamedTuple):
    """The least and the most that some numbers can be. The two differ only after a timeout.

    The last axis is for the runs: first the real one, then the simulated ones.
    """

    low: np.ndarray
    high: np.ndarray

    def over(self, other: "Bounds") -> "Bounds":
        return Bounds(self.low / other.high, self.high / other.low)


@dataclass(frozen=True)
class Costs:
    cells: dict[str, dict[str, int]]  # the number of each, by algorithm and graph
    values: np.ndarray  # for each cell and run
    timed_out: np.ndarray  # for each cell

    def graphs_with(self, *algorithms: str) -> set[str]:
        return set.intersection(*(set(self.cells.get(name, ())) for name in algorithms))

    def of(self, graphs: Iterable[str], algorithm: str) -> Bounds:
        cells = [self.cells[algorithm][graph] for graph in graphs]
        low = self.values[cells]
        return Bounds(low, np.where(self.timed_out[cells, None], np.inf, low))


def times(rows: pd.DataFrame, timeout_s: float) -> Costs:
    """A simulated run repeats each time with the noise seen within this run, and between runs."""
    in_call = rows["detail"].fillna("").map(is_of_timed_call).astype(bool)
    bounded = (rows["status"] == Status.TIMEOUT) & in_call
    rows = rows[(rows["status"] == Status.OK) | bounded].sort_values(["instance", "algorithm"])
    rng = np.random.default_rng(0)
    names, _ = pd.factorize(rows["algorithm"])
    shared = rng.laplace(0, SHARED_DRIFT, (names.max(initial=0) + 1, RUNS))
    # Where the median of five draws from a cell's measurements falls among them.
    ranks = rng.beta(3, 3, RUNS)
    medians = rows["median_s"].fillna(timeout_s).to_numpy()
    # The CPU time falls short of the clock's by what the call may have lost to other work.
    kept = (rows["cpu_s"] / medians).fillna(1).clip(0.01, 1)
    drifts = np.where(rows["disturbed"], DISTURBED_DRIFT, DRIFT)
    values = np.empty((len(rows), 1 + RUNS))
    values[:, 0] = medians
    for i, (calls, share) in enumerate(zip(rows["times_s"], kept, strict=True)):
        calls = np.sort(calls or [timeout_s])
        again = calls[(rng.permutation(ranks) * len(calls)).astype(int)]
        drift = shared[names[i]] + rng.laplace(0, drifts[i], RUNS)
        values[i, 1:] = again * rng.uniform(share, 1, RUNS) * np.exp(drift)
    return Costs(_cells(rows), values, (rows["status"] == Status.TIMEOUT).to_numpy())


def steps(rows: pd.DataFrame) -> Costs:
    """Steps are the same in every run."""
    rows = rows[(rows["status"] == Status.OK) & rows["steps"].notna()]
    return Costs(_cells(rows), rows[["steps"]].to_numpy(float), np.zeros(len(rows), bool))


def _cells(rows: pd.DataFrame) -> dict[str, dict[str, int]]:
    cells: dict[str, dict[str, int]] = {}
    for i, (graph, algorithm) in enumerate(rows[["instance", "algorithm"]].to_numpy()):
        cells.setdefault(algorithm, {})[graph] = i
    return cells
