"""Which post each exported thread is on, and the comments that have to be compared with others."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from math import ceil
from operator import itemgetter

from ...core.folder import Folder
from ..database import Row, as_query, column, execute, has_rows, stream, transaction

_JOINED_AT_ONCE = 20_000  # exported comments, whose texts are sorted in memory

# A thread is on the post that has its page key, or that this key leads to. If there is none, the key stands
# for the post.
_PLACES = """
    WITH posts AS MATERIALIZED (
        SELECT blog, page_key, arg_max({post_key: post_key, gone: gone}, (is_exported, fetched_at)) AS post
        FROM placed_readings GROUP BY blog, page_key
    ), leads AS (
        SELECT blog, page_key AS key, moved_to AS page_key FROM blog_pages
        WHERE state = 'moved' AND flag IS NULL
        UNION ALL SELECT blog, short_link(entry ->> 'guid'), page_key FROM blog_pages WHERE entry IS NOT NULL
        UNION ALL SELECT blog, unnest([short_link(exported.guid), post_key]), page_key FROM post_readings
        WHERE exported IS NOT NULL
    ), names AS (
        SELECT blog, key, unnest(arg_min(post, (is_led, post.gone, post.post_key))) FROM (
            SELECT blog, page_key AS key, post, false AS is_led FROM posts
            UNION ALL SELECT blog, key, post, true FROM leads JOIN posts USING (blog, page_key))
        GROUP BY blog, key)
    SELECT record_id, coalesce(n.blog, x.blog) AS blog, coalesce(post_key, page_key) AS post_key,
           n.gone IS TRUE AS gone,
           CASE WHEN n.blog IS NULL THEN {url: coalesce(s.url, t.url), blog: coalesce(s.blog, x.blog),
                                          title: coalesce(s.title, t.title)} END AS page
    FROM (SELECT DISTINCT record_id, page_key, url, title FROM exported_comments) t
    JOIN export_records x USING (record_id)
    LEFT JOIN latest_standing_pages s USING (page_key)
    LEFT JOIN names n ON n.key = page_key"""

_CAPTURED = """
    FROM (SELECT blog, coalesce(post_key, page_key) AS post_key, comment, record_id, fetched_at
          FROM captured_comments JOIN fetches USING (record_id)
          LEFT JOIN (SELECT blog, page_key, arg_max(post_key, fetched_at) AS post_key FROM placed_readings
                     GROUP BY ALL) USING (blog, page_key))
    SEMI JOIN placed_threads USING (blog, post_key)"""

# Every version of every comment on a post that has an exported thread. `service` is null for a harvest's.
_COPIES = f"""
    SELECT t.blog, post_key, service, comment, record_id, fetched_at, place, page_key, digest
    FROM exported_comments JOIN placed_threads t USING (record_id) JOIN export_records USING (record_id)
    UNION ALL BY NAME {_CAPTURED}"""


def has_exported_comments(folder: Folder) -> bool:
    return has_rows(folder, "SELECT 1 FROM exported_comments")


def place_threads(folder: Folder) -> None:
    """A post's comments need no joining if one record has them all, with sound ids and parents."""
    execute(folder, f"DELETE FROM placed_threads; INSERT INTO placed_threads BY NAME {_PLACES}")
    # To save memory, this is a transaction of its own, and each record is summed up before any join.
    sql = f"""
        UPDATE placed_threads t SET checksum = post.checksum FROM (
            SELECT blog, post_key, sum(part)::VARCHAR AS checksum FROM (
                SELECT blog, post_key, part, is_sound FROM placed_threads JOIN (
                    SELECT record_id, bit_xor(hash(comment, record_id, place)) AS part,
                           list_unique(list(id)) > max(place) AND bool_or(id = parent) IS NOT TRUE
                               AND list_has_all(list(id), list(parent)) AS is_sound
                    FROM (SELECT *, hash(comment.id) AS id,
                                 if(comment.parent IS NULL, NULL, hash(comment.parent)) AS parent
                          FROM exported_comments)
                    GROUP BY record_id) USING (record_id)
                UNION ALL SELECT blog, post_key, hash(comment, record_id, fetched_at), true
                FROM ({_CAPTURED}))
            GROUP BY blog, post_key HAVING count(*) > 1 OR NOT bool_and(is_sound)) post
        WHERE (t.blog, t.post_key) = (post.blog, post.post_key);
        DELETE FROM joined_comments WHERE (blog, post_key) NOT IN (
            SELECT blog, post_key FROM placed_threads WHERE checksum IS NOT NULL)"""
    execute(folder, sql)


def unjoined_comments(folder: Folder) -> Iterator[list[list[Row]]]:
    """The posts whose comments have changed since they were joined, some at a time, each as its comments.

    These are in their latest versions: first a harvest's, then services' exports', then the blog's export's.
    """
    stale = "placed_threads ANTI JOIN joined_comments USING (blog, post_key, checksum)"
    counting = f"SELECT count(checksum) FROM {stale} JOIN exported_comments USING (record_id)"
    parts = ceil(column(folder, counting)[0] / _JOINED_AT_ONCE)
    sql = f"""SELECT blog, post_key, checksum, service, comment, record_id, digest,
                     epoch_us(instant(comment.published)) AS instant
              FROM ({_COPIES})
              JOIN (SELECT DISTINCT blog, post_key, checksum FROM {stale}) USING (blog, post_key)
              WHERE checksum IS NOT NULL AND hash(post_key) % $parts = $part
              QUALIFY row_number() OVER (
                  PARTITION BY blog, post_key, service, comment.id, if(service IS NULL, NULL, comment.author)
                  ORDER BY fetched_at DESC, page_key, digest) = 1
              ORDER BY blog, post_key, service = '' NULLS FIRST, if(service IS NULL, NULL, fetched_at) DESC,
                       place, instant, comment.id"""
    for part in range(parts):
        rows = stream(folder, sql, parts=parts, part=part)
        yield [list(post) for _, post in groupby(rows, itemgetter("blog", "post_key"))]


def save_joined_comments(folder: Folder, rows: Sequence[Row]) -> None:
    """`rows` are all those of their posts."""
    with transaction(folder) as connection, as_query(connection, "joined_comments", rows) as source:
        connection.execute(
            f"""DELETE FROM joined_comments WHERE (blog, post_key) IN (SELECT blog, post_key {source});
                INSERT INTO joined_comments {source}"""
        )
