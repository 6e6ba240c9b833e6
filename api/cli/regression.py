"""The commands that look for regressions."""

from functools import partial
from pathlib import Path

import click

_RUN = click.Path(file_okay=False, path_type=Path)


def _factor(_ctx: click.Context, _param: click.Parameter, percent: float) -> float:
    if not percent >= 0:
        raise click.BadParameter("give a percentage of 0 or more")
    return 1 + percent / 100


_percent = partial(click.option, type=float, show_default=True, metavar="PERCENT", callback=_factor)


@click.command()
@click.argument("base", type=_RUN)
@click.argument("new", type=_RUN)
@_percent("--tolerance", default=10, help="For an algorithm, in geometric mean over its instances.")
@_percent("--cell-tolerance", default=100, help="For an algorithm on a single instance.")
@click.pass_context
def compare(
    ctx: click.Context, base: Path, new: Path, tolerance: float, cell_tolerance: float
) -> None:
    """Show what changed between two runs.

    Exits 1 on a slowdown, a new timeout or other fault, or a missing cell.
    """
    from pdagbench.harness.compare import Tolerance, compare_runs
    from pdagbench.harness.runs.run import read_run

    result = compare_runs(read_run(base), read_run(new), Tolerance(tolerance, cell_tolerance))
    click.echo(result.markdown())
    ctx.exit(1 if result.fails else 0)


@click.command()
@click.option(
    "--base",
    metavar="REF",
    help="The revision to time against.  [default: the code before the change]",
)
@click.option("--accept", is_flag=True, help="Write results/baseline.csv from the working tree.")
@click.pass_context
def regress(ctx: click.Context, base: str | None, accept: bool) -> None:
    """Check the checkout for regressions.

    Exits 1 on a wrong answer, a step count other than the baseline's, or a slowdown.
    """
    if accept and base is not None:
        raise click.UsageError("--accept takes no --base")
    from pdagbench.harness.gate import verdict

    root, say = Path.cwd(), partial(click.echo, err=True)
    result = verdict.accept(root, say) if accept else verdict.regress(root, base, say)
    click.echo(result.markdown())
    ctx.exit(1 if result.fails else 0)


COMMANDS = [compare, regress]
