"""Rows for the first answer: a new process with an empty cache, imports included."""

import os
from collections.abc import Iterator
from functools import partial
from tempfile import mkdtemp
from unittest import mock

from measuring import Case, Reading, lacking, launched
from sample import Sample

NETWORKS = ("asia", "alarm", "pathfinder", "munin1", "andes")
EVERY_FUNCTION = """
import itertools, sys
import pdagbench as pb

g = pb.cpdag(pb.read(sys.argv[1]))
dag = pb.extend(g)
pb.check(g, dag)
pb.write(pb.meek_closure(g), sys.argv[1] + ".out.csv")
[d.arcs for d in itertools.islice(pb.extensions(g), 100)], next(pb.extension_batches(g))
pb.count(g), pb.arc_shares(g), pb.sample(g, 100, seed=1), next(pb.sample_batches(g, 100))
list(pb.parent_sets(g, g.edges[0][0]))
pb.with_knowledge(g, required=dag.arcs[::5])
pb.PDAG.from_matrix(g.to_matrix("ges"), "ges")
try:
    pb.extend(pb.PDAG.from_edges([*g.arcs, ("a", "b"), ("d", "c")], [*g.edges, ("b", "c")]))
except pb.NotExtendableError as error:
    str(error)
"""
COMMANDS = {
    "extend": [], "meek": [], "cpdag": [], "convert": [], "count": [], "shares": [], "repair": [],
    "enumerate": ["--limit", 10], "sample": [],
}  # fmt: skip


def cases() -> Iterator[Case]:
    lacks = lacking("pgmpy")
    numpy = {"python: import numpy": lambda s: launched("-c", "import numpy")}
    script = partial(_cold, "dag", ["-c", EVERY_FUNCTION], [])
    yield Case("first answer, every function", script, numpy, NETWORKS, lacks=lacks)
    for name, options in COMMANDS.items():
        command = partial(_cold, "cpdag", ["-m", "pdagbench", name], options)
        yield Case(f"first answer, command {name}", command, numpy, NETWORKS[2:], lacks=lacks)


def _cold(graph: str, before: list, after: list, sample: Sample) -> Reading:
    file = sample.file(graph, "csv", ".csv")
    empty = {"NUMBA_CACHE_DIR": mkdtemp(dir=sample.folder), "PDAGBENCH_COMPILE": "auto"}
    with mock.patch.dict(os.environ, empty):
        return launched(*before, file, *after)
