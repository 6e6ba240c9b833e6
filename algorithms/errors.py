"""The ways in which a call can fail. This module imports nothing, so that all others may."""


class PdagbenchError(Exception):
    """The base of all errors that pdagbench raises on purpose."""


class InputError(PdagbenchError, ValueError):
    """An argument, an option or a file cannot be used. A command exits 2."""


class GraphError(InputError):
    """A graph, or a request about one, is malformed, too large, or outside an algorithm's class."""


class NegativeAnswerError(PdagbenchError, ValueError):
    """The question is sound, and the answer is no. A command exits 1."""


class InvalidExtensionError(NegativeAnswerError):
    """A claimed extension is none. The message names the fault."""


class MachineError(PdagbenchError):
    """The machine or pdagbench itself has failed, not the input. A command exits 3."""
