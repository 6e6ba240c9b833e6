"""Tetrad's text, which is also what causal-learn prints."""

import re

import numpy as np

from pdagbench.algorithms.errors import GraphError
from pdagbench.algorithms.graph.pdag import PDAG
from pdagbench.datasets.formats import edges, labels, table, text
from pdagbench.datasets.formats.text import LineError

_NODES = re.compile(rb"^[ \t]*Graph Nodes:", re.IGNORECASE | re.MULTILINE)
_EDGES = re.compile(rb"\n[ \t]*Graph Edges:[ \t]*(?=\n)", re.IGNORECASE)
_NEXT_SECTION = re.compile(rb"\n[ \t]*+(?:Graph [\w ]+:|[A-Za-z][^\n]*:[ \t]*\n)")
_EDGE = re.compile(rf"(?:\d+\. +)?(.+?) +({edges.ARROW}) +(.+)")
_UNFIT = rf"[;,]|[^\S ]|\A | \Z|  |(?:\A| )(?:{edges.ARROW})(?: |\Z)|(?i:Graph \w+:)"


def recognises(data: bytes) -> bool:
    return bool(_NODES.search(data, 0, text.HEAD_BYTES))


def parse(data: bytes) -> PDAG:
    """Tags and bootstrap shares after an edge are ignored, and so are further sections."""
    if not (nodes := _NODES.search(data)):
        raise LineError(1, "expected the line 'Graph Nodes:'")
    if not (title := _EDGES.search(data, nodes.end())):
        raise LineError(
            data.count(b"\n"), "there is no line 'Graph Edges:'; is the file truncated?"
        )
    stop = _end_of_section(data, title.end())
    if second := _NODES.search(data, stop):
        raise LineError(text.line_at(data, second.start()), "a second graph; a file holds one")
    listed = (
        data[nodes.end() : title.start()].decode().strip().replace("\t", " ").replace("\n", ";")
    )
    listed = listed if ";" in listed else listed.replace(",", ";")
    body = memoryview(data)[title.end() : stop]
    graph = _by_columns(listed, body)
    return _by_lines(listed, body, text.line_at(data, title.end())) if graph is None else graph


def render(graph: PDAG) -> bytes:
    names = labels.to_texts(graph, "Tetrad text", _UNFIT)
    lines = ["Graph Nodes:", ";".join(names), "", "Graph Edges:"]
    number = 1
    for mark, pairs in ("-->", graph.arc_array()), ("---", graph.edge_array()):
        numbered = enumerate(zip(*pairs.T.tolist(), strict=True), number)
        lines += [f"{k}. {names[u]} {mark} {names[v]}" for k, (u, v) in numbered]
        number += len(pairs)
    return "\n".join([*lines, ""]).encode()


def _end_of_section(data: bytes, offset: int) -> int:
    colon = data.find(b":", offset)
    following = colon >= 0 and _NEXT_SECTION.search(data, data.rfind(b"\n", 0, colon))
    return following.start() + 1 if following else len(data)


def _by_columns(listed: str, body: memoryview) -> PDAG | None:
    """The quick way, if each line starts with four words: a number, a vertex, a mark, a vertex."""
    if " " in listed or not listed.strip(";"):
        return None
    # With the nodes as the first row, the table numbers them 1..n.
    first_row = f"0. {listed.replace(';', ' ')}".encode()
    rows = table.split(first_row + body, " ", skip=(0,), quotes=False)
    n, starts = int(rows.cells[: rows.starts[1]].max()), rows.starts[1:-1]
    if (np.diff(rows.starts[1:]) < 4).any():
        return None
    tails, marks, heads = (rows.cells.take(starts + column) for column in (1, 2, 3))
    kind_of = np.zeros(len(rows.texts), np.uint8)
    kind_of[n + 1 :] = [edges.KINDS.get(word, 0) for word in rows.texts[n + 1 :]]
    kinds = kind_of.take(marks)
    if ((tails > n) | (heads > n) | (tails == heads) | (kinds == 0)).any():
        return None
    names = labels.from_texts(rows.texts[1 : n + 1])
    return edges.assemble(names, np.column_stack((tails, heads)) - 1, kinds)


def _by_lines(listed: str, body: memoryview, first_line: int) -> PDAG:
    """The general way, which allows spaces in names and says what is wrong."""
    names = list(dict.fromkeys(filter(None, map(_squeeze, listed.split(";")))))
    position = {name: v for v, name in enumerate(names)}
    longest = max((name.count(" ") + 1 for name in names), default=1)
    found = []
    for number, line in enumerate(map(_squeeze, str(body, "utf-8").split("\n")), first_line):
        try:
            if line:
                found.append((*_edge(line, position, longest), number))
        except GraphError as error:
            raise LineError(number, str(error)) from None
    rows = np.array(found, np.int32).reshape(-1, 4)
    return edges.assemble(labels.from_texts(names), rows[:, :2], rows[:, 2], rows[:, 3])


def _squeeze(line: str) -> str:
    return " ".join(line.split())


def _edge(line: str, position: dict[str, int], longest: int) -> tuple[int, int, int]:
    if not (found := _EDGE.fullmatch(line)):
        raise GraphError(f"expected an edge such as '1. a --> b', got {text.shown(line)}")
    tail, mark, rest = found.groups()
    kind, words = edges.kind("", mark), rest.split(" ")
    heads = (" ".join(words[:k]) for k in range(min(longest, len(words)), 0, -1))
    head = next((name for name in heads if name in position), words[0])
    for name in tail, head:
        if name not in position:
            raise GraphError(f"{text.shown(name)} is not among the graph's nodes")
    return position[tail], position[head], kind
