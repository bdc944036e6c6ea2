import asyncio
import signal
import subprocess
import sys
import threading

import pytest

from seedloft.core.processes import on_exit_of
from seedloft.flows.signals import interrupted_once_by, stop_signals


def test_only_the_first_signal_interrupts():
    before = signal.getsignal(signal.SIGTERM)
    with interrupted_once_by(stop_signals()):
        with pytest.raises(KeyboardInterrupt):
            signal.raise_signal(signal.SIGTERM)
        signal.raise_signal(signal.SIGINT)
    assert signal.getsignal(signal.SIGTERM) == before


def test_windows_has_no_hangup_to_stop_on(monkeypatch):
    with monkeypatch.context() as windows:
        windows.setattr("sys.platform", "win32")
        windows.delattr(signal, "SIGHUP", raising=False)
        numbers = stop_signals()
    assert numbers == [signal.SIGINT, signal.SIGTERM]


def test_sigterm_cancels_a_coroutine_at_its_next_wait_as_ctrl_c_does():
    steps = []

    async def work():
        signal.raise_signal(signal.SIGTERM)
        steps.append("up to the wait")
        await asyncio.sleep(60)

    with pytest.raises(KeyboardInterrupt), interrupted_once_by([signal.SIGTERM]):
        asyncio.run(work())
    assert steps == ["up to the wait"]


def test_the_end_of_a_process_is_noticed_before_it_is_reaped():
    ended = threading.Event()
    with subprocess.Popen([sys.executable, "-S", "-c", "input()"], stdin=subprocess.PIPE) as process:
        on_exit_of(process.pid, ended.set)
        assert not ended.is_set()
        process.kill()
        assert ended.wait(60)
