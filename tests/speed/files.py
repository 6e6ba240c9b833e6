"""Rows for each format's reader and writer, beside the library that people would use instead."""

import json
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import networkx as nx
import numpy as np
import pandas as pd
from measuring import Case, call
from sample import DENSE_SIZES, SIZES, Sample

import pdagbench as pb


class Rival(NamedTuple):
    name: str
    read: Callable[[Path], Any]
    write: Callable[[Any, Path], object]


def _pandas(**options: object) -> Rival:
    write = partial(pd.DataFrame.to_csv, index="index_col" in options)
    return Rival("pandas", partial(pd.read_csv, **options), write)


NUMPY = Rival("numpy", np.load, lambda matrix, path: np.save(path, matrix))
GRAPHML = Rival("networkx", nx.read_graphml, nx.write_graphml_xml)
JSON = Rival(
    "networkx",
    lambda path: nx.node_link_graph(json.loads(path.read_bytes())),
    lambda graph, path: path.write_text(json.dumps(nx.node_link_data(graph))),
)
SPACES = _pandas(sep=" ", skiprows=1, header=None)

# The format, the suffix, the sample's graph, and the baseline.
FILES = (
    ("thesis", ".txt", "pdag", SPACES),
    ("thesis", ".txt.gz", "pdag", SPACES),
    ("thesis-undirected", ".txt", "cycle", SPACES),
    ("csv", ".csv", "named", _pandas()),
    ("tsv", ".tsv", "named", _pandas(sep="\t")),
    ("headerless", ".csv", "named", _pandas(header=None)),
    ("tetrad", ".txt", "named", _pandas(sep=" ", skiprows=4, header=None)),
    ("json", ".json", "named", JSON),
    ("graphml", ".graphml", "named", GRAPHML),
)
MATRICES = (
    ("ges", ".csv", "named", _pandas(index_col=0)),
    ("pcalg", ".csv", "named", _pandas(index_col=0)),
    ("causal-learn", ".txt", "from_zero", _pandas(sep=" ", header=None)),
    ("ges", ".npy", "from_zero", NUMPY),
)


def cases() -> Iterator[Case]:
    for table, sizes in ((FILES, SIZES), (MATRICES, DENSE_SIZES)):
        for entry in table:
            yield from _both_ways(*entry, sizes)


def _both_ways(
    format: str, suffix: str, graph: str, rival: Rival, sizes: tuple[int, ...]
) -> Iterator[Case]:
    def path(sample: Sample) -> Path:
        return sample.file(graph, format, suffix)

    loaded = cache(lambda s: rival.read(path(s)))
    yield call(
        f"read {format} {suffix}",
        lambda s: pb.read(path(s), format),
        rival.name,
        lambda s: rival.read(path(s)),
        sizes,
    )
    yield call(
        f"write {format} {suffix}",
        lambda s: pb.write(getattr(s, graph), s.folder / f"copy{suffix}", format),
        rival.name,
        lambda s: rival.write(loaded(s), s.folder / f"copy{suffix}"),
        sizes,
    )
