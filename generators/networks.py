"""The DAGs of the real Bayesian networks that pgmpy ships."""

import gzip
import re
from importlib import metadata
from pathlib import Path

from pdagbench.algorithms.errors import GraphError, InputError
from pdagbench.algorithms.graph.pdag import PDAG
from pdagbench.generators.common import numbered

NETWORKS = (
    "alarm", "andes", "asia", "barley", "cancer", "child", "diabetes", "earthquake",
    "hailfinder", "hepar2", "insurance", "link", "mildew", "munin", "munin1", "munin2",
    "munin3", "munin4", "pathfinder", "pigs", "sachs", "survey", "water", "win95pts",
)  # fmt: skip
INSTALL_PEERS = 'make peers, or pip install ".[peers]" in the checkout'


def network(name: str) -> PDAG:
    """One of `NETWORKS`, with its variables numbered in alphabetical order."""
    if name not in NETWORKS:
        raise GraphError(f"unknown network {name!r}; choose from {', '.join(NETWORKS)}")
    # pgmpy's loaders may download, and parse every probability. The headings are all we need.
    text = gzip.decompress(_bundled(name).read_bytes()).decode()
    headings = re.findall(r"^probability\s*\((.*)\)", text, re.MULTILINE)
    parents = {child: rest for child, *rest in (re.findall(r"[^\s|,]+", h) for h in headings)}
    position = {variable: i for i, variable in enumerate(sorted(parents))}
    return numbered(len(parents), [(position[u], position[v]) for v in parents for u in parents[v]])


def _bundled(name: str) -> Path:
    try:
        pgmpy = metadata.distribution("pgmpy")
    except metadata.PackageNotFoundError:
        raise InputError(f"the networks come with pgmpy; install it: {INSTALL_PEERS}") from None
    path = Path(str(pgmpy.locate_file(f"pgmpy/utils/example_models/{name}.bif.gz")))
    if not path.is_file():
        raise InputError(f"pgmpy {pgmpy.version} does not ship the network {name}: {INSTALL_PEERS}")
    return path
