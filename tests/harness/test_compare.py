import numpy as np
import pytest
from click.testing import CliRunner

from pdagbench.cli import main
from pdagbench.datasets.manifest import Instance, write_manifest
from pdagbench.harness.runs import rows as results
from pdagbench.harness.runs import run as runs
from pdagbench.harness.runs.about import About, Limits, Machine, Settings
from pdagbench.harness.runs.rows import Row

GRAPHS = [f"g{i}" for i in range(20)]


def measured(seed, factor=lambda instance, algorithm: 1, noise=0.03):
    rng = np.random.default_rng(seed)
    return {
        (g, a): Row(g, a, "ok", True, steps=100).with_times(
            factor(g, a) * 1e-5 * 2**i * rng.lognormal(0, noise, 5)
        )
        for i, g in enumerate(GRAPHS)
        for a in ("dt", "wbl")
    }


def store(folder, rows, sha256="0", cpu="some"):
    folder.mkdir()
    names = {instance for instance, _ in rows}
    instances = [Instance(n, "directed", "f", 2, 1, 0, True, sha256, frozenset(), n) for n in names]
    write_manifest(instances, folder / runs.INSTANCES)
    (folder / runs.RESULTS).write_bytes(results.HEADER + results.encode(rows.values()))
    about = About(
        code="c",
        commit=None,
        started="",
        versions={},
        machine=Machine(cpu, "x86_64", "Linux", "6", 2, 1),
        settings=Settings(),
        limits=Limits(None, False, 2),
        algorithms={},
        selections=[],
    )
    runs.write_about(about, folder)
    return str(folder)


@pytest.fixture
def compare(tmp_path):
    def run(base, new, *options, **about):
        folders = store(tmp_path / "base", base), store(tmp_path / "new", new, **about)
        return CliRunner().invoke(main, ["compare", *folders, *options], catch_exceptions=False)

    return run


def table(result):
    lines = [line for line in result.stdout.splitlines() if line.startswith("|")]
    return [tuple(cell.strip() for cell in line.split(" | ")) for line in lines[2:]]


def failures(result):
    return [(a[2:], i, verdict.strip("*")) for a, i, verdict, *_ in table(result) if "*" in verdict]


@pytest.mark.parametrize("seed", range(5))
def test_noise_is_no_regression(compare, seed):
    result = compare(measured(seed, noise=0.15), measured(seed + 10, noise=0.15))
    assert result.exit_code == 0
    assert [row[2] for row in table(result)] == ["same", "same"]


def test_a_run_equals_itself(compare, recwarn):
    result = compare(measured(0), measured(0))
    assert (result.exit_code, result.stdout.count("+0.0%"), len(recwarn)) == (0, 2, 0)


@pytest.mark.parametrize("seed", [0, 1])  # with 0, the ratios have no spread
def test_a_slower_algorithm_fails(compare, seed):
    result = compare(measured(0), measured(seed, lambda _, a: 1.25 if a == "wbl" else 1))
    assert (result.exit_code, failures(result)) == (1, [("wbl", "(all)", "slower")])


def test_the_tolerance_can_be_widened(compare):
    assert compare(measured(0), measured(1, lambda *_: 1.25), "--tolerance=30").exit_code == 0


def test_a_gain_is_shown_and_passes(compare):
    result = compare(measured(0), measured(1, lambda _, a: 0.7 if a == "dt" else 1))
    assert (result.exit_code, table(result)[0][2]) == (0, "faster")


def test_one_slow_cell_is_not_lost_in_the_mean(compare):
    result = compare(measured(0), measured(1, lambda *cell: 3 if cell == ("g4", "dt") else 1))
    assert failures(result) == [("dt", "g4", "slower")]


def test_one_disturbed_measurement_proves_nothing(compare):
    base, row = {("g", "dt"): Row("g", "dt", "ok").with_times([1.0] * 5)}, Row("g", "dt", "ok")
    result = compare(base, {row.cell: row.with_times([1.0, 1.0, 9.0, 1.0, 1.0])})
    assert (result.exit_code, table(result)[0][2]) == (0, "unclear")


@pytest.mark.parametrize(
    ("before", "after", "verdict"),
    [
        *(("ok", status, status) for status in ("timeout", "memory", "crash", "wrong", "skipped")),
        ("ok", None, "missing"),
        ("timeout", None, "missing"),
        ("timeout", "wrong", "wrong"),
        (None, "wrong", "wrong"),
        ("timeout", "timeout", None),
        ("timeout", "memory", None),
        ("timeout", "ok", None),
        (None, "ok", None),
    ],
)
def test_changes_of_status(compare, before, after, verdict):
    sides = measured(0), measured(0)
    for rows, status in zip(sides, (before, after), strict=True):
        if status is None:
            del rows["g1", "dt"]
        elif status != "ok":
            rows["g1", "dt"] = Row("g1", "dt", status)
    result = compare(*sides)
    assert result.exit_code == bool(verdict)
    assert failures(result) == ([("dt", "g1", verdict)] if verdict else [])


@pytest.mark.parametrize("times", [(), (1.0,) * 4, (1.0,) * 4 + (0.0,)])
def test_a_missing_time_is_one_line(compare, times):
    new = measured(0)
    new["g1", "dt"] = new["g1", "dt"]._replace(times_s=times)
    result = compare(measured(0), new)
    assert (result.exit_code, len(result.stderr.splitlines())) == (2, 1)
    assert "time" in result.stderr


def test_other_steps_are_shown(compare):
    new = measured(0)
    new["g1", "dt"] = new["g1", "dt"]._replace(steps=150)
    result = compare(measured(0), new)
    assert result.exit_code == 0
    assert "more steps" in result.stdout and "+50 (+50.0%)" in result.stdout


def test_other_graphs_are_not_compared_and_a_long_list_is_cut(compare):
    result = compare(measured(0), measured(0), sha256="1")
    assert {verdict for *_, verdict in failures(result)} == {"another graph"}
    assert "(12 more)" in result.stdout


def test_another_machine_is_pointed_out(compare):
    assert "cpu other against some" in compare(measured(0), measured(0), cpu="other").stdout


def test_names_stay_text(compare):
    row = Row("<b>a|b</b>\n*c*", "dt", "timeout")
    assert r"\<b\>a\|b\</b\> \*c\*" in compare({row.cell: row}, {}).stdout


@pytest.mark.parametrize("options", [(), ("--tolerance=nan",), ("--cell-tolerance=-1",)])
def test_bad_input(compare, options):
    assert compare(measured(0) if options else {}, measured(0), *options).exit_code == 2
