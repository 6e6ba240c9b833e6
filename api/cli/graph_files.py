"""What the commands for one graph share: their options, and reading and writing."""

import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import click

if TYPE_CHECKING:
    from pdagbench.algorithms.graph.pdag import PDAG
    from pdagbench.algorithms.graph.picture import Legend

Command: TypeAlias = Callable[..., None]

# Spelled out because --help must not load Numba. A test compares them with the formats.
FORMATS = (
    "thesis", "thesis-undirected", "csv", "tsv", "headerless", "tetrad", "graphml", "json",
    "ges", "pcalg", "causal-learn",
)  # fmt: skip
PICTURES = (".png", ".svg")

FILE = click.Path(path_type=Path, allow_dash=True, readable=False)


@dataclass
class Source:
    """The graph file that a command reads."""

    file: Path
    format: str | None
    like: str | None = None  # another file's format, whose convention a matrix takes

    @property
    def graph(self) -> "PDAG":
        return self._contents[0]

    @property
    def found_format(self) -> str:
        return self._contents[1]

    @cached_property
    def _contents(self) -> tuple["PDAG", str]:
        from pdagbench.datasets import formats

        path = self.file if _is_file(self.file) else Path("/dev/stdin")
        like = self.like if self.like in formats.CONVENTIONS else None
        with interruptible():
            return formats.read_with_format(path, self.format, like)


@dataclass
class Target:
    """Where a command writes its graph: `out`, or else standard output."""

    out: Path | None
    to: str | None

    @property
    def is_file(self) -> bool:
        return _is_file(self.out)

    @property
    def is_picture(self) -> bool:
        return self.out is not None and self.out.suffix.lower() in PICTURES

    def write(self, graph: "PDAG", source: Source, legend: "Legend | None" = None) -> None:
        """Write in the format of `source` where possible. Only a picture shows the `legend`."""
        from pdagbench.algorithms.graph import picture
        from pdagbench.datasets import files, formats

        format = source.found_format.removesuffix("-undirected")
        if self.out is None or not self.is_file:
            with interruptible():
                print_texts([formats.dumps(graph, self.to or format)])
            return
        ending = formats.suffix(self.out)
        if self.is_picture:
            rows = graph.arc_array(), graph.edge_array()
            files.write_atomically(
                self.out, picture.draw(graph.vertices, *rows, ending[1:], legend)
            )
            return
        keeps = ending == formats.suffix(source.file) or (
            ending == ".npy" and format in formats.CONVENTIONS
        )
        formats.write(graph, self.out, self.to or (format if keeps else None))


def format_option(*names: str, help: str) -> Callable[[Command], Command]:
    return click.option(*names, type=click.Choice(FORMATS), metavar="FORMAT", help=help)


def algorithm_option(help: str) -> Callable[[Command], Command]:
    return click.option("--algorithm", default="auto", show_default=True, help=help)


def reads(command: Command) -> Command:
    """Add FILE and its options, which the command gets as `source`."""

    @click.argument("file", type=FILE)
    @format_option(
        "--format",
        help=f"The format of FILE: {', '.join(FORMATS)}. The last three are matrix conventions."
        " Needed only for a 0/1 matrix, thesis-undirected and headerless.",
    )
    @wraps(command)
    def with_source(file: Path, format: str | None, **options: Any) -> None:
        command(source=Source(file, format), **options)

    return with_source


def writes(command: Command) -> Command:
    """Add -o and --to, which the command gets as `target`."""

    @click.option(
        "-o", "--out", type=FILE, help="Write to this file. A .png or .svg file is a picture."
    )
    @format_option("--to", help="The output format, if not the suffix's or the input's.")
    @wraps(command)
    def with_target(out: Path | None, to: str | None, **options: Any) -> None:
        target = Target(out, to)
        if to and target.is_picture:
            raise click.UsageError(f"--to {to} does not go with the picture {out}")
        command(target=target, **options)

    return with_target


def print_texts(texts: Iterable[str]) -> None:
    """As UTF-8, like a file, whatever the locale."""
    sys.stdout.buffer.writelines(map(str.encode, texts))
    sys.stdout.buffer.flush()


@contextmanager
def interruptible() -> Iterator[None]:
    """Let Ctrl-C or a closed pipe end the process at once: Python would wait for a kernel."""
    endings = [s for s in signal.Signals if s.name in ("SIGINT", "SIGPIPE")]  # Windows has one
    handlers = {s: signal.signal(s, signal.SIG_DFL) for s in endings}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)


def _is_file(path: Path | None) -> bool:
    return path is not None and str(path) != "-"
