"""Keeping what a row told when the loader replaces it, so that a later visit takes nothing away."""

from collections import defaultdict
from collections.abc import Sequence

import orjson

from .database import Connection, Row, as_query, insert
from .queries.versions import UNCHECKED
from .schema import write_meta


def keep_superseded(connection: Connection, table: str, rows: Sequence[Row]) -> None:
    """Save what would be lost when `rows`, given in loading order, replace the rows with the same keys."""
    if table == "post_readings":
        _keep_readings(connection, rows)
    elif table == "feed_comments":
        _keep_feed_comments(connection, rows)
    elif table == "requisites":
        _keep_needs(connection, rows)
    if table in ("post_readings", "blog_pages"):
        write_meta(connection, UNCHECKED, "")


def _keep_readings(connection: Connection, rows: Sequence[Row]) -> None:
    key, kept = ("blog", "page_key", "digest"), ("record_id", "fetched_at", "read_at", "comments")
    replaced = [
        {name: old[name] for name in (*key, *kept)}
        | {"comments": old["comments"] if _lacks_any(new, old) else []}
        for old, new in _replacements(connection, "post_readings", rows, key, kept)
        if old["record_id"] != new["record_id"]  # a new extraction of the same capture is a correction
    ]
    if replaced:
        insert(connection, "replaced_readings", replaced)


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
    if earlier:
        insert(connection, "feed_comments", earlier, replacing=True)


def _keep_needs(connection: Connection, rows: Sequence[Row]) -> None:
    former = [
        {"owner": old["owner"], "url": old["url"], "need": need}
        for old, new in _replacements(connection, "requisites", rows, ("owner", "url"), ("needs",))
        for need in set(old["needs"]) - set(new["needs"])
    ]
    if former:
        with as_query(connection, "former_needs", former) as source:
            connection.execute(f"INSERT INTO former_needs {source} EXCEPT FROM former_needs")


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
            orjson.dumps([{name: row[name] for name in key} for row in rows]).decode(),
            orjson.dumps([dict.fromkeys(key, "VARCHAR")]).decode(),
        ],
    ).fetchall()
    by_key: defaultdict[tuple[str, ...], list[Row]] = defaultdict(list)
    for row in (*(orjson.loads(text) for (text,) in stored), *rows):
        by_key[tuple(row[name] for name in key)].append(row)
    return [(old, same[-1]) for same in by_key.values() for old in same[:-1]]
