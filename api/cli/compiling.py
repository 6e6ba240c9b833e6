"""The command that fills the compiled cache."""

import click


@click.command("compile")
def compile_() -> None:
    """Compile everything now, so that no later call waits for it. For images and clusters."""
    from pdagbench.algorithms.compiled import cache
    from pdagbench.harness.ahead import compile_ahead

    compile_ahead()
    click.echo(f"The compiled code is in {cache.root()}")


COMMANDS = [compile_]
