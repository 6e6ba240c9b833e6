"""A run as one table: each result beside its graph, and beside the look of its algorithm."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from pdagbench.algorithms.errors import InputError
from pdagbench.datasets.manifest import Instance
from pdagbench.harness.entrants.entry import Entry
from pdagbench.harness.kinds import Origin, Status, TaskName
from pdagbench.harness.runs.about import Entrant
from pdagbench.harness.runs.rows import COLUMNS
from pdagbench.harness.runs.run import ABOUT, INSTANCES, Run
from pdagbench.plots.style import styles


def flatten(run: Run, chosen: Collection[str] = ()) -> pd.DataFrame:
    """`extendable` is the manifest's verdict here, and `algorithm` sorts as legends do.

    The column `chosen` says whether one of these words stands for the row's algorithm.
    """
    rows = run.results[list(COLUMNS)].drop(columns="extendable")
    graphs = {instance.name: _facts(instance) for instance in run.instances}
    entrants = run.about.algorithms
    for column, known, file in (("instance", graphs, INSTANCES), ("algorithm", entrants, ABOUT)):
        if unknown := set(rows[column]) - known.keys():
            raise InputError(f"the results name the {column} {min(unknown)!r}, but {file} does not")
    entrants = {name: entrants[name] for name in rows["algorithm"].unique()}
    looks = styles(entrants)
    return rows.assign(
        algorithm=pd.Categorical(rows["algorithm"], list(looks)),
        origin=[str(entrants[name].origin) for name in rows["algorithm"]],
        returns=[entrants[name].returns for name in rows["algorithm"]],
        chosen=rows["algorithm"].isin({n for word in chosen for n in _called(word, entrants)}),
        style=rows["algorithm"].map(looks.get),
        disturbed=rows["disturbed"].fillna(False).astype(bool),
        min_s=[min(times, default=np.nan) for times in rows["times_s"]],
        max_s=[max(times, default=np.nan) for times in rows["times_s"]],
    ).join(pd.DataFrame.from_dict(graphs, orient="index"), on="instance")


def extenders(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[rows["task"] == TaskName.EXTEND]


def costs(rows: pd.DataFrame, column: str) -> pd.DataFrame:
    """A line for each graph and a column for each algorithm, from the correct answers only."""
    correct = rows[rows["status"] == Status.OK].astype({"algorithm": str, column: float})
    return correct.pivot(index="instance", columns="algorithm", values=column)


def numbers(rows: pd.DataFrame, *more: str) -> pd.DataFrame:
    """What a figure shows, for its CSV file."""
    columns = ["instance", "algorithm", "status", "median_s", "min_s", "max_s", "steps"]
    columns += ["vertices", "edges", *more, "disturbed"]
    return rows.sort_values(["instance", "algorithm"])[list(dict.fromkeys(columns))]


def unlike_results(rows: pd.DataFrame, name: str = "algorithm") -> str:
    """For a caption: a warning, if the timed calls do not all end with one kind of result."""
    if rows["task"].nunique() > 1:
        return f" The algorithms do different tasks: {', '.join(rows['task'].unique())}."
    if rows["returns"].nunique() < 2:
        return ""
    unusual = rows[rows["returns"] != ""].groupby("returns")[name].unique()
    kinds = [f"{', '.join(names)} with {returns}" for returns, names in unusual.items()]
    return f" Not all times can be compared, as some calls end otherwise: {'; '.join(kinds)}."


def disturbances(rows: pd.DataFrame) -> str:
    """For the caption of a summary, in which no single time can be marked."""
    count = rows["disturbed"].sum()
    return f" Times here that other work on the machine disturbed: {count:,}." if count else ""


def _called(word: str, entrants: dict[str, Entrant]) -> list[str]:
    """The algorithms with this name or label, all variants of this spec, or a whole group."""
    group = {"builtin": Origin.BUILT_IN, "peers": Origin.PEER}.get(word)
    plain = Entry(word).name
    found = [
        name
        for name, entrant in entrants.items()
        if word in (name, entrant.label or name)
        or plain in (name, name.partition("[")[0])
        or entrant.origin == group
    ]
    if not found:
        raise InputError(f"the run has no algorithm {word!r}; it has {', '.join(entrants)}")
    return found


def _facts(instance: Instance) -> dict[str, object]:
    edges = instance.arcs + instance.undirected_edges
    return {
        "folder": instance.name.rpartition("/")[0] or instance.family,
        "kind": instance.kind,
        "label": instance.label,
        "series": instance.series,
        "figures": instance.figures,
        "extendable": instance.extendable,
        "vertices": instance.vertices,
        "arcs": instance.arcs,
        "undirected_edges": instance.undirected_edges,
        "edges": edges,
        "size": max(instance.vertices + edges, 1),  # for a logarithmic axis
        "p": instance.parameters.get("p", np.nan),
        "v_share": instance.parameters.get("v_share", np.nan),
    }
