"""Users' text in a CSV cell, which a spreadsheet must not take for a formula."""

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def as_text(text: str) -> str:
    """Put an apostrophe before what could be a formula, or could be mistaken for a guarded one."""
    return f"'{text}" if _needs_guard(text) else text


def from_text(cell: str) -> str:
    """Undo `as_text`."""
    return cell[1:] if cell.startswith("'") and _needs_guard(cell) else cell


def _needs_guard(text: str) -> bool:
    return text.lstrip("' ").startswith(_FORMULA_STARTS)
