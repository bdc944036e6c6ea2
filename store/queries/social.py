"""Social posts, the groups and shares that follow from them, and what earlier runs of `collect` did."""

import glob
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import UTC, datetime, timedelta
from itertools import groupby
from pathlib import Path

import duckdb

from ...core.errors import DamagedFile
from ...core.files import replacing
from ...core.folder import Folder
from ...core.models.social import Link, Post, PostGroup, PostKind, SharedLink, SourceMark
from ...core.privacy.forgetting import PERSONAL_FIELDS
from ..database import (
    TEXTS,
    Connection,
    Row,
    as_query,
    column,
    has_rows,
    insert,
    json_list,
    query,
    stream,
    transaction,
    tuples,
)
from ..privacy.erasure import MARK_STALE, erase_evidence, erase_forgotten, note_erasure
from ..privacy.passwords import note_passwords
from ..schema import read_meta, write_meta
from .seeds import settle_unshared_seeds

_KEPT_IF_NULL = ("parent_id", "community", "created_at", "votes", "replies", "shares")
_IDS = TEXTS.format("$ids")


def _merge(connection: Connection, posts: str, parameters: Sequence[str] = ()) -> None:
    """Insert or update posts. A null does not overwrite a stored value, and a deletion is never undone."""
    deleted = "(deleted OR excluded.deleted)"
    changes = [
        *(f"{name} = coalesce(excluded.{name}, {name})" for name in _KEPT_IF_NULL),
        *(f"{name} = if({deleted}, NULL, coalesce(excluded.{name}, {name}))" for name in PERSONAL_FIELDS),
        f"links = if({deleted}, [], excluded.links)",
        "boilerplate = excluded.boilerplate",
        f"deleted = {deleted}",
        "standalone = standalone OR excluded.standalone",
        "hides_replies = hides_replies OR excluded.hides_replies",
    ]
    rows = f"SELECT * REPLACE (coalesce(hides_replies, false) AS hides_replies) FROM ({posts})"
    connection.execute(
        f"INSERT INTO social_posts BY NAME {rows} ON CONFLICT DO UPDATE SET {', '.join(changes)}", parameters
    )
    shown = f"SELECT id FROM ({posts}) WHERE NOT hides_replies"
    connection.execute(
        f"UPDATE social_posts SET hides_replies = false WHERE hides_replies AND id IN ({shown})", parameters
    )


def merge_posts(connection: Connection, rows: list[Row]) -> None:
    ids = {"ids": json_list({row["id"] for row in rows})}
    if deleted := [row["id"] for row in rows if row["deleted"]]:
        held = f"FROM social_posts WHERE NOT deleted AND id IN {_IDS} LIMIT 1"
        is_new_too = not set(deleted).isdisjoint(row["id"] for row in rows if not row["deleted"])
        if is_new_too or connection.execute(held, {"ids": json_list(deleted)}).fetchall():
            note_erasure(connection)
    while rows:  # one statement can update a post only once
        first: dict[str, Row] = {}
        rows = [row for row in rows if first.setdefault(row["id"], row) is not row]
        with as_query(connection, "social_posts", first.values()) as posts:
            _merge(connection, posts)
    connection.execute(f"{MARK_STALE} FROM social_posts WHERE id IN {_IDS}", ids)


def join_threads(folder: Folder) -> None:
    """Where a source could not name a post's root, its thread joins that of its parent once that is held."""
    moves = """SELECT child.thread_id AS old, min(parent.thread_id) AS new
               FROM social_posts child JOIN social_posts parent ON parent.id = child.parent_id
               WHERE child.thread_id <> parent.thread_id GROUP BY ALL"""
    if not has_rows(folder, moves):
        return
    with transaction(folder) as connection:
        parents = dict(connection.execute(moves).fetchall())
        pairs = [{"old": old, "new": _top(old, parents)} for old in parents]
        connection.execute("CREATE TEMP TABLE moves (old VARCHAR, new VARCHAR)")
        insert(connection, "moves", pairs)
        connection.execute("UPDATE social_posts SET thread_id = new FROM moves WHERE thread_id = old")
        for table in ("shares", "post_groups", "stale_threads"):
            connection.execute(f"DELETE FROM {table} WHERE thread_id IN (SELECT old FROM moves)")
        connection.execute("INSERT OR IGNORE INTO stale_threads SELECT DISTINCT new FROM moves")


def _top(thread: str, parents: dict[str, str]) -> str:
    """The root of a chain of threads. If the chain is a cycle, that is the smallest id in it."""
    path: dict[str, None] = {}
    while thread in parents and thread not in path:
        path[thread] = None
        thread = parents[thread]
    return min([*path][[*path].index(thread) :]) if thread in path else thread


def has_stale_threads(folder: Folder) -> bool:
    return has_rows(folder, "FROM stale_threads")


def stale_threads(folder: Folder) -> Iterable[list[Post]]:
    rows = stream(folder, "FROM social_posts SEMI JOIN stale_threads USING (thread_id) ORDER BY thread_id")
    for _, posts in groupby(rows, key=lambda row: row["thread_id"]):
        yield [_post(row) for row in posts]


def _post(row: Row) -> Post:
    row["kind"] = PostKind(row["kind"])
    row["links"] = tuple(Link(**link) for link in row["links"])
    row["created_at"] = row["created_at"] and datetime.fromisoformat(row["created_at"])
    return Post(**row)


def replace_groups(
    folder: Folder,
    threads: Sequence[str],
    groups: Sequence[PostGroup],
    shares: Sequence[SharedLink],
    describe_page: Callable[[list[str]], tuple[list[str], str]],
) -> None:
    """`describe_page` is given every shared spelling of a page, and returns its URLs and its site."""
    ids = {"ids": json_list(threads)}
    with transaction(folder) as connection:
        erase_evidence(connection, threads)
        old = connection.execute(f"DELETE FROM shares WHERE thread_id IN {_IDS} RETURNING page_key", ids)
        keys = {key for (key,) in old.fetchall()} | {share.page_key for share in shares}
        touched = {"ids": json_list(keys)}
        connection.execute(f"DELETE FROM post_groups WHERE thread_id IN {_IDS}", ids)
        connection.execute(f"DELETE FROM stale_threads WHERE thread_id IN {_IDS}", ids)
        insert(connection, "post_groups", groups)
        insert(connection, "shares", shares)
        still_shared = f"page_key IN {_IDS} AND page_key IN (SELECT page_key FROM shares)"
        connection.execute(f"DELETE FROM shared_pages WHERE {still_shared}", touched)
        sql = f"SELECT page_key, list(url ORDER BY url) FROM shares WHERE page_key IN {_IDS} GROUP BY ALL"
        pages = [(key, *describe_page(urls)) for key, urls in connection.execute(sql, touched).fetchall()]
        insert(connection, "shared_pages", ({"page_key": k, "addresses": a, "site": s} for k, a, s in pages))
        settle_unshared_seeds(connection)


def save_posts(folder: Folder) -> None:
    """Write social/, the copy from which the social tables can be made again.

    Each copy has a new name, by which a database that was restored from a backup knows that it is behind.
    """
    path = folder.social / f"posts-{datetime.now(UTC):%Y%m%d%H%M%S%f}.parquet"
    with transaction(folder) as connection:
        earlier = _saved_copies(folder)
        with replacing(path, like=[folder.database, *earlier]) as scratch:
            copy = "COPY social_posts TO ? (FORMAT parquet, COMPRESSION zstd, USE_TMP_FILE false)"
            connection.execute(copy, [str(scratch)])
        write_meta(connection, "posts", path.name)
    for old in earlier:
        old.unlink()


def _saved_copies(folder: Folder) -> list[Path]:
    return sorted(folder.social.glob("posts-*.parquet"))


def restore_posts(folder: Folder, saved_as: str | None) -> None:
    """Take in any copy under social/ that is not the one this database last wrote."""
    if all(path.name == saved_as for path in _saved_copies(folder)):
        return
    with transaction(folder) as connection:
        saved_as = read_meta(connection).get("posts")
        for path in (path for path in _saved_copies(folder) if path.name != saved_as):
            posts, named = "FROM read_parquet(?, hive_partitioning = false)", [glob.escape(str(path))]
            try:
                _merge(connection, posts, named)
            except duckdb.Error:
                raise DamagedFile(path, folder.root) from None
            connection.execute(f"{MARK_STALE} {posts}", named)
            write_meta(connection, "posts", path.name)
        erase_forgotten(connection)
        note_passwords(connection)
        if saved_as:  # an older database may hold posts that have been erased since
            note_erasure(connection)


def partial_threads(folder: Folder) -> list[Row]:
    """Of the threads just collected, those whose source held fewer replies than exist."""
    sql = """SELECT * FROM threads SEMI JOIN stale_threads USING (thread_id)
             WHERE partial AND (replies > 0 OR cut_short)
             ORDER BY thread_id"""
    return query(folder, sql)


def source_marks(folder: Folder) -> dict[str, SourceMark]:
    return {row["source"]: SourceMark(**row) for row in query(folder, "FROM source_marks")}


def visited_threads(folder: Folder, active_for: timedelta) -> list[Row]:
    """Each thread from a live source, with a post by which to request it again.

    One is `active` if, at its last visit, it had not yet been quiet for long enough. A wiki always is.
    """
    sql = """SELECT thread_id, source, followed,
                    first(id ORDER BY id <> thread_id, created_at, id) AS post_id,
                    first(url ORDER BY id <> thread_id, created_at, id) AS url,
                    bool_or(kind = 'wiki')
                        OR coalesce(visited_at < max(created_at) + $active_for, false) AS active
             FROM thread_visits JOIN social_posts USING (thread_id) WHERE url IS NOT NULL
             GROUP BY thread_id, source, followed, visited_at ORDER BY visited_at, thread_id"""
    return query(folder, sql, active_for=active_for)


def post_urls(folder: Folder, thread_id: str) -> dict[str, str]:
    """The URL of each post of a thread that has not been erased, by id."""
    held = "SELECT id, url FROM social_posts WHERE thread_id = $thread AND url IS NOT NULL"
    return dict(tuples(folder, held, thread=thread_id))


def communities(folder: Folder, platform: str) -> list[str]:
    """Where a platform's stored threads are from. Those with the most threads come first.

    Threads that were only reached by a link come last, since they are often about something else.
    """
    sql = """SELECT community FROM social_posts LEFT JOIN thread_visits USING (thread_id)
             WHERE platform = $platform AND community IS NOT NULL GROUP BY community
             ORDER BY count(DISTINCT thread_id) FILTER (followed IS NOT true) DESC,
                      count(*) DESC, community"""
    return [name for (name,) in tuples(folder, sql, platform=platform)]


def collected_posts(folder: Folder, platform: str, since: datetime) -> set[str]:
    """The ids of a platform's posts since a time, in threads that came from the live source."""
    sql = """SELECT id FROM social_posts SEMI JOIN thread_visits USING (thread_id)
             WHERE platform = $platform AND coalesce(created_at >= $since, true)"""
    return {id_ for (id_,) in tuples(folder, sql, platform=platform, since=since)}


def thread_ids(folder: Folder) -> set[str]:
    return set(column(folder, "SELECT DISTINCT thread_id FROM social_posts"))


def post_names(folder: Folder) -> Iterator[Row]:
    return stream(folder, "SELECT id, platform, url, author FROM social_posts")
