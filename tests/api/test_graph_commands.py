import json
import os
import re
import signal
import subprocess
import sys
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

import pdagbench as pb
from pdagbench.cli import main
from pdagbench.datasets import formats

CHAIN = pb.PDAG.from_edges([("a", "b")], [("b", "c")], "abcd")
EXTENDED = pb.PDAG.from_edges([("a", "b"), ("b", "c")], vertices="abcd")
PATH = pb.PDAG.from_edges(edges=[(1, 2), (2, 3)])
CYCLE = pb.PDAG.from_edges([("a", "b"), ("b", "c"), ("c", "a"), ("c", "d")])
COMMAND = [sys.executable, "-m", "pdagbench"]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pb.write(CHAIN, "chain.csv")
    pb.write(EXTENDED, "dag.csv")
    pb.write(PATH, "path.txt")
    pb.write(CYCLE, "cycle.csv")


def run(line, code=0):
    result = CliRunner().invoke(main, line, catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result


def test_the_help_lists_every_format():
    assert set(formats.READABLE) <= set(
        re.split(r"[\s,.]+", re.sub(r"-\n\s+", "-", run("extend --help").stdout))
    )


def test_extend_keeps_the_format_unless_told_otherwise():
    assert run("extend chain.csv --algorithm dt").stdout == "from,to\na,b\nb,c\nd,\n"
    assert run("extend chain.csv --to tetrad").stdout.endswith("2. b --> c\n")
    run("extend chain.csv -o out.json")
    assert pb.read("out.json") == EXTENDED


def test_a_matrix_keeps_its_convention_through_extend_and_check():
    run("convert chain.csv --to pcalg -o m.csv")
    assert "pcalg" in run("extend m.csv", 2).stderr
    run("extend m.csv --format pcalg -o out.csv")
    assert pb.read("out.csv", "pcalg") == EXTENDED
    run("check m.csv out.csv --format pcalg")
    run("check m.csv dag.csv --format pcalg")


def test_a_no_is_explained_and_writes_nothing():
    result = run("extend cycle.csv -o dag.csv", 1)
    assert "directed cycle" in result.stderr
    assert "pdagbench repair" in result.stderr
    assert pb.read("dag.csv") == EXTENDED


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("extend bad.txt", "bad.txt:3: '2 2' is a self-loop"),
        ("extend absent.csv", "absent.csv"),
        ("extend chain.csv --algorithm best", "best"),
        ("extend chain.csv --algorithm ts", "ts"),
        ("extend chain.csv --format doc", "unknown format 'doc'"),
        ("extend chain.csv --to csv -o g.png", "does not go with the picture"),
        ("convert chain.csv --to thesis", "--renumber"),
    ],
)
def test_bad_input_is_one_line_and_exit_2(line, message):
    Path("bad.txt").write_text("2 1\n\n2 2\n")
    assert message in run(line, 2).stderr.splitlines()[-1]


def test_check_names_the_fault():
    Path("other.csv").write_text("from,to\na,b\nc,b\n")
    assert "new v-structure" in run("check chain.csv other.csv", 1).stderr
    Path("other.csv").write_text("from,to\na,b\n")
    assert "is missing" in run("check chain.csv other.csv", 1).stderr


def test_check_takes_a_dag_as_other_tools_write_it():
    Path("other.csv").write_text("from,to\nb,c\na,b\n")
    assert run("check chain.csv other.csv").stdout == "a consistent extension\n"
    Path("other.csv").write_text('"from","to"\n"1","2"\n"2","3"\n')
    assert run("check path.txt other.csv").stdout == "a consistent extension\n"


def test_convert_renumbers_only_on_request():
    assert run("convert path.txt").stdout == "from,to\n1,2\n2,1\n2,3\n3,2\n"
    assert run("convert dag.csv --to thesis --renumber").stdout == "4 2\n\n1 2\n2 3\n"
    run("convert path.txt --to ges --renumber -o m.npy")
    assert pb.read("m.npy", "ges").edges == [(0, 1), (1, 2)]


def test_a_file_that_may_list_undirected_edges_once_needs_its_format():
    Path("undirected").mkdir()
    Path("undirected/g.txt").write_text("3 2\n\n1 2\n3 2\n")
    assert "thesis-undirected" in run("extend undirected/g.txt", 2).stderr
    assert pb.read("undirected/g.txt", "thesis").n_arcs == 2
    pb.write(PATH, "undirected/both-ways.txt")
    assert pb.read("undirected/both-ways.txt") == PATH
    run("extend undirected/g.txt --format thesis-undirected -o out.txt")
    pb.check(PATH, pb.read("out.txt"))


@pytest.mark.parametrize("ending", [signal.SIGPIPE, signal.SIGINT])
def test_an_endless_listing_ends_quietly(ending):
    pb.write(pb.PDAG.from_edges(edges=combinations(range(30), 2)), "complete.csv")
    with subprocess.Popen(
        [*COMMAND, "enumerate", "complete.csv"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        try:
            assert len(json.loads(process.stdout.readline())) == 435
            if ending == signal.SIGPIPE:
                process.stdout.close()
            else:
                process.send_signal(ending)
            assert process.wait(60) == -ending
            assert all(b"Compiling" in line for line in process.stderr)
        finally:
            process.kill()


def test_extend_reads_a_pipe_and_loads_no_heavy_library():
    done = subprocess.run(
        [*COMMAND, "extend", "-"],
        input=formats.dumps(CHAIN, "csv"),
        env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"},
        capture_output=True,
        text=True,
    )
    assert done.stdout == formats.dumps(EXTENDED, "csv")
    loaded = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert loaded & {"numba", "pandas", "networkx", "matplotlib"} <= {"numba"}


def test_the_commands_need_nothing_that_windows_lacks(monkeypatch):
    monkeypatch.delattr(signal, "SIGPIPE")
    result = CliRunner().invoke(main, "extend -", formats.dumps(CHAIN, "dot"))
    assert result.stdout == formats.dumps(EXTENDED, "dot")


def test_conflicts_are_counted():
    Path("pc.txt").write_text(formats.dumps(CHAIN, "tetrad").replace("---", "<->"))
    assert "--conflicts" in run("extend pc.txt", 2).stderr
    result = run("extend pc.txt --conflicts undirected --to csv")
    assert result.stdout == formats.dumps(EXTENDED, "csv")
    assert "read 1 conflict edge as undirected" in result.stderr


def test_any_written_graph_can_be_a_picture():
    run("convert chain.csv -o g.svg")
    pb.write(CHAIN, "h.svg")
    assert Path("g.svg").read_text() == Path("h.svg").read_text()
    assert run("convert chain.csv --to png").stdout_bytes.startswith(b"\x89PNG")
    assert "seems to be a picture" in run("extend g.svg", 2).stderr


def test_pictures_highlight_the_answer_and_keep_names_as_text():
    names = ["$x^{$", "<b>&", "c"]
    pb.write(pb.PDAG.from_edges([names[:2]], [names[1:]]), "odd.csv")
    run("extend odd.csv -o dag.svg")
    assert set(names) <= {element.text for element in ElementTree.parse("dag.svg").iter()}
    # An arrow is a line and a head, and the legend has one more line.
    assert Path("dag.svg").read_text().count("stroke: #0072b2") == 2 + 1
    run("extend cycle.csv -o witness.svg", 1)
    assert Path("witness.svg").read_text().count("stroke: #d55e00") == 3 + 3 * 2 + 1
    run("extend chain.csv -o dag.png")
    assert Path("dag.png").read_bytes().startswith(b"\x89PNG")


def test_of_a_large_graph_only_a_witness_is_drawn():
    tail = [(f"v{k}", f"v{k + 1}") for k in range(200)]
    pb.write(pb.PDAG.from_edges(tail), "large.csv")
    assert "limited to 100 vertices" in run("extend large.csv -o g.svg", 2).stderr
    pb.write(pb.PDAG.from_edges([*tail, *CYCLE.arcs]), "large.csv")
    run("extend large.csv -o g.svg", 1)
    assert "3 of 205 vertices" in Path("g.svg").read_text()
