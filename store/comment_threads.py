"""The threads that services keep for posts, for reading them again from the WARCs."""

from collections.abc import Iterable, Sequence

from ..core.folder import Folder
from ..core.models.captures import Fetch
from ..core.models.comments import ServiceComment
from .database import TEXTS, as_query, json_list, stream, transaction
from .queries.fetches import as_fetch


def named_threads(folder: Folder, blogs: Iterable[str]) -> list[tuple[str, str, str, Fetch]]:
    """Each thread's blog, page key and service, with each capture of the page that named it, oldest first."""
    sql = f"""SELECT blog, page_key, service, f.* FROM fetches f
              JOIN (SELECT DISTINCT blog, page_key, service, record_id FROM thread_readings
                    WHERE service <> '' AND blog IN {TEXTS.format("$blogs")}) USING (record_id)
              ORDER BY blog, page_key, service, fetched_at"""
    rows = stream(folder, sql, blogs=json_list(blogs))
    return [(row.pop("blog"), row.pop("page_key"), row.pop("service"), as_fetch(row)) for row in rows]


def drop_misread_comments(folder: Folder, reread: Sequence[ServiceComment]) -> None:
    """Drop what an earlier reading of the same records gave, and this one does not."""
    with transaction(folder) as connection, as_query(connection, "service_comments", reread) as source:
        connection.execute(
            f"""DELETE FROM service_comments WHERE (blog, page_key, digest) IN (
                    WITH reread AS ({source})
                    SELECT blog, page_key, digest FROM service_comments
                    SEMI JOIN reread USING (blog, page_key, record_id)
                    ANTI JOIN reread USING (blog, page_key, digest))"""
        )
