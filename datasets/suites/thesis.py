"""The dataset of the thesis: its families, counts and parameters, from our own seeds."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, product
from typing import Any

from pdagbench.algorithms.dispatch import meek_closure
from pdagbench.algorithms.extend.dor_tarsi import scan_order
from pdagbench.datasets.recipe import Call, Recipe, row
from pdagbench.generators import families
from pdagbench.generators.chordal import peo_graph, subtree_graph
from pdagbench.generators.dags import ranked_dag, rejection_dag
from pdagbench.generators.models import (
    barabasi_albert,
    directed_watts_strogatz,
    erdos_renyi,
    erdos_renyi_edges,
    watts_strogatz,
)
from pdagbench.generators.numbering import along_scan, mirror, shuffle, swap
from pdagbench.generators.orientations import (
    by_coin,
    by_extension,
    downwards,
    keep_arcs,
    random_sinks,
    undirect,
    upwards,
)

SHARES = (0.1, 0.3, 0.5, 0.7, 0.9)
MODEL_SIZES = (1000, 10_000)
MODEL_DEGREES = (5, 7, 10)
STAR_SIZES = (1024, 10_000, 100_000)

# Ranges of the number of layers and of their widths, and the density.
RANKED = {
    "small": ((20, 30), (50, 55), 0.01),
    "medium": ((100, 120), (90, 95), 0.001),
    "large": ((500, 520), (190, 195), 0.00005),
}
ARCS_PER_VERTEX = {1000: (3, 4, 5, 7, 10, 15, 30, 45), 10_000: (3, 4, 5, 7, 10, 15)}
CHORDAL_MODELS = {"subtree": (subtree_graph, "subtree k={k}"), "peo": (peo_graph, "PEO k={k}")}
# Model, n, the values of k, copies.
CHORDAL = (
    ("peo", 1024, (2, 3), 1),
    ("subtree", 1024, (5, 10, 15), 1),
    ("peo", 10_000, (1, 2), 1),
    ("subtree", 10_000, (1, 2, 3, 4, 5, 6), 3),
    ("subtree", 10_000, (7, 10), 1),
    ("subtree", 100_000, (1, 2), 10),
)

_MODELS: dict[str, dict[str, Any]] = {
    "barabasialbert": {"n": 10_000},
    "wattsstrogatz": {"n": 10_000, "beta": 0.9},
    "erdosrenyi": {"n": 10_000, "m": (50_000, 75_000, 100_000), "copy": 1},
}
_SKELETONS: dict[str, dict[str, Any]] = {
    **_MODELS,
    "path": {"n": 10_000, "numbering": "natural"},
    "complete": {"n": 256},
    "chordal": {"n": 10_000, "model": "subtree", "k": (3, 5, 7, 10), "copy": 1},
}
# Figures, then the folder and the parameters of the instances that they show.
FIGURES: list[tuple[str, str, dict[str, Any]]] = [
    *(("4.1", f"directed/{family}", where) for family, where in _MODELS.items()),
    ("4.1", "directed/path", {"n": 10_000, "numbering": "scan"}),
    ("4.1", "directed/sparse", {"size": "medium", "copy": 1}),
    ("4.1", "directed/sparse-v2", {"m": (100_000, 150_000), "copy": 1}),
    ("4.1", "directed/complete-e", {"n": 256}),
    *(("4.2", f"undirected/{family}", where) for family, where in _SKELETONS.items()),
    ("4.2", "undirected/chordal", {"n": 10_000, "model": "peo", "k": 2}),
    *(("4.3 4.5", f"pdirected/{f}", where | {"p": 0.5}) for f, where in _SKELETONS.items()),
    ("4.3 4.5", "pdirected/fromchordal", {"p": 0.5}),
    ("4.4", "pdirected/path", _SKELETONS["path"]),
    ("4.4", "pdirected/complete", _SKELETONS["complete"]),
    ("4.4", "pdirected/fromchordal", {"k": 5}),
]


def everything() -> list[Recipe]:
    directed, undirected = list(_directed()), list(_undirected())
    partial = [*_oriented(undirected), *_from_dags(directed), *_other_partial(), *enumeration()]
    return [_with_figures(r) for r in chain(directed, undirected, partial, _closed(partial))]


def figures() -> list[Recipe]:
    return [recipe for recipe in everything() if recipe.figures]


def _directed() -> Iterator[Recipe]:
    for n, k in product(MODEL_SIZES, MODEL_DEGREES):
        call = Call(barabasi_albert, n, k).seeded().then(downwards)
        yield row("directed/barabasialbert", "BA k={k}", call, n=n, k=k)
        for beta in SHARES:
            call = Call(directed_watts_strogatz, n, k, beta).seeded()
            yield row("directed/wattsstrogatz", "WS k={k}", call, False, n=n, k=k, beta=beta)
    for n in (512, 1024):
        clique = Call(families.clique_with_leaves, n).then(upwards).then(shuffle, n // 2).seeded()
        yield row("directed/clique", "clique", clique.then(mirror), n=n)
    for n in (256, 512):
        complete = Call(families.complete, n)
        call = complete.then(upwards).then(shuffle).seeded()
        yield row("directed/complete-e", "complete", call, n=n)
        for copy in _copies(3):
            call = complete.then(by_coin).seeded(copy)
            yield row("directed/complete-ne", "tournament", call, False, n=n, copy=copy)
    for n, ratio, copy in product(MODEL_SIZES, (5, 7.5, 10), _copies(3)):
        m = int(n * ratio)
        call = Call(erdos_renyi_edges, n, m).seeded(copy).then(by_coin).seeded()
        yield row("directed/erdosrenyi", "ER", call, False, n=n, m=m, copy=copy)
    for n in (10_000, 100_000):
        yield from _paths("directed", Call(families.path, n).then(upwards), n)
    for (size, shape), copy in product(RANKED.items(), _copies(5)):
        call = Call(ranked_dag, *shape).seeded(copy)
        yield row("directed/sparse", "ranked DAG", call, size=size, copy=copy)
    for n, ratios in ARCS_PER_VERTEX.items():
        for ratio, copy in product(ratios, _copies(3)):
            call = Call(rejection_dag, n, n * ratio).seeded(copy)
            yield row("directed/sparse-v2", "random DAG", call, n=n, m=n * ratio, copy=copy)
    for n in STAR_SIZES:
        yield from _stars("directed", Call(families.star, n).then(upwards), n)


def _undirected() -> Iterator[Recipe]:
    for n, k in product(MODEL_SIZES, MODEL_DEGREES):
        call = Call(barabasi_albert, n, k).seeded()
        yield row("undirected/barabasialbert", "BA k={k}", call, False, n=n, k=k)
        for beta in SHARES:
            call = Call(watts_strogatz, n, k, beta).seeded()
            yield row("undirected/wattsstrogatz", "WS k={k}", call, False, n=n, k=k, beta=beta)
    for n, degree, copy in product(MODEL_SIZES, (3, 5, 10), _copies(5)):
        call = Call(erdos_renyi, n, degree / n).seeded(copy)
        yield row("undirected/erdosrenyi", "ER", call, False, n=n, density=degree / n, copy=copy)
    for m, copy in product((50_000, 75_000, 100_000, 150_000), _copies(3)):
        call = Call(erdos_renyi_edges, 10_000, m).seeded(copy)
        yield row("undirected/erdosrenyi", "ER", call, False, n=10_000, m=m, copy=copy)
    for model, n, degrees, copies in CHORDAL:
        generator, label = CHORDAL_MODELS[model]
        for k, copy in product(degrees, _copies(copies)):
            call = Call(generator, n, k).seeded(copy)
            yield row("undirected/chordal", label, call, model=model, n=n, k=k, copy=copy)
    for n in (512, 1024, 2048):
        clique = Call(families.clique_with_leaves, n)
        shuffled = clique.then(shuffle).seeded()
        for members, call in {"low": clique, "high": clique.then(mirror), "any": shuffled}.items():
            yield row("undirected/clique", "clique", call, n=n, members=members)
        low, high = ([v for v in _scan(n) if (v > n // 2) == upper] for upper in (False, True))
        bridges = {"outer": (1, n), "middle": (n // 2, n // 2 + 1), "scan-first": (low[0], high[0])}
        if n < 2048:
            bridges["scan-last"] = (low[-1], high[-1])
        for bridge, ends in bridges.items():
            call = Call(families.barbell, n, ends)
            yield row("undirected/barbell", "barbell", call, n=n, bridge=bridge)
    for n in (256, 512, 750):
        yield row("undirected/complete", "complete", Call(families.complete, n), n=n)
    for n in STAR_SIZES:
        yield from _stars("undirected", Call(families.star, n), n)
        places = {"apart": (1, n // 2 + 1), "low": (1, 2), "high": (n - 1, n)}
        for centres, ends in (places | {"scan-first": (_scan(n)[0], _scan(n)[1])}).items():
            call = Call(families.double_star, n, ends)
            yield row("undirected/doublestar", "double star", call, n=n, centres=centres)
    for n in (1001, 10_001, 100_001):
        first, *_, last = _scan(n)
        for hub, v in {"1": 1, "2": 2, "scan-first": first, "scan-last": last}.items():
            call = Call(families.friendship, n).then(swap, 1, v)
            yield row("undirected/friendship", "friendship", call, n=n, hub=hub)
    for n in (1000, 10_000, 100_000):
        yield from _paths("undirected", Call(families.path, n), n)


def _paths(kind: str, path: Call, n: int) -> Iterator[Recipe]:
    end_last = path.then(swap, n, _scan(n)[-1])
    numberings = {"natural": path, "end-last": end_last, "scan": path.then(along_scan)}
    for numbering, call in numberings.items():
        yield row(f"{kind}/path", "path", call, n=n, numbering=numbering)


def _stars(kind: str, star: Call, n: int) -> Iterator[Recipe]:
    for centre in (1, 2, n // 2, n):
        yield row(f"{kind}/star", "star", star.then(swap, 1, centre), n=n, centre=centre)


def _oriented(undirected: list[Recipe]) -> Iterator[Recipe]:
    """Undirected instances with a share of their edges directed."""
    # The new family, the old one, how often each is oriented, and which.
    table: list[tuple[str, str, int, dict[str, Any]]] = [
        ("barabasialbert", "barabasialbert", 1, {}),
        ("wattsstrogatz", "wattsstrogatz", 1, {}),
        ("clique", "clique", 1, {"n": (512, 1024)}),
        ("path", "path", 1, {"n": (1000, 10_000)}),
        ("star", "star", 1, {}),
        ("complete", "complete", 1, {"n": 256}),
        ("erdosrenyi", "erdosrenyi", 1, {"m": (50_000, 75_000, 100_000, 150_000), "copy": 1}),
        ("fromchordal", "chordal", 1, _SKELETONS["chordal"]),
        ("fromchordal", "chordal", 1, {"model": "peo", "n": 10_000, "k": 2}),
        ("sparse", "chordal", 2, {"n": 1024, "k": (2, 5)}),
        ("sparse", "chordal", 2, {"n": 10_000, "k": 3, "copy": 1}),
    ]
    for family, old, copies, where in table:
        for base in _select(undirected, f"undirected/{old}", **where):
            for p, copy in product(SHARES, _copies(copies)):
                # `sparse` shares a skeleton with `fromchordal`, so it needs other seeds.
                draw = copy if copies == 1 else copy + 1
                call = base.call.then(by_extension).then(keep_arcs, p).seeded(draw)
                numbered = {"copy": copy} if copies > 1 else {}
                yield base.variant(f"pdirected/{family}", call, p=p, **numbered)
    for base in _select(undirected, "undirected/complete", n=(512, 750)):
        for p, copy in product((0.2, 0.25, 0.3), _copies(2)):
            call = base.call.then(upwards).then(keep_arcs, p).seeded(copy)
            yield base.variant("pdirected/complete", call, p=p, copy=copy)
    bases = _select(undirected, "undirected/chordal", model="subtree", n=10_000, k=(1, 2), copy=1)
    for base, marked, copy in product(bases, (0.1, 0.2, 0.5, 0.7, 0.9), _copies(5)):
        call = base.call.then(random_sinks, marked).seeded(copy)
        yield base.variant("pdirected/fromchordal", call, marked=marked, copy=copy)


def _from_dags(directed: list[Recipe]) -> Iterator[Recipe]:
    """Nothing keeps the v-structures here, so at these sizes there is no extension."""
    ranked = _select(directed, "directed/sparse", size=("small", "medium"))
    for base, p in product(ranked + _select(directed, "directed/sparse-v2", copy=1), SHARES):
        call = base.call.then(keep_arcs, p).seeded()
        yield replace(base.variant("pdirected/fromdag", call, p=p), extendable=False)


def _other_partial() -> Iterator[Recipe]:
    for n in (512, 750):
        natural = Call(families.complete_path, n)
        for numbering, call in {"natural": natural, "scan": natural.then(along_scan)}.items():
            yield row("pdirected/completepath", "complete path", call, n=n, numbering=numbering)


def enumeration() -> Iterator[Recipe]:
    """Directed graphs in which exactly 10 or 20 arcs have lost their direction."""
    for n, m in product((100, 500, 1000), (10, 20)):
        for base in _enumeration_bases(n):
            yield base.variant(base.folder, base.call.then(undirect, m).seeded(), undirected=m)


def _enumeration_bases(n: int) -> Iterator[Recipe]:
    folder = "pdirected/enumeration"
    shapes = [families.path, families.star, *([families.complete] if n == 100 else [])]
    for shape in shapes:
        yield row(folder, "{model}", Call(shape, n).then(by_extension), model=shape.__name__, n=n)
    for k in (2, 3, 5, 7):
        call = Call(subtree_graph, n, k).seeded().then(by_extension)
        yield row(folder, "subtree k={k}", call, model="subtree", n=n, k=k)
    for k in MODEL_DEGREES:
        call = Call(barabasi_albert, n, k).seeded().then(by_coin).seeded()
        yield row(folder, "BA k={k}", call, False, model="barabasialbert", n=n, k=k)
    for density in (0.05, 0.07, 0.1):
        call = Call(erdos_renyi, n, density).seeded().then(by_coin).seeded()
        yield row(folder, "ER", call, False, model="erdosrenyi", n=n, density=density)
    for k, copy in ((2, 1), (3, 1), (5, 1), (7, 1), (7, 2)):
        call = Call(rejection_dag, n, k * n).seeded(copy)
        yield row(folder, "random DAG k={k}", call, False, model="sparse", n=n, k=k, copy=copy)


def _closed(partial: list[Recipe]) -> Iterator[Recipe]:
    sizes = {"complete": 256} | dict.fromkeys(("fromchordal", "path", "sparse", "star"), 10_000)
    for family, n in sizes.items():
        for base in _select(partial, f"pdirected/{family}", n=n):
            yield base.variant(f"mpdirected/{family}", base.call.then(meek_closure))


def _with_figures(recipe: Recipe) -> Recipe:
    shown = (names for names, folder, where in FIGURES if _matches(recipe, folder, where))
    return replace(recipe, figures=tuple(sorted(" ".join(shown).split())))


def _select(recipes: Iterable[Recipe], folder: str, **where: Any) -> list[Recipe]:
    return [recipe for recipe in recipes if _matches(recipe, folder, where)]


def _matches(recipe: Recipe, folder: str, where: dict[str, Any]) -> bool:
    """Is it in the folder, with these parameters? A tuple stands for any of its values."""
    return recipe.folder == folder and all(
        recipe.parameters.get(key) in (wanted if isinstance(wanted, tuple) else (wanted,))
        for key, wanted in where.items()
    )


def _scan(n: int) -> list[int]:
    """The vertices 1..n in the order that Dor and Tarsi's algorithm scans them."""
    return list((scan_order(n) + 1).tolist())


def _copies(count: int) -> range:
    return range(1, count + 1)
