"""Does a built-in algorithm that is entered as a user's measure within 10% of itself?

    python tests/speed/entered_trial.py

The entrant uses the public record and the read-only arrays, and ends with a DAG as the built-in
does. Each time is the least of a few runs on the suite `regress`.
"""

import statistics
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import pdagbench as pb
from pdagbench.algorithms.extend.dor_tarsi import dt_precomputed
from pdagbench.algorithms.solver import conclude

ROUNDS, TOLERATED = 3, 0.1


def run(ready):
    graph, adjacency = ready
    return conclude(graph, dt_precomputed(adjacency), leaves_stuck=True)


def finish(graph, outcome):
    if outcome.graph is None:
        raise pb.NotExtendableError(graph)
    return outcome.graph


entered = pb.Algorithm(
    run,
    prepare=lambda graph: (graph, pb.Algorithm.arrays(graph).adjacency),
    finish=finish,
    steps=lambda outcome: outcome.steps,
)


def main():
    from pdagbench.harness.bench import measure
    from pdagbench.harness.selection import Selection

    times, steps = defaultdict(lambda: ([], [])), defaultdict(set)
    with tempfile.TemporaryDirectory() as folder:
        selection = Selection(Path(folder), "regress", specs=("dt+p", f"{__file__}:entered"))
        for _ in range(ROUNDS):
            for row in measure(selection, 30)[1]:
                times[row.instance][row.algorithm != "dt+p"].append(row.median_s)
                steps[row.instance].add(row.steps)
    assert all(len(counts) == 1 for counts in steps.values()), steps
    ratios = {graph: min(users) / min(own) for graph, (own, users) in times.items()}
    for graph, ratio in ratios.items():
        print(f"{ratio:5.3f}×  {graph}")
    print(f"Geometric mean: {statistics.geometric_mean(ratios.values()):.3f}×")
    return any(abs(ratio - 1) > TOLERATED for ratio in ratios.values())


if __name__ == "__main__":
    sys.exit(main())
