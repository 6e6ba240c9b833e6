"""What a file that cannot be read seems to be."""

import re

from pdagbench.algorithms.errors import GraphError
from pdagbench.algorithms.graph.marks import ARROW
from pdagbench.datasets.formats import text

NO_HEADER = "an arc list needs a header such as from,to, or else the format headerless"

_EXPORT = "save the graph as an arc list with the header from,to"
_XML = rb"(?:\xef\xbb\xbf)?\s*(?:<[?!].{,9999}?)?<"
_OPENINGS = {
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|" + _XML + rb"svg\b": "a picture",
    rb"%PDF-": "a PDF document",
    rb"PK\x03\x04": f"an Excel workbook or another ZIP archive; {_EXPORT}",
    rb"\xd0\xcf\x11\xe0": f"an Excel workbook; {_EXPORT}",
    rb"\x1f\x8b": "compressed with gzip, as R's .rds is; a compressed graph's name must end in .gz",
    rb"\xfd7zXZ": "compressed with xz; its name must end in .xz",
    rb"BZh\d1AY|\x28\xb5\x2f\xfd": "compressed with bzip2 or zstd; unpack it",
    rb"RD[XAB][23]\n|X\n\0\0\0": f"saved R data; {_EXPORT}",
    rb"\x80[\x02-\x05]": "a Python pickle; load it in Python and pass the object",
    rb"PAR1\x15|ARROW1\0": "a Parquet or Arrow table; load it with pandas and pass the DataFrame",
    rb"\x89HDF|MATLAB \d": f"an HDF5 or MATLAB file; {_EXPORT}",
    _XML + rb"(?i:html|!doctype html)\b": "a web page",
    _XML + rb"gexf\b": "GEXF; export the graph as GraphML",
    _XML + rb"graph>\s*<variables": "Tetrad's XML; save the graph as text or JSON",
    rb"\s*(?://[^\n]*\s+)*?(?:network\b[^\n{]*|net\s*)\{|" + _XML + rb"(?:BIF|smile)\b": (
        "a Bayesian network (BIF, XMLBIF, NET or XDSL); load it with pgmpy or pyAgrum and pass it"
    ),
    rb"\s*(?i:\*vertices|\*network) ": "Pajek's format; load it with igraph and pass the graph",
    rb"\s*(?:flowchart|graph) (?:TD|TB|LR|RL|BT)\s*[\n;]": f"a Mermaid chart; {_EXPORT}",
    rb'\s*"?(?:\[[^][\n]+\]){2}': "a model string of bnlearn; save arcs(fit) with write.csv",
}


def refuse(data: bytes) -> None:
    """Raise GraphError if the start of a file shows that it is of some other kind."""
    for opening, what in _OPENINGS.items():
        if re.match(opening, data[: text.HEAD_BYTES], re.DOTALL):
            raise GraphError(f"this is in none of the graph formats; it seems to be {what}")


def guess(data: bytes) -> str:
    """What text with no telling start may be, and how to go on."""
    lines = [line.decode(errors="replace") for line in text.head(data) if line.strip()]
    last = lines[-1] if lines else ""
    cells = re.split(r"[,;\t| ]+", last.strip())
    if data.lstrip().startswith((b"<", b"[", b"{")):
        return "it seems to be XML or JSON, but neither GraphML nor a graph's JSON"
    if re.search(ARROW, last):
        return "it seems to be edges such as a -> b, for which name the format headerless"
    if len(lines) > len(cells) + 1 > 3 and all(re.fullmatch(r"[-+.\deE]+", c) for c in cells):
        return (
            f"it seems to be a table of data, from which a graph has yet to be learned; {NO_HEADER}"
        )
    return f"it seems to be {'a table; ' + NO_HEADER if 1 < len(cells) < 9 else 'plain text'}"
