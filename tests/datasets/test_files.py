import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pdagbench.datasets.cells import as_text, from_text
from pdagbench.datasets.files import write_atomically


@pytest.mark.parametrize("failure", [OSError(28, "No space left on device"), KeyboardInterrupt()])
def test_a_failed_write_leaves_only_the_old_file(tmp_path, monkeypatch, failure):
    def fail(_):
        raise failure

    path = tmp_path / "g.txt"
    path.write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(type(failure)):
        write_atomically(path, b"new")
    assert path.read_bytes() == b"old"
    assert list(tmp_path.iterdir()) == [path]


def test_links_and_permissions_are_kept(tmp_path):
    path, link = tmp_path / "g.txt", tmp_path / "link"
    path.touch(0o600)
    link.symlink_to(path)
    write_atomically(link, b"new")
    assert link.is_symlink()
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (b"new", 0o600)


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    write_atomically(pipe, b"new")
    assert os.read(reader, 9) == b"new"
    os.close(reader)


def test_the_error_names_the_file_and_not_its_draft(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"nowhere/g\.txt"):
        write_atomically(tmp_path / "nowhere" / "g.txt", b"")


@settings(derandomize=True, database=None)
@given(st.text("'=+-@\t\r a", max_size=4))
def test_a_cell_is_no_formula_and_gives_its_text_back(text):
    assert not as_text(text).lstrip(" ").startswith(tuple("=+-@\t\r"))
    assert from_text(as_text(text)) == text
