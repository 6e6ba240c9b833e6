"""Do the ratios between algorithms survive a busy machine? Start it on an idle one.

    python tests/speed/busy_trial.py [GLOB]

It measures graphs of the suite `causal`, first alone and then beside a busy loop for each CPU. A
graph passes if no ratio between two algorithms changes by more than 1.3×. Nine in ten should.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from pdagbench.harness.bench import measure
from pdagbench.harness.execution import machine
from pdagbench.harness.selection import Selection

ALGORITHMS = ("auto", "dt+p", "dtic", "wbl")
TOLERATED = 1.3
# It ends by itself if this script is killed.
LOOP = "import os\nparent = os.getppid()\nwhile os.getppid() == parent: sum(range(10**5))"


def rows(selection):
    return {row.cell: row for row in measure(selection, 30)[1]}


def main(glob="*/n=10000-*"):
    with tempfile.TemporaryDirectory() as folder:
        selection = Selection(Path(folder), "causal", specs=ALGORITHMS, only=(glob,))
        idle = rows(selection)
        loops = [subprocess.Popen([sys.executable, "-c", LOOP]) for _ in machine.cores()]
        try:
            busy = rows(selection)
        finally:
            for loop in loops:
                loop.kill()
                loop.wait()
    changes = []
    for graph in dict.fromkeys(graph for graph, _ in idle):
        slowed = [busy[graph, name].median_s / idle[graph, name].median_s for name in ALGORITHMS]
        changes.append(max(slowed) / min(slowed))
        print(f"{changes[-1]:5.2f}×  {graph}")
    passed = sum(change <= TOLERATED for change in changes)
    marked = [sum(row.disturbed for row in run.values()) for run in (idle, busy)]
    print(f"Within {TOLERATED}×: {passed} of {len(changes)} graphs. Worst: {max(changes):.2f}×.")
    print(f"Marked as disturbed, of {len(idle)} cells: {marked[0]} idle, {marked[1]} busy.")
    return passed < 0.9 * len(changes)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
