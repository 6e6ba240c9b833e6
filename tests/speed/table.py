"""Time everything that a user calls, each beside a baseline: `make speed [ONLY=word]`."""

from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import commands
import counting
import extenders
import files
import first_answer
import generation
import library
import matrices
import repairing
import rivals
from measuring import Case, Reading
from sample import Sample

from pdagbench.algorithms.compiled import Compile, set_compile

PARTS = (
    generation, files, library, rivals, matrices, extenders, counting, repairing, commands,
    first_answer,
)  # fmt: skip
HEADINGS = ("call", "size", "time", "peak", "baseline", "its time", "speed-up")
LAYOUT = "| {:<38} | {:>23} | {:>15} | {:>9} | {:<31} | {:>15} | {:>9} |"


@click.command()
@click.argument("words", nargs=-1)
def main(words: tuple[str, ...]) -> None:
    """Print the rows whose call contains one of WORDS, or all rows."""
    set_compile(Compile.ALWAYS)  # The rows of commands, and of the first answer, use the default.
    cases = [case for part in PARTS for case in part.cases()]
    chosen = [case for case in cases if not words or any(word in case.name for word in words)]
    if not chosen:
        raise click.UsageError(f"no such call; choose from: {', '.join(c.name for c in cases)}")
    click.echo(LAYOUT.format(*HEADINGS))
    click.echo(LAYOUT.replace(":<", ":-<").replace(":>", ":->").format(*[""] * len(HEADINGS)))
    with TemporaryDirectory() as folder:
        sample = cache(partial(Sample, Path(folder)))
        for case in chosen:
            if case.lacks:
                click.echo(LAYOUT.format(case.name, "", "not run", "", case.lacks, "", ""))
                continue
            for size in case.sizes:
                click.echo(LAYOUT.format(*_cells(case, sample(size))))


def _cells(case: Case, sample: Sample) -> tuple[str, ...]:
    ours = case.ours(sample)
    others = {name: measure(sample) for name, measure in case.baselines.items()}
    fastest = min(others, key=lambda name: others[name].seconds)
    return (
        case.name,
        f"{sample.size:,}" if isinstance(sample.size, int) else sample.size,
        _time(ours, case.counts),
        f"{ours.peak / 1e6:,.2f} MB",
        fastest,
        _time(others[fastest], case.counts),
        f"{others[fastest].seconds / ours.seconds:,.2f}×",
    )


def _time(reading: Reading, counts: str) -> str:
    if counts:
        return f"{1e-6 / reading.seconds:,.3f}M {counts}/s"
    return f"{reading.seconds * 1e3:,.4f} ms"


if __name__ == "__main__":
    main()
