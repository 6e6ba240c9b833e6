"""The twelve findings of the thesis, each with the rules that decide it.

The rules put the findings' words into numbers, and were fixed before anything was measured.
A finding that fails is a result: do not adjust a rule to a run.
"""

from collections.abc import Iterator

import pandas as pd

from pdagbench.datasets.suites import SUITES
from pdagbench.plots.content import Table, show
from pdagbench.plots.measurements import costs
from pdagbench.plots.thesis.rules import (
    NOT_MEASURED,
    Outcome,
    Range,
    Rule,
    about,
    each,
    gain,
    most,
    narrows,
    overtakes,
    verdict,
)

SLOWER = Range(1, open=True)
MUCH_SLOWER = Range(3)
EQUAL = about(1)
CLOSE_BEHIND = Range(0.5)
NO_GAIN = Range(high=1.1)

# The graphs of Figures 4.1, 4.2 and 4.3, and the third panel of Figure 4.4.
KINDS = {"directed": "directed", "undirected": "undirected", "half": "half-directed"}
ANY = "(directed or undirected or half)"
SPARSE = "extendable and not complete"
RANDOM = f"{SPARSE} and not path"
BY_SHARE = "by_share and not path and not complete"

FINDINGS: dict[str, list[Rule]] = {
    "On sparse extendable graphs WBL beats DT, by less as the edges grow": [
        each(
            "DT / WBL > 1 on the extendable graphs of up to 200k edges, complete graphs aside",
            f"{ANY} and {SPARSE} and not edges > 200_000", "dt", "wbl", SLOWER,
        ),
        *(
            narrows(
                f"DT / WBL falls with the edges on the sparse extendable {words} graphs",
                f"{kind} and {SPARSE}", "dt", "wbl",
            )
            for kind, words in KINDS.items()
        ),
    ],
    "On complete graphs DT beats WBL, by about 4× when partly directed": [
        each("WBL / DT > 1 on the complete graphs", f"{ANY} and complete", "wbl", "dt", SLOWER),
        each(
            "WBL / DT is 2 to 8 on the half-directed complete graph",
            "half and complete", "wbl", "dt", about(4),
        ),
    ],
    "DT overtakes WBL near 150k arcs (directed) and 300k edges (half directed), but not by 610k"
    " edges (undirected)": [
        overtakes(
            "DT / WBL falls through 1 between 75k and 300k arcs on the random DAGs",
            f"directed and {RANDOM}", "dt", "wbl", about(150_000),
        ),
        overtakes(
            "DT / WBL falls through 1 between 150k and 600k edges on the half-directed random"
            " chordal graphs",
            f"half and {RANDOM}", "dt", "wbl", about(300_000),
        ),
        each(
            "DT / WBL > 1 on the undirected random chordal graphs",
            f"undirected and {RANDOM}", "dt", "wbl", SLOWER,
        ),
    ],
    "On non-extendable graphs DT and DT+H beat WBL and WBL+DO, and are close to TS or MCS": [
        each(
            "The better of WBL and WBL+DO / the worse of DT and DT+H > 1 on the non-extendable"
            " graphs",
            f"{ANY} and not extendable", "wbl wbl+do", "dt dt+h", SLOWER,
        ),
        each(
            "TS / the worse of DT and DT+H ≥ 0.5 on the directed ones",
            "directed and not extendable", "ts", "dt dt+h", CLOSE_BEHIND,
        ),
        each(
            "MCS / the worse of DT and DT+H ≥ 0.5 on the undirected ones",
            "undirected and not extendable", "mcs", "dt dt+h", CLOSE_BEHIND,
        ),
    ],
    "On extendable undirected and half-directed graphs DT+H is the fastest general algorithm,"
    " complete graphs aside": [
        each(
            "The best of DT, WBL and WBL+DO / DT+H > 1 on these graphs",
            f"(undirected or half) and {SPARSE}", "dt wbl wbl+do", "dt+h", SLOWER,
        ),
    ],
    "On extendable directed graphs DT+H is mostly slower than DT, the path aside": [
        most(
            "DT+H / DT > 1 on more than half of these graphs",
            "directed and extendable and not path", "dt+h", "dt", SLOWER,
        ),
    ],
    "On the path with 10% arcs DT is about 100× slower than WBL": [
        each("DT / WBL > 1 on this path", "by_share and path and p == 0.1", "dt", "wbl", SLOWER),
        each("DT / WBL is 50 to 200", "by_share and path and p == 0.1", "dt", "wbl", about(100)),
    ],
    "From 10% to 90% arcs DT gets about 10× faster on the sparse graph; the others change little": [
        gain("DT at 10% / DT at 90% is 5 to 20 on the subtree graph", BY_SHARE, "dt", about(10)),
        gain(
            "The same ratio is 0.5 to 2 for each of DT+H, WBL and WBL+DO",
            BY_SHARE, "dt+h wbl wbl+do", EQUAL,
        ),
    ],
    "With sorted edges WBL+DO gains nothing over WBL; with a random edge order it wins on every"
    " instance": [
        each("WBL / WBL+DO ≤ 1.1 on the half-directed graphs", "half", "wbl", "wbl+do", NO_GAIN),
        each("WBL in random order / WBL+DO > 1 on them", "half", "wbl-random", "wbl+do", SLOWER),
    ],
    "DT+P beats DT+H on directed graphs, loses elsewhere, and is slow on very dense graphs": [
        each("DT+H / DT+P > 1 on the directed graphs", "directed", "dt+h", "dt+p", SLOWER),
        each(
            "DT+P / DT+H > 1 on the undirected and half-directed graphs",
            "undirected or half", "dt+p", "dt+h", SLOWER,
        ),
        each(
            "DT+P / DT+H ≥ 3 on the complete ones among those",
            "(undirected or half) and complete", "dt+p", "dt+h", MUCH_SLOWER,
        ),
    ],
    "Meek-then-extend is much slower than the others": [
        each(
            "Meek / the worst of DT, DT+H, WBL and WBL+DO ≥ 3 on the half-directed graphs",
            "half", "meek", "dt dt+h wbl wbl+do", MUCH_SLOWER,
        ),
    ],
    "MCS and LBFS are about equally fast": [
        each("LBFS / MCS is 0.5 to 2 on the undirected graphs", "undirected", "lbfs", "mcs", EQUAL),
    ],
}  # fmt: skip

METRICS = {"time": "median_s", "steps": "steps"}


def tables(rows: pd.DataFrame) -> Iterator[Table]:
    graphs = _graphs(rows)
    measured = {metric: graphs.join(costs(rows, column)) for metric, column in METRICS.items()}
    verdicts, evidence = [], []
    for number, (finding, rules) in enumerate(FINDINGS.items(), 1):
        outcomes = {metric: [r.apply(cells) for r in rules] for metric, cells in measured.items()}
        decided = {metric: verdict(found) for metric, found in outcomes.items()}
        verdicts.append({"number": number, "finding": finding} | decided)
        for i, rule in enumerate(rules):
            numbers = {metric: _describe(found[i]) for metric, found in outcomes.items()}
            evidence.append({"number": number, "rule": rule.text} | numbers)
    both = {"time": ("Time", str), "steps": ("Steps", str)}
    data = pd.DataFrame(verdicts)
    yield Table(
        "findings",
        "Verdicts",
        "A finding is reproduced if all its rules hold, not reproduced if all fail, and otherwise"
        " partly. It is not measured unless the run has a correct answer in every cell that its"
        " rules name; the suite “figures” has them all. Steps are vertices examined plus adjacency"
        " tests, and are the same on every machine.",
        data,
        show(data, number=("No.", str), finding=("Finding", str), **both),
    )
    data = pd.DataFrame(evidence)
    if (data[list(METRICS)] != NOT_MEASURED).any(axis=None):
        yield Table(
            "finding-rules",
            "Rules and numbers",
            "The graphs are those of Figures 4.1 to 4.3, and of 4.4 for findings 7 and 8. A rule"
            " holds if it is true in every case, mostly holds if in more than half, and otherwise"
            " fails. Means are geometric. Exponents and crossings come from a power law fitted to"
            " the ratio.",
            data,
            show(data, number=("No.", str), rule=("Rule", str), **both),
        )


def _graphs(rows: pd.DataFrame) -> pd.DataFrame:
    """All figure graphs, measured or not, so that a part of them cannot decide a finding."""
    graphs = pd.DataFrame(
        {
            "instance": recipe.name,
            "directed": "4.1" in recipe.figures,
            "undirected": "4.2" in recipe.figures,
            "half": "4.3" in recipe.figures,
            "by_share": "4.4" in recipe.figures,
            "extendable": recipe.extendable,
            "path": recipe.family == "path",
            "complete": recipe.family.startswith("complete"),
            "p": recipe.parameters.get("p"),
        }
        for recipe in SUITES["figures"].recipes()
    ).set_index("instance")
    return graphs.join(rows.groupby("instance")["edges"].first())


def _describe(outcome: Outcome | None) -> str:
    return f"{outcome.support.name.lower()}: {outcome.numbers}" if outcome else NOT_MEASURED
