"""Measures the regression gate itself: its false alarms, its catches and its duration.

In a temporary clone of HEAD, it commits one change after another and runs the gate as CI would.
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
LAYERS = ("algorithms", "generators", "datasets", "harness", "plots")
VICTIMS = (
    "auto", "dt", "wbl", "ts", "mcs", "dt+h", "mpdag", "closure-auto", "enum-auto", "enum-meek",
)  # fmt: skip

# After each call it spins for a quarter of the time that the call took, less its own overhead.
PLANT = """

def _slowly(ready):
    import array, timeit
    from pdagbench.harness.registry import BUILT_IN

    def run(call):
        begin = time.perf_counter()
        returned = call()
        end = begin + 1.25 * (time.perf_counter() - begin) - overhead[0]
        while time.perf_counter() < end:
            pass
        return returned

    overhead = array.array("d", [0])  # a float would count in the hash of the code
    overhead[0] = min(timeit.repeat(partial(run, int), number=100, repeat=20)) / 100

    def slowed(trial, *arguments, **options):
        take = ready(trial, *arguments, **options)
        if trial.algorithm == BUILT_IN[{victim!r}]:
            take.args[0][:] = [partial(run, call) for call in take.args[0]]
        return take

    return slowed


Trial.ready = _slowly(Trial.ready)
"""


class Clone:
    """It borrows this environment's libraries, and puts its own package ahead of them."""

    def __init__(self, scratch):
        self.folder, package = scratch / "clone", scratch / "path/pdagbench"
        subprocess.run(["git", "clone", "--quiet", ROOT, self.folder], check=True)
        package.mkdir(parents=True)
        for path in *(self.folder / "api").iterdir(), *(self.folder / name for name in LAYERS):
            (package / path.name).symlink_to(path)
        self.environment = os.environ | {"PYTHONPATH": str(package.parent), "CI": "true"}
        if (done := self.regress("--accept")).returncode:
            sys.exit(done.stdout + done.stderr)
        self.git("commit", "--all", "--allow-empty", "--message", "Record the steps")
        self.git("update-ref", "refs/remotes/origin/main", "HEAD")

    def git(self, *words):
        who = ("-c", "user.name=trial", "-c", "user.email=trial@example.org")
        command = ["git", *who, "-c", "commit.gpgsign=no", *words]
        subprocess.run(command, cwd=self.folder, check=True, stdout=subprocess.DEVNULL)

    def regress(self, *options):
        command = [sys.executable, "-P", "-m", "pdagbench", "regress", *options]
        return subprocess.run(
            command, cwd=self.folder, env=self.environment, capture_output=True, text=True
        )

    def gate(self, label, addition):
        """Return how much slower the gate calls which algorithms, and its seconds."""
        self.git("reset", "--hard", "origin/main")
        # The baseline changes too, which must not make the commit its own base.
        for file, text in ("harness/execution/trial.py", addition), ("results/baseline.csv", "\n"):
            with (self.folder / file).open("a") as source:
                source.write(text)
        self.git("commit", "--all", "--message", label)
        begin = time.perf_counter()
        done = self.regress()
        seconds = time.perf_counter() - begin
        rows = [line.split("|") for line in done.stdout.splitlines() if "**slower**" in line]
        slower = {row[1].strip(): row[6].strip() for row in reversed(rows)}
        if done.returncode != bool(slower) or "answers are right" not in done.stdout:
            sys.exit(f"The gate failed for another reason:\n{done.stdout}{done.stderr}")
        unclear = ", some unclear" if "| unclear" in done.stdout else ""
        print(f"{label:34}{seconds:6.1f} s  slower: {slower or '-'}{unclear}", flush=True)
        return slower, seconds


@contextmanager
def busy_core():
    with subprocess.Popen([sys.executable, "-c", "while True: sum([0] * 1_000_000)"]) as spinner:
        try:
            yield
        finally:
            spinner.kill()


def trial(clone, n_identical, n_planted):
    alarms, caught, durations = 0, 0, []
    for i in range(n_identical):
        with busy_core() if i % 2 else nullcontext():
            label = "identical, one core busy" if i % 2 else "identical"
            slower, seconds = clone.gate(label, "# Only a comment.\n")
        alarms += bool(slower)
        durations.append(seconds)
    for victim in islice(cycle(VICTIMS), n_planted):
        slower, seconds = clone.gate(f"{victim} 25% slower", PLANT.format(victim=victim))
        caught += list(slower) == [victim]
        durations.append(seconds)

    print(f"\nFalse alarms: {alarms} of {n_identical} runs, {n_identical // 2} with a core busy")
    print(f"Planted slowdowns caught, with nothing else blamed: {caught} of {n_planted}")
    print(f"Warm: median {statistics.median(durations):.0f} s, at most {max(durations):.0f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--identical", type=int, default=8, metavar="RUNS")
    parser.add_argument("--planted", type=int, default=8, metavar="RUNS")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        trial(Clone(Path(scratch).resolve()), options.identical, options.planted)


if __name__ == "__main__":
    main()
