"""The words and signs by which tools say how an edge points.

Each means a set of the kinds that it leaves possible, as bits. "directed", for one, allows an arc
either way, and an arrowhead at the second end allows a forward arc or a conflict.
"""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from pdagbench.algorithms.graph.draft import CONFLICT
from pdagbench.algorithms.graph.layout import BACKWARD, FORWARD, UNDIRECTED

AHEAD, BACK, LINE, BOTH = (1 << kind for kind in (FORWARD, BACKWARD, UNDIRECTED, CONFLICT))
ANY = AHEAD | BACK | LINE | BOTH

# The titles of a table's two columns of vertices.
END_TITLES = (
    ("from", "to"),
    ("source", "target"),
    ("tail", "head"),
    ("parent", "child"),
    ("cause", "effect"),
    ("src", "dst"),
    ("node1", "node2"),
)
# Whatever looks like an edge mark, whether or not a PDAG has it.
ARROW = r"[-<ox@*]-{1,3}[->ox@*]|->|<-|--|<=+>?|=+>|[o@]?[←-⇿⟵-⟿][o@]?"


def _meanings(words: Mapping[int, str]) -> dict[str, int]:
    return {word: kinds for kinds, listed in words.items() for word in listed.split()}


TRUTHS = _meanings({1: "true t yes y 1", 0: "false f no n 0"})
ARROWS = _meanings(
    {
        AHEAD: "--> -> ---> → ⟶",
        BACK: "<-- <- <--- ← ⟵",
        LINE: "--- -- – —",
        BOTH: "<-> <--> <> x-x ↔ ⟷",
    }
)
WORDS = ARROWS | _meanings(
    {
        AHEAD: "forward last",
        BACK: "back backward first",
        AHEAD | BACK: "directed oriented arc",
        LINE: "undirected nondirected unoriented none",
        BOTH: "bidirected bidirectional both conflict",
    }
)
# The shapes at one end of an edge, in Tetrad, Graphviz and yEd.
TAILS = ("tail", "none", "-")
HEADS = (
    "arrow", ">", "<", "normal", "onormal", "vee", "open", "empty", "halfopen", "standard", "delta",
    "white_delta", "plain", "short", "concave", "convex",
)  # fmt: skip

_FLAGS = {  # what true and false leave possible, where 0 is not understood
    "directed|oriented|arrow|compelled|is ?arc": (AHEAD | BACK, LINE),
    "undirected|unoriented": (LINE, ANY & ~LINE),
    "bidirected|bidirectional|conflict": (BOTH, ANY & ~BOTH),
    "reversed?|flipped|mutual|reciprocal|symmetric|reversible|both ?ways|two ?way": (0, ANY),
}
_SIDES = {  # what a tail and an arrowhead leave possible
    "1|from|source|src|tail|start|left": (AHEAD | LINE, BACK | BOTH),
    "2|to|target|dst|head|end|right": (BACK | LINE, AHEAD | BOTH),
}
_END = "(?:end ?point|end ?mark|mark|arrow(?:head)?|end)"
_KIND = (
    r"\b(?:edge|arc|link)?(?:dir|direction|directionality|orientation|arrows|marks?)$"
    r"|\barrow mode$"
    r"|(?:^|\b(?:edge|arc|link|arrow) ?)(?:type|kind)$|endpoint"
)

is_arrow = re.compile(ARROW).fullmatch
is_mark = re.compile(
    rf"{ARROW}|(?:un|bi|non|partially)?[- ]?(?:directed|oriented)|bi-?directional|undir|bidir"
).fullmatch


class Vocabulary(NamedTuple):
    meanings: Mapping[str, int]
    expected: str  # for a message


OF_CELLS = Vocabulary(WORDS, "-->, <-- or ---")


@lru_cache(maxsize=1024)
def of_title(title: str) -> Vocabulary | None:
    """What the values under a title can mean, if the title speaks of an edge's kind or ends.

    The last word decides, so "edge direction" does and "direction score" does not.
    """
    words = " ".join(re.findall(r"[a-z]+|\d+", re.sub("(?<=[a-z])(?=[A-Z])", " ", title).lower()))
    words = re.sub(r" (?:edge|flag|code|shape)$", "", words)
    for side, (tail, head) in _SIDES.items():
        if re.search(rf"\b(?:(?:{side}) ?{_END}|{_END} ?(?:at )?(?:node )?(?:{side}))$", words):
            meanings = dict.fromkeys(TAILS, tail) | dict.fromkeys(HEADS, head)
            return Vocabulary(meanings, "a tail or an arrow")
    for flag, (true, false) in _FLAGS.items():
        if re.search(rf"\b(?:is|has)?(?:{flag})$", words):
            truths = {word: true if truth else false for word, truth in TRUTHS.items()}
            return Vocabulary(WORDS | truths, "true or false" if true else "false")
    return OF_CELLS if re.search(_KIND, words) else None


def plain(title: object) -> str:
    """A title as END_TITLES spells it."""
    return re.sub("[ _]", "", str(title).lower())


def turned(kinds: int) -> int:
    """The same set of kinds, seen from the other end."""
    return kinds & (LINE | BOTH) | (AHEAD if kinds & BACK else 0) | (BACK if kinds & AHEAD else 0)
