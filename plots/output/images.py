"""A figure as files, and the pieces into which a narrow page cuts it."""

import io
from typing import NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox
from PIL import Image

# With a palette a file is a third of the size. With fewer colours, pale bands turn grey.
COLOURS = 256
MARGIN = 0.02  # inches around a piece


class Piece(NamedTuple):
    """A rectangle of the PNG, in pixels from its top left."""

    x: int
    y: int
    width: int
    height: int


class Images(NamedTuple):
    png: bytes
    webp: bytes  # the same pixels in a fifth less space, for the page
    pdf: bytes
    whole: Piece
    legend: list[Piece]  # its entries
    panels: list[Piece]


def images(figure: Figure) -> Images:
    for ax in figure.axes:
        ax.tick_params(labelleft=True)  # a panel that shares its axis may stand alone on the page
    raw, png, webp, pdf = (io.BytesIO() for _ in range(4))
    figure.savefig(raw, format="png", pil_kwargs={"compress_level": 0})
    figure.set_layout_engine("none")  # the pieces and the PDF keep this layout
    image = Image.open(raw)
    dpi = image.width / figure.get_figwidth()
    figure.set_dpi(dpi)
    figure.draw_without_rendering()

    def piece(*artists: Artist) -> Piece:
        boxes = [box for artist in artists if (box := artist.get_tightbbox())]
        box = Bbox.union(boxes).padded(MARGIN * dpi)
        return Piece(*map(round, (box.x0, image.height - box.y1, box.width, box.height)))

    entries = [
        piece(handle, text)
        for legend in figure.legends
        for handle, text in zip(legend.legend_handles, legend.get_texts(), strict=True)
        if handle
    ]
    panels = [
        piece(ax, *(line for line in ax.lines if not line.get_clip_on())) for ax in figure.axes
    ]
    figure.savefig(pdf, format="pdf", metadata={"CreationDate": None})
    small = _with_palette(image.convert("RGB"))
    small.save(png, "png", dpi=image.info["dpi"], optimize=True)
    small.save(webp, "webp", lossless=True)
    whole = Piece(0, 0, *image.size)
    return Images(png.getvalue(), webp.getvalue(), pdf.getvalue(), whole, entries, panels)


def _with_palette(image: Image.Image) -> Image.Image:
    """Each entry becomes the commonest colour that it stands for, so that lines keep theirs."""
    small = image.quantize(COLOURS, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
    pixels, entries = np.asarray(image).reshape(-1, 3), np.asarray(small).ravel()
    _, firsts, counts = np.unique(pixels @ [1 << 16, 1 << 8, 1], True, return_counts=True)
    palette = np.zeros((COLOURS, 3), np.uint8)
    for first in firsts[np.argsort(counts)]:
        palette[entries[first]] = pixels[first]
    small.putpalette(palette.tobytes())
    return small
