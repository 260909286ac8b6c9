"""Threads, Ctrl-C, the progress bar and forks."""

import io
import re
import signal
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import python

import driftwing as dw

FOREVER = 10**12


def test_steps_release_the_gil_and_stop_at_ctrl_c() -> None:
    script = f"""
import signal, sys, threading
import driftwing as dw

signal.signal(signal.SIGINT, signal.default_int_handler)
sim, go = dw.Simulation("vicsek"), threading.Event()
threading.Thread(target=lambda: go.wait() and signal.raise_signal(signal.SIGINT)).start()
# From here on, the other thread runs only if this one gives the interpreter up.
sys.setswitchinterval(1000)
try:
    go.set()
    sim.step({FOREVER})
except KeyboardInterrupt:
    sim.step(5)
    steps, interrupted = sim.step_count, sim.hash
    sim.restart()
    sim.step(steps)
    print(sim.hash == interrupted)
"""
    done = python("-c", script)
    assert (done.stdout, done.stderr) == ("True\n", "")


def test_a_long_run_shows_a_bar_in_a_terminal_and_clears_it(monkeypatch: pytest.MonkeyPatch) -> None:
    class Terminal(io.StringIO):
        def isatty(self) -> bool:
            return True

        def flush(self) -> None:
            if self.getvalue().endswith("left"):
                signal.default_int_handler(signal.SIGINT, None)

    sim, terminal = dw.Simulation("vicsek"), Terminal()
    monkeypatch.setattr(sys, "stderr", terminal)
    with pytest.raises(KeyboardInterrupt):
        sim.step(FOREVER)
    *_, bar, blank, rest = terminal.getvalue().split("\r")
    assert re.fullmatch(rf"\[-+\] {sim.step_count:,}/{FOREVER:,} steps, .* left", bar)
    assert (blank, rest) == (" " * len(bar), "")


def test_threads_that_share_a_simulation_take_turns() -> None:
    sim = dw.Simulation("vicsek")
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(sim.step, [5] * 8))
    shared = sim.hash
    sim.restart()
    sim.step(40)
    assert sim.hash == shared


def test_a_forked_child_gets_an_error_and_ends() -> None:
    script = """
import multiprocessing, os, sys
import driftwing as dw

def step(sim):
    sim.step()

def start():
    return dw.Simulation("vicsek").step_count

fork = multiprocessing.get_context("fork")
with fork.Pool(1) as pool:
    print("before", pool.apply(start), flush=True)

sim = dw.Simulation("vicsek")
with fork.Pool(1) as pool:
    for call in (lambda: pool.apply(step, [sim]), lambda: pool.apply(start), lambda: pool.apply(dw.adapters)):
        try:
            call()
        except dw.DeviceError as error:
            print(error, flush=True)

if os.fork() == 0:
    try:
        sim.positions
    except dw.DeviceError as error:
        print(error)
    del sim
    sys.exit(7)
status = os.waitstatus_to_exitcode(os.wait()[1])
sim.step(3)
print("after", status, sim.step_count)
"""
    before, *errors, after = python("-c", script).stdout.splitlines()
    assert (before, after) == ("before 0", "after 7 3")
    assert len(errors) == 4 and all("forked" in error and '"spawn"' in error for error in errors)


def test_numpy_is_the_only_package_that_a_simulation_needs() -> None:
    script = """
import sys
sys.modules.update(pandas=None, dask=None, distributed=None, locket=None)
import driftwing as dw
dw.Simulation("vicsek").step()
dw.sweep("vicsek", steps=1)
"""
    assert python("-c", script, check=False).stderr.endswith('needs pandas: pip install "driftwing[pandas]"\n')
