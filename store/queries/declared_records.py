"""Queries about declared records, and the checks that fields failed."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from ...core.folder import Folder
from ...core.privacy.redaction import redact
from ...core.privacy.withholding import WITHHELD
from ..database import Row, column, has_rows, in_utc, query, stream, transaction
from ..privacy.withholdings import withheld

RECORDS = "FROM records ORDER BY site, record_set, place"


def drop_stale_records(folder: Folder, began: datetime, sites: Sequence[str] | None) -> None:
    """Call after extracting these sites, or all. A set that was not read is no longer in the rules."""
    with transaction(folder) as connection:
        connection.execute(
            """DELETE FROM record_sets
               WHERE read_at < $began AND coalesce(list_contains($sites::VARCHAR[], site), true)""",
            {"began": began, "sites": sites},
        )
        connection.execute(
            """DELETE FROM record_readings r WHERE NOT EXISTS (
                   FROM record_sets s WHERE (s.site, s.name, s.read_at) = (r.site, r.name, r.read_at))"""
        )


def record_sets(folder: Folder) -> list[Row]:
    """Each set with its counts and problems. A problem that names a URL withheld today is replaced."""
    if not has_rows(folder, "FROM record_sets"):
        return []
    sql = """SELECT site, name, pages, problems, coalesce(listed, 0) AS records, coalesce(gone, 0) AS gone
             FROM record_sets LEFT JOIN (
                 SELECT site, record_set AS name, count_if(NOT gone) AS listed, count_if(gone) AS gone
                 FROM records GROUP BY ALL
             ) USING (site, name) ORDER BY site, name"""
    rows = query(folder, sql)
    held = withheld(folder)
    for row in rows:
        for at, note in enumerate(row["problems"]):
            if redact(note, held) != redact(note):
                row["problems"][at] = f"a page is {WITHHELD}"
    return rows


def failed_check_counts(folder: Folder) -> list[Row]:
    """For each field and kind of check, how often it failed, with one example. Posts have no `name`."""
    any_failed = """FROM (SELECT failed_checks FROM record_readings
                          UNION ALL SELECT post.failed_checks FROM post_readings)
                    WHERE len(failed_checks) > 0"""
    if not has_rows(folder, any_failed):  # saves working out each post's current reading
        return []
    sql = """SELECT site, record_set AS name, field, kind, count(*) AS failed, min(url) AS url,
                    first(found ORDER BY url, found) AS found
             FROM failed_checks GROUP BY ALL ORDER BY site, name, field, kind"""
    return query(folder, sql)


def has_posts_read_since(folder: Folder, blog: str, moment: datetime) -> bool:
    sql = "FROM post_readings WHERE blog = $blog AND read_at >= $moment"
    return has_rows(folder, sql, blog=blog, moment=moment)


def parts_read(folder: Folder, blog: str, source: str) -> set[str]:
    """The usual fields that `source` gave on any post, and the custom ones that any has, as `fields.NAME`."""
    sql = """SELECT given.key
             FROM (SELECT unnest(map_entries(sources)) AS given FROM blog_posts WHERE blog = $blog)
             WHERE given.value = $source
             UNION SELECT 'fields.' || field FROM post_fields WHERE blog = $blog AND value IS NOT NULL"""
    return set(column(folder, sql, blog=blog, source=source))


def record_rows(folder: Folder) -> Iterator[Row]:
    return stream(folder, f"SELECT * REPLACE ({in_utc('fetched_at')} AS fetched_at) {RECORDS}")


def field_names(folder: Folder, what: str) -> list[str]:
    """The field names of `records` or of `posts`, in the order in which they first appear."""
    table, order = ("records", "site, record_set, place") if what == "records" else ("blog_posts", "blog")
    sql = f"""SELECT json_keys(fields) AS names FROM {table} WHERE fields IS NOT NULL
              GROUP BY ALL ORDER BY min(row({order})), names"""
    return list(dict.fromkeys(name for names in column(folder, sql) for name in names))
