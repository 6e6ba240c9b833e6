"""The one record behind every benchmarked algorithm: built in, a peer's, or the user's own."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from functools import partial
from importlib import metadata
from typing import Any, NamedTuple

from pdagbench.algorithms.enumerate.cursor import Cursor, Enumerator
from pdagbench.algorithms.errors import GraphError
from pdagbench.algorithms.graph.layout import Array
from pdagbench.algorithms.graph.pdag import PDAG, require_graph
from pdagbench.algorithms.registry import CLOSURES, ENUMERATORS, EXTENDERS
from pdagbench.algorithms.solver import Solver
from pdagbench.algorithms.verify.refusal import NotExtendableError
from pdagbench.datasets.manifest import Instance
from pdagbench.harness.entrants import user_code

INSTALL_PEERS = 'make peers, or pip install ".[peers]" in the checkout'


class Answer(NamedTuple):
    """What a call found, in the checker's terms.

    `result` is a PDAG, or None for "no extension". An enumerator's is a bool array with a row for
    each DAG and a column for each of the graph's `edges`: true directs (u, v) as u → v.
    """

    result: PDAG | Array | None
    stuck: Array | None = None  # the certificate of a "no", if the algorithm leaves one
    steps: int | None = None


@dataclass(frozen=True)
class Algorithm:
    """Of `convert(graph, prepare(graph)())`, only the call in the middle is timed.

    That call returns its "no" as a value, since an exception is a crash. A GraphError or an
    InvalidExtensionError from `convert` is a wrong answer.
    """

    name: str
    task: str  # "extend", "closure" or "enumerate"
    summary: str
    prepare: Callable[[PDAG], Callable[[], Any]]
    convert: Callable[[PDAG, Any], Answer]
    accepts: str = "any"  # or one of `Instance.classes`
    consumes: bool = False  # the call changes what `prepare` made, so each call gets its own
    lazy: bool = False  # the call returns a Cursor, and `convert` gets the `tasks.Listing` of it
    decline: Callable[[Instance], str | None] = lambda instance: None  # the reason, if any
    package: str = ""  # the distribution that a peer needs

    def applies_to(self, instance: Instance) -> bool:
        return self.accepts == "any" or self.accepts in instance.classes


def _solver(name: str, task: str, solver: Solver) -> Algorithm:
    return Algorithm(
        name, task, solver.summary, solver.bind, lambda _, found: Answer(*found), solver.accepts
    )


def _enumerator(name: str, enumerator: Enumerator) -> Algorithm:
    def prepare(graph: PDAG) -> Callable[[], Cursor]:
        return partial(enumerator.start, graph)

    def convert(_: PDAG, listing: Any) -> Answer:
        return Answer(listing.rows, steps=listing.steps)

    summary, accepts = enumerator.summary, enumerator.accepts
    return Algorithm(name, "enumerate", summary, prepare, convert, accepts, lazy=True)


BUILT_IN = {
    algorithm.name: algorithm
    for algorithm in (
        *(_solver(name, "extend", solver) for name, solver in EXTENDERS.items()),
        *(_solver(f"closure-{name}", "closure", solver) for name, solver in CLOSURES.items()),
        *(_enumerator(f"enum-{name}", entry) for name, entry in ENUMERATORS.items()),
    )
}


def peers() -> dict[str, Algorithm]:
    """The adapters around other libraries, installed or not."""
    from pdagbench.harness.entrants.peers import PEERS  # it builds on this module

    return PEERS


def installed_version(package: str) -> str | None:
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        return None


def find(spec: str) -> Algorithm:
    """The algorithm of that name, or the user's `file.py:function`, which is not imported yet."""
    if spec in BUILT_IN:
        return BUILT_IN[spec]
    if user_code.is_spec(spec):
        prepare = partial(_prepare_own, spec)
        return Algorithm(user_code.name(spec), "extend", "The user's own", prepare, _convert_own)
    if spec not in peers():
        raise GraphError(
            f"unknown algorithm {spec!r}; give file.py:function, module:function, builtin, peers"
            f" or one of {', '.join([*BUILT_IN, *peers()])}"
        )
    peer = peers()[spec]
    if installed_version(peer.package) is None:
        raise GraphError(f"{spec} needs {peer.package}; install the peers with: {INSTALL_PEERS}")
    return peer


def select(specs: Iterable[str], tasks: Collection[str]) -> dict[str, Algorithm]:
    """Each spec's algorithm. "builtin", the default, and "peers" stand for all with these tasks."""
    chosen: dict[str, Algorithm] = {}
    for spec in tuple(specs) or ("builtin",):
        if spec in ("builtin", "peers"):
            group = BUILT_IN if spec == "builtin" else peers()
            chosen |= {name: find(name) for name in group if group[name].task in tasks}
        else:
            chosen[spec] = find(spec)
    names = [algorithm.name for algorithm in chosen.values()]
    for name in names:
        if names.count(name) > 1:
            raise GraphError(f"two algorithms would be called {name!r}; rename one of them")
    return chosen


def _prepare_own(spec: str, graph: PDAG) -> Callable[[], object]:
    function = user_code.load(spec)

    def call() -> object:
        try:
            return function(graph)
        except NotExtendableError:
            return NotExtendableError

    return call


def _convert_own(_: PDAG, returned: Any) -> Answer:
    if returned is NotExtendableError:
        return Answer(None)
    require_graph(returned)
    return Answer(returned)
