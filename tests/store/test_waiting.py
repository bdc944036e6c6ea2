import logging
import subprocess
import sys
from contextlib import contextmanager

import duckdb
from filelock import FileLock

from seedloft.core import locks
from seedloft.store import database

HOLD = "import duckdb, sys; held = duckdb.connect(sys.argv[1]); print(flush=True); sys.stdin.read()"


@contextmanager
def once_told(module, let_go):
    """Lets go only when the wait has been announced, so a silent wait would never end."""
    told, handler = [], logging.Handler()
    handler.emit = lambda record: (told.append(record.getMessage()), let_go())
    logging.getLogger(module.__name__).addHandler(handler)
    try:
        yield told
    finally:
        logging.getLogger(module.__name__).removeHandler(handler)


def test_a_wait_for_the_database_names_its_holder_once(tmp_path, monkeypatch):
    monkeypatch.setattr(database, "QUIET_SECONDS", 0)
    duckdb.connect(path := tmp_path / "collection.duckdb").close()
    command = [sys.executable, "-c", HOLD, path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        with once_told(database, holder.stdin.close) as told, database.connect(path):
            [message] = told
    assert f"(PID {holder.pid}), has {path} open. Waiting" in message


def test_a_wait_for_a_lock_is_announced(tmp_path, monkeypatch):
    monkeypatch.setattr(locks, "QUIET_SECONDS", 0)
    (held := FileLock(path := tmp_path / "loader.lock")).acquire()
    with once_told(locks, held.release) as told, locks.locked(path):
        assert told == [f"Waiting for another Seedloft command, which holds {path}."]
