"""Delimited text as numbered cells, so that Python sees each distinct text only once.

The `csv` module makes a string of every cell, which is several times slower than pandas, and
importing pandas would take longer than the rest of a small command.
"""

from typing import Any, NamedTuple

import numpy as np

from pdagbench.algorithms.compiled import kernel, loop, routine
from pdagbench.algorithms.graph.draft import LineError
from pdagbench.algorithms.graph.kinds import Field
from pdagbench.algorithms.graph.layout import Array, Records
from pdagbench.datasets.cells import from_text
from pdagbench.datasets.formats import text
from pdagbench.datasets.formats.text import byte

DELIMITERS = ",;\t| "
EMPTY = 0  # the number of the text ""

_TAB, _NEWLINE, _SPACE, _QUOTE = b'\t\n "'
_FAULTS = (None, "a quotation mark is never closed", "there is text after a closing quotation mark")
_SOUND, _UNCLOSED, _AFTER_QUOTE = range(3)
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_LONG = np.uint64(1 << 63)
_NO_KEY = (np.uint64(0), np.uint64(0))

_DIGITS = np.isin(np.arange(256), list(b"0123456789"))
_IN_NUMBER = np.isin(np.arange(256), list(b"0123456789+-.,eE"))
_MINUS = ord("-")

# Where the reader stands between two calls of `_fill`.
_STATE = np.dtype(
    [
        ("at", np.int64),  # in the data
        ("line", np.int64),
        ("used", np.int64),  # bytes of the pool
        ("distinct", np.int64),  # texts in the pool
        ("row", np.int64),
        ("count", np.int64),  # of cells
        ("filled", np.int64),  # whether the row so far has a cell that is not empty
    ]
)

type _Key = tuple[Any, Any]  # two unsigned words


class Table(NamedTuple):
    """The rows that are not empty. Row r is `cells[starts[r]:starts[r + 1]]`, on `lines[r]`."""

    texts: list[str]  # in the order of their first appearance
    cells: Array  # positions in `texts`
    quoted: Array  # for each cell
    starts: Array
    lines: Array

    def row(self, r: int) -> list[str]:
        return [self.texts[cell] for cell in self.cells[self.starts[r] : self.starts[r + 1]]]


def split(
    data: bytes, delimiter: str, offset: int = 0, scores: tuple[int, ...] = (), quotes: bool = True
) -> Table:
    """Split clean text from `offset` on. The delimiter " " is any run of spaces and tabs.

    Spaces around a cell are dropped. In the columns `scores` a number reads as empty: weights and
    row numbers are all different, and so would be slow to keep.
    """
    is_score = np.zeros(max(scores, default=-1) + 1, np.bool_)
    is_score[list(scores)] = True
    fault, line, pool, *arrays = _split(
        text.as_array(data, offset),
        text.line_at(data, offset),
        ord(delimiter),
        _QUOTE if quotes else 0,
        is_score,
    )
    if cause := _FAULTS[fault]:
        raise LineError(line, cause)
    return Table(pool[:-1].tobytes().decode().split("\0"), *arrays)


def field(title: str, rows: Table, cells: Array) -> Field:
    """These cells, one for each edge, as the field that `kinds.decide` takes."""
    occurs = np.zeros(len(rows.texts), np.bool_)
    occurs[cells] = True
    values = [from_text(rows.texts[cell]) for cell in np.flatnonzero(occurs).tolist()]
    return Field(title, values, (np.cumsum(occurs, dtype=np.int32) - 1).take(cells))


@kernel
def _split(
    data: Array, line: int, delimiter: int, quote: int, is_score: Array
) -> tuple[int, int, Array, Array, Array, Array, Array]:
    """Returns a fault and its line, the distinct texts with a NUL after each, and the arrays."""
    most_rows = most_cells = 0
    for i in range(len(data)):
        most_rows += data[i] == _NEWLINE
        most_cells += (data[i] == _NEWLINE) | (data[i] == delimiter) | (data[i] == _TAB)
    cells, quoted = np.empty(most_cells, np.int32), np.empty(most_cells, np.bool_)
    starts, lines = np.zeros(most_rows + 1, np.int32), np.empty(most_rows, np.int32)
    pool, slots = np.zeros(len(data) + 2, np.uint8), np.zeros((256, 3), np.uint64)
    states = np.zeros(1, _STATE)
    state = states[0]
    state.line, state.used, state.distinct = line, 1, 1  # the text "" is there from the start
    fault = _SOUND
    while fault == _SOUND and state.at < len(data):
        if 2 * state.distinct >= len(slots):
            smaller, slots = slots, np.zeros((4 * len(slots), 3), np.uint64)
            _rehash(smaller, slots)
        out = cells, quoted, starts, lines
        fault = _fill(data, delimiter, quote, is_score, states, pool, slots, out)
    rows, count = state.row, starts[state.row]
    kept = pool[: state.used]
    return fault, state.line, kept, cells[:count], quoted[:count], starts[: rows + 1], lines[:rows]


@routine
def _fill(
    data: Array,
    delimiter: int,
    quote: int,
    is_score: Array,
    states: Records,
    pool: Array,
    slots: Array,
    out: tuple[Array, Array, Array, Array],
) -> int:
    """Read cells until the text ends or the hash table `slots` is half full. Returns a fault."""
    cells, quoted, starts, lines = out
    state = states[0]
    i, line, used, distinct = state.at, state.line, state.used, state.distinct
    row, count, filled = state.row, state.count, state.filled
    blank = _SPACE if delimiter == _TAB else _TAB  # what counts as space, besides a space
    also_ends = _TAB if delimiter == _SPACE else _NEWLINE
    while i < len(data) and 2 * distinct < len(slots):
        column = count - starts[row]
        if column == 0:
            lines[row] = line
        i = _after_space(data, i, blank)
        end, key, in_quotes = used, _NO_KEY, byte(data, i) == quote
        if in_quotes:
            i, end, line = _copy_quoted(data, i, pool, used, line)
            if i == len(data):
                state.line = lines[row]
                return _UNCLOSED
            key = _key(pool, used, end)
        else:
            c = byte(data, i)
            while (c != delimiter) & (c != _NEWLINE) & (c != also_ends):
                pool[np.uint64(end)] = c
                i, end, key = i + 1, end + 1, _absorb(key, c)
                c = byte(data, i)
            copied = end
            while byte(pool, end - 1) == _SPACE or byte(pool, end - 1) == blank:
                end -= 1
            if end < copied:
                key = _key(pool, used, end)
        cell, filled = EMPTY, filled | (end > used)
        may_skip = column < len(is_score) and is_score[column]
        if end > used and not (may_skip and _is_number(pool, used, end)):
            cell = _number(key, pool, used, end, slots, distinct)
            if cell == distinct:
                used, distinct = end + 1, distinct + 1
        cells[np.uint64(count)], quoted[np.uint64(count)] = cell, in_quotes
        count += 1

        before, i = i, _after_space(data, i, blank)
        if byte(data, i) == _NEWLINE:
            if filled:
                row += 1
                starts[row] = count
            i, line, count, filled = i + 1, line + 1, starts[row], 0
        elif byte(data, i) == delimiter:
            i += 1
        elif delimiter != _SPACE or i == before:
            state.line = line
            return _AFTER_QUOTE
    state.at, state.line, state.used, state.distinct = i, line, used, distinct
    state.row, state.count, state.filled = row, count, filled
    return _SOUND


@loop
def _after_space(data: Array, i: int, blank: int) -> int:
    while byte(data, i) == _SPACE or byte(data, i) == blank:
        i += 1
    return i


@loop
def _is_number(pool: Array, begin: int, end: int) -> bool:
    """Roughly, but no mark or edge passes, such as "--" or "1--2"."""
    has_digit = False
    for j in range(begin, end):
        c = byte(pool, j)
        if not _IN_NUMBER[c] or (c == _MINUS and j > begin and byte(pool, j - 1) == _MINUS):
            return False
        has_digit |= _DIGITS[c]
    return has_digit


@loop
def _copy_quoted(data: Array, i: int, pool: Array, end: int, line: int) -> tuple[int, int, int]:
    """Copy the cell that opens at i to `pool[end:]`. Returns i, end and line after it."""
    i += 1
    while i < len(data):
        if byte(data, i) == _QUOTE:
            i += 1
            if byte(data, i) != _QUOTE:
                break
        pool[np.uint64(end)] = byte(data, i)
        i, end, line = i + 1, end + 1, line + (byte(data, i) == _NEWLINE)
    return i, end, line


@loop
def _absorb(key: _Key, c: int) -> _Key:
    """Add a byte. No two texts of up to 15 bytes have the same key."""
    low, high = key
    return (
        np.uint64(low << np.uint64(8)) | np.uint64(c),
        np.uint64(high * np.uint64(257) + (low >> np.uint64(56))),
    )


@loop
def _key(pool: Array, begin: int, end: int) -> _Key:
    key = _NO_KEY
    for j in range(begin, end):
        key = _absorb(key, byte(pool, j))
    return key


@loop
def _number(key: _Key, pool: Array, begin: int, end: int, slots: Array, new: int) -> int:
    """The number of the text `pool[begin:end]`, which becomes `new` if it has none yet.

    A slot holds the two words of a key, and (offset in the pool << 32 | number).
    """
    is_long = end - begin > 15
    low, high = key[0], key[1] | _LONG if is_long else key[1]
    pool[np.uint64(end)] = 0
    slot = _home(low, high, slots)
    while slots[slot, 0]:
        if slots[slot, 0] == low and slots[slot, 1] == high:
            found: Any = np.int64(slots[slot, 2])
            if not is_long or _same(pool, found >> 32, begin):
                return found & 0xFFFFFFFF  # type: ignore[no-any-return]
        slot = (slot + 1) & (len(slots) - 1)
    slots[slot, 0], slots[slot, 1], slots[slot, 2] = low, high, begin << 32 | new
    return new


@loop
def _same(pool: Array, a: int, b: int) -> bool:
    while byte(pool, a) != 0 and byte(pool, a) == byte(pool, b):
        a, b = a + 1, b + 1
    return byte(pool, a) == byte(pool, b)


@loop
def _home(low: Any, high: Any, slots: Array) -> int:
    mixed = np.uint64((low + high * _GOLDEN) * _GOLDEN)
    mixed = np.uint64((mixed ^ mixed >> np.uint64(29)) * _GOLDEN)
    return np.int64(mixed >> np.uint64(32)) * len(slots) >> 32  # type: ignore[return-value]


@routine
def _rehash(old: Array, slots: Array) -> None:
    for k in range(len(old)):
        if old[k, 0]:
            slot = _home(old[k, 0], old[k, 1], slots)
            while slots[slot, 0]:
                slot = (slot + 1) & (len(slots) - 1)
            for word in range(3):
                slots[slot, word] = old[k, word]
