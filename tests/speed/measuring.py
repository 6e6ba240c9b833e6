"""A row of the speed table, and how a call or a command is measured."""

import subprocess
import sys
import timeit
import tracemalloc
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from typing import NamedTuple

from sample import SIZES, Sample

BUDGET = 0.04  # Seconds to spend on repeating a call.
ROUNDS = 4

# A child's peak counts what its parent held when it started, so its parent must be small.
LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
code = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
sys.exit(code)
"""
MAXRSS_UNIT = 1 if sys.platform == "darwin" else 1024


class Reading(NamedTuple):
    seconds: float
    peak: int = 0  # bytes


Job = Callable[[Sample], object]
Measure = Callable[[Sample], Reading]


@dataclass(frozen=True)
class Case:
    """One call at several sizes. The table shows the fastest of its baselines."""

    name: str
    ours: Measure
    baselines: dict[str, Measure]
    sizes: Sequence[int | str] = SIZES
    counts: str = ""  # If set, a reading is the time for one of these, and shown as a rate.
    lacks: str = ""  # If set, why it cannot run here.


def lacking(*modules: str) -> str:
    missing = [module for module in modules if not find_spec(module)]
    return f"needs the peer {', '.join(missing)}" if missing else ""


def call(name: str, ours: Job, baseline: str, theirs: Job, sizes: Sequence[int] = SIZES) -> Case:
    return Case(name, partial(traced, ours), {baseline: partial(timed, theirs)}, sizes)


def timed(job: Job, sample: Sample) -> Reading:
    """The best of a few rounds. A first call compiles, and builds what the sample lacks."""
    job(sample)
    timer = timeit.Timer(partial(job, sample))
    once = timer.timeit(1)
    if once > BUDGET:
        return Reading(once)
    calls = int(BUDGET / ROUNDS / once) + 1
    return Reading(min(timer.repeat(ROUNDS, calls)) / calls)


def traced(job: Job, sample: Sample) -> Reading:
    """`timed`, and the peak of what Python, NumPy and Numba allocate in one more call."""
    seconds = timed(job, sample).seconds
    tracemalloc.start()
    try:
        job(sample)
        return Reading(seconds, tracemalloc.get_traced_memory()[1])
    finally:
        tracemalloc.stop()


def launched(*arguments: object, exits: tuple[int, ...] = (0,)) -> Reading:
    """Run Python once. The peak is the resident memory of its largest process."""
    command = [sys.executable, *map(str, arguments)]
    done = subprocess.run(
        [sys.executable, "-S", "-c", LAUNCHER, *command], capture_output=True, text=True
    )
    if done.returncode not in exits or "Traceback" in done.stderr:
        raise RuntimeError(f"{' '.join(command)} ended with {done.returncode}:\n{done.stderr}")
    seconds, peak = done.stdout.split()
    return Reading(float(seconds), int(peak) * MAXRSS_UNIT)
