"""Rows for a structure search's inner loop: from a DAG's matrix to its CPDAG's matrix."""

from collections.abc import Iterator
from functools import cache, partial

import numpy as np
from measuring import Case, lacking, timed, traced
from sample import Sample

import pdagbench as pb

SIZES = (10, 30, 100)


def cases() -> Iterator[Case]:
    peers = {"andrey": partial(timed, _andrey), "pybnesian": partial(timed, _pybnesian)}
    lacks = lacking(*peers)
    yield Case(
        "peers: matrix in to CPDAG matrix out", partial(traced, _ours), peers, SIZES, lacks=lacks
    )


def _ours(sample: Sample) -> np.ndarray:
    return pb.cpdag(pb.PDAG.from_matrix(_matrix(sample), "ges")).to_matrix("ges")


def _andrey(sample: Sample) -> np.ndarray:
    return _andreys_function()(_andreys_matrix(sample))


def _pybnesian(sample: Sample) -> np.ndarray:
    matrix = _matrix(sample)
    dag_class, names, position = _pybnesians_tools(len(matrix))
    tails, heads = matrix.nonzero()
    arcs = [(names[u], names[v]) for u, v in zip(tails.tolist(), heads.tolist(), strict=True)]
    cpdag, result = dag_class(names, arcs).to_pdag(), np.zeros(matrix.shape, np.int8)
    for u, v in cpdag.arcs():
        result[position[u], position[v]] = 1
    for u, v in cpdag.edges():
        result[position[u], position[v]] = result[position[v], position[u]] = 1
    return result


@cache
def _pybnesians_tools(n: int) -> tuple:
    """A search would make its names once."""
    from pybnesian import Dag

    names = list(map(str, range(n)))
    return Dag, names, {name: v for v, name in enumerate(names)}


@cache
def _matrix(sample: Sample) -> np.ndarray:
    return sample.dag.to_matrix("ges").astype(int)


@cache
def _andreys_function():
    from andrey.core.orient import dag2cpdag

    return dag2cpdag


@cache
def _andreys_matrix(sample: Sample) -> np.ndarray:
    """In its own convention, so that it pays for no conversion."""
    from andrey.core.orient import ARROW, TAIL

    return (TAIL * _matrix(sample) + ARROW * _matrix(sample).T).astype(np.int8)
