"""What kernels are written with."""

from pdagbench.algorithms.compiled.decorators import (
    Compile,
    announce_compiling,
    kernel,
    loop,
    routine,
    set_compile,
    signed,
    unsigned,
    view,
)
from pdagbench.algorithms.compiled.intrinsics import (
    CACHED_VERTICES,
    count_ones,
    leading_zeros,
    part,
    prefetch,
    trailing_zeros,
)

__all__ = [
    "CACHED_VERTICES",
    "Compile",
    "announce_compiling",
    "count_ones",
    "kernel",
    "leading_zeros",
    "loop",
    "part",
    "prefetch",
    "routine",
    "set_compile",
    "signed",
    "trailing_zeros",
    "unsigned",
    "view",
]
