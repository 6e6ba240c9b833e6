"""A table as LaTeX, for a document that loads the package booktabs."""

import re
from collections.abc import Iterable, Iterator

from pdagbench.plots.content import Table

_LINE = 72  # characters across a page
_GAP = 2.5  # characters between two columns
_NARROWEST = 12  # characters of a column that wraps
_GREEK = (
    "αalpha βbeta γgamma δdelta εepsilon ζzeta ηeta θtheta κkappa λlambda μmu µmu νnu ξxi πpi ρrho"  # noqa: RUF001
    " σsigma τtau φphi χchi ψpsi ωomega ΔDelta ΘTheta ΣSigma ΩOmega"  # noqa: RUF001
)
_MATHEMATICS = "×times ≤leq ≥geq ≈approx ∞infty ±pm →rightarrow ←leftarrow †dagger"
_ESCAPES = str.maketrans(
    {
        **{character: f"\\{character}" for character in "&%$#_{}"},
        # At the start of a line, these would be read as an argument of the \\ before them.
        **{character: f"{{{character}}}" for character in "[]*"},
        **{word[0]: f"$\\{word[1:]}$" for word in f"{_GREEK} {_MATHEMATICS}".split()},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        '"': r"\texttt{\char34}",
        "−": "$-$",
    }
)
_NUMBER = re.compile(r"[\d.,]+[×%]?†?( \(.*\))?")
_LIGATURE = re.compile(r"([-,'])(?=\1)")


def as_latex(table: Table) -> str:
    """Only the `tabular`, so that the paper chooses its place and its caption."""
    columns = "".join(
        _layout([[str(name), *map(str, cells)] for name, cells in table.shown.items()])
    )
    lines = [
        f"% {_escaped(table.title)}",
        f"% {_escaped(table.caption)}",
        rf"\begin{{tabular}}{{{columns}}}",
        r"\toprule",
        _line(table.shown.columns),
        r"\midrule",
        *map(_line, table.shown.to_numpy()),
        r"\bottomrule",
        r"\end{tabular}",
    ]
    return "\n".join(lines) + "\n"


def _layout(columns: list[list[str]]) -> Iterator[str]:
    """In a table that is wider than the page, the columns of prose share the room that is left."""
    widths = [max(map(len, cells)) for cells in columns]
    weights = [
        width**0.5 if width > _NARROWEST and _is_prose(cells[1:]) else 0
        for width, cells in zip(widths, columns, strict=True)
    ]
    room = _LINE - _GAP * len(columns)
    left = room - sum(width for width, weight in zip(widths, weights, strict=True) if not weight)
    for cells, weight in zip(columns, weights, strict=True):
        if weight and sum(widths) > room:
            yield rf"p{{{max(left * weight / sum(weights), _NARROWEST) / _LINE:.2f}\linewidth}}"
        else:
            yield "r" if any(map(_NUMBER.fullmatch, cells[1:])) else "l"


def _is_prose(cells: list[str]) -> bool:
    return any(" " in cell and not _NUMBER.fullmatch(cell) for cell in cells)


def _line(cells: Iterable[object]) -> str:
    return " & ".join(_escaped(str(cell)) for cell in cells) + r" \\"


def _escaped(text: str) -> str:
    line = " ".join("".join(c if c.isprintable() else " " for c in text).split())
    return _LIGATURE.sub(r"\1{}", line.translate(_ESCAPES))
