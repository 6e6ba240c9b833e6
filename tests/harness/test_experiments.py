"""An experiment's file: the graphs and variants that it stands for, and its mistakes."""

from pathlib import Path

import pytest
from click.testing import CliRunner

from pdagbench.algorithms.errors import InputError
from pdagbench.cli import main
from pdagbench.datasets import store
from pdagbench.generators.common import rehearse
from pdagbench.harness.experiments.file import parse_experiment, read_experiment
from pdagbench.harness.experiments.graphs import generators

ROOT = Path(__file__).parents[2]
FILE = """
seeds = 2
algorithms = ["dt", { name = "mine.py:f", label = "Mine", parameters = { d = [1, 2], on = true } }]

[[graphs]]
generator = "rejection_dag"
n = [10, 20]
m = 12
then = [{ generator = "keep_arcs", p = [0, 0.5] }, "shuffle"]

[[figures]]
x = "n"
panels = "p"
"""


def parse(old="", new=""):
    assert old in FILE
    return parse_experiment(FILE.replace(old, new, 1), Path("e.toml"))


def built(experiment):
    return {recipe.name: recipe.build() for recipe in experiment.recipes}


def test_each_combination_is_made_for_each_seed():
    graphs = built(parse())
    assert list(graphs) == [
        f"experiment/rejection_dag/n={n}-m=12-p={p}-seed={seed}"
        for n in (10, 20)
        for p in (0.0, 0.5)
        for seed in (1, 2)
    ]
    first, second, *_, last = graphs.values()
    assert first != second
    assert (first.n_vertices, first.n_edges, last.n_vertices) == (10, 12, 20)
    assert 0 < last.n_arcs < 12


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("n = [10, 20]\nm = 12", "m = 12\nn = [30, 2e1, 10]"),
        ("seeds = 2", "seeds = [3, 2, 1]"),
        ("[0, 0.5]", "[0.0, 0.5, 1]"),
    ],
)
def test_a_larger_grid_keeps_the_graphs(old, new):
    assert built(parse()).items() < built(parse(old, new)).items()


def test_pairs_repeated_names_and_graphs_without_chance():
    text = """
    seeds = 2
    algorithms = "dt"
    graphs = [
      { generator = "barbell", n = 6, bridge = [1, 4] },
      { generator = "barbell", n = 8, bridge = [[1, 5], [2, 8]] },
      { generator = "rejection_dag", n = 5, m = 4, then = { generator = "undirect", m = 1 } },
    ]"""
    names = [name.rpartition("/")[2] for name in built(parse_experiment(text, Path()))]
    barbells = ["n=6-bridge=1,4", "n=8-bridge=1,5", "n=8-bridge=2,8"]
    assert names == [*barbells, "n=5-m=4-m_1=1-seed=1", "n=5-m=4-m_1=1-seed=2"]


def test_variants_are_told_apart_by_what_varies():
    variants = parse().variants
    assert [variant.label() for variant in variants] == ["dt", "Mine (d=1)", "Mine (d=2)"]
    assert variants[2].entry.parameters == {"d": 2, "on": True}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("seeds = 2", "seeds = ", r"not valid TOML: .*line 2"),
        ("seeds = 2", "Seeds = 2", "Seeds: unknown key; did you mean 'seeds'"),
        ("seeds = 2", "seeds = 0", "seeds: give how many"),
        ("seeds = 2", "seeds = [1, 1]", "seeds: 1 is listed twice"),
        ("m = 12", "m = 12\nseeds = 3", r"graphs\[1\].seeds: .* above the first table"),
        ('x = "n"', 'x = "n"\nseeds = 3', r"figures\[1\].seeds: .* above the first table"),
        ("m = 12", "", r"graphs\[1\].m: missing; give a whole number"),
        ("m = 12", "m = []", r"graphs\[1\].m: the list is empty"),
        ("m = 12", "m = true", r"graphs\[1\].m: expected a whole number, got True"),
        ("m = 12", "m = [12, 46]", r"graphs\[1\].m: m must be .* to 45, got 46, in .*n=10"),
        ("m = 12", 'm = 12\nfamily = "../up"', r"graphs\[1\].family: give up to 60 letters"),
        ("rejection_dag", "rejection", r"graphs\[1\].generator: .* mean 'rejection_dag'"),
        ("rejection_dag", "shuffle", r"graphs\[1\].generator: shuffle needs a graph"),
        ('"shuffle"', '"path"', r"graphs\[1\].then\[2\].generator: path makes a new graph"),
        ("0.5]", "1.5]", r"graphs\[1\].then\[1\].p: p must be a number from 0 to 1"),
        ("0.5]", "nan]", r"graphs\[1\].then\[1\].p: expected a number"),
        ('"dt",', '"dt", "dt",', r"algorithms\[2\].name: an earlier algorithm"),
        ('"Mine", parameters = { d = [1, 2], on = true }', '"dt"', r"algorithms\[2\].label: an"),
        ('"dt",', "3,", r"algorithms\[1\]: expected a table"),
        ('x = "n"', 'x = "k"', r"figures\[1\].x: 'k' is unknown; choose from family, n, m, p"),
        ('x = "n"', 'x = "p"', r"figures\[1\].panels: p is on the x-axis"),
        ('panels = "p"', "", r"figures\[1\]: it would mix graphs whose p is 0.0 and 0.5"),
        ('panels = "p"', "where = { p = 0.4 }", r"figures\[1\].where.p: no graph has 0.4"),
        ('x = "n"', 'x = "n"\ny = "step"', r"figures\[1\].y: .* did you mean 'steps'"),
        ('x = "n"', 'x = "n"\nalgorithms = "mine"', r"figures\[1\].algorithms: 'mine' is none"),
        ('x = "n"', 'x = "n"\nlabels = { dt = "Mine (d=1)" }', r"figures\[1\].labels: two"),
        ('"n"\npanels = "p"', '"p"\npanels = "n"\nxscale = "log"', r"figures\[1\].xscale: a log"),
        # Absurd grids, none of which is expanded or built.
        ("seeds = 2", "seeds = 1e15", r"graphs: the grids give over 10\^15 graphs"),
        ("[10, 20]", str([10**7 + i for i in range(300)]), "graphs: they have about 12,000,"),
        ("[10, 20]\nm = 12", "1e6\nm = 1e9", r"graphs\[1\]: that makes about"),
        ("d = [1, 2]", ", ".join(f"d{i} = [1, 2]" for i in range(99)), r"algorithms\[2\].param"),
    ],
)
def test_a_mistake_is_named_by_its_key(old, new, message):
    with pytest.raises(InputError, match=rf"^e\.toml: ({message})"):
        parse(old, new)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("mine.py:f", "absent.py:f", "algorithms[2]: absent.py: no such file"),
        ('"dt"', '"td"', "algorithms[1]: unknown algorithm 'td'"),
        ("on = true", "off = true", "algorithms[2]: cannot import mine.py:f"),
    ],
)
def test_a_bad_algorithm_stops_the_command_before_any_graph(
    tmp_path, monkeypatch, old, new, message
):
    monkeypatch.chdir(tmp_path)
    Path("mine.py").write_text("def f(graph, d, on=False): ...")
    Path("e.toml").write_text(FILE.replace(old, new))
    result = CliRunner().invoke(main, ["bench", "--experiment", "e.toml"])
    assert (result.exit_code, f"e.toml: {message}" in result.stderr) == (2, True), result.stderr
    assert not Path("datasets").exists()


def test_a_step_that_does_not_fit_its_graph_is_bad_input(tmp_path):
    graphs = '[{ generator = "erdos_renyi_edges", n = 30, m = 90, then = "meek_closure" }]'
    experiment = parse_experiment(f'algorithms = "dt"\ngraphs = {graphs}', Path("e.toml"))
    with pytest.raises(InputError, match=r"e\.toml: graphs\[1\]: cannot make experiment/"):
        store.generate(experiment.suite, tmp_path)


@pytest.mark.parametrize(
    "name", [name for name, g in generators().items() if not g.takes_graph and name != "network"]
)
def test_a_rehearsal_estimates_the_size_without_building(name):
    generator = generators()[name]
    values = {
        "n": 400 + (name == "friendship"),
        "k": 2,
        "m": 900,
        "layers": (9, 9),
        "width": (9, 9),
    }
    required = [key for key, p in generator.parameters.items() if p.default is p.empty]
    given = {key: values.get(key, 0.1) for key in required} | {"seed": 1}
    given = {key: value for key, value in given.items() if key != "seed" or generator.is_random}
    made = []
    size = rehearse(lambda: made.append(generator.function(**given)))
    assert not made
    g = generator.function(**given)
    assert 1 / 5 < size / (g.n_vertices + g.n_arcs + g.n_edges) < 5


def test_the_example_is_sound_as_windows_saves_it_too(tmp_path):
    example = read_experiment(ROOT / "examples/experiment.toml")
    assert len(example.algorithms) == 5
    (tmp_path / "e.toml").write_text(example.text, "utf-8-sig", newline="\r\n")
    assert read_experiment(tmp_path / "e.toml").charts == example.charts


def test_the_manual_lists_every_generator():
    manual = "".join(
        (ROOT / f"docs/{page}.md").read_text("utf-8") for page in ("datasets", "experiments")
    )
    assert [name for name in generators() if f"`{name}" not in manual] == []
