"""Rows for the commands, each timed from the start of its process to the end."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from tempfile import mkdtemp

from measuring import Case, Reading, launched, timed
from sample import Sample

import pdagbench as pb
from pdagbench.generators.chordal import subtree_graph

REFERENCE = Path(__file__).parents[2] / "results" / "reference"
GRAPH_COUNTS = (1, 10, 100)
ALGORITHMS = ("auto", "dt+h", "wbl")
CALLS = 6  # A cell needs one to warm up, and five to measure.

Arguments = Callable[[Sample], list[object]]

ON_GRAPHS: dict[str, Arguments] = {
    "extend": lambda s: [s.file("pdag")],
    "check": lambda s: [s.file("pdag"), s.file("dag")],
    "meek": lambda s: [s.file("pdag")],
    "cpdag": lambda s: [s.file("dag")],
    "convert": lambda s: [s.file("pdag"), "-o", s.folder / "converted.csv"],
    "enumerate": lambda s: [s.file("cpdag"), "--limit", 10],
}
ON_RUNS: dict[str, Arguments] = {
    "figures": lambda s: [REFERENCE, "--out", _new_folder(s)],
    "merge": lambda s: [REFERENCE, "--out", _new_folder(s)],
    "compare": lambda s: [REFERENCE, REFERENCE],
}


def cases() -> Iterator[Case]:
    click, numba = _importing("click"), _importing("numba")
    yield Case("command --help", _warm("--help", lambda s: []), click, ["-"])
    yield Case("command list", _warm("list", lambda s: []), numba, ["-"])
    for name, arguments in ON_GRAPHS.items():
        yield Case(f"command {name}", _warm(name, arguments), numba)
    generate = _warm("generate", lambda s: ["--suite", s.size, "--out", _new_folder(s)])
    yield Case("command generate", generate, numba, ["regress", "causal"])

    in_process = {f"{CALLS} calls and a check": _bare_cell}
    yield Case("command bench, a cell of n tiny graphs", _cell, in_process, GRAPH_COUNTS)

    results = REFERENCE / "results.csv"
    read = "import pandas, sys; pandas.read_csv(sys.argv[1])"
    pandas = {"python: pandas.read_csv": cache(lambda s: launched("-c", read, results))}
    lacks = "" if results.exists() else "needs results/reference"
    for name, arguments in ON_RUNS.items():
        ours = partial(_run, name, arguments)
        yield Case(f"command {name}", ours, pandas, ["reference"], lacks=lacks)


def _run(command: str, arguments: Arguments, sample: Sample) -> Reading:
    exits = (0, 1) if command == "merge" else (0,)  # The reference holds peers' wrong answers.
    return launched("-m", "pdagbench", command, *arguments(sample), exits=exits)


def _warm(command: str, arguments: Arguments) -> Callable[[Sample], Reading]:
    """Run the command once more on its first sample, since it may have to compile."""
    runs = 2

    def measure(sample: Sample) -> Reading:
        nonlocal runs
        readings, runs = [_run(command, arguments, sample) for _ in range(runs)], 1
        return min(readings)

    return measure


def _importing(module: str) -> dict[str, Callable[[Sample], Reading]]:
    best = cache(lambda: min(launched("-c", f"import {module}") for _ in range(3)))
    return {f"python: import {module}": lambda s: best()}


def _new_folder(sample: Sample) -> Path:
    return Path(mkdtemp(dir=sample.folder), "new")


def _tiny(seed: int) -> pb.PDAG:
    return subtree_graph(20, 2, seed=seed)


def _bench_arguments(sample: Sample) -> list[object]:
    graphs = sample.folder / "tiny"
    graphs.mkdir(exist_ok=True)
    for seed in range(sample.size):
        pb.write(_tiny(seed), graphs / f"{seed}.txt", "thesis")
    chosen = [f"--algorithm={name}" for name in ALGORITHMS]
    return ["--dataset", graphs, "--out", _new_folder(sample), *chosen]


_bench = _warm("bench", _bench_arguments)


def _cell(sample: Sample) -> Reading:
    """The calls take microseconds, so this is the runner's overhead, its start included."""
    seconds, peak = _bench(sample)
    return Reading(seconds / (sample.size * len(ALGORITHMS)), peak)


def _bare_cell(sample: Sample) -> Reading:
    g = _tiny(0)
    return timed(lambda s: pb.check(g, [pb.extend(g) for _ in range(CALLS)][-1]), sample)
