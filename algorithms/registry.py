"""Every built-in algorithm. An entry here reaches the library, the commands and the benchmark."""

from collections.abc import Callable

from pdagbench.algorithms.close import meek_rules
from pdagbench.algorithms.close.through_extension import closure_of
from pdagbench.algorithms.enumerate.branching import start_meek, start_source
from pdagbench.algorithms.enumerate.cursor import Enumerator
from pdagbench.algorithms.enumerate.linear_delay import start_linear
from pdagbench.algorithms.extend import cardinality, dor_tarsi, kahn, lexicographic, wbl
from pdagbench.algorithms.extend.auto.routes import route
from pdagbench.algorithms.graph.layout import Adjacency, Array, Ranking
from pdagbench.algorithms.graph.pdag import PDAG, arrays, with_marks
from pdagbench.algorithms.solver import Outcome, Solver, conclude


def _eliminator(summary: str, kernel: Callable[[Adjacency], Ranking]) -> Solver:
    """An extender for any graph, which leaves the rank NONE on the vertices that it is stuck on."""
    return Solver(
        summary, "any", lambda g: conclude(g, kernel(arrays(g).adjacency), leaves_stuck=True)
    )


def _specialist(summary: str, accepts: str, kernel: Callable[[Adjacency], Ranking]) -> Solver:
    return Solver(summary, accepts, lambda g: conclude(g, kernel(arrays(g).adjacency)))


def _auto(graph: PDAG) -> Outcome:
    ranking, marks = route(graph)
    if marks is None:
        return conclude(graph, ranking)
    return Outcome(with_marks(graph, marks, 0), None, ranking[2])


def _wbl(graph: PDAG, pairs: Array, marks: Array) -> Outcome:
    return conclude(graph, wbl.wbl(arrays(graph).adjacency, pairs, marks), leaves_stuck=True)


def _shuffled_edges(graph: PDAG) -> tuple[Array, Array]:
    pairs, marks, _ = arrays(graph)
    order = dor_tarsi.scan_order(len(pairs))
    return pairs[order], marks[order]


def _meek_then_extend(graph: PDAG) -> Outcome:
    return conclude(*meek_rules.close_then_extend(graph))


def _close_by_rules(graph: PDAG) -> Outcome:
    closed, (_, extendable, steps) = meek_rules.close_then_extend(graph)
    return Outcome(closed if extendable else None, None, steps)


def _close_by_extension(graph: PDAG) -> Outcome:
    closed, _, steps = closure_of(graph)
    return Outcome(None if closed is None else with_marks(graph, closed), None, steps)


EXTENDERS = {
    "auto": Solver(
        "Our own: a worklist, with linear routes for directed and chordal graphs",
        "any",
        _auto,
    ),
    "dt": _eliminator("Dor and Tarsi (Listing 2.2)", dor_tarsi.dt),
    "dt+p": _eliminator("DT with a list of sinks (Listing 3.5)", dor_tarsi.dt_precomputed),
    "dt+h": _eliminator("DT, lowest degree first (Listing 3.6)", dor_tarsi.dt_heuristic),
    "dtic": _eliminator("DT+H that remembers obstacles (Luttermann et al. 2023)", dor_tarsi.dtic),
    "wbl": Solver(
        "Wienöbst, Bannach and Liśkiewicz (Listing 2.3)",
        "any",
        lambda g: _wbl(g, arrays(g).pairs, arrays(g).marks),
    ),
    "wbl+do": _eliminator("WBL in a degeneracy order (Listing 2.4)", wbl.wbl_degeneracy),
    "wbl-random": Solver("WBL in a random edge order (Figure 4.5)", "any", _wbl, _shuffled_edges),
    "meek": Solver("Meek's rules, then mpdag (Section 3.3)", "any", _meek_then_extend),
    "ts": _specialist("Kahn's topological sort", "directed", kahn.ts),
    "mcs": _specialist("Maximum cardinality search", "undirected", cardinality.mcs),
    "lbfs": _specialist("Lexicographic BFS (Listing 2.5)", "undirected", lexicographic.lbfs),
    "cpdag": _specialist("MCS on each undirected component", "cpdag", cardinality.cpdag),
    "mpdag": _specialist("LBFS on each bucket, parents first", "mpdag", lexicographic.mpdag),
}

CLOSURES = {
    "auto": Solver("Through one extension (Luttermann et al. 2023)", "any", _close_by_extension),
    "rules": Solver("Meek's four rules, until none fires", "any", _close_by_rules),
}

ENUMERATORS = {
    "auto": Enumerator("Linear delay (Wienöbst et al. 2023)", "any", start_linear),
    "meek": Enumerator("Branch on an edge, then close (Listing 3.9)", "any", start_meek),
    "source": Enumerator("Branch on a component's source (Listing 3.12)", "cpdag", start_source),
}
