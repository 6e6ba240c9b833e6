"""The command that writes datasets."""

from pathlib import Path

import click


@click.command()
@click.option(
    "--suite",
    default="thesis",
    show_default=True,
    help="thesis, figures, causal, networks, scale, enumeration, counting, repair or regress.",
)
@click.option(
    "--experiment",
    type=click.Path(dir_okay=False, path_type=Path),
    help="An experiment's file, instead of a suite.",
)
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default="datasets/generated",
    show_default=True,
    help="The dataset folder. Suites may share one.",
)
@click.pass_context
def generate(ctx: click.Context, suite: str, experiment: Path | None, out: Path) -> None:
    """Write a suite's graphs and manifest. Files that are up to date are left alone."""
    from pdagbench.datasets import store

    if experiment is None:
        instances = store.generate(suite, out)
    elif ctx.get_parameter_source("suite") == click.core.ParameterSource.DEFAULT:
        from pdagbench.harness.experiments.file import read_experiment

        read = read_experiment(experiment)
        suite, out = read.name, read.folder(out)
        instances = store.generate(read.suite, out)
    else:
        raise click.UsageError("give either --suite or --experiment")
    click.echo(f"{len(instances):,} instances of {suite} in {out}")


COMMANDS = [generate]
