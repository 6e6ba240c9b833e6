import json
import math
import sys
from itertools import combinations
from pathlib import Path

import pytest
from click.testing import CliRunner

import pdagbench as pb
from pdagbench.cli import main
from pdagbench.datasets.answers import digits

PATH = pb.PDAG.from_edges(edges=[(1, 2), (2, 3), (3, 4)])
CLASH = pb.PDAG.from_edges([("a", "b"), ("d", "c")], [("b", "c")])


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pb.write(PATH, "path.csv")
    pb.write(CLASH, "clash.csv")


def run(line, code=0):
    result = CliRunner().invoke(main, line, catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result


def written(line):
    run(f"{line} -o out.csv")
    return pb.read("out.csv")


def dags(line):
    return [sorted(json.loads(dag)) for dag in run(line).stdout.splitlines()]


@pytest.mark.parametrize(
    "options", ["--require 2 3", "--forbid 3 2", "--tier 1,2 --tier 3,4", "--knowledge k.txt"]
)
def test_the_commands_share_their_knowledge(options):
    Path("k.txt").write_text("/knowledge\naddtemporal\n1 2\n2 3\n")
    assert written(f"meek path.csv {options}").arcs == [(2, 3), (3, 4)]
    assert run(f"count path.csv {options}").stdout == "2\n"
    assert run(f"shares path.csv {options}").stdout == "from,to,share\n1,2,0.5\n2,3,1.0\n3,4,1.0\n"
    listed, drawn = dags(f"enumerate path.csv {options}"), "sample path.csv -n 30 --seed 1"
    assert set(map(str, dags(f"{drawn} {options}"))) == set(map(str, listed))
    assert sorted(map(list, written(f"repair path.csv {options}").arcs)) in listed


def test_a_conflict_is_a_negative_answer_that_cites_its_lines():
    Path("k.txt").write_text("requiredirect\n3 4\n1 2\n")
    result = run("count path.csv --knowledge k.txt --forbid 2 3", 1)
    assert result.stdout == "0\n"
    assert "1 -> 2 is required and 2 -> 3 is forbidden" in result.stderr
    assert result.stderr.endswith("(see k.txt, line 3)\n")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("meek path.csv --require 1 5", "'5' is not a vertex"),
        ("count path.csv --tier 1,2 --tier 2", "two tiers"),
        ("shares path.csv --knowledge absent.txt", "absent.txt"),
        ("cpdag path.csv --target 9", "'9' is not a vertex"),
        ("cpdag path.csv --target 1", "leaves open"),
        ("enumerate path.csv --count --algorithm best", "best"),
    ],
)
def test_bad_input(line, message):
    assert message in run(line, 2).stderr


@pytest.mark.parametrize("command", ["meek", "cpdag", "enumerate", "count", "sample", "shares"])
def test_no_extension(command):
    assert "no consistent extension" in run(f"{command} clash.csv", 1).stderr


def test_cpdag():
    pb.write(PATH.oriented([True] * 3), "dag.csv")
    assert written("cpdag dag.csv") == written("cpdag path.csv") == PATH
    assert written("cpdag dag.csv --target 3,4").arcs == [(2, 3), (3, 4)]


def test_enumerate_and_sample():
    assert len(set(map(str, dags("enumerate path.csv")))) == 4
    assert run("enumerate path.csv --limit 2 --to tetrad").stdout.count("Graph Nodes:") == 2
    assert run("enumerate path.csv --count --limit 2").stdout == "2\n"
    assert run("enumerate clash.csv --count", 1).stdout == "0\n"
    assert run("enumerate path.csv --require 1 2").stdout == "[[1,2],[2,3],[3,4]]\n"
    drawn = [sorted(map(list, dag.arcs)) for dag in pb.sample(PATH, 9, seed=5)]
    assert dags("sample path.csv -n 9 --seed 5") == drawn


def test_a_count_is_printed_whole():
    pb.write(pb.PDAG.from_edges(edges=combinations(range(30), 2)), "complete.csv")
    assert run("enumerate complete.csv --count").stdout == f"{math.factorial(30)}\n"
    n = 2 * sys.get_int_max_str_digits()
    assert (digits(0), digits(10**n - 1), digits(10**n)) == ("0", "9" * n, "1" + "0" * n)


def test_repair_lists_and_draws_its_changes():
    options = "clash.csv --require b c --forbid a b --require d c"
    assert run(f"repair {options}").stderr.splitlines()[-3:] == [
        "reversed a -> b to b -> a",
        "new v-structure b -> c <- d",
        "2 faults, the fewest possible",
    ]
    run(f"repair {options} --changes changes.csv -o picture.svg")
    assert Path("changes.csv").read_text().splitlines()[1:] == [
        "reversed arc,a,b,",
        "new v-structure,b,c,d",
    ]
    # An arrow is a line and a head, the collider has a box, and the legend one more line.
    picture = Path("picture.svg").read_text()
    assert [picture.count(f"stroke: {colour}") for colour in ("#d55e00", "#0072b2")] == [3, 6]
