"""Rows that set the library beside the fastest peers, from and to plain Python lists."""

from collections.abc import Callable, Iterator
from functools import cache, partial

import numpy as np
from measuring import Case, Job, Measure, Reading, lacking, timed, traced
from sample import Sample

import pdagbench as pb
from pdagbench.generators import families
from pdagbench.generators.chordal import subtree_graph
from pdagbench.generators.networks import network
from pdagbench.harness.peers.adapting import both_ways

EXTENSION_SIZES = (5, 10, 15, 30, 100, 300, 3000)
NETWORKS = ("cancer", "asia", "alarm", "pathfinder", "andes", "link", "munin")
REAL_CLASSES = ("child", "sachs", "hepar2", "win95pts", "andes")
# Classes that cliquepicking lists within seconds. It panics on a complete graph.
CLASSES = {
    "matching of 24": lambda: families.matching(24),
    "clique of 6 with leaves": lambda: families.clique_with_leaves(12),
    "6 triangles on a hub": lambda: families.friendship(13),
    "barbell of 10": lambda: families.barbell(10),
    "subtree graph of 12": lambda: subtree_graph(12, 2, seed=3),
    **{name: lambda name=name: pb.cpdag(network(name)) for name in REAL_CLASSES},
}


def cases() -> Iterator[Case]:
    ours = partial(traced, _extend)
    peers = {"pybnesian": partial(timed, _pybnesian), "andrey": partial(timed, _andrey)}
    name = "peers: lists in to arcs out"
    yield Case(name, ours, peers, EXTENSION_SIZES, lacks=lacking(*peers))
    yield Case(f"{name}, real", ours, peers, NETWORKS, lacks=lacking(*peers, "pgmpy"))

    peer = {"cliquepicking.mec_list_dags": cache(_for_each_dag(timed, _cliquepicking))}
    ours = _for_each_dag(traced, lambda s: [dag.arcs for dag in pb.extensions(_class_of(s))])
    name, lacks = "peers: all extensions as arc lists", lacking("cliquepicking", "pgmpy")
    yield Case(name, ours, peer, tuple(CLASSES), "DAGs", lacks)


def _extend(sample: Sample) -> list:
    return pb.extend(pb.PDAG.from_edges(*sample.lists)).arcs


def _pybnesian(sample: Sample) -> list:
    from pybnesian import PartiallyDirectedGraph

    arcs, edges, vertices = sample.lists
    return PartiallyDirectedGraph(vertices, arcs, edges).to_dag().arcs()


def _andrey(sample: Sample) -> list:
    from andrey.core.orient import ARROW, TAIL, pdag2dag

    arcs, edges, vertices = sample.lists
    position = {name: i for i, name in enumerate(vertices)}
    marks = np.zeros((len(vertices), len(vertices)), np.int8)
    for pairs, mark in ((arcs, ARROW), (edges, TAIL)):
        for u, v in pairs:
            marks[position[u], position[v]], marks[position[v], position[u]] = TAIL, mark
    tails, heads = np.nonzero(pdag2dag(marks) == TAIL)
    return [(vertices[u], vertices[v]) for u, v in zip(tails.tolist(), heads.tolist(), strict=True)]


def _cliquepicking(sample: Sample) -> list:
    from cliquepicking import mec_list_dags

    return mec_list_dags(_both_ways(sample))


@cache
def _class_of(sample: Sample) -> pb.PDAG:
    return CLASSES[sample.size]()


@cache
def _both_ways(sample: Sample) -> list:
    return both_ways(_class_of(sample))


def _for_each_dag(measure: Callable[[Job, Sample], Reading], job: Job) -> Measure:
    def divided(sample: Sample) -> Reading:
        seconds, peak = measure(job, sample)
        return Reading(seconds / sum(map(len, pb.extension_batches(_class_of(sample)))), peak)

    return divided
