"""Real processes and real signals."""

import os
import resource
import signal
import sys
import time
from dataclasses import replace

import psutil
import pytest

from pdagbench.datasets import store
from pdagbench.datasets.manifest import write_manifest
from pdagbench.harness.execution import machine

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits")


def wait_for(condition):
    for _ in range(12_000):
        if condition():
            return
        time.sleep(0.01)
    pytest.fail("it never happened")


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def pausing(lab):
    """An algorithm that hangs on `g1`, with a child process, until the file `go` exists."""
    return lab.algorithm(
        f"""
        if n == 4 and not os.path.exists({str(lab.folder / "go")!r}):
            child = subprocess.Popen(["sleep", "300"])
            open({str(lab.folder / "hung")!r}, "w").close()
            ctypes.PyDLL(None).sleep(300)  # holds the GIL
        """
    )


@linux_only
def test_each_fault_has_its_status_and_the_run_goes_on(lab):
    lab.paths(7)
    mine = lab.algorithm(
        """
        if n == 3:
            signal.signal(signal.SIGTERM, signal.SIG_IGN)
            while True: pass
        if n == 4: ctypes.string_at(0)
        if n == 5: bytearray(5 << 30)
        if n == 6: return g
        if n == 7: raise SystemExit("=giving\\nup")
        if n == 8: os._exit(3)
        """
    )
    result = lab.bench(mine, "--algorithm=dt", "--timeout=0.5", "--memory=4G")
    assert result.exit_code == 1
    assert [(row.status, row.detail) for row in lab.rows if row.algorithm == "mine.py:f"] == [
        ("timeout", "no answer within 0.5 s"),
        ("crash", "SIGSEGV (Segmentation fault)"),
        ("memory", "MemoryError (mine.py:11)"),
        ("wrong", "the edge 1 - 2 is still undirected"),
        ("crash", "SystemExit: =giving up (mine.py:13)"),
        ("crash", "exit with code 3"),
        ("ok", ""),
    ]
    assert [row.status for row in lab.rows if row.algorithm == "dt"] == ["ok"] * 7
    assert not psutil.Process().children()


@pytest.mark.parametrize(("sent", "code"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_a_stopped_command_leaves_no_process_and_resumes(lab, sent, code):
    lab.paths(3)
    mine = pausing(lab)
    command = lab.start(mine)
    wait_for(lambda: (lab.folder / "hung").exists() and lab.rows)
    before, family = lab.rows, psutil.Process(command.pid).children(recursive=True)
    assert len(family) == 3

    second = lab.bench("--algorithm=dt")
    assert second.exit_code == 2
    assert "another command" in second.stderr

    os.killpg(command.pid, sent)
    assert command.wait() == code
    wait_for(lambda: all(map(is_gone, family)))
    (lab.folder / "go").touch()
    assert lab.bench(mine).exit_code == 0
    assert lab.rows[:1] == before
    assert [(row.instance, row.status) for row in lab.rows] == [(f"g{i}", "ok") for i in range(3)]


@linux_only
def test_a_row_that_a_full_disk_breaks_off_is_measured_again(lab):
    lab.paths(3)
    go, results = lab.folder / "go", lab.out / "results.csv"
    mine = lab.algorithm(f"while n == 4 and not os.path.exists({str(go)!r}): time.sleep(0.01)")
    command = lab.start(mine)
    wait_for(lambda: (lab.out / "run.json").exists() and lab.rows)
    whole = results.read_bytes()
    resource.prlimit(command.pid, resource.RLIMIT_FSIZE, (len(whole) + 30,) * 2)
    go.touch()
    assert b"results.csv" in command.communicate()[1]
    assert (command.returncode, results.stat().st_size) == (3, len(whole) + 30)
    assert lab.bench(mine).exit_code == 0
    assert results.read_bytes().startswith(whole)
    assert [row.instance for row in lab.rows] == ["g0", "g1", "g2"]


def test_a_timeout_ends_a_series_even_after_resuming(lab):
    lab.paths(4)
    instances = store.scan(lab.data)
    in_series = [replace(instance, series="s") for instance in instances[2::-1]]
    write_manifest([*in_series, instances[3]], lab.data / "manifest.csv")
    options = lab.algorithm("if n == 3: time.sleep(60)"), "--timeout=0.3"
    assert lab.bench(*options, "--only=g[01]").exit_code == 0
    assert lab.bench(*options).exit_code == 0
    assert sorted((row.instance, row.status, row.detail) for row in lab.rows) == [
        ("g0", "timeout", "no answer within 0.3 s"),
        ("g1", "skipped", "timed out on g0"),
        ("g2", "skipped", "timed out on g0"),
        ("g3", "ok", ""),
    ]


def test_code_that_is_edited_during_a_run_stops_it(lab):
    lab.paths(2)
    result = lab.bench(lab.algorithm("open(__file__, 'a').write('\\nEDITED = 1'); os._exit(1)"))
    assert result.exit_code == 2
    assert "changed during the run" in result.stderr
    assert [row.instance for row in lab.rows] == ["g0"]


@linux_only
@pytest.mark.skipif(len(machine.cores()) < 2, reason="needs two cores")
def test_jobs_share_the_memory_and_get_a_core_each(lab):
    lab.paths(2)
    mine = lab.algorithm(
        "raise ValueError(os.sched_getaffinity(0), resource.getrlimit(resource.RLIMIT_AS)[0])",
        top="import resource",
    )
    assert lab.bench(mine, "--jobs=2", "--memory=4G").exit_code == 0
    share = min(4 << 30, machine.cgroup_limits()["cgroup_memory_bytes"] or 4 << 30) // 2
    assert {row.detail.partition(" (mine")[0] for row in lab.rows} == {
        f"ValueError: ({{{core}}}, {share})" for core in machine.cores()[:2]
    }
    assert "; 0 measured now" in lab.bench(mine, "--memory=4G").stdout


@linux_only
def test_too_little_memory_to_start_is_an_error_and_no_result(lab):
    lab.paths(1)
    result = lab.bench("--algorithm=dt", "--memory=20M")
    assert (result.exit_code, lab.rows) == (2, [])
    assert "raise --memory" in result.stderr


def test_a_fault_of_the_machine_is_no_result(lab):
    lab.paths(3)
    killed = str(lab.folder / "killed")
    mine = lab.algorithm(
        f"""
        if n == 4 and not os.path.exists({killed!r}):
            open({killed!r}, "w").close()
            os.kill(os.getpid(), signal.SIGKILL)
        if n == 5: raise OSError(errno.ENOSPC, "No space left on device")
        """,
        top="import errno",
    )
    result = lab.bench(mine)
    assert result.exit_code == 3
    assert "No space left" in result.stderr and "trying mine.py:f on g1 again" in result.stderr
    assert [(row.instance, row.status) for row in lab.rows] == [("g0", "ok"), ("g1", "ok")]


def test_a_function_that_forks_gets_each_row_once(lab):
    lab.paths(3)
    mine = lab.algorithm(
        """
        if child := os.fork():
            assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == {3: 0, 4: 7, 5: 1}[n]
        elif n == 4: raise SystemExit(7)
        elif n == 5: raise ValueError
        """,
        top="pb.extend(pb.PDAG.from_arrays(2, edges=[(0, 1)]))",
    )
    assert lab.bench(mine).exit_code == 0
    lines = (lab.out / "results.csv").read_text().splitlines()[1:]
    assert [line.split(",")[::2][:2] for line in lines] == [[f"g{i}", "ok"] for i in range(3)]
