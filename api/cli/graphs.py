"""The commands that extend, check and convert one graph."""

from collections.abc import Collection, Hashable
from pathlib import Path

import click

import pdagbench as pb
from pdagbench.algorithms.errors import NegativeAnswerError
from pdagbench.cli.graph_files import (
    FILE,
    Source,
    Target,
    algorithm_option,
    format_option,
    interruptible,
    reads,
    writes,
)


@click.command()
@reads
@writes
@algorithm_option("An extender; `pdagbench list` names them.")
def extend(source: Source, target: Target, algorithm: str) -> None:
    """Extend a graph to a DAG, or say why there is none (exit 1).

    With -o picture.png or .svg, draw the chosen directions, or else the witness.
    """
    from pdagbench.algorithms.graph.picture import BLUE, Highlight, Legend

    try:
        with interruptible():
            dag = pb.extend(source.graph, algorithm)
    except pb.NotExtendableError as answer:
        if target.is_picture:
            _draw_witness(source, target, answer.witness)
        hinted = "`pdagbench repair`".join(str(answer).rsplit("`repair`", 1))
        raise NegativeAnswerError(hinted) from None
    legend = None
    if target.is_picture:
        chosen = Highlight("chosen direction", BLUE, set(dag.arcs) - set(source.graph.arcs))
        legend = Legend("A consistent extension", [chosen], "arc of the input")
    target.write(dag, source, legend)


@click.command()
@reads
@click.argument("dag_file", type=FILE)
@format_option("--dag-format", help="The format of DAG_FILE. A matrix has FILE's convention.")
def check(source: Source, dag_file: Path, dag_format: str | None) -> None:
    """Check that DAG_FILE is a consistent extension of FILE, or name the fault (exit 1)."""
    from pdagbench.datasets.formats import labels

    graph, claim = source.graph, Source(dag_file, dag_format, like=source).contents
    pb.check(graph, labels.matched(claim.graph, graph, add_missing=claim.format.omits_isolated))
    click.echo("a consistent extension")


@click.command()
@reads
@writes
@click.option(
    "--renumber",
    is_flag=True,
    help="Drop the names: the vertices become 0..n-1 in a matrix, and otherwise 1..n.",
)
def convert(source: Source, target: Target, renumber: bool) -> None:
    """Write a graph in another format, by default as an arc list."""
    from pdagbench.datasets import formats
    from pdagbench.datasets.formats import labels

    graph = source.graph
    # A .npy file keeps the input's convention. Any other goes by its suffix.
    origin = source if formats.suffix(target.file or "") == ".npy" else None
    if renumber:
        format = formats.output_format(
            graph, target.file, target.to, origin.contents if origin else None
        )
        graph = labels.renumbered(graph, format.first_vertex)
    target.write(graph, origin)


def _draw_witness(source: Source, target: Target, witness: Collection[Hashable]) -> None:
    """Draw the graph with the witness highlighted, or the witness alone if the graph is large."""
    from pdagbench.algorithms.graph import picture

    graph, title = source.graph, "No consistent extension"
    part = graph.subgraph(witness)
    if not picture.fits(graph.n_vertices, graph.n_arcs + graph.n_edges):
        title += f": the witness, {part.n_vertices:,} of {graph.n_vertices:,} vertices"
        graph = part
    if not picture.fits(graph.n_vertices, graph.n_arcs + graph.n_edges):
        click.echo("Note: the witness is too large to draw.", err=True)
        return
    bright = picture.Highlight("witness", picture.ORANGE, part.arcs + part.edges, part.vertices)
    target.write(graph, source, picture.Legend(title, [bright], "rest of the graph", picture.FAINT))


COMMANDS = [extend, check, convert]
