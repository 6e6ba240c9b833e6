"""Counts, shares and repairs as text."""

from collections.abc import Iterable, Iterator, Mapping
from decimal import MAX_EMAX, MAX_PREC, Context, Decimal
from functools import cache
from typing import TYPE_CHECKING

from pdagbench.algorithms.graph.names import Pair
from pdagbench.algorithms.graph.pdag import PDAG
from pdagbench.datasets.cells import as_text, csv_text

if TYPE_CHECKING:
    from pdagbench.algorithms.repair.calls import Repair

_SHOWN_FAULTS = 100
_SHORT_BITS = 4096


def digits(number: int) -> str:
    """A count of any length. `str` refuses a long one, and would take quadratic time."""
    exact = Context(prec=MAX_PREC, Emax=MAX_EMAX)
    power_of_two = cache(lambda bits: exact.power(2, bits))

    def converted(part: int, bits: int) -> Decimal:
        if bits <= _SHORT_BITS:
            return Decimal(part)
        low = bits // 2
        above, below = converted(part >> low, bits - low), converted(part & (1 << low) - 1, low)
        return exact.fma(above, power_of_two(low), below)

    return f"{converted(number, number.bit_length()):f}"


def shares_table(graph: PDAG, narrowed: PDAG, shares: Mapping[Pair, float]) -> str:
    """A row for each undirected edge of `graph`, which `narrowed` may have directed."""
    shares = dict.fromkeys(narrowed.arcs, 1.0) | dict(shares)
    rows = ([*_cells(edge), shares.get(edge, 0.0)] for edge in graph.edges)
    return csv_text([("from", "to", "share"), *rows])


def changes_table(repair: "Repair") -> str:
    """A row for each fault. A reversed arc is given as the input has it."""
    rows = [["reversed arc", *_cells(arc), ""] for arc in repair.reversed_arcs]
    rows += [["new v-structure", *_cells(triple)] for triple in repair.new_v_structures]
    return csv_text([("fault", "from", "to", "also_from"), *rows])


def changes_in_words(repair: "Repair") -> Iterator[str]:
    """A line for each fault, if they are few, and a last one with their number."""
    if repair.faults > _SHOWN_FAULTS:
        yield "too many changes to show; --changes FILE lists them"
    else:
        yield from (f"reversed {u} -> {v} to {v} -> {u}" for u, v in repair.reversed_arcs)
        yield from (f"new v-structure {u} -> {v} <- {w}" for u, v, w in repair.new_v_structures)
    yield verdict(repair)


def verdict(repair: "Repair") -> str:
    if not repair.faults:
        return "no faults: the DAG is a consistent extension"
    faults = f"{repair.faults:,} fault{'s' * (repair.faults > 1)}"
    if repair.optimal:
        return f"{faults}, the fewest possible"
    return f"{faults}, not proven the fewest; no DAG has fewer than {repair.lower_bound:,}"


def _cells(names: Iterable[object]) -> list[object]:
    return [name if isinstance(name, int) else as_text(str(name)) for name in names]
