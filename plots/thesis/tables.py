"""The verdicts, and the rules and numbers behind them."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from pdagbench.plots.content import Cell, Note, Notes, Table
from pdagbench.plots.statistics import geometric_mean
from pdagbench.plots.style import BUILT_IN
from pdagbench.plots.thesis.costs import DISTURBED_DRIFT, DRIFT, RUNS, SHARED_DRIFT
from pdagbench.plots.thesis.explanations import anchor
from pdagbench.plots.thesis.findings import FINDINGS
from pdagbench.plots.thesis.rules import FIT, TAIL, Case, Interval, Outcome, Rule, Support, likely
from pdagbench.plots.thesis.verdicts import GRADES, NOT_MEASURED, TOO_CLOSE, WAYS, Judgement

TONES = ("no", "partly", "yes")  # for each grade, and for each level of support

METHOD = [
    Note(
        "Rules",
        "Each finding is one to four rules, which were fixed from its words before anything was"
        " measured. “Beats” and “slower” ask for a ratio above 1, “about x” and “near x” for x/2 to"
        " 2x, and “equally fast” and “changes little” for 0.5 to 2. “Close to” allows at most 2,"
        " “gains nothing” at most 1.1, and “much slower” asks for at least 3. The graphs are those"
        " of Figures 4.1 to 4.3, and of 4.4 for findings 7 and 8. Exponents and crossings come from"
        " a power law fitted to the ratio.",
    ),
    Note(
        "Verdicts",
        "A rule holds if it is true in every case, mostly holds if in more than half, and otherwise"
        " fails. A finding is reproduced if all its rules hold, not reproduced if all fail, and"
        " otherwise partly. It is not measured if a case is absent, crashed or wrong.",
    ),
    Note(
        "Noise",
        f"Another run will not find the same times, so {RUNS:,} further runs are simulated. Each"
        " draws a new median from the measurements of a call, and moves it a random way towards its"
        " CPU time. Then it adds the drift that we saw between real runs: on average about"
        f" {DRIFT:.0%} for each time, {DISTURBED_DRIFT:.0%} for one that is marked as disturbed,"
        f" and {SHARED_DRIFT:.0%} for all times of an algorithm at once. An interval holds the"
        f" middle {1 - 2 * TAIL:.0%} of these runs. A case is too close if its interval lies on"
        " both sides of the rule's limit. A rule or a verdict is too close if it comes out better"
        f" in {TAIL:.0%} of the runs, or worse. Another kind of processor may move times further."
        " Close cases can still decide a rule together, as they seldom all go the same way.",
    ),
    Note(
        "Timeouts",
        "A call that timed out took at least its limit. That decides a case if every longer time"
        " would give the same answer; otherwise the case is too close.",
    ),
    Note(
        "Steps",
        "Steps are vertices examined plus adjacency tests. They are the same on every machine and"
        " have no noise. But they differ in cost, and leave out the making of a working copy.",
    ),
]


def verdicts(judgements: dict[int, Judgement]) -> Table:
    data = pd.DataFrame(
        {"number": number, "finding": FINDINGS[number].claim}
        | {way: str(judgement.verdict(way)) for way in WAYS}
        | {"conclusion": judgement.in_words()}
        for number, judgement in judgements.items()
    )
    tones = dict(zip(GRADES, TONES, strict=True)) | {NOT_MEASURED: ""}
    shown = pd.DataFrame(
        {"Finding": Cell(f"{line['number']}. {line['finding']}", link=anchor(line["number"]))}
        | {title: Cell(line[way], tone=tones.get(line[way], "open")) for way, title in WAYS.items()}
        | {"Conclusion": line["conclusion"]}
        for line in data.to_dict("records")
    )
    caption = (
        "DT is the algorithm of Dor and Tarsi; DT+H adds a heuristic, and DT+P a list of potential"
        " sinks. WBL is that of Wienöbst, Bannach and Liśkiewicz; WBL+DO adds a degeneracy order."
        " TS is topological sorting, and MCS and LBFS are searches for undirected graphs."
        " In the conclusion, a finding holds if it is reproduced, and fails if any part of it does."
        " “Seems” marks one that rests on a verdict that is too close: the original then counts as"
        " it was measured, and our times side with the finding only if the other two columns do."
    )
    return Table("findings", "Verdicts", caption, data, shown)


def rules(judgements: dict[int, Judgement], graphs: dict[str, str]) -> Table:
    lines, shown = [], []
    for number, rule, outcomes in _each_rule(judgements):
        cells = {way: _cell(rule, outcome, graphs) for way, outcome in outcomes.items()}
        lines.append({"number": number, "rule": rule.text} | {w: c.text for w, c in cells.items()})
        shown.append({"Rule": rule_cell(number, rule)} | {WAYS[w]: c for w, c in cells.items()})
    caption = (
        "Counts and ratios are as measured, and means are geometric. Brackets hold the interval"
        " that allows for noise. Unfold a cell for the graphs that break the rule or are too close,"
        " and follow a rule to its explanation."
    )
    return Table(
        "finding-rules", "Rules and numbers", caption, pd.DataFrame(lines), pd.DataFrame(shown)
    )


def method(judgements: dict[int, Judgement]) -> Notes:
    lines: dict[tuple[str, str], dict[str, object]] = {}
    for number, rule, outcomes in _each_rule(judgements):
        for way, outcome in outcomes.items():
            for case in outcome.cases if outcome else ():
                key = _number(number, rule), f"{case.graph} {case.algorithm}".strip()
                lines.setdefault(key, {"rule": key[0], "case": key[1]}).update(_columns(way, case))
    data = pd.DataFrame(lines.values()).drop(columns=["steps_low", "steps_high"], errors="ignore")
    caption = "The CSV file has every case of every rule, with its interval."
    return Notes("finding-cases", "How a finding is decided", caption, data, METHOD)


def rule_cell(number: int, rule: Rule) -> Cell:
    return Cell(f"{_number(number, rule)}. {rule.text}", link=anchor(number))


def written(rule: Rule, interval: Interval) -> str:
    low, high = interval
    if low == high:
        return rule.form(low) if 0 < abs(low) < np.inf else "none in sight"
    if low == 0:
        return f"at most {rule.form(high)}" if high < np.inf else "unknown"
    return (
        f"{rule.form(low)} to {rule.form(high)}" if high < np.inf else f"at least {rule.form(low)}"
    )


def _each_rule(
    judgements: dict[int, Judgement],
) -> Iterator[tuple[int, Rule, dict[str, Outcome | None]]]:
    for number, judgement in judgements.items():
        for i, rule in enumerate(FINDINGS[number].rules):
            yield number, rule, {way: found[i] for way, found in judgement.outcomes.items()}


def _cell(rule: Rule, outcome: Outcome | None, graphs: dict[str, str]) -> Cell:
    if not outcome:
        return Cell(NOT_MEASURED)
    worst, best = map(int, likely(outcome.support))
    sure, cases = worst == best, outcome.cases
    support = Support(worst).name.lower() if sure else TOO_CLOSE
    if len(cases) == 1:
        numbers = _with_interval(rule, cases[0])
    else:
        known = [c.measured.low for c in cases if c.measured.low == c.measured.high]
        numbers = f"{sum(c.true for c in cases)} of {len(cases)}"
        if known:
            spread = written(rule, Interval(min(known), max(known)))
            numbers += f"; {spread}, mean {rule.form(geometric_mean(known))}"
    groups = {
        "breaks": [c for c in cases if not c.possibly and c.graph != FIT],
        TOO_CLOSE: [c for c in cases if c.close and c.graph != FIT],
    }
    return Cell(
        f"{support}: {numbers}",
        tone=TONES[worst] if sure else "open",
        summary=", ".join(f"{word} on {len(own)}" for word, own in groups.items() if own),
        details=tuple(
            f"{_result(c).capitalize()}: {_case(c, graphs)}, {_with_interval(rule, c)}"
            for own in groups.values()
            for c in sorted(own, key=lambda c: c.true)
        ),
    )


def _result(case: Case) -> str:
    measured = "holds" if case.true else "breaks"
    return f"{TOO_CLOSE}, but {measured} as measured" if case.close else measured


def _case(case: Case, graphs: dict[str, str]) -> str:
    who = f"{BUILT_IN[case.algorithm].legend} from the " if case.algorithm else ""
    return who + graphs[case.graph]


def _with_interval(rule: Rule, case: Case) -> str:
    noise = "" if case.likely == case.measured else f" [{written(rule, case.likely)}]"
    return written(rule, case.measured) + noise


def _number(finding: int, rule: Rule) -> str:
    rules = FINDINGS[finding].rules
    return f"{finding}{'abcd'[rules.index(rule)]}" if len(rules) > 1 else str(finding)


def _columns(way: str, case: Case) -> dict[str, object]:
    value = case.measured.low if case.measured.low == case.measured.high else np.nan
    numbers = {way: value, f"{way}_low": case.likely.low, f"{way}_high": case.likely.high}
    result = TOO_CLOSE if case.close else "holds" if case.surely else "breaks"
    return {**{k: float(f"{n:.3g}") for k, n in numbers.items()}, f"{way}_result": result}
