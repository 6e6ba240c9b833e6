"""What a report is made of. All strings are plain text; each output format escapes them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

ABSENT = "–"
DISTURBED = "†"
type Column = tuple[str, Callable[[Any], str]]  # a heading, and how to write a value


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
    shown: pd.DataFrame  # the cells as the reader sees them: strings, or each a Cell


@dataclass(frozen=True)
class Cell:
    """A table's cell with more than text. `details` are lines that unfold under `summary`."""

    text: str
    link: str = ""  # the name of a block, or a note's anchor
    tone: str = ""  # "yes", "partly", "no" or "open"
    summary: str = ""
    details: tuple[str, ...] = ()

    def __str__(self) -> str:
        return self.text


class Note(NamedTuple):
    heading: str
    text: str
    anchor: str = ""


@dataclass(frozen=True)
class Notes(Block):
    notes: list[Note]


class Opening(NamedTuple):
    """What a report says before anything else."""

    title: str
    introduction: str
    sentences: list[str]
    table: Table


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
