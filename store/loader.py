"""The loader: the only way by which workers' rows enter the database."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from pathlib import Path

import orjson

from ..core.errors import DamagedFile
from ..core.folder import Folder
from .batches import SUFFIX, TABLES
from .database import Connection, Row, connect, insert, staging_lock
from .privacy.renames import BLOG_TABLES, follow_withholdings
from .queries.social import merge_posts
from .superseded import keep_superseded

_BYTES_A_TRANSACTION = 8 * 1024 * 1024


def waiting_batches(folder: Folder) -> list[Path]:
    return sorted(folder.staging.glob(f"[0-9]*{SUFFIX}"))


def load_batches(folder: Folder, only: Collection[Path] | None = None) -> None:
    """Commit the waiting batches, each wholly or not at all."""
    if not waiting_batches(folder):
        return
    with staging_lock(folder, "loader"), connect(folder.database, write=True) as connection:
        for paths in _in_groups([path for path in waiting_batches(folder) if only is None or path in only]):
            connection.begin()
            _load(connection, paths)
            connection.commit()
            for path in paths:
                path.unlink()


def _in_groups(paths: list[Path]) -> Iterator[list[Path]]:
    """A statement costs more than its rows do, so small batches share one."""
    group, size = [], 0
    for path in paths:
        group.append(path)
        size += path.stat().st_size
        if size >= _BYTES_A_TRANSACTION or path == paths[-1]:
            yield group
            group, size = [], 0


def _load(connection: Connection, paths: list[Path]) -> None:
    claim = "INSERT OR IGNORE INTO loaded_batches SELECT unnest(?) RETURNING name"
    new = {name for (name,) in connection.execute(claim, [[path.name for path in paths]]).fetchall()}
    tables: defaultdict[str, list[Row]] = defaultdict(list)
    for path in paths:
        if path.name in new:
            for table, rows in _read(path).items():
                tables[table] += rows
    for table, rows in tables.items():
        if table == "social_posts":
            merge_posts(connection, rows)
        else:
            keep_superseded(connection, table, rows)
            _replace(connection, table, rows)
    if tables.keys() & BLOG_TABLES:
        follow_withholdings(connection)


def _read(path: Path) -> dict[str, list[Row]]:
    try:
        tables = orjson.loads(path.read_bytes())
    except orjson.JSONDecodeError:
        tables = None
    if not isinstance(tables, dict) or not set(tables) <= set(TABLES.values()):
        raise DamagedFile(path, path.parent.parent)
    return tables


def _replace(connection: Connection, table: str, rows: list[Row]) -> None:
    key = [column[0] for column in connection.execute(f"DESCRIBE {table}").fetchall() if column[3] == "PRI"]
    latest = {tuple(row[name] for name in key): row for row in rows}
    insert(connection, table, latest.values(), replacing=True)
