import subprocess
import sys
import textwrap

import pytest
from click.testing import CliRunner

import pdagbench as pb
from pdagbench.cli import main
from pdagbench.datasets.manifest import Instance
from pdagbench.harness.execution.cell import Cell
from pdagbench.harness.execution.deadline import Deadline
from pdagbench.harness.execution.trial import open_trial
from pdagbench.harness.kinds import Status, TaskName
from pdagbench.harness.runs.rows import Row
from pdagbench.harness.runs.run import read_run


class Lab:
    """A folder with a dataset of paths `g0`, `g1`, ... on 3, 4, ... vertices, and a run."""

    def __init__(self, folder):
        self.folder, self.data, self.out = folder, folder / "data", folder / "run"
        self.data.mkdir()
        self.started = []

    def paths(self, count):
        for i in range(count):
            self.add(f"g{i}", pb.PDAG.from_arrays(i + 3, edges=[(v, v + 1) for v in range(i + 2)]))

    def add(self, name, graph):
        names = range(1, graph.n_vertices + 1)
        graph = pb.PDAG.from_arrays(names, graph.arc_array(), graph.edge_array())
        pb.write(graph, self.data / f"{name}.txt", "thesis")

    def algorithm(self, body, top=""):
        """A user's algorithm that runs `body`, with `n` vertices, before it answers rightly."""
        lines = textwrap.indent(textwrap.dedent(body), "    ")
        (self.folder / "mine.py").write_text(
            f"import ctypes, os, signal, subprocess, time\nimport pdagbench as pb\n{top}\n"
            f"def f(g):\n    n = g.n_vertices\n{lines}\n    return pb.extend(g)\n"
        )
        return f"--algorithm={self.folder / 'mine.py'}:f"

    def words(self, options):
        return ["bench", "--dataset", str(self.data), "--out", str(self.out), *map(str, options)]

    def pdagbench(self, *words):
        return CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)

    def bench(self, *options):
        return self.pdagbench(*self.words(options))

    def start(self, *options):
        """As a process group of its own, as a shell would."""
        command = [sys.executable, "-m", "pdagbench", *self.words(options)]
        self.started.append(subprocess.Popen(command, stderr=subprocess.PIPE, process_group=0))
        return self.started[-1]

    @property
    def rows(self):
        return read_run(self.out).rows


@pytest.fixture
def lab(tmp_path):
    lab = Lab(tmp_path)
    yield lab
    for process in lab.started:
        with process:
            process.kill()


@pytest.fixture
def instance():
    def describe(name="g", vertices=3, **more):
        counts = {"vertices": vertices, "arcs": 0, "undirected_edges": 2}
        fields = {"extendable": None, "sha256": "", "classes": frozenset(), "file": ""}
        return Instance(name, "undirected", "test", **(counts | fields | more))

    return describe


@pytest.fixture
def measure():
    """One cell, in this process."""

    def run(algorithm, graph, extendable=None, limit=1000):
        row = Row("g", "a", Status.OK, task=TaskName(algorithm.task))
        cell = Cell(open_trial(algorithm, graph, limit), row, extendable, Deadline(60))
        return cell.measure(warm=False).row

    return run
