from functools import cache

import pytest

from pdagbench.datasets.manifest import Instance, write_manifest
from pdagbench.datasets.suites import SUITES
from pdagbench.harness.kinds import Origin, Status, TaskName
from pdagbench.harness.registry import BUILT_IN
from pdagbench.harness.runs import rows as results
from pdagbench.harness.runs import run as runs
from pdagbench.harness.runs.about import About, Command, Entrant, Limits, Machine, Settings
from pdagbench.plots.measurements import flatten

TASKS = {"enum": TaskName.ENUMERATE, **{task: task for task in TaskName}}


class Made:
    """Made-up runs. A cost is a time in seconds, or the status of a call that failed."""

    @staticmethod
    def graph(name, n=100, m=200, extendable=True, **more):
        family = name.split("/")[-2] if "/" in name else "graphs"
        return Instance(name, "pdirected", family, n, 0, m, extendable, "", frozenset(), "", **more)

    @classmethod
    @cache
    def suite(cls, name):
        """A suite's instances, with about the sizes that they have."""
        return [cls._planned(recipe) for recipe in SUITES[name].recipes()]

    @classmethod
    def _planned(cls, recipe):
        given = recipe.parameters
        n, k = given.get("n", 10_000), given.get("k", 1)
        m = given.get("m", 610_000 if given.get("model") == "peo" else n * k * k // 3 + n)
        more = {key: getattr(recipe, key) for key in ("figures", "label", "series", "parameters")}
        return cls.graph(recipe.name, n, m, recipe.extendable, **more)

    @staticmethod
    def row(graph, algorithm, cost, steps=None):
        task = TASKS.get(algorithm.split("-")[0], TaskName.EXTEND)
        if isinstance(cost, str):
            return results.Row(graph.name, algorithm, Status(cost), task=task)
        row = results.Row(
            graph.name, algorithm, Status.OK, graph.extendable, steps=steps, task=task
        )
        if task == TaskName.ENUMERATE:
            delays = {"first_s": cost, "mean_delay_s": cost / 9, "worst_delay_s": cost / 2}
            row = row._replace(facts={"dags": 9, **delays})
        return row.with_times(cost * spread for spread in (0.9, 1, 1, 1, 1.2))

    @staticmethod
    def run(graphs, rows, peers=(), finished=True):
        def entrant(name, task):
            if name in BUILT_IN:
                return Entrant(task, Origin.BUILT_IN, returns=BUILT_IN[name].returns)
            return Entrant(task, Origin.PEER if name in peers else Origin.USER)

        about = About(
            code="",
            commit=None,
            started="2021-09-06T00:00:00Z",
            versions={"python": "3.11"},
            machine=Machine("Abacus", "x86_64", "Linux", "6", 2, 2**34),
            settings=Settings(),
            limits=Limits(2**33, True, 2, cgroup_swap_bytes=0),
            algorithms={row.algorithm: entrant(row.algorithm, row.task) for row in rows},
            selections=[Command("made", [], finished=finished)],
        )
        return runs.Run(rows, list(graphs), about)

    @classmethod
    def table(cls, costs, peers=()):
        """From {graph: {algorithm: cost}}."""
        rows = [cls.row(g, *cell) for g, cells in costs.items() for cell in cells.items()]
        return flatten(cls.run(costs, rows, peers))

    @staticmethod
    def save(run, folder):
        folder.mkdir(parents=True)
        (folder / runs.RESULTS).write_bytes(results.HEADER + results.encode(run.rows))
        runs.write_about(run.about, folder)
        write_manifest(run.instances, folder / runs.INSTANCES)
        return folder


@pytest.fixture(scope="session")
def made():
    return Made
