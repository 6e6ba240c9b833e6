"""When kernels are compiled, and the cache that keeps them, in real processes."""

import os
import resource
import subprocess
import sys

import numpy as np
import pytest

from pdagbench.algorithms.compiled import (
    Compile,
    count_ones,
    decorators,
    kernel,
    leading_zeros,
    set_compile,
    trailing_zeros,
)
from pdagbench.algorithms.compiled.fingerprint import fingerprint

CALLER = """
from lab.deep.callee import answer
from pdagbench.algorithms.compiled import kernel

@kernel
def ask():
    return answer()
"""
CALLEE = """
from pdagbench.algorithms.compiled import kernel
VALUE = {value}

@kernel
def answer():
    {remark}
    return VALUE

def unused():
    return {unused}
"""
NOTICE = "compiling"


class Lab:
    """A package with a kernel whose callee is in another folder, and a cache of its own."""

    def __init__(self, folder):
        self.folder, self.cache = folder, folder / "cache"
        (folder / "lab/deep").mkdir(parents=True)
        (folder / "lab/caller.py").write_text(CALLER)
        self.edit()

    def edit(self, value=1, remark="", unused=0):
        source = CALLEE.format(value=value, remark=remark, unused=unused)
        (self.folder / "lab/deep/callee.py").write_text(source)

    def start(self, code="from lab.caller import ask; print(ask())", limit=None, **settings):
        settings = {"NUMBA_CACHE_DIR": str(self.cache), "PDAGBENCH_COMPILE": "always"} | settings
        return subprocess.Popen(
            [sys.executable, "-B", "-c", code],
            cwd=self.folder,
            env=os.environ | settings,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            preexec_fn=limit,
        )

    def run(self, *arguments, **settings):
        return finish(self.start(*arguments, **settings))

    def files(self):
        return [path for path in self.cache.rglob("*") if path.is_file()]


def finish(process):
    """What it printed, and how often it announced compiling."""
    out, errors = process.communicate()
    assert process.returncode == 0, errors
    return out.strip(), errors.count(NOTICE)


@pytest.fixture
def lab(tmp_path):
    return Lab(tmp_path)


def test_only_an_edit_that_a_kernel_can_reach_is_compiled_again(lab):
    assert lab.run() == ("1", 1)
    lab.edit(remark='"""A docstring."""  # and a comment', unused=5)
    assert lab.run() == ("1", 0)
    lab.edit(value=2)
    assert lab.run() == ("2", 1)


def test_a_damaged_cache_is_rebuilt(lab):
    lab.run()
    for file in lab.files():
        file.write_bytes(file.read_bytes()[:-100])
    assert [lab.run(), lab.run()] == [("1", 1), ("1", 0)]


def test_a_cache_that_cannot_be_written_is_done_without(lab):
    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    assert lab.run(limit=fill_the_disk) == ("1", 1)
    assert not lab.files()
    assert lab.run(NUMBA_CACHE_DIR=str(lab.folder / "lab/caller.py/cache")) == ("1", 1)


def test_processes_on_different_processors_share_a_cold_cache(lab):
    generic = {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""}
    processes = [lab.start(), lab.start(**generic), lab.start()]
    assert [finish(process)[0] for process in processes] == ["1"] * 3
    assert len(lab.files()) == 4  # two kernels for two processors
    assert lab.run() == lab.run(**generic) == ("1", 0)


def test_a_small_graph_needs_no_compiler(lab):
    code = """
import sys, pdagbench as pb
g = pb.PDAG.from_edges([("a", "b")], [("b", "c"), ("a", "d")])
pb.write(g, "g.csv")
pb.check(pb.read("g.csv"), pb.extend(g))
pb.cpdag(next(pb.extensions(pb.meek_closure(g)))).arcs
print(sorted({"numba", "pandas", "scipy", "networkx", "matplotlib"} & set(sys.modules)))
"""
    assert lab.run(code, PDAGBENCH_COMPILE="auto") == ("[]", 0)


def count_up(values, rounds):
    for i in range(rounds):
        values[i % len(values)] += 1


@pytest.mark.parametrize(
    ("size", "rounds", "calls", "compiles"),
    [(5, 5, 1, False), (100_000, 5, 1, True), (5, 10_000_000, 1, True), (5, 50, 50_000, True)],
    ids=["small", "large", "long", "hot"],
)
def test_a_kernel_is_compiled_when_that_pays(size, rounds, calls, compiles, monkeypatch):
    monkeypatch.setattr(decorators, "_BEFORE_COMPILING_S", 0.3 if compiles else 60)
    monkeypatch.setattr(decorators._Kernel, "_is_cached", False)
    counter, values = kernel(count_up), np.zeros(size, np.int64)
    set_compile(Compile.AUTO)
    try:
        for _ in range(calls):
            counter(values, rounds)
        assert hasattr(counter.func, "signatures") == compiles
    finally:
        set_compile(None)
    assert values.sum() == rounds * calls  # a call that was given up has left no trace


@kernel
def arithmetic(small, word):
    wide = small[0] * small[0] - 70_000
    small[1] = wide
    bits = leading_zeros(word), trailing_zeros(word), count_ones(word)
    return wide, small[1], np.uint64(word * word), np.int32(word), bits


@pytest.mark.parametrize("word", [0, 40, -1, 2**62 + 2**31])
def test_python_has_the_arithmetic_of_compiled_code(word, uncompiled):
    compiled = arithmetic(np.array([200, 0], np.int16), word)
    with uncompiled():
        assert arithmetic(np.array([200, 0], np.int16), word) == compiled


def test_a_fingerprint_ignores_where_a_class_stands():
    source = (
        "class Record:\n  size: int\n  def grow(self): return {}\n"
        "def make():\n  class Inner(Record): pass\n  return Inner"
    )

    def hashed(above, growth):
        exec(above + source.format(growth), scope := {"__name__": "lab"})
        return fingerprint(scope["make"], within="lab")

    assert hashed("", 1) == hashed("# a comment\n" * 300, 1) != hashed("", 2)
