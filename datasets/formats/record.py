"""All that is known about one file format."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from pdagbench.algorithms.graph.draft import Draft
from pdagbench.algorithms.graph.pdag import PDAG

# Limits on a file's size, after decompression.
MAX_BYTES = 2_000_000_000  # offsets fit 32 bits
MAX_TREE_BYTES = 500_000_000  # JSON and XML take many times their size in memory
MAX_GRAMMAR_BYTES = 50_000_000  # a parser in Python takes a second or two for a megabyte


@dataclass(frozen=True)
class Format:
    name: str
    parse: Callable[[bytes], Draft] | None  # None for a picture
    render: Callable[[PDAG], bytes]
    # Whether the content shows the format. One with a limit below MAX_BYTES must show in the
    # first `text.HEAD_BYTES` of a file, so that the limit holds while the rest is read.
    recognises: Callable[[bytes], object] = lambda _: False
    suffixes: tuple[str, ...] = ()  # that stand for it
    max_bytes: int = MAX_BYTES
    is_utf8: bool = True  # if so, `parse` gets the text as `text.clean` leaves it
    containers: Mapping[str, Callable[[PDAG], bytes]] = field(default_factory=dict)  # by suffix
    first_vertex: int = 1  # when vertices are renumbered for it
    omits_isolated: bool = False  # whether other tools leave such vertices out
    results_as: str | None = None  # the format for a result, if this one could not hold it
