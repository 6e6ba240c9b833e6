"""Tables as LaTeX."""

import shutil
import subprocess

import pandas as pd
import pytest

from pdagbench.plots.content import Table
from pdagbench.plots.latex import as_latex

NAMES = ["[1] a_b & 5% #2", "*$x^2$ ~{y}", "\\relax <a|b>", "--fast\nα=2", 'é !` "q"']
SHOWN = pd.DataFrame({"Name": NAMES, "Time (µs)": ["1.5×", "–", "1,000", "2†", "timeout"]})
TABLE = Table("t", "Two\nlines", "Caption", SHOWN, SHOWN)


def test_names_stay_text():
    assert as_latex(TABLE).splitlines()[:10] == [
        "% Two lines",
        "% Caption",
        r"\begin{tabular}{lr}",
        r"\toprule",
        r"Name & Time ($\mu$s) \\",
        r"\midrule",
        r"{[}1{]} a\_b \& 5\% \#2 & 1.5$\times$ \\",
        r"{*}\$x\textasciicircum{}2\$ \textasciitilde{}\{y\} & – \\",
        r"\textbackslash{}relax \textless{}a\textbar{}b\textgreater{} & 1,000 \\",
        r"-{}-fast $\alpha$=2 & 2$\dagger$ \\",
    ]


def test_prose_wraps_to_fit_the_page():
    shown = pd.DataFrame({"No.": ["1"], "Short": ["word " * 8], "Long": ["word " * 32]})
    tabular = as_latex(Table("t", "", "", shown, shown)).splitlines()[2]
    assert tabular == r"\begin{tabular}{rp{0.28\linewidth}p{0.57\linewidth}}"


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex and booktabs")
def test_it_compiles(tmp_path):
    (tmp_path / "table.tex").write_text(as_latex(TABLE), "utf-8")
    paper = (
        r"\documentclass{article}\usepackage{booktabs}\begin{document}\input{table}\end{document}"
    )
    (tmp_path / "paper.tex").write_text(paper)
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout
