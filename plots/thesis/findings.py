"""The twelve findings of the thesis, each with the rules that decide it.

The rules put the findings' words into numbers, and were fixed before anything was measured.
A finding that fails is a result: do not adjust a rule to a run. A rule's condition, in the terms
of `graphs.py`, selects the graphs that it fits, be it among those of the figures or among all.
"""

from typing import NamedTuple

from pdagbench.plots.thesis.rules import Range, Rule, about, each, gain, most, narrows, overtakes

SLOWER = Range(1, open=True)
MUCH_SLOWER = Range(3)
EQUAL = about(1)
CLOSE_BEHIND = Range(0.5)
NO_GAIN = Range(high=1.1)

HALF = "mixed and p == 0.5"
KINDS = {"directed": "directed", "undirected": "undirected", HALF: "half-directed"}
SPARSE = "extendable and not complete"
RANDOM = "extendable and random"
# A number of edges, or a factor that grows with the graph, is claimed for the figures' size.
SIZED = "not (vertices < 9000 or vertices > 12_000)"
TENTH = "path and p == 0.1"
BY_SHARE = f"{RANDOM} and p in (0.1, 0.9)"


class Finding(NamedTuple):
    claim: str
    rules: list[Rule]
    figures: tuple[str, ...] = ("4.1", "4.2", "4.3")  # whose graphs decide it


FINDINGS = {
    1: Finding("On sparse extendable graphs WBL beats DT, by less as the edges grow", [
        each(
            "DT / WBL > 1 on the extendable graphs of up to 200k edges, complete graphs aside",
            f"{SPARSE} and not edges > 200_000", "dt", "wbl", SLOWER,
        ),
        *(
            narrows(
                f"DT / WBL falls with the edges (exponent < 0) on the sparse extendable {words}"
                " graphs",
                f"{kind} and {SPARSE} and {SIZED}", "dt", "wbl",
            )
            for kind, words in KINDS.items()
        ),
    ]),
    2: Finding("On complete graphs DT beats WBL, by about 4× when partly directed", [
        each("WBL / DT > 1 on the complete graphs", "complete", "wbl", "dt", SLOWER),
        each(
            "WBL / DT is 2 to 8 on the half-directed complete graph",
            "mixed and complete", "wbl", "dt", about(4),
        ),
    ]),
    3: Finding(
        "DT overtakes WBL near 150k arcs (directed) and 300k edges (half directed), but not by"
        " 610k edges (undirected)", [
        overtakes(
            "DT / WBL falls through 1 between 75k and 300k arcs on the random DAGs",
            f"directed and {RANDOM} and {SIZED}", "dt", "wbl", about(150_000),
        ),
        overtakes(
            "DT / WBL falls through 1 between 150k and 600k edges on the half-directed random"
            " chordal graphs",
            f"{HALF} and {RANDOM} and {SIZED}", "dt", "wbl", about(300_000),
        ),
        each(
            "DT / WBL > 1 on the undirected random chordal graphs",
            f"undirected and {RANDOM} and {SIZED}", "dt", "wbl", SLOWER,
        ),
    ]),
    4: Finding(
        "On non-extendable graphs DT and DT+H beat WBL and WBL+DO, and are close to TS or MCS", [
        each(
            "The better of WBL and WBL+DO / the worse of DT and DT+H > 1 on the non-extendable"
            " graphs",
            "not extendable", "wbl wbl+do", "dt dt+h", SLOWER,
        ),
        each(
            "TS / the worse of DT and DT+H ≥ 0.5 on the directed ones",
            "directed and not extendable", "ts", "dt dt+h", CLOSE_BEHIND,
        ),
        each(
            "MCS / the worse of DT and DT+H ≥ 0.5 on the undirected ones",
            "undirected and not extendable", "mcs", "dt dt+h", CLOSE_BEHIND,
        ),
    ]),
    5: Finding(
        "On extendable undirected and half-directed graphs DT+H is the fastest general algorithm,"
        " complete graphs aside", [
        each(
            "The best of DT, WBL and WBL+DO / DT+H > 1 on these graphs",
            f"(undirected or mixed) and {SPARSE}", "dt wbl wbl+do", "dt+h", SLOWER,
        ),
    ]),
    6: Finding("On extendable directed graphs DT+H is mostly slower than DT, the path aside", [
        most(
            "DT+H / DT > 1 on more than half of these graphs",
            "directed and extendable and not path", "dt+h", "dt", SLOWER,
        ),
    ]),
    7: Finding("On the path with 10% arcs DT is about 100× slower than WBL", [
        each("DT / WBL > 1 on this path", TENTH, "dt", "wbl", SLOWER),
        each("DT / WBL is 50 to 200", f"{TENTH} and {SIZED}", "dt", "wbl", about(100)),
    ], ("4.4",)),
    8: Finding(
        "From 10% to 90% arcs DT gets about 10× faster on the sparse graph; the others change"
        " little", [
        gain("DT at 10% / DT at 90% is 5 to 20 on the subtree graph", BY_SHARE, "dt", about(10)),
        gain(
            "The same ratio is 0.5 to 2 for each of DT+H, WBL and WBL+DO",
            BY_SHARE, "dt+h wbl wbl+do", EQUAL,
        ),
    ], ("4.4",)),
    9: Finding(
        "With sorted edges WBL+DO gains nothing over WBL; with a random edge order it wins on every"
        " instance", [
        each("WBL / WBL+DO ≤ 1.1 on the half-directed graphs", "mixed", "wbl", "wbl+do", NO_GAIN),
        each("WBL in random order / WBL+DO > 1 on them", "mixed", "wbl-random", "wbl+do", SLOWER),
    ]),
    10: Finding(
        "DT+P beats DT+H on directed graphs, loses elsewhere, and is slow on very dense graphs", [
        each("DT+H / DT+P > 1 on the directed graphs", "directed", "dt+h", "dt+p", SLOWER),
        each(
            "DT+P / DT+H > 1 on the undirected and half-directed graphs",
            "undirected or mixed", "dt+p", "dt+h", SLOWER,
        ),
        each(
            "DT+P / DT+H ≥ 3 on the complete ones among those",
            "(undirected or mixed) and complete", "dt+p", "dt+h", MUCH_SLOWER,
        ),
    ]),
    11: Finding("Meek-then-extend is much slower than the others", [
        each(
            "Meek / the worst of DT, DT+H, WBL and WBL+DO ≥ 3 on the half-directed graphs",
            "mixed", "meek", "dt dt+h wbl wbl+do", MUCH_SLOWER,
        ),
    ]),
    12: Finding("MCS and LBFS are about equally fast", [
        each("LBFS / MCS is 0.5 to 2 on the undirected graphs", "undirected", "lbfs", "mcs", EQUAL),
    ]),
}  # fmt: skip
ALGORITHMS = {name for f in FINDINGS.values() for rule in f.rules for name in rule.algorithms}
RECOMMENDATION = 5  # the finding on which the thesis's conclusion rests
