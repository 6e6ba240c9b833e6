"""Draw extensions independently and uniformly. The set-up is timed with them."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from itertools import islice
from math import log
from typing import Any

import numpy as np

from pdagbench.algorithms.count.calls import sample, sample_batches
from pdagbench.algorithms.errors import InvalidExtensionError
from pdagbench.algorithms.graph.layout import Array
from pdagbench.algorithms.verify.checker import check
from pdagbench.datasets.manifest import Instance
from pdagbench.harness.entrants.algorithm import ARC_LISTS, Algorithm, Call, Refusal
from pdagbench.harness.kinds import TaskName
from pdagbench.harness.tasks.directions import as_rows, from_arc_lists, from_lines, keys
from pdagbench.harness.tasks.recount import Recount
from pdagbench.harness.tasks.task import Measure, Outcome, Referee, Task

MIN_DAGS, MAX_DAGS = 50, 1_000
_ARCS = 1_000_000  # in all DAGs together; as lists they take about 100 bytes each
_FALSE_ALARM = 1e-9  # the most that each of the three tests lets a uniform sample fail
_PROBES = 4  # edges whose true share is worked out, at the cost of a count each


class Sampling(Referee):
    """`run` also gets the number of DAGs. See `as_rows` for their forms; an iterator will do too.

    No sample proves uniformity. Three tests find a clear bias.
    """

    _passed = b""  # a seeded sampler gives the same DAGs in each measurement

    def timed(self, run: Callable[..., Any]) -> Call:
        def draw() -> Any:
            dags = run(self.limit)
            return list(islice(dags, self.limit)) if isinstance(dags, Iterator) else dags

        return draw

    def parse(self, lines: list[str]) -> Array:
        return from_lines(lines, self.graph.n_edges)

    def check(self, result: Any) -> bool:
        rows = as_rows(self.graph, result)
        if not len(rows):
            return self.verdict(Refusal())
        if len(rows) != self.limit:
            raise InvalidExtensionError(f"it drew {len(rows):,} DAGs, not {self.limit:,}")
        if rows.size and rows.tobytes() == self._passed:
            return True
        for i, row in enumerate(rows):
            try:
                check(self.graph, self.graph.oriented(row))
            except InvalidExtensionError as fault:
                raise InvalidExtensionError(f"DAG {i + 1}: {fault}") from None
        self._test_repeats(rows)
        self._test_shares(rows)
        self._test_reversals(rows)
        self._passed = rows.tobytes()
        return True

    def facts(self, outcome: Outcome) -> dict[str, Any]:
        if self.stuck is not None:
            return {"dags": 0}
        return {"dags": self.limit, "per_dag_s": outcome.median_s / self.limit}

    def _test_repeats(self, rows: Array) -> None:
        most, total = max(Counter(keys(rows)).values()), self._recount.total
        if _is_unlikely(most, len(rows), 1, total, tests=total):
            raise InvalidExtensionError(f"not uniform: {most} of its {len(rows)} DAGs are the same")

    def _test_shares(self, rows: Array) -> None:
        for column, (part, whole) in self._shares.items():
            hits = int(rows[:, column].sum())
            if _is_unlikely(hits, len(rows), part, whole, tests=_PROBES):
                u, v = self.graph.edges[column]
                raise InvalidExtensionError(
                    f"not uniform: {hits} of its {len(rows)} DAGs have {u} -> {v},"
                    f" but {part / whole:.1%} of all extensions do"
                )

    def _test_reversals(self, rows: Array) -> None:
        """An edge is *covered* if its ends have the same other parents. Reversing it then gives
        another extension, so it is covered equally often in its two directions (Chickering, 1995).
        """
        n, arcs, (u, v) = self.graph.n_vertices, self.graph.arc_array(), self.graph.edge_array().T
        label = np.random.default_rng(0).integers(1 << 63, size=n, dtype=np.uint64)
        given = np.zeros(n, np.uint64)  # a set of parents is known by the sum of their labels
        np.add.at(given, arcs[:, 1], label[arcs[:, 0]])
        forward, covered = np.zeros(len(u), np.int64), np.zeros(len(u), np.int64)
        for row in rows:
            tails, heads, parents = np.where(row, u, v), np.where(row, v, u), given.copy()
            np.add.at(parents, heads, label[tails])
            is_covered = parents[heads] == parents[tails] + label[tails]
            forward, covered = forward + (is_covered & row), covered + is_covered
        for column in np.flatnonzero(covered).tolist():
            hits, draws = int(forward[column]), int(covered[column])
            if _is_unlikely(hits, draws, 1, 2, tests=len(u)):
                a, b = self.graph.edges[column]
                raise InvalidExtensionError(
                    f"not uniform: of its {draws} DAGs in which {a} -- {b} can be reversed,"
                    f" {hits} have {a} -> {b}"
                )

    @cached_property
    def _recount(self) -> Recount:
        return Recount(self.graph)

    @cached_property
    def _shares(self) -> dict[int, tuple[int, int]]:
        """By column, for a few edges that can point either way."""
        edges = self._recount.edges
        column = {(u, v): i for i, (u, v) in enumerate(self.graph.edge_array().tolist())}
        probes = {edges[(2 * i + 1) * len(edges) // (2 * _PROBES)] for i in range(_PROBES) if edges}
        return {column[edge]: self._recount.share(*edge) for edge in sorted(probes)}


def _is_unlikely(hits: int, draws: int, part: int, whole: int, tests: int) -> bool:
    """By Chernoff's bound, if each draw hits with chance part / whole, in one of so many tests."""
    surprise = sum(
        seen * (log(seen / draws) - log(ways) + log(whole))
        for seen, ways in ((hits, part), (draws - hits, whole - part))
        if seen
    )
    return surprise > log(2 * tests) - log(_FALSE_ALARM)


def _limit(instance: Instance) -> int:
    edges = instance.arcs + instance.undirected_edges
    return max(MIN_DAGS, min(MAX_DAGS, _ARCS // max(edges, 1)))


TASK = Task(
    referee=Sampling,
    built_in={
        "sample-auto": Algorithm(
            partial(sample_batches, seed=0),
            task=TaskName.SAMPLE,
            summary="clique picking, ending with arrays of directions",
        ),
        "sample-auto-arcs": Algorithm(
            lambda graph, size: [dag.arcs for dag in sample(graph, size, seed=0)],
            finish=partial(from_arc_lists, named=True),
            task=TaskName.SAMPLE,
            returns=ARC_LISTS,
            summary="sample-auto, ending with lists of arcs; only to compare with peers",
        ),
    },
    limit=_limit,
    columns={"dags": int, "per_dag_s": float},
    heading="Samplers (`pdagbench sample`)",
    title="Sampling",
    ours="sample-auto",
    measures=(Measure("per_dag_s", "Time for each DAG"),),
    per="dags",
    caption=f"The time to set up and draw {MAX_DAGS:,} DAGs, or fewer of a graph with over"
    f" {_ARCS // MAX_DAGS:,} edges, divided by their number.",
)
