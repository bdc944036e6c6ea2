"""Which records of exports are still to be read, and which blogs they are of."""

from collections.abc import Iterable, Iterator

from ...core.folder import Folder
from ...core.models.captures import EXPORT_URN, Fetch
from ..database import TEXTS, column, has_rows, json_list, stream, transaction, tuples
from ..queries.fetches import as_fetch

_RECORDS = f"FROM fetches WHERE record_type = 'resource' AND starts_with(url, '{EXPORT_URN}')"
_UNREAD = f"{_RECORDS} AND ($anew OR record_id NOT IN (SELECT record_id FROM export_records))"


def count_unread(folder: Folder, *, anew: bool) -> int:
    return column(folder, f"SELECT count(*) {_UNREAD}", anew=anew)[0]


def unread_records(folder: Folder, *, anew: bool) -> Iterator[Fetch]:
    """In the order of their import. With `anew`, all of them."""
    return map(as_fetch, stream(folder, f"{_UNREAD} ORDER BY fetched_at, warc_file, warc_offset", anew=anew))


def exported_sites(folder: Folder) -> list[tuple[str, str]]:
    """Each home page that an export gives, with the name of its blog. The blogs' own exports come first."""
    sql = """SELECT site, blog FROM export_records GROUP BY site, blog
             ORDER BY bool_and(is_of_service), min(fetched_at), site, blog"""
    return tuples(folder, sql)


def exported_blog_names(folder: Folder) -> list[str]:
    return column(folder, "SELECT DISTINCT blog FROM export_records WHERE NOT is_of_service")


def service_comments(folder: Folder, blogs: Iterable[str]) -> tuple[int, int]:
    """How many comments in services' exports for these blogs are on what is held, and how many not."""
    records = f"FROM export_records WHERE is_of_service AND blog IN {TEXTS.format('$blogs')}"
    sql = f"""SELECT count(*) FILTER (is_held), count(*) FILTER (NOT is_held) FROM (
                  SELECT DISTINCT blog, post_key, service, comment.id, comment.author,
                         page IS NULL OR post_key IN (SELECT page_key FROM standing_readings) AS is_held
                  FROM exported_comments JOIN placed_threads USING (record_id)
                  SEMI JOIN ({records}) USING (record_id))"""
    names = json_list(blogs)
    return tuples(folder, sql, blogs=names)[0] if has_rows(folder, records, blogs=names) else (0, 0)


def drop_outdated_rows(folder: Folder) -> None:
    """Drop what an earlier reading of a record gave, and the last one did not."""
    with transaction(folder) as connection:
        for table in ("post_readings", "standing_readings", "exported_comments"):
            connection.execute(
                f"""DELETE FROM {table} r USING export_records x
                    WHERE r.record_id = x.record_id AND r.read_at < x.read_at"""
            )
        connection.execute(
            """DELETE FROM version_checks
               WHERE (blog, page_key, digest) NOT IN (SELECT blog, page_key, digest FROM post_readings)"""
        )
