import csv
import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from pdagbench.algorithms.errors import InputError
from pdagbench.harness.execution import machine
from pdagbench.harness.kinds import Origin, Status, TaskName
from pdagbench.harness.runs.merge import merge
from pdagbench.harness.runs.rows import COLUMNS, HEADER, Row, encode, read_rows
from pdagbench.harness.runs.run import Run, read_run

ROOT = Path(__file__).parents[3]
RELEASED = ROOT / "tests/released/2d3cbd7/run"
ROWS = [
    Row('=a,"b"', "@c", Status.WRONG, False, detail="-1 é"),
    Row("NA", "007", Status.OK, True, 0.125, (0.125, 2e-7), 2**60, "", TaskName.ENUMERATE, 0.5)
    ._replace(peak_bytes=0, disturbed=True, facts={"dags": 3, "digest": "1e5"}),
    Row("a\rb\nc", "d", Status.SKIPPED),
]  # fmt: skip


def test_whole_rows_survive_wherever_the_file_is_cut(tmp_path):
    path, body = tmp_path / "results.csv", encode(ROWS)
    for end in range(len(body) + 1):
        path.write_bytes(HEADER + body[:end])
        assert read_rows(path) == [
            r for i, r in enumerate(ROWS) if len(encode(ROWS[: i + 1])) <= end
        ]


def test_doubled_lines_count_once(tmp_path):
    (tmp_path / "results.csv").write_bytes((HEADER + encode(ROWS)) * 2)
    assert read_rows(tmp_path / "results.csv") == ROWS


def test_the_table_keeps_names_and_counts_exact(instance):
    about = read_run(RELEASED).about
    table = Run(ROWS, [instance("NA", parameters={"k": 2, "task": "x"})], about).results
    columns = ["instance", "algorithm", "steps", "task", "vertices", "k", "parameter_task"]
    assert table.loc[1, columns].tolist() == ["NA", "007", 2**60, "enumerate", 3, 2, "x"]
    assert table.times_s.tolist() == [[], [0.125, 2e-7], []]
    assert Run([], [], about).results.dtypes.equals(table.dtypes[:-2])


@pytest.mark.parametrize("start", [b"a,b,fine", b"a,b,ok", b'"a,b,skipped', b"a,b,c,skipped"])
def test_a_damaged_row_is_named_by_its_line(tmp_path, start):
    line = start + b"," * 6 + b"extend" + b"," * (len(COLUMNS) - 9) + b"\n"
    (tmp_path / "results.csv").write_bytes(HEADER + line)
    with pytest.raises(InputError, match=r"results\.csv:2:"):
        read_rows(tmp_path / "results.csv")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("{", "", "not the description"),
        ('"format_version": 1', '"format_version": 9', "newer"),
        ('"jobs": 1', '"jobs": "one"', "settings.jobs"),
        ('"origin": "user"', '"origin": "mine"', "origin"),
    ],
)
def test_a_run_that_cannot_be_understood_is_refused(tmp_path, old, new, cause):
    (tmp_path / "run.json").write_text((RELEASED / "run.json").read_text().replace(old, new))
    with pytest.raises(InputError, match=cause):
        read_run(tmp_path)


def test_a_released_run_opens_whole_and_is_written_back_whole(tmp_path):
    run, stored = read_run(RELEASED), json.loads((RELEASED / "run.json").read_text())
    assert run.about.algorithms["mine.py:extend"].origin == Origin.USER
    assert run.about.algorithms["cliquepicking"].returns == "arc lists"
    assert run.results.disturbed.isna().all() and run.results.vertices.max() == 1024

    assert merge([RELEASED], tmp_path)[0] == run == read_run(tmp_path)
    written = json.loads((tmp_path / "run.json").read_text())
    assert holds(written, stored | {"format_version": 2})
    old, new = (csv_rows(folder / "results.csv") for folder in (RELEASED, tmp_path))
    assert len(old) == len(run.rows) > 20 and holds(new, old)


def test_a_released_run_from_mixed_machines_opens(tmp_path):
    folder = shutil.copytree(RELEASED, tmp_path / "run")
    stored, about = json.loads((folder / "run.json").read_text()), read_run(folder).about
    stored["other_machines"] = [stored["machine"] | {"cpu": "Z80", "limits": stored["limits"]}]
    (folder / "run.json").write_text(json.dumps(stored))
    (other,) = read_run(folder).about.other_machines
    assert (other.machine, other.limits) == (replace(about.machine, cpu="Z80"), about.limits)


def test_the_reference_run_opens():
    table = read_run(ROOT / "results/reference").results
    assert len(table) == len(csv_rows(ROOT / "results/reference/results.csv"))
    assert table.vertices.notna().all()


def csv_rows(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def holds(new, old):
    if isinstance(old, dict):
        return all(holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return all(holds(*pair) for pair in zip(new, old, strict=True))
    return new == old


V2 = {
    "memory.max": "8000",
    "job/memory.max": "max",
    "job/memory.swap.max": "0",
    "cpu.max": "max 100000",
    "job/cpu.max": "600000 100000",
}
V1 = {
    "memory/memory.limit_in_bytes": "9223372036854771712",
    "memory/job/memory.limit_in_bytes": "8000",
    "memory/job/memory.memsw.limit_in_bytes": "8000",
    "cpu,cpuacct/cpu.cfs_quota_us": "600000",
    "cpu,cpuacct/cpu.cfs_period_us": "100000",
    "cpu,cpuacct/job/cpu.cfs_quota_us": "-1",
    "cpu,cpuacct/job/cpu.cfs_period_us": "100000",
}


@pytest.mark.parametrize(
    ("groups", "files"), [("0::/job\n", V2), ("4:memory:/job\n2:cpu,cpuacct:/job\n", V1)]
)
def test_the_tightest_cgroup_limits_are_found(tmp_path, groups, files):
    assert list(machine.cgroup_limits(tmp_path).values()) == [None] * 3
    files = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in (files | {"proc/self/cgroup": groups}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert list(machine.cgroup_limits(tmp_path).values()) == [8000, 0, 6.0]
