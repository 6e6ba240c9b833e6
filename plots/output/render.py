"""The report's files, as bytes. Users' text is escaped here, once for each format."""

from base64 import b64encode
from importlib import resources
from urllib.parse import quote

import pandas as pd
from jinja2 import Environment, StrictUndefined

from pdagbench.datasets.cells import as_markdown, as_text, csv_text
from pdagbench.plots.content import Block, Cell, Opening, Picture, Table
from pdagbench.plots.latex import as_latex
from pdagbench.plots.output.images import Images, images


def render(
    summary: str, sections: dict[str, list[Block]], opening: Opening | None = None
) -> dict[str, bytes]:
    files = {}
    drawn: dict[str, Images] = {}
    blocks = [block for blocks in sections.values() for block in blocks]
    for block in [opening.table, *blocks] if opening else blocks:
        files[f"{block.name}.csv"] = _csv(block.data)
        if isinstance(block, Picture):
            image = drawn[block.name] = images(block.figure)
            files[f"{block.name}.png"], files[f"{block.name}.pdf"] = image.png, image.pdf
        if isinstance(block, Table):
            files[f"{block.name}.tex"] = as_latex(block).encode()
    pages = {
        "report.html": Environment(autoescape=True),
        "report.md": Environment(finalize=as_markdown),
    }
    for name, environment in pages.items():
        environment = environment.overlay(
            trim_blocks=True, keep_trailing_newline=True, undefined=StrictUndefined
        )
        environment.filters["base64"] = lambda data: b64encode(data).decode()
        environment.filters["quoted"] = lambda data: quote(data, safe=" ,/=+\\{}")
        environment.filters["cells"] = _cells
        source = resources.files(__package__).joinpath(f"{name}.jinja").read_text("utf-8")
        page = environment.from_string(source).render(
            summary=summary, opening=opening, sections=sections, files=files, drawn=drawn
        )
        files[name] = page.encode()
    return files


def _cells(table: Table) -> list[list[Cell]]:
    lines = table.shown.to_numpy()
    return [[cell if isinstance(cell, Cell) else Cell(cell) for cell in line] for line in lines]


def _csv(data: pd.DataFrame) -> bytes:
    return csv_text(map(_as_cell, line) for line in (data.columns, *data.to_numpy(object))).encode()


def _as_cell(value: object) -> object:
    if value is pd.NA:
        return ""
    if isinstance(value, float):
        return "" if pd.isna(value) else f"{value:.6g}" if value % 1 else f"{value:.0f}"
    return as_text(value) if isinstance(value, str) else value
