import gc
from contextlib import contextmanager

import pytest
from numba.core.compiler_lock import global_compiler_lock

from pdagbench.harness.execution import timing
from pdagbench.harness.execution.usage import Usage


class Stopwatch:
    """A call that moves a fake clock: by each of `first` in turn, and then by `usual`.

    Each call also waits for a processor, for as long as `waits(its number)` says.
    """

    def __init__(self, usual, first=(), waits=lambda number: 0.0):
        self.cpu, self.queued, self.calls = 0.0, 0.0, 0
        self.usual, self.first, self.waits = usual, list(first), waits

    def __call__(self):
        self.calls += 1
        self.cpu += self.first.pop(0) if self.first else self.usual
        self.queued += self.waits(self.calls)

    def take(self, loops):
        return timing.sample(
            [self] * loops, lambda: self.cpu + self.queued, lambda: Usage(self.cpu, self.queued)
        )

    def measure(self, **options):
        return timing.measure(self.take, self.take(1), **options)


def test_a_short_call_is_looped_and_its_cold_start_left_out():
    samples = Stopwatch(1e-6, first=[5e-3]).measure()
    assert [sample.seconds for sample in samples] == pytest.approx([1e-6] * 5)
    assert all(1 <= sample.seconds * sample.loops / timing.SHORTEST_S < 2 for sample in samples)


def test_a_long_call_is_made_only_five_times():
    watch = Stopwatch(2.0)
    assert [sample.seconds for sample in watch.measure()] == [2.0] * 5
    assert watch.calls == 5


def test_a_first_call_can_be_left_out():
    samples = Stopwatch(2.0, first=[9.0]).measure(counts=False)
    assert [sample.seconds for sample in samples] == [2.0] * 5


def test_a_long_call_that_loses_the_processor_is_corrected_and_marked():
    watch = Stopwatch(2.0, waits=lambda number: 3.0)
    assert {(s.seconds, s.cpu_s, s.disturbed) for s in watch.measure()} == {(2.0, 2.0, True)}
    assert watch.calls == 5


def test_a_short_call_that_loses_the_processor_is_made_again():
    assert not any(s.disturbed for s in Stopwatch(2e-3, waits=lambda n: n % 2).measure())
    assert all(s.disturbed for s in Stopwatch(2e-3, waits=lambda n: 1).measure())


@pytest.mark.parametrize(
    ("after", "lost"),
    [
        (Usage(0.4, 0.0, 1), 0.0),  # it slept, which is its own time
        (Usage(0.4, 0.1, 1), 0.1),
        (Usage(0.4, 0.0, 0), 0.6),  # it never slept, so the host took its virtual CPU
        (Usage(1.9, 0.5, 1), 0.0),  # its own threads kept it waiting
    ],
)
def test_what_counts_as_lost_of_a_second(after, lost):
    assert after.since(Usage(0.0, 0.0, 0)).lost(1.0) == pytest.approx(lost)


def test_compiling_is_noticed_and_excused_once():
    excused = []

    @contextmanager
    def excuse():
        yield
        excused.append(True)

    with timing.compilations(excuse) as compiled:
        assert not compiled
        with global_compiler_lock, global_compiler_lock:
            assert compiled and not excused
    assert excused == [True]


def test_the_collector_is_off_only_during_the_call():
    assert timing.sample([gc.isenabled]).returned is False
    assert gc.isenabled()
