"""The commands that look for regressions."""

import tempfile
from functools import partial
from pathlib import Path

import click

_FOLDER = click.Path(file_okay=False, path_type=Path)
_TIMEOUT_S = 30


def _factor(_ctx: click.Context, _param: click.Parameter, percent: float) -> float:
    if not percent >= 0:
        raise click.BadParameter("give a percentage of 0 or more")
    return 1 + percent / 100


_percent = partial(click.option, type=float, show_default=True, metavar="PERCENT", callback=_factor)


@click.command()
@click.argument("base", type=_FOLDER)
@click.argument("new", type=_FOLDER)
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
    "--algorithm",
    "specs",
    multiple=True,
    metavar="A",
    help="Your file.py:function, module:function or ./program. Repeatable.",
)
@click.option(
    "--base",
    metavar="REF",
    help="The commit to time against.  [default: where the working tree left the main branch]",
)
@click.option("--build", metavar="COMMAND", help="A shell command, run in each side's folder.")
@click.option("--suite", help="A suite from `pdagbench list`.  [default: regress]")
@click.option("--dataset", type=_FOLDER, help="A folder of graph files, instead of a suite.")
@click.option("--only", multiple=True, metavar="GLOB", help="Instances by name. Repeatable.")
@click.option("--format", help="Of the files in --dataset, if they do not show it themselves.")
@click.option(
    "--timeout",
    type=click.IntRange(1, 300),
    metavar="SECONDS",
    help=f"For each call.  [default: {_TIMEOUT_S}]",
)
@click.option("--accept", is_flag=True, help="Write pdagbench's results/baseline.csv.")
@click.pass_context
def regress(
    ctx: click.Context,
    *,
    specs: tuple[str, ...],
    base: str | None,
    build: str | None,
    suite: str | None,
    dataset: Path | None,
    only: tuple[str, ...],
    format: str | None,
    timeout: int | None,
    accept: bool,
) -> None:
    """Check a git working tree against the code before the change.

    With --algorithm it checks your code, in your repository. Without, it checks a checkout of
    pdagbench, whose step counts must also be the baseline's.

    Exits 1 on a wrong answer or a slowdown, and 2 if a base is needed and there is none.
    """
    if accept and (base is not None or specs):
        raise click.UsageError("--accept takes no other option")
    if not specs and any((build, suite, dataset, only, format, timeout)):
        raise click.UsageError("without --algorithm, the only options are --base and --accept")
    if dataset and suite:
        raise click.UsageError("give either --suite or --dataset")
    if format and not dataset:
        raise click.UsageError("--format goes with --dataset")
    from pdagbench.harness.gate import built_in, user_code
    from pdagbench.harness.selection import Selection

    root, say = Path.cwd(), partial(click.echo, err=True)
    if specs:
        with tempfile.TemporaryDirectory() as generated:
            suite = None if dataset else suite or "regress"
            graphs = Selection(dataset or Path(generated), suite, format, only=only)
            result = user_code.regress(graphs, specs, base, build, timeout or _TIMEOUT_S, say)
    else:
        result = built_in.accept(root, say) if accept else built_in.regress(root, base, say)
    click.echo(result.markdown())
    ctx.exit(1 if result.fails else 0)


COMMANDS = [compare, regress]
