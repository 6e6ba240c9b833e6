import pytest

import pdagbench as pb
from pdagbench.harness.execution import machine
from pdagbench.harness.runs.rows import HEADER, Row, encode, read_rows
from pdagbench.harness.runs.run import Run, read_run

ROWS = [
    Row('=a,"b"', "@c", "wrong", False, detail="-1 é"),
    Row("NA", "007", "ok", True, 0.125, (0.125, 2e-7), 2**60, "", "enumerate", 3, digest="1e5"),
]


def test_whole_rows_survive_wherever_the_file_is_cut(tmp_path):
    path, body = tmp_path / "results.csv", encode(ROWS)
    for end in range(len(body) + 1):
        path.write_bytes(HEADER + body[:end])
        assert read_rows(path) == ROWS[: body[:end].count(b"\n")]


def test_the_table_keeps_names_and_counts_exact():
    table = Run(ROWS, [], {}).results
    assert table.loc[1, ["instance", "algorithm", "steps"]].tolist() == ["NA", "007", 2**60]
    assert table.times_s.tolist() == [[], [0.125, 2e-7]]
    assert Run([], [], {}).results.dtypes.equals(table.dtypes)


@pytest.mark.parametrize("line", [b"a,b\n", b"a,b,fine" + b"," * 11 + b"\n"])
def test_a_damaged_row_is_named_by_its_line(tmp_path, line):
    (tmp_path / "results.csv").write_bytes(HEADER + line)
    with pytest.raises(pb.GraphError, match=r"results\.csv:2:"):
        read_rows(tmp_path / "results.csv")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{", "not the description"),
        ("[]", "not the description"),
        ('{"format_version": 9}', "newer"),
    ],
)
def test_a_run_that_cannot_be_understood_is_refused(tmp_path, text, cause):
    (tmp_path / "run.json").write_text(text)
    with pytest.raises(pb.GraphError, match=cause):
        read_run(tmp_path)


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
