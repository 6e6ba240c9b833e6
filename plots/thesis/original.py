"""Our measurements of the program that the thesis's author wrote, on our figure graphs."""

from collections.abc import Iterable
from importlib import resources

import numpy as np
import pandas as pd

from pdagbench.datasets.manifest import Instance
from pdagbench.plots.content import Note, Notes

TIMEOUT_S = 600
RECORDED = "recorded on another day"

METHOD = [
    Note(
        "The program",
        "The hash-set implementations in the author's repository Malte311/PdagExtendability, at"
        " commit 343d1a2, under Julia 1.10.4 and LightGraphs 1.3.5. DT and DT+H are pdag2dag_hs,"
        " without and with its heuristic, and DT+P is altpdag2dag_hs. WBL and WBL+DO are"
        " fastpdag2dag_hs, without and with its ordering. TS, MCS and Meek are dir2dag, undir2dag"
        " and pdag2mpdag2dag. We found no WBL in random order there, so we ran the steps of WBL"
        " over an edge list that we had shuffled. LBFS was not measured.",
    ),
    Note(
        "The clock",
        "A time is the CPU time of one call after compilation, with garbage collection and without"
        " reading the graph. It is the median of five calls; of three if the first took over 3 s,"
        f" and one call alone if that took over 15 s. A call was stopped after {TIMEOUT_S} s. The"
        " program ran on one of two shared AMD EPYC cores, and the other was often busy.",
    ),
    Note(
        "The limits",
        "The program always said rightly whether a graph has an extension, but its DAGs were not"
        " checked. An earlier pass by the wall clock, on a busier machine, differed by 1.2× in the"
        " median case and by under 1.8× in nine cases of ten, so a single close case decides"
        " nothing.",
    ),
]


def original_rows(instances: Iterable[Instance]) -> pd.DataFrame:
    """The measurements on those of these graphs that are, byte for byte, the ones measured."""
    with resources.files(__package__).joinpath("original-times.csv").open("rb") as file:
        rows = pd.read_csv(file, dtype={"times_s": str})
    checksums = {instance.name: instance.sha256 for instance in instances}
    calls = rows["times_s"].fillna("").map(lambda text: list(map(float, text.split())))
    rows = rows.assign(
        times_s=calls,
        min_s=[min(own, default=np.nan) for own in calls],
        max_s=[max(own, default=np.nan) for own in calls],
        cpu_s=rows["median_s"],
        disturbed=False,
    )
    return rows[rows["instance"].map(checksums) == rows["sha256"]]


def method(original: pd.DataFrame) -> Notes:
    caption = (
        f"The original is the thesis author's own program. Its times were {RECORDED}, and come"
        " with pdagbench. They count only for graphs with the same checksum as this run's. They"
        " are compared with each other, and never with ours. The CSV file has the medians."
    )
    data = original.pivot(index="instance", columns="algorithm", values="median_s").reset_index()
    return Notes("original", "How the original was measured", caption, data, METHOD)
