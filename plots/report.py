"""The report of a run: whichever figures and tables its results allow."""

from pathlib import Path

import matplotlib.style

from pdagbench.algorithms.errors import GraphError
from pdagbench.harness.runs.run import read_run
from pdagbench.plots.content import Block
from pdagbench.plots.measurements import flatten
from pdagbench.plots.output.folder import replace_report
from pdagbench.plots.output.render import render
from pdagbench.plots.sections import facts, growth, overview, rivals
from pdagbench.plots.style import RC
from pdagbench.plots.thesis import figures as thesis
from pdagbench.plots.thesis import findings


def write_report(run_folder: str | Path, out: str | Path) -> list[Path]:
    """Write report.html, report.md, and each figure and table into `out`. Returns the files."""
    run = read_run(run_folder)
    if run.results.empty:
        raise GraphError(f"{run_folder}: the run has no results yet")
    rows = flatten(run)
    with matplotlib.style.context(["default", RC]):
        sections: dict[str, list[Block]] = {
            "Figures of the thesis": [*thesis.pictures(rows)],
            "Findings of the thesis": [*findings.tables(rows)],
            "All graphs": [*overview.blocks(rows), *rivals.built_in(rows)],
            "Size and structure": [*growth.extension(rows)],
            "Enumeration and closure": [*growth.enumeration(rows)],
            "Peers": [*rivals.peers(rows)],
            "The run": [facts.endings(rows), facts.circumstances(run.about)],
        }
        files = render(
            facts.summary(rows, run.about), {k: blocks for k, blocks in sections.items() if blocks}
        )
    replace_report(Path(out), files)
    return [Path(out) / name for name in files]
