"""The compiled cache, in real processes."""

import os
import subprocess
import sys

CALLER = """
from callee import answer
from pdagbench.algorithms.compiled import kernel

@kernel
def ask():
    return answer()

print(ask())
"""
CALLEE = """
from pdagbench.algorithms.compiled import kernel

@kernel
def answer():
    return {}
"""


def answers_before_and_after_an_edit(folder, cache):
    folder.mkdir()
    (folder / "caller.py").write_text(CALLER)
    environment = os.environ | {"NUMBA_CACHE_DIR": str(cache)}
    for value in (1, 22):
        (folder / "callee.py").write_text(CALLEE.format(value))
        yield int(subprocess.check_output([sys.executable, folder / "caller.py"], env=environment))


def test_an_edit_to_a_callee_in_another_file_is_compiled(tmp_path):
    cache = tmp_path / "cache"
    assert list(answers_before_and_after_an_edit(tmp_path / "code", cache)) == [1, 22]
    assert list(cache.rglob("caller*.nbi"))


def test_a_cache_that_cannot_be_written_is_done_without(tmp_path):
    (tmp_path / "file").touch()
    cache = tmp_path / "file" / "cache"
    assert list(answers_before_and_after_an_edit(tmp_path / "code", cache)) == [1, 22]
