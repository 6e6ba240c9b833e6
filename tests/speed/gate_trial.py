"""Measures the regression gate itself: its false alarms, its catches and its duration.

It installs a temporary clone of HEAD, which needs a committed baseline, and runs the gate there.
A comment is added to the kernels, so that the two sides are the same code compiled separately.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, nullcontext
from itertools import cycle, islice
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
VICTIMS = (
    "auto", "dt", "wbl", "ts", "mcs", "dt+h", "mpdag", "closure-auto", "enum-auto", "enum-meek",
)  # fmt: skip

# After each call it spins for a quarter of the time that the call took, less its own overhead.
PLANT = """

def _slowly(calls):
    import timeit

    def run(call):
        begin = time.perf_counter()
        returned = call()
        end = begin + 1.25 * (time.perf_counter() - begin) - overhead
        while time.perf_counter() < end:
            pass
        return returned

    overhead = 0.0
    overhead = min(timeit.repeat(partial(run, int), number=100, repeat=20)) / 100

    def slowed(trial, count):
        ready = calls(trial, count)
        return [partial(run, c) for c in ready] if trial.algorithm.name == {victim!r} else ready

    return slowed


Trial.calls = _slowly(Trial.calls)
"""


@contextmanager
def appended(path, text):
    original = path.read_text()
    path.write_text(original + text)
    yield
    path.write_text(original)


@contextmanager
def busy_core():
    with subprocess.Popen([sys.executable, "-c", "while True: sum([0] * 1_000_000)"]) as spinner:
        try:
            yield
        finally:
            spinner.kill()


def gate(clone, label):
    """Run the gate, and return how much slower it calls which algorithms, and its seconds."""
    begin = time.perf_counter()
    done = subprocess.run(
        [clone / ".venv/bin/pdagbench", "regress", "--base", "HEAD"],
        cwd=clone,
        env=os.environ | {"NUMBA_CACHE_DIR": str(clone / ".trial_cache")},
        capture_output=True,
        text=True,
    )
    seconds = time.perf_counter() - begin
    rows = [line.split("|") for line in done.stdout.splitlines() if "**slower**" in line]
    slower = {row[1].strip(): row[6].strip() for row in reversed(rows)}
    if done.returncode != bool(slower) or "answers are right" not in done.stdout:
        sys.exit(f"The gate failed for another reason:\n{done.stdout}{done.stderr}")
    unclear = ", some unclear" if "| unclear" in done.stdout else ""
    print(f"{label:34}{seconds:6.1f} s  slower: {slower or '-'}{unclear}", flush=True)
    return slower, seconds


def trial(clone, n_identical, n_planted):
    cold = gate(clone, "identical, empty cache")
    identical = [cold]
    for i in range(1, n_identical):
        with busy_core() if i % 2 else nullcontext():
            identical.append(gate(clone, "identical, one core busy" if i % 2 else "identical"))
    caught, planted = 0, []
    for victim in islice(cycle(VICTIMS), n_planted):
        with appended(clone / "harness/tasks.py", PLANT.format(victim=victim)):
            slower, seconds = gate(clone, f"{victim} 25% slower")
        caught += list(slower) == [victim]
        planted.append(seconds)

    alarms = sum(bool(slower) for slower, _ in identical)
    warm = [seconds for _, seconds in identical[1:]] + planted
    print(f"\nFalse alarms: {alarms} of {n_identical} runs, {n_identical // 2} with a core busy")
    print(f"Planted slowdowns caught, with nothing else blamed: {caught} of {n_planted}")
    print(f"Compiling both sides: {cold[1]:.0f} s")
    if warm:
        print(f"Warm: median {statistics.median(warm):.0f} s, at most {max(warm):.0f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--identical", type=int, default=20, metavar="RUNS")
    parser.add_argument("--planted", type=int, default=10, metavar="RUNS")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        clone = Path(scratch, "clone").resolve()
        subprocess.run(["git", "clone", "--quiet", ROOT, clone], check=True)
        subprocess.run(["make", "-s", "install", f"PYTHON={sys.executable}"], cwd=clone, check=True)
        with appended(clone / "algorithms/jit.py", "# Compiled apart from the base.\n"):
            trial(clone, max(options.identical, 1), options.planted)


if __name__ == "__main__":
    main()
