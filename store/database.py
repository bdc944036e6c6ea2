"""Short visits to the database. DuckDB locks out other processes while it is open, so nobody stays."""

import glob
import logging
import os
import random
import re
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb
import orjson

from ..core.errors import NO_ROOM, DamagedFile, StorageError, no_room
from ..core.folder import Folder
from ..core.locks import QUIET_SECONDS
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
    "storage_compatibility_version": STORAGE_VERSION,
}
_SMALLEST_BUFFER = 1024 * 1024
_BUSY = ("lock", "different configuration", "another process", "already open", "already attached")
_HOLDER = re.compile(r"(?:held|already open) in\s+([^\n]{1,300}?\(PID \d+\))")
_OF_STORAGE = (
    duckdb.IOException,
    duckdb.TransactionException,
    duckdb.FatalException,
    duckdb.SerializationException,
)
_CORRUPT = ("corrupt", "checksum", "not a valid duckdb", "serializ", "could not read enough", "replaying wal")

_log = logging.getLogger(__name__)


@contextmanager
def connect(path: Path, *, write: bool = False) -> Iterator[Connection]:
    with _open(path, write) as connection:
        try:
            connection.execute("SET TimeZone = 'UTC'; SET enable_progress_bar = false")
            yield connection
        except RuntimeError as error:
            if str(error) == "Query interrupted":  # DuckDB's answer to Ctrl-C
                raise KeyboardInterrupt from None
            raise
        except duckdb.Error as error:
            if isinstance(error, _OF_STORAGE) or str(error).startswith("Corrupt database"):
                raise _explained(path, error) from error
            raise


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


def _for_writing(path: Path) -> Connection:
    """With small row groups, since one of the usual size holds a gigabyte of posts.

    Closing writes a table's last group again, and merges any that are smaller than this writer's size.
    """
    connection = duckdb.connect(config=_CONFIG | {"temp_directory": f"{path}.tmp"})
    try:
        connection.execute(f"ATTACH {quoted(path)} AS collection ({SMALL_GROUPS}); USE collection")
        if path.is_file() and not (mode := path.stat().st_mode & 0o777) & 0o004:
            Path(f"{path}.wal").touch(mode)  # or DuckDB would make the log open to others
        return connection
    except BaseException:
        connection.close()
        raise


def _open(path: Path, write: bool) -> Connection:
    began, has_spoken = time.monotonic(), False
    while True:
        try:
            return _for_writing(path) if write else duckdb.connect(path, read_only=True, config=_CONFIG)
        except duckdb.Error as error:
            cause = str(error).replace(str(path), "")
            if not any(sign in cause.replace("block", "") for sign in _BUSY):
                raise _explained(path, error) from None
            holder = (
                f"Another program, {found[1]}," if (found := _HOLDER.search(cause)) else "Another program"
            )
        waited = time.monotonic() - began
        if waited > PATIENCE_SECONDS:
            raise StorageError(f"{holder} keeps {path} open. Close it and try again.")
        if waited > QUIET_SECONDS and not has_spoken:
            _log.warning("%s has %s open. Waiting up to %d seconds for it.", holder, path, PATIENCE_SECONDS)
            has_spoken = True
        time.sleep(random.uniform(0.02, 0.2))


@contextmanager
def transaction(folder: Folder) -> Iterator[Connection]:
    with connect(folder.database, write=True) as connection:
        connection.begin()
        yield connection
        connection.commit()


def rows_of(connection: Connection, sql: str, **parameters: Any) -> list[Row]:
    result = connection.execute(sql, parameters)
    names = [column[0] for column in result.description]
    return [dict(zip(names, row, strict=True)) for row in result.fetchall()]


def query(folder: Folder, sql: str, **parameters: Any) -> list[Row]:
    with connect(folder.database) as connection:
        return rows_of(connection, sql, **parameters)


def stream(folder: Folder, sql: str, **parameters: Any) -> Iterator[Row]:
    """Rows as JSON values, by way of a scratch file, so that a slow reader holds neither lock nor memory."""
    with scratch_folder() as scratch:
        path = scratch / "rows.jsonl"
        with connect(folder.database) as connection:
            connection.execute(f"COPY ({sql}) TO $path (FORMAT json)", {**parameters, "path": str(path)})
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
    with as_query(connection, table, rows) as source:
        connection.execute(f"INSERT {'OR REPLACE' if replacing else ''} INTO {table} {source}")
