"""The findings, on made-up costs that follow the thesis, and on changes to them."""

import csv
from dataclasses import replace
from importlib import resources

import numpy as np
import pytest

from pdagbench.plots.measurements import flatten
from pdagbench.plots.thesis import dataset, figures, tables
from pdagbench.plots.thesis.agreement import agreement
from pdagbench.plots.thesis.graphs import in_words
from pdagbench.plots.thesis.reproduction import reproduce
from pdagbench.plots.thesis.verdicts import Evidence

with resources.files("pdagbench.plots.thesis").joinpath("original-times.csv").open() as file:
    ORIGINAL = list(csv.DictReader(file))
CHECKSUMS = {row["instance"]: row["sha256"] for row in ORIGINAL}
CLOSE = "too close: reproduced or partly"


def as_in_the_thesis(graph):
    """Costs, as multiples of WBL's, under which all twelve findings hold."""
    kind, edges = graph.name.split("/")[0], graph.undirected_edges
    complete, p = graph.family.startswith("complete"), graph.parameters.get("p", 0.5)
    crossing = {"directed": 200_000, "undirected": 2_000_000}.get(kind, 350_000)
    dt = (crossing / edges) ** 0.5 * 10 ** ((0.5 - p) / 0.8)
    if graph.family == "path":
        dt = 100
    if complete or not graph.extendable:
        dt = 0.25
    heuristic = 1.2 * dt if kind == "directed" else 0.3
    return {
        "dt": dt, "dt+h": heuristic, "dt+p": heuristic * (0.8 if kind == "directed" else 4),
        "wbl": 1, "wbl+do": 1.05, "wbl-random": 2, "meek": 1000, "ts": 0.2, "mcs": 0.2, "lbfs": 0.3,
    }  # fmt: skip


def on(family, change):
    return lambda graph, _: change if graph.family == family else {}


@pytest.fixture
def measure(made):
    def measure(time=lambda graph, costs: {}, suite="figures", checksums=CHECKSUMS, **columns):
        """A run and its table. `time` changes the times alone; a cost of None leaves a cell out."""
        graphs = [replace(g, sha256=checksums.get(g.name, "")) for g in made.suite(suite)]
        rows = []
        for graph in graphs:
            costs = as_in_the_thesis(graph)
            for name, cost in (costs | time(graph, costs)).items():
                if cost is not None:
                    row = made.row(graph, name, cost, round(1e6 * costs[name]))
                    rows.append(row._replace(**columns))
        run = made.run(graphs, rows)
        return run, flatten(run)

    return measure


@pytest.fixture
def evidence(measure):
    return lambda *arguments, **options: Evidence.of(*measure(*arguments, **options))


def grades(judgements, way):
    return {number: judgement.verdict(way).measured for number, judgement in judgements.items()}


def test_all_twelve_can_be_reproduced(evidence):
    judged = evidence().judge_all()
    assert grades(judged, "time") == dict.fromkeys(range(1, 13), "reproduced")
    assert {str(judgement.verdict("steps")) for judgement in judged.values()} == {"reproduced"}


def test_all_twelve_can_fail(evidence):
    def reversed_(graph, costs):
        """Every ratio upside down, and no two algorithms or shares of arcs alike."""
        drift = 100 ** graph.parameters.get("p", 0)
        inverse = {name: 1 / cost for name, cost in costs.items()}
        apart = {"ts": 0.01, "mcs": 0.01, "lbfs": 1, "wbl+do": 0.8}
        return {name: cost * drift for name, cost in (inverse | apart).items()}

    judged = evidence(reversed_).judge_all()
    assert set(grades(judged, "time").values()) == {"not reproduced"}
    assert set(grades(judged, "steps").values()) == {"reproduced"}


@pytest.mark.parametrize(
    ("number", "family", "change", "measured", "verdict"),
    [
        (2, "complete", {"dt": 0.99}, "partly", "too close: partly or not reproduced"),
        (5, "path", {"dt+h": 1}, "partly", CLOSE),  # a tie beats nothing
        (6, "complete-e", {"dt+h": 0.01}, "reproduced", "too close"),  # "mostly"
        (7, "path", {"dt": 100}, "reproduced", "reproduced"),
        (7, "path", {"dt": 50}, "reproduced", CLOSE),
        (7, "path", {"dt": 49}, "partly", CLOSE),
        (7, "path", {"dt": 201}, "partly", CLOSE),
        (7, "path", {"dt": 500}, "partly", "partly"),
        (12, "path", {"lbfs": None}, "not measured", "not measured"),
        (12, "path", {"lbfs": "wrong"}, "not measured", "not measured"),
        # A timeout took 30 s or more, and WBL takes 1 s.
        (12, "path", {"lbfs": "timeout"}, "partly", "partly"),
        (7, "path", {"dt": "timeout"}, "partly", CLOSE),
        (7, "path", {"dt": "timeout", "wbl": "timeout"}, "not reproduced", "too close"),
        (11, "path", {"meek": "timeout", "dt": 1}, "reproduced", "reproduced"),
    ],
)
def test_one_family_moves_a_verdict(evidence, number, family, change, measured, verdict):
    found = evidence(on(family, change)).judge(number).verdict("time")
    assert (found.measured, str(found)) == (measured, verdict)


def test_a_timeout_bounds_a_fit(evidence):
    def exponent(change):
        """On the undirected graphs, where the path is the smallest."""
        return evidence(on("path", change)).judge(1).outcomes["time"][2].cases[0]

    slow, unknown = exponent({"dt": "timeout"}), exponent({"wbl": "timeout"})
    assert slow.surely
    assert slow.measured.low < slow.measured.high < 0
    assert unknown.close


def test_a_timeout_outside_the_call_bounds_nothing(evidence):
    found = evidence(on("path", {"dt": "timeout"}), detail="no answer within 30 s while reading")
    assert str(found.judge(7).verdict("time")) == "not measured"


def test_signs_of_a_busy_machine_widen_the_interval(evidence):
    def width(**columns):
        low, high = (
            evidence(on("path", {"dt": 100}), **columns)
            .judge(7)
            .outcomes["time"][1]
            .cases[0]
            .likely
        )
        return high / low

    calm = width()
    assert 1.5 < calm < 3
    assert width(disturbed=True) > 1.5 * calm
    assert width(cpu_s=0.3) > 1.5 * calm
    assert width(times_s=(1, 1, 2, 5, 5)) > 1.5 * calm


def test_a_part_of_the_graphs_decides_only_the_findings_about_them(evidence):
    judged = evidence(
        lambda graph, costs: {} if graph.family == "path" else dict.fromkeys(costs)
    ).judge_all()
    assert [n for n, grade in grades(judged, "time").items() if grade != "not measured"] == [7]


def test_each_finding_gets_its_conclusion(evidence):
    def time(graph, costs):
        change = {"dt+h": 5 * costs["dt"]} if graph.name.startswith("directed") else {}
        return change | ({"meek": 1, "dt+h": 5} if graph.name.startswith("pdirected") else {})

    judged = evidence(time).judge_all()
    original = grades(judged, "original")
    assert [number for number in original if original[number] == "reproduced"] == [2, 5, 6, 7]
    assert {number: judged[number].in_words() for number in (2, 5, 6, 11, 12)} == {
        2: "seems to hold in both",
        5: "seems to depend on the implementation",
        6: "holds in both",
        11: "fails in the original too",
        12: "seems to hold here; the original was not measured",
    }


def test_the_original_counts_only_on_the_same_graph(evidence):
    other = {name: "0" * 64 for name in CHECKSUMS if name.endswith("natural-p=0.1")}
    original = grades(evidence(checksums=CHECKSUMS | other).judge_all(), "original")
    assert [number for number in original if original[number] == "not measured"] == [7, 12]


def test_the_original_agrees_with_itself_on_another_clock(measure):
    times = {}
    for row in ORIGINAL:
        cost = float(row["median_s"] or 600) / 50
        times.setdefault(row["instance"], {})[row["algorithm"]] = cost
    inverse = {graph: {name: 1 / t for name, t in own.items()} for graph, own in times.items()}
    for costs, same in ((times, 439), (inverse, 0)):
        evidence = Evidence.of(*measure(lambda graph, _: costs[graph.name]))  # noqa: B023
        assert list(agreement(evidence).data.iloc[-1][["clear", "time"]]) == [439, same]


def test_a_rule_names_the_graphs_that_break_it(measure):
    evidence = Evidence.of(*measure(on("path", {"dt+h": 10})))
    table = tables.rules(evidence.judge_all(), in_words(evidence.graphs))
    (line,) = (line for line in table.shown.to_dict("records") if line["Rule"].link == "finding-5")
    assert line["Our times"].text.startswith("mostly: 10 of 12")
    assert [detail.partition(" [")[0] for detail in line["Our times"].details] == [
        "Breaks: undirected path, 13.3k edges, 0.1×",
        "Breaks: 50% directed path, 13.3k edges, 0.1×",
    ]
    assert not line["Our steps"].details


def test_the_whole_dataset_has_its_own_shares(measure):
    def time(graph, costs):
        unused = dict.fromkeys(("dt+p", "wbl-random", "meek", "ts", "mcs", "lbfs"))
        return unused | {"dt+h": 10 if graph.family == "star" else 0.001}

    assert not dataset.judge_whole(Evidence.of(*measure()))
    evidence = Evidence.of(*measure(time, "thesis"))
    shares = dataset.shares(evidence.judge_all(), dataset.judge_whole(evidence)).data.set_index(
        "number"
    )
    columns = ["time_figures_true", "time_figures_cases", "time_all_true", "time_all_cases"]
    stars = 12 + 60 + 20
    assert list(shares.loc[5, columns]) == [12, 12, 493 - stars, 493]


def test_both_sides_of_a_figure_span_one_factor(measure):
    run, rows = measure()
    picture = next(figures.beside(rows, Evidence.of(run, rows).original))
    ours, theirs = picture.figure.axes[:2]
    assert "recorded on another day" in theirs.get_title()
    assert np.ptp(np.log(ours.get_ylim())) == pytest.approx(np.ptp(np.log(theirs.get_ylim())))
    assert [t.get_text() for t in ours.get_xticklabels()] == [
        t.get_text() for t in theirs.get_xticklabels()
    ]
    assert theirs.lines[0].get_ydata()[0] == pytest.approx(151.2)  # DT on the path, in ms


def test_a_run_that_decides_nothing_has_only_the_figures(made):
    graphs = made.suite("figures")[:1]
    run = made.run(graphs, [made.row(graphs[0], "mine", 1)])
    opening, sections = reproduce(run, flatten(run))
    assert (opening, list(sections)) == (None, ["Figures of the thesis"])


def test_the_chosen_algorithms_are_drawn(made):
    graphs = made.suite("figures")[:1]
    run = made.run(graphs, [made.row(graphs[0], name, 1) for name in ("auto", "dt", "mine", "wbl")])
    (picture,) = figures.pictures(flatten(run, ["auto", "dt"]))
    assert [text.get_text() for text in picture.figure.legends[0].get_texts()] == ["DT", "auto"]
