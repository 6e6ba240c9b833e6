"""Tetrad's text, which is also what causal-learn prints."""

import re

import numpy as np

from pdagbench.algorithms.errors import GraphError
from pdagbench.algorithms.graph import kinds
from pdagbench.algorithms.graph.draft import Draft, LineError
from pdagbench.algorithms.graph.marks import ARROW, is_arrow
from pdagbench.algorithms.graph.pdag import PDAG
from pdagbench.datasets.formats import labels, table, text
from pdagbench.datasets.formats.record import Format
from pdagbench.datasets.formats.table import EMPTY

_NODES = re.compile(rb"^[ \t]*Graph Nodes:", re.IGNORECASE | re.MULTILINE)
_EDGES = re.compile(rb"\n[ \t]*Graph Edges:[ \t]*(?=\n)", re.IGNORECASE)
_NEXT_SECTION = re.compile(rb"\n[ \t]*+(?:Graph [\w ]+:|[A-Za-z][^\n]*:[ \t]*\n)")
_EDGE = re.compile(rf"(?:\d+\. +)?(.+?) +({ARROW}) +(.+)")
_UNFIT = rf"[;,]|[^\S ]|\A | \Z|  |(?:\A| )(?:{ARROW})(?: |\Z)|(?i:Graph \w+:)"
_WRAPPED = r"\A(?:\(.+\)|\[.+\])\Z"  # how the list of nodes shows a latent or a selection node
_HOLDS_EDGE = re.compile(rf"\S[ \t]+(?:{ARROW})[ \t]+\S").search


def recognises(data: bytes) -> bool:
    """causal-cmd's log, of any length, may come first. `find` is far faster than a pattern."""
    at = data.find(b"Graph Nodes:")
    below_log = at >= 0 and _NODES.match(data, data.rfind(b"\n", 0, at) + 1)
    return bool(below_log or _NODES.search(data, 0, text.HEAD_BYTES))


def parse(data: bytes) -> Draft:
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
    if stray := _HOLDS_EDGE(rest := data[stop:].decode()):
        note, line = text.shown(rest.partition("\n")[0].strip()), text.line_at(data, stop)
        later = line + rest.count("\n", 0, stray.start())
        raise LineError(line, f"{note} ends the edges, but line {later} has another; remove one")
    listed = (
        data[nodes.end() : title.start()].decode().strip().replace("\t", " ").replace("\n", ";")
    )
    listed = listed if ";" in listed else listed.replace(",", ";")
    body = memoryview(data)[title.end() : stop]
    if "(" in listed or "[" in listed:
        words = set(str(body, "utf-8").split())
        listed = ";".join(_bare(name.strip(), words) for name in listed.split(";"))
    line = text.line_at(data, title.end())
    return _by_columns(listed, body, line) or _by_lines(listed, body, line)


def render(graph: PDAG) -> bytes:
    names = labels.to_texts(graph, "Tetrad text", f"{_UNFIT}|{_WRAPPED}")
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


def _bare(name: str, words: set[str]) -> str:
    """A node as the edges name it, whose `words` these are."""
    return name[1:-1] if re.match(_WRAPPED, name) and name.split()[0] not in words else name


def _by_columns(listed: str, body: memoryview, first_line: int) -> Draft | None:
    """The quick way, if each line starts with four words: a number, a vertex, a mark, a vertex."""
    if " " in listed or not listed.strip(";"):
        return None
    # With the nodes as the first row, the table numbers them 1..n.
    first_row = f"0. {listed.replace(';', ' ')}".encode()
    rows = table.split(first_row + body, " ", scores=(0,), quotes=False)
    n, starts = int(rows.cells[: rows.starts[1]].max()), rows.starts[1:-1]
    widths = np.diff(rows.starts[1:])
    if (widths < 4).any():
        return None
    numbers, tails, marks, heads = (rows.cells.take(starts + column) for column in range(4))
    is_mark = np.zeros(len(rows.texts), np.bool_)
    is_mark[n + 1 :] = [bool(is_arrow(word)) for word in rows.texts[n + 1 :]]
    is_odd = (numbers != EMPTY) | (tails > n) | (heads > n) | ~is_mark.take(marks)
    if is_odd.any() or is_mark.take(rows.cells.take(starts[widths > 4] + 4)).any():
        return None
    names, lines = labels.from_texts(rows.texts[1 : n + 1]), rows.lines[1:] + (first_line - 1)
    draft = Draft(names, np.column_stack((tails, heads)) - 1, None, lines)
    return kinds.decide(draft, [table.field("", rows, marks)])


def _by_lines(listed: str, body: memoryview, first_line: int) -> Draft:
    """The general way, which allows spaces in names and says what is wrong."""
    names = list(dict.fromkeys(filter(None, map(_squeeze, listed.split(";")))))
    position = {name: v for v, name in enumerate(names)}
    longest = max((name.count(" ") + 1 for name in names), default=1)
    found, marks = [], []
    for number, line in enumerate(map(_squeeze, str(body, "utf-8").split("\n")), first_line):
        try:
            if line:
                tail, head, mark = _edge(line, position, longest)
                found.append((tail, head, number))
                marks.append(mark)
        except GraphError as error:
            raise LineError(number, str(error)) from None
    rows = np.array(found, np.int32).reshape(-1, 3)
    draft = Draft(labels.from_texts(names), rows[:, :2], None, rows[:, 2])
    return kinds.decide(draft, [kinds.field("", marks)])


def _squeeze(line: str) -> str:
    return " ".join(line.split())


def _edge(line: str, position: dict[str, int], longest: int) -> tuple[int, int, str]:
    if not (found := _EDGE.fullmatch(line)):
        raise GraphError(f"expected an edge such as '1. a --> b', got {text.shown(line)}")
    tail, mark, rest = found.groups()
    words = rest.split(" ")
    heads = (" ".join(words[:k]) for k in range(min(longest, len(words)), 0, -1))
    head = next((name for name in heads if name in position), words[0])
    for name in tail, head:
        if name not in position:
            raise GraphError(f"{text.shown(name)} is not among the graph's nodes")
    if any(map(is_arrow, rest[len(head) :].split()[:1])):
        raise GraphError(f"expected one edge on a line, got {text.shown(line)}")
    return position[tail], position[head], mark


FORMATS = (Format("tetrad", parse, render, recognises),)
