"""The command that writes datasets."""

from pathlib import Path

import click


@click.command()
@click.option(
    "--suite",
    default="thesis",
    show_default=True,
    help="thesis, figures, causal, networks, scale, enumeration or regress.",
)
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default="datasets/generated",
    show_default=True,
    help="The dataset folder. Suites may share one.",
)
def generate(suite: str, out: Path) -> None:
    """Write a suite's graphs and manifest. Files that are up to date are left alone."""
    from pdagbench.datasets import store

    click.echo(f"{len(store.generate(suite, out)):,} instances of {suite} in {out}")


COMMANDS = [generate]
