"""The options with which a command takes background knowledge."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import pdagbench as pb
from pdagbench.cli.graph_files import Command, Source

if TYPE_CHECKING:
    from pdagbench.datasets.knowledge import Knowledge


def knows(command: Command) -> Command:
    """Add the options, which the command gets as `knowledge`. It goes below `reads`."""

    @_arc_option("--require", "The DAG has the arc U -> V. May be repeated, as may the next two.")
    @_arc_option("--forbid", "The DAG does not have the arc U -> V.")
    @click.option(
        "--tier",
        multiple=True,
        metavar="U,V,...",
        help="A tier, earliest first. No arc leads from a later tier to an earlier one.",
    )
    @click.option(
        "--knowledge",
        type=click.Path(path_type=Path, readable=False),
        metavar="FILE",
        help="A Tetrad knowledge file.",
    )
    @wraps(command)
    def with_knowledge(
        source: Source,
        require: tuple[tuple[str, str], ...],
        forbid: tuple[tuple[str, str], ...],
        tier: tuple[str, ...],
        knowledge: Path | None,
        **options: Any,
    ) -> None:
        from pdagbench.datasets.knowledge import citing, gather

        known = gather(source.graph, knowledge, require, forbid, tier)
        with citing(known, knowledge):
            command(source=source, knowledge=known, **options)

    return with_knowledge


def narrowed(source: Source, knowledge: "Knowledge") -> "pb.PDAG":
    """The graph whose extensions are those that fit the knowledge."""
    return pb.with_knowledge(source.graph, *knowledge) if any(knowledge) else source.graph


def _arc_option(name: str, help: str) -> Callable[[Command], Command]:
    return click.option(name, nargs=2, multiple=True, metavar="U V", help=help)
