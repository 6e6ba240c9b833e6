"""What a run that begins now is measured with, and which algorithms have changed since another."""

import platform
from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from pdagbench.harness import registry
from pdagbench.harness.entrants import sources
from pdagbench.harness.entrants.entry import Entry
from pdagbench.harness.execution import machine, timing
from pdagbench.harness.execution.processes import Identities
from pdagbench.harness.runs.about import About, Settings

_CHECKOUT = Path(__file__).resolve().parents[1]


def describe_run(identities: Identities, settings: Settings) -> About:
    versions = {
        name: registry.installed_version(name) for name in ("pdagbench", *sources.LIBRARIES)
    }
    return About(
        code=identities.shared,
        commit=sources.commit(_CHECKOUT) if (_CHECKOUT / ".git").exists() else None,
        started=datetime.now(UTC).isoformat(timespec="seconds"),
        versions={"python": platform.python_version(), **versions},
        machine=machine.describe(),
        settings=replace(settings, measurements=timing.MEASUREMENTS),
        limits=machine.limits(settings.memory_bytes, settings.jobs),
        algorithms=identities.entrants,
        selections=[],
    )


def edited(entries: Iterable[Entry], old: About, new: About) -> set[str]:
    """The names of the entries whose code is no longer that of the old run."""
    return {
        entry.name
        for entry in entries
        if (before := old.algorithms.get(entry.name))
        and not (
            before.has_code_of(new.algorithms[entry.name])
            and all(
                sources.digest(sources.stored_path(file, entry.folder)) == digest
                for file, digest in before.files.items()
            )
        )
    }
