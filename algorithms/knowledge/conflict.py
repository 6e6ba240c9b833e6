"""The answer "nothing fits this knowledge", which explains itself."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from pdagbench.algorithms.errors import NegativeAnswerError
from pdagbench.algorithms.graph.layout import NONE, Array
from pdagbench.algorithms.graph.pdag import PDAG
from pdagbench.algorithms.knowledge.statements import Statement, directed, named
from pdagbench.algorithms.verify.checker import listing, orientation_fault
from pdagbench.algorithms.verify.explanation import explain
from pdagbench.algorithms.verify.witness import obstruction


class KnowledgeError(NegativeAnswerError):
    """No DAG fits the background knowledge.

    Raise it with the graph, the entries of `resolve`, and the function that has given None for
    them. The conflict is worked out only when it or the message is read.
    """

    @cached_property
    def _entries(self) -> Array:
        graph, entries, attempt = self.args
        return _needed(lambda some: attempt(graph, some) is not None, entries[:0], entries)

    @property
    def conflict(self) -> tuple[Statement, ...]:
        """Statements that cannot all hold, of which none can be dropped."""
        return named(self.args[0], self._entries)

    def __str__(self) -> str:
        statements = listing(list(self.conflict), " and ")
        return f"the knowledge cannot hold: {statements}, but {_why(self.args[0], self._entries)}"

    def __repr__(self) -> str:
        return f"KnowledgeError({str(self)!r})"


def _needed(fits: Callable[[Array], bool], taken: Array, candidates: Array) -> Array:
    """A minimal part of `candidates` that conflicts with `taken`, which fits without them.

    To find k of N takes O(k log(2N / k)) tests. Junker (2004), "QuickXplain".
    """
    if len(candidates) == 1:
        return candidates
    early, late = np.array_split(candidates, 2)
    if not fits(with_early := np.concatenate((taken, early))):
        return _needed(fits, taken, early)
    late = _needed(fits, with_early, late)
    if not fits(with_late := np.concatenate((taken, late))):
        return late
    return np.concatenate((_needed(fits, with_late, early), late))


def _why(graph: PDAG, conflict: Array) -> str:
    kind, u, v = named(graph, conflict)[0]
    stated = directed(graph, conflict)
    if stated is None:
        if conflict["edge"][0] == NONE:
            return f"the graph has no edge between {u} and {v}"
        if len(conflict) > 1:
            return f"the edge between {u} and {v} needs a direction"
        return f"the graph has the arc {f'{u} -> {v}' if kind == 'forbidden' else f'{v} -> {u}'}"
    if fault := orientation_fault(graph, stated):
        return f"that makes the {fault}"
    witness = obstruction(stated)
    assert witness is not None
    return f"then {explain(witness)}"
