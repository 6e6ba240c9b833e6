"""Tetrad's text, which is also what causal-learn prints."""

import re
from itertools import repeat

import numpy as np

from pdagbench.algorithms.errors import GraphError
from pdagbench.algorithms.graph import PDAG
from pdagbench.algorithms.layout import NONE, Array
from pdagbench.datasets.formats import edges, labels, table, text
from pdagbench.datasets.formats.text import LineError

_NODES = re.compile(rb"^[ \t]*Graph Nodes:", re.IGNORECASE | re.MULTILINE)
_EDGES = re.compile(rb"\n[ \t]*Graph Edges:[ \t]*(?=\n)", re.IGNORECASE)
_NEXT_SECTION = re.compile(rb"\n[ \t]*+(?:Graph [\w ]+:|[A-Za-z][^\n]*:[ \t]*\n)")
_EDGE = re.compile(rf"(?:\d+\. +)?(.+?) +({edges.ARROW}) +(.+)")
_UNFIT = rf"[;,\t\n\r]|\A | \Z|  |(?:\A| )(?:{edges.ARROW})(?: |\Z)|(?i:Graph \w+:)"

_Rows = tuple[Array, Array, Array]  # pairs, kinds and lines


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
    if second := _NODES.search(data, title.end()) if data.count(nodes[0]) > 1 else None:
        raise LineError(text.line_at(data, second.start()), "a second graph; a file holds one")
    listed = data[nodes.end() : title.start()].decode().replace("\n", ";")
    separator = ";" if ";" in listed.strip("; \t") else "[;,]"
    names = dict.fromkeys(filter(None, map(str.strip, re.split(separator, listed), repeat(" \t"))))
    position = {name: v for v, name in enumerate(names)}
    if end := _NEXT_SECTION.search(data, title.end()):
        data = data[: end.start() + 1]
    rows = None if " " in "".join(names) else _by_columns(data, title.end(), position)
    return edges.assemble(
        labels.from_texts(list(names)), *(rows or _by_lines(data, title.end(), position))
    )


def render(graph: PDAG) -> bytes:
    names = labels.to_texts(graph, "Tetrad text", _UNFIT)
    lines = ["Graph Nodes:", ";".join(names), "", "Graph Edges:"]
    number = 1
    for mark, pairs in ("-->", graph.arc_array()), ("---", graph.edge_array()):
        numbered = enumerate(zip(*pairs.T.tolist(), strict=True), number)
        lines += [f"{k}. {names[u]} {mark} {names[v]}" for k, (u, v) in numbered]
        number += len(pairs)
    return "\n".join([*lines, ""]).encode()


def _by_columns(data: bytes, offset: int, position: dict[str, int]) -> _Rows | None:
    """The quick way, if every line starts with four words: a number, a vertex, a mark, a vertex."""
    rows = table.split(data, " ", offset, skip=(0, *range(4, 64)), quotes=False)
    starts, count = rows.starts[:-1], len(rows.texts)
    if (np.diff(rows.starts) < 4).any():
        return None
    vertex_of = np.fromiter(map(position.get, rows.texts, repeat(NONE)), np.int32, count)
    kind_of = np.fromiter(map(edges.KINDS.get, rows.texts, repeat(NONE)), np.int8, count)
    pairs = np.column_stack([vertex_of.take(rows.cells[starts + c]) for c in (1, 3)])
    kinds = kind_of.take(rows.cells[starts + 2])
    return None if (pairs == NONE).any() or (kinds == NONE).any() else (pairs, kinds, rows.lines)


def _by_lines(data: bytes, offset: int, position: dict[str, int]) -> _Rows:
    """The general way, which allows spaces in names and says what is wrong."""
    found = []
    longest = max((name.count(" ") + 1 for name in position), default=1)
    lines = data[offset:].decode().replace("\t", " ").split("\n")
    for number, line in enumerate(lines, text.line_at(data, offset)):
        if line := line.strip(" "):
            try:
                found.append((*_edge(line, position, longest), number))
            except GraphError as error:
                raise LineError(number, str(error)) from None
    rows = np.array(found, np.int32).reshape(-1, 4)
    return rows[:, :2], rows[:, 2], rows[:, 3]


def _edge(line: str, position: dict[str, int], longest: int) -> tuple[int, int, int]:
    if not (found := _EDGE.fullmatch(" ".join(filter(None, line.split(" "))))):
        raise GraphError(f"expected an edge such as '1. a --> b', got {text.shown(line)}")
    tail, mark, rest = found.groups()
    kind, words = edges.kind("", mark), rest.split(" ")
    heads = (" ".join(words[:k]) for k in range(min(longest, len(words)), 0, -1))
    head = next((name for name in heads if name in position), words[0])
    for name in tail, head:
        if name not in position:
            raise GraphError(f"{text.shown(name)} is not among the graph's nodes")
    return position[tail], position[head], kind
