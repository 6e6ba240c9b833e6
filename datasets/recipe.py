"""How an instance is made, written down as data so that it can be compared and fingerprinted."""

import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from pdagbench.algorithms.graph.pdag import PDAG


class Call:
    """A generator call that is yet to be made. Its first argument may be another Call."""

    def __init__(self, function: Callable[..., PDAG], *args: object, **kwargs: object) -> None:
        self.function, self.args, self.kwargs = function, args, kwargs

    def then(self, function: Callable[..., PDAG], *args: object) -> "Call":
        """Pass the graph on to `function`."""
        return Call(function, self, *args)

    def seeded(self, copy: int = 1) -> "Call":
        """Add a seed made from the text of the call, so that different calls are independent."""
        seed = zlib.crc32(f"{self} {copy}".encode())
        return Call(self.function, *self.args, **self.kwargs, seed=seed)

    def steps(self) -> list["Call"]:
        """The chain of calls that ends in this one."""
        before = self.args[0].steps() if self.args and isinstance(self.args[0], Call) else []
        return [*before, self]

    def make(self, made: dict[str, PDAG]) -> PDAG:
        """The graph. Those in `made` are reused, and new ones are added to it."""
        text = repr(self)
        if text not in made:
            args = [arg.make(made) if isinstance(arg, Call) else arg for arg in self.args]
            made[text] = self.function(*args, **self.kwargs)
        return made[text]

    def __repr__(self) -> str:
        words = [*map(repr, self.args), *(f"{k}={v!r}" for k, v in self.kwargs.items())]
        return f"{self.function.__name__}({', '.join(words)})"


@dataclass(frozen=True)
class Recipe:
    """An instance before it is built. `extendable` is declared here, and never computed.

    The name is the folder, which ends in the family, and then the parameters.
    """

    folder: str
    call: Call
    extendable: bool | None  # None if unknown
    parameters: dict[str, Any] = field(default_factory=dict)
    label: str = ""
    series: str = ""
    figures: tuple[str, ...] = ()
    origin: str = ""  # where a user declared it, for messages

    @property
    def name(self) -> str:
        return f"{self.folder}/{'-'.join(f'{k}={v}' for k, v in self.parameters.items())}"

    @property
    def family(self) -> str:
        return self.folder.rpartition("/")[2]

    def build(self) -> PDAG:
        return self.call.make({})

    def variant(self, folder: str, call: Call, **parameters: Any) -> "Recipe":
        """A relative with the same label and verdict, and more parameters."""
        return replace(self, folder=folder, call=call, parameters=self.parameters | parameters)


def row(
    folder: str, label: str, call: Call, extendable: bool = True, series: str = "", **params: Any
) -> Recipe:
    """One line of a suite's table. `label` may name parameters, as in "subtree k={k}"."""
    return Recipe(folder, call, extendable, params, label.format(**params), series)


@dataclass(frozen=True)
class Suite:
    """Instances, and the names of the tasks that are measured on them."""

    summary: str
    tasks: tuple[str, ...]
    table: Callable[[], Iterable[Recipe]]

    def recipes(self) -> list[Recipe]:
        return list(self.table())
