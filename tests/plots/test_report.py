"""`pdagbench figures`, from a stored run to the files."""

import base64
import csv
import io
import re
from html.parser import HTMLParser

import pytest
from click.testing import CliRunner
from PIL import Image

from pdagbench.cli import main

NAME = "=1+1 <b>&amp; $\\nosuch$ *a*|[b](c) _d"


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.texts, self.links = set(), set(), []
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.links += [value for key, value in attrs if key in ("src", "href")]

    def handle_data(self, data):
        self.texts.add(data)


def figures(run, out):
    return CliRunner().invoke(main, ["figures", str(run), "--out", str(out)])


def store(made, folder, graphs, cells):
    rows = [made.row(graph, *cell) for graph in graphs for cell in cells.items()]
    return made.save(made.run(graphs, rows), folder)


@pytest.fixture(scope="module")
def report(made, tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    graphs = [made.graph(f"{NAME}/a", label=NAME, figures=("4.1",))]
    run = store(made, folder / "run", graphs, {"wbl": 2, "dt": "timeout", NAME: 1})
    assert figures(run, folder / "out").exit_code == 0
    return folder / "out"


def test_a_figure_comes_in_three_formats(report):
    assert Image.open(report / "figure-4.1.png").convert("RGB").getpixel((0, 0)) == (255, 255, 255)
    assert (report / "figure-4.1.pdf").read_bytes().startswith(b"%PDF")
    with (report / "figure-4.1.csv").open() as file:
        lines = [(row["algorithm"], row["status"], row["max_s"]) for row in csv.DictReader(file)]
    assert lines == [("dt", "timeout", ""), ("wbl", "ok", "2.4"), (f"'{NAME}", "ok", "1.2")]


def test_the_page_needs_no_other_file(report):
    links = Page(report / "report.html").links
    assert all(link.startswith(("#", "data:")) for link in links)
    picture = next(link for link in links if link.startswith("data:image/"))
    inside = Image.open(io.BytesIO(base64.b64decode(picture.partition(",")[2])))
    assert inside.tobytes() == Image.open(report / "figure-4.1.png").convert("RGB").tobytes()


def test_the_markdown_links_to_files_that_exist(report):
    links = set(re.findall(r"(?<!\\)\]\((.*?)\)", (report / "report.md").read_text("utf-8")))
    assert links == {f.name for f in report.iterdir() if f.suffix in (".csv", ".png", ".tex")}


def test_names_stay_text(report):
    page = Page(report / "report.html")
    assert NAME in page.texts
    assert "b" not in page.tags
    escaped = r"| =1+1 \<b\>\&amp; \$\\nosuch\$ \*a\*\|\[b\](c) \_d |"
    assert escaped in (report / "report.md").read_text("utf-8")
    for file in report.glob("*.csv"):
        with file.open(encoding="utf-8") as lines:
            assert not [cell for line in csv.reader(lines) for cell in line if cell[:1] == "="]


@pytest.mark.parametrize(
    "cells", [{"auto": 1}, {"auto": "timeout", "dt": 1, "wbl": "crash"}, {"dt": "timeout"}]
)
def test_a_run_without_figure_graphs_has_a_report(made, tmp_path, cells):
    run = store(made, tmp_path / "run", [made.graph("empty", 0, 0, None)], cells)
    assert figures(run, tmp_path).exit_code == 0
    assert (tmp_path / "dataset.png").exists()


def test_a_report_replaces_the_last_and_nothing_else(made, tmp_path):
    first = store(made, tmp_path / "first", [made.graph("a")], {"dt": 1})
    second = store(made, tmp_path / "second", [made.graph("a")], {"closure-auto": 1})
    out = tmp_path / "out"
    out.mkdir()
    (out / "profile.png").write_text("mine")
    figures(first, out)
    assert list(out.glob("dataset.*"))
    figures(second, out)
    assert not list(out.glob("dataset.*"))
    assert (out / "profile.png").read_text() == "mine"


def test_a_users_file_is_not_overwritten(made, tmp_path):
    run = store(made, tmp_path / "run", [made.graph("a", label="a")], {"dt": 1})
    (tmp_path / "report.md").write_text("mine")
    result = figures(run, tmp_path)
    assert result.exit_code == 2
    assert "report.md is not from an earlier report" in result.stderr
    assert (tmp_path / "report.md").read_text() == "mine"
    assert {path.name for path in tmp_path.iterdir()} == {"run", "report.md"}


def test_what_is_no_usable_run_is_refused(made, tmp_path):
    empty = store(made, tmp_path / "empty", [made.graph("a")], {})
    orphan = made.save(made.run([], [made.row(made.graph("a"), "dt", 1)]), tmp_path / "orphan")
    causes = {tmp_path: "not a run", empty: "no results yet", orphan: "instances.csv does not"}
    for run, cause in causes.items():
        result = figures(run, tmp_path / "out")
        assert (result.exit_code, cause in result.stderr) == (2, True)
    assert not (tmp_path / "out").exists()
