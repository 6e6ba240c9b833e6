"""The examples in the manual and in the docstrings."""

import doctest
import re
from importlib import import_module
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
LAYERS = ("algorithms", "generators", "datasets", "harness", "plots")
WITH_DOCTESTS = [
    ".".join(("pdagbench", *source.relative_to(ROOT).with_suffix("").parts))
    for layer in LAYERS
    for source in sorted((ROOT / layer).rglob("*.py"))
    if ">>>" in source.read_text(encoding="utf-8")
]


def examples(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.name)
def test_the_examples_run_and_print_what_they_say(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    code = "\n".join(examples(page))
    for module in re.findall(r"^(?:from|import) (\w+)", code, re.M):
        if module != "pdagbench":
            pytest.importorskip(module, reason="needs `make peers`")
    exec(compile(code, page.name, "exec"), {"__name__": "example"})
    printed = capsys.readouterr().out.splitlines()
    for promised in re.findall(r"# prints: (.*)", code):
        assert promised in printed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8")):
        assert (page.parent / target).exists(), target


@pytest.mark.parametrize("module", WITH_DOCTESTS)
def test_docstrings(module):
    failed, attempted = doctest.testmod(import_module(module.removesuffix(".__init__")))
    assert attempted
    assert not failed
