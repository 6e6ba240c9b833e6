"""Rows for the generators."""

from collections.abc import Callable, Iterator
from functools import cache, partial

import networkx as nx
import numpy as np
from measuring import Case, call
from sample import DENSE_SIZES, SIZES, Sample

from pdagbench import PDAG
from pdagbench.generators import causal, chordal, dags, families, models, numbering, orientations

# From n: ours, and the same model in networkx.
MODELS = {
    "erdos_renyi": (
        lambda n: models.erdos_renyi(n, 4 / n, seed=1),
        lambda n: nx.fast_gnp_random_graph(n, 4 / n, 1),
    ),
    "erdos_renyi_edges": (
        lambda n: models.erdos_renyi_edges(n, 2 * n, seed=1),
        lambda n: nx.gnm_random_graph(n, 2 * n, 1),
    ),
    "barabasi_albert": (
        lambda n: models.barabasi_albert(n, 2, seed=1),
        lambda n: nx.barabasi_albert_graph(n, 2, 1),
    ),
    "watts_strogatz": (
        lambda n: models.watts_strogatz(n, 4, 0.4, seed=1),
        lambda n: nx.watts_strogatz_graph(n, 4, 0.4, 1),
    ),
    "directed_watts_strogatz": (
        lambda n: models.directed_watts_strogatz(n, 4, 0.4, seed=1),
        lambda n: nx.watts_strogatz_graph(n, 4, 0.4, 1),
    ),
}
SPARSE = {
    "subtree_graph": lambda n: chordal.subtree_graph(n, 4, seed=1),
    "subtree_dag": lambda n: chordal.subtree_dag(n, 4, seed=1),
    "ranked_dag": lambda n: dags.ranked_dag((n // 10, n // 10), (10, 10), 6 / n, seed=1),
    "rejection_dag": lambda n: dags.rejection_dag(n, 2 * n, seed=1),
    "causal_dag": lambda n: causal.causal_dag(n, 4, 0.5, seed=1),
    "path": families.path,
    "matching": families.matching,
    "star": families.star,
    "hubs": lambda n: families.hubs(n, 4),
    "double_star": families.double_star,
    "friendship": lambda n: families.friendship(n + 1),
    "clique_chain": lambda n: families.clique_chain(n, 6),
}
DENSE = {
    "peo_graph": lambda n: chordal.peo_graph(n, 6, seed=1),
    "complete": families.complete,
    "complete_path": families.complete_path,
    "clique_with_leaves": families.clique_with_leaves,
    "barbell": families.barbell,
}
CHANGES = {
    "upwards": lambda s: orientations.upwards(s.pdag),
    "downwards": lambda s: orientations.downwards(s.pdag),
    "by_coin": lambda s: orientations.by_coin(s.pdag, seed=1),
    "by_extension": lambda s: orientations.by_extension(s.pdag),
    "skeleton": lambda s: orientations.skeleton(s.pdag),
    "keep_arcs": lambda s: orientations.keep_arcs(s.dag, 0.5, seed=1),
    "undirect": lambda s: orientations.undirect(s.dag, 10, seed=1),
    "random_sinks": lambda s: orientations.random_sinks(s.pdag, 0.2, seed=1),
    "as_pdag": lambda s: causal.as_pdag(s.dag, 0.5, seed=1),
    "near_miss": lambda s: causal.near_miss(s.ordered),
    "shuffle": lambda s: numbering.shuffle(s.pdag, seed=1),
    "swap": lambda s: numbering.swap(s.pdag, 1, 2),
    "mirror": lambda s: numbering.mirror(s.pdag),
    "along_scan": lambda s: numbering.along_scan(s.pdag),
}


def cases() -> Iterator[Case]:
    for name, (ours, theirs) in MODELS.items():
        yield call(f"generator {name}", partial(_at, ours), "networkx", partial(_at, theirs))
    for table, sizes in ((SPARSE, SIZES), (DENSE, DENSE_SIZES)):
        for name, ours in table.items():
            job = partial(_at, ours)
            yield call(f"generator {name}", job, "from_arrays of it", _rebuild(job), sizes)
    for name, job in CHANGES.items():
        yield call(f"generator {name}", job, "from_arrays of it", _rebuild(job))


def _at(generator: Callable[[int], object], sample: Sample) -> object:
    return generator(sample.size)


def _rebuild(job: Callable[[Sample], PDAG]) -> Callable[[Sample], PDAG]:
    """What it takes to make the same graph when its edges are known."""

    @cache
    def parts(sample: Sample) -> tuple[range, np.ndarray, np.ndarray]:
        g = job(sample)
        return g.vertices, g.arc_array(), g.edge_array()

    return lambda sample: PDAG.from_arrays(*parts(sample))
