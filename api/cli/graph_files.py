"""What the commands for one graph share: their options, and reading and writing."""

import signal
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from pdagbench.algorithms.graph.pdag import PDAG
    from pdagbench.algorithms.graph.picture import Legend
    from pdagbench.datasets.formats import GraphFile

type Command = Callable[..., None]

FILE = click.Path(path_type=Path, allow_dash=True, readable=False)


@dataclass
class Source:
    """The graph file that a command reads."""

    file: Path
    format: str | None
    conflicts: str = "refuse"
    like: "Source | None" = None  # another file, whose convention a matrix takes

    @property
    def graph(self) -> "PDAG":
        return self.contents.graph

    @cached_property
    def contents(self) -> "GraphFile":
        from pdagbench.algorithms.graph.draft import ConflictWarning
        from pdagbench.datasets import formats

        like = self.like.contents.format if self.like else None
        path, stream = self.file, None
        if not _is_file(self.file):
            path, stream = Path("<stdin>"), sys.stdin.buffer
        with interruptible(), warnings.catch_warnings(record=True) as notes:
            warnings.simplefilter("always", ConflictWarning)
            contents = formats.read_file(path, self.format, self.conflicts, like, stream)
        for note in notes:
            click.echo(f"Note: {note.message}.", err=True)
        return contents


@dataclass
class Target:
    """Where a command writes its graph: to a `file`, or else to standard output."""

    file: Path | None
    to: str | None

    @property
    def is_picture(self) -> bool:
        from pdagbench.datasets import formats

        return formats.is_picture(self.file, self.to)

    def write(self, graph: "PDAG", source: Source | None, legend: "Legend | None" = None) -> None:
        """Write in the format of `source` where possible. Only a picture shows the `legend`."""
        from pdagbench.datasets import formats
        from pdagbench.datasets.formats.pictures import with_legend

        origin = source.contents if source else None
        format = with_legend(formats.output_format(graph, self.file, self.to, origin), legend)
        if self.file:
            formats.write_file(graph, self.file, format)
            return
        with interruptible():
            sys.stdout.buffer.write(formats.render(graph, format))
            sys.stdout.buffer.flush()


class _FormatOption(click.Option):
    """Its help lists the formats, which load only when that is shown."""

    def get_help_record(self, ctx: click.Context) -> tuple[str, str] | None:
        from pdagbench.datasets import formats

        options, help = super().get_help_record(ctx) or ("", "")
        return options, help.format(formats=", ".join(formats.READABLE))


def format_option(*names: str, help: str) -> Callable[[Command], Command]:
    return click.option(*names, cls=_FormatOption, metavar="FORMAT", help=help)


def algorithm_option(help: str) -> Callable[[Command], Command]:
    return click.option("--algorithm", default="auto", show_default=True, help=help)


def reads(command: Command) -> Command:
    """Add FILE and its options, which the command gets as `source`."""

    @click.argument("file", type=FILE)
    @format_option(
        "--format",
        help="The format of FILE: {formats}. The last three are matrix conventions."
        " Needed only for a 0/1 matrix, thesis-undirected and headerless.",
    )
    @click.option(
        "--conflicts",
        type=click.Choice(("refuse", "undirected", "drop")),
        default="refuse",
        show_default=True,
        help="What becomes of the edges <-> and x-x, by which PC marks a conflict.",
    )
    @wraps(command)
    def with_source(file: Path, format: str | None, conflicts: str, **options: Any) -> None:
        command(source=Source(file, format, conflicts), **options)

    return with_source


def writes(command: Command) -> Command:
    """Add -o and --to, which the command gets as `target`."""

    @click.option(
        "-o", "--out", type=FILE, help="Write to this file. A .png or .svg file is a picture."
    )
    @format_option("--to", help="The output format, if not the suffix's or the input's.")
    @wraps(command)
    def with_target(out: Path | None, to: str | None, **options: Any) -> None:
        command(target=Target(out if _is_file(out) else None, to), **options)

    return with_target


def print_texts(texts: Iterable[str]) -> None:
    """As UTF-8, like a file, whatever the locale."""
    sys.stdout.buffer.writelines(map(str.encode, texts))
    sys.stdout.buffer.flush()


@contextmanager
def interruptible() -> Iterator[None]:
    """Let Ctrl-C or a closed pipe end the process at once: Python would wait for a kernel."""
    endings = {signal.SIGINT, getattr(signal, "SIGPIPE", signal.SIGINT)}  # Windows has no SIGPIPE
    handlers = {s: signal.signal(s, signal.SIG_DFL) for s in endings}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)


def _is_file(path: Path | None) -> bool:
    return path is not None and str(path) != "-"
