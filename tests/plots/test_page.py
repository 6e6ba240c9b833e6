"""The two pages: their opening, their links, and the pieces of a picture for a narrow screen."""

import io
import re
from html import unescape
from urllib.request import urlopen

import numpy as np
import pandas as pd
import pytest
from PIL import Image, ImageColor

from pdagbench.plots.content import Cell, Note, Notes, Opening, Table
from pdagbench.plots.measurements import flatten
from pdagbench.plots.output.images import images
from pdagbench.plots.output.render import render
from pdagbench.plots.style import BUILT_IN
from pdagbench.plots.thesis.figures import pictures
from pdagbench.plots.thesis.reproduction import reproduce

TEXT = "<i>|*"


def test_a_reproduction_opens_with_its_result_and_has_no_loose_link(made):
    graphs = [graph for graph in made.suite("figures") if graph.family == "path"]
    cells = {"dt": 100, "wbl": 1}
    run = made.run(graphs, [made.row(g, *cell, steps=1) for g in graphs for cell in cells.items()])
    opening, sections = reproduce(run, flatten(run))
    del sections["Figures of the thesis"]
    files = render("The summary.", sections, opening)
    assert b"reproduced,0,1,0\n" in files["tally.csv"]
    for name, link in (("report.html", r'href="#(.*?)"'), ("report.md", r"\]\(#(.*?)\)")):
        page = files[name].decode()
        assert page.index("Malte Luttermann") < page.index("The summary.") < page.index("Verdicts")
        links = set(re.findall(link, page))
        assert {f"finding-{number}" for number in range(1, 13)} <= links
        assert links <= set(re.findall(r' id="(.*?)"', page))


def test_text_stays_text_in_every_part():
    data = pd.DataFrame({"=a": ["=b #1 %20 ×"]})
    cell = Cell(TEXT, link="note", summary=TEXT, details=(TEXT,))
    table = Table("table", "", "", data, pd.DataFrame({"a": [cell]}))
    notes = Notes("notes", "", "", data, [Note(TEXT, TEXT, "note")])
    files = render("", {"Notes": [notes]}, Opening("", TEXT, [TEXT], table))
    assert TEXT not in files["report.html"].decode()
    assert unescape(files["report.html"].decode()).count(TEXT) == 7
    assert files["report.md"].decode().count(r"\<i\>\|\*") == 7
    assert files["table.csv"] == "'=a\n'=b #1 %20 ×\n".encode()
    downloads = re.findall(r'download="(.*?)" href="(.*?)"', files["report.html"].decode())
    assert {name: urlopen(unescape(address)).read() for name, address in downloads} == {
        name: files[name] for name in ("table.csv", "table.tex", "notes.csv")
    }


@pytest.mark.parametrize("number", ["4.3", "4.4"])
def test_the_pieces_of_a_picture_leave_nothing_out(made, number):
    graphs = [graph for graph in made.suite("figures") if number in graph.figures]
    rows = made.table({graph: {"dt": "timeout", "wbl": 1} for graph in graphs})
    (picture,) = (p for p in pictures(rows) if p.name.endswith(number))
    drawn = images(picture.figure)
    assert (len(drawn.legend), len(drawn.panels)) == (2, len(picture.figure.axes))
    assert max(panel.width for panel in drawn.panels) < 0.6 * drawn.whole.width
    ink = np.array(Image.open(io.BytesIO(drawn.webp)).convert("L")) < 200
    assert ink.any()
    pixels = np.array(Image.open(io.BytesIO(drawn.png)).convert("RGB"), int)
    assert np.abs(pixels - ImageColor.getrgb(BUILT_IN["wbl"].colour)).max(axis=2).min() < 8
    for x, y, width, height in (*drawn.legend, *drawn.panels):
        ink[max(y, 0) : y + height, max(x, 0) : x + width] = False
    assert not ink.any()
