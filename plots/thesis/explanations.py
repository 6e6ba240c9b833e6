"""Why each finding comes out as it does. These are reasons; the numbers come from the run."""

import pandas as pd

from pdagbench.plots.content import Note, Notes
from pdagbench.plots.thesis.findings import FINDINGS

_REASONS = {
    1: "DT starts its scan for a potential sink again after each removal, so on a sparse graph it"
    " takes many more steps than WBL. But its steps are cheaper: one reads an out-degree or two"
    " bits, while one of WBL's finds a triangle and updates counters at three vertices. So in time"
    " DT draws level on the denser random DAGs. In the original, WBL also makes a string for each"
    " undirected edge and keeps it in a hash set.",
    2: "WBL visits every triangle, and a complete graph has the most. There every vertex without a"
    " child is a potential sink, so DT never tests a neighbourhood in vain, and each arc spares it"
    " tests. The factor depends on what a step of each costs, and rests on one graph.",
    3: "WBL's work grows with the triangles, and DT's mostly with the restarts of its scan, so the"
    " two cross. Where they do depends on what a step of each costs: DT's are cheaper, so the"
    " times cross much sooner than the steps. No sparse DAG in Figure 4.1 has more than 150k arcs,"
    " so a crossing beyond that is extrapolated. The undirected PEO graph is so dense that the two"
    " are nearly level on it in our times.",
    4: "DT and DT+H win when they get stuck early: without a sink they stop after one scan, while"
    " WBL first builds all its counters. The sparsest graphs lose many vertices before they get"
    " stuck, and the scan restarts after each. Our DT trails TS even at equal steps, because it"
    " copies the neighbour lists and TS does not. In the original every algorithm copies the graph"
    " into hash sets, TS too.",
    5: "DT+H tries the vertices of low degree first, and wins on the denser chordal graphs. On the"
    " sparsest it rescans many such vertices that are no potential sinks, while WBL has few"
    " triangles to count. Who wins there depends on what WBL pays for each edge. Ours writes to"
    " arrays; the original's makes a string for each undirected edge and keeps it in a hash set.",
    6: "In a DAG a potential sink is simply a vertex without a child, and a low degree is no sign"
    " of that. So DT+H takes about as many steps as DT, and also has to keep the vertices sorted by"
    " degree. The margin is thin on most of the graphs.",
    7: "Only the ends of a path can be potential sinks, and DT scans for them anew after each"
    " removal. That is quadratic against linear, so the factor depends on WBL's cost for each"
    " vertex. It is small with arrays, and includes strings and hash sets in the original.",
    8: "Arcs spare DT adjacency tests, since a vertex with a child fails at once. They do not spare"
    " it the restarted scans, whose steps are the cheapest, so its time falls by more than its"
    " steps. DT+H is spared the same tests, and gains too. WBL changes little. The original's test"
    " builds the union of two neighbour sets anew for each undirected edge.",
    9: "Sorting the edges by their numbers does not give a degeneracy order, so on the denser"
    " chordal graphs WBL+DO saves steps even against sorted edges. On the sparsest graphs there is"
    " nothing to save, and finding the order costs a step for each vertex.",
    10: "DT+P never rescans, but it tests all neighbours of each removed vertex again. So density"
    " decides, more than direction. Arcs make such a test cheap, since a vertex with a child fails"
    " at once. When the first scan finds no potential sink, DT+P and DT+H tie. The original's DT+P"
    " also tests vertices again that it has already listed, and each test builds unions of sets.",
    11: "The rule asks for 3× the slowest of the others, and on sparse extendable graphs DT is slow"
    " too. Our closure looks for common neighbours in the shorter of two lists, and tries rules 3"
    " and 4 only when 1 and 2 are spent. The original also counts the v-structures over all pairs"
    " of vertices, twice.",
    12: "Both searches visit each vertex and each edge a fixed number of times, and end with the"
    " same test of their order. They differ only in how they keep the waiting vertices.",
}


def anchor(number: int) -> str:
    return f"finding-{number}"


def explanations() -> Notes:
    caption = (
        "A potential sink is a vertex that an extension can put last: it has no child, and its"
        " undirected neighbours are adjacent to all its other neighbours. What is said of the"
        " original comes from reading its source; the cost of each such detail was not measured."
    )
    notes = [Note(f"{n}. {FINDINGS[n].claim}", text, anchor(n)) for n, text in _REASONS.items()]
    data = pd.DataFrame(_REASONS.items(), columns=["number", "explanation"])
    return Notes("explanations", "Explanations", caption, data, notes)
