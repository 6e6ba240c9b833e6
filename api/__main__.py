"""The `pdagbench` program, which `python -m pdagbench` starts too."""

import atexit
import gc

from pdagbench.cli import main


def run() -> None:
    # Numba loads so many lasting objects that searching them for garbage, while it loads and again
    # at exit, would double the time of a small command.
    gc.set_threshold(500_000)
    atexit.register(gc.freeze)
    main(prog_name="pdagbench")


if __name__ == "__main__":
    run()
