"""The algorithms of an experiment. Each combination of an algorithm's parameters is a variant."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from itertools import product
from math import prod
from pathlib import Path

from pdagbench.algorithms.errors import InputError
from pdagbench.harness import registry
from pdagbench.harness.entrants.entry import Entry
from pdagbench.harness.experiments.keys import Keys, Value
from pdagbench.harness.kinds import TaskName

MAX_VARIANTS = 1000


@dataclass(frozen=True)
class Variant:
    entry: Entry
    title: str  # the label of all variants from its table; "" if the file gives none
    varied: tuple[str, ...]  # the parameters that tell it from the others of that title
    table: Keys = field(compare=False)

    @property
    def plain_name(self) -> str:
        return Entry(self.entry.spec).name

    @property
    def is_among_peers(self) -> bool:
        """Whether the file asks for it only as one of `peers`."""
        return bool(self.table.one("name", str) == "peers")

    @property
    def aliases(self) -> tuple[str, ...]:
        """What a figure may call it."""
        return self.title or self.plain_name, self.label(), self.entry.spec, self.entry.name

    def label(self, title: str = "", without: Collection[str] = ()) -> str:
        title = title or self.title or self.plain_name
        values = [
            f"{key}={self.entry.parameters[key]}" for key in self.varied if key not in without
        ]
        return f"{title} ({', '.join(values)})" if values else title

    def checked(self) -> Entry:
        """Raises InputError if its file or its package is missing."""
        try:
            return registry.entry(replace(self.entry, label=self.label() if self.title else ""))
        except InputError as error:
            raise self.table.error("", error) from None


def read_variants(file: Keys, base: Path) -> list[Variant]:
    tables = file.tables("algorithms", "name")
    if not tables:
        raise file.error("algorithms", 'missing; give a list such as ["dt", "mine.py:extend"]')
    variants: dict[str, Variant] = {}
    for table in tables:
        for variant in _variants(table, base, MAX_VARIANTS - len(variants)):
            if variants.setdefault(variant.entry.name, variant) is not variant:
                raise table.error(
                    "name", f"an earlier algorithm is called {variant.entry.name} too"
                )
    found = _told_apart(list(variants.values()))
    labels: dict[str, Variant] = {}
    for variant in found:
        if labels.setdefault(variant.label(), variant) is not variant:
            raise variant.table.error("label", f"an earlier one is {variant.label()!r} too")
    return found


def _variants(table: Keys, base: Path, room: int) -> Iterator[Variant]:
    table.allow("name", "label", "parameters")
    spec, title, keys = (
        table.one("name", str),
        table.one("label", str, ""),
        table.inner("parameters"),
    )
    grid = {key: keys.several(key, Value) for key in keys}
    if prod(map(len, grid.values())) > room:
        raise table.error("parameters", f"the limit is {MAX_VARIANTS:,} variants in all")
    for name, values in product(_members(spec), product(*grid.values())):
        parameters = dict(zip(grid, values, strict=True))
        entry = Entry(name, parameters=parameters, base=base, place=table.place.rstrip("."))
        yield Variant(entry, title, (), table)


def _members(spec: str) -> list[str]:
    if spec not in ("builtin", "peers"):
        return [spec]
    group = registry.BUILT_IN if spec == "builtin" else registry.peers()
    return [name for name, a in group.items() if a.task == TaskName.EXTEND and not a.returns]


def _told_apart(variants: list[Variant]) -> list[Variant]:
    namesakes = defaultdict(list)
    for variant in variants:
        namesakes[variant.label()].append(variant.entry.parameters)

    def varied(own: Variant) -> tuple[str, ...]:
        others, parameters = namesakes[own.label()], own.entry.parameters.items()
        return tuple(k for k, value in parameters if any(p.get(k) != value for p in others))

    return [replace(variant, varied=varied(variant)) for variant in variants]
