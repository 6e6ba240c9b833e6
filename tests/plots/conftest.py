import json
from functools import cache

import pytest

from pdagbench.datasets.manifest import Instance, write_manifest
from pdagbench.datasets.suites import SUITES
from pdagbench.harness.runs import rows as results
from pdagbench.harness.runs import run as runs
from pdagbench.plots.measurements import flatten
from pdagbench.plots.style import BUILT_IN

TASKS = {"enum": "enumerate", "closure": "closure"}
MACHINE = {
    "cpu": "Abacus", "architecture": "x86_64", "system": "Linux", "release": "6", "cores": 2,
    "memory_bytes": 2**34,
}  # fmt: skip
LIMITS = {
    "worker_memory_bytes": 2**33, "pinned": True, "cpus": 2, "cgroup_memory_bytes": None,
    "cgroup_swap_bytes": 0, "cgroup_cpus": None,
}  # fmt: skip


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
        task = TASKS.get(algorithm.split("-")[0], "extend")
        if isinstance(cost, str):
            return results.Row(graph.name, algorithm, cost, task=task)
        row = results.Row(graph.name, algorithm, "ok", graph.extendable, steps=steps, task=task)
        if task == "enumerate":
            row = row._replace(dags=9, first_s=cost, mean_delay_s=cost / 9, worst_delay_s=cost / 2)
        return row.with_times(cost * spread for spread in (0.9, 1, 1, 1, 1.2))

    @staticmethod
    def run(graphs, rows, peers=(), finished=True):
        def origin(name):
            return "builtin" if name in BUILT_IN else "peer" if name in peers else "user"

        about = {
            "format_version": runs.FORMAT_VERSION,
            "code": "",
            "commit": None,
            "started": "2021-09-06T00:00:00Z",
            "versions": {"python": "3.11"},
            "machine": MACHINE,
            "settings": {"timeout_s": 30, "memory_bytes": 2**33, "jobs": 1, "measurements": 5},
            "limits": LIMITS,
            "algorithms": {
                r.algorithm: {"origin": origin(r.algorithm), "version": "1"} for r in rows
            },
            "selections": [{"finished": finished}],
        }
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
        (folder / runs.ABOUT).write_text(json.dumps(run.about))
        write_manifest(run.instances, folder / runs.INSTANCES)
        return folder


@pytest.fixture(scope="session")
def made():
    return Made
