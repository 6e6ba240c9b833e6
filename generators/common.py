"""What every generator shares: argument checks, seeding, and the vertex names 1..n."""

from collections.abc import Callable
from contextvars import ContextVar
from numbers import Integral, Real

import numpy as np
from numpy.typing import ArrayLike

from pdagbench.algorithms.errors import GraphError
from pdagbench.algorithms.graph.layout import MAX_EDGES, MAX_VERTICES
from pdagbench.algorithms.graph.pdag import PDAG

_REHEARSING = ContextVar("rehearsing", default=False)


def numbered(n: int, arcs: ArrayLike | None = None, edges: ArrayLike | None = None) -> PDAG:
    """The graph on 1..n with these pairs of 0-based positions."""
    return PDAG.from_arrays(range(1, n + 1), arcs, edges)


def stream(seed: int) -> np.random.RandomState:
    """NumPy promises the same numbers in every release for RandomState, but not for Generator."""
    return np.random.RandomState(valid_seed(seed))


def valid_seed(seed: int) -> int:
    require_count("seed", seed, 0, 2**32 - 1)
    return int(seed)


def require_count(name: str, value: int, least: int, most: int = MAX_VERTICES) -> None:
    if not isinstance(value, Integral) or not least <= value <= most:
        raise GraphError(f"{name} must be an integer from {least:,} to {most:,}, got {value!r}")


def require_share(name: str, value: float) -> None:
    if not isinstance(value, Real) or not 0 <= value <= 1:
        raise GraphError(f"{name} must be a number from 0 to 1, got {value!r}")


def require_size(n: int, edges: float) -> None:
    """Refuse a graph past the limit. It is a generator's last check before it builds anything."""
    if edges > MAX_EDGES:
        raise GraphError(f"that makes about {edges:,.0f} edges, and the limit is {MAX_EDGES:,}")
    if _REHEARSING.get():
        raise _Rehearsed(n + edges)


def rehearse(generate: Callable[[], PDAG]) -> float:
    """Check a generator's arguments, and estimate its vertices + edges, without the graph."""
    token = _REHEARSING.set(True)
    try:
        g = generate()
    except _Rehearsed as stop:
        return float(stop.args[0])
    finally:
        _REHEARSING.reset(token)
    return g.n_vertices + g.n_arcs + g.n_edges


class _Rehearsed(Exception):
    """Stops a generator at `require_size`."""


def pair_count(n: int) -> int:
    return int(n) * (int(n) - 1) // 2
