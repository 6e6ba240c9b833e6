import json
import shutil
from pathlib import Path

import pyperf
import pytest

import pdagbench as pb
from pdagbench.datasets import store
from pdagbench.datasets.manifest import write_manifest
from pdagbench.harness import registry
from pdagbench.harness.execution import machine
from pdagbench.harness.runs.run import read_run

EXAMPLE = Path(__file__).parents[3] / "examples" / "my_extender.py"
SQUARE = pb.PDAG.from_arrays(4, edges=[(0, 1), (1, 2), (2, 3), (0, 3)])


def earlier(lab):
    return [read_run(folder).rows for folder in sorted(lab.out.glob("earlier/*"))]


def test_a_run_holds_each_applicable_cell_once(lab):
    lab.paths(1)
    lab.add("=square", SQUARE)
    options = "--algorithm=mcs", "--algorithm=ts", f"--algorithm={EXAMPLE}:extend"
    assert "4 cells on 2 instances; 4 measured now" in lab.bench(*options).stdout
    run = read_run(lab.out)
    assert {(row.cell, row.status, row.extendable) for row in run.rows} == {
        ((instance, algorithm), "ok", instance == "g0")
        for instance in ("g0", "=square")
        for algorithm in ("mcs", "my_extender.py:extend")
    }
    assert run.results.steps.isna().tolist() == [False, False, True, True]
    assert "\n'=square," in (lab.out / "results.csv").read_text()
    suite = pyperf.BenchmarkSuite.load(str(lab.out / "pyperf" / "mcs.json"))
    assert suite.get_benchmark("=square").get_values() == run.rows[0].times_s
    for file in ("run.json", "instances.csv"):
        text = (lab.out / file).read_text()
        assert str(lab.folder) not in text and str(EXAMPLE.parent) not in text

    results = lab.out / "results.csv"
    results.write_text(results.read_text() + results.read_text().splitlines()[1] + "\n")
    assert "2 measured now" in lab.bench("--algorithm=mcs", "--algorithm=auto").stdout
    assert len(results.read_text().splitlines()) == 7
    assert (lab.rows[:4], earlier(lab)) == (run.rows, [])
    before = lab.rows
    assert "1 measured now" in lab.bench("--algorithm=mcs", "--only=g0", "--again").stdout
    assert (lab.rows[:5], earlier(lab)) == ([before[0], *before[2:]], [before])


def test_a_shard_of_a_suite_generates_only_its_own_graphs(lab):
    words = "bench", "--suite=regress", "--algorithm=auto", "--only=*dag", "--shard=1/2"
    assert lab.pdagbench(*words, "--out", lab.out, "--generated", lab.data).exit_code == 0
    written = {file.relative_to(lab.data).as_posix() for file in lab.data.rglob("*.txt")}
    assert written == {f"{row.instance}.txt" for row in lab.rows} != set()


def test_a_run_under_other_conditions_is_set_aside_and_can_be_brought_back(lab):
    lab.paths(1)
    lab.bench("--algorithm=auto")
    before, about = lab.rows, json.loads((lab.out / "run.json").read_text())
    for i, (section, key, value, words) in enumerate(
        [
            ("versions", "numba", "0.1", "other code"),
            ("settings", "timeout_s", 1, "other settings"),
            ("limits", "cgroup_memory_bytes", 1, "other limits"),
            ("machine", "cpu", "Z80", "another kind of machine"),
        ]
    ):
        edited = about | {section: about[section] | {key: value}}
        (lab.out / "run.json").write_text(json.dumps(edited))
        # This shard is empty, so nothing need be measured.
        assert words in lab.bench("--algorithm=auto", "--shard=1/9999").stderr
        assert (lab.rows, earlier(lab)) == ([], [before] * (i + 1))
        lab.pdagbench("merge", min(lab.out.glob("earlier/*")), "--out", lab.out)
        assert lab.rows == before


def test_an_edit_replaces_only_the_rows_that_it_touches(lab):
    lab.paths(2)
    helper = lab.folder / "helper.py"
    helper.write_text("")
    options = lab.algorithm("", top="import helper"), "--algorithm=auto"
    lab.bench(*options)
    before = lab.rows
    helper.write_text("EDITED = True")
    lab.add("g1", SQUARE)
    result = lab.bench(*options)
    assert "mine.py:f, g1" in result.stderr
    assert "4 cells on 2 instances; 3 measured now" in result.stdout
    assert (lab.rows[0], earlier(lab)) == (before[0], [before])
    assert [row.extendable for row in lab.rows] == [True, False, True, False]


def test_a_file_that_fails_its_checksum_stops_the_command(lab):
    lab.paths(2)
    write_manifest(store.scan(lab.data), lab.data / "manifest.csv")
    lab.add("g1", SQUARE)
    result = lab.bench()
    assert result.exit_code == 2
    assert "g1.txt" in result.stderr and "checksum" in result.stderr


def test_a_system_without_limits_says_so_and_goes_on(lab, monkeypatch):
    monkeypatch.setattr(machine, "can_confine", lambda: False)
    lab.paths(1)
    assert "going on without" in lab.bench("--algorithm=auto", "--memory=1M").stderr
    run = read_run(lab.out)
    assert (run.rows[0].status, run.about.limits.worker_memory_bytes) == ("ok", None)


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        ("--algorithm=quick", "unknown algorithm 'quick'"),
        ("--algorithm=ts", "none of these algorithms accepts"),
        ("--algorithm=absent.py:f", "absent.py: no such file"),
        ("--algorithm=./absent", "./absent: no such file"),
        (f"--algorithm={EXAMPLE}", "add :function"),
        ("--algorithm=json:absent", "no function 'absent'"),
        ("--algorithm=peers", "make peers"),
        ("--only=h*", "no instance matches"),
        ("--shard=0/2", "I/N"),
        ("--memory=8", "no size"),
        ("--timeout=nan", "seconds"),
        ("--jobs=100000", "cores"),
        ("--suite=thesis", "either"),
    ],
)
def test_bad_input_is_named_and_leaves_no_run(lab, monkeypatch, option, cause):
    monkeypatch.setattr(registry, "installed_version", lambda package: None)
    lab.paths(1)
    result = lab.bench(option)
    assert (result.exit_code, lab.out.exists()) == (2, False)
    assert cause in result.stderr


def test_a_crash_on_import_is_bad_input(lab):
    lab.paths(1)
    result = lab.bench(lab.algorithm("", top="os.abort()"))
    assert result.exit_code == 2
    assert "cannot import" in result.stderr and "SIGABRT" in result.stderr


def test_a_folder_with_other_files_is_left_alone(lab):
    lab.paths(1)
    lab.out.mkdir()
    (lab.out / "results.csv").write_text("mine\n")
    assert lab.bench().exit_code == 2
    assert [(f.name, f.read_text()) for f in lab.out.iterdir()] == [("results.csv", "mine\n")]


def test_merge_joins_shards_and_names_what_is_amiss(lab):
    lab.paths(6)
    first, second, joined = (lab.folder / name for name in ("1", "2", "joined"))
    for lab.out in (first, second):
        lab.bench("--algorithm=auto", "--algorithm=mcs", f"--shard={lab.out.name}/2")
    parts = [{row.instance for row in read_run(shard).rows} for shard in (first, second)]
    assert all(parts) and parts[0].isdisjoint(parts[1])

    result = lab.pdagbench("merge", first, first, "--out", joined)
    assert (result.exit_code, result.stderr) == (1, "Missing shards of data: 2/2\n")
    assert lab.pdagbench("merge", joined, second, "--out", joined).exit_code == 0
    rows = read_run(joined).rows
    assert rows == read_run(first).rows + read_run(second).rows
    assert len(rows) == 12 and (joined / "pyperf" / "mcs.json").exists()

    def merge_edited(old, new, *options, file="run.json"):
        edited = shutil.copytree(second, lab.folder / "edited", dirs_exist_ok=True)
        (edited / file).write_text((second / file).read_text().replace(old, new))
        result = lab.pdagbench("merge", first, edited, *options, "--out", joined)
        return result.exit_code, result.stderr

    unfinished = merge_edited('"finished": true', '"finished": false')
    assert unfinished == (1, "Unfinished shards of data: 2/2\n")
    assert "other code" in merge_edited('"code": "', '"code": "x', "--mixed-machines")[1]
    assert "kind of machine" in merge_edited('"cpu": "', '"cpu": "x')[1]
    assert merge_edited('"cpu": "', '"cpu": "x', "--mixed-machines") == (0, "")
    assert len(read_run(joined).about.other_machines) == 1

    assert "is now in" in lab.pdagbench("merge", second, "--out", joined).stderr
    assert [read_run(folder).rows for folder in joined.glob("earlier/*")] == [rows]


def test_list_names_all_that_bench_takes(lab):
    listed = {line.split()[0] for line in lab.pdagbench("list").stdout.splitlines() if line}
    assert {*registry.BUILT_IN, *registry.peers(), "thesis", "scale"} <= listed
