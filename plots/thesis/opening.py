"""The top of the report: the thesis, the tally, and the result in three sentences."""

from collections import Counter

import pandas as pd

from pdagbench.plots.content import Opening, Table, count, factor, show
from pdagbench.plots.thesis.agreement import CLEAR
from pdagbench.plots.thesis.dataset import counts
from pdagbench.plots.thesis.findings import RECOMMENDATION
from pdagbench.plots.thesis.verdicts import (
    DEPENDS,
    FAILS,
    HOLDS,
    NOT_MEASURED,
    REPRODUCED,
    TOO_CLOSE,
    WAYS,
    Judgement,
)

TITLE = "A reproduction of Luttermann (2021)"
INTRODUCTION = (
    "This pdagbench report repeats the evaluation in Chapter 4 of Malte Luttermann, “Experimental"
    " Analysis of Algorithms for Extending Causal Graphs”, master's thesis, Universität zu Lübeck,"
    " 2021. It judges twelve findings in three ways: by the times of the author's own program (“the"
    " original”), by the times of our implementation, and by the steps that ours counts."
)


def opening(
    figures: dict[int, Judgement], whole: dict[int, Judgement], agreement: pd.DataFrame
) -> Opening:
    sentences = [_conclusions(figures), _order(agreement), _recommendation(figures, whole)]
    return Opening(TITLE, INTRODUCTION, [s for s in sentences if s], _tally(figures))


def _tally(judgements: dict[int, Judgement]) -> Table:
    kinds = (REPRODUCED, TOO_CLOSE, "partly", "not reproduced", NOT_MEASURED)
    data = pd.DataFrame({"verdict": [*kinds, f"{REPRODUCED}, ignoring noise"]})
    for way in WAYS:
        verdicts = [judgement.verdict(way) for judgement in judgements.values()]
        tally = Counter(v.measured if v.sure else TOO_CLOSE for v in verdicts)
        data[way] = [*(tally[k] for k in kinds), sum(v.measured == REPRODUCED for v in verdicts)]
    shown = show(data, verdict=("Verdict", str), **{w: (title, count) for w, title in WAYS.items()})
    caption = (
        "The twelve findings by their verdict. One is too close if the noise between runs could"
        " change it. The last line takes each time as measured, so ours varies with the run."
    )
    return Table("tally", "Tally", caption, data, shown)


def _conclusions(judgements: dict[int, Judgement]) -> str:
    conclusions = [judgement.conclusion() for judgement in judgements.values()]
    tally = Counter(words for words, _ in conclusions)
    judged = tally[HOLDS] + tally[FAILS] + tally[DEPENDS]
    if not judged:
        return ""
    close = sum(not sure for words, sure in conclusions if words in (HOLDS, FAILS, DEPENDS))
    return (
        f"Of the thesis's twelve findings, {judged} could be tested both with the author's program"
        f" and with pdagbench: {_of(tally[HOLDS], 'hold')} in both, {_of(tally[FAILS], 'fail')} at"
        f" least in part in both, and {_of(tally[DEPENDS], 'depend')} on the implementation"
        + (f" (for {close} of the {judged}, by a margin within the noise)." if close else ".")
    )


def _of(findings: int, verb: str) -> str:
    return f"{findings} {verb}{'s' * (findings == 1)}"


def _order(agreement: pd.DataFrame) -> str:
    clear, same = agreement[["clear", "time"]].iloc[-1]
    if not clear:
        return ""
    return (
        f"Where the author's program separates two algorithms by {factor(CLEAR)} or more, pdagbench"
        f" puts them in the same order in {same} of {clear} cases ({same / clear:.0%})."
    )


def _recommendation(figures: dict[int, Judgement], whole: dict[int, Judgement]) -> str:
    outcomes = figures[RECOMMENDATION].outcomes
    ours, theirs = counts(outcomes["time"][0]), counts(outcomes["original"][0])
    if not ours["cases"] or not theirs["cases"]:
        return ""
    sentence = (
        "The thesis's main recommendation, DT+H, is the fastest of its four general algorithms on"
        f" {theirs['true']} of the {theirs['cases']} graphs behind that claim with the author's"
        f" program, and on {ours['true']} with pdagbench"
    )
    if whole:
        cases, true, close = counts(whole[RECOMMENDATION].outcomes["time"][0]).values()
        sentence += f", which finds it fastest on {true} of the {cases} such graphs in the dataset"
        sentence += f" ({close} of the {cases} are within the noise)" if close else ""
    return f"{sentence}."
