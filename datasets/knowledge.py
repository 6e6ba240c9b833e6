"""Background knowledge as users write it: in Tetrad's knowledge file, or as typed names."""

import csv
import fnmatch
import glob
import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice, product
from pathlib import Path
from typing import NamedTuple

from pdagbench.algorithms.errors import GraphError, InputError, NegativeAnswerError
from pdagbench.algorithms.graph.draft import LineError
from pdagbench.algorithms.graph.names import Pair
from pdagbench.algorithms.graph.pdag import PDAG, as_pdag
from pdagbench.algorithms.knowledge.calls import KnowledgeError
from pdagbench.datasets.formats.text import clean, shown

MAX_BYTES = 100_000_000

_SECTIONS = ("addtemporal", "forbiddirect", "requiredirect", "forbiddengroup", "requiredgroup")
_TIER_NUMBER = re.compile(r"([0-9]{1,9})([*-]*)")
_WORD = re.compile(r'"([^"]*)"|(\S+)')
_NO_LINE = 0


class Knowledge(NamedTuple):
    """The arguments of `with_knowledge` and `repair`. Each arc or vertex maps to its line."""

    required: dict[Pair, int]
    forbidden: dict[Pair, int]
    tiers: list[dict[Hashable, int]]


class Spellings:
    """A graph's vertices by the text that a user would write for them."""

    def __init__(self, graph: PDAG) -> None:
        self._names: dict[str, list[Hashable]] = defaultdict(list)
        for name in graph.vertices:
            self._names[str(name)].append(name)

    def vertex(self, word: str) -> Hashable:
        found = self._names.get(word, ())
        if len(found) != 1:
            raise GraphError(f"{shown(word)} is {'more than one' if found else 'not a'} vertex")
        return found[0]

    def listed(self, text: str) -> list[Hashable]:
        """The vertices of a list with commas, which may hold wildcards."""
        return self.matching([text] if text in self._names else _cells(text))

    def matching(self, words: Iterable[str]) -> list[Hashable]:
        """A * stands for any text, unless a vertex has just that name."""
        found = []
        for word in words:
            if word in self._names or "*" not in word:
                found.append(self.vertex(word))
                continue
            pattern = fnmatch.translate("*".join(map(glob.escape, word.split("*"))))
            if not (texts := list(filter(re.compile(pattern).match, self._names))):
                raise GraphError(f"{shown(word)} matches no vertex")
            found += [name for text in texts for name in self._names[text]]
        return found


def read_knowledge(path: str | Path, graph: PDAG) -> Knowledge:
    """A Tetrad knowledge file, for this graph: `with_knowledge(g, *read_knowledge(path, g))`.

    Raises InputError with the line of an unknown vertex, or of anything else that it cannot use.
    """
    reader = _Reader(as_pdag(graph))
    with Path(path).open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise InputError(f"{path}: the limit for a knowledge file is {MAX_BYTES:,} bytes")
    try:
        return reader.read(clean(data).decode())
    except GraphError as error:
        line = error.line if isinstance(error, LineError) else reader.line
        raise InputError(f"{path}:{line}: {error}") from None


def gather(
    graph: PDAG,
    path: Path | None,
    required: Sequence[Sequence[str]],
    forbidden: Sequence[Sequence[str]],
    tiers: Sequence[str],
) -> Knowledge:
    """The knowledge of a file, if there is one, and of a command's options."""
    known = read_knowledge(path, graph) if path else Knowledge({}, {}, [])
    if tiers and known.tiers:
        raise InputError(f"{path} has tiers already; give them either there or as options")
    if required or forbidden or tiers:
        reader = _Reader(graph, known)
        for arcs, is_required in (required, True), (forbidden, False):
            for tails, heads in arcs:
                reader.add_arcs([tails], [heads], is_required)
        known.tiers.extend(dict.fromkeys(reader.spellings.listed(t), _NO_LINE) for t in tiers)
    return known


@contextmanager
def citing(known: Knowledge, path: Path | None) -> Iterator[None]:
    """Add to a conflict the lines that its statements come from."""
    try:
        yield
    except KnowledgeError as error:
        line_of = {name: line for tier in known.tiers for name, line in tier.items()}
        lines = set()
        for kind, u, v in error.conflict:
            lines |= {line_of[u], line_of[v]} if kind == "tiers" else {getattr(known, kind)[u, v]}
        if not (cited := sorted(lines - {_NO_LINE})):
            raise
        where = f"line{'s' * (len(cited) > 1)} {', '.join(map(str, cited))}"
        raise NegativeAnswerError(f"{error} (see {path}, {where})") from error


class _Reader:
    def __init__(self, graph: PDAG, known: Knowledge | None = None) -> None:
        self.graph, self.spellings, self.line = graph, Spellings(graph), _NO_LINE
        self.known = known or Knowledge({}, {}, [])
        self.has_commas = False
        self.tier_of: dict[Hashable, int] = {}
        self.tiers: dict[int, dict[Hashable, int]] = defaultdict(dict)
        self.flags: dict[tuple[int, str], int] = {}  # the line of a tier's * or -

    def read(self, text: str) -> Knowledge:
        if text.isspace():
            raise LineError(1, "the file is empty")
        section, lines = None, self._lines(text)
        for line in lines:
            heading = line.lower().split()
            if heading[0] == "/knowledge":
                self.has_commas = "comma" in heading
            elif heading[0] == "tierstructure":
                raise GraphError("tierstructure is not supported; state it as a forbiddengroup")
            elif line.lower() in _SECTIONS:
                section = line.lower()
            elif section is None:
                raise GraphError(f"expected one of {', '.join(_SECTIONS)}, not {shown(line)}")
            elif section == "addtemporal":
                self._add_tier(line)
            elif section.endswith("group"):
                if (heads := next(lines, "")).lower() in ("", *_SECTIONS):
                    raise GraphError("a group needs a line of tails and then a line of heads")
                self.add_arcs(self._words(line), self._words(heads), section == "requiredgroup")
            elif len(words := self._words(line)) == 2:
                self.add_arcs(words[:1], words[1:], section == "requiredirect")
            else:
                raise GraphError(f"expected two names in {section}, not {shown(line)}")
        self._apply_flags()
        self.known.tiers.extend(self.tiers[number] for number in sorted(self.tiers))
        return self.known

    def add_arcs(self, from_words: list[str], to_words: list[str], is_required: bool) -> None:
        tails, heads = (dict.fromkeys(self.spellings.matching(w)) for w in (from_words, to_words))
        pairs: Iterable[Pair] = product(tails, heads)
        if len(tails) * len(heads) > 1 and is_required:
            # One pair more than there are edges is a conflict already.
            most = self.graph.n_arcs + self.graph.n_edges + 1
            pairs = islice((pair for pair in pairs if pair[0] != pair[1]), most)
        elif len(tails) * len(heads) > 1:
            pairs = ((u, v) for u in tails for v in self._neighbours(u) if v in heads)
        for pair in pairs:
            (self.known.required if is_required else self.known.forbidden)[pair] = self.line

    def _lines(self, text: str) -> Iterator[str]:
        for self.line, line in enumerate(map(str.strip, text.split("\n")), 1):
            if line and not line.startswith(("//", "#")):
                yield line

    def _words(self, text: str) -> list[str]:
        return _cells(text) if self.has_commas else list(map("".join, _WORD.findall(text)))

    def _add_tier(self, line: str) -> None:
        label, *rest = line.split(maxsplit=1)
        if not (found := _TIER_NUMBER.fullmatch(label)):
            raise GraphError(f"a tier starts with its number, not {shown(label)}")
        number = int(found[1])
        self.flags |= {(number, flag): self.line for flag in found[2]}
        for name in self.spellings.matching(self._words("".join(rest))):
            if self.tier_of.setdefault(name, number) != number:
                raise GraphError(f"{name!r} is in tier {self.tier_of[name]} already")
            self.tiers[number][name] = self.line

    def _apply_flags(self) -> None:
        """A * forbids arcs within its tier, and a - those from it to beyond the next."""
        for (number, flag), line in self.flags.items():
            for u in self.tiers[number]:
                for v in self._neighbours(u):
                    its = self.tier_of.get(v, -1)
                    if (its == number) if flag == "*" else (its > number + 1):
                        self.known.forbidden[u, v] = line

    def _neighbours(self, v: Hashable) -> list[Hashable]:
        return self.graph.parents(v) + self.graph.siblings(v) + self.graph.children(v)


def _cells(text: str) -> list[str]:
    try:
        row = next(csv.reader([text], skipinitialspace=True))
    except csv.Error as error:
        raise GraphError(f"{shown(text)} is no list of names: {error}") from None
    return list(filter(None, map(str.strip, row)))
