"""Rows for each format's reader and writer, beside the library that people would use instead."""

import json
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import networkx as nx
import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from measuring import Case, call, lacking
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
GML = Rival("networkx", nx.read_gml, nx.write_gml)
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
    ("gml", ".gml", "named", GML),
)
# pydot, the usual reader of DOT in Python, takes seconds for a few hundred edges.
DOT_SIZES = (30, 250)
PYDOT = Rival("networkx with pydot", nx.nx_pydot.read_dot, nx.nx_pydot.write_dot)
PICTURE_SIZES = (10, 100)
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
    for case in _both_ways("dot", ".dot", "named", PYDOT, DOT_SIZES):
        yield replace(case, lacks=lacking("pydot"))
    for format in "dot", "dagitty":  # beside the same graph as GML, which is as much to parse
        yield from _beside_gml(format)
    tetrads = cache(_tetrad_json)
    yield call(
        "read Tetrad's .json",
        lambda s: pb.read(tetrads(s)),
        "json.loads alone",
        lambda s: json.loads(tetrads(s).read_bytes()),
    )
    for suffix in ".png", ".svg":
        ours, theirs = partial(_draw, suffix), partial(_draw_with_networkx, suffix)
        yield call(f"write picture {suffix}", ours, "networkx", theirs, PICTURE_SIZES)


def _beside_gml(format: str) -> Iterator[Case]:
    yield call(
        f"read {format}, large",
        lambda s: pb.read(s.file("named", format)),
        "networkx, as GML",
        lambda s: nx.read_gml(s.file("named", "gml")),
    )
    yield call(
        f"write {format}, large",
        lambda s: pb.write(s.named, s.folder / "copy.txt", format),
        "networkx, as GML",
        lambda s: nx.write_gml(s.networkx, s.folder / "copy.txt"),
    )


def _tetrad_json(sample: Sample) -> Path:
    arcs, edges, vertices = sample.lists
    links = [
        {"node1": {"name": u}, "node2": {"name": v}, "endpoint1": "TAIL", "endpoint2": end}
        for pairs, end in ((arcs, "ARROW"), (edges, "TAIL"))
        for u, v in pairs
    ]
    path = sample.folder / "tetrad.json"
    path.write_text(json.dumps({"nodes": [{"name": v} for v in vertices], "edgesSet": links}))
    return path


def _draw(suffix: str, sample: Sample) -> None:
    pb.write(sample.named, sample.folder / f"picture{suffix}")


def _draw_with_networkx(suffix: str, sample: Sample) -> None:
    figure = Figure()
    nx.draw_kamada_kawai(sample.networkx, ax=figure.add_subplot(), with_labels=True)
    figure.savefig(sample.folder / f"picture{suffix}", dpi=150)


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
