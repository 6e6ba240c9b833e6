"""What a report is made of. All strings are plain text; each output format escapes them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

ABSENT = "–"
DISTURBED = "†"
Column: TypeAlias = tuple[str, Callable[[Any], str]]  # a heading, and how to write a value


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
    return f"{rounded(value)}×" if np.isfinite(value) else "∞"


def rounded(value: float) -> str:
    """Three significant digits or a whole number, and never an exponent."""
    if value >= 100:
        return count(value)
    return np.format_float_positional(value, 3, fractional=False, trim="-")


def short_count(value: float) -> str:
    for unit, suffix in ((1e6, "M"), (1e3, "k")):
        if value >= 0.9995 * unit:
            return f"{rounded(value / unit)}{suffix}"
    return rounded(value)


def count(value: float) -> str:
    return f"{value:,.0f}"


def show(data: pd.DataFrame, **columns: Column) -> pd.DataFrame:
    """The named columns of `data`, each under its heading and in its format."""
    return pd.DataFrame(
        {
            heading: [ABSENT if pd.isna(value) else form(value) for value in data[column]]
            for column, (heading, form) in columns.items()
        }
    )
