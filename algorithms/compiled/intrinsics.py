"""Machine operations that Numba lacks, as what they mean. `machine_code` has what they become."""

from typing import Any

from numpy.typing import NDArray

# With more vertices than this, a graph's arrays outgrow the fast caches and prefetching pays.
CACHED_VERTICES = 30_000

_WORD = (1 << 64) - 1


def part(values: NDArray[Any], begin: Any, end: Any) -> NDArray[Any]:
    """A slice of a contiguous array, with bounds within it.

    It costs one addition, since it clips nothing and does not keep `values` alive. So no kernel
    may return one.
    """
    return values[begin:end]


def prefetch(values: NDArray[Any], index: Any) -> None:
    """Start to load an entry into the processor's cache. Any index is harmless."""


def leading_zeros(word: int) -> int:
    """Of 64 bits."""
    return 64 - (word & _WORD).bit_length()


def trailing_zeros(word: int) -> int:
    """Of 64 bits."""
    return count_ones(~word & word - 1)


def count_ones(word: int) -> int:
    """Of 64 bits."""
    return (word & _WORD).bit_count()
