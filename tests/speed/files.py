"""Rows for each format's reader and writer, beside pandas on the same file or the same table."""

from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path

import numpy as np
import pandas as pd
from measuring import Case, call
from sample import DENSE_SIZES, SIZES, Sample

import pdagbench as pb

# The format, the suffix, the sample's graph, and what `pandas.read_csv` needs to split the file.
# A file that is no table is read as one column of lines.
SPACES, LINES = {"sep": " ", "skiprows": 1, "header": None}, {"sep": "\a", "header": None}
FILES = (
    ("thesis", ".txt", "pdag", SPACES),
    ("thesis", ".txt.gz", "pdag", SPACES),
    ("thesis-undirected", ".txt", "cycle", SPACES),
    ("csv", ".csv", "named", {}),
    ("tsv", ".tsv", "named", {"sep": "\t"}),
    ("headerless", ".csv", "named", {"header": None}),
    ("tetrad", ".txt", "named", {"sep": " ", "skiprows": 4, "header": None}),
    ("json", ".json", "named", LINES),
    ("graphml", ".graphml", "named", LINES),
)
MATRICES = (
    ("ges", ".csv", "named", {"index_col": 0}),
    ("pcalg", ".csv", "named", {"index_col": 0}),
    ("causal-learn", ".txt", "from_zero", {"sep": " ", "header": None}),
    ("ges", ".npy", "from_zero", None),
)


def cases() -> Iterator[Case]:
    for table, sizes in ((FILES, SIZES), (MATRICES, DENSE_SIZES)):
        for entry in table:
            yield from _both_ways(*entry, sizes)


def _both_ways(format, suffix, graph, options, sizes) -> Iterator[Case]:
    def path(sample: Sample) -> Path:
        return sample.file(graph, format, suffix)

    def copy(sample: Sample) -> Path:
        return sample.folder / f"copy{suffix}"

    load = np.load if options is None else partial(pd.read_csv, **options)
    loaded = cache(lambda s: load(path(s)))
    yield call(
        f"read {format} {suffix}",
        lambda s: pb.read(path(s), format),
        "numpy load" if options is None else "pandas read_csv",
        lambda s: load(path(s)),
        sizes,
    )
    yield call(
        f"write {format} {suffix}",
        lambda s: pb.write(getattr(s, graph), copy(s), format),
        "numpy save" if options is None else "pandas to_csv",
        lambda s: np.save(copy(s), loaded(s)) if options is None else loaded(s).to_csv(copy(s)),
        sizes,
    )
