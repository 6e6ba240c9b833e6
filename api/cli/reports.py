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
def figures(run: Path, out: Path) -> None:
    """Draw the figures of a run, and write its report as HTML and Markdown."""
    from pdagbench.plots.report import write_report

    drawn = sum(file.suffix == ".png" for file in write_report(run, out))
    click.echo(f"{out / 'report.html'}, report.md and {drawn} figure{'s' * (drawn != 1)}")


COMMANDS = [figures]
