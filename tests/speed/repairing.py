"""Rows for knowledge and repair.

`python tests/speed/repairing.py [STEP]` sets the faults beside PyBNesian's instead: on the suite
`repair`, and on every STEP-th graph of the thesis that has no extension.
"""

import random
import sys
from collections.abc import Iterator
from functools import cache, partial
from time import perf_counter

from measuring import Case, call, lacking, timed, traced
from sample import Sample

import pdagbench as pb
from pdagbench.datasets.suites import SUITES
from pdagbench.harness.peers.repair import PEERS
from pdagbench.harness.tasks.repair import count_faults

PEER = PEERS["pybnesian-repair"]


def cases() -> Iterator[Case]:
    close = "meek_closure", lambda s: pb.meek_closure(s.cpdag)
    yield call(
        "with_knowledge, ten tiers", lambda s: pb.with_knowledge(s.cpdag, (), (), _tiers(s)), *close
    )
    yield call("cpdag, ten targets", lambda s: pb.cpdag(s.dag, s.dag.vertices[:10]), *close)
    # The peer proves nothing and makes more faults, so the ratio is the price of the optimum.
    yield Case(
        "peers: repair, a conflict per 100",
        partial(traced, lambda s: pb.repair(with_conflicts(s))),
        {"pybnesian, not optimal": partial(timed, lambda s: _theirs(s)())},
        (200, 1000, 10_000),
        lacks=lacking("pybnesian"),
    )


@cache
def with_conflicts(sample: Sample) -> pb.PDAG:
    """A CPDAG with a separate conflict attached for each 100 vertices, of three kinds in turn."""
    rng, arcs, edges = random.Random(21), sample.cpdag.arcs, sample.cpdag.edges
    for i, host in enumerate(rng.sample(sample.cpdag.vertices, sample.size // 100)):
        a, b, c, d, e = ((i, letter) for letter in "abcde")
        more_arcs, more_edges = [
            ([(host, a), (a, b), (d, c)], [(b, c)]),
            ([], [(host, a), (a, b), (b, c), (c, d), (d, a)]),
            ([(host, a)], [(u, v) for u in (a, b) for v in (c, d, e)]),
        ][i % 3]
        arcs, edges = arcs + more_arcs, edges + more_edges
    return pb.PDAG.from_edges(arcs, edges)


@cache
def _theirs(sample: Sample):
    return PEER.prepare(with_conflicts(sample))


@cache
def _tiers(sample: Sample) -> list:
    import networkx as nx

    order = list(nx.topological_sort(sample.networkx_dag))
    return [order[i * len(order) // 10 : (i + 1) * len(order) // 10] for i in range(10)]


def compare_faults(step: int) -> None:
    thesis = [recipe for recipe in SUITES["thesis"].recipes() if not recipe.extendable]
    print("graph,seconds,faults,lower_bound,pybnesian_faults")
    for recipe in SUITES["repair"].recipes() + thesis[::step]:
        graph = recipe.build()
        begin = perf_counter()
        ours = pb.repair(graph)
        seconds = perf_counter() - begin
        faults = count_faults(graph, ours.dag)
        theirs = count_faults(graph, PEER.finish(graph, PEER.prepare(graph)()))
        print(f"{recipe.name},{seconds:.2f},{faults},{ours.lower_bound},{theirs}", flush=True)


if __name__ == "__main__":
    compare_faults(int(sys.argv[1]) if sys.argv[1:] else 1)
