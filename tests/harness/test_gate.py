import json
import shutil
import subprocess
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

import pdagbench as pb
from pdagbench.cli import main
from pdagbench.datasets.manifest import Instance
from pdagbench.harness.entrants.registry import BUILT_IN
from pdagbench.harness.gate import times as gate_times
from pdagbench.harness.gate import verdict as gate
from pdagbench.harness.gate.base import BASELINE, NoBaseError, find_base, packages
from pdagbench.harness.gate.steps import judge_steps, read_baseline, write_baseline
from pdagbench.harness.gate.times import Pairs, Request, SideError, settle
from pdagbench.harness.runs.rows import Row

PACKAGES = packages(Path(__file__).resolve().parents[2])
needs_git = pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")


def git(folder, *words):
    who = ("-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=no")
    return subprocess.check_output(["git", *who, *words], cwd=folder, text=True).strip()


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def commit(folder, files):
    write(folder, files)
    git(folder, "init", "--quiet")
    git(folder, "add", "--force", *files)
    git(folder, "commit", "--quiet", "--message", "Change")
    return git(folder, "rev-parse", "HEAD")


def project(folders):
    lines = (f'"{name}" = {json.dumps(str(folder))}' for name, folder in folders.items())
    return {"pyproject.toml": "\n".join(("[tool.setuptools.package-dir]", *lines))}


# Step counts

GRAPH = Instance("g", "directed", "f", 2, 1, 0, True, "ab" * 32, frozenset(), "g.txt")
DT, TS = Row("g", "dt", "ok", steps=10), Row("g", "ts", "ok", steps=3)


@pytest.mark.parametrize(
    ("rows", "verdicts"),
    [
        ([TS, DT], []),
        ([DT._replace(steps=11), TS], ["more steps"]),
        ([DT._replace(steps=9), TS], ["fewer steps"]),
        ([DT], ["missing"]),
        ([DT, TS, Row("g", "new", "ok", steps=1)], ["added"]),
        ([DT, Row("g", "ts", "wrong")], ["wrong"]),
    ],
)
def test_every_difference_from_the_baseline_fails(tmp_path, rows, verdicts):
    write_baseline(tmp_path / "b.csv", [DT, TS], [GRAPH], "code")
    findings = judge_steps(read_baseline(tmp_path / "b.csv"), rows, [GRAPH])
    assert [(found.verdict, found.fails) for found in findings] == [(v, True) for v in verdicts]


def test_accepting_other_code_changes_the_baseline_by_one_line(tmp_path):
    for code in "ab":
        write_baseline(tmp_path / code, [DT, TS], [GRAPH], code)
    first, second = (set((tmp_path / code).read_text().splitlines()) for code in "ab")
    assert len(first - second) == 1


def test_a_merge_conflict_in_the_baseline_is_named(tmp_path):
    write_baseline(tmp_path / "b.csv", [DT], [GRAPH], "code")
    with (tmp_path / "b.csv").open("a") as file:
        file.write("=======\n")
    with pytest.raises(pb.GraphError, match=r"b\.csv:3: not a baseline"):
        read_baseline(tmp_path / "b.csv")


# The decision, on simulated processes


def simulate(seed, factor):
    """Each pair of processes biases each algorithm, and each cell has its own noise."""
    rng, asked = np.random.default_rng(seed), []
    requests = {(g, a): Request(g, a, 1, 1) for g in "abcdef" for a in ("dt", "ts", "wbl")}

    def measure(cells, rounds):
        asked.append({algorithm for _, algorithm in cells})
        bias = {algorithm: rng.lognormal(0, 0.03) for algorithm in sorted(asked[-1])}
        return {
            cell: (1.0, factor(*cell, len(asked)) * bias[cell[1]] * rng.lognormal(0, 0.03))
            for cell in cells
        }

    findings = settle(requests, measure)
    return {(found.algorithm, found.instance) for found in findings if found.fails}, asked


def test_noise_raises_no_alarm():
    assert not any(simulate(seed, lambda *_: 1)[0] for seed in range(100))


def test_a_slowdown_fails_after_it_is_measured_again():
    for seed in range(20):
        failed, asked = simulate(seed, lambda _, a, pair: 1.25 if a == "ts" else 1)
        assert {algorithm for algorithm, _ in failed} == {"ts"}
        assert sum("ts" in algorithms for algorithms in asked) > gate_times.LEAST_PAIRS


def test_a_slowdown_on_one_instance_fails():
    assert simulate(0, lambda g, a, _: 1.4 if (g, a) == ("c", "dt") else 1)[0] == {("dt", "c")}


def test_one_unlucky_pair_is_cleared():
    failed, asked = simulate(0, lambda _, a, pair: 3 if (a, pair) == ("dt", 1) else 1)
    assert not failed
    assert "dt" in asked[1]


def test_endless_noise_ends_without_an_alarm():
    failed, asked = simulate(0, lambda _, a, pair: (4, 0.5)[pair % 2] if a == "dt" else 1)
    assert not failed
    assert len(asked) == 1 + gate_times.MOST_PAIRS


# The base revision


@pytest.fixture
def repository(tmp_path):
    root = tmp_path / "repository"
    files = project({"kernels": "kernels", "tools": "tools"})
    commit(root, files | {"kernels/a.py": "1", "tools/b.py": ""})
    commit(root, {"tools/gate/worker.py": "", BASELINE: "first"})
    commit(root, {"kernels/a.py": "2"})
    return root


@needs_git
def test_the_base_is_the_last_change_of_the_baseline(repository):
    base = find_base(repository, None)
    assert base.commit == git(repository, "rev-parse", "HEAD~")
    assert (base.packages["kernels"] / "a.py").read_text() == "1"
    assert base.packages["tools"] == repository / "tools"
    assert find_base(repository, "HEAD").packages == packages(repository)


@needs_git
@pytest.mark.parametrize(
    ("ref", "cause"),
    [("HEAD~2", "no regression gate"), ("nil", "no commit"), ("--all", "no commit")],
)
def test_a_ref_that_is_no_base(repository, ref, cause):
    with pytest.raises(NoBaseError, match=cause):
        find_base(repository, ref)


@needs_git
def test_an_uncommitted_baseline_has_no_base(repository):
    write(repository, {BASELINE: "second"})
    with pytest.raises(NoBaseError, match="not committed"):
        find_base(repository, None)


@needs_git
def test_a_shallow_clone_is_not_compared_with_itself(repository, tmp_path):
    git(tmp_path, "clone", "--quiet", "--depth=1", repository.as_uri(), "shallow")
    with pytest.raises(NoBaseError, match="too shallow"):
        find_base(tmp_path / "shallow", None)


@needs_git
def test_a_copy_inside_another_repository_has_no_base(repository):
    with pytest.raises(NoBaseError, match="not the top"):
        find_base(repository / "tools", None)


def test_no_git_no_base(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(NoBaseError, match="git is not installed"):
        find_base(tmp_path, None)


# Real processes


def edited(tmp_path, file, addition):
    folder = shutil.copytree(PACKAGES["pdagbench.harness"], tmp_path / "harness")
    with (folder / file).open("a") as source:
        source.write(addition)
    return PACKAGES | {"pdagbench.harness": folder}


def measure_once(tmp_path, base):
    pb.write(pb.PDAG.from_edges(arcs=[(1, 2)]), tmp_path / "g.txt", "thesis")
    requests = {("g", a): Request(str(tmp_path / "g.txt"), a, 1, 2) for a in ("ts", "unknown")}
    with closing(Pairs(base, PACKAGES, ["ts"])) as pairs:
        return pairs.measure(requests, 2)


def test_each_side_runs_its_own_code(tmp_path):
    base = edited(tmp_path, "timing.py", "sample = lambda calls: Sample(1e6, 1, None)\n")
    [(cell, (before, after))] = measure_once(tmp_path, base).items()
    assert (cell, before) == (("g", "ts"), 1e6)
    assert after != before


def test_a_side_that_dies_is_named(tmp_path):
    base = edited(tmp_path, "timing.py", "raise SystemExit(7)\n")
    with pytest.raises(SideError, match="code 7") as caught:
        measure_once(tmp_path, base)
    assert caught.value.packages is base


def regress(*options):
    return CliRunner().invoke(main, ["regress", *options], catch_exceptions=False)


@needs_git
def test_the_life_of_a_baseline(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(gate, "BUILT_IN", {"ts": BUILT_IN["ts"]})
    # No verdict may depend on this machine's times.
    monkeypatch.setattr(gate_times, "TOLERANCE", gate_times.Tolerance(1e9, 1e9))
    monkeypatch.setattr(gate_times, "SUSPICIOUS", gate_times.TOLERANCE)
    assert "not the top of a pdagbench checkout" in regress().stderr
    commit(tmp_path, project(PACKAGES))
    assert "make baseline" in regress().stderr

    assert regress("--accept").exit_code == 0
    incomplete = regress()
    assert incomplete.exit_code == 0
    assert "No comparable base" in incomplete.stdout and "Passed" not in incomplete.stdout
    assert regress("--base", "nil").exit_code == 2

    accepted = (tmp_path / BASELINE).read_text()
    base = commit(tmp_path, {BASELINE: accepted})
    passed = regress()
    assert passed.exit_code == 0
    assert base[:12] in passed.stdout and "**Passed.**" in passed.stdout
    assert (tmp_path / gate.REPORT).read_text("utf-8") == passed.stdout

    write(tmp_path, {BASELINE: accepted.replace(",ts,", ",ts,9", 1)})
    failed = regress()
    assert failed.exit_code == 1
    assert "**fewer steps**" in failed.stdout


def test_a_fault_cannot_be_accepted(tmp_path, monkeypatch):
    write(tmp_path, project(PACKAGES))
    monkeypatch.setattr(gate, "_run_suite", lambda *_: ([GRAPH], [DT, Row("g", "ts", "wrong")]))
    assert gate.accept(tmp_path, print).fails
    assert not (tmp_path / BASELINE).exists()


def test_another_checkout_is_refused(tmp_path):
    write(tmp_path, project({"pdagbench.harness": "harness"}))
    with pytest.raises(pb.GraphError, match="not the one in"):
        gate.regress(tmp_path, None, print)
