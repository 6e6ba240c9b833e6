"""One colour and one marker for each algorithm, and the look of all figures."""

from collections import Counter
from collections.abc import Mapping
from itertools import cycle
from typing import Any, NamedTuple

from pdagbench.harness.entrants.algorithm import ANY
from pdagbench.harness.kinds import Origin
from pdagbench.harness.runs.about import Entrant
from pdagbench.harness.tasks import TASKS

WIDTH = 7.2  # inches: the text width of a two-column paper
LABEL_LENGTH = 100  # characters of a label that the user chose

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
    "savefig.dpi": 150,
}


class Style(NamedTuple):
    legend: str
    colour: str
    marker: str
    dashes: str = "-"


# The colours are Okabe and Ito's and Paul Tol's. The markers tell the algorithms apart as well,
# and those for one class of graphs have dotted lines. An algorithm needs no entry here.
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
    "enum-meek": Style("meek (Listing 3.9)", "#aa4499", "X"),
    "enum-source": Style("source (Listing 3.12)", "#009e73", "D"),
    "closure-rules": Style("Meek's rules", "#aa4499", "X"),
    **{task.ours: _AUTO for task in TASKS.values()},
}
# Seven colours and six markers make 42 pairs.
_OTHER_COLOURS = ("#ee3377", "#225522", "#663333", "#0099bb", "#997700", "#7744cc", "#555555")
_OTHER_MARKERS = ("x", "+", "1", "2", "3", "4")


def styles(entrants: Mapping[str, Entrant]) -> dict[str, Style]:
    """The algorithms with a fixed look in their order, then the others in the order of the run."""
    looks = {name: style for name, style in BUILT_IN.items() if name in entrants}
    others = [name for name in entrants if name not in BUILT_IN]
    for name, colour, marker in zip(others, cycle(_OTHER_COLOURS), cycle(_OTHER_MARKERS)):
        line = "-" if entrants[name].origin == Origin.BUILT_IN else "--"
        dashes = line if entrants[name].accepts == ANY else ":"
        looks[name] = Style(shorten(name), colour, marker, dashes)
    labels = Counter(entrant.label for entrant in entrants.values())
    for name, entrant in entrants.items():
        if label := entrant.label:
            legend = label if labels[label] == 1 else f"{label} ({name})"
            looks[name] = looks[name]._replace(legend=shorten(legend, LABEL_LENGTH))
    return looks


def shorten(name: str, length: int = 40) -> str:
    """A name on one line. The end of a long one is kept, since paths differ there."""
    line = " ".join(name.split())
    return line if len(line) <= length else f"…{line[1 - length :]}"
