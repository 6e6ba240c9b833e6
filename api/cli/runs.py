"""The commands that measure and join runs, and the one that lists what can be measured."""

import re
from pathlib import Path

import click

_FOLDER = click.Path(file_okay=False, path_type=Path)
_MAX_TIMEOUT_S = 7 * 24 * 3600
_MAX_SHARDS = 10_000


def _seconds(_ctx: click.Context, _param: click.Parameter, value: float) -> float:
    if not 0 < value <= _MAX_TIMEOUT_S:
        raise click.BadParameter(f"give more than 0 and at most {_MAX_TIMEOUT_S} seconds")
    return value


def _size(_ctx: click.Context, _param: click.Parameter, value: str) -> int:
    found = re.fullmatch(r"(\d{1,6}(?:\.\d+)?) ?([MGT])(?:I?B)?", value.upper())
    if not found:
        raise click.BadParameter(f"{value!r} is no size such as 8G or 1500M")
    return int(float(found[1]) * 1024 ** (2 + "MGT".index(found[2])))


def _shard(
    _ctx: click.Context, _param: click.Parameter, value: str | None
) -> tuple[int, int] | None:
    if value is None:
        return None
    found = re.fullmatch(r"(\d{1,9})/(\d{1,9})", value)
    if not found or not 1 <= int(found[1]) <= int(found[2]) <= _MAX_SHARDS:
        raise click.BadParameter(f"{value!r} is not I/N with 1 <= I <= N <= {_MAX_SHARDS}")
    return int(found[1]), int(found[2])


@click.command()
@click.option("--suite", help="A suite from `pdagbench list`, generated as needed.")
@click.option("--dataset", type=_FOLDER, help="A folder of graph files, instead of a suite.")
@click.option(
    "--experiment",
    type=click.Path(dir_okay=False, path_type=Path),
    help="A TOML file of generators, algorithms and figures, instead of a suite.",
)
@click.option("--out", type=_FOLDER, default="results/latest", show_default=True, help="The run.")
@click.option(
    "--algorithm",
    "specs",
    multiple=True,
    metavar="A",
    help="A name from `pdagbench list`, file.py:function, module:function, ./program, or all"
    " `builtin` (the default) or `peers`. Repeatable.",
)
@click.option("--only", multiple=True, metavar="GLOB", help="Instances by name. Repeatable.")
@click.option(
    "--timeout",
    default=30.0,
    show_default=True,
    metavar="SECONDS",
    callback=_seconds,
    help="For each call.",
)
@click.option(
    "--memory",
    default="8G",
    show_default=True,
    metavar="SIZE",
    callback=_size,
    help="For all workers together.",
)
@click.option(
    "--jobs",
    type=click.IntRange(min=1),
    metavar="N",
    help="Workers, each pinned to a core.  [default: 1, or as the run began]",
)
@click.option("--shard", metavar="I/N", callback=_shard, help="The I-th of N parts, from 1.")
@click.option("--again", is_flag=True, help="Measure the cells that the run has, too.")
@click.option("--format", help="Of the files in --dataset, if they do not show it themselves.")
@click.option(
    "--generated",
    type=_FOLDER,
    default="datasets/generated",
    show_default=True,
    help="Where a suite's graphs are kept.",
)
@click.pass_context
def bench(
    ctx: click.Context,
    *,
    suite: str | None,
    dataset: Path | None,
    experiment: Path | None,
    out: Path,
    specs: tuple[str, ...],
    only: tuple[str, ...],
    timeout: float,
    memory: int,
    jobs: int | None,
    shard: tuple[int, int] | None,
    again: bool,
    format: str | None,
    generated: Path,
) -> None:
    """Time and check algorithms on a suite, a folder of graphs or an experiment.

    Measures only what the run lacks, so the same command resumes it. Exits 1 on a wrong answer.
    """
    if [suite, dataset, experiment].count(None) != 2:
        raise click.UsageError("give either --suite or --dataset or --experiment")
    if format and not dataset:
        raise click.UsageError("--format goes with --dataset")
    try:
        from pdagbench.harness.bench import bench as measure
        from pdagbench.harness.experiments.file import read_experiment
        from pdagbench.harness.selection import Selection

        declared = read_experiment(experiment) if experiment else None
        folder = declared.folder(generated) if declared else dataset or generated
        selection = Selection(folder, suite, format, specs, only, shard, declared)
        summary = measure(selection, out, timeout, memory, jobs, again)
    except KeyboardInterrupt:
        without = " without --again" if again else ""
        click.echo(f"Interrupted. The same command{without} resumes the run.", err=True)
        ctx.exit(130)
    click.echo(f"{summary}\nThe run is in {out}")
    ctx.exit(1 if summary.wrong else 0)


@click.command()
@click.argument("runs", nargs=-1, required=True, type=_FOLDER)
@click.option("--out", type=_FOLDER, required=True, help="The joined run.")
@click.option("--mixed-machines", is_flag=True, help="Allow shards from other kinds of machine.")
@click.pass_context
def merge(ctx: click.Context, runs: tuple[Path, ...], out: Path, mixed_machines: bool) -> None:
    """Join shards into one run.

    Exits 1 if a shard is missing or unfinished, or if an answer is wrong.
    """
    from pdagbench.harness.kinds import Status
    from pdagbench.harness.runs import merge as merging
    from pdagbench.harness.summary import tabulate

    run, notes = merging.merge(runs, out, mixed_machines)
    gaps = merging.gaps(run)
    click.echo(f"{tabulate(run.rows, run.about.algorithms)}\n{len(run.rows):,} cells in {out}")
    for line in (*notes, *gaps):
        click.echo(line, err=True)
    ctx.exit(1 if gaps or any(row.status == Status.WRONG for row in run.rows) else 0)


@click.command("list")
def list_() -> None:
    """List the algorithms, the peers and the suites."""
    from pdagbench.harness.catalogue import catalogue

    click.echo(catalogue())


COMMANDS = [bench, merge, list_]
