"""The command that draws a run."""

from pathlib import Path

import click


@click.command()
@click.argument("run", type=click.Path(path_type=Path))
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default="plots/out",
    show_default=True,
    help="The report's folder. An earlier report in it is replaced; other files are left alone.",
)
@click.option(
    "--algorithm",
    "algorithms",
    multiple=True,
    metavar="A",
    help="Show only these: a name or label in the run, `builtin` or `peers`. Repeatable.",
)
@click.option(
    "--experiment",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Take the figures from this file, and not from the one that the run was measured with.",
)
def figures(run: Path, out: Path, algorithms: tuple[str, ...], experiment: Path | None) -> None:
    """Draw the figures of a run, and write its report as HTML and Markdown, with LaTeX tables."""
    from pdagbench.plots.report import write_report

    files = write_report(run, out, algorithms, experiment)
    drawn = sum(file.suffix == ".png" for file in files)
    click.echo(f"{out / 'report.html'}, report.md and {drawn} figure{'s' * (drawn != 1)}")


COMMANDS = [figures]
