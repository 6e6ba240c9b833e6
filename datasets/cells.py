"""Users' text in a table's cell, where it must become neither a formula nor Markdown."""

import csv
import io
import re
from collections.abc import Iterable

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_MARKDOWN_SYNTAX = re.compile(r"[\\`*_\[\]<>|~&$]|(?<=www)\.|:(?=//)")


def as_text(text: str) -> str:
    """Put an apostrophe before what could be a formula, or could be mistaken for a guarded one."""
    return f"'{text}" if _needs_guard(text) else text


def from_text(cell: str) -> str:
    """Undo `as_text`."""
    return cell[1:] if cell.startswith("'") and _needs_guard(cell) else cell


def as_markdown(value: object) -> str:
    """One line, with a backslash before all that Markdown would format or link."""
    return _MARKDOWN_SYNTAX.sub(r"\\\g<0>", " ".join(str(value).split()))


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    """The rows as CSV, each ending in a line feed."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()


def _needs_guard(text: str) -> bool:
    return text.lstrip("' ").startswith(_FORMULA_STARTS)
