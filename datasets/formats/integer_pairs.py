"""A short cut for the usual large arc list: two columns of small whole numbers and nothing else.

Such a number is its own index, so no text is hashed or kept.
"""

import numpy as np

from pdagbench.algorithms.compiled import kernel
from pdagbench.algorithms.graph.layout import Array
from pdagbench.datasets.formats.text import byte, number_at

_NEWLINE, _ZERO = b"\n0"


@kernel
def scan(data: Array, delimiter: int) -> tuple[bool, Array, Array]:
    """Whether the text is that plain; the numbers as they first appear; and the arcs' flat ends."""
    size = len(data) // 2 + 2
    rank = np.zeros(size, np.uint32)  # a number's position plus one, or 0 if it is new
    numbers, ends = np.empty(size, np.uint32), np.empty(size, np.uint32)
    i = n = count = 0
    while i < len(data):
        for column in range(2):
            number, after = number_at(data, i)
            if after == i and column == 1 and byte(data, i) == _NEWLINE and delimiter != ord(" "):
                i, count = i + 1, count - 1  # an isolated vertex
                break
            padded = byte(data, i) == _ZERO and after > i + 1
            ended = byte(data, after) == (_NEWLINE if column else delimiter)
            if after == i or padded or not ended or number >= size:
                return False, numbers, ends
            if not rank[number]:
                numbers[n], rank[number] = number, n + 1
                n += 1
            ends[count] = rank[number] - 1
            if column and ends[count] == ends[count - 1]:
                return False, numbers, ends
            i, count = after + 1, count + 1
    return True, numbers[:n], ends[:count]
