"""One colour and one marker for each algorithm, and the look of all figures."""

from collections.abc import Iterable
from itertools import cycle
from typing import Any, NamedTuple

WIDTH = 7.2  # inches: the text width of a two-column paper
LABEL_LENGTH = 40

RC: dict[str, Any] = {
    "text.parse_math": False,  # names are the user's text
    "font.size": 7.5,
    "axes.titlesize": 8,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.grid.axis": "y",
    "axes.axisbelow": True,
    "grid.color": "#e4e4e4",
    "grid.linewidth": 0.5,
    "xtick.labelsize": 6.5,
    "ytick.labelsize": 6.5,
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
    "lines.linewidth": 0.9,
    "lines.markersize": 4,
    "lines.markeredgewidth": 0.6,
    "legend.frameon": False,
    "figure.labelsize": 7.5,
    "pdf.fonttype": 42,  # publishers refuse Type 3 fonts
    "savefig.dpi": 200,
}


class Style(NamedTuple):
    legend: str
    colour: str
    marker: str
    dashes: str = "-"


# The colours are Okabe and Ito's and Paul Tol's. The markers tell the algorithms apart as well,
# and those for one class of graphs have dotted lines.
_AUTO = Style("auto", "#000000", "*")
BUILT_IN = {
    "dt": Style("DT", "#d55e00", "o"),
    "dt+h": Style("DT+H", "#e69f00", "s"),
    "dt+p": Style("DT+P", "#882255", "p"),
    "dtic": Style("DTIC", "#999933", "h"),
    "wbl": Style("WBL", "#0072b2", "^"),
    "wbl+do": Style("WBL+DO", "#56b4e9", "v"),
    "wbl-random": Style("WBL, random order", "#332288", "<"),
    "meek": Style("Meek", "#aa4499", "X"),
    "ts": Style("TS", "#009e73", "D", ":"),
    "mcs": Style("MCS", "#cc79a7", "P", ":"),
    "lbfs": Style("LBFS", "#117733", ">", ":"),
    "cpdag": Style("CPDAG", "#44aa99", "d", ":"),
    "mpdag": Style("MPDAG", "#888888", "H", ":"),
    "auto": _AUTO,
    "enum-meek": Style("meek (Listing 3.9)", "#aa4499", "X"),
    "enum-source": Style("source (Listing 3.12)", "#009e73", "D"),
    "enum-auto": _AUTO,
    "closure-rules": Style("Meek's rules", "#aa4499", "X"),
    "closure-auto": _AUTO,
}
# Four colours and five markers make twenty pairs.
_OTHER_COLOURS = ("#663333", "#225522", "#ee3377", "#555555")
_OTHER_MARKERS = ("x", "1", "2", "3", "4")


def styles(algorithms: Iterable[str]) -> dict[str, Style]:
    """The built-in algorithms in their fixed order, then the others, with dashed lines."""
    names = set(algorithms)
    others = zip(sorted(names - set(BUILT_IN)), cycle(_OTHER_COLOURS), cycle(_OTHER_MARKERS))
    known = {name: style for name, style in BUILT_IN.items() if name in names}
    return known | {name: Style(shorten(name), hue, mark, "--") for name, hue, mark in others}


def shorten(name: str) -> str:
    """A name on one line. The end of a long one is kept, since paths differ there."""
    line = " ".join(name.split())
    return line if len(line) <= LABEL_LENGTH else f"…{line[1 - LABEL_LENGTH :]}"
