"""External programs. A script for the shell stands in for C++ and Julia."""

import shutil
import subprocess
from pathlib import Path

import pytest

import pdagbench as pb
from pdagbench.harness import registry
from pdagbench.harness.entrants.entry import Entry
from pdagbench.harness.entrants.program import ProgramError
from pdagbench.harness.runs.run import read_run

PATH = pb.PDAG.from_arrays(3, edges=[(0, 1), (1, 2)])
SQUARE = pb.PDAG.from_arrays(4, edges=[(0, 1), (1, 2), (2, 3), (0, 3)])
FORCED = pb.PDAG.from_arrays(3, arcs=[(0, 1)], edges=[(1, 2)])
SCRIPT = """#!/bin/sh
{greeting}
echo ready
while read request first arcs edges; do
    if [ $request = run ]; then {answer}; continue; fi
    n=$first
    for _ in $(seq $((arcs + edges))); do read _; done
    echo ready
done
"""


def script(folder, answer, greeting=""):
    path = folder / "program"
    path.write_text(SCRIPT.format(answer=answer, greeting=greeting))
    path.chmod(0o755)
    return path


def says(*lines):
    return "sleep 0.002; printf '%s\\n' " + " ".join(f"'{line}'" for line in lines)


@pytest.fixture
def start():
    started = []

    def load(path, **parameters):
        started.append(registry.load(Entry(str(path), parameters=parameters)))
        return started[-1]

    yield load
    for algorithm in started:
        algorithm.run.stop()


@pytest.mark.parametrize(
    ("task", "graph", "lines", "status", "detail"),
    [
        ("extend", PATH, ["answer 0.002 1", "<>"], "ok", ""),
        ("extend", SQUARE, ["answer 2e-3 0"], "ok", ""),
        ("closure", FORCED, ["answer 0.002 1", ">"], "ok", ""),
        ("closure", PATH, ["answer 0.002 1", "--"], "ok", ""),
        ("enumerate", PATH, ["answer 0.002 3", ">>", "<>", "<<"], "ok", ""),
        ("enumerate", PATH, ["answer 0.002 2", ">>", "<>"], "wrong", "misses 1"),
        ("extend", PATH, ["answer 0.002 1", "><"], "wrong", "new v-structure"),
        ("extend", PATH, ["answer 0.002 0"], "wrong", "but there is one"),
        ("extend", PATH, ["answer 0.002 1", ">"], "wrong", "is not 2 of the characters"),
        ("extend", PATH, ["answer 0.002 1", ">é"], "wrong", "is not 2 of the characters"),
        ("extend", PATH, ["answer 1000 1", ">>"], "wrong", "reported 1e+03 s"),
        ("extend", PATH, ["answer 0 1", ">>"], "wrong", "no time"),
        ("extend", PATH, ["answer nan 1", ">>"], "crash", "printed 'answer nan 1'"),
        ("extend", PATH, ["answer -1 1", ">>"], "crash", "printed 'answer -1 1'"),
        ("extend", PATH, ["debug", "answer 0.002 1", ">>"], "crash", "printed 'debug'"),
        ("extend", PATH, ["answer 0.002 1", ">>", "more"], "crash", "printed 'more'"),
        ("extend", PATH, ["answer 0.002 2", ">>", "<<"], "crash", "announced 2 lines"),
    ],
)
def test_an_answer_is_judged(tmp_path, start, measure, task, graph, lines, status, detail):
    program = start(script(tmp_path, says(*lines), f"echo task {task}"))
    row = measure(program, graph, limit=1000 if task == "enumerate" else 1)
    assert row.status == status and detail in row.detail


def test_its_own_time_steps_and_parameters_count(tmp_path, start, measure):
    path = script(tmp_path, says("answer 0.0015 1 42", ">>"), 'echo label "$*"; echo accepts cpdag')
    program = start(path, k=2, order="by degree", lazy=True)
    assert (program.label, program.accepts) == ("--k=2 --order=by degree --lazy=true", "cpdag")
    row = measure(program, PATH)
    assert row.steps == 42 and row.prepare_s > 0
    assert len(row.times_s) == 5 and max(row.times_s) <= 0.0015


def test_garbage_at_the_start_is_named(tmp_path, start):
    with pytest.raises(ProgramError, match="printed 'Welcome'"):
        start(script(tmp_path, ":", "echo Welcome"))


def test_faults_become_rows_and_a_new_program_drops_them(lab):
    lab.paths(4)
    answer = "case $n in 4) sleep 60;; 5) kill -SEGV $$;; 6) yes | tr -d '\\n';; esac; "
    path = script(lab.folder, answer + says("answer 0.002 1", ">>"), "echo uses table")
    (lab.folder / "table").write_text("1")
    assert lab.bench(f"--algorithm={path}", "--timeout=1").exit_code == 0
    assert [(row.status, row.detail[:22]) for row in lab.rows] == [
        ("ok", ""),
        ("timeout", "no answer within 1 s"),
        ("crash", "SIGSEGV (Segmentation "),
        ("crash", "it printed 'yyyyyyyyyy"),
    ]
    assert read_run(lab.out).about.algorithms["./program"].origin == "program"
    (lab.folder / "table").write_text("2")
    assert (
        "Dropping 4 rows" in lab.bench(f"--algorithm={path}", "--timeout=1", "--shard=1/99").stderr
    )


@pytest.mark.skipif(not shutil.which("c++"), reason="needs a compiler")
def test_the_example_in_cpp_is_right(tmp_path, start, measure):
    source = Path(__file__).parents[3] / "examples/extender.cpp"
    subprocess.run(["c++", "-std=c++17", "-o", tmp_path / "extender", source], check=True)
    program = start(tmp_path / "extender")
    graphs = PATH, SQUARE, FORCED, pb.PDAG.from_arrays(2), pb.PDAG.from_arrays(0)
    assert [measure(program, graph, limit=1).status for graph in graphs] == ["ok"] * 5
