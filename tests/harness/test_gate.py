import json
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

import pdagbench as pb
from pdagbench.algorithms.errors import InputError
from pdagbench.cli import main
from pdagbench.datasets.manifest import Instance
from pdagbench.harness.compare import Finding
from pdagbench.harness.gate import built_in as gate
from pdagbench.harness.gate import times as gate_times
from pdagbench.harness.gate.base import BASELINE, check_out, find_bases, packages
from pdagbench.harness.gate.git import NoBaseError, export
from pdagbench.harness.gate.settings import SETTINGS, accepted_since
from pdagbench.harness.gate.steps import judge_steps, read_baseline, write_baseline
from pdagbench.harness.gate.times import Request, Revision, SideError, compare_times, settle
from pdagbench.harness.registry import BUILT_IN
from pdagbench.harness.runs.rows import Row

PACKAGES = packages(Path(__file__).resolve().parents[2])


def git(folder, *words):
    who = ("-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=no")
    return subprocess.check_output(["git", *who, *words], cwd=folder, text=True).strip()


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def commit(folder, files):
    write(folder, files)
    git(folder, "-c", "init.defaultBranch=main", "init", "--quiet")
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
        ([DT._replace(steps=None), TS], ["steps no longer counted"]),
        ([DT], ["missing"]),
        ([DT, TS, Row("g", "new", "ok", steps=1)], ["added"]),
        ([DT, Row("g", "ts", "wrong")], ["wrong"]),
    ],
)
def test_every_difference_from_the_baseline_fails(tmp_path, rows, verdicts):
    write_baseline(tmp_path / "b.csv", [DT, TS], [GRAPH])
    findings = judge_steps(read_baseline(tmp_path / "b.csv"), rows, [GRAPH])
    assert [(found.verdict, found.fails) for found in findings] == [(v, True) for v in verdicts]


def test_an_algorithm_need_not_count_steps(tmp_path):
    rows = [DT._replace(steps=None)]
    write_baseline(tmp_path / "b.csv", rows, [GRAPH])
    assert not list(judge_steps(read_baseline(tmp_path / "b.csv"), rows, [GRAPH]))


def test_a_merge_conflict_in_the_baseline_is_named(tmp_path):
    write_baseline(tmp_path / "b.csv", [DT], [GRAPH])
    with (tmp_path / "b.csv").open("a") as file:
        file.write("=======\n")
    with pytest.raises(InputError, match=r"b\.csv:3: not a baseline"):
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


# The bases


def baseline(*algorithms):
    lines = (f"g,{name},3,{GRAPH.sha256[:12]}\n" for name in algorithms)
    return {BASELINE: "".join(("instance,algorithm,steps,graph\n", *lines))}


def settings(release, *slowdowns):
    entries = (f'[[slowdown]]\nalgorithm = "{a}"\nreason = "{why}"\n' for a, why in slowdowns)
    return {SETTINGS: "".join((f'release = "{release}"\n', *entries))}


@pytest.fixture
def repository(tmp_path):
    """A release with `ts`, and then a commit with no new code."""
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    root, files = tmp_path / "repository", {"code/a.py": "0", "code/gate/worker.py": ""}
    commit(root, project({"pdagbench.harness": "code"}) | files | baseline("ts"))
    git(root, "tag", "v1")
    commit(root, settings("v1"))
    return root


def bases(root, ref=None, algorithms=("ts",)):
    """Each base's version of the code, with the algorithms that it is for."""
    return [
        ((check_out(root, base.commit).folder / "code/a.py").read_text(), *sorted(base.algorithms))
        for base in find_bases(root, ref, algorithms)
    ]


def clone(repository, *options):
    git(repository.parent, "clone", "--quiet", *options, repository.as_uri(), "clone")
    return repository.parent / "clone"


def test_an_edit_is_timed_against_the_last_commit(repository):
    commit(repository, {"code/a.py": "1"})
    write(repository, {"code/a.py": "2"})
    assert bases(repository) == bases(repository, "HEAD") == [("1", "ts")]


def test_a_branch_is_timed_against_where_it_left_main(repository):
    commit(repository, {"code/a.py": "1"})
    git(repository, "branch", "topic")
    commit(repository, {"code/a.py": "later on main"})
    git(repository, "checkout", "--quiet", "topic")
    commit(repository, {"code/a.py": "2"} | baseline("ts", "new"))
    assert bases(repository) == [("1", "ts")]


def test_commits_that_are_not_pushed_are_one_change(repository):
    commit(repository, {"code/a.py": "1"})
    local = clone(repository)
    for version in "23":
        commit(local, {"code/a.py": version} | baseline("ts", version))
    assert bases(local) == [("1", "ts")]


def test_no_commit_in_a_push_hides_an_earlier_one(repository):
    commit(repository, {"code/a.py": "1"} | baseline("ts", "dt"))
    commit(repository, {"code/a.py": "2"} | baseline("dt", "ts"))
    commit(repository, {"code/a.py": "3"})
    commit(repository, baseline("dt", "ts", "wbl"))
    found = bases(clone(repository), None, ["dt", "ts", "wbl"])
    assert found == [("0", "ts"), ("1", "dt"), ("2", "dt", "ts", "wbl")]


def test_an_accepted_slowdown_counts_once(repository):
    accepting = commit(repository, {"code/a.py": "1"} | settings("v1", ("ts", "checks more")))
    assert (accepted_since(repository, "v1"), accepted_since(repository, "HEAD")) == ({"ts"}, set())
    commit(repository, {"code/a.py": "2"})
    assert bases(repository) == [("1", "ts")]
    write(repository, settings("v1", ("ts", "checks more"), ("ts", "and more")))
    assert accepted_since(repository, accepting) == {"ts"}


@pytest.mark.parametrize(
    ("ref", "cause"), [("HEAD", "checked out"), ("nil", "no commit"), ("--all", "no commit")]
)
def test_a_ref_that_is_no_base(repository, ref, cause):
    with pytest.raises(NoBaseError, match=cause):
        bases(repository, ref)


def test_a_shallow_clone_is_not_compared_with_itself(repository):
    with pytest.raises(NoBaseError, match="shallow"):
        bases(clone(repository, "--depth=1"))


def test_a_copy_inside_another_repository_has_no_base(repository):
    with pytest.raises(NoBaseError, match="not the top"):
        bases(repository / "code")


def test_no_git_no_base(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(NoBaseError, match="git is not installed"):
        bases(tmp_path)


def test_an_export_is_whole_and_leaves_the_repository_alone(repository, tmp_path):
    commit(repository / "library", {"header.h": "old"})
    git(repository, "add", "--no-warn-embedded-repo", "library")
    base = commit(repository, {".gitattributes": "code export-ignore"})
    commit(repository / "library", {"header.h": "new"})
    status = git(repository, "status", "--porcelain")
    export(repository, base, tmp_path / "tree")
    assert (tmp_path / "tree/library/header.h").read_text() == "old"
    assert (tmp_path / "tree/code/a.py").read_text() == "0"
    assert git(repository, "status", "--porcelain") == status


# The verdict, on simulated times


def regress(*options):
    return CliRunner().invoke(main, ["regress", *options], catch_exceptions=False)


@pytest.fixture
def checkout(repository, monkeypatch):
    """Its algorithms are slower than a base's if the code says "slow" and the base's does not."""

    def compare(base, new, requests):
        before, after = ((side.folder / "code/a.py").read_text() for side in (base, new))
        if before == "broken":
            raise SideError(base, 1)
        fails = after == "slow" != before
        known = {name for _, name in read_baseline(base.folder / BASELINE).keys() & requests}
        return [Finding(name, "", "slower" if fails else "same", fails) for name in sorted(known)]

    def run_suite(root, say):
        names = [name for _, name in read_baseline(root / BASELINE)]
        return [GRAPH], [TS._replace(algorithm=name).with_times([1.0]) for name in names]

    monkeypatch.chdir(repository)
    monkeypatch.delenv("CI", raising=False)
    monkeypatch.setattr(gate, "compare_times", compare)
    monkeypatch.setattr(gate, "_run_suite", run_suite)
    monkeypatch.setattr(gate, "_require_running", lambda root: None)
    return repository


def test_a_new_baseline_accepts_no_slowdown(checkout):
    commit(checkout, {"code/a.py": "slow"} | baseline("ts", "dt"))
    result = regress()
    assert (result.exit_code, "**slower**" in result.stdout) == (1, True)
    assert "not timed: dt" in result.stdout
    assert (checkout / gate.REPORT).read_text("utf-8") == result.stdout


@pytest.mark.parametrize(("name", "code"), [("ts", 0), ("dt", 1)])
def test_a_slowdown_is_accepted_by_name(checkout, name, code):
    commit(checkout, {"code/a.py": "slow"} | settings("v1", (name, "checks more")))
    result = regress()
    assert (result.exit_code, "slower, accepted" in result.stdout) == (code, not code)


def test_no_base_is_a_failure_in_ci(checkout, monkeypatch):
    shutil.rmtree(checkout / ".git")
    result = regress()
    assert (result.exit_code, "Passed" in result.stdout) == (0, False)
    assert "No comparable base" in result.stdout
    assert regress("--base", "main").exit_code == 2
    monkeypatch.setenv("CI", "true")
    assert regress().exit_code == 2


def test_a_push_may_mend_its_own_commit(checkout, monkeypatch):
    monkeypatch.setenv("CI", "true")
    commit(checkout, {"code/a.py": "broken"})
    commit(checkout, {"code/a.py": "mended"})
    assert "**Passed.**" in regress().stdout
    assert regress("--base", "HEAD~").exit_code == 2


# Real processes


def time_against(tmp_path, addition, monkeypatch):
    """Time `ts` against a base whose worker has these lines too."""
    folder = shutil.copytree(PACKAGES["pdagbench.harness"], tmp_path / "harness")
    script, start = folder / "gate/worker.py", 'if __name__ == "__main__":'
    script.write_text(script.read_text().replace(start, f"{addition}\n{start}"))
    pb.write(pb.PDAG.from_edges(arcs=[(1, 2)]), tmp_path / "g.txt", "thesis")
    requests = {("g", a): Request(str(tmp_path / "g.txt"), a, 1, 2) for a in ("ts", "unknown")}
    monkeypatch.setattr(gate_times, "SUSPICIOUS", gate_times.Tolerance(1e99, 1e99))
    base = Revision(tmp_path, PACKAGES | {"pdagbench.harness": folder})
    return compare_times(base, Revision(tmp_path, PACKAGES), requests)


def test_each_side_runs_its_own_code_compiled(tmp_path, monkeypatch):
    monkeypatch.setenv("PDAGBENCH_COMPILE", "never")
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")
    addition = """
def time(*_):
    import numba
    from pdagbench import harness
    from pdagbench.algorithms.compiled.decorators import _Process
    assert _Process.compiled and not numba.config.DISABLE_JIT
    assert Path(harness.__file__).parent == Path(__file__).parents[1]
    return 1000.0
"""
    found = time_against(tmp_path, addition, monkeypatch)[0]
    assert (found.algorithm, found.base) == ("ts", "1000 s")
    assert found.new != found.base


def test_a_side_that_dies_is_named(tmp_path, monkeypatch):
    with pytest.raises(SideError, match="code 7") as caught:
        time_against(tmp_path, "raise SystemExit(7)", monkeypatch)
    assert caught.value.revision.script.is_relative_to(tmp_path)


def test_the_life_of_a_baseline(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("CI", raising=False)
    monkeypatch.setattr(gate, "BUILT_IN", {"ts": BUILT_IN["ts"]})
    assert "not the top of a pdagbench checkout" in regress().stderr
    write(tmp_path, project(PACKAGES))
    assert "make baseline" in regress().stderr
    assert regress("--accept").exit_code == 0
    write(tmp_path, {BASELINE: (tmp_path / BASELINE).read_text().replace(",ts,", ",ts,9", 1)})
    failed = regress()
    assert (failed.exit_code, failed.stdout.count("**fewer steps**")) == (1, 1)


def test_a_fault_cannot_be_accepted(tmp_path, monkeypatch):
    write(tmp_path, project(PACKAGES))
    monkeypatch.setattr(gate, "_run_suite", lambda *_: ([GRAPH], [DT, Row("g", "ts", "wrong")]))
    assert gate.accept(tmp_path, print).fails
    assert not (tmp_path / BASELINE).exists()


def test_another_checkout_is_refused(tmp_path):
    write(tmp_path, project({"pdagbench.harness": "harness"}))
    with pytest.raises(InputError, match="not the one in"):
        gate.regress(tmp_path, None, print)


# The user's repository

PROGRAM = """#!/bin/sh
echo ready
while read -r word loops rest; do
    case $word in
        graph) read -r edge; echo ready ;;
        run) sleep 0.01; printf 'answer 0.002 1 {steps}\\n>\\n' ;;
    esac
done
"""
BUILD = ("--algorithm=./solver", "--build=cp solver.sh solver && chmod +x solver")
FUNCTION = "def extend(graph):\n    import core\n    return core.extend(graph)\n"
RIGHT, WRONG = "from pdagbench import extend\n", "def extend(graph):\n    return graph\n"


@pytest.fixture
def mine(repository, monkeypatch):
    commit(repository, {"graphs/g.csv": "from,to,type\na,b,undirected\n"})
    monkeypatch.chdir(repository)
    # No verdict may depend on this machine's times.
    monkeypatch.setattr(gate_times, "TOLERANCE", gate_times.Tolerance(1e9, 1e9))
    monkeypatch.setattr(gate_times, "SUSPICIOUS", gate_times.TOLERANCE)
    return lambda *options: regress("--dataset=graphs", *options)


def test_each_side_builds_its_own_program(mine, repository):
    commit(repository, {"solver.sh": PROGRAM.format(steps=7)})
    commit(repository, {"solver.sh": PROGRAM.format(steps=9)})
    result = mine(*BUILD, "--base=HEAD~")
    assert result.exit_code == 0
    assert "+2 (+28.6%)" in result.stdout and "1 were timed" in result.stdout
    assert git(repository, "status", "--porcelain") == "?? solver"


def test_each_side_imports_its_own_modules(mine, repository, monkeypatch):
    commit(repository, {"f.py": FUNCTION, "src/core.py": RIGHT})
    write(repository, {"src/core.py": WRONG})
    monkeypatch.setenv("PYTHONPATH", "src")
    monkeypatch.syspath_prepend(repository / "src")
    result = mine(f"--algorithm={repository}/f.py:extend")
    assert result.exit_code == 1
    assert re.search(r"\*\*wrong\*\* +\| ok +\| wrong", result.stdout)


def test_a_base_that_runs_the_working_tree_is_refused(mine, repository):
    path = f"import sys\nsys.path.append({str(repository / 'src')!r})\n"
    commit(repository, {"f.py": path + FUNCTION, "src/core.py": RIGHT})
    write(repository, {"src/core.py": RIGHT + "edited = True\n"})
    result = mine("--algorithm=f.py:extend")
    assert (result.exit_code, "the working tree's" in result.stderr) == (2, True)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ((*BUILD, "--base=HEAD"), "checked out"),
        (BUILD, "--base"),
        ((*BUILD, "--base=HEAD~"), "code 1 in commit"),
        (("--algorithm=../solver",), "outside the repository"),
        (("--algorithm=dt",), "is not file.py:function"),
        (("--build=make",), "without --algorithm"),
    ],
)
def test_what_cannot_be_gated(mine, repository, options, cause):
    commit(repository, {"solver.sh": PROGRAM.format(steps=7)})
    result = mine(*options)
    assert (result.exit_code, cause in result.stderr) == (2, True)


NAMED = "def extend(graph):\n    assert tuple(graph.vertices) == ('a', 'b')\n"
NAMED += "    return graph.oriented([True])\n"


def test_each_algorithm_needs_a_base_unless_it_is_new(mine, repository):
    commit(repository, {"f.py": NAMED, "g.py": "import gone\n" + RIGHT, ".gitignore": "solver"})
    write(repository, {"f.py": NAMED + "added = extend\n", "g.py": RIGHT})
    write(repository, {"solver": PROGRAM.format(steps=7)})
    (repository / "solver").chmod(0o755)
    specs = "f.py:extend", "f.py:added", "g.py:extend", "./solver"
    result = mine(*(f"--algorithm={spec}" for spec in specs))
    assert result.exit_code == 2
    assert re.findall(r"(\S+) could not be timed", result.stderr) == ["g.py:extend", "./solver"]


def test_a_hang_while_timing_fails(mine, repository):
    commit(repository, {"f.py": NAMED})
    hang = """
import sys, time
right, calls = extend, []
def extend(graph):
    calls.append(1)
    if len(calls) > 1 and sys.argv[0].endswith("gate/worker.py"):
        time.sleep(60)
    return right(graph)
"""
    write(repository, {"f.py": NAMED + hang})
    result = mine("--algorithm=f.py:extend", "--timeout=1")
    assert (result.exit_code, "timed it hung" in result.stdout) == (1, True)


def test_ctrl_c_is_no_verdict(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(gate, "regress", interrupt)
    assert regress().exit_code == 130
