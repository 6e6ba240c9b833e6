"""The fixed words of the benchmark, as they stand in stored runs."""

from enum import StrEnum


class Status(StrEnum):
    """How a cell ended."""

    OK = "ok"
    TIMEOUT = "timeout"
    MEMORY = "memory"
    CRASH = "crash"
    WRONG = "wrong"
    SKIPPED = "skipped"


class TaskName(StrEnum):
    """Each names a file in `tasks/`, and one in `peers/` if other libraries do that task."""

    EXTEND = "extend"
    CLOSURE = "closure"
    ENUMERATE = "enumerate"
    COUNT = "count"
    SAMPLE = "sample"
    REPAIR = "repair"


class Origin(StrEnum):
    """Whose code an algorithm is."""

    BUILT_IN = "builtin"
    PEER = "peer"
    USER = "user"
    PROGRAM = "program"
