"""The commands that work on one graph."""

import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

import pdagbench as pb

if TYPE_CHECKING:
    from pdagbench.algorithms.graph.pdag import PDAG

Command = TypeVar("Command", bound=Callable[..., Any])

# Spelled out because --help must not load Numba. A test compares them with the formats.
FORMATS = (
    "thesis", "thesis-undirected", "csv", "tsv", "headerless", "tetrad", "graphml", "json",
    "ges", "pcalg", "causal-learn",
)  # fmt: skip
PICTURES = (".png", ".svg")

_FILE = click.Path(path_type=Path, allow_dash=True, readable=False)


def _format_option(*names: str, help: str) -> Callable[[Command], Command]:
    return click.option(*names, type=click.Choice(FORMATS), metavar="FORMAT", help=help)


def _reads(command: Command) -> Command:
    option = _format_option(
        "--format",
        help=f"The format of FILE: {', '.join(FORMATS)}. The last three are matrix conventions."
        " Needed only for a 0/1 matrix, thesis-undirected and headerless.",
    )
    return click.argument("file", type=_FILE)(option(command))


def _writes(command: Command) -> Command:
    out = click.option("-o", "--out", type=_FILE, help="Write here instead of to standard output.")
    to = _format_option("--to", help="The output format, if not the suffix's or the input's.")
    return out(to(command))


def _algorithm(help: str) -> Callable[[Command], Command]:
    return click.option("--algorithm", default="auto", show_default=True, help=help)


@click.command()
@_reads
@_writes
@_algorithm("An extender; `pdagbench list` names them.")
def extend(
    file: Path, format: str | None, out: Path | None, to: str | None, algorithm: str
) -> None:
    """Extend a graph to a DAG, or say why there is none (exit 1).

    With -o picture.png or .svg, draw the chosen directions, or else the witness.
    """
    graph, format = _read(file, format)
    if out and out.suffix.lower() in PICTURES:
        if to:
            raise click.UsageError(f"--to {to} does not go with the picture {out}")
        _draw(graph, algorithm, out)
        return
    with _interruptible():
        dag = pb.extend(graph, algorithm)
    _write(dag, out, to, file, format)


@click.command()
@_reads
@click.argument("dag_file", type=_FILE)
@_format_option("--dag-format", help="The format of DAG_FILE. A matrix has FILE's convention.")
def check(file: Path, format: str | None, dag_file: Path, dag_format: str | None) -> None:
    """Check that DAG_FILE is a consistent extension of FILE, or name the fault (exit 1)."""
    from pdagbench.datasets.formats import labels

    graph, format = _read(file, format)
    dag, dag_format = _read(dag_file, dag_format, like=format)
    is_arc_list = dag_format in ("csv", "tsv", "headerless")
    pb.check(graph, labels.matched(dag, graph, add_missing=is_arc_list))
    click.echo("a consistent extension")


@click.command()
@_reads
@_writes
@click.option(
    "--renumber",
    is_flag=True,
    help="Drop the names: the vertices become 0..n-1 in a matrix, and otherwise 1..n.",
)
def convert(
    file: Path, format: str | None, out: Path | None, to: str | None, renumber: bool
) -> None:
    """Write a graph in another format, by default as an arc list."""
    from pdagbench.datasets import formats
    from pdagbench.datasets.formats import labels

    graph, format = _read(file, format)
    if renumber:
        is_matrix = to in formats.CONVENTIONS or formats.suffix(out or "") == ".npy"
        graph = labels.renumbered(graph, 0 if is_matrix else 1)
    _write(graph, out, to or (None if _is_file(out) else "csv"), None, format)


@click.command()
@_reads
@_writes
@_algorithm("auto goes through one extension; rules applies Meek's rules.")
def meek(file: Path, format: str | None, out: Path | None, to: str | None, algorithm: str) -> None:
    """Direct each edge that all extensions direct alike, or say why there is none (exit 1)."""
    graph, format = _read(file, format)
    with _interruptible():
        closure = pb.meek_closure(graph, algorithm)
    _write(closure, out, to, file, format)


@click.command()
@_reads
@_writes
def cpdag(file: Path, format: str | None, out: Path | None, to: str | None) -> None:
    """Give the CPDAG of a DAG."""
    dag, format = _read(file, format)
    with _interruptible():
        essential = pb.cpdag(dag)
    _write(essential, out, to, file, format)


@click.command("enumerate")
@_reads
@_format_option("--to", help="Print each DAG in this format, with an empty line after it.")
@click.option(
    "--limit", type=click.IntRange(1, sys.maxsize), metavar="N", help="Stop after N DAGs."
)
@click.option(
    "--count", is_flag=True, help="Print only the number of DAGs. It lists them to count."
)
@_algorithm("auto, meek, or source (for a CPDAG).")
def enumerate_(
    file: Path, format: str | None, to: str | None, limit: int | None, count: bool, algorithm: str
) -> None:
    """Print every extension, each as one line: a JSON list of its arcs. Exit 1 if there is none."""
    from pdagbench.datasets import formats
    from pdagbench.datasets.formats import node_link

    graph, _ = _read(file, format)
    found = 0
    with _interruptible():
        spell = node_link.line_speller(graph) if not (count or to) else None
        for batch in pb.extension_batches(graph, algorithm):
            rows = batch[: limit and limit - found]
            if spell:
                _print(map(spell, rows))
            elif to and not count:
                _print(formats.dumps(graph.oriented(row), to) + "\n" for row in rows)
            found += len(rows)
            if found == limit:
                break
    if count:
        click.echo(found)
    if not found:
        raise pb.NotExtendableError(graph)


def _read(file: Path, format: str | None, like: str | None = None) -> tuple["PDAG", str]:
    """The graph and its format. A matrix without a format of its own is `like` another."""
    from pdagbench.algorithms.compiled import announce_compiling
    from pdagbench.datasets import formats

    if like is None:  # the command's first file
        announce_compiling(lambda: click.echo("Compiling; later calls skip this.", err=True))
    path = file if _is_file(file) else Path("/dev/stdin")
    with _interruptible():
        graph, found = formats.read_with_format(
            path, format, like if like in formats.CONVENTIONS else None
        )
    published = format is None and found == "thesis" and "undirected" in path.absolute().parts[:-1]
    if published and graph.n_arcs and not graph.n_edges:
        click.echo(
            f"Note: each line of {file} was read as an arc. If it is an undirected edge, as in the"
            " thesis's folder `undirected`, name the format thesis-undirected.",
            err=True,
        )
    return graph, found


def _write(graph: "PDAG", out: Path | None, to: str | None, file: Path | None, format: str) -> None:
    """Write to `out`. The format of `file` is kept wherever the suffix of `out` allows it."""
    from pdagbench.datasets import formats

    format = "thesis" if format == "thesis-undirected" else format
    if out is None or not _is_file(out):
        with _interruptible():
            _print([formats.dumps(graph, to or format)])
        return
    ending = formats.suffix(out)
    keeps = (file and ending == formats.suffix(file)) or (
        ending == ".npy" and format in formats.CONVENTIONS
    )
    formats.write(graph, out, to or (format if keeps else None))


def _draw(graph: "PDAG", algorithm: str, out: Path) -> None:
    from pdagbench.plots import picture

    try:
        with _interruptible():
            dag = pb.extend(graph, algorithm)
    except pb.NotExtendableError as answer:
        picture.draw_witness(graph, answer.witness, out)
        raise
    picture.draw_extension(graph, dag, out)


def _is_file(path: Path | None) -> bool:
    return path is not None and str(path) != "-"


def _print(texts: Iterable[str]) -> None:
    """As UTF-8, like a file, whatever the locale."""
    sys.stdout.buffer.writelines(map(str.encode, texts))
    sys.stdout.buffer.flush()


@contextmanager
def _interruptible() -> Iterator[None]:
    """Let Ctrl-C or a closed pipe end the process at once: Python would wait for a kernel."""
    handlers = {s: signal.signal(s, signal.SIG_DFL) for s in (signal.SIGINT, signal.SIGPIPE)}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)


COMMANDS = [extend, check, convert, meek, cpdag, enumerate_]
