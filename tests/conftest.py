"""All tests run their kernels compiled, with bounds checking, as do their child processes."""

import os
import signal
from contextlib import contextmanager

import pytest

from pdagbench.algorithms.compiled import Compile, set_compile

os.environ.setdefault("NUMBA_BOUNDSCHECK", "1")
os.environ.setdefault("PDAGBENCH_COMPILE", "always")

# A shell's background job ignores Ctrl-C, and so would the commands that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def uncompiled():
    """`with uncompiled():` runs the kernels in Python."""

    @contextmanager
    def switch():
        set_compile(Compile.NEVER)
        try:
            yield
        finally:
            set_compile(None)

    return switch
