"""The figures and tables of an experiment, and the way to them from its file."""

import csv
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from pdagbench.algorithms.errors import InputError
from pdagbench.cli import main
from pdagbench.harness.experiments.file import parse_experiment
from pdagbench.harness.runs.run import read_run
from pdagbench.plots.measurements import flatten
from pdagbench.plots.sections import experiment

FILE = """
seeds = 3
algorithms = ["dt", { name = "mine.py:f", label = "Mine", parameters = { d = [1, 2] } }]
graphs = [{ generator = "subtree_graph", n = [10, 100, 1000], k = [2, 3] }]
[[figures]]
"""


@pytest.fixture
def draw(made):
    """A call takes n × k × seed² × d ms, with d = 5 for dt, unless `change` alters its row."""

    def draw(figure, change=lambda row, **_: row, labels=()):
        declared, graphs, rows = parse_experiment(FILE + figure, Path()), [], []
        for recipe in declared.recipes:
            n, k, seed = recipe.parameters.values()
            graphs.append(made.graph(recipe.name, n, n * k + seed))
            for entry in (variant.entry for variant in declared.variants):
                cost = n * k * seed**2 * entry.parameters.get("d", 5) / 1000
                row = made.row(graphs[-1], entry.name, cost, None if entry.parameters else n)
                rows.append(change(row._replace(peak_bytes=seed * 2**20), n=n, seed=seed))
        run = made.run(graphs, rows)
        for name, label in labels:
            run.about.algorithms[name].label = label
        return experiment.blocks(flatten(run), declared.charts, run.about)

    return draw


def legend(picture):
    return [text.get_text() for text in picture.figure.legends[0].get_texts()]


def test_a_point_is_the_median_over_the_seeds_in_a_band(draw):
    picture, table = draw(
        'x = "n"\npanels = "k"\nalgorithms = ["Mine (d=2)", "dt"]\nlabels.dt = "Old"'
    )
    assert legend(picture) == ["Mine (d=2)", "Old"]
    assert [ax.get_title() for ax in picture.figure.axes] == ["k = 2", "k = 3"]
    ax = picture.figure.axes[1]
    assert np.allclose(ax.lines[0].get_xydata(), [[10, 240], [100, 2400], [1000, 24_000]])
    band = {tuple(corner) for corner in ax.collections[1].get_paths()[0].vertices.round()}
    assert {(10, 60), (10, 540)} < band
    assert (ax.get_xscale(), ax.get_yscale()) == ("log", "log")
    assert list(table.shown.columns) == ["k", "n", "Mine (d=2)", "Old"]
    assert list(table.shown.iloc[-1]) == ["3", "1,000", "24,000", "60,000"]


def test_a_failed_seed_leaves_no_value_and_a_disturbed_one_a_mark(draw):
    def change(row, n, seed):
        if (n, seed) == (1000, 3):
            return row._replace(status="timeout", median_s=None, times_s=())
        return row._replace(disturbed=(n, seed) == (100, 1))

    picture, table = draw('x = "n"\nwhere.k = 2\nalgorithms = "dt"', change, [("dt", "Its own")])
    assert list(table.shown["Its own"]) == ["400", "4,000†", "timeout"]
    assert [text.get_text() for text in picture.figure.axes[0].texts] == ["timeout"]


def test_an_algorithms_parameter_on_the_axis(draw):
    picture, table = draw('x = "algorithm.d"\nwhere = { n = 10, k = 2 }')
    assert legend(picture) == ["dt", "Mine"]
    assert table.shown.to_numpy().tolist() == [["1", "400", "80"], ["2", "400", "160"]]


def test_steps_and_memory_against_a_size(draw):
    picture, steps = draw('x = "edges"\ny = "steps"\nwhere.k = 2')
    assert steps.shown.to_numpy().tolist() == [["22", "10"], ["202", "100"], ["2,002", "1,000"]]
    assert "Not recorded for Mine (d=1), Mine (d=2)" in picture.caption
    (notice,) = draw('x = "n"\ny = "steps"\nwhere.k = 2\nalgorithms = "Mine"')
    assert notice.caption.startswith("Not drawn")
    picture, _ = draw('x = "family"\ny = "memory"\nband = "quartiles"\nwhere = { n = 10, k = 2 }')
    assert list(picture.data.loc[0, ["low", "median", "high"]]) == [1.5, 2, 2.5]


def test_algorithms_are_chosen_by_name_spec_label_or_group(made):
    graph = made.graph("a")
    run = made.run([graph], [made.row(graph, name, 1) for name in ("dt", "wbl", "m.py:f[d=1]")])
    run.about.algorithms["wbl"].label = "Theirs"

    def chosen(*words):
        return list(flatten(run, words)["chosen"])

    assert chosen("dt", "Theirs") == chosen("builtin") == [True, True, False]
    assert chosen("folder/m.py:f") == chosen("m.py:f[d=1]") == [False, False, True]
    with pytest.raises(InputError, match="no algorithm 'td'; it has dt, wbl"):
        chosen("td")


def test_from_the_file_through_shards_to_a_table(tmp_path, monkeypatch):
    def run(command, code=0):
        result = CliRunner().invoke(main, command)
        assert result.exit_code == code, result.output
        return result.output

    monkeypatch.chdir(tmp_path)
    Path("paper").mkdir()
    Path("paper/mine.py").write_text(
        "import pdagbench as pb\n"
        "f = pb.Algorithm(lambda g, d: (g.oriented([True] * g.n_edges), d * g.n_vertices),"
        " finish=lambda g, found: found[0], steps=lambda found: found[1])"
    )
    text = """
    algorithms = [{ name = "mine.py:f", label = "A & B", parameters = { d = [1, 2] } }]
    graphs = [{ generator = "path", n = [3, 4] }]
    figures = [{ x = "n", y = "steps" }]"""
    Path("paper/e.toml").write_text(text)
    for shard in "12":
        run(f"bench --experiment paper/e.toml --shard {shard}/2 --out {shard}")
    run("merge 1 2 --out run")
    assert sorted(read_run("run").results["n"]) == [3, 3, 4, 4]

    Path("paper/mine.py").unlink()
    run("figures run --out out")
    table = Path("out/table-1.tex").read_text("utf-8")
    assert "n & A \\& B (d=1) & A \\& B (d=2) \\\\\n\\midrule\n3 & 3 & 6 \\\\\n4 & 4 & 8" in table

    Path("paper/e.toml").write_text(text.replace('x = "n"', 'x = "edges"'))
    run("figures run --out out --experiment paper/e.toml --algorithm mine.py:f[d=2]")
    with Path("out/figure-1.csv").open() as file:
        assert [(row["x"], row["median"]) for row in csv.DictReader(file)] == [
            ("2", "6"),
            ("3", "8"),
        ]
    Path("paper/e.toml").write_text(text.replace('"path"', '"star", family = "path"'))
    assert "made otherwise" in run("figures run --experiment paper/e.toml", code=2)
