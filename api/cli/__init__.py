"""The command line. Exit 0 is success, 1 a negative answer, and 2 bad input or usage."""

from typing import Any

import click

from pdagbench.algorithms.errors import GraphError, InvalidExtensionError, NotExtendableError
from pdagbench.cli import datasets, graphs, regression, reports, runs


class _Commands(click.Group):
    """Turns the errors that a user can cause into one line and an exit code."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (NotExtendableError, InvalidExtensionError) as answer:
            click.echo(str(answer), err=True)
            ctx.exit(1)
        except BrokenPipeError:
            raise  # click ends quietly
        except (GraphError, OSError) as error:
            click.echo(f"Error: {error}", err=True)
            ctx.exit(2)


@click.group(cls=_Commands)
@click.version_option(package_name="pdagbench")
def main() -> None:
    """Extend partially directed graphs to DAGs, and benchmark the algorithms that do."""


for _module in graphs, datasets, runs, reports, regression:
    for _command in _module.COMMANDS:
        main.add_command(_command)
