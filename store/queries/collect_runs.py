"""What earlier runs of `collect` did, and looking up stored posts."""

from collections.abc import Iterator
from datetime import timedelta

from ...core.folder import Folder
from ...core.models.social import SourceMark
from ..database import Row, column, query, stream, tuples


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


def thread_ids(folder: Folder) -> set[str]:
    return set(column(folder, "SELECT DISTINCT thread_id FROM social_posts"))


def post_names(folder: Folder) -> Iterator[Row]:
    return stream(folder, "SELECT id, platform, url, author FROM social_posts")
