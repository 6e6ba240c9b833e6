"""Each finding judged three ways: by the original's times, by our times, and by our steps."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from pdagbench.harness.runs.run import Run
from pdagbench.plots.thesis import costs, original
from pdagbench.plots.thesis.costs import Bounds
from pdagbench.plots.thesis.findings import ALGORITHMS, FINDINGS
from pdagbench.plots.thesis.graphs import thesis_graphs
from pdagbench.plots.thesis.rules import Outcome, Support, likely

WAYS = {"original": "The original", "time": "Our times", "steps": "Our steps"}
OURS = ("time", "steps")
GRADES = ("not reproduced", "partly", "reproduced")
REPRODUCED = GRADES[-1]
NOT_MEASURED, TOO_CLOSE = "not measured", "too close"

HOLDS = "holds in both"
FAILS = "fails in the original too"
DEPENDS = "depends on the implementation"
HOLDS_HERE = "holds here; the original was not measured"
FAILS_HERE = "fails here; the original was not measured"
_HEDGED = {
    words: "seems to " + words.replace("s ", " ", 1)
    for words in (HOLDS, FAILS, DEPENDS, HOLDS_HERE, FAILS_HERE)
}


class Verdict(NamedTuple):
    measured: str  # the grade if every number is taken as it was measured
    possible: tuple[str, ...]  # the grades that noise leaves open, from the best

    @property
    def sure(self) -> bool:
        return len(self.possible) == 1

    def __str__(self) -> str:
        if len(self.possible) == 2:
            return f"{TOO_CLOSE}: {' or '.join(self.possible)}"
        return self.measured if self.sure else TOO_CLOSE


@dataclass(frozen=True)
class Judgement:
    """One finding, with the outcomes of its rules in each of the WAYS."""

    outcomes: dict[str, list[Outcome | None]]

    def verdict(self, way: str) -> Verdict:
        outcomes = [outcome for outcome in self.outcomes[way] if outcome]
        if len(outcomes) < len(self.outcomes[way]):
            return Verdict(NOT_MEASURED, (NOT_MEASURED,))
        supports = np.array([outcome.support for outcome in outcomes])
        # Findings have the levels of rules: the lowest or the highest if all agree on it.
        agree = (supports == supports[0]).all(axis=0)
        grades = Bounds(*np.where(agree, supports[0], Support.MOSTLY))
        worst, best = likely(grades)
        return Verdict(GRADES[grades.low[0]], GRADES[worst : best + 1][::-1])

    def conclusion(self) -> tuple[str, bool]:
        """Whether the finding holds in full there and here, and whether that is beyond noise.

        Where our times leave it open, the other two ways decide, which no run can change.
        """
        theirs, time, steps = map(self.verdict, WAYS)
        if time.measured == NOT_MEASURED:
            return NOT_MEASURED, True
        others = [verdict for verdict in (theirs, steps) if verdict.measured != NOT_MEASURED]
        deciding = others if others and _is_open(time) else [time]
        here = all(verdict.measured == REPRODUCED for verdict in deciding)
        if theirs.measured == NOT_MEASURED:
            return HOLDS_HERE if here else FAILS_HERE, not _is_open(time)
        there = theirs.measured == REPRODUCED
        words = DEPENDS if here != there else HOLDS if here else FAILS
        return words, not (_is_open(time) or _is_open(theirs))

    def in_words(self) -> str:
        words, sure = self.conclusion()
        return words if sure else _HEDGED[words]


@dataclass(frozen=True)
class Evidence:
    graphs: pd.DataFrame
    original: pd.DataFrame
    costs: dict[str, costs.Costs]  # in each of the WAYS

    @classmethod
    def of(cls, run: Run, rows: pd.DataFrame) -> "Evidence":
        graphs, theirs = thesis_graphs(run.instances), original.original_rows(run.instances)
        rows = rows[rows["instance"].isin(graphs.index) & rows["algorithm"].isin(ALGORITHMS)]
        ways = {
            "original": costs.times(theirs, original.TIMEOUT_S),
            "time": costs.times(rows, run.about.settings.timeout_s),
            "steps": costs.steps(rows),
        }
        return cls(graphs, theirs, ways)

    def judge(self, number: int) -> Judgement:
        """One finding, on the graphs of its figures."""
        finding = FINDINGS[number]
        shown = self.graphs[~self.graphs["figures"].map(set(finding.figures).isdisjoint)]
        rules = [(rule, shown.query(rule.where)) for rule in finding.rules]
        return Judgement(
            {
                way: [rule.apply(graphs, known) for rule, graphs in rules]
                for way, known in self.costs.items()
            }
        )

    def judge_all(self) -> dict[int, Judgement]:
        return {number: self.judge(number) for number in FINDINGS}


def _is_open(verdict: Verdict) -> bool:
    return REPRODUCED in verdict.possible and not verdict.sure
