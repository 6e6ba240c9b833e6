"""Whether two runs were measured under the same conditions, so that their rows may be mixed."""

from enum import StrEnum
from typing import Any

from pdagbench.datasets.manifest import Instance
from pdagbench.harness.runs.about import About


class Difference(StrEnum):
    """Each value completes "measured with"."""

    CODE = "other code"
    SETTINGS = "other settings"
    LIMITS = "other limits"
    MACHINE = "another kind of machine"


def differences(first: About, second: About) -> dict[Difference, str]:
    """Each way in which the runs differ, with its particulars."""
    found = {}
    theirs = _conditions(second)
    for kind, mine in _conditions(first).items():
        if keys := [key for key in mine if mine[key] != theirs[kind].get(key)]:
            found[kind] = ", ".join(
                f"{key} {mine[key]} against {theirs[kind].get(key)}" for key in keys
            )
    return found


def same_data(first: Instance, second: Instance) -> bool:
    """Whether the same bytes were read in the same way, and judged by the same verdict."""
    first_data, second_data = (
        (i.sha256, i.arcs, i.extendable, i.parameters.get("format")) for i in (first, second)
    )
    return first_data == second_data


def _conditions(about: About) -> dict[Difference, dict[str, Any]]:
    kind = ("cpu", "architecture", "system")
    return {
        Difference.CODE: {"hash": about.code, **about.versions},
        Difference.SETTINGS: vars(about.settings),
        Difference.LIMITS: {k: v for k, v in vars(about.limits).items() if k != "cpus"},
        Difference.MACHINE: {key: getattr(about.machine, key) for key in kind},
    }
