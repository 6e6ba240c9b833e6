"""Fingerprints of how an instance was made, which tell a stale file from a current one."""

import hashlib
from collections.abc import Callable
from functools import cache

import networkx as nx

from pdagbench import generators
from pdagbench.algorithms.compiled.fingerprint import fingerprint
from pdagbench.datasets.recipe import Call
from pdagbench.generators.chordal import subtree_graph
from pdagbench.generators.families import path
from pdagbench.generators.numbering import along_scan
from pdagbench.generators.orientations import by_extension

# These take one of several right answers from an algorithm. What it answers on a sample goes
# into the stamp, and not its source, so that making it faster leaves the datasets alone.
SAMPLES = (
    Call(subtree_graph, 300, 4).seeded().then(by_extension),
    Call(path, 300).then(along_scan),
)


def stamp(call: Call, checksum: str) -> str:
    """Says that this call, with this code, gave the file with this checksum."""
    used = [step.function for step in call.steps()]
    answers = [_answer(sample) for sample in SAMPLES if sample.function in used]
    return _digest(f"{[*map(_code, used)]} {nx.__version__} {answers} {call} {checksum}")


@cache
def _code(generator: Callable[..., object]) -> str:
    return fingerprint(generator, within=generators.__name__)


@cache
def _answer(sample: Call) -> str:
    g = sample.make({})
    return _digest(f"{g.arcs} {g.edges}")


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
