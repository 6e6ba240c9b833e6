"""All tests run their kernels compiled, with bounds checking, as do their child processes."""

import os
import signal

os.environ.setdefault("NUMBA_BOUNDSCHECK", "1")
os.environ.setdefault("PDAGBENCH_COMPILE", "always")

# A shell's background job ignores Ctrl-C, and so would the commands that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)
