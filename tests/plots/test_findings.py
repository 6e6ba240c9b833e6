"""The findings, on made-up costs that follow the thesis, and on changes to them."""

import pytest

from pdagbench.plots.measurements import flatten
from pdagbench.plots.thesis import findings


def as_in_the_thesis(graph):
    """Costs, as multiples of WBL's, under which all twelve findings hold."""
    kind, edges = graph.name.split("/")[0], graph.undirected_edges
    complete, p = graph.family.startswith("complete"), graph.parameters.get("p", 0.5)
    crossing = {"directed": 200_000, "undirected": 2_000_000, "pdirected": 350_000}[kind]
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


@pytest.fixture
def decide(made):
    def decide(time=lambda graph, costs: {}):
        """`time` changes the times alone. A cost of None leaves the cell out."""
        rows, graphs = [], made.suite("figures")
        for graph in graphs:
            costs = as_in_the_thesis(graph)
            for name, cost in (costs | time(graph, costs)).items():
                if cost is not None:
                    rows.append(made.row(graph, name, cost, round(1e6 * costs[name])))
        verdicts, *_ = findings.tables(flatten(made.run(graphs, rows)))
        return verdicts.data.set_index("number")

    return decide


def test_all_twelve_can_be_reproduced(decide):
    verdicts = decide()
    assert list(verdicts.index) == list(range(1, 13))
    assert set(verdicts["time"]) == set(verdicts["steps"]) == {"reproduced"}


def test_all_twelve_can_fail(decide):
    def reversed_(graph, costs):
        """Every ratio upside down, and no two algorithms or shares of arcs alike."""
        drift = 100 ** graph.parameters.get("p", 0)
        inverse = {name: 1 / cost for name, cost in costs.items()}
        apart = {"ts": 0.01, "mcs": 0.01, "lbfs": 1, "wbl+do": 0.8}
        return {name: cost * drift for name, cost in (inverse | apart).items()}

    verdicts = decide(reversed_)
    assert set(verdicts["time"]) == {"not reproduced"}
    assert set(verdicts["steps"]) == {"reproduced"}


@pytest.mark.parametrize(
    ("number", "family", "change", "expected"),
    [
        (2, "complete", {"dt": 0.9}, "partly"),
        (5, "path", {"dt+h": 1}, "partly"),  # a tie beats nothing
        (6, "complete-e", {"dt+h": 0.01}, "reproduced"),  # "mostly"
        (7, "path", {"dt": 50}, "reproduced"),
        (7, "path", {"dt": 49}, "partly"),
        (7, "path", {"dt": 201}, "partly"),
        (11, "path", {"meek": 299}, "partly"),
        (12, "path", {"lbfs": None}, "not measured"),
        (12, "path", {"lbfs": "timeout"}, "not measured"),
        (12, "path", {"lbfs": "wrong"}, "not measured"),
    ],
)
def test_one_family_moves_a_verdict(decide, number, family, change, expected):
    verdicts = decide(lambda graph, _: change if graph.family == family else {})
    assert verdicts.loc[number, "time"] == expected


def test_a_part_of_the_graphs_decides_only_the_findings_about_them(decide):
    verdicts = decide(lambda graph, costs: {} if graph.family == "path" else dict.fromkeys(costs))
    assert dict(verdicts["time"][verdicts["time"] != "not measured"]) == {7: "reproduced"}
