"""The inputs of the speed table. No suite holds them, so nothing was tuned on them."""

from functools import cached_property
from pathlib import Path

import networkx as nx

import pdagbench as pb
from pdagbench.generators import causal, families, networks, numbering

SIZES = (30, 2500, 25_000)  # Vertices: small, usual, and ten times that.
DENSE_SIZES = (12, 200, 632)  # The last has ten times the pairs of the usual one.


class Sample:
    """A graph in every form that a row needs, each built on first use.

    `size` is the vertex count of a random graph or the name of a real network. Rows with inputs
    of their own use only `size` and `folder`.
    """

    def __init__(self, folder: Path, size: int | str) -> None:
        self.size, self.folder = size, folder / str(size)
        self.folder.mkdir()

    @cached_property
    def ordered(self) -> pb.PDAG:
        """A DAG with about 3.5 arcs for each vertex, before its vertices are shuffled."""
        if isinstance(self.size, str):
            return networks.network(self.size)
        return causal.causal_dag(self.size, 4, 0.15, seed=7)

    @cached_property
    def dag(self) -> pb.PDAG:
        return numbering.shuffle(self.ordered, seed=8)

    @cached_property
    def pdag(self) -> pb.PDAG:
        return causal.as_pdag(self.dag, 0.15, seed=9)

    @cached_property
    def cpdag(self) -> pb.PDAG:
        return pb.cpdag(self.dag)

    @cached_property
    def near_miss(self) -> pb.PDAG:
        return numbering.shuffle(causal.near_miss(causal.as_pdag(self.ordered, 0, seed=9)), seed=8)

    @cached_property
    def cycle(self) -> pb.PDAG:
        """Its witness is all of it."""
        return pb.PDAG.from_edges(edges=[*families.path(self.size).edges, (1, self.size)])

    @cached_property
    def named(self) -> pb.PDAG:
        """`pdag` with strings for names."""
        return pb.PDAG.from_arrays([f"X{v}" for v in self.pdag.vertices], *self.arrays)

    @cached_property
    def from_zero(self) -> pb.PDAG:
        """`pdag` with the names that a matrix without labels has."""
        return pb.PDAG.from_arrays(self.size, *self.arrays)

    @cached_property
    def lists(self) -> tuple[list, list, list]:
        """The arcs, edges and vertices of `named`."""
        return self.named.arcs, self.named.edges, list(self.named.vertices)

    @cached_property
    def arrays(self) -> tuple:
        return self.pdag.arc_array(), self.pdag.edge_array()

    @cached_property
    def matrix(self):
        return self.pdag.to_matrix("ges")

    @cached_property
    def networkx(self) -> nx.DiGraph:
        return self.named.to_networkx()

    @cached_property
    def networkx_dag(self) -> nx.DiGraph:
        return self.dag.to_networkx()

    def file(self, graph: str, format: str = "thesis", suffix: str = ".txt") -> Path:
        """The attribute `graph`, written to a file."""
        path = self.folder / f"{graph}-{format}{suffix}"
        if not path.exists():
            pb.write(getattr(self, graph), path, format)
        return path
