"""An algorithm as the user asks for it, before any of its code is loaded."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Entry:
    """`spec` is a name, `file.py:name`, `module:name` or `./program`, relative to `base`.

    `label` and `parameters` make a variant of it.
    """

    spec: str
    label: str = ""
    parameters: Mapping[str, Any] = field(default_factory=dict, hash=False)
    base: Path = Path()
    place: str = field(default="", compare=False)  # where it was declared, for messages

    def placed(self, message: str) -> str:
        return f"{self.place}: {message}" if self.place else message

    @property
    def is_python(self) -> bool:
        return ":" in self.spec.rpartition("/")[2]

    @property
    def is_program(self) -> bool:
        return "/" in self.spec and not self.is_python

    @property
    def source(self) -> str:
        """The file, the module or the program."""
        return self.spec.rpartition(":")[0] if self.is_python else self.spec

    @property
    def path(self) -> Path | None:
        """None for a module."""
        is_file = self.is_program or self.source.endswith(".py")
        return (self.base / self.source).absolute() if is_file else None

    @property
    def folder(self) -> Path:
        return (self.path.parent if self.path else self.base).resolve()

    @property
    def name(self) -> str:
        """Without folders, which have no place in a stored run."""
        name = ("./" if self.is_program else "") + self.spec.rpartition("/")[2]
        values = ",".join(f"{key}={value}" for key, value in sorted(self.parameters.items()))
        return f"{name}[{values}]" if values else name
