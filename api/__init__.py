"""Extend partially directed graphs to DAGs, list or count those, or prove that there is none.

Names load on first use, so that `pdagbench --help` does not wait for NumPy.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pdagbench.algorithms.count.calls import (
        arc_shares,
        count,
        parent_sets,
        sample,
        sample_batches,
    )
    from pdagbench.algorithms.count.pieces import TooHardError
    from pdagbench.algorithms.dispatch import extend, extension_batches, extensions, meek_closure
    from pdagbench.algorithms.equivalence import cpdag
    from pdagbench.algorithms.errors import (
        GraphError,
        InputError,
        InvalidExtensionError,
        PdagbenchError,
    )
    from pdagbench.algorithms.graph.pdag import PDAG
    from pdagbench.algorithms.knowledge.calls import KnowledgeError, with_knowledge
    from pdagbench.algorithms.repair.calls import Repair, repair
    from pdagbench.algorithms.verify.checker import check
    from pdagbench.algorithms.verify.refusal import NotExtendableError
    from pdagbench.datasets.formats import read, write
    from pdagbench.harness.entrants.algorithm import Algorithm

__all__ = [
    "PDAG",
    "Algorithm",
    "GraphError",
    "InputError",
    "InvalidExtensionError",
    "KnowledgeError",
    "NotExtendableError",
    "PdagbenchError",
    "Repair",
    "TooHardError",
    "arc_shares",
    "check",
    "count",
    "cpdag",
    "extend",
    "extension_batches",
    "extensions",
    "meek_closure",
    "parent_sets",
    "read",
    "repair",
    "sample",
    "sample_batches",
    "with_knowledge",
    "write",
]

_HOMES = {
    "algorithms.count.calls": ("arc_shares", "count", "parent_sets", "sample", "sample_batches"),
    "algorithms.count.pieces": ("TooHardError",),
    "algorithms.dispatch": ("extend", "extension_batches", "extensions", "meek_closure"),
    "algorithms.equivalence": ("cpdag",),
    "algorithms.errors": ("GraphError", "InputError", "InvalidExtensionError", "PdagbenchError"),
    "algorithms.graph.pdag": ("PDAG",),
    "algorithms.knowledge.calls": ("KnowledgeError", "with_knowledge"),
    "algorithms.repair.calls": ("Repair", "repair"),
    "algorithms.verify.checker": ("check",),
    "algorithms.verify.refusal": ("NotExtendableError",),
    "datasets.formats": ("read", "write"),
    "harness.entrants.algorithm": ("Algorithm",),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _HOMES.items():
            if name in names:
                globals()[name] = getattr(import_module(f"pdagbench.{module}"), name)
                return globals()[name]
        raise AttributeError(f"module 'pdagbench' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
