import gc
from contextlib import contextmanager
from functools import partial

import pytest
from numba.core.compiler_lock import global_compiler_lock

from pdagbench.harness.execution import timing


class Stopwatch:
    """A call that moves a fake clock: by each of `first` in turn, and then by `usual`."""

    def __init__(self, usual, first=()):
        self.now, self.calls, self.usual, self.first = 0.0, 0, usual, list(first)

    def __call__(self):
        self.calls += 1
        self.now += self.first.pop(0) if self.first else self.usual

    def measure(self, call=None, **options):
        take = partial(timing.sample, clock=lambda: self.now)
        return timing.measure(lambda count: [call or self] * count, take, **options)


def test_a_short_call_is_looped_and_its_cold_start_left_out():
    samples = Stopwatch(1e-6, first=[5e-3]).measure()
    assert [sample.seconds for sample in samples] == pytest.approx([1e-6] * 5)
    assert all(1 <= sample.seconds * sample.loops / timing.SHORTEST_S < 2 for sample in samples)


def test_a_long_call_is_made_only_five_times():
    watch = Stopwatch(2.0)
    assert [sample.seconds for sample in watch.measure()] == [2.0] * 5
    assert watch.calls == 5


def test_the_first_call_of_cold_code_does_not_count():
    samples = Stopwatch(2.0, first=[9.0]).measure(warm=False)
    assert [sample.seconds for sample in samples] == [2.0] * 5


def test_a_call_that_compiles_is_excused_and_does_not_count():
    watch, excused = Stopwatch(2.0, first=[9.0]), []

    def call():
        if watch.calls:
            return watch()
        with global_compiler_lock, global_compiler_lock:
            return watch()

    @contextmanager
    def excuse():
        begin = watch.now
        yield
        excused.append(watch.now - begin)

    assert [sample.seconds for sample in watch.measure(call, excuse=excuse)] == [2.0] * 5
    assert excused == [9.0]


def test_the_collector_is_off_only_during_the_call():
    assert timing.sample([gc.isenabled]).returned is False
    assert gc.isenabled()
