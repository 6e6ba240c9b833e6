"""The parts of a report that are about the thesis."""

import pandas as pd

from pdagbench.harness.runs.run import Run
from pdagbench.plots.content import Block, Opening
from pdagbench.plots.thesis import dataset, figures, original, tables
from pdagbench.plots.thesis.agreement import agreement
from pdagbench.plots.thesis.explanations import explanations
from pdagbench.plots.thesis.graphs import in_words
from pdagbench.plots.thesis.opening import opening
from pdagbench.plots.thesis.verdicts import NOT_MEASURED, Evidence


def reproduce(run: Run, rows: pd.DataFrame) -> tuple[Opening | None, dict[str, list[Block]]]:
    """The opening and the sections. A run that decides no finding gets at most the figures."""
    pictures: dict[str, list[Block]] = {"Figures of the thesis": [*figures.pictures(rows)]}
    if not rows["figures"].map(bool).any():
        return None, {}
    evidence = Evidence.of(run, rows)
    judged = evidence.judge_all()
    if all(judgement.verdict("time").measured == NOT_MEASURED for judgement in judged.values()):
        return None, pictures
    whole, order = dataset.judge_whole(evidence), agreement(evidence)
    beside = [order, *figures.beside(rows, evidence.original), original.method(evidence.original)]
    return opening(judged, whole, order.data), {
        "Findings of the thesis": [tables.verdicts(judged)],
        **pictures,
        "Beside the original": [] if evidence.original.empty else beside,
        "Behind the verdicts": [
            tables.rules(judged, in_words(evidence.graphs)),
            explanations(),
            tables.method(judged),
        ],
        f"All {len(evidence.graphs):,} graphs of the thesis": [dataset.shares(judged, whole)]
        if whole
        else [],
    }
