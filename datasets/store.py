"""Datasets on disk: writing a suite, and listing a folder."""

import json
import os
from collections import Counter, defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from filelock import FileLock

from pdagbench.algorithms.classes import graph_classes
from pdagbench.algorithms.errors import InputError, NegativeAnswerError
from pdagbench.algorithms.graph.pdag import PDAG
from pdagbench.datasets import formats
from pdagbench.datasets.files import write_atomically
from pdagbench.datasets.loading import checksum, is_intact, read_file
from pdagbench.datasets.manifest import KINDS, MANIFEST, Instance, read_manifest, write_manifest
from pdagbench.datasets.progress import Progress
from pdagbench.datasets.stamps import stamp
from pdagbench.datasets.suites import Recipe, Suite, find_suite

FORMAT_VERSION = 1
STAMPS = "dataset.json"  # The format version, and what each file was made from.
LOCK = ".lock"
MAX_THREADS = 4  # Each may hold a graph of ten million edges.


def generate(
    suite: str | Suite,
    folder: str | Path,
    keep: Callable[[str], bool] = lambda name: True,
    progress: bool = True,
) -> list[Instance]:
    """Write the instances whose names `keep` accepts, unless they are there and up to date.

    Suites may share a folder, and so may processes. `progress` shows a bar on a terminal.
    """
    folder = Path(folder)
    suite = find_suite(suite) if isinstance(suite, str) else suite
    recipes = [recipe for recipe in suite.recipes() if keep(recipe.name)]
    stored, stamps = _read_index(folder)
    done: dict[str, Instance] = {}

    def reuse(recipe: Recipe) -> None:
        old = stored.get(recipe.name)
        if (
            old
            and stamps.get(old.name) == stamp(recipe.call, old.sha256)
            and is_intact(folder, old)
        ):
            done[recipe.name] = _declared(old, recipe)

    def write(relatives: list[Recipe]) -> None:
        made: dict[str, PDAG] = {}
        for recipe in relatives:
            g, file = _make(recipe, made), f"{recipe.name}.txt"
            (folder / file).parent.mkdir(parents=True, exist_ok=True)
            formats.write(g, folder / file, "thesis")
            done[recipe.name] = _declared(_describe(g, folder, file, recipe.name), recipe)
            bar.update()

    # Kernels, NumPy and hashing release the GIL, and threads leave no orphans when killed.
    with ThreadPoolExecutor(min(os.cpu_count() or 1, MAX_THREADS)) as pool:
        list(pool.map(reuse, recipes))
        by_source = defaultdict(list)
        for recipe in recipes:
            if recipe.name not in done:
                by_source[repr(recipe.call.steps()[0])].append(recipe)
        hide = None if progress and by_source else True
        with Progress(
            total=len(recipes) - len(done), desc="generating", unit="graph", disable=hide
        ) as bar:
            try:
                list(pool.map(write, by_source.values()))
            finally:
                finished = [(r, done[r.name]) for r in recipes if r.name in done]
                if finished and (by_source or any(stored[r.name] != new for r, new in finished)):
                    _record(folder, finished)
    return [done[recipe.name] for recipe in recipes]


def scan(folder: str | Path, format: str | None = None) -> list[Instance]:
    """The instances in a folder's manifest or, without one, its graph files. Writes nothing."""
    folder = Path(folder)
    if not folder.is_dir():
        raise InputError(f"{folder}: no such folder")
    if (folder / MANIFEST).exists():
        return list(_read_index(folder)[0].values())
    files = [path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file()]
    visible = [file for file in files if not any(part.startswith(".") for part in file.parts)]
    stems = {
        file.as_posix(): _stem(file) for file in visible if formats.is_graph_file(folder / file)
    }
    if not stems:
        raise InputError(f"{folder}: no graph files")
    clash = Counter(stems.values()) + Counter(stems.keys())
    return [
        _describe(read_file(folder, file, format), folder, file, stem if clash[stem] == 1 else file)
        for file, stem in stems.items()
    ]


def _make(recipe: Recipe, made: dict[str, PDAG]) -> PDAG:
    try:
        return recipe.call.make(made)
    except (InputError, NegativeAnswerError) as error:
        raise InputError(
            f"{recipe.origin or 'the suite'}: cannot make {recipe.name}: {error}"
        ) from None


def _family(path: Path) -> str:
    """The folder below the nearest one that is named after a kind, or else the file's own."""
    folders = Path(os.path.abspath(path)).parent.parts  # noqa: PTH100 (keeps symlinks' names)
    for depth in reversed(range(len(folders))):
        if folders[depth] in KINDS:
            return folders[depth : depth + 2][-1]
    return folders[-1]


def _stem(file: Path) -> str:
    plain = file.with_suffix("") if file.suffix in (".gz", ".xz") else file
    return plain.with_suffix("").as_posix()


def _describe(g: PDAG, folder: Path, file: str, name: str) -> Instance:
    classes = graph_classes(g)
    by_class = {"directed": "directed", "undirected": "undirected", "mpdag": "mpdirected"}
    kind = next((kind for c, kind in by_class.items() if c in classes), "pdirected")
    return Instance(
        name=name,
        kind=next((part for part in name.split("/")[:1] if part in KINDS), kind),
        family=_family(folder / file),
        vertices=g.n_vertices,
        arcs=g.n_arcs,
        undirected_edges=g.n_edges,
        extendable=None,
        sha256=checksum(folder / file),
        classes=classes,
        file=file,
    )


def _declared(instance: Instance, recipe: Recipe) -> Instance:
    fields = ("family", "extendable", "figures", "label", "series", "parameters")
    return replace(instance, **{name: getattr(recipe, name) for name in fields})


def _read_index(folder: Path) -> tuple[dict[str, Instance], dict[str, str]]:
    stamps = {}
    if (path := folder / STAMPS).exists():
        try:
            about = json.loads(path.read_bytes())
            version, stamps = int(about["format_version"]), dict(about["stamps"])
        except (ValueError, KeyError, TypeError):
            raise InputError(f"{path}: not the index of a pdagbench dataset") from None
        if version > FORMAT_VERSION:
            raise InputError(f"{path}: format version {version} needs a newer pdagbench")
    instances = read_manifest(folder / MANIFEST) if (folder / MANIFEST).exists() else []
    return {instance.name: instance for instance in instances}, stamps


def _record(folder: Path, finished: list[tuple[Recipe, Instance]]) -> None:
    """Add to the index as it is now, since another process may have added to it as well."""
    with FileLock(folder / LOCK):
        stored, stamps = _read_index(folder)
        for recipe, instance in finished:
            stored[instance.name] = instance
            stamps[instance.name] = stamp(recipe.call, instance.sha256)
        write_manifest((stored[name] for name in sorted(stored)), folder / MANIFEST)
        about = {"format_version": FORMAT_VERSION, "stamps": stamps}
        write_atomically(folder / STAMPS, json.dumps(about, indent=1, sort_keys=True).encode())
