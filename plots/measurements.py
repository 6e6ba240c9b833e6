"""A run as one table: each result beside its graph, and beside the look of its algorithm."""

import numpy as np
import pandas as pd

from pdagbench.algorithms.errors import GraphError
from pdagbench.datasets.manifest import Instance
from pdagbench.harness.runs.run import ABOUT, INSTANCES, Run
from pdagbench.plots.style import styles

BUILT_IN, PEER, USER = "builtin", "peer", "user"


def flatten(run: Run) -> pd.DataFrame:
    """`extendable` is the manifest's verdict here, and `algorithm` sorts as legends do."""
    rows = run.results.drop(columns="extendable")
    graphs = {instance.name: _facts(instance) for instance in run.instances}
    origins = {name: about["origin"] for name, about in run.about["algorithms"].items()}
    for column, known, file in (("instance", graphs, INSTANCES), ("algorithm", origins, ABOUT)):
        if unknown := set(rows[column]) - known.keys():
            raise GraphError(f"the results name the {column} {min(unknown)!r}, but {file} does not")
    looks = styles(rows["algorithm"])
    return rows.assign(
        algorithm=pd.Categorical(rows["algorithm"], list(looks)),
        origin=rows["algorithm"].map(origins),
        style=rows["algorithm"].map(looks.get),
        min_s=[min(times, default=np.nan) for times in rows["times_s"]],
        max_s=[max(times, default=np.nan) for times in rows["times_s"]],
    ).join(pd.DataFrame.from_dict(graphs, orient="index"), on="instance")


def extenders(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[rows["task"] == "extend"]


def costs(rows: pd.DataFrame, column: str) -> pd.DataFrame:
    """A line for each graph and a column for each algorithm, from the correct answers only."""
    correct = rows[rows["status"] == "ok"].astype({"algorithm": str, column: float})
    return correct.pivot(index="instance", columns="algorithm", values=column)


def numbers(rows: pd.DataFrame, *more: str) -> pd.DataFrame:
    """What a figure shows, for its CSV file."""
    columns = ["instance", "algorithm", "status", "median_s", "min_s", "max_s", "steps"]
    return rows.sort_values(["instance", "algorithm"])[[*columns, "vertices", "edges", *more]]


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
        "edges": edges,
        "size": max(instance.vertices + edges, 1),  # for a logarithmic axis
        "p": instance.parameters.get("p", np.nan),
        "v_share": instance.parameters.get("v_share", np.nan),
    }
