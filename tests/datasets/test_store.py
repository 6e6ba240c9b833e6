"""Writing, repairing, sharing and listing dataset folders."""

import gzip
import lzma
import runpy
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest
from click.testing import CliRunner

from pdagbench.algorithms.errors import InputError
from pdagbench.cli import main
from pdagbench.datasets import loading, stamps, store
from pdagbench.datasets.manifest import read_manifest, write_manifest
from pdagbench.datasets.recipe import Call, Suite, row
from pdagbench.datasets.suites import SUITES
from pdagbench.generators import families, orientations
from pdagbench.generators.families import path, star

RELEASED = Path(__file__).parents[1] / "released/2d3cbd7/dataset"
PATH = b"3 2\n\n1 2\n2 3\n"


def contents(folder):
    files = (f for f in folder.rglob("*") if f.is_file() and f.name != store.LOCK)
    return {f.relative_to(folder): f.read_bytes() for f in files}


@pytest.fixture
def tiny(monkeypatch):
    """The editable table of a suite named "tiny"."""
    table = [row("tiny/path", "path", Call(path, n), n=n) for n in (3, 4, 5)]
    monkeypatch.setitem(SUITES, "tiny", Suite("", ("extend",), lambda: table))
    return table


@pytest.fixture
def rewritten(tmp_path, tiny):
    """Generate "tiny", and give a function that does so again and names the files it wrote."""
    store.generate("tiny", tmp_path)

    def again():
        before = {f: f.stat().st_ino for f in tmp_path.rglob("*.txt")}
        assert store.generate("tiny", tmp_path) == store.scan(tmp_path)
        return {f.stem for f in tmp_path.rglob("*.txt") if before.get(f) != f.stat().st_ino}

    return again


def test_a_suite_loads_as_it_was_built(tmp_path):
    tmp_path /= "undirected"  # which means something only without a manifest
    instances = store.generate("regress", tmp_path)
    assert set(store.scan(tmp_path)) == set(instances)
    for recipe, instance in zip(SUITES["regress"].recipes(), instances, strict=True):
        g = loading.load(tmp_path, instance)
        assert g == recipe.build()
        assert (instance.name, instance.extendable) == (recipe.name, recipe.extendable)
        assert (instance.arcs, instance.undirected_edges) == (g.n_arcs, g.n_edges)


def test_concurrent_shards_give_the_bytes_of_one_call(tmp_path):
    names = [recipe.name for recipe in SUITES["regress"].recipes()]
    store.generate("regress", tmp_path / "whole")
    with ThreadPoolExecutor(len(names)) as pool:
        shards = pool.map(lambda n: store.generate("regress", tmp_path / "parts", n.__eq__), names)
        assert [instance.name for (instance,) in shards] == names
    assert contents(tmp_path / "parts") == contents(tmp_path / "whole")


def test_suites_share_a_folder(tmp_path, tiny):
    both = store.generate("tiny", tmp_path) + store.generate("regress", tmp_path)
    assert set(store.scan(tmp_path)) == set(both)


def test_only_missing_and_damaged_files_are_written(tmp_path, rewritten):
    assert rewritten() == set()
    first, second, _ = store.scan(tmp_path)
    original = contents(tmp_path)
    (tmp_path / first.file).unlink()
    (tmp_path / second.file).write_bytes(PATH)
    for instance, cause in ((first, "is missing"), (second, "checksum")):
        with pytest.raises(InputError, match=cause):
            loading.load(tmp_path, instance)
    assert rewritten() == {"n=3", "n=4"}
    assert contents(tmp_path) == original


def test_an_edited_recipe_is_stale_but_a_new_label_is_not(tmp_path, tiny, rewritten):
    tiny[0] = replace(tiny[0], label="new")
    assert rewritten() == set()
    assert store.scan(tmp_path)[0].label == "new"
    tiny[1] = replace(tiny[1], call=Call(star, 4))
    assert rewritten() == {"n=4"}


def test_an_edited_generator_makes_only_its_files_stale(tiny, rewritten, tmp_path_factory):
    source = Path(families.__file__).read_text("utf-8")
    copy = tmp_path_factory.mktemp("code") / "families.py"

    def after_edit(old, new):
        assert old in source
        copy.write_text(source.replace(old, new), "utf-8")
        edited = runpy.run_path(copy, run_name="pdagbench.generators.edited")
        tiny[0] = replace(tiny[0], call=Call(edited["path"], 3))
        return rewritten()

    assert after_edit('"""1 - 2 - ... - n."""', '"""A path."""  # reworded') == set()
    assert after_edit("n must be odd", "an edit to another generator") == set()
    assert after_edit("arrays(first, second)", "arrays(second, first)") == {"n=3"}  # a callee


def test_a_released_dataset_opens_whole_and_is_made_again_as_it_was(tmp_path):
    recipes = {r.name: r for suite in SUITES.values() for r in suite.recipes()}
    instances = store.scan(RELEASED)
    assert len(instances) == len(list(RELEASED.rglob("*.txt"))) == 7
    for instance in instances:
        recipe = recipes[instance.name]
        assert loading.load(RELEASED, instance) == recipe.build()
        assert (instance.extendable, instance.parameters) == (recipe.extendable, recipe.parameters)
    shutil.copytree(RELEASED, tmp_path, dirs_exist_ok=True)
    store.generate(Suite("", (), lambda: [recipes[i.name] for i in instances]), tmp_path)
    changed = {
        file for file, data in contents(tmp_path).items() if data != contents(RELEASED)[file]
    }
    assert changed <= {Path(store.STAMPS)}


def test_another_answer_of_wbl_makes_only_its_files_stale(tiny, rewritten, monkeypatch):
    monkeypatch.setattr(stamps, "_answer", stamps._answer.__wrapped__)
    tiny[0] = replace(tiny[0], call=tiny[0].call.then(orientations.by_extension))
    assert rewritten() == {"n=3"}
    assert rewritten() == set()
    monkeypatch.setattr(orientations, "extend", lambda g, _: orientations.upwards(g))
    assert rewritten() == {"n=3"}


def test_a_failure_keeps_what_was_finished(tmp_path, tiny):
    tiny.append(row("tiny/path", "path", Call(path, 0), n=0))
    with pytest.raises(InputError, match="n must be"):
        store.generate("tiny", tmp_path)
    assert len(store.scan(tmp_path)) == 3


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        ("manifest.csv", "mine,yours\n1,2\n", "manifest.csv:1: .* no column 'instance'"),
        ("dataset.json", "[]", "not the index"),
        ("dataset.json", '{"format_version": 99, "stamps": {}}', "newer pdagbench"),
    ],
)
def test_an_unknown_index_is_not_overwritten(tmp_path, tiny, file, text, message):
    (tmp_path / file).write_text(text)
    with pytest.raises(InputError, match=message):
        store.generate("tiny", tmp_path)
    assert contents(tmp_path) == {Path(file): text.encode()}


def test_a_name_is_no_formula_in_the_manifest(tmp_path, tiny):
    instance = replace(store.generate("tiny", tmp_path)[0], name="=1+1")
    write_manifest([instance], tmp_path / "m.csv")
    assert not (tmp_path / "m.csv").read_text().splitlines()[1].lstrip('"').startswith("=")
    assert read_manifest(tmp_path / "m.csv") == [instance]


def test_manifest_round_trip(tmp_path, tiny):
    instance = store.generate("tiny", tmp_path)[0]
    odd = replace(instance, name='é,"x"\n', file="a\rb", extendable=None, figures=("4.3", "4.5"))
    write_manifest([instance, odd], tmp_path / "m.csv")
    assert read_manifest(tmp_path / "m.csv") == [instance, odd]
    (tmp_path / "m.csv").write_bytes((tmp_path / "m.csv").read_bytes()[:-9])
    with pytest.raises(InputError, match="not a valid manifest"):
        read_manifest(tmp_path / "m.csv")


@pytest.fixture
def foreign(tmp_path):
    files = {
        "directed/path/a.txt.gz": gzip.compress(PATH),
        "undirected/path/b.txt-p=0.5.txt.xz": lzma.compress(PATH),
        "undirected/path/c.txt": PATH,
        "undirected/path/._c.txt": b"\0\5",
        "README.md": b"notes",
    }
    for name, data in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(data)
    return tmp_path


def test_scan_a_foreign_folder(foreign):
    before = contents(foreign)
    instances = store.scan(foreign)
    assert [(i.name, i.kind, i.family, i.arcs, i.extendable) for i in instances] == [
        ("directed/path/a", "directed", "path", 2, None),
        ("undirected/path/b.txt-p=0.5", "undirected", "path", 0, None),
        ("undirected/path/c", "undirected", "path", 0, None),
    ]
    assert [loading.load(foreign, i).n_edges for i in instances] == [0, 2, 2]
    assert contents(foreign) == before


@pytest.mark.parametrize("inside", ["undirected", "undirected/path"])
def test_scan_from_inside_undirected(foreign, monkeypatch, inside):
    monkeypatch.chdir(foreign / inside)
    assert [i.undirected_edges for i in store.scan(".")] == [2, 2]
    assert [i.undirected_edges for i in store.scan(".", "thesis")] == [0, 0]


def test_scan_keeps_names_apart(foreign):
    (foreign / "directed/path/a.txt").write_bytes(PATH)
    assert [i.name for i in store.scan(foreign / "directed")] == ["path/a.txt", "path/a.txt.gz"]


def test_scan_names_the_cause(tmp_path):
    with pytest.raises(InputError, match="no such folder"):
        store.scan(tmp_path / "absent")
    with pytest.raises(InputError, match="no graph files"):
        store.scan(tmp_path)
    (tmp_path / "cut.txt").write_bytes(PATH[:-4])
    with pytest.raises(InputError, match=r"cut\.txt"):
        store.scan(tmp_path)


def test_the_generate_command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert CliRunner().invoke(main, ["generate", "--suite", "regress"]).exit_code == 0
    assert len(store.scan("datasets/generated")) == len(SUITES["regress"].recipes())
    unknown = CliRunner().invoke(main, ["generate", "--suite", "nope"])
    assert (unknown.exit_code, unknown.output.count("\n")) == (2, 1)
    usage = CliRunner().invoke(main, ["generate", "--help"]).output
    assert all(name in usage for name in SUITES)
