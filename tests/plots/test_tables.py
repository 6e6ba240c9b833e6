"""The numbers in the tables, against values worked out by hand."""

import math
from dataclasses import replace

import pytest

from pdagbench.harness.tasks import TASKS
from pdagbench.harness.tasks.task import Measure
from pdagbench.plots import content
from pdagbench.plots.measurements import flatten
from pdagbench.plots.sections import facts, growth, overview, resources, rivals
from pdagbench.plots.statistics import power_law, worst_tenfold


def named(blocks, name):
    return next(block for block in blocks if block.name == name).data


def test_the_profile_counts_a_failure_as_never_solved(made):
    a, b, c, d = (made.graph(name) for name in "abcd")
    shares = overview.profile(
        made.table(
            {
                a: {"dt": 1, "wbl": 3, "ts": 1},
                b: {"dt": 50, "wbl": 1},
                c: {"dt": "timeout", "wbl": 1},
                d: {"dt": "wrong", "wbl": "crash"},
            }
        )
    )
    assert dict(shares.loc[1]) == {"dt": 0.25, "wbl": 0.5, "ts": 1}
    assert dict(shares.loc[:10].iloc[-1]) == {"dt": 0.25, "wbl": 0.75, "ts": 1}
    assert dict(shares.iloc[-1]) == {"dt": 0.5, "wbl": 0.75, "ts": 1}


def test_a_family_is_won_by_the_most_graphs(made):
    costs = {
        "x/1": {"auto": 1, "dt": 2, "wbl": 3, "ges": 0.1},
        "x/2": {"auto": 3, "dt": 4, "wbl": 5},
        "x/3": {"auto": 900, "dt": "timeout", "wbl": 1},
        "y/1": {"auto": "wrong", "dt": 2, "wbl": 1},
        "z/1": {"auto": "timeout"},
    }
    rows = made.table({made.graph(name): cells for name, cells in costs.items()}, peers=["ges"])
    x, y, z = named(overview.blocks(rows), "winners").itertuples(index=False)
    assert x == ("x", 3, "auto", 2, "dt", 2, 3)
    assert y == ("y", 1, "wbl", 1, "wbl", 1, 1)
    assert math.isnan(z.wins)


def test_auto_is_compared_with_the_best_other_built_in(made):
    costs = {
        "x/ahead": {"auto": 1, "dt": 4, "wbl": 8, "mine": 0.1},
        "x/level": {"auto": 1.25, "dt": 1},
        "x/behind": {"auto": 40e-6, "dt": 1, "ts": 10e-6},
        "x/too-short": {"auto": 19e-6, "dt": 1e-6},
        "x/alone": {"auto": 1, "dt": "timeout"},
        "y/failed": {"auto": "timeout", "dt": 1},
    }
    rows = made.table({made.graph(name): cells for name, cells in costs.items()})
    x, _, everything = named(rivals.built_in(rows), "auto").itertuples(index=False)
    assert x == ("x", 3, pytest.approx(1.25 ** (1 / 3)), 1, 4, "x/behind", "ts")
    assert (everything.over, everything.worst_ratio) == (2, math.inf)


def test_peers_are_compared_where_both_are_right(made):
    costs = {
        made.graph("a", 1000): {"auto": 1, "ges": 100, "pgmpy": 10},
        made.graph("b", 5000): {"auto": 1, "ges": 400, "pgmpy": "wrong"},
        made.graph("c", 5000): {"auto": 1, "ges": "timeout", "pgmpy": "memory"},
        made.graph("d", 999): {"auto": 2, "ges": 1, "pgmpy": 6},
    }
    table = named(rivals.peers(made.table(costs, peers=["ges", "pgmpy"])), "peers")
    assert list(table["large_mean"]) == pytest.approx([200, 10, 4000**0.5])
    assert list(table["large_worst"]) == [100, 10, 10]
    assert list(table["small_worst"]) == [0.5, 3, 0.5]
    failures = table[["wrong", "timeouts", "other_failures"]][:2]
    assert failures.to_numpy().tolist() == [[0, 1, 0], [1, 0, 1]]


def test_enumerators_are_compared_by_their_time_for_one_dag(made):
    graph = made.graph("a")
    ours, theirs = made.row(graph, "enum-auto", 1), made.row(graph, "enum-peer", 100)
    run = made.run([graph], [ours, theirs._replace(facts={"dags": 36})], peers=["enum-peer"])
    assert named(rivals.peers(flatten(run)), "peers")["small_worst"][0] == pytest.approx(25)


def test_a_peer_is_compared_only_with_its_own_kind_of_result(made):
    def line(cells):
        graph = made.graph("a")
        run = made.run([graph], [made.row(graph, *cell) for cell in cells.items()], ["enum-peer"])
        run.about.algorithms["enum-peer"].returns = "arc lists"
        (table,) = rivals.peers(flatten(run))
        return list(table.shown.loc[0, ["Against", "Small: worst"]])

    assert line({"enum-auto": 1, "enum-peer": 60}) == ["–", "–"]
    assert line({"enum-auto": 1, "enum-peer": 60, "enum-auto-arcs": 20}) == ["enum-auto-arcs", "3×"]


def test_memory_preparation_and_a_tasks_totals_are_shown(made):
    a, b = made.graph("a"), made.graph("b")
    rows = [
        made.row(graph, name, 1, steps)._replace(prepare_s=0.002, peak_bytes=steps * 2**20)
        for graph, name, steps in ((a, "auto", 1), (b, "auto", 5), (a, "dt", 4))
    ]
    task = replace(TASKS["extend"], totals=(Measure("steps", "Steps"),))
    costs, totals = resources.blocks(flatten(made.run([a, b], rows)), "extend", task)
    assert costs.shown.to_numpy().tolist() == [
        ["dt", "1", "1,000", "2", "4", "4"],
        ["auto", "2", "1,000", "2", "3", "5"],
    ]
    assert totals.shown.to_numpy().tolist() == [["dt", "1", "4", "1"], ["auto", "2", "6", "6"]]


def test_seeds_of_one_size_are_no_growth(made):
    def cells(times):
        costs = {made.graph(f"s/{m}", 0, m, series="s", label="s"): {"dt": t} for m, t in times}
        blocks = growth.blocks(made.table(costs), "extend", TASKS["extend"])
        return [block.shown["s"][0] for block in blocks if block.name == "scale-exponents"]

    small, large = [(999, 0.5), (1000, 1), (1001, 3)], [(9999, 5), (10_000, 10), (10_001, 90)]
    assert cells(small) == []
    assert cells(small + large) == ["1.00 (10×)"]
    assert cells([*small, (2000, 1024)]) == ["10.00 (over 1,000,000×)"]


def test_exponents_use_the_sizes_that_finished(made):
    costs = {
        made.graph(f"s/{n}", n, 3 * n, series="s", label="s"): {
            "auto": n,
            "dt": n**2 if n < 1000 else "timeout",
            "meek": 1 if n == 10 else "skipped",
        }
        for n in (10, 100, 1000)
    }
    table = named(
        growth.blocks(made.table(costs), "extend", TASKS["extend"]), "scale-exponents"
    ).set_index("algorithm")
    assert dict(table["exponent"]) == pytest.approx({"dt": 2, "auto": 1})
    assert dict(table["worst_tenfold"]) == pytest.approx({"dt": 100, "auto": 10})


def test_growth_is_scaled_to_a_tenfold():
    assert worst_tenfold([4, 1, 2], [8, 1, 2]) == pytest.approx(100)
    assert math.isnan(worst_tenfold([3, 3], [1, 2]))
    assert math.isnan(power_law([3, 3], [1, 2])[0])


def test_the_summary_counts_failures_and_admits_an_unfinished_run(made):
    graph = made.graph("a")
    cells = {"dt": "timeout", "wbl": "timeout", "ts": "wrong", "auto": 1}
    rows = [made.row(graph, *cell)._replace(disturbed=cell[1] == 1) for cell in cells.items()]
    run = made.run([graph], rows, finished=False)
    summary = facts.summary(flatten(run), run.about)
    assert "Wrong answers: 1, from ts. Timeouts: 2." in summary
    assert summary.endswith("on the machine: 1. The run is unfinished.")
    assert list(facts.endings(flatten(run)).shown["disturbed"]) == ["0", "0", "0", "1"]


@pytest.mark.parametrize(
    ("value", "text"), [(0, "0"), (1.2345e-5, "0.0000123"), (10, "10"), (12345.6, "12,346")]
)
def test_numbers_have_no_exponent(value, text):
    assert content.rounded(value) == text


@pytest.mark.parametrize(("value", "text"), [(256, "256"), (9999, "10k"), (999_999, "1M")])
def test_counts_are_short(value, text):
    assert content.short_count(value) == text


def test_tables_show_labels_and_their_data_keep_names(made):
    rows = made.table({made.graph("x/1"): {"mine": 1}})
    rows["style"] = [style._replace(legend="Hubs") for style in rows["style"]]
    costs = resources.blocks(rows, "extend", TASKS["extend"])
    for table in (*overview.blocks(rows), *costs, facts.endings(rows)):
        assert "Hubs" in list(table.shown.iloc[0]) and "mine" in list(table.data.iloc[0])
