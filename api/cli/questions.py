"""The commands that ask about all extensions of one graph, and the one that repairs it."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

import pdagbench as pb
from pdagbench.algorithms.errors import NegativeAnswerError
from pdagbench.cli.graph_files import (
    Source,
    Target,
    algorithm_option,
    format_option,
    interruptible,
    print_texts,
    reads,
    writes,
)
from pdagbench.cli.knowledge_options import knows, narrowed

if TYPE_CHECKING:
    from pdagbench.algorithms.graph.layout import Array
    from pdagbench.algorithms.repair.calls import Repair
    from pdagbench.datasets.knowledge import Knowledge

_each_dag_as = format_option(
    "--to", help="Print each DAG in this format, with an empty line after it."
)


@click.command()
@reads
@writes
@knows
@algorithm_option("auto goes through one extension; rules applies Meek's rules.")
def meek(source: Source, target: Target, knowledge: "Knowledge", algorithm: str) -> None:
    """Direct each edge that all extensions direct alike, or say why there is none (exit 1)."""
    with interruptible():
        closure = pb.meek_closure(narrowed(source, knowledge), algorithm)
    target.write(closure, source)


@click.command()
@reads
@writes
@click.option(
    "--target",
    "experiments",
    multiple=True,
    metavar="U,V,...",
    help="The vertices that one experiment intervened on. May be repeated.",
)
def cpdag(source: Source, target: Target, experiments: tuple[str, ...]) -> None:
    """Give the CPDAG of a DAG, or of the extensions of a graph."""
    from pdagbench.datasets.knowledge import Spellings

    targets = list(map(Spellings(source.graph).listed, experiments)) if experiments else ()
    with interruptible():
        essential = pb.cpdag(source.graph, targets)
    target.write(essential, source)


@click.command("enumerate")
@reads
@knows
@_each_dag_as
@click.option(
    "--limit", type=click.IntRange(1, sys.maxsize), metavar="N", help="Stop after N DAGs."
)
@click.option("--count", is_flag=True, help="Print only the number of DAGs, as `count` does.")
@algorithm_option("auto, meek, or source (for a CPDAG).")
def enumerate_(
    source: Source,
    knowledge: "Knowledge",
    to: str | None,
    limit: int | None,
    count: bool,
    algorithm: str,
) -> None:
    """Print every extension, each as one line: a JSON list of its arcs. Exit 1 if there is none."""
    if count:
        _print_count(source, knowledge, limit, algorithm)
        return
    with interruptible():
        graph = narrowed(source, knowledge)
        if not _print_dags(graph, _batches(graph, algorithm, limit), to):
            raise pb.NotExtendableError(graph)


@click.command()
@reads
@knows
def count(source: Source, knowledge: "Knowledge") -> None:
    """Print the exact number of extensions, without listing them. Exit 1 if it is 0."""
    _print_count(source, knowledge)


@click.command()
@reads
@knows
@_each_dag_as
@click.option(
    "-n", "--size", type=click.IntRange(0, sys.maxsize), default=1, metavar="N", help="Draw N DAGs."
)
@click.option("--seed", type=click.IntRange(0), metavar="S", help="Draw the same DAGs each time.")
def sample(
    source: Source, knowledge: "Knowledge", to: str | None, size: int, seed: int | None
) -> None:
    """Draw extensions uniformly at random, and print them as `enumerate` does."""
    with interruptible():
        graph = narrowed(source, knowledge)
        _print_dags(graph, pb.sample_batches(graph, size, seed), to)


@click.command()
@reads
@knows
def shares(source: Source, knowledge: "Knowledge") -> None:
    """Print, as CSV, the share of the extensions that direct each undirected edge from -> to."""
    from pdagbench.datasets import answers

    with interruptible():
        graph = narrowed(source, knowledge)
        print_texts([answers.shares_table(source.graph, graph, pb.arc_shares(graph))])


@click.command()
@reads
@writes
@knows
@click.option(
    "--seconds",
    type=click.FloatRange(0),
    default=10,
    show_default=True,
    help="The solver's time for proving the faults the fewest.",
)
@click.option(
    "--changes",
    type=click.Path(path_type=Path, dir_okay=False),
    help="Write the faults to this CSV file.",
)
def repair(
    source: Source, target: Target, knowledge: "Knowledge", seconds: float, changes: Path | None
) -> None:
    """Give the DAG on the same skeleton with the fewest reversed arcs plus new v-structures.

    These faults are listed on standard error. With -o picture.png or .svg, they are drawn.
    """
    from pdagbench.datasets import answers, files

    if changes and (
        str(changes) == "-" or (target.file and changes.resolve() == target.file.resolve())
    ):
        raise click.UsageError("--changes needs a file of its own")
    with interruptible():
        result = pb.repair(source.graph, *knowledge, seconds=seconds)
    if target.is_picture:
        _draw_changes(source, target, result)
    else:
        target.write(result.dag, source)
    if changes:
        files.write_atomically(changes, answers.changes_table(result).encode())
    click.echo(
        answers.verdict(result) if changes else "\n".join(answers.changes_in_words(result)),
        err=True,
    )


def _batches(graph: "pb.PDAG", algorithm: str, limit: int | None) -> Iterable["Array"]:
    found = 0
    for batch in pb.extension_batches(graph, algorithm):
        yield batch[: limit and limit - found]
        found += len(batch)
        if limit and found >= limit:
            return


def _print_dags(graph: "pb.PDAG", batches: Iterable["Array"], to: str | None) -> int:
    """Returns their number."""
    from pdagbench.datasets import formats
    from pdagbench.datasets.formats import node_link

    def in_format(row: "Array") -> str:
        return formats.dumps(graph.oriented(row), str(to)) + "\n"

    spell, found = in_format if to else node_link.line_speller(graph), 0
    for batch in batches:
        print_texts(map(spell, batch))
        found += len(batch)
    return found


def _print_count(
    source: Source, knowledge: "Knowledge", limit: int | None = None, algorithm: str = "auto"
) -> None:
    from pdagbench.algorithms.count.pieces import TooHardError
    from pdagbench.datasets import answers

    with interruptible():
        try:
            graph = narrowed(source, knowledge)
            if algorithm != "auto":
                pb.extension_batches(graph, algorithm)  # refuses a wrong one
            if not (number := pb.count(graph)):
                raise pb.NotExtendableError(graph)
        except NegativeAnswerError:
            click.echo(0)
            raise
        except TooHardError:
            if not limit:
                raise
            number = sum(map(len, _batches(graph, algorithm, limit)))
        click.echo(answers.digits(min(number, limit or number)))


def _draw_changes(source: Source, target: Target, result: "Repair") -> None:
    """Draw the DAG with its faults highlighted, or only their vertices if it is large."""
    from pdagbench.algorithms.graph.picture import BLUE, ORANGE, Highlight, Legend, fits
    from pdagbench.datasets import answers

    dag, title = result.dag, f"Repaired with {answers.verdict(result)}"
    turned = [(v, u) for u, v in result.reversed_arcs]
    colliding = [(tail, v) for u, v, w in result.new_v_structures for tail in (u, w)]
    if result.faults and not fits(dag.n_vertices, dag.n_arcs):
        dag = dag.subgraph({end for arc in turned + colliding for end in arc})
        title += f" ({dag.n_vertices:,} of {result.dag.n_vertices:,} vertices)"
    highlights = [
        Highlight("reversed arc", ORANGE, turned),
        Highlight("new v-structure", BLUE, colliding, {v for _, v in colliding}),
    ]
    target.write(dag, source, Legend(title, highlights, "other arc"))


COMMANDS = [meek, cpdag, enumerate_, count, sample, shares, repair]
