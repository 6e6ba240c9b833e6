"""The one record behind every benchmarked algorithm: built in, a peer's, or the user's own."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, NamedTuple

from pdagbench.algorithms.classes import CLASSES
from pdagbench.algorithms.errors import InputError
from pdagbench.algorithms.graph import pdag
from pdagbench.algorithms.graph.layout import Array, Arrays
from pdagbench.algorithms.graph.pdag import PDAG
from pdagbench.datasets.manifest import Instance
from pdagbench.harness.kinds import TaskName

type Call = Callable[[], Any]

ANY = "any"
ARC_LISTS = "arc lists"


class Refusal(NamedTuple):
    """The result "no extension", with positions that hold no potential sink if it has a proof."""

    stuck: Array | None = None


@dataclass(frozen=True)
class Algorithm:
    """An algorithm for `pdagbench bench`. Of these three steps, only the second is timed:

        ready = prepare(graph)
        returned = run(ready, **parameters)
        result = finish(graph, returned)

    Without `prepare`, `run` gets the graph, and without `finish`, it returns the result. Either of
    the last two says "no extension" by raising NotExtendableError.

    >>> Algorithm(lambda graph: graph, accepts="directed", label="Nothing to do").task
    'extend'
    """

    run: Callable[..., Any]
    _: KW_ONLY
    prepare: Callable[[PDAG], Any] | None = None
    finish: Callable[[PDAG, Any], Any] | None = None
    steps: Callable[[Any], int | None] | None = None  # reads the count from what `run` returned
    task: str = "extend"
    accepts: str = ANY  # or the class of graphs that it is confined to
    label: str = ""  # for figures, in place of its name
    parameters: Mapping[str, Any] = field(default_factory=dict)
    consumes: bool = False  # `run` changes what `prepare` made, so each call gets its own
    decline: Callable[[Instance], str | None] | None = None  # the reason to skip, if any
    returns: str = ""  # an unusual kind of result; only times for the same kind are compared
    summary: str = ""
    package: str = ""  # a distribution that it calls, whose version is recorded

    def __post_init__(self) -> None:
        for key, choices in (("task", tuple(TaskName)), ("accepts", (ANY, *CLASSES))):
            if (value := getattr(self, key)) not in choices:
                raise InputError(f"{key} is {value!r}, not one of {', '.join(choices)}")
        for key in ("run", "prepare", "finish", "steps", "decline"):
            if not callable(value := getattr(self, key)) and (value is not None or key == "run"):
                raise InputError(f"{key} is {value!r}, not a function")

    @staticmethod
    def arrays(graph: PDAG) -> Arrays:
        """Read-only views of what the built-in algorithms start from (see `graph/layout.py`)."""
        pairs, marks, (start, neighbours) = pdag.arrays(graph)
        views = [array.view() for array in (pairs, marks, start, neighbours)]
        for view in views:
            view.flags.writeable = False
        return Arrays(views[0], views[1], (views[2], views[3]))
