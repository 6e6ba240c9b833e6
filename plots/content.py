"""What a report is made of. All strings are plain text; each output format escapes them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

ABSENT = "–"


@dataclass(frozen=True)
class Block:
    """A part of the report. Its `data` is stored as `name`.csv."""

    name: str
    title: str
    caption: str
    data: pd.DataFrame


@dataclass(frozen=True)
class Picture(Block):
    figure: Figure


@dataclass(frozen=True)
class Table(Block):
    shown: pd.DataFrame  # the cells as the reader sees them


def factor(value: float) -> str:
    return f"{rounded(value)}×"


def rounded(value: float) -> str:
    """Three significant digits or a whole number, and never an exponent."""
    return (
        f"{value:,.0f}" if value >= 100 else f"{float(f'{value:.3g}'):.12f}".rstrip("0").rstrip(".")
    )


def short_count(count: float) -> str:
    for unit, suffix in ((1e6, "M"), (1e3, "k")):
        if count >= 0.9995 * unit:
            return f"{float(f'{count / unit:.3g}'):g}{suffix}"
    return f"{count:g}"


count = "{:,.0f}".format


def show(data: pd.DataFrame, **columns: tuple[str, Callable[[Any], str]]) -> pd.DataFrame:
    """The named columns of `data`, each under its heading and in its format."""
    return pd.DataFrame(
        {
            heading: [ABSENT if pd.isna(value) else form(value) for value in data[column]]
            for column, (heading, form) in columns.items()
        }
    )
