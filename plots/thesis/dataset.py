"""The rules on all graphs of the thesis, of which Section 4.2 calls the figures' representative."""

import pandas as pd

from pdagbench.plots.content import Cell, Table
from pdagbench.plots.thesis.findings import FINDINGS
from pdagbench.plots.thesis.rules import FIT, Outcome, Rule
from pdagbench.plots.thesis.tables import rule_cell, written
from pdagbench.plots.thesis.verdicts import NOT_MEASURED, OURS, TOO_CLOSE, WAYS, Evidence, Judgement


def judge_whole(evidence: Evidence) -> dict[int, Judgement]:
    """Each finding on every graph that it fits; nothing unless the run has the whole dataset."""
    if evidence.graphs["edges"].isna().any():
        return {}
    return {
        number: Judgement({way: [_apply(r, evidence, way) for r in finding.rules] for way in OURS})
        for number, finding in FINDINGS.items()
    }


def shares(figures: dict[int, Judgement], whole: dict[int, Judgement]) -> Table:
    lines, shown = [], []
    for number, finding in FINDINGS.items():
        for i, rule in enumerate(finding.rules):
            line: dict[str, object] = {"number": number, "rule": rule.text}
            cells = {"Rule": rule_cell(number, rule)}
            for way in OURS:
                for scope, judgements in (("figures", figures), ("all", whole)):
                    outcome = judgements[number].outcomes[way][i]
                    cells[f"{WAYS[way]}, {scope}"] = Cell(_share(rule, outcome))
                    line |= {f"{way}_{scope}_{k}": n for k, n in counts(outcome).items()}
            lines.append(line)
            shown.append(cells)
    caption = (
        "Section 4.2 of the thesis calls the figures' graphs representative of its dataset. Here"
        " each rule is applied to the figures' graphs, and to all that it fits and that were"
        " measured. A share counts the cases in which the rule is true as measured. Among all"
        " graphs, “half-directed” takes in every partly directed one, and rule 8 every extendable"
        " random skeleton. Finding 3, the exponents of 1 and the factor of 7 depend on the size, so"
        " they keep to graphs of about 10,000 vertices, and their fits to a share of 50% arcs."
    )
    title = "The figures' graphs against the whole dataset"
    return Table("finding-shares", title, caption, pd.DataFrame(lines), pd.DataFrame(shown))


def counts(outcome: Outcome | None) -> dict[str, int]:
    cases = outcome.cases if outcome else []
    return {
        "cases": len(cases),
        "true": sum(c.true for c in cases),
        "close": sum(c.close for c in cases),
    }


def _apply(rule: Rule, evidence: Evidence, way: str) -> Outcome | None:
    costs = evidence.costs[way]
    known = costs.graphs_with(*rule.algorithms)
    return rule.apply(evidence.graphs[evidence.graphs.index.isin(known)].query(rule.where), costs)


def _share(rule: Rule, outcome: Outcome | None) -> str:
    cases, true, close = counts(outcome).values()
    if not outcome or not cases:
        return NOT_MEASURED
    if (fit := outcome.cases[0]).graph == FIT:
        result = TOO_CLOSE if close else "holds" if true else "fails"
        return f"{result}: {written(rule, fit.measured)}"
    return f"{true / cases:.0%}: {true} of {cases}" + (f" ({close} {TOO_CLOSE})" if close else "")
