"""Decides whether an answer is right, for all three tasks."""

import hashlib
from functools import cached_property

import numpy as np

from pdagbench.algorithms.errors import InvalidExtensionError
from pdagbench.algorithms.graph.layout import Array
from pdagbench.algorithms.graph.pdag import (
    PDAG,
    arrays,
)
from pdagbench.algorithms.verify.checker import check, check_stuck
from pdagbench.algorithms.verify.witness import stuck_vertices
from pdagbench.harness.entrants.registry import BUILT_IN, Answer
from pdagbench.harness.tasks.trial import MAX_DAGS, Trial

# No short certificate shows that a closure or a list lacks nothing. So each is compared with two
# methods that work differently, and neither of the two is only compared with itself.
_CLOSURES = ("closure-auto", "closure-rules")
_ENUMERATORS = ("enum-auto", "enum-meek")


class Judge:
    """Judges all answers on one graph, and checks nothing twice.

    Each "yes" and each "no" is proved, so the answers that pass agree with each other.
    `expected` is the manifest's verdict, and a list shorter than `limit` must be complete.
    """

    def __init__(self, graph: PDAG, expected: bool | None = None, limit: int = MAX_DAGS) -> None:
        self._graph, self._expected, self._limit = graph, expected, limit
        self._dags: set[bytes] = set()
        self._rows: set[bytes] = set()
        self._certificates: set[bytes] = set()

    def check(self, task: str, answer: Answer) -> None:
        """Raise InvalidExtensionError, naming the fault, unless the answer is right."""
        result, extendable = answer.result, verdict(answer)
        if not extendable:
            self._check_refusal(answer.stuck)
        elif isinstance(result, np.ndarray):
            self._check_list(result)
        elif result is not None:
            (self._check_closure if task == "closure" else self._check_dag)(result)
        if self._expected not in (None, extendable):
            raise InvalidExtensionError(
                f"the manifest says that the graph has {'an' if self._expected else 'no'} extension"
            )

    def _check_refusal(self, stuck: Array | None) -> None:
        if self._stuck is None:
            raise InvalidExtensionError("it found no extension, but there is one")
        certificate = self._stuck if stuck is None else stuck
        if certificate.tobytes() not in self._certificates:
            check_stuck(self._graph, certificate)
            self._certificates.add(certificate.tobytes())

    def _check_dag(self, dag: PDAG) -> None:
        graph = self._graph
        # With the input's names and skeleton, the marks say all about a DAG.
        alike = dag.vertices == graph.vertices and (
            arrays(dag).pairs is arrays(graph).pairs
            or np.array_equal(arrays(dag).pairs, arrays(graph).pairs)
        )
        if not (alike and arrays(dag).marks.tobytes() in self._dags):
            check(graph, dag)
            if alike:
                self._dags.add(arrays(dag).marks.tobytes())

    def _check_closure(self, closure: PDAG) -> None:
        for name, other in self._closures.items():
            if closure != other.result:
                raise InvalidExtensionError(f"the closure differs from that of {name}")
        if self._stuck is not None:
            raise InvalidExtensionError("it gave a closure, but the graph has no extension")

    def _check_list(self, rows: Array) -> None:
        keys = _keys(rows)
        if repeats := len(keys) - len(set(keys)):
            raise InvalidExtensionError(f"{repeats} of the {len(keys)} DAGs are repeats")
        for i, key in enumerate(keys):
            if key not in self._rows:
                try:
                    check(self._graph, self._graph.oriented(rows[i]))
                except InvalidExtensionError as fault:
                    raise InvalidExtensionError(f"DAG {i + 1}: {fault}") from None
                self._rows.add(key)
        if len(keys) < self._limit:
            for name, others in self._lists.items():
                if missing := len(others.difference(keys)):
                    raise InvalidExtensionError(f"it misses {missing} DAGs that {name} lists")

    @cached_property
    def _stuck(self) -> Array | None:
        return stuck_vertices(self._graph)

    @cached_property
    def _closures(self) -> dict[str, Answer]:
        return {name: self._ask(name) for name in _CLOSURES}

    @cached_property
    def _lists(self) -> dict[str, set[bytes]]:
        return {name: set(_keys(np.asarray(self._ask(name).result))) for name in _ENUMERATORS}

    def _ask(self, name: str) -> Answer:
        trial = Trial(BUILT_IN[name], self._graph, self._limit)
        return trial.answer(trial.calls(1)[0]())


def verdict(answer: Answer) -> bool:
    """Whether the algorithm says that there is an extension."""
    result = answer.result
    return len(result) > 0 if isinstance(result, np.ndarray) else result is not None


def digest(rows: Array) -> str:
    """Names a set of DAGs, in whatever order they were listed."""
    return hashlib.sha256(b"".join(sorted(_keys(rows)))).hexdigest()[:12]


def _keys(rows: Array) -> list[bytes]:
    """Each row as bytes. A last bit is added, since a row may have no columns."""
    packed = np.packbits(np.column_stack((rows, np.ones(len(rows), np.bool_))), axis=1)
    keys: list[bytes] = np.ascontiguousarray(packed).view(f"V{packed.shape[1]}").ravel().tolist()
    return keys
