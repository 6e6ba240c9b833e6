"""Extend partially directed graphs to DAGs, list all extensions, or prove that there is none.

Names load on first use, so that `pdagbench --help` does not wait for Numba.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pdagbench.algorithms.checker import check
    from pdagbench.algorithms.closure import cpdag, meek_closure
    from pdagbench.algorithms.enumeration import extension_batches, extensions
    from pdagbench.algorithms.errors import GraphError, InvalidExtensionError, NotExtendableError
    from pdagbench.algorithms.extension import extend
    from pdagbench.algorithms.graph import PDAG
    from pdagbench.datasets.formats import read, write

__all__ = [
    "PDAG",
    "GraphError",
    "InvalidExtensionError",
    "NotExtendableError",
    "check",
    "cpdag",
    "extend",
    "extension_batches",
    "extensions",
    "meek_closure",
    "read",
    "write",
]

_HOMES = {
    "algorithms.checker": ("check",),
    "algorithms.closure": ("cpdag", "meek_closure"),
    "algorithms.enumeration": ("extension_batches", "extensions"),
    "algorithms.errors": ("GraphError", "InvalidExtensionError", "NotExtendableError"),
    "algorithms.extension": ("extend",),
    "algorithms.graph": ("PDAG",),
    "datasets.formats": ("read", "write"),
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
