"""The pages that `qa` can replay, and what it can try to fetch for them."""

from collections.abc import Iterable, Iterator
from datetime import datetime

from ...core.folder import Folder
from ...core.models.captures import IMPORT
from ..database import TEXTS, Row, column, json_list, query, stream


def pages_and_gaps(folder: Folder) -> list[Row]:
    """Each page that is held or known of, with the URLs that it lacks. Withheld ones are left out."""
    sql = """SELECT owner, page, bool_or(checked_by IS NOT NULL) AS is_held,
                    bool_or(checked_by = 'browser') IS TRUE AND NOT bool_or(matters) AS is_proved,
                    coalesce(list(DISTINCT url) FILTER (
                        matters AND url IS NOT NULL AND cause <> 'export-only'), []) AS missing,
                    coalesce(list(url) FILTER (matters AND cause = 'other-page'), []) AS replaced
             FROM visible_findings WHERE matters OR checked_by IS NOT NULL
             GROUP BY ALL ORDER BY owner, page"""
    return query(folder, sql)


def findings_on(folder: Folder, pages: Iterable[str]) -> list[Row]:
    """The gaps that matter on these very pages, and a row with `checked_by` for each page that is held."""
    sql = f"""SELECT owner, page, url, kind, cause, matters, checked_by, patch_by, reason
              FROM visible_findings
              WHERE (matters OR checked_by IS NOT NULL) AND page IN {TEXTS.format("$pages")}
              ORDER BY page, url, cause"""
    return list(stream(folder, sql, pages=json_list(pages)))


def unread_imports(folder: Folder) -> Iterator[str]:
    """The imported web pages that belong to no blog, and that no other page is known to embed."""
    sql = """SELECT url FROM fetches
             WHERE split_part(warc_file, '-', 1) = $purpose AND status = 200 AND truncated IS NULL
                 AND content_type ILIKE '%html%'
             EXCEPT (SELECT url FROM requisites UNION ALL SELECT url FROM blog_pages
                     UNION ALL SELECT need FROM needs WHERE role <> 'link')
             ORDER BY url"""
    return (row["url"] for row in stream(folder, sql, purpose=IMPORT))


def fetched_since(folder: Folder, moment: datetime) -> int:
    """The URLs that have come whole, less those that only gave a web page again."""
    sql = """WITH whole AS (SELECT url, fetched_at, content_type ILIKE '%html%' AS is_html FROM fetches
                            WHERE status BETWEEN 200 AND 299 AND truncated IS NULL)
             SELECT count(DISTINCT url) FROM whole
             ANTI JOIN (FROM whole WHERE is_html AND fetched_at < $moment) USING (url, is_html)
             WHERE fetched_at >= $moment AND NOT ends_with(url, '/robots.txt')"""
    return column(folder, sql, moment=moment)[0]


def unchecked_pages(folder: Folder) -> list[str]:
    sql = "SELECT page FROM visible_findings WHERE cause = 'unrendered' EXCEPT SELECT url FROM renderings"
    return column(folder, sql)


def restricted_pages(folder: Folder) -> set[str]:
    """The pages whose last capture was made with a login."""
    sql = """WITH shut AS (SELECT url FROM captures GROUP BY url
                           HAVING arg_max(restricted IS TRUE, fetched_at))
             FROM shut UNION SELECT url FROM renderings WHERE split_part(url, '#', 1) IN (FROM shut)"""
    return set(column(folder, sql))


def blogs_with_unread_doms(folder: Folder, since: datetime) -> set[str]:
    sql = """SELECT DISTINCT blog FROM blog_pages WHERE url IN (
                 SELECT url FROM fetches
                 WHERE record_type = 'conversion' AND detail IS NOT NULL AND fetched_at >= $since)"""
    return set(column(folder, sql, since=since))


def recovered_pages(folder: Folder) -> set[str]:
    """The URLs for which a web archive's copy stands, since no capture of the live page does."""
    sql = """SELECT url FROM fetches WHERE recovered_from IS NOT NULL AND status < 400
             EXCEPT SELECT url FROM fetches
                    WHERE recovered_from IS NULL AND NOT starts_with(warc_file, 'recover-') AND record_id IN (
                        SELECT record_id FROM blog_pages UNION ALL SELECT record_id FROM seed_watches)"""
    return set(column(folder, sql))
