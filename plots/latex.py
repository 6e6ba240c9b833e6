"""A table as LaTeX, for a document that loads the package booktabs."""

import re
from collections.abc import Iterable

from pdagbench.plots.content import ABSENT, Table

_WRAPPED_FROM = 60  # characters in a cell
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
_LIGATURE = re.compile(r"([-,'])(?=\1)")


def as_latex(table: Table) -> str:
    """Only the `tabular`, so that the paper chooses its place and its caption."""
    columns = "".join(_alignment(map(str, cells)) for _, cells in table.shown.items())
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


def _alignment(cells: Iterable[str]) -> str:
    filled = [cell for cell in cells if cell != ABSENT]
    if any(len(cell) >= _WRAPPED_FROM for cell in filled):
        return r"p{0.4\linewidth}"
    return "r" if any(re.fullmatch(r"[\d.,]+[×%]?†?( \(.*\))?", cell) for cell in filled) else "l"


def _line(cells: Iterable[object]) -> str:
    return " & ".join(_escaped(str(cell)) for cell in cells) + r" \\"


def _escaped(text: str) -> str:
    line = " ".join("".join(c if c.isprintable() else " " for c in text).split())
    return _LIGATURE.sub(r"\1{}", line.translate(_ESCAPES))
