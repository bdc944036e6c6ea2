"""Short visits to the database.

DuckDB locks out other processes while a file is open, so the file is attached for each visit and detached
after it. The process keeps one DuckDB instance for all visits, and starts another only while that is in use.
"""

from __future__ import annotations

import glob
import logging
import os
import random
import re
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import duckdb
import orjson

from ..core.errors import NO_ROOM, DamagedFile, StorageError, no_room
from ..core.folder import Folder
from ..core.locks import QUIET_SECONDS, locked
from ..core.processes import release_freed_memory
from ..core.scratch import scratch_folder

Connection = duckdb.DuckDBPyConnection
Row = dict[str, Any]

PATIENCE_SECONDS = 120
STORAGE_VERSION = "v1.0.0"  # so that older DuckDB clients open the file too
SMALL_GROUPS = "ROW_GROUP_SIZE 4096"
TEXTS = "(SELECT unnest(from_json({}, '[\"VARCHAR\"]')))"  # the rows of a `json_list` parameter
_CONFIG: dict[str, Any] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "enable_external_file_cache": False,  # it would keep erased posts in memory
    "storage_compatibility_version": STORAGE_VERSION,
}
# Only closing an instance gives its memory back to the system, so one that has done much work is not reused.
_LIGHT_CPU_SECONDS = 0.25
_LARGE_FILE_BYTES = 100_000_000  # even a quick write to such a file may take much memory
_LONG_VISIT_SECONDS = 2  # after this long, a visit lets others use the file between its queries
_LONGEST_RETRY_SECONDS = 0.2  # how long a process that waits for the file may sleep before it tries again
_LARGE_RESULT_BYTES = 1024 * 1024
_SMALLEST_BUFFER = 1024 * 1024
_LOCKED = re.compile(r"\block\b|another process|already open")  # DuckDB has no exception type for a lock
_HOLDER = re.compile(r"(?:held|already open) in\s+([^\n]{1,300}?\(PID \d+\))")
_OF_STORAGE = (
    duckdb.IOException,
    duckdb.TransactionException,
    duckdb.FatalException,
    duckdb.SerializationException,
)
_CORRUPT = ("corrupt", "checksum", "not a valid duckdb", "serializ", "could not read enough", "replaying wal")

_log = logging.getLogger(__name__)
_idle: list[Connection] = []  # the instance that the next visit reuses; starting one costs three attachments
_file_locks: dict[str, threading.Lock] = {}
_visits: dict[tuple[int, str], _Visit] = {}  # by thread and file


class _Visit:
    """One thread's use of one file, which is attached when it is first needed."""

    def __init__(self, path: Path, file_lock: threading.Lock) -> None:
        self.path, self.will_write = path, False
        self._file_lock = file_lock
        self._instance: Connection | None = None
        self._writable, self._connections = False, 0
        self._cpu_at_attach = self._attached_at = self._stay_away_until = 0.0

    @contextmanager
    def connection(self, write: bool) -> Iterator[Connection]:
        if write and not self._writable:
            self.detach()
        if self._instance is None:
            time.sleep(max(0, self._stay_away_until - time.monotonic()))
            self._writable = write or self.will_write
            self._instance = _attach_when_free(self.path, self._writable, self._file_lock)
            self._cpu_at_attach, self._attached_at = time.process_time(), time.monotonic()
        # Closing a cursor rolls back its transaction and drops its temporary tables.
        with self._instance.cursor() as connection:
            try:
                self._connections += 1
                connection.execute("USE collection; SET enable_progress_bar = false")
                yield connection
            finally:
                self._connections -= 1
        if time.monotonic() - self._attached_at > _LONG_VISIT_SECONDS:
            self.free_if_unused()
            # Attaching again at once would give a waiting process no chance.
            self._stay_away_until = time.monotonic() + 1.5 * _LONGEST_RETRY_SECONDS

    def free_if_unused(self) -> None:
        if not self._connections:
            self.detach(reuse=False)

    def _was_light(self) -> bool:
        if self._writable and self.path.is_file() and self.path.stat().st_size > _LARGE_FILE_BYTES:
            return False
        return time.process_time() - self._cpu_at_attach < _LIGHT_CPU_SECONDS

    def detach(self, *, reuse: bool = True) -> None:
        if self._connections:
            raise RuntimeError(f"Close the open connection to {self.path} first, or open it with write=True.")
        instance, self._instance = self._instance, None
        if instance is None:
            return
        try:
            if reuse and not _idle and self._was_light():
                # The SET fails once rows have spilled to disk. Only closing the instance removes its files.
                with suppress(duckdb.Error):
                    instance.execute("DETACH collection; SET temp_directory = ''")
                    _idle.append(instance)
                    instance = None
        finally:
            if instance is not None:
                instance.close()
                release_freed_memory()
            self._file_lock.release()


@contextmanager
def _restoring_ctrl_c() -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        if str(error) == "Query interrupted":  # DuckDB has no exception type for Ctrl-C
            raise KeyboardInterrupt from None
        raise


@contextmanager
def _visiting(path: Path) -> Iterator[_Visit]:
    file = os.path.realpath(path)
    if (key := (threading.get_ident(), file)) in _visits:
        with _restoring_ctrl_c():
            yield _visits[key]
        return
    current, succeeded = _Visit(path, _file_locks.setdefault(file, threading.Lock())), False
    with _restoring_ctrl_c():
        try:
            _visits[key] = current
            yield current
            succeeded = True
        finally:
            _visits.pop(key, None)
            current.detach(reuse=succeeded)  # an error may have left the instance unusable


@contextmanager
def visit(folder: Folder, write: bool = False) -> Iterator[None]:
    """Let this thread's queries and transactions share one attachment. Visits can be nested.

    Other threads and processes wait meanwhile, so do not fetch, compute at length or wait for them in it.
    They get a turn after a large `stream` and between the queries of a long visit, so it is no transaction.
    A write works in any visit; `write` only saves attaching the file a second time for it.
    """
    with _visiting(folder.database) as current:
        current.will_write |= write
        yield


@contextmanager
def connect(path: Path, *, write: bool = False) -> Iterator[Connection]:
    try:
        with _visiting(path) as current, current.connection(write) as connection:
            yield connection
    except duckdb.Error as error:
        if isinstance(error, _OF_STORAGE) or str(error).startswith("Corrupt database"):
            raise _explained(path, error) from error
        raise


@contextmanager
def connect_alone(path: Path, *, write: bool = False) -> Iterator[Connection]:
    """On an instance that is closed afterwards, for SQL that replaces the file or may change settings."""
    with _visiting(path) as current:
        current.detach()
        will_write, current.will_write = current.will_write, False
        try:
            with connect(path, write=write) as connection:
                yield connection
        finally:
            current.will_write = will_write
            current.detach(reuse=False)


@contextmanager
def staging_lock(folder: Folder, name: str) -> Iterator[None]:
    """Take a lock in staging/. Its holder may be waiting for the database, so a visit detaches first."""
    with _visiting(folder.database) as current:
        current.detach()
    with locked(folder.staging / f"{name}.lock"):
        yield


@contextmanager
def transaction(folder: Folder) -> Iterator[Connection]:
    with connect(folder.database, write=True) as connection:
        connection.begin()
        yield connection
        connection.commit()


def _attach_when_free(path: Path, write: bool, file_lock: threading.Lock) -> Connection:
    """Returns with `file_lock` held.

    Threads take turns even to read: on POSIX, closing a file drops every lock that the process has on it.
    """
    began, has_spoken = time.monotonic(), False
    while True:
        holder = "Another thread of this program"
        if file_lock.acquire(timeout=0.2):
            try:
                if _is_open_here(path):
                    raise duckdb.ResourceInUseException
                return _attach(path, write)
            except BaseException as error:
                file_lock.release()
                if not isinstance(error, duckdb.Error):
                    raise
                holder = _holder(path, error)
            time.sleep(random.uniform(0.02, _LONGEST_RETRY_SECONDS))
        waited = time.monotonic() - began
        if waited > PATIENCE_SECONDS:
            raise StorageError(f"{holder} keeps {path} open. Close it and try again.")
        if waited > QUIET_SECONDS and not has_spoken:
            _log.warning("%s has %s open. Waiting up to %d seconds for it.", holder, path, PATIENCE_SECONDS)
            has_spoken = True


def _attach(path: Path, write: bool) -> Connection:
    """Writers use small row groups, since one of the usual size holds a gigabyte of posts.

    Detaching writes a table's last group again, and merges any that are smaller than this writer's size.
    """
    try:
        instance = _idle.pop()
    except IndexError:
        instance = duckdb.connect(config=_CONFIG)
    try:
        instance.execute(
            f"""SET GLOBAL TimeZone = 'UTC'; SET temp_directory = {quoted(f"{path}.tmp")};
                ATTACH {quoted(path)} AS collection ({SMALL_GROUPS if write else "READ_ONLY"})"""
        )
        if write and path.is_file() and not (mode := path.stat().st_mode & 0o777) & 0o004:
            Path(f"{path}.wal").touch(mode)  # or DuckDB would make the log open to others
        return instance
    except BaseException:
        instance.close()
        raise


def _is_open_here(path: Path) -> bool:
    """DuckDB would read beside a user's own read-only connection, and detaching would drop its POSIX lock."""
    with suppress(OSError):
        file = path.stat()
        for descriptor in Path("/dev/fd").iterdir():
            with suppress(OSError):
                if os.path.samestat(os.fstat(int(descriptor.name)), file):
                    return True
    return False


def _holder(path: Path, error: duckdb.Error) -> str:
    """Who keeps the file open. Raises if that is not why it could not be attached."""
    if isinstance(error, duckdb.ResourceInUseException):
        return "Another connection of this program"
    cause = str(error).replace(str(path), "")
    if not (isinstance(error, duckdb.IOException) and _LOCKED.search(cause)):
        raise _explained(path, error) from None
    return f"Another program, {found[1]}," if (found := _HOLDER.search(cause)) else "Another program"


def _close_idle() -> None:
    with suppress(IndexError):
        while True:
            _idle.pop().close()


if hasattr(os, "register_at_fork"):  # a forked child has none of DuckDB's threads, nor those that hold locks
    os.register_at_fork(before=_close_idle, after_in_child=_file_locks.clear)


def _explained(path: Path, error: duckdb.Error) -> StorageError:
    cause = str(error).splitlines()[0].rstrip(".")
    words = cause.replace(str(path.parent), "").lower()
    if full := next((number for number in NO_ROOM if os.strerror(number).lower() in words), None):
        written = re.search(r'file "([^"]+)"', cause)
        return no_room(full, written[1] if written else path)
    if any(sign in words for sign in _CORRUPT):
        return DamagedFile(path, path.parent, "DuckDB cannot read it")
    return StorageError(f"Cannot use {path} ({cause}). Check its permissions and the disk.")


def quoted(path: Path | str) -> str:
    """As a literal, for statements that take no parameters."""
    return "'" + str(path).replace("'", "''") + "'"


def write_ahead_log(folder: Folder) -> Path:
    return folder.database.with_name(f"{folder.database.name}.wal")


def rows_of(connection: Connection, sql: str, **parameters: Any) -> list[Row]:
    result = connection.execute(sql, parameters)
    names = [name for name, *_ in result.description]
    return [dict(zip(names, row, strict=True)) for row in result.fetchall()]


def query(folder: Folder, sql: str, **parameters: Any) -> list[Row]:
    with connect(folder.database) as connection:
        return rows_of(connection, sql, **parameters)


def has_rows(folder: Folder, source: str, **parameters: Any) -> bool:
    """Whether a query gives any row. Ask it to skip a query on views, which take long to plan."""
    return bool(query(folder, f"{source} LIMIT 1", **parameters))


def tuples(folder: Folder, sql: str, **parameters: Any) -> list[Any]:
    with connect(folder.database) as connection:
        return connection.execute(sql, parameters).fetchall()


def column(folder: Folder, sql: str, **parameters: Any) -> list[Any]:
    """The values of a query that selects one column."""
    return [value for (value,) in tuples(folder, sql, **parameters)]


def execute(folder: Folder, sql: str, **parameters: Any) -> None:
    """Run SQL that writes, in a transaction of its own."""
    with transaction(folder) as connection:
        connection.execute(sql, parameters)


def stream(folder: Folder, sql: str, **parameters: Any) -> Iterator[Row]:
    """Rows as JSON values, by way of a scratch file, so that a slow reader holds neither lock nor memory."""
    with scratch_folder() as scratch:
        path = scratch / "rows.jsonl"
        with _visiting(folder.database) as current:
            query(folder, f"COPY ({sql}) TO $path (FORMAT json)", **parameters, path=str(path))
            if path.stat().st_size > _LARGE_RESULT_BYTES:
                current.free_if_unused()
        with path.open("rb") as lines:
            yield from map(orjson.loads, lines)


def in_utc(instant: str) -> str:
    """SQL that gives an instant as exports write it."""
    return f"strftime({instant}, '%Y-%m-%dT%H:%M:%SZ')"


def json_list(items: Iterable[Any]) -> str:
    """Many values as one parameter, which DuckDB takes far faster than a Python list."""
    return orjson.dumps(list(items)).decode()


@contextmanager
def as_query(connection: Connection, table: str, rows: Iterable[Any]) -> Iterator[str]:
    """A query that gives `rows` in the shape of `table`.

    They go by way of a file, which DuckDB reads in a third of the time and memory that a parameter takes.
    """
    types = ", ".join(f"'{row[0]}': '{row[1]}'" for row in connection.execute(f"DESCRIBE {table}").fetchall())
    with scratch_folder() as scratch:
        path, longest = scratch / "rows.jsonl", _SMALLEST_BUFFER
        with path.open("wb") as file:
            for row in rows:
                longest = max(longest, file.write(orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE)))
        pattern = quoted(glob.escape(str(path)))
        yield f"""FROM read_json({pattern}, format = 'newline_delimited', columns = {{{types}}},
                                 hive_partitioning = false, maximum_object_size = {longest + 1})"""


def insert(connection: Connection, table: str, rows: Iterable[Any], *, replacing: bool = False) -> None:
    if rows:  # an empty list needs no statement
        with as_query(connection, table, rows) as source:
            connection.execute(f"INSERT {'OR REPLACE' if replacing else ''} INTO {table} {source}")
