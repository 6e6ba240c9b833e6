"""Rows for counting, sampling and shares.

Beside cliquepicking, each side starts from the graph that it takes, and its set-up is timed.
"""

import random
from collections import deque
from collections.abc import Callable, Iterator
from functools import cache, partial

from measuring import Case, Reading, lacking, timed, traced
from sample import Sample

import pdagbench as pb
from pdagbench.generators import causal, chordal, families, networks, numbering

CPDAGS: dict[str, Callable[[], pb.PDAG]] = {
    "subtrees 1,000": lambda: chordal.subtree_graph(1000, 3, seed=11),
    "subtrees 10,000": lambda: chordal.subtree_graph(10_000, 3, seed=12),
    "dense subtrees 1,000": lambda: chordal.subtree_graph(1000, 10, seed=13),
    "dense subtrees 4,000": lambda: chordal.subtree_graph(4000, 8, seed=14),
    "peo 1,000": lambda: chordal.peo_graph(1000, 2, seed=15),
    "tree 5,000": lambda: chordal.peo_graph(5000, 1, seed=16),
    "path 1,000": lambda: families.path(1000),
    "clique chain 2,000": lambda: families.clique_chain(2000, 20),
    "causal 2,500": lambda: pb.cpdag(causal.causal_dag(2500, 4, 0.15, seed=17)),
    "causal, no collider 2,500": lambda: pb.cpdag(causal.causal_dag(2500, 4, 0, seed=18)),
    "munin": lambda: pb.cpdag(networks.network("munin")),
    "munin2": lambda: pb.cpdag(networks.network("munin2")),
}
NETWORKS = ("asia", "sachs", "pathfinder", "diabetes", "link", "munin2")
DRAWS = 200


def cases() -> Iterator[Case]:
    lacks = lacking("cliquepicking", "pgmpy")
    count = {"cliquepicking.mec_size": partial(timed, _their_count)}
    draws = {"cliquepicking.MecSampler": cache(partial(timed, _their_draws))}
    for name, ours, theirs in (
        ("count", lambda s: pb.count(_cpdag(s.size)), count),
        (f"{DRAWS} samples as arcs", _our_arcs, draws),
        (f"{DRAWS} samples as batches", _our_batches, draws),
    ):
        yield Case(f"peers: {name}", partial(traced, ours), theirs, tuple(CPDAGS), lacks=lacks)
    target = {"none: the target is a second": lambda _: Reading(1.0)}
    for known in 0, 0.2:
        name, ours = f"count, shares, samples; {known:.0%} known", partial(_everything, known)
        yield Case(name, partial(traced, ours), target, NETWORKS, lacks=lacks)


@cache
def _cpdag(name: str) -> pb.PDAG:
    graph = numbering.shuffle(CPDAGS[name](), seed=19)
    return pb.PDAG.from_arrays(graph.n_vertices, graph.arc_array(), graph.edge_array())


@cache
def _pairs(name: str) -> list:
    graph = _cpdag(name)
    return [*graph.arcs, *graph.edges, *((v, u) for u, v in graph.edges)]


def _their_count(sample: Sample) -> int:
    from cliquepicking import mec_size

    return mec_size(_pairs(sample.size))


def _their_draws(sample: Sample) -> None:
    from cliquepicking import MecSampler

    sampler = MecSampler(_pairs(sample.size))
    deque((sampler.sample_dag() for _ in range(DRAWS)), 0)


def _our_arcs(sample: Sample) -> None:
    deque((dag.arcs for dag in pb.sample(_cpdag(sample.size), DRAWS, seed=0)), 0)


def _our_batches(sample: Sample) -> None:
    deque(pb.sample_batches(_cpdag(sample.size), DRAWS, seed=0), 0)


@cache
def _with_known(name: str, share: float) -> pb.PDAG:
    dag = networks.network(name)
    known = random.Random(20).sample(dag.arcs, round(share * dag.n_arcs))
    return pb.with_knowledge(pb.cpdag(dag), known)


def _everything(known: float, sample: Sample) -> tuple:
    graph = _with_known(sample.size, known)
    return pb.count(graph), pb.arc_shares(graph), [d.arcs for d in pb.sample(graph, 1000, seed=0)]
