"""Creating the database, and bringing an older one up to date.

Version N of the schema is what the first N files in migrations/ make. A released file never changes.
"""

import hashlib
import os
import re
import shutil
import tomllib
from collections.abc import Iterator
from importlib.resources import files
from typing import Any

import duckdb

from ..core.decoding import decode_saved
from ..core.errors import StorageError
from ..core.files import replacing, write_whole
from ..core.folder import Folder
from ..core.urls import trackers
from .database import Connection, connect, quoted, transaction

_PACKAGE = files(__package__ or "")
_MARKDOWN_LINK = re.compile(r"\[([^\[\]]+)\]\([^\s()]+\)")
_WORDS = "Seedloft collection, format"


def _scripts(name: str) -> list[str]:
    in_order = sorted(_PACKAGE.joinpath(name).iterdir(), key=lambda script: script.name)
    return [script.read_text(encoding="utf-8") for script in in_order]


def tracker_macro() -> str:
    """`trackers.is_tracker` in SQL, from the same lists."""
    places = [(host, "") for host in sorted(trackers._HOSTS)]
    places += [(host, path) for host, paths in trackers._PATHS.items() for path in paths]
    choices = "|".join(rf"(?i:{re.escape(host)})\.?(:\d+)?{re.escape(path)}" for host, path in places)
    pattern = rf"^\w+://([^/?#]*\.)?({choices})([/?#]|$)"
    return f"CREATE OR REPLACE MACRO is_tracker(url) AS regexp_matches(url, {quoted(pattern)});"


MIGRATIONS = _scripts("migrations")
VERSION = len(MIGRATIONS)  # of the collection's format
# Views and comments hold no data, so they are all made again whenever one changes.
_VIEWS = [tracker_macro(), *_scripts("views")]
_DESCRIPTIONS = _PACKAGE.joinpath("public_tables.toml").read_text(encoding="utf-8")
_VIEWS_DIGEST = hashlib.sha256("".join([*_VIEWS, _DESCRIPTIONS]).encode()).hexdigest()


def public_tables() -> dict[str, dict[str, Any]]:
    """What each public table is `about`, and the meanings of its `columns`, in Markdown."""
    return tomllib.loads(_DESCRIPTIONS)


def _comments() -> Iterator[str]:
    for table, described in public_tables().items():
        columns = {f'COLUMN {table}."{name}"': text for name, text in described["columns"].items()}
        for subject, text in {f"TABLE {table}": described["about"], **columns}.items():
            plain = _MARKDOWN_LINK.sub(r"\1", text)
            yield f"COMMENT ON {subject} IS {quoted(plain)};"


def read_meta(connection: Connection) -> dict[str, str]:
    return dict(connection.execute("SELECT key, value FROM seedloft_meta").fetchall())


def write_meta(connection: Connection, key: str, value: str) -> None:
    connection.execute("INSERT OR REPLACE INTO seedloft_meta VALUES (?, ?)", [key, value])


def delete_meta(connection: Connection, key: str) -> None:
    connection.execute("DELETE FROM seedloft_meta WHERE key = ?", [key])


def meta_value(folder: Folder, key: str) -> str | None:
    with connect(folder.database) as connection:
        return read_meta(connection).get(key)


def create(connection: Connection) -> None:
    connection.execute("CREATE TABLE seedloft_meta (key VARCHAR PRIMARY KEY, value VARCHAR NOT NULL)")
    _apply(connection, 0)


def bring_up_to_date(folder: Folder, *, views: bool = True) -> dict[str, str]:
    """Migrate, after a backup, if the database is older than this program. Returns its seedloft_meta.

    With `views=False`, out-of-date views are accepted. That is for callers that read only tables.
    """
    with connect(folder.database) as connection:
        try:
            meta = read_meta(connection)
        except duckdb.CatalogException:
            raise StorageError(
                f"{folder.database} was not made by Seedloft. Move it out of the collection."
            ) from None
        version = int(meta["version"])
        refuse_newer(folder, version, len(MIGRATIONS))
        if version == len(MIGRATIONS) and (meta["views"] == _VIEWS_DIGEST or not views):
            return meta
        if not os.access(folder.root, os.W_OK):
            raise StorageError(
                f"{folder.root} is read-only, and another release of Seedloft wrote it. "
                "Work on a writable copy, so that its database can be brought up to date."
            )
        if version < len(MIGRATIONS):
            _back_up(folder, version)
    with transaction(folder) as connection:
        _apply(connection, int(read_meta(connection)["version"]))
        return read_meta(connection)


def refuse_newer(folder: Folder, version: int, newest_known: int) -> None:
    if version > newest_known:
        raise StorageError(
            f"{folder.root} has format version {version}, and this Seedloft reads up to {newest_known}. "
            "It was left as it is. Upgrade Seedloft to open it."
        )


def _back_up(folder: Folder, version: int) -> None:
    for suffix in ("", ".wal"):  # after a crash, the last transactions are in the second file
        if (source := folder.root / f"{folder.database.name}{suffix}").exists():
            copy = folder.root / f"collection.v{version}.duckdb{suffix}"
            with replacing(copy, like=[folder.database]) as backup:
                shutil.copyfile(source, backup)


def _apply(connection: Connection, version: int) -> None:
    for script in (*MIGRATIONS[version:], *_VIEWS, "".join(_comments())):
        connection.execute(script)
    write_meta(connection, "version", str(len(MIGRATIONS)))
    write_meta(connection, "views", _VIEWS_DIGEST)


def check_format(folder: Folder) -> int | None:
    """The folder's version, if it states one. A newer one is refused."""
    if not folder.format.exists():
        return None
    if not (stated := re.search(rf"{_WORDS}\s+(\d{{1,9}})", decode_saved(folder.format.read_bytes()))):
        raise StorageError(
            f"{folder.format} states no format version. Restore it, or delete it to have it made again."
        )
    refuse_newer(folder, int(stated[1]), VERSION)
    return int(stated[1])


def mark_format(folder: Folder) -> None:
    if check_format(folder) != VERSION and os.access(folder.root, os.W_OK):
        write_whole(folder.format, f"{_WORDS} {VERSION}\n".encode())
