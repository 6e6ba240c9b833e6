"""The report's files, as bytes. Users' text is escaped here, once for each format."""

import io
from base64 import b64encode
from importlib import resources

import pandas as pd
from jinja2 import Environment, StrictUndefined
from matplotlib.figure import Figure
from PIL import Image

from pdagbench.datasets.cells import as_markdown, as_text
from pdagbench.plots.content import Block, Picture, Table
from pdagbench.plots.latex import as_latex


def render(summary: str, sections: dict[str, list[Block]]) -> dict[str, bytes]:
    files = {}
    for block in (block for blocks in sections.values() for block in blocks):
        files[f"{block.name}.csv"] = _csv(block.data)
        if isinstance(block, Picture):
            files[f"{block.name}.png"], files[f"{block.name}.pdf"] = _images(block.figure)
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
        source = resources.files(__package__).joinpath(f"{name}.jinja").read_text("utf-8")
        page = environment.from_string(source)
        files[name] = page.render(summary=summary, sections=sections, files=files).encode()
    return files


def _csv(data: pd.DataFrame) -> bytes:
    safe = data.astype(object).map(_as_cell)
    return safe.to_csv(index=False, lineterminator="\n").encode()


def _as_cell(value: object) -> object:
    if isinstance(value, float):
        return "" if pd.isna(value) else f"{value:.6g}" if value % 1 else f"{value:.0f}"
    return as_text(value) if isinstance(value, str) else value


def _images(figure: Figure) -> tuple[bytes, bytes]:
    raw, png, pdf = io.BytesIO(), io.BytesIO(), io.BytesIO()
    figure.savefig(raw, format="png", pil_kwargs={"compress_level": 0})
    figure.set_layout_engine("none")  # the PDF keeps this layout
    figure.savefig(pdf, format="pdf", metadata={"CreationDate": None})
    # With a palette the file is a third of the size.
    image = Image.open(raw)
    small = image.convert("RGB").quantize(
        method=Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE
    )
    small.save(png, "png", dpi=image.info["dpi"])
    return png.getvalue(), pdf.getvalue()
