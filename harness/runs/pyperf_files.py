"""A run's measurements as pyperf JSON: a file for each algorithm, a benchmark for each instance."""

import io
from collections import defaultdict
from pathlib import Path
from urllib.parse import quote

from pdagbench.datasets.files import write_atomically
from pdagbench.harness.runs.rows import Row
from pdagbench.harness.runs.run import PYPERF, RESULTS, Run


def write_pyperf(run: Run, folder: Path) -> None:
    """Write the files that are missing or older than the results."""
    by_algorithm = defaultdict(list)
    for row in run.rows:
        if row.times_s:
            by_algorithm[row.algorithm].append(row)
    changed = (folder / RESULTS).stat().st_mtime_ns
    for algorithm, rows in by_algorithm.items():
        path = folder / PYPERF / f"{quote(algorithm, safe='+')}.json"
        if not path.exists() or path.stat().st_mtime_ns <= changed:
            path.parent.mkdir(exist_ok=True)
            write_atomically(path, _suite(run, rows))


def _suite(run: Run, rows: list[Row]) -> bytes:
    import pyperf

    shared = {"unit": "second", "python_version": run.about.versions["python"]}
    if not run.about.other_machines:
        shared["cpu_model_name"] = run.about.machine.cpu or "unknown"
    # pyperf refuses line breaks and strips blanks, so such names are quoted.
    names = [r.instance if r.instance.split() == [r.instance] else repr(r.instance) for r in rows]
    benchmarks = [
        pyperf.Benchmark(
            [pyperf.Run(row.times_s, metadata=shared | {"name": name}, collect_metadata=False)]
        )
        for name, row in zip(names, rows, strict=True)
    ]
    text = io.StringIO()
    pyperf.BenchmarkSuite(benchmarks).dump(text)
    return text.getvalue().encode()
