"""The report of a run: whichever figures and tables its results allow."""

from collections.abc import Collection
from pathlib import Path

import matplotlib.style
import pandas as pd

from pdagbench.algorithms.errors import InputError
from pdagbench.harness.runs.run import read_run
from pdagbench.harness.tasks import TASKS
from pdagbench.plots.content import Block
from pdagbench.plots.measurements import flatten
from pdagbench.plots.output.folder import replace_report
from pdagbench.plots.output.render import render
from pdagbench.plots.sections import experiment, facts, growth, overview, resources, rivals
from pdagbench.plots.style import RC
from pdagbench.plots.thesis.reproduction import reproduce


def write_report(
    run_folder: str | Path,
    out: str | Path,
    algorithms: Collection[str] = (),
    experiment_file: str | Path | None = None,
) -> list[Path]:
    """Write report.html, report.md, and each figure and table into `out`. Returns the files.

    `algorithms` are the only ones to show. `experiment_file` replaces the one that the run keeps.
    """
    run = read_run(run_folder)
    if run.results.empty:
        raise InputError(f"{run_folder}: the run has no results yet")
    rows = flatten(run, algorithms)
    shown = rows[rows["chosen"]] if algorithms else rows
    charts = experiment.charts(run, Path(run_folder), experiment_file)
    with matplotlib.style.context(["default", RC]):
        opening, thesis = reproduce(run, rows)
        sections: dict[str, list[Block]] = {
            "The experiment": [*experiment.blocks(shown, charts, run.about)],
            **thesis,
            "All graphs": [*overview.blocks(shown), *rivals.built_in(shown)],
            **_tasks(shown),
            "V-structures": [*growth.v_structures(shown)],
            "Peers": [*rivals.peers(shown)],
            "The run": [facts.endings(rows), facts.circumstances(run.about)],
        }
        filled = {title: blocks for title, blocks in sections.items() if blocks}
        files = render(facts.summary(rows, run.about), filled, opening)
    replace_report(Path(out), files)
    return [Path(out) / name for name in files]


def _tasks(rows: pd.DataFrame) -> dict[str, list[Block]]:
    return {
        task.title: [*growth.blocks(own, name, task), *resources.blocks(own, name, task)]
        for name, task in TASKS.items()
        if len(own := rows[rows["task"] == name])
    }
