"""The DAG on a graph's skeleton that has the fewest faults."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cached_property
from numbers import Real

import numpy as np

from pdagbench.algorithms.dispatch import extend
from pdagbench.algorithms.errors import InputError
from pdagbench.algorithms.extend.auto.routes import eliminate
from pdagbench.algorithms.extend.kahn import ts
from pdagbench.algorithms.graph import names
from pdagbench.algorithms.graph.layout import BACKWARD, NONE, Array, runs_of
from pdagbench.algorithms.graph.pdag import (
    PDAG,
    arrays,
    as_pdag,
    induced,
    marks_of,
    ranked,
    skeleton_of,
)
from pdagbench.algorithms.knowledge.calls import KnowledgeError, fitting
from pdagbench.algorithms.knowledge.statements import Arcs, Tiers, directed, resolve
from pdagbench.algorithms.repair.regions import fewest_faults


@dataclass(frozen=True)
class Repair:
    """A DAG on the input's skeleton. Its *faults* are its reversed arcs and new v-structures."""

    dag: PDAG
    faults: int
    lower_bound: int  # no DAG that fits the knowledge has fewer faults
    _input: PDAG = field(repr=False)

    @property
    def optimal(self) -> bool:
        """Whether the faults are proven to be the fewest."""
        return self.faults == self.lower_bound

    @cached_property
    def reversed_arcs(self) -> list[names.Pair]:
        """The arcs of the input, as it has them, that point the other way in `dag`."""
        pairs, marks, _ = arrays(self._input)
        turned = marks & marks_of(self.dag) == 0
        rows = np.where(marks[turned, None] == BACKWARD, pairs[turned, ::-1], pairs[turned])
        return names.name(self.dag.vertices, rows)

    @cached_property
    def new_v_structures(self) -> list[tuple[Hashable, Hashable, Hashable]]:
        """Each u → v ← w of `dag`, with u and w not adjacent, that the input does not have."""
        if not self.faults:
            return []
        known, before, after = self.dag.vertices, arrays(self._input), arrays(self.dag)
        found = []
        for v in np.unique(before.pairs[before.marks != after.marks]).tolist():
            others = set(runs_of(after.adjacency, v)[0].tolist())
            for u in sorted(others.difference(runs_of(before.adjacency, v)[0].tolist())):
                others.remove(u)
                near = (run.tolist() for run in runs_of(before.adjacency, u))
                found += [(v, min(u, w), max(u, w)) for w in others and others.difference(*near)]
        return [(known[u], known[v], known[w]) for v, u, w in sorted(found)]


def repair(
    graph: PDAG,
    required: Arcs = (),
    forbidden: Arcs = (),
    tiers: Tiers = (),
    *,
    seconds: float = 10,
) -> Repair:
    """The DAG on the graph's skeleton with the fewest reversed arcs plus new v-structures.

    If the graph has an extension, that is `extend`'s. The DAG fits the knowledge (see
    `with_knowledge`), even where that reverses an arc; KnowledgeError says that none can.
    The problem is NP-hard. After `seconds` in the solver, or on a conflict too large for it, the
    result is a good DAG with `optimal` false. Only a result that the clock has cut short may
    differ between processes.

    >>> fixed = repair(PDAG.from_edges(arcs=[("a", "b"), ("d", "c")], edges=[("b", "c")]))
    >>> fixed.faults, fixed.optimal
    (1, True)
    """
    graph = as_pdag(graph)
    if not (isinstance(seconds, Real) and seconds >= 0):
        raise InputError(f"seconds must be a number, 0 or more, not {seconds!r}")
    entries = resolve(graph, required, forbidden, tiers)
    if (fits := fitting(graph, entries)) is not None:
        return Repair(extend(fits), 0, 0, graph)
    skeleton = skeleton_of(graph)
    stated = _acyclic(skeleton, entries)
    if stated is None:
        raise KnowledgeError(skeleton, entries, _acyclic)
    # A potential sink can go last at no cost, unless the knowledge says otherwise.
    rank = np.full(graph.n_vertices, NONE, np.int32) if len(entries) else eliminate(graph)[0]
    core = np.flatnonzero(rank == NONE)
    best = fewest_faults(induced(graph, core), induced(stated, core), seconds)
    rank[core] = best.rank - len(core)
    return Repair(ranked(skeleton, rank), best.faults, best.lower_bound, graph)


def _acyclic(skeleton: PDAG, entries: Array) -> PDAG | None:
    """The skeleton with the stated directions, if some DAG has them."""
    stated = directed(skeleton, entries)
    return stated if stated is not None and ts(arrays(stated).adjacency)[1] else None
