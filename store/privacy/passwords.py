"""Keeping URLs' passwords out of the tables, and removing those that an earlier release stored."""

from collections.abc import Mapping, Sequence
from typing import Any

import orjson

from ...core.folder import Folder
from ...core.privacy.credentials import without_logins
from ...core.privacy.redaction import without_passwords
from ..database import TEXTS, Connection, insert, json_list, transaction
from ..schema import delete_meta, meta_value, write_meta
from .erasure import note_erasure

_AS_FETCHED = ("fetches", "requisites")  # their URLs must be those of the WARC records
_PENDING = "passwords"  # the migration to version 2 sets it too
_SUSPECT = r'(?i)(//|%2F%2F)[^\s"/]*(:|%3A)[^\s"]*(@|%40)'


def as_stored(tables: Mapping[str, Sequence[Any]]) -> bytes:
    """Rows by their tables, as JSON with no passwords."""
    text = (data := orjson.dumps(tables)).decode()
    if without_logins(text) == text:  # far quicker than checking each value
        return data
    return orjson.dumps(
        {
            table: rows if table in _AS_FETCHED else list(map(without_passwords, rows))
            for table, rows in orjson.loads(data).items()
        }
    )


def note_passwords(connection: Connection) -> None:
    write_meta(connection, _PENDING, "yes")


def may_hold_passwords(folder: Folder) -> bool:
    return meta_value(folder, _PENDING) is not None


def remove_passwords(folder: Folder) -> None:
    """Remove passwords from the tables. Digests are not changed, since they describe what the WARCs hold."""
    with transaction(folder) as connection:
        tables = connection.execute(
            "SELECT table_name, has_primary_key FROM duckdb_tables() WHERE database_name = current_database()"
        )
        for table, has_key in tables.fetchall():
            if table not in _AS_FETCHED:
                _remove_from(connection, table, has_key)
        delete_meta(connection, _PENDING)


def _remove_from(connection: Connection, table: str, has_key: bool) -> None:
    suspects = connection.execute(
        f"SELECT rowid, to_json(stored) AS json FROM {table} stored WHERE regexp_matches(json, ?)", [_SUSPECT]
    )
    rows = ((place, orjson.loads(json)) for place, json in suspects.fetchall())
    changed = {place: clean for place, row in rows if (clean := without_passwords(row)) != row}
    if not changed:
        return
    places = json_list(map(str, changed))
    connection.execute(f"DELETE FROM {table} WHERE rowid::VARCHAR IN {TEXTS.format('?')}", [places])
    insert(connection, table, changed.values(), replacing=has_key)
    note_erasure(connection)
    if table == "social_posts":
        threads = json_list({row["thread_id"] for row in changed.values()})
        connection.execute(f"INSERT OR IGNORE INTO stale_threads {TEXTS.format('?')}", [threads])
