from dataclasses import replace
from itertools import combinations, count

import numpy as np
import pytest

import pdagbench as pb
from pdagbench.harness.entrants.registry import BUILT_IN, Algorithm, Answer
from pdagbench.harness.execution.cell import Cells
from pdagbench.harness.execution.deadline import Deadline
from pdagbench.harness.tasks.judging import Judge

PATH = pb.PDAG.from_arrays(3, edges=[(0, 1), (1, 2)])
SQUARE = pb.PDAG.from_arrays(4, edges=[(0, 1), (1, 2), (2, 3), (0, 3)])
FORCED = pb.PDAG.from_arrays(3, arcs=[(0, 1)], edges=[(1, 2)])
CHAIN, COLLIDER = PATH.oriented([True, True]), PATH.oriented([True, False])
ALL = np.array([[True, True], [False, True], [False, False]])


def complete(n):
    return pb.PDAG.from_arrays(n, edges=list(combinations(range(n), 2)))


@pytest.fixture
def measure(instance):
    def run(algorithm, graph, **described):
        cells = Cells(instance(**described), graph, Deadline(60), set())
        return cells.measure(algorithm).row

    return run


@pytest.mark.parametrize(
    ("task", "graph", "answer", "fault"),
    [
        ("extend", PATH, Answer(COLLIDER), "new v-structure"),
        ("extend", PATH, Answer(PATH), "still undirected"),
        ("extend", PATH, Answer(None), "but there is one"),
        ("extend", SQUARE, Answer(None, np.array([0, 1])), "potential sink"),
        ("closure", FORCED, Answer(FORCED), "differs"),
        ("closure", PATH, Answer(CHAIN), "differs"),
        ("closure", SQUARE, Answer(SQUARE), "differs"),
        ("enumerate", PATH, Answer(ALL[:2]), "misses 1"),
        ("enumerate", PATH, Answer(ALL[[0, 1, 2, 0]]), "repeats"),
        ("enumerate", PATH, Answer(np.vstack((ALL, [True, False]))), "DAG 4: new v-structure"),
        ("enumerate", PATH, Answer(ALL[:0]), "but there is one"),
    ],
)
def test_each_way_of_being_wrong_is_named(task, graph, answer, fault):
    with pytest.raises(pb.InvalidExtensionError, match=fault):
        Judge(graph).check(task, answer)


def test_a_dag_does_not_pass_for_having_the_marks_of_a_checked_one():
    judge = Judge(PATH)
    judge.check("extend", Answer(CHAIN))
    with pytest.raises(pb.InvalidExtensionError, match="missing"):
        judge.check("extend", Answer(pb.PDAG.from_arrays(3, arcs=[(0, 1), (0, 2)])))


@pytest.mark.parametrize(("graph", "extendable"), [(PATH, True), (SQUARE, False)])
@pytest.mark.parametrize("name", ["auto", "dt", "closure-rules", "enum-meek"])
def test_a_right_answer_passes_unless_the_manifest_disagrees(measure, name, graph, extendable):
    row = measure(BUILT_IN[name], graph, extendable=extendable)
    assert (row.status, row.extendable, len(row.times_s)) == ("ok", extendable, 5)
    assert row.median_s == sorted(row.times_s)[2]
    assert row.steps == measure(BUILT_IN[name], graph).steps > 0
    row = measure(BUILT_IN[name], graph, extendable=not extendable)
    assert (row.status, row.times_s) == ("wrong", ())
    assert "manifest" in row.detail


def test_enumerators_agree_on_a_whole_class_and_stop_at_the_limit(measure):
    rows = [measure(BUILT_IN[f"enum-{name}"], complete(4)) for name in ("auto", "meek", "source")]
    assert {(row.status, row.dags, row.digest) for row in rows} == {("ok", 24, rows[0].digest)}
    assert all(row.first_s and row.mean_delay_s and row.worst_delay_s for row in rows)
    assert rows[0].digest not in ("", measure(BUILT_IN["enum-auto"], PATH).digest)
    capped = measure(BUILT_IN["enum-auto"], complete(7))
    assert (capped.status, capped.dags, capped.digest) == ("ok", 1000, "")


def test_a_list_that_comes_at_once_has_the_digest_of_a_lazy_one(measure):
    eager = Algorithm("e", "enumerate", "", lambda g: ALL.copy, lambda g, rows: Answer(rows))
    row = measure(eager, PATH)
    assert (row.dags, row.first_s) == (3, row.median_s)
    assert row.digest == measure(BUILT_IN["enum-auto"], PATH).digest


def test_a_call_that_uses_up_its_input_gets_a_new_one(measure):
    taking = Algorithm("t", "extend", "", lambda g: [CHAIN].pop, lambda g, dag: Answer(dag))
    assert measure(taking, PATH).detail.startswith("IndexError")
    assert measure(replace(taking, consumes=True), PATH).status == "ok"


@pytest.mark.parametrize("position", range(5))
def test_the_answer_of_every_measurement_is_checked(measure, position):
    turns = count()

    def convert(graph, _):
        return Answer(COLLIDER if next(turns) == position else CHAIN)

    assert measure(Algorithm("f", "extend", "", lambda g: int, convert), PATH).status == "wrong"
