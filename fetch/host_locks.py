"""Lock files in the collection's folder, by which workers and runs share each host's and platform's pace."""

import asyncio
import hashlib
import json
import os
import random
import socket
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Collection, Iterator
from contextlib import AsyncExitStack, ExitStack, asynccontextmanager, contextmanager, suppress
from dataclasses import astuple
from functools import lru_cache
from pathlib import Path
from uuid import uuid4

from filelock import lock_descriptor, unlock_descriptor

from .hosting import Pace

_FOLDER = "turns"
_NOTE_BYTES = 1024
_SECONDS_BETWEEN_TRIES = 0.05
_MOST_SKEW = 5  # seconds. A note from further ahead was written before the clock was set back
_SECONDS_KEPT = 600  # longer than any pause


class HostLocks:
    """Each host has a file, locked during a request, that names the last worker and when it finished."""

    def __init__(self, scratch: Path) -> None:
        self._folder, self._name, self._machine = scratch / _FOLDER, uuid4().hex, socket.gethostname()

    @asynccontextmanager
    async def hold(self, host: str, pause: float) -> AsyncIterator[None]:
        """Lock a host for one request. If another worker used it last, first wait out its `pause`."""
        if not pause:
            yield
            return
        file = _open(self._folder, host)
        try:
            while not lock_descriptor(file, blocking=False):
                await asyncio.sleep(random.uniform(0.1, 1) * min(pause, _SECONDS_BETWEEN_TRIES))
            if wait := self._remaining(pause, os.read(file, _NOTE_BYTES).decode(errors="replace")):
                await asyncio.sleep(wait)
            _write(file, "asking")  # if this worker dies, the next finds this and waits a whole pause
            yield
            _write(file, f"{self._name} {self._machine} {time.time()}")
            unlock_descriptor(file)
        finally:
            os.close(file)

    def _remaining(self, pause: float, note: str) -> float:
        if not note or note.startswith(self._name):
            return 0
        with suppress(ValueError):
            _, machine, finished_at = note.split()
            if machine == self._machine:  # another machine's clock may differ
                return min(pause, max(0, pause - (time.time() - float(finished_at))))
        return pause


class PlatformPacer:
    """Each platform has a file with its `Pace`, locked only for the moment that it is read or changed.

    Requests start `gap` apart and may overlap, so that a slow or dead host holds up no other.
    """

    def __init__(self, scratch: Path, gap: float) -> None:
        self._folder, self.gap = scratch / _FOLDER, gap
        self._queues: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    def has_pace(self, platforms: Collection[str]) -> bool:
        """With no delay, a platform has a pace only after a 429."""
        return self.gap > 0 or any(_exists(self._folder, f"platform {name}") for name in platforms)

    @asynccontextmanager
    async def next_in_line(self, host: str, platforms: Collection[str]) -> AsyncIterator[None]:
        """Queue until a request is due, so that waiting requests hold no connection and no file."""
        async with AsyncExitStack() as line:
            for platform in sorted(platforms):
                await line.enter_async_context(self._queues[platform])
            await self._when_due(host, platforms, is_starting=False)
            yield

    async def start(self, host: str, platforms: Collection[str]) -> float:
        """Record that a request starts and return 0, or return the seconds until a closed platform opens."""
        return await self._when_due(host, platforms, is_starting=True) if self.has_pace(platforms) else 0

    def change(self, platforms: Collection[str], changed: Callable[[Pace], Pace]) -> None:
        with self._paces(platforms, create=True) as paces:
            for file, pace in paces.items():
                _write(file, json.dumps(astuple(changed(pace))))

    async def _when_due(self, host: str, platforms: Collection[str], *, is_starting: bool) -> float:
        while True:
            with self._paces(platforms, create=is_starting and self.gap > 0) as paces:
                now = time.time()
                if (closed := max((pace.closed_until - now for pace in paces.values()), default=0)) > 0:
                    return closed
                if (wait := max((pace.wait(host, self.gap, now) for pace in paces.values()), default=0)) <= 0:
                    for file, pace in paces.items() if is_starting else ():
                        _write(file, json.dumps(astuple(pace.after_start(host, now))))
                    return 0
            await asyncio.sleep(wait + random.uniform(0, self.gap / 10))  # so that no worker always wins

    @contextmanager
    def _paces(self, platforms: Collection[str], *, create: bool) -> Iterator[dict[int, Pace]]:
        with ExitStack() as held:
            paces = {}
            for name in (f"platform {platform}" for platform in sorted(platforms)):
                if create or _exists(self._folder, name):
                    held.callback(os.close, file := _open(self._folder, name))
                    lock_descriptor(file)
                    held.callback(unlock_descriptor, file)
                    paces[file] = _read_pace(file)
            yield paces


def _read_pace(file: int) -> Pace:
    try:
        pace = Pace(*json.loads(os.read(file, _NOTE_BYTES)))
    except (TypeError, ValueError):
        return Pace()
    return pace if pace.started < time.time() + _MOST_SKEW else Pace()


@lru_cache(maxsize=4096)  # each request needs several
def _path(folder: Path, name: str) -> str:
    return str(folder / hashlib.sha256(name.encode()).hexdigest()[:24])


def _exists(folder: Path, name: str) -> bool:
    return os.access(_path(folder, name), os.F_OK)  # Path.exists is far slower for a missing file


def _open(folder: Path, name: str) -> int:
    path = _path(folder, name)
    with suppress(FileNotFoundError):
        return os.open(path, os.O_RDWR)
    folder.mkdir(exist_ok=True)
    return os.open(path, os.O_RDWR | os.O_CREAT, 0o666)


def remove_stale_locks(scratch: Path) -> None:
    """Delete the lock files that have not been used lately. No worker may be fetching."""
    for note in (scratch / _FOLDER).glob("*"):
        if time.time() - note.stat().st_mtime > _SECONDS_KEPT:
            note.unlink()


def _write(file: int, note: str) -> None:
    os.lseek(file, 0, os.SEEK_SET)
    os.write(file, note.encode().ljust(_NOTE_BYTES))
