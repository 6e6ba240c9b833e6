"""The command line.

Exit 0 is success, 1 a negative answer, 2 bad input or usage, 3 a fault of the machine or of
pdagbench, and 130 Ctrl-C.
"""

import errno
import traceback
from typing import Any

import click

from pdagbench.algorithms.errors import InputError, MachineError, NegativeAnswerError
from pdagbench.cli import compiling, datasets, graphs, questions, regression, reports, runs

_MACHINE_FAULTS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO, errno.ENOMEM, errno.EMFILE)


class _Commands(click.Group):
    """Turns each error into an exit code and, unless it is a bug, into one line."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except NegativeAnswerError as answer:
            click.echo(str(answer), err=True)
            ctx.exit(1)
        except KeyboardInterrupt:
            ctx.exit(130)  # click would say 1, a negative answer
        except (BrokenPipeError, click.ClickException, click.Abort, click.exceptions.Exit):
            raise  # click's own business
        except (InputError, MachineError, OSError, MemoryError) as error:
            click.echo(f"Error: {str(error) or 'out of memory'}", err=True)
            ctx.exit(2 if _is_bad_input(error) else 3)
        except Exception:
            traceback.print_exc()
            ctx.exit(3)


def _is_bad_input(error: Exception) -> bool:
    if isinstance(error, OSError):
        return error.errno not in _MACHINE_FAULTS
    return isinstance(error, InputError)


@click.group(cls=_Commands)
@click.version_option(package_name="pdagbench")
def main() -> None:
    """Extend partially directed graphs to DAGs, and benchmark the algorithms that do."""


for _module in graphs, questions, datasets, runs, reports, regression, compiling:
    for _command in _module.COMMANDS:
        main.add_command(_command)
