"""Talks to the user's program, in the lines of text that docs/own-algorithm.md describes."""

import json
import math
import os
import re
import select
import signal
import subprocess
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, NoReturn

from pdagbench.algorithms.errors import InputError
from pdagbench.algorithms.graph.pdag import PDAG
from pdagbench.harness.entrants.algorithm import Algorithm
from pdagbench.harness.entrants.entry import Entry

_MAX_WORDS_BYTES = 4096  # of a line that is no answer's
_MAX_NUMBER_BYTES = 1 << 26
_PAIRS_AT_ONCE = 1 << 16
_EXIT_S = 1.0  # from the end of its output to its exit
_ANSWER = re.compile(r"answer\s+(\S+)\s+(\d{1,9})(?:\s+(\d{1,18}))?", re.ASCII)


class ProgramError(Exception):
    """The program has ended, or has broken the protocol."""

    def __init__(self, cause: str, code: int | None = None) -> None:
        super().__init__(cause)
        self.code = code


class Reply(NamedTuple):
    seconds: float  # for all loops, by the program's own clock
    lines: list[str]
    steps: int | None


class Program:
    """A process that stays alive. Calling it is the `run` of its Algorithm."""

    def __init__(self, entry: Entry) -> None:
        assert entry.path
        options = [
            f"--{key}={value if isinstance(value, str) else json.dumps(value)}"
            for key, value in entry.parameters.items()
        ]
        try:
            self._process = subprocess.Popen(
                [entry.path, *options], stdin=subprocess.PIPE, stdout=subprocess.PIPE
            )
        except OSError as error:
            hint = "a script's first line must be #! and an interpreter that exists"
            raise InputError(f"{error.strerror}; {hint}") from None
        assert self._process.stdin and self._process.stdout
        self._input, self._output = self._process.stdin, self._process.stdout
        self.pid = self._process.pid
        self.uses: list[Path] = []
        self._said: dict[str, str] = {}
        self._longest = 0
        try:
            self._hear_greeting(entry.folder)
        except ProgramError:
            self.stop()
            raise

    def stop(self) -> None:
        self._process.kill()
        with suppress(BrokenPipeError), self._process:
            pass

    def _hear_greeting(self, folder: Path) -> None:
        while (line := self._read()) != "ready":
            key, _, value = line.partition(" ")
            if key == "uses" and (folder / value).is_file():
                self.uses.append(folder / value)
            elif key in ("task", "accepts", "label") and key not in self._said:
                self._said[key] = value
            else:
                self._unexpected(line, "`task`, `accepts`, `label`, `uses` and a file, or `ready`")

    def algorithm(self) -> Algorithm:
        return Algorithm(
            self,
            prepare=self._send_graph,
            steps=lambda reply: reply.steps,
            **self._said,  # type: ignore[arg-type]
        )

    def __call__(self, loops: int, limit: int) -> Reply:
        self._write(f"run {loops} {limit}\n")
        line = self._read()
        try:
            found = _ANSWER.fullmatch(line)
            seconds = float(found[1]) if found else math.nan
        except ValueError:
            seconds = math.nan
        if not (found and 0 <= seconds < math.inf):
            self._unexpected(line, "`answer SECONDS LINES`")
        if int(found[2]) > limit:
            raise ProgramError(f"it announced {int(found[2]):,} lines, and the limit is {limit:,}")
        lines = [self._read(self._longest) for _ in range(int(found[2]))]
        return Reply(seconds, lines, int(found[3]) if found[3] else None)

    def _send_graph(self, graph: PDAG) -> None:
        self._longest = max(graph.n_arcs + graph.n_edges + 2, _MAX_NUMBER_BYTES)
        self._write(f"graph {graph.n_vertices} {graph.n_arcs} {graph.n_edges}\n")
        for pairs in (graph.arc_array(), graph.edge_array()):
            for first in range(0, len(pairs), _PAIRS_AT_ONCE):
                ends = pairs[first : first + _PAIRS_AT_ONCE].ravel().tolist()
                self._write("%d %d\n" * (len(ends) // 2) % tuple(ends))
        if (line := self._read()) != "ready":
            self._unexpected(line, "`ready`")

    def _write(self, text: str) -> None:
        """A program that prints while it reads would block both sides, so its output is heeded."""
        data = memoryview(text.encode())
        with suppress(BrokenPipeError):  # the next read tells how it ended
            while data:
                if not select.select([self._output], [self._input], [])[1]:
                    self._unexpected(self._read(), "nothing yet")
                data = data[os.write(self._input.fileno(), data[: select.PIPE_BUF]) :]

    def _read(self, longest: int = _MAX_WORDS_BYTES) -> str:
        data = self._output.readline(longest)
        line = data.decode(errors="backslashreplace").strip()
        if len(data) == longest and not data.endswith(b"\n"):
            self._unexpected(line, "a shorter line")
        if not data.endswith(b"\n"):
            try:
                code = self._process.wait(_EXIT_S)
            except subprocess.TimeoutExpired:
                raise ProgramError("it closed its output") from None
            raise ProgramError(describe_exit(code), code)
        return line

    def _unexpected(self, line: str, wanted: str) -> NoReturn:
        raise ProgramError(f"it printed {line[:60]!r}, where the protocol has {wanted}")


def describe_exit(code: int) -> str:
    """How a process ended, from its return code."""
    if code >= 0:
        return f"exit with code {code}"
    names = {number.value: number.name for number in signal.Signals}
    return f"{names.get(-code, -code)} ({signal.strsignal(-code)})"
