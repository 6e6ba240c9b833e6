"""How often we put two algorithms in the same order as the original does."""

from collections import Counter
from itertools import combinations, compress

import pandas as pd

from pdagbench.plots.content import ABSENT, Table, count, factor, show
from pdagbench.plots.style import BUILT_IN
from pdagbench.plots.thesis.costs import Costs
from pdagbench.plots.thesis.findings import SLOWER
from pdagbench.plots.thesis.rules import Range, ratios
from pdagbench.plots.thesis.verdicts import OURS, Evidence

GENERAL = ("dt", "dt+p", "dt+h", "wbl", "wbl+do")
CLEAR = 1.25


def agreement(evidence: Evidence) -> Table:
    """The last line is the sum. Only ratios within one program are formed."""
    pairs = {
        f"{BUILT_IN[a].legend} and {BUILT_IN[b].legend}": _count(evidence, a, b)
        + _count(evidence, b, a)
        for a, b in combinations(GENERAL, 2)
    }
    pairs["All pairs"] = sum(pairs.values(), Counter())
    data = pd.DataFrame(
        {"pair": pair} | {key: counts[key] for key in ("clear", *OURS)}
        for pair, counts in pairs.items()
    )
    shares = data.assign(**{way: list(map(_share, data[way], data["clear"])) for way in OURS})
    shown = show(
        shares,
        pair=("Algorithms", str),
        clear=("Clear cases", count),
        time=("Same order in our times", str),
        steps=("Same order in our steps", str),
    )
    caption = (
        f"A clear case is a graph of the figures on which the original takes at least"
        f" {factor(CLEAR)} as long with one algorithm as with the other, and on which this run"
        " measured both."
    )
    return Table("agreement", "Agreement on the order of the algorithms", caption, data, shown)


def _share(same: int, clear: int) -> str:
    return f"{same} ({same / clear:.0%})" if clear else ABSENT


def _count(evidence: Evidence, slow: str, fast: str) -> Counter[str]:
    theirs, ours = (evidence.costs[way].graphs_with(slow, fast) for way in ("original", "time"))
    clear = _slower(evidence.costs["original"], theirs & ours, slow, fast, Range(CLEAR))
    same = {way: _slower(evidence.costs[way], clear, slow, fast, SLOWER) for way in OURS}
    return Counter({"clear": len(clear)} | {way: len(graphs) for way, graphs in same.items()})


def _slower(costs: Costs, graphs: set[str], slow: str, fast: str, by: Range) -> set[str]:
    known = list(graphs & costs.graphs_with(slow, fast))
    return set(compress(known, by.covers(ratios(known, costs, slow, fast))[:, 0]))
