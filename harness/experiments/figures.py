"""The figures that an experiment asks for: which graphs and algorithms make up each point."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from pdagbench.datasets.recipe import Recipe
from pdagbench.harness.experiments.graphs import SEED
from pdagbench.harness.experiments.keys import Keys, Value, hint
from pdagbench.harness.experiments.variants import Variant
from pdagbench.harness.tasks import TASKS

MAX_FIGURES, MAX_PANELS, MAX_CURVES, MAX_POINTS = 100, 36, 40, 10_000
FAMILY = "family"
OF_ALGORITHM = "algorithm."  # before the name of an algorithm's parameter
SIZES = {
    "vertices": "Vertices",
    "edges": "Edges",
    "arcs": "Arcs",
    "undirected_edges": "Undirected edges",
    "size": "Vertices + edges",
}
BANDS = {"range": (0.0, 1.0), "quartiles": (0.25, 0.75)}
SCALES = ("log", "linear")


class Quantity(NamedTuple):
    column: str
    heading: str
    unit: float  # how many of the heading's unit make one of the column's


QUANTITIES = {
    "time": Quantity("median_s", "Time (ms)", 1e3),
    "steps": Quantity("steps", "Steps", 1),
    "memory": Quantity("peak_bytes", "Memory (MiB)", 2**-20),
    "cpu": Quantity("cpu_s", "CPU time (ms)", 1e3),
    "preparation": Quantity("prepare_s", "Preparation (ms)", 1e3),
    **{
        measure.column: Quantity(measure.column, f"{measure.heading} ({unit})", factor)
        for task in TASKS.values()
        for measures, unit, factor in ((task.measures, "ms", 1e3), (task.totals, "count", 1))
        for measure in measures
        if measure.column != "median_s"
    },
}


@dataclass(frozen=True)
class Chart:
    """`graphs` and `curves` each hold "x" and "panel", if that is a parameter of theirs."""

    name: str
    title: str
    x: str
    y: Quantity
    panels: str | None
    graphs: list[dict[str, Any]]  # "instance", and its "setting": the parameters but the seed
    # "algorithm", the label of its "curve", and the name that is a "stand_in" for a label there
    curves: list[dict[str, Any]]
    band: str
    xlabel: str
    ylabel: str
    xscale: str | None
    yscale: str | None


def read_figures(file: Keys, recipes: list[Recipe], variants: list[Variant]) -> list[Chart]:
    tables = file.tables("figures")
    if len(tables) > MAX_FIGURES:
        raise file.error("figures", f"there are {len(tables):,}; the limit is {MAX_FIGURES}")
    graphs = {recipe.name: {FAMILY: recipe.family, **recipe.parameters} for recipe in recipes}
    charts: dict[str, Chart] = {}
    for number, table in enumerate(tables, 1):
        chart = _chart(table, str(number), graphs, variants)
        if charts.setdefault(chart.name.lower(), chart) is not chart:
            raise table.error("name", f"an earlier figure is called {chart.name!r} too")
    return list(charts.values())


def _chart(
    table: Keys, number: str, graphs: dict[str, dict[str, Any]], variants: list[Variant]
) -> Chart:
    table.allow(
        "name", "title", "x", "y", "panels", "where", "algorithms", "labels", "band",
        "xlabel", "ylabel", "xscale", "yscale",
    )  # fmt: skip
    graphs, variants = _where(table.inner("where"), graphs), _chosen(table, variants)
    known = _distinct(key for facts in graphs.values() for key in facts)
    known += _distinct(
        OF_ALGORITHM + key for variant in variants for key in variant.entry.parameters
    )
    x, panels = table.choice("x", [*known, *SIZES]), table.choice("panels", known, None)
    if panels == x:
        raise table.error("panels", f"{x} is on the x-axis already")
    axes = {"x": x} | ({"panel": panels} if panels else {})
    y = QUANTITIES[table.choice("y", QUANTITIES, "time")]
    xlabel = table.one("xlabel", str, SIZES.get(x, x.removeprefix(OF_ALGORITHM)))
    chart = Chart(
        name=table.name("name", number),
        title=table.one("title", str, f"{y.heading} against {xlabel}"),
        x=x,
        y=y,
        panels=panels and panels.removeprefix(OF_ALGORITHM),
        graphs=_placed_graphs(table, graphs, axes),
        curves=_placed_curves(table, variants, axes),
        band=table.choice("band", BANDS, "range"),
        xlabel=xlabel,
        ylabel=table.one("ylabel", str, y.heading),
        xscale=table.choice("xscale", SCALES, None),
        yscale=table.choice("yscale", SCALES, None),
    )
    _require_drawable(table, chart)
    return chart


def _where(where: Keys, graphs: dict[str, dict[str, Any]]) -> dict[str, dict[str, Any]]:
    """A graph without such a parameter stays."""
    where.allow(*_distinct(key for facts in graphs.values() for key in facts))
    for key in where:
        present = {facts[key]: None for facts in graphs.values() if key in facts}
        wanted = dict.fromkeys(where.several(key, Value))
        for value in wanted:
            if value not in present:
                raise where.error(key, f"no graph has {value!r}; they have {_some(present)}")
        graphs = {name: f for name, f in graphs.items() if key not in f or f[key] in wanted}
    return graphs


def _chosen(table: Keys, variants: list[Variant]) -> list[Variant]:
    if "algorithms" not in table:
        return variants
    words = table.several("algorithms", str)
    return _distinct(v for word in words for v in _called(word, variants, table, "algorithms"))


def _called(word: str, variants: list[Variant], table: Keys, key: str) -> list[Variant]:
    if found := [variant for variant in variants if word in variant.aliases]:
        return found
    aliases = _distinct(alias for variant in variants for alias in variant.aliases)
    raise table.error(key, f"{word!r} is none of the algorithms; {hint(word, aliases)}")


def _placed_graphs(
    table: Keys, graphs: dict[str, dict[str, Any]], axes: dict[str, str]
) -> list[dict[str, Any]]:
    """Only seeds may share a point. A median over anything else would describe no graph."""
    own = {
        a: key for a, key in axes.items() if key not in SIZES and not key.startswith(OF_ALGORITHM)
    }
    placed = []
    met: dict[object, dict[str, Any]] = {}
    for name, facts in graphs.items():
        if any(key not in facts for key in own.values()):
            continue
        place = {axis: facts[key] for axis, key in own.items()}
        setting = {key: value for key, value in facts.items() if key != SEED}
        # Against a size, each setting is a point of its own.
        point = tuple((setting if axes["x"] in SIZES else place).values())
        curve = ("curve", place.get("panel"))
        for group, alike in ((point, setting), (curve, {FAMILY: facts[FAMILY]})):
            other = met.setdefault(group, alike)
            if other != alike and not (group is curve and axes["x"] == FAMILY):
                key = next(key for key in other | alike if other.get(key) != alike.get(key))
                raise table.error(
                    "",
                    f"it would mix graphs whose {key} is {other.get(key)!r} and"
                    f' {alike.get(key)!r}; choose one in `where`, or set panels = "{key}"',
                )
        words = " ".join(f"{key}={value}" for key, value in setting.items())
        placed.append({"instance": name, "setting": words, **place})
    if not placed:
        raise table.error("panels", f"no graph has both {' and '.join(own.values())}")
    return placed


def _placed_curves(
    table: Keys, variants: list[Variant], axes: dict[str, str]
) -> list[dict[str, Any]]:
    """An algorithm without the parameter of an axis stands at each of its values."""
    own = {a: k.removeprefix(OF_ALGORITHM) for a, k in axes.items() if k.startswith(OF_ALGORITHM)}
    labels = table.inner("labels")
    renamed = {
        variant.entry.name: (word, labels.one(word, str))
        for word in labels
        for variant in _called(word, variants, labels, word)
    }
    placed: dict[tuple[Any, ...], dict[str, Any]] = {}
    for variant in variants:
        word, title = renamed.get(variant.entry.name, ("", variant.title))
        is_whole = word in (variant.label(), variant.entry.name)
        label = title if is_whole else variant.label(title, own.values())
        stand_in = "" if title else variant.plain_name
        places: list[dict[str, Any]] = [{"curve": label}]
        for axis, key in own.items():
            having = [variant] if key in variant.entry.parameters else variants
            values = _distinct(v.entry.parameters[key] for v in having if key in v.entry.parameters)
            places = [place | {axis: value} for place in places for value in values]
        for place in places:
            if tuple(place.values()) in placed:
                raise table.error("labels", f"two algorithms would be shown as {label!r}")
            placed[tuple(place.values())] = {
                "algorithm": variant.entry.name,
                "stand_in": stand_in,
                **place,
            }
    return list(placed.values())


def _require_drawable(table: Keys, chart: Chart) -> None:
    def values(field: str) -> list[Any]:
        return _distinct(entry[field] for entry in chart.graphs + chart.curves if field in entry)

    for key, what, count, limit in (
        ("panels", "panels", len(values("panel")), MAX_PANELS),
        ("algorithms", "curves", len(values("curve")), MAX_CURVES),
        ("x", "points", len(values("setting")) * len(chart.curves), MAX_POINTS),
    ):
        if count > limit:
            raise table.error(key, f"that makes {count:,} {what}; the limit is {limit:,}")
    if chart.xscale == "log" and any(isinstance(x, str | bool) or x <= 0 for x in values("x")):
        raise table.error("xscale", f"a log scale needs numbers above 0, not {_some(values('x'))}")


def _distinct(items: Iterable[Any]) -> list[Any]:
    return list(dict.fromkeys(items))


def _some(values: Iterable[Any]) -> str:
    listed = list(values)
    return ", ".join(map(repr, listed[:8])) + (", ..." if len(listed) > 8 else "")
