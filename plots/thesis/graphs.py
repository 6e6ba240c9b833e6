"""What the rules need to know about the graphs of the thesis."""

from collections.abc import Iterable
from functools import cache

import pandas as pd

from pdagbench.datasets.manifest import Instance
from pdagbench.datasets.recipe import Recipe
from pdagbench.datasets.suites import SUITES
from pdagbench.plots.content import short_count

# The other families are drawn at random.
SHAPES = ("path", "star", "doublestar", "friendship", "clique", "barbell")


def thesis_graphs(instances: Iterable[Instance]) -> pd.DataFrame:
    """A line for each graph, measured or not, so that a part of them cannot decide a finding."""
    sizes = {i.name: (i.vertices, i.arcs + i.undirected_edges) for i in instances}
    return _planned().join(pd.DataFrame.from_dict(sizes, "index", columns=["vertices", "edges"]))


def in_words(graphs: pd.DataFrame) -> dict[str, str]:
    """A short description of each measured graph, by its name."""
    measured = graphs.dropna(subset="edges")
    return {
        str(name): f"{graph['words']}, {short_count(graph['edges'])} edges"
        for name, graph in measured.iterrows()
    }


@cache
def _planned() -> pd.DataFrame:
    return pd.DataFrame(map(_facts, SUITES["thesis"].recipes())).set_index("instance")


def _facts(recipe: Recipe) -> dict[str, object]:
    kind = recipe.folder.partition("/")[0]
    family = recipe.parameters["model"] if recipe.family == "enumeration" else recipe.family
    complete = family.startswith("complete")
    # Closing a graph under Meek's rules adds arcs, so there p is not their share.
    share = recipe.parameters.get("p") if kind == "pdirected" else None
    others = {key: value for key, value in recipe.parameters.items() if key != "p"}
    return {
        "instance": recipe.name,
        "words": f"{f'{share:.0%} directed' if share else kind} {recipe.label}",
        "figures": recipe.figures,
        "directed": kind == "directed",
        "undirected": kind == "undirected",
        "mixed": kind in ("pdirected", "mpdirected"),
        "extendable": recipe.extendable,
        "path": family == "path",
        "complete": complete,
        "random": not complete and family not in SHAPES,
        "p": share,
        "skeleton": f"{recipe.folder} {others}",
    }
