"""Reads an experiment's file. All of it is checked before a graph is made."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

from pdagbench.algorithms.errors import InputError
from pdagbench.datasets.recipe import Recipe, Suite
from pdagbench.harness import registry
from pdagbench.harness.entrants.entry import Entry
from pdagbench.harness.experiments.figures import Chart, read_figures
from pdagbench.harness.experiments.graphs import read_graphs
from pdagbench.harness.experiments.keys import Keys
from pdagbench.harness.experiments.variants import Variant, read_variants
from pdagbench.harness.kinds import TaskName

MAX_BYTES = 2**20
MAX_CELLS = 1_000_000


@dataclass(frozen=True)
class Experiment:
    name: str
    text: str
    recipes: list[Recipe]
    variants: list[Variant]
    charts: list[Chart]

    @property
    def suite(self) -> Suite:
        return Suite(self.name, (TaskName.EXTEND,), lambda: self.recipes)

    @property
    def algorithms(self) -> tuple[Entry, ...]:
        """Only measuring needs their files to exist, so they are looked for here."""
        peers = [variant.entry.spec for variant in self.variants if variant.is_among_peers]
        missing = set(peers).difference(registry.available(peers))
        return tuple(v.checked() for v in self.variants if v.entry.spec not in missing)

    def folder(self, generated: Path) -> Path:
        """A dataset of its own, since another experiment may give a name another meaning."""
        return generated / "experiments" / self.name


def read_experiment(path: str | Path) -> Experiment:
    """Raises InputError with the key and the cause of the first mistake."""
    with Path(path).open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise InputError(f"{path}: an experiment's file has at most {MAX_BYTES:,} bytes")
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path}: not UTF-8; save it in that encoding") from None
    return parse_experiment(text, Path(path))


def parse_experiment(text: str, path: Path) -> Experiment:
    """Messages name `path`, and the algorithms' files are relative to its folder."""
    try:
        file = Keys(tomllib.loads(text), f"{path}: ")
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not valid TOML: {error}") from None
    file.allow("seeds", "graphs", "algorithms", "figures")
    recipes, variants = read_graphs(file), read_variants(file, path.parent)
    if (cells := len(recipes) * len(variants)) > MAX_CELLS:
        cause = f"on {len(recipes):,} graphs they make {cells:,} cells; the limit is {MAX_CELLS:,}"
        raise file.error("algorithms", cause)
    return Experiment(path.stem, text, recipes, variants, read_figures(file, recipes, variants))
