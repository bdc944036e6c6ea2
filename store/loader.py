"""The loader: the only way by which workers' rows enter the database."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from datetime import datetime
from pathlib import Path

import orjson

from ..core.errors import DamagedFile
from ..core.folder import Folder
from .batches import SUFFIX, TABLES
from .database import Connection, Row, as_query, connect, insert, json_list, staging_lock
from .privacy.renames import BLOG_TABLES, follow_withholdings
from .queries.social import merge_posts
from .queries.versions import UNCHECKED
from .schema import write_meta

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
            _replace(connection, table, rows)
    if any(page.get("interstitial") for page in tables.get("blog_pages", ())):
        _drop_notices(connection)
    if tables.keys() & {*BLOG_TABLES, "standing_readings", "blog_harvests", "export_records"}:
        write_meta(connection, UNCHECKED, "")
    if tables.keys() & BLOG_TABLES:
        follow_withholdings(connection)


def _drop_notices(connection: Connection) -> None:
    """The first pages that show a notice pass for posts, until enough others have shown it too."""
    connection.execute(
        """DELETE FROM post_readings WHERE (blog, page_key, record_id) IN (
               SELECT blog, page_key, record_id FROM blog_pages
               WHERE state = 'failed' AND interstitial = 'notice that many pages share')"""
    )


def _read(path: Path) -> dict[str, list[Row]]:
    try:
        tables = orjson.loads(path.read_bytes())
    except orjson.JSONDecodeError:
        tables = None
    if not isinstance(tables, dict) or not set(tables) <= set(TABLES.values()):
        raise DamagedFile(path, path.parent.parent)
    return tables


def _replace(connection: Connection, table: str, rows: list[Row]) -> None:
    """`rows` come in loading order. What would be lost with the rows that they replace is saved first."""
    if keep := _KEEPERS.get(table):
        keep(connection, rows)
    key = [column[0] for column in connection.execute(f"DESCRIBE {table}").fetchall() if column[3] == "PRI"]
    latest = {tuple(row[name] for name in key): row for row in rows}
    insert(connection, table, latest.values(), replacing=True)


def _keep_readings(connection: Connection, rows: Sequence[Row]) -> None:
    key, kept = ("blog", "page_key", "digest"), ("record_id", "fetched_at", "read_at", "comments")
    if not (rows := [row for row in rows if not row.get("exported")]):  # those keep their comments apart
        return
    replaced = [
        {name: old[name] for name in (*key, *kept)}
        | {"comments": old["comments"] if _lacks_any(new, old) else []}
        for old, new in _replacements(connection, "post_readings", rows, key, kept)
        if _capture(old) != _capture(new)  # a new extraction of the same capture is a correction
    ]
    insert(connection, "replaced_readings", replaced)


def _capture(reading: Row) -> tuple[str, datetime]:
    """A post over several pages has its first page's record, and the time of its latest."""
    return reading["record_id"], datetime.fromisoformat(reading["fetched_at"])


def _lacks_any(new: Row, old: Row) -> bool:
    shown = {(comment["id"], comment["text"]) for comment in new["comments"]}
    return any((comment["id"], comment["text"]) not in shown for comment in old["comments"])


def _keep_feed_comments(connection: Connection, rows: Sequence[Row]) -> None:
    """Save an edited comment's earlier text. The views recognise it by a key that differs from its id."""
    key, kept = ("blog", "post_key", "id"), ("comment", "record_id")
    earlier = [
        old | {"id": f"{old['id']} {old['record_id']}"}
        for old, new in _replacements(connection, "feed_comments", rows, key, kept)
        if old["comment"]["text"] != new["comment"]["text"] and old["record_id"] != new["record_id"]
    ]
    insert(connection, "feed_comments", earlier, replacing=True)


def _keep_needs(connection: Connection, rows: Sequence[Row]) -> None:
    _keep_former(
        connection, _replacements(connection, "requisites", rows, ("owner", "url"), ("needs",)), "needs"
    )


def _keep_requests(connection: Connection, rows: Sequence[Row]) -> None:
    _keep_former(
        connection, _replacements(connection, "renderings", rows, ("url",), ("requested",)), "requested"
    )


def _keep_former(connection: Connection, replaced: Sequence[tuple[Row, Row]], column: str) -> None:
    former = [
        {"owner": old.get("owner", ""), "url": old["url"], "need": need}
        for old, new in replaced
        for need in set(old[column]) - set(new[column])
    ]
    if former:
        with as_query(connection, "former_needs", former) as source:
            connection.execute(f"INSERT INTO former_needs {source} EXCEPT FROM former_needs")


_KEEPERS = {
    "post_readings": _keep_readings,
    "feed_comments": _keep_feed_comments,
    "requisites": _keep_needs,
    "renderings": _keep_requests,
}


def _replacements(
    connection: Connection, table: str, rows: Sequence[Row], key: Sequence[str], columns: Sequence[str]
) -> list[tuple[Row, Row]]:
    """Each row that is about to be replaced, stored or not, with the row that will stand in the end."""
    names = ", ".join(key)
    stored = connection.execute(
        f"""SELECT to_json(held) FROM (
                SELECT {names}, {", ".join(columns)} FROM {table}
                SEMI JOIN (SELECT unnest(from_json(?, ?), recursive := true)) USING ({names})) held""",
        [
            json_list({name: row[name] for name in key} for row in rows),
            json_list([dict.fromkeys(key, "VARCHAR")]),
        ],
    ).fetchall()
    by_key: defaultdict[tuple[str, ...], list[Row]] = defaultdict(list)
    for row in (*(orjson.loads(text) for (text,) in stored), *rows):
        by_key[tuple(row[name] for name in key)].append(row)
    return [(old, same[-1]) for same in by_key.values() for old in same[:-1]]
