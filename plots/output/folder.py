"""The output folder: a new report replaces the last one whole, and touches nothing else."""

from pathlib import Path

from pdagbench.datasets.files import write_atomically

LEDGER = ".report-files"  # the names of the files that belong to the report


def replace_report(folder: Path, files: dict[str, bytes]) -> None:
    """Write the files, and delete those of the last report that are not among them."""
    folder.mkdir(parents=True, exist_ok=True)
    ledger = folder / LEDGER
    ours = set(ledger.read_text("utf-8").split()) if ledger.exists() else set()
    present = {path.name for path in folder.iterdir()}
    if foreign := sorted(present & files.keys() - ours):
        raise FileExistsError(
            f"{folder / foreign[0]} is not from an earlier report; move it, or choose another --out"
        )
    # Claim the names first, so that an interrupted report can be replaced too.
    _record(ledger, ours | files.keys())
    for name in present & ours - files.keys():
        (folder / name).unlink()
    for name, data in files.items():
        write_atomically(folder / name, data)
    _record(ledger, set(files))


def _record(ledger: Path, names: set[str]) -> None:
    write_atomically(ledger, "".join(f"{name}\n" for name in sorted(names)).encode())
