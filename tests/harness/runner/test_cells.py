import runpy
import sys
from dataclasses import replace
from itertools import combinations, count
from pathlib import Path

import numpy as np
import pytest

import pdagbench as pb
from pdagbench.algorithms.errors import InputError
from pdagbench.harness.entrants.algorithm import Refusal
from pdagbench.harness.kinds import TaskName
from pdagbench.harness.registry import BUILT_IN
from pdagbench.harness.tasks import TASKS

PATH = pb.PDAG.from_arrays(3, edges=[(0, 1), (1, 2)])
SQUARE = pb.PDAG.from_arrays(4, edges=[(0, 1), (1, 2), (2, 3), (0, 3)])
FORCED = pb.PDAG.from_arrays(3, arcs=[(0, 1)], edges=[(1, 2)])
CHAIN, COLLIDER = PATH.oriented([True, True]), PATH.oriented([True, False])
ALL = np.array([[True, True], [False, True], [False, False]])


def complete(n):
    return pb.PDAG.from_arrays(n, edges=list(combinations(range(n), 2)))


def test_each_task_has_its_file():
    assert list(TASKS) == list(TaskName)
    assert all(task.ours in task.built_in for task in TASKS.values())


@pytest.mark.parametrize(
    ("task", "graph", "result", "fault"),
    [
        ("extend", PATH, COLLIDER, "new v-structure"),
        ("extend", PATH, PATH, "still undirected"),
        ("extend", PATH, Refusal(), "but there is one"),
        ("extend", PATH, None, "expected a PDAG"),
        ("extend", PATH, ALL, "expected a PDAG"),
        ("extend", SQUARE, Refusal(np.array([0, 1])), "potential sink"),
        ("closure", FORCED, FORCED, "differs"),
        ("closure", PATH, CHAIN, "differs"),
        ("closure", SQUARE, SQUARE, "no extension"),
        ("enumerate", PATH, ALL[:2], "misses 1"),
        ("enumerate", PATH, ALL[[0, 1, 2, 0]], "repeats (each yielded array must be new)"),
        ("enumerate", PATH, np.vstack((ALL, [True, False])), "DAG 4: new v-structure"),
        ("enumerate", PATH, ALL[:0], "but there is one"),
        ("enumerate", PATH, ALL[:, :1], "bools for 2 edges"),
        ("enumerate", PATH, CHAIN, "expected DAGs"),
        ("enumerate", FORCED, [pb.PDAG.from_arrays(3, [(1, 0), (1, 2)])], "reversed"),
    ],
)
def test_each_way_of_being_wrong_is_named(measure, task, graph, result, fault):
    row = measure(pb.Algorithm(lambda graph: result, task=task), graph)
    assert (row.status, row.times_s) == ("wrong", ())
    assert fault in row.detail


def test_a_dag_does_not_pass_for_having_the_marks_of_a_checked_one():
    referee = TASKS["extend"].referee(PATH)
    assert referee.verdict(CHAIN)
    with pytest.raises(pb.InvalidExtensionError, match="missing"):
        referee.verdict(pb.PDAG.from_arrays(3, arcs=[(0, 1), (0, 2)]))


@pytest.mark.parametrize(("graph", "extendable"), [(PATH, True), (SQUARE, False)])
@pytest.mark.parametrize("name", ["auto", "dt", "closure-rules", "enum-meek"])
def test_a_right_answer_passes_unless_the_manifest_disagrees(measure, name, graph, extendable):
    row = measure(BUILT_IN[name], graph, extendable)
    assert (row.status, row.extendable, len(row.times_s)) == ("ok", extendable, 5)
    assert row.median_s == sorted(row.times_s)[2]
    assert row.steps == measure(BUILT_IN[name], graph).steps > 0
    row = measure(BUILT_IN[name], graph, not extendable)
    assert (row.status, row.times_s) == ("wrong", ())
    assert "manifest" in row.detail


ENUMERATORS = [
    *(BUILT_IN[f"enum-{name}"] for name in ("auto", "meek", "source")),
    pb.Algorithm(pb.extensions, task="enumerate"),
    pb.Algorithm(pb.extension_batches, task="enumerate", parameters={"size": 10}),
]


def test_enumerators_agree_on_a_whole_class_and_stop_at_the_limit(measure):
    facts = [measure(algorithm, complete(4)).facts for algorithm in ENUMERATORS]
    assert {(f["dags"], f["digest"]) for f in facts} == {(24, facts[0]["digest"])}
    assert all(f["first_s"] and f["mean_delay_s"] and f["worst_delay_s"] for f in facts)
    assert facts[0]["digest"] != measure(BUILT_IN["enum-auto"], PATH).facts["digest"]
    for algorithm in ENUMERATORS:
        capped = measure(algorithm, complete(5), limit=30)
        assert (capped.facts["dags"], capped.facts.get("digest")) == (30, None)


def test_a_list_that_comes_at_once_has_the_digest_of_a_lazy_one(measure):
    row = measure(BUILT_IN["enum-auto-arcs"], PATH)
    assert (row.facts["dags"], row.facts["first_s"]) == (3, row.median_s)
    assert row.facts["digest"] == measure(BUILT_IN["enum-auto"], PATH).facts["digest"]


def test_a_call_that_uses_up_its_input_gets_a_new_one(measure):
    taking = pb.Algorithm(list.pop, prepare=lambda graph: [CHAIN])
    assert measure(taking, PATH).detail.startswith("IndexError")
    row = measure(replace(taking, consumes=True), PATH)
    assert row.status == "ok" and row.prepare_s > 0


@pytest.mark.parametrize("position", range(5))
def test_the_answer_of_every_measurement_is_checked(measure, position):
    turns = count()
    fickle = pb.Algorithm(id, finish=lambda *_: COLLIDER if next(turns) == position else CHAIN)
    assert measure(fickle, PATH).status == "wrong"


@pytest.mark.parametrize("steps", [-1, 1.5, "many", 2**63])
def test_steps_must_be_a_count(measure, steps):
    assert "no count" in measure(pb.Algorithm(pb.extend, steps=lambda _: steps), PATH).detail


@pytest.mark.parametrize("field", [{"task": "sort"}, {"accepts": "trees"}, {"prepare": 1}])
def test_a_mistake_in_the_record_is_named(field):
    with pytest.raises(InputError, match=next(iter(field))):
        pb.Algorithm(pb.extend, **field)


def test_the_arrays_cannot_be_written(measure):
    writing = pb.Algorithm(lambda arrays: arrays.marks.fill(1), prepare=pb.Algorithm.arrays)
    assert "read-only" in measure(writing, PATH).detail
    assert PATH.edges == [(0, 1), (1, 2)] and pb.extend(PATH).n_edges == 0


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells a peak")
@pytest.mark.parametrize("pieces", [1, 600])
def test_the_peak_is_what_one_call_adds(measure, pieces):
    def run(graph):
        return [b"x" * (40_000_000 // pieces) for _ in range(pieces)] and CHAIN

    for _ in range(2):  # the second finds a heap that the first has grown
        assert measure(pb.Algorithm(run), PATH).peak_bytes == pytest.approx(40e6, rel=0.15)
    assert measure(pb.Algorithm(lambda graph: CHAIN), PATH).peak_bytes < 1e6


def test_the_examples_are_right(measure):
    examples = runpy.run_path(Path(__file__).parents[3] / "examples/prepared.py")
    row = measure(examples["search"], complete(5))
    assert (row.status, row.steps) == ("ok", 20)
    assert measure(examples["brute_force"], PATH).facts["dags"] == 3
