"""What a table calls an algorithm."""

from collections.abc import Callable

import pandas as pd

from pdagbench.plots.style import BUILT_IN, shorten


def labeller(rows: pd.DataFrame) -> Callable[[str], str]:
    """From an algorithm's name to the label that the user gave it, or else to that name."""
    styles = rows.groupby("algorithm", observed=True)["style"].first()

    def label(name: str) -> str:
        usual = BUILT_IN[name].legend if name in BUILT_IN else shorten(name)
        return name if styles[name].legend == usual else str(styles[name].legend)

    return label
