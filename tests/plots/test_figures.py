"""What the figures hold, read back from their axes."""

import numpy as np
import pytest
from matplotlib.colors import same_color

from pdagbench.harness import registry
from pdagbench.harness.kinds import Origin
from pdagbench.harness.runs.about import Entrant
from pdagbench.harness.tasks import TASKS
from pdagbench.plots.measurements import flatten
from pdagbench.plots.sections import growth
from pdagbench.plots.style import BUILT_IN, styles
from pdagbench.plots.thesis import figures as thesis


def legend(picture):
    return [text.get_text() for text in picture.figure.legends[0].get_texts()]


def curve(ax, algorithm):
    colour = BUILT_IN[algorithm].colour
    (line,) = (c for c in ax.lines if c.get_clip_on() and same_color(c.get_color(), colour))
    return list(line.get_ydata())


def test_each_figure_has_its_algorithms_and_the_users(made):
    cells = dict.fromkeys(["auto", "dt", "wbl", "wbl+do", "wbl-random", "ts", "_mine", "ges"], 1)
    rows = made.table(dict.fromkeys(made.suite("figures"), cells), peers=["ges"])
    pictures = list(thesis.pictures(rows))
    assert [picture.name for picture in pictures] == [f"figure-4.{i}" for i in range(1, 6)]
    assert legend(pictures[0]) == ["DT", "WBL", "WBL+DO", "TS", "_mine"]
    assert legend(pictures[4]) == ["WBL+DO", "WBL, random order", "_mine"]
    ticks = [[len(ax.get_xticks()) for ax in picture.figure.axes] for picture in pictures]
    assert ticks == [[8, 6], [7, 9], [7, 9], [5, 5, 5], [7, 9]]


def test_a_panel_follows_wbl_and_shows_spread_and_timeouts(made):
    slow, fast = (made.graph(x, m=1500, label=x, figures=("4.3",)) for x in ("a slow", "b fast"))
    rows = made.table({slow: {"wbl": 0.002, "dt": "timeout"}, fast: {"wbl": 0.001, "dt": 0.005}})
    (picture,) = thesis.pictures(rows)
    (ax,) = picture.figure.axes
    assert [label.get_text() for label in ax.get_xticklabels()] == ["b fast, 1.5k", "a slow, 1.5k"]
    assert curve(ax, "wbl") == [1, 2]
    assert curve(ax, "dt") == pytest.approx([5, np.nan], nan_ok=True)
    assert np.allclose(ax.collections[0].get_segments()[0], [[0, 4.5], [0, 6]])
    assert [text.get_text() for text in ax.texts] == ["timeout"]
    assert [list(line.get_xdata()) for line in ax.lines if not line.get_clip_on()] == [[1]]


def test_each_kind_of_delay_has_its_column(made):
    costs = {
        made.graph(f"s/{n}", n, n, series="s"): {"enum-auto": 18e-3 * n, "closure-auto": n}
        for n in (1, 2)
    }
    rows = made.table(costs)
    (delay, _), (closure, _) = (
        growth.blocks(rows[rows["task"] == name], name, TASKS[name])
        for name in ("enumerate", "closure")
    )
    assert np.allclose([curve(ax, "auto") for ax in delay.figure.axes], [[18, 36], [2, 4], [9, 18]])
    assert curve(closure.figure.axes[0], "auto") == [1000, 2000]


def test_v_structures_are_drawn_at_the_largest_size(made):
    rows = made.table(
        {g: {"dt": g.vertices + g.parameters["v_share"]} for g in made.suite("causal")}
    )
    (picture,) = growth.v_structures(rows)
    assert set(picture.data["vertices"]) == {10_000}
    assert curve(picture.figure.axes[0], "dt") == sorted(1000 * picture.data["median_s"].unique())


def test_a_new_algorithm_has_a_look_of_its_own():
    names = [name for name, entry in registry.BUILT_IN.items() if entry.task == "extend"]
    names += [f"new{i}" for i in range(20)]
    looks = styles(dict.fromkeys(names, Entrant("extend", Origin.BUILT_IN))).values()
    assert len({(look.colour, look.marker) for look in looks}) == len(names)


def test_a_legend_has_the_labels_and_tells_equal_ones_apart():
    labels = {"dt": "Old", "a[k=1]": "Mine", "a[k=2]": "Mine", "b": ""}
    looks = styles({name: Entrant("extend", Origin.USER, label=x) for name, x in labels.items()})
    assert [look.legend for look in looks.values()] == [
        "Old",
        "Mine (a[k=1])",
        "Mine (a[k=2])",
        "b",
    ]


def test_a_disturbed_measurement_is_ringed(made):
    graphs = [made.graph(f"s/{n}", n, 0, series="s", label="s") for n in (10, 100)]
    rows = [made.row(g, "dt", g.vertices)._replace(disturbed=g.vertices == 100) for g in graphs]
    picture, _ = growth.blocks(flatten(made.run(graphs, rows)), "extend", TASKS["extend"])
    assert picture.figure.axes[0].collections[-1].get_offsets().tolist() == [[100, 100_000]]
    assert "disturbed" in picture.caption
    assert list(picture.data["disturbed"]) == [False, True]
