"""Which rows an edit drops. Each test really edits the code."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from pdagbench import algorithms
from pdagbench.algorithms.errors import InputError
from pdagbench.harness import registry
from pdagbench.harness.bench import bench
from pdagbench.harness.entrants import sources
from pdagbench.harness.entrants.entry import Entry
from pdagbench.harness.runs.run import read_run
from pdagbench.harness.selection import Selection

ROOT = Path(algorithms.__file__).resolve().parents[1]


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def test_an_edit_to_pdagbench_drops_only_the_rows_that_can_reach_it(lab, tmp_path):
    package = shutil.copytree(ROOT / "api", tmp_path / "copy/pdagbench")
    for layer in ("algorithms", "generators", "datasets", "harness", "plots"):
        shutil.copytree(ROOT / layer, package / layer)
    lab.paths(1)
    (lab.folder / "own.py").write_text("def f(g):\n    return g.oriented([True] * g.n_edges)\n")
    names = "dt", "wbl", f"{lab.folder}/own.py:f"
    words = lab.words([lab.algorithm(""), *(f"--algorithm={name}" for name in names)])

    def run(*more):
        command = [sys.executable, "-m", "pdagbench", *words, *more]
        environment = os.environ | {"PYTHONPATH": str(package.parent)}
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return [row.algorithm for row in lab.rows]

    assert run() == ["dt", "wbl", "mine.py:f", "own.py:f"]
    edit(package / "algorithms/extend/dor_tarsi.py", '"""', '# A comment.\n\n"""Reworded. ')
    edit(package / "harness/execution/timing.py", "as one measurement.", "in one go.")
    edit(lab.folder / "own.py", "def f(g):\n", '# Mine.\ndef f(g):\n    """Upwards."""\n')
    edit(package / "algorithms/graph/picture.py", "def fits(", "def fits(unused: int, ")
    wbl = package / "algorithms/extend/wbl.py"
    edit(wbl, "def wbl(", "def wbl(unused: int, ")
    # The shard is empty, so nothing is measured. `pb.extend` can be asked for any extender.
    assert run("--shard=1/9999") == ["dt", "own.py:f"]


def test_two_entrants_do_not_share_a_module_of_the_same_name(lab):
    lab.paths(1)
    for folder, directions in (("old", [True, True]), ("new", [True, False])):
        (lab.folder / folder).mkdir()
        (lab.folder / folder / "core.py").write_text(f"DIRECTIONS = {directions}")
        code = "import core\ndef f(g):\n    return g.oriented(core.DIRECTIONS)\n"
        (lab.folder / folder / f"{folder}.py").write_text(code)
    lab.bench(*(f"--algorithm={lab.folder / name / name}.py:f" for name in ("old", "new")))
    assert {row.algorithm: row.status for row in lab.rows} == {
        "old.py:f": "ok",
        "new.py:f": "wrong",
    }


@pytest.mark.skipif(not shutil.which("cc"), reason="needs a compiler")
def test_no_row_outlives_code_that_a_call_has_loaded(lab):
    def build(body):
        code = f"int forward(void) {{ {body} }}".encode()
        command = ["cc", "-shared", "-fPIC", "-xc", "-o", lab.folder / "lib.so", "-"]
        subprocess.run(command, input=code, check=True)

    lab.paths(1)
    (lab.folder / "late.py").write_text("")
    (lab.folder / "tool").write_text("#!/bin/sh\n")
    (lab.folder / "tool").chmod(0o755)
    mine = lab.algorithm(
        f"""
        import late
        subprocess.run([{str(lab.folder / "tool")!r}])
        return g.oriented([True, ctypes.CDLL({str(lab.folder / "lib.so")!r}).forward()])
        """
    )
    build("return *(volatile int *)0;")
    lab.bench(mine)
    assert lab.rows[0].status == "crash"
    build("return 1;")
    assert "1 measured now" in lab.bench(mine).stdout and lab.rows[0].status == "ok"
    files = read_run(lab.out).about.algorithms["mine.py:f"].files
    assert files.keys() == {"late.py", "tool", "lib.so"}
    assert "; 0 measured now" in lab.bench(mine).stdout


VARIANTS = """
import os
import pdagbench as pb

def run(graph, k):
    assert os.environ["PDAGBENCH_COMPILE"] == "always"
    return pb.extend(graph), k

mine = pb.Algorithm(
    run, finish=lambda g, r: r[0], steps=lambda r: r[1], parameters={"k": 1}, label="Mine"
)
"""


def test_variants_have_their_own_rows_and_labels_and_the_users_commit(lab, monkeypatch):
    monkeypatch.setenv("PDAGBENCH_COMPILE", "never")
    lab.paths(1)
    (lab.folder / "mine.py").write_text(VARIANTS)
    git = ["git", "-C", lab.folder, "-c", "user.name=x", "-c", "user.email=x@example.org"]
    for words in (["init"], ["add", "mine.py"], ["commit", "-m", "x"], ["rev-parse", "HEAD"]):
        head = subprocess.check_output([*git, *words], text=True).strip()
    entries = [Entry("mine.py:mine", *more, base=lab.folder) for more in ((), ("Two", {"k": 2}))]
    bench(Selection(lab.data, specs=tuple(entries)), lab.out)
    run = read_run(lab.out)
    assert run.results[["algorithm", "label", "steps"]].values.tolist() == [
        ["mine.py:mine", "Mine", 1],
        ["mine.py:mine[k=2]", "Two", 2],
    ]
    assert {entrant.commit for entrant in run.about.algorithms.values()} == {head}


def test_two_files_of_one_name_are_refused(tmp_path):
    for folder in "ab":
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "mine.py").touch()
    with pytest.raises(InputError, match="two algorithms"):
        registry.select([f"{tmp_path / folder}/mine.py:f" for folder in "ab"], ())


@pytest.mark.parametrize("file", ["/home/ada/p/build/x.so", "/home/ada/q/x.so", "/usr/lib/x.so"])
@pytest.mark.parametrize("folder", ["/home/ada/p/src", "/scratch/p"])
def test_a_stored_name_hides_the_user_and_leads_back(monkeypatch, file, folder):
    monkeypatch.setenv("HOME", "/home/ada")
    name = sources.stored_name(Path(file), Path(folder))
    assert "ada" not in name
    assert os.path.normpath(sources.stored_path(name, Path(folder))) == file


@pytest.mark.skipif(not (shutil.which("cc") and shutil.which("ldd")), reason="needs cc and ldd")
def test_the_code_of_other_processes_is_watched(lab):
    lab.paths(1)
    (tools := lab.folder / "bin").mkdir()
    for code, options in (
        ("int k(void) { return 0; }", "-shared -fPIC -o libk.so"),
        ("int k(void); int main(void) { return k(); }", "-o linked -L. -lk"),
    ):
        subprocess.run(f"cc -xc - {options}".split(), input=code.encode(), cwd=tools, check=True)
    for name in "searched", "instead":
        (tools / name).write_text("#!/bin/sh\n")
        (tools / name).chmod(0o755)
    (lab.folder / "forked.py").write_text("")
    mine = lab.algorithm(
        f"""
        import os
        tools = {str(tools)!r}
        subprocess.run(["./linked"], cwd=tools, env=dict(LD_LIBRARY_PATH="."), check=True)
        subprocess.run(["searched"], env=dict(PATH=tools))
        subprocess.run(["other"], executable=tools + "/instead")
        if not (child := os.fork()):
            import forked
            os._exit(0)
        os.waitpid(child, 0)
        return g.oriented([True, True])
        """
    )
    lab.bench(mine)
    assert lab.rows[0].status == "ok"
    files = read_run(lab.out).about.algorithms["mine.py:f"].files
    assert set(files) == {"forked.py", "bin/linked", "bin/libk.so", "bin/searched", "bin/instead"}
