"""Typed access to a table of an experiment's file, with errors that name the key."""

import math
import re
import reprlib
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

from pdagbench.algorithms.errors import InputError

type Value = bool | int | float | str
Pair = tuple[int, int]
KINDS: dict[object, str] = {
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    str: "text in quotes",
    Pair: "two whole numbers in brackets",
    Value: "a number, text in quotes, true or false",
}
_REQUIRED: Any = object()


@dataclass(frozen=True)
class Keys:
    table: dict[str, Any]
    place: str  # what precedes a key in a message, such as "paper.toml: graphs[2]."

    def __contains__(self, key: str) -> bool:
        return key in self.table

    def __iter__(self) -> Iterator[str]:
        return iter(self.table)

    def error(self, key: str, cause: object) -> InputError:
        """With "" as the key, the fault is the whole table's."""
        shown = key if key.isprintable() else repr(key)
        return InputError(f"{(self.place + shown).rstrip('.: ')}: {cause}")

    def allow(self, *keys: str) -> None:
        for key in self.table:
            if key not in keys and key in ("seeds", "algorithms"):
                raise self.error(key, "TOML needs this line above the first table")
            if key not in keys:
                raise self.error(key, f"unknown key; {hint(key, keys)}")

    def one(self, key: str, kind: object, default: Any = _REQUIRED) -> Any:
        if key in self.table:
            return self._checked(key, self.table[key], kind)
        if default is _REQUIRED:
            raise self.error(key, f"missing; give {KINDS[kind]}")
        return default

    def choice(self, key: str, choices: Collection[str], default: Any = _REQUIRED) -> Any:
        if key not in self.table and default is _REQUIRED:
            raise self.error(key, f"missing; {hint('', choices)}")
        chosen = self.one(key, str, default)
        if key in self.table and chosen not in choices:
            raise self.error(key, f"{reprlib.repr(chosen)} is unknown; {hint(chosen, choices)}")
        return chosen

    def name(self, key: str, default: str) -> str:
        """Text that may become part of a file's name."""
        text: str = self.one(key, str, default)
        if not re.fullmatch(r"\w[\w-]{0,59}", text, re.ASCII):
            raise self.error(key, "give up to 60 letters, digits, _ and -, since it names files")
        return text

    def several(self, key: str, kind: object) -> list[Any]:
        """One value, or a list of different ones."""
        given = self.table.get(key)
        if not isinstance(given, list) or (kind == Pair and _is_pair(given)):
            return [self.one(key, kind)]
        if not given:
            raise self.error(key, "the list is empty")
        values: dict[object, None] = {}
        for value in (self._checked(key, item, kind) for item in given):
            if value in values:
                raise self.error(key, f"{reprlib.repr(value)} is listed twice")
            values[value] = None
        return list(values)

    def inner(self, key: str) -> "Keys":
        table = self.table.get(key, {})
        if not isinstance(table, dict):
            raise self.error(key, f"expected a table, such as {key} = {{ name = value }}")
        return Keys(table, f"{self.place}{key}.")

    def tables(self, key: str, short_for: str = "") -> list["Keys"]:
        """A list of tables. A text among them stands for a table with the one key `short_for`."""
        given = self.table.get(key, [])
        found = []
        for number, item in enumerate(given if isinstance(given, list) else [given], 1):
            table = {short_for: item} if short_for and isinstance(item, str) else item
            if not isinstance(table, dict):
                raise self.error(f"{key}[{number}]", f"expected a table, got {reprlib.repr(item)}")
            found.append(Keys(table, f"{self.place}{key}[{number}]."))
        return found

    def _checked(self, key: str, value: Any, kind: Any) -> Any:
        if kind == Pair and _is_pair(value):
            return tuple(value)
        # 1e6 is a float in TOML, and 1 an integer.
        if kind is int and type(value) is float and value.is_integer():
            value = int(value)
        if type(value) is int and abs(value) >= 2**63:
            raise self.error(key, "the number is too large")
        if kind is float and type(value) is int:
            return float(value)
        fits = isinstance(value, Value.__value__) if kind is Value else type(value) is kind
        if not fits or (isinstance(value, float) and not math.isfinite(value)):
            raise self.error(key, f"expected {KINDS[kind]}, got {reprlib.repr(value)}")
        return value


def hint(word: str, choices: Collection[str]) -> str:
    if close := get_close_matches(word.lower(), choices, 1, 0.7):
        return f"did you mean {close[0]!r}?"
    return f"choose from {', '.join(choices)}"


def _is_pair(value: object) -> bool:
    return isinstance(value, list) and list(map(type, value)) == [int, int]
