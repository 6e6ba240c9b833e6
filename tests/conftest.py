"""All tests run their kernels with bounds checking, and so do the processes that they start."""

import os
import signal

os.environ.setdefault("NUMBA_BOUNDSCHECK", "1")

# A shell's background job ignores Ctrl-C, and so would the commands that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)
