"""Parsing by a grammar, with Lark, which is imported only when such a file is met."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

from pdagbench.algorithms.graph.draft import LineError
from pdagbench.datasets.formats import text


class Grammar:
    """`actions` has a function for each rule, which makes its value from the list of its parts."""

    def __init__(self, language: str, rules: str, **actions: Callable[[list[Any]], Any]) -> None:
        self.language, self.rules = language, rules
        vars(self).update(actions)

    def parse(self, data: bytes) -> Any:
        from lark import UnexpectedInput

        source = data.decode()
        try:
            return self._parser.parse(source)
        except UnexpectedInput as error:
            if getattr(getattr(error, "token", None), "type", "") == "$END":
                raise LineError(
                    error.line, f"the {self.language} ends early; is it truncated?"
                ) from None
            rest = source[error.pos_in_stream :][:100].partition("\n")[0]
            raise LineError(
                error.line, f"not valid {self.language} at {text.shown(rest)}"
            ) from None

    @cached_property
    def _parser(self) -> Any:
        from lark import Lark

        actions: Any = self
        return Lark(self.rules, parser="lalr", transformer=actions, maybe_placeholders=False)
