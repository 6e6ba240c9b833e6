"""All tests run their kernels with bounds checking, and so do the processes that they start."""

import os

os.environ.setdefault("NUMBA_BOUNDSCHECK", "1")
