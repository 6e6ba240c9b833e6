"""Rows for `auto`: sparse graphs, small changes to dense ones, growth, and witnesses.

Where the baseline is our own call on an easier input, the speed-up is below 1, and its inverse
is what the harder input costs.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, partial
from statistics import geometric_mean

import shapes
from measuring import Case, Measure, Reading, lacking, timed
from sample import Sample

import pdagbench as pb
from pdagbench.algorithms.registry import EXTENDERS
from pdagbench.datasets.suites import SUITES
from pdagbench.generators import causal, numbering
from pdagbench.harness.peers.extend import PEERS

RIVALS = ("dt+p", "dt+h", "dtic", "wbl", "wbl+do")  # `dt` and `meek` are never the best here
DENSE_EDGES = (1_000_000,)
AT_FULL_SIZE = ("split", "splits on a hub")  # these also get ten million edges
CALLS = {"extend": pb.extend, "meek_closure": pb.meek_closure, "cpdag": pb.cpdag}


def cases() -> Iterator[Case]:
    yield from _sparse_cases()
    yield from _cliff_cases()
    for name, call in CALLS.items():
        tenth = _on(call, lambda n, name=name: _colliders(n // 10, name == "cpdag"))
        ours = _on(call, partial(_colliders, directed=name == "cpdag"))
        yield Case(f"growth: {name}", ours, {"a tenth of the vertices": tenth}, (200_000,))
    for name in shapes.OBSTRUCTIONS:
        make = partial(shapes.obstructed, obstruction=name, seed=6)
        yield Case(
            f"witness: {name}", _on(_witness, make), {"extend": _on(pb.extend, make)}, (1_000_000,)
        )


def _sparse_cases() -> Iterator[Case]:
    lacks = lacking("pgmpy", "pybnesian")
    size = ("causal and networks",)
    best = {"the best other for each graph": partial(_mean, RIVALS)}
    yield Case(
        "sparse: geometric mean", partial(_mean, ("auto",)), best, size, lacks=lacking("pgmpy")
    )
    peer = {"pybnesian": lambda _: _closest_race()[1]}
    yield Case(
        "sparse: least lead on a peer", lambda _: _closest_race()[0], peer, size, lacks=lacks
    )


def _cliff_cases() -> Iterator[Case]:
    for shape, make in shapes.SHAPES.items():
        for name, call in CALLS.items():
            changed = partial(_changed, call, make)
            sizes = (
                (*DENSE_EDGES, 10_000_000)
                if name == "extend" and shape in AT_FULL_SIZE
                else DENSE_EDGES
            )
            worst = partial(changed, tuple(shapes.CHANGES))
            yield Case(
                f"cliffs: {name}, {shape}",
                worst,
                {"without the worst change": partial(changed, (None,))},
                sizes,
            )
    without, with_arc = (
        _on(pb.meek_closure, partial(shapes.layered, with_arc=arc)) for arc in (False, True)
    )
    yield Case("cliffs: meek_closure, layered", with_arc, {"without its arc": without}, DENSE_EDGES)


def _time(call: Callable[[], object]) -> Reading:
    def attempt(_: object) -> None:
        with suppress(pb.NotExtendableError):
            call()

    return timed(attempt, None)


def _on(call: Callable[[pb.PDAG], object], make: Callable[[int], pb.PDAG]) -> Measure:
    return lambda sample: _time(partial(call, make(sample.size)))


def _changed(call: Callable, make: Callable, changes: tuple, sample: Sample) -> Reading:
    edges = make(sample.size)
    return max(_time(partial(call, shapes.graph(edges, c, call is pb.cpdag))) for c in changes)


def _colliders(n: int, directed: bool) -> pb.PDAG:
    dag = numbering.shuffle(causal.causal_dag(n, 4, 0.2, seed=21), seed=22)
    return dag if directed else causal.as_pdag(dag, 0.15, seed=23)


def _witness(graph: pb.PDAG) -> tuple:
    return pb.NotExtendableError(graph).witness


@cache
def _sparse_graphs() -> list[pb.PDAG]:
    graphs = (r.build() for name in ("causal", "networks") for r in SUITES[name].recipes())
    return [graph for graph in graphs if graph.n_vertices >= 1000]


@cache
def _sparse_times() -> list[dict[str, Reading]]:
    return [
        {name: _time(EXTENDERS[name].bind(graph)) for name in ("auto", *RIVALS)}
        for graph in _sparse_graphs()
    ]


def _mean(names: tuple[str, ...], _: Sample) -> Reading:
    return Reading(
        geometric_mean(min(times[name].seconds for name in names) for times in _sparse_times())
    )


@cache
def _closest_race() -> tuple[Reading, Reading]:
    """Our time and the peer's, on the graph where their ratio is the least.

    The peer takes minutes on the graphs of 10,000 vertices, so they are left to `bench`.
    """
    peer = PEERS["pybnesian"]
    races = (
        (_time(EXTENDERS["auto"].bind(graph)), _time(partial(peer.run, peer.prepare(graph))))
        for graph in _sparse_graphs()
        if graph.n_vertices < 10_000
    )
    return min(races, key=lambda race: race[1].seconds / race[0].seconds)
