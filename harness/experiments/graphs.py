"""The graphs of an experiment: chains of generators, with a grid of parameters and seeds."""

import inspect
import pkgutil
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from importlib import import_module
from itertools import product
from math import prod
from typing import Any, NamedTuple

from pdagbench import generators as package
from pdagbench.algorithms.dispatch import meek_closure
from pdagbench.algorithms.equivalence import cpdag
from pdagbench.algorithms.errors import InputError
from pdagbench.algorithms.graph.pdag import PDAG
from pdagbench.datasets.recipe import Call, Recipe
from pdagbench.generators.common import rehearse, require_count, require_share
from pdagbench.harness.experiments.keys import Keys, Pair

MAX_GRAPHS = 100_000
MAX_SIZE = 10**10  # vertices + edges of all graphs: over 100 GB of files
MAX_STEPS = 20
SEED = "seed"

_KINDS: dict[object, object] = {
    **{kind: kind for kind in (bool, int, float, str, Pair)},
    int | None: int,
    Pair | None: Pair,
}


class Generator(NamedTuple):
    function: Callable[..., PDAG]
    parameters: dict[str, inspect.Parameter]  # those that the file gives
    takes_graph: bool
    is_random: bool


class _Step(NamedTuple):
    generator: Generator
    grid: dict[str, list[Any]]


@cache
def generators() -> dict[str, Generator]:
    """The public functions of `pdagbench.generators` whose arguments a file can spell."""
    found = {f.__name__: Generator(f, {}, True, False) for f in (cpdag, meek_closure)}
    for file in pkgutil.iter_modules(package.__path__, f"{package.__name__}."):
        module = import_module(file.name)
        for name, function in inspect.getmembers(module, inspect.isfunction):
            if function.__module__ != module.__name__ or name.startswith("_"):
                continue
            signature = inspect.signature(function, eval_str=True)
            all_ = signature.parameters
            given = {k: p for k, p in all_.items() if k != SEED and p.annotation is not PDAG}
            is_plain = all(parameter.annotation in _KINDS for parameter in given.values())
            if is_plain and signature.return_annotation is PDAG:
                takes_graph = any(parameter.annotation is PDAG for parameter in all_.values())
                found[name] = Generator(function, given, takes_graph, SEED in all_)
    return dict(sorted(found.items()))


def read_graphs(file: Keys) -> list[Recipe]:
    tables, seeds = file.tables("graphs"), _seeds(file)
    if not tables:
        raise file.error("graphs", "missing; add a [[graphs]] table")
    chains = [_chain(table) for table in tables]
    graphs = sum(prod(map(len, _grids(chain))) * len(_copies(chain, seeds)) for chain in chains)
    if graphs > MAX_GRAPHS:
        about = f"{graphs:,}" if graphs < 10**15 else "over 10^15"
        raise file.error("graphs", f"the grids give {about} graphs; the limit is {MAX_GRAPHS:,}")
    size = sum(_size(table, chain, seeds) for table, chain in zip(tables, chains, strict=True))
    if size > MAX_SIZE:
        cause = f"they have about {size:,.0f} vertices and edges in all; the limit is {MAX_SIZE:,}"
        raise file.error("graphs", cause)
    recipes: dict[str, Recipe] = {}
    for table, chain in zip(tables, chains, strict=True):
        for recipe in _recipes(table, chain, seeds):
            if recipes.setdefault(recipe.name, recipe) is not recipe:
                raise table.error("family", f"an earlier table makes {recipe.name}; rename one")
    return list(recipes.values())


def _seeds(file: Keys) -> Sequence[int]:
    if isinstance(file.table.get("seeds"), list):
        return file.several("seeds", int)
    if (count := file.one("seeds", int, 1)) < 1:
        raise file.error("seeds", "give how many there are, at least 1, or a list of them")
    return range(1, count + 1)


def _chain(table: Keys) -> list[_Step]:
    first, later = _step(table, takes_graph=False), table.tables("then", "generator")
    if len(later) > MAX_STEPS:
        raise table.error("then", f"there are {len(later):,} steps; the limit is {MAX_STEPS}")
    return [first, *(_step(keys, takes_graph=True) for keys in later)]


def _step(keys: Keys, takes_graph: bool) -> _Step:
    fitting = {name: g for name, g in generators().items() if g.takes_graph == takes_graph}
    if (name := keys.one("generator", str, "")) in generators().keys() - fitting.keys():
        cause = "makes a new graph, so it cannot be" if takes_graph else "needs a graph; put it"
        raise keys.error("generator", f"{name} {cause} in `then`")
    generator = fitting[keys.choice("generator", fitting)]
    if SEED in keys:
        raise keys.error(SEED, "the seeds are given once, as `seeds` above the first table")
    keys.allow("generator", *generator.parameters, *(() if takes_graph else ("family", "then")))
    grid = {
        key: keys.several(key, _KINDS[parameter.annotation])
        for key, parameter in generator.parameters.items()
        if key in keys or parameter.default is parameter.empty
    }
    if takes_graph:
        _require_ranges(keys, grid)
    return _Step(generator, grid)


def _require_ranges(keys: Keys, grid: dict[str, list[Any]]) -> None:
    """What can be told without the graph. Each fraction that a later step takes is a share."""
    for key, value in ((key, value) for key, values in grid.items() for value in values):
        try:
            if isinstance(value, float):
                require_share(key, value)
            else:
                require_count(key, value, 0, 2**32)
        except InputError as error:
            raise keys.error(key, error) from None


def _size(table: Keys, chain: list[_Step], seeds: Sequence[int]) -> float:
    """The vertices + edges of a table's graphs. It also puts each setting to the generator."""
    first, total = chain[0].generator, 0.0
    for setting in _settings(chain[0]):
        call = Call(first.function, **setting)
        try:
            total += rehearse(partial((call.seeded() if first.is_random else call).make, {}))
        except InputError as error:
            culprit = str(error).split()[0]  # as in "n must be even"
            raise table.error(
                culprit if culprit in setting else "", f"{error}, in {call}"
            ) from None
    return total * prod(map(len, _grids(chain[1:]))) * len(_copies(chain, seeds))


def _recipes(table: Keys, chain: list[_Step], seeds: Sequence[int]) -> Iterator[Recipe]:
    family = table.name("family", table.one("generator", str))
    for settings, seed in product(product(*map(_settings, chain)), _copies(chain, seeds)):
        before: list[Call] = []
        parameters: dict[str, Any] = {}
        for number, (step, setting) in enumerate(zip(chain, settings, strict=True)):
            call = Call(step.generator.function, *before, **setting)
            before = [call.seeded(seed) if step.generator.is_random else call]
            for key, value in setting.items():
                plain = ",".join(map(str, value)) if isinstance(value, tuple) else value
                parameters[f"{key}_{number}" if key in parameters else key] = plain
        parameters |= {} if seed is None else {SEED: seed}
        origin = table.place.rstrip(".")
        yield Recipe(f"experiment/{family}", before[0], None, parameters, origin=origin)


def _grids(chain: list[_Step]) -> list[list[Any]]:
    return [values for step in chain for values in step.grid.values()]


def _settings(step: _Step) -> Iterator[dict[str, Any]]:
    return (dict(zip(step.grid, values, strict=True)) for values in product(*step.grid.values()))


def _copies(chain: list[_Step], seeds: Sequence[int]) -> Sequence[Any]:
    """A graph in which nothing is random is made once."""
    return seeds if any(step.generator.is_random for step in chain) else [None]
