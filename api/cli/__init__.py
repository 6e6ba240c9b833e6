"""The command line. Exit 0 is success, 1 a negative answer, and 2 bad input or usage."""

from importlib import import_module
from importlib.util import find_spec
from typing import Any

import click

from pdagbench.algorithms.errors import GraphError, InvalidExtensionError, NotExtendableError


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


for _name in ("graphs", "datasets", "runs", "reports", "regression"):
    if find_spec(f"pdagbench.cli.{_name}"):
        for _command in import_module(f"pdagbench.cli.{_name}").COMMANDS:
            main.add_command(_command)
