"""What reading the captures again starts from, and dropping the rows that it has put out of date."""

import json
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from ..core.folder import Folder
from ..core.models.captures import Fetch
from ..core.urls.identity import page_key
from .database import TEXTS, Row, json_list, stream, transaction
from .queries.fetches import as_fetch
from .queries.versions import UNCHECKED
from .schema import meta_value, write_meta

_READERS = "readers"  # in seedloft_meta
_BLOGS, _FEEDS = TEXTS.format("$blogs"), TEXTS.format("$feeds")
_EXPORTED = "SELECT record_id FROM export_records"
_WITH_URL = "JOIN (SELECT blog, page_key, digest, post.url FROM post_readings) USING (blog, page_key, digest)"


class KeptFromFeed(NamedTuple):
    blog: str
    capture: Fetch
    posts: list[tuple[str, str]]  # each one's page key and URL
    comments: list[Row]  # of feed_comments


def last_readers(folder: Folder) -> dict[str, list[str]]:
    """What each blog was last read with. stages.extract.upgrade.Readers explains it."""
    return json.loads(meta_value(folder, _READERS) or "{}")


def note_readers(folder: Folder, readers: Mapping[str, Sequence[str]]) -> None:
    with transaction(folder) as connection:
        write_meta(connection, _READERS, json.dumps(readers))


def kept_from_feeds(folder: Folder, blogs: list[str]) -> list[KeptFromFeed]:
    """Each capture that gave a comment, or a post whose page it is not, oldest first."""
    sql = f"""WITH posts AS (
                  SELECT blog, record_id, list([page_key, url]) AS posts FROM (
                      SELECT blog, page_key, digest, record_id FROM post_readings WHERE exported IS NULL
                      UNION SELECT blog, page_key, digest, record_id FROM replaced_readings)
                  {_WITH_URL}
                  WHERE (page_key, record_id) NOT IN (
                      SELECT page_key, f.record_id FROM blog_pages JOIN fetches f USING (url))
                  GROUP BY ALL),
              comments AS (SELECT blog, record_id, list(c) AS comments FROM feed_comments c GROUP BY ALL)
              SELECT blog, coalesce(posts, []) AS posts, coalesce(comments, []) AS comments, f AS capture
              FROM posts FULL JOIN comments USING (blog, record_id) JOIN fetches f USING (record_id)
              WHERE blog IN {_BLOGS} ORDER BY f.fetched_at"""
    kept = []
    for row in stream(folder, sql, blogs=json_list(blogs)):
        capture = as_fetch(row["capture"])
        posts = [(key, url) for key, url in row["posts"] if key != page_key(capture.url)]
        if posts or row["comments"]:
            kept.append(KeptFromFeed(row["blog"], capture, posts, row["comments"]))
    return kept


def withheld_comment_readings(folder: Folder) -> Iterator[tuple[Row, Fetch]]:
    """Each reading of a comment that is withheld by its id, with its line of the log, and its capture."""
    sql = """SELECT line, w.url, name, until, reason, curator, decided_at, coalesce(signs, []) AS signs,
                    blog, page_key, comment, f AS capture
             FROM withheld_targets w JOIN withheld_comments k USING (line)
             JOIN comment_readings r ON (page_key, comment.id, comment.text) = (k.post_key, k.id, k.text)
             JOIN fetches f USING (record_id) WHERE extent = 'comment'"""
    return ((row, as_fetch(row["capture"])) for row in list(stream(folder, sql)))


def drop_feed_comments(folder: Folder, rows: Sequence[Row]) -> None:
    if rows:
        with transaction(folder) as connection:
            keys = [[row["blog"], row["post_key"], row["id"]] for row in rows]
            connection.executemany("DELETE FROM feed_comments WHERE (blog, post_key, id) = (?, ?, ?)", keys)


def drop_readings_before(folder: Folder, blogs: list[str], feeds: list[str], moment: datetime) -> None:
    """After these blogs have been read again, their older readings are out of date.

    `feeds` are the record ids of feeds. A reading from one of them stays unless it has been made again.
    """
    is_old = f"blog IN {_BLOGS} AND read_at < $moment AND record_id NOT IN ({_EXPORTED})"
    is_reread = f"""CASE WHEN record_id IN {_FEEDS} THEN (blog, page_key, record_id) IN (FROM remade)
                         ELSE (blog, page_key) IN (
                             SELECT blog, page_key FROM blog_pages WHERE record_id IS NOT NULL
                             AND state IN ('post', 'page', 'gone', 'moved')) END"""
    names = {"blogs": json_list(blogs), "moment": moment}
    with transaction(folder) as connection:
        connection.execute(
            f"""CREATE TEMP TABLE remade AS
            WITH read AS MATERIALIZED (
                SELECT blog, page_key, record_id, url, read_at FROM (
                    SELECT blog, page_key, digest, record_id, read_at FROM post_readings
                    UNION ALL SELECT blog, page_key, digest, record_id, read_at FROM replaced_readings)
                {_WITH_URL}
                WHERE record_id IN {_FEEDS})
            SELECT blog, was.page_key, record_id FROM read was JOIN read now USING (blog, record_id)
            WHERE now.read_at >= $moment AND (was.page_key = now.page_key OR was.url = now.url)""",
            {"feeds": json_list(feeds), "moment": moment},
        )
        for table in ("post_readings", "replaced_readings"):
            sql = f"DELETE FROM {table} WHERE {is_old} AND {is_reread}"
            connection.execute(sql, names | {"feeds": json_list(feeds)})
        connection.execute(
            f"""DELETE FROM standing_readings WHERE {is_old} AND (blog, page_key) IN (
                    SELECT blog, page_key FROM standing_readings WHERE read_at >= $moment
                    UNION SELECT blog, page_key FROM blog_pages WHERE state <> 'failed')""",
            names,
        )
        # Checking the new readings marks the later pages of posts afresh.
        connection.execute(
            f"""UPDATE blog_pages SET part_of = NULL WHERE blog IN {_BLOGS}
                AND (blog, part_of) IN (SELECT blog, page_key FROM post_readings WHERE read_at >= $moment)""",
            names,
        )
        write_meta(connection, UNCHECKED, "")
