"""What the text formats share: clean lines, and errors that know their line."""

import codecs
import io
from itertools import islice

import numpy as np

from pdagbench.algorithms.compiled import loop
from pdagbench.algorithms.graph.draft import LineError
from pdagbench.algorithms.graph.layout import Array

_HEAD_LINES = 100
HEAD_BYTES = 1 << 14
_SHOWN = 60
_ZERO, _NINE = b"09"


def clean(data: bytes) -> bytes:
    """Valid UTF-8 with no byte-order mark or NUL, in which every line ends in a line feed."""
    data = data.removeprefix(codecs.BOM_UTF8)
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    try:
        if not data.isascii():
            data.decode()
        fault = data.find(b"\0")
    except UnicodeDecodeError as error:
        fault = error.start
    if fault >= 0:
        raise LineError(line_at(data, fault), "this is not UTF-8 text; save the file as UTF-8")
    return data if data.endswith(b"\n") else data + b"\n"


def head(data: bytes, offset: int = 0) -> list[bytes]:
    """The first whole lines from `offset` on. A header is looked for among them."""
    end = data.rfind(b"\n", offset, offset + HEAD_BYTES) + 1
    return list(islice(io.BytesIO(data[offset:end]), _HEAD_LINES))


def last_line(data: bytes) -> str:
    """The end of the last line that has a cell."""
    tail = data[-(1 << 20) :].rstrip(b' \t\n,;|"')
    return tail[tail.rfind(b"\n") + 1 :].decode(errors="replace")


def line_at(data: bytes, offset: int) -> int:
    return data.count(b"\n", 0, offset) + 1


def shown(text: str) -> str:
    """The user's text, short and on one line."""
    return repr(text if len(text) <= _SHOWN else text[:_SHOWN] + "...")


def as_array(data: bytes, offset: int = 0) -> Array:
    return np.frombuffer(data, np.uint8)[offset:]


@loop
def byte(data: Array, i: int) -> int:
    """`data[i]`, without the test for a negative index."""
    return data[np.uint64(i)]  # type: ignore[no-any-return]


@loop
def number_at(data: Array, i: int) -> tuple[int, int]:
    """The digits at i as a number, capped so that it cannot overflow, and where they end."""
    value = 0
    while _ZERO <= byte(data, i) <= _NINE:
        value = min(10 * value + (byte(data, i) - _ZERO), 1 << 40)
        i += 1
    return value, i
