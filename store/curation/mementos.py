"""The captures of single pages, for replay and thumbnails. stages.wacz leaves out those that are withheld."""

from collections import defaultdict
from collections.abc import Iterable

from ...core.folder import Folder
from ...core.models.captures import Fetch
from ...core.urls import navigable
from ..database import TEXTS, Row, column, has_rows, json_list, query, visit
from ..queries.fetches import as_fetch

_HELD = """(FROM fetches SEMI JOIN warc_files ON name = warc_file
            WHERE status IS NOT NULL OR record_type = 'conversion')"""
_CAPTURE = "f.* REPLACE (strftime(f.fetched_at, '%Y-%m-%dT%H:%M:%S.%f+00:00') AS fetched_at)"
_URLS = TEXTS.format("$urls")


def _held(folder: Folder, condition: str, **parameters: str) -> list[Fetch]:
    """Responses, revisits and conversions, oldest first."""
    sql = f"SELECT {_CAPTURE} FROM {_HELD} f WHERE {condition} ORDER BY f.fetched_at, warc_offset"
    return list(map(as_fetch, query(folder, sql, **parameters)))


def captures_at(folder: Folder, urls: Iterable[str]) -> list[Fetch]:
    return _held(folder, f"url IN {_URLS}", urls=json_list(urls))


def urls_containing(folder: Folder, host: str, word: str) -> list[str]:
    sql = f"""SELECT DISTINCT url FROM {_HELD}
              WHERE contains(url, $host) AND contains(lower(url), lower($word))"""
    return column(folder, sql, host=host, word=word)


def captures_by_id(folder: Folder, ids: Iterable[str | None]) -> list[Fetch]:
    return _held(folder, f"record_id IN {TEXTS.format('$ids')}", ids=json_list(ids))


def possible_originals(folder: Folder, revisits: Iterable[Fetch]) -> list[Fetch]:
    names = json_list(name for revisit in revisits for name in (revisit.refers_to, revisit.payload_digest))
    named = f"record_id IN {TEXTS.format('$names')} OR payload_digest IN {TEXTS.format('$names')}"
    return _held(folder, f"record_type = 'response' AND ({named})", names=names)


def post_versions(folder: Folder, key: str) -> list[Row]:
    """The versions of the post with this page key, the current one first.

    A post that never had a page of its own is named by its exact URL instead.
    """
    urls = """SELECT post.url FROM post_readings
              WHERE $key IN (page_key, post_key) OR (starts_with(page_key, 'entry:') AND post.url = $key)"""
    sql = f"""SELECT title, text, record_id, epoch(fetched_at) AS seconds FROM blog_post_versions
              WHERE url IN ({urls}) ORDER BY "current" DESC, version DESC"""
    return query(folder, sql, key=key) if has_rows(folder, urls, key=key) else []


def records_read(folder: Folder, key: str) -> list[str]:
    """The ids of the records that stand for the seed or the blog's page with this key, best first."""
    sql = """WITH members AS (
                 SELECT page_key, m.url, record_id,
                        (NOT is_shown, m.liveness IS DISTINCT FROM 'live', page_key <> seed, m.url) AS place
                 FROM seed_members m LEFT JOIN seed_pages USING (page_key)
                 WHERE seed IN (SELECT seed FROM seed_members WHERE $key IN (page_key, seed)))
             SELECT record_id FROM (
                 SELECT 1 AS turn, place, w.record_id FROM members JOIN seed_watches w USING (url)
                 UNION ALL SELECT 2, place, f.record_id FROM members m JOIN fetches f
                     ON f.url = split_part(m.url, '#', 1) AND recovered_from IS NOT NULL
                 UNION ALL SELECT 3, NULL, record_id FROM blog_pages WHERE page_key = $key
                 UNION ALL SELECT 4, place, record_id FROM members)
             WHERE record_id IS NOT NULL ORDER BY turn, place"""
    return column(folder, sql, key=key)


def needs_of(folder: Folder, urls: Iterable[str]) -> dict[str, set[str]]:
    """The requisites of these pages and files. One that was never searched for any is not listed."""
    sql = f"""FROM (SELECT url, needs FROM requisites UNION ALL SELECT url, requested FROM renderings
                    UNION ALL SELECT url, [need] FROM former_needs)
              WHERE url IN {_URLS} OR split_part(url, '#', 1) IN {_URLS}"""
    needs = defaultdict[str, set[str]](set)
    for row in query(folder, sql, urls=json_list(urls)):
        needs[navigable(row["url"]) or row["url"]].update(row["needs"])
    return dict(needs)


def last_conversions(folder: Folder, urls: Iterable[str]) -> dict[str, Fetch]:
    """The last rendering of each of these pages. A URL that was never a page has that of its redirect."""
    sql = f"""WITH RECURSIVE hops(asked, url) AS (
                  SELECT url, url FROM {_URLS} asked(url)
                  UNION SELECT asked, location FROM hops JOIN fetches USING (url)
                  WHERE location IS NOT NULL
                    AND url NOT IN (SELECT url FROM fetches WHERE status = 200 AND location IS NULL))
              SELECT asked, {_CAPTURE} FROM hops JOIN {_HELD} f ON f.url = hops.url
              WHERE record_type = 'conversion'
              QUALIFY row_number() OVER (PARTITION BY asked ORDER BY f.fetched_at DESC) = 1"""
    with visit(folder):
        if not has_rows(folder, "SELECT 1 FROM fetches WHERE record_type = 'conversion'"):
            return {}
        rows = query(folder, sql, urls=json_list(urls))
    return {row.pop("asked"): as_fetch(row) for row in rows}


def outdone_by_copies(folder: Folder) -> set[str]:
    """The ids of the errors, redirects and web pages, such as a parker's, that a recovered copy replaces.

    A capture that was read as the page is none of them.
    """
    sql = """WITH copies AS (SELECT url, min(fetched_at) AS since FROM fetches
                             WHERE recovered_from IS NOT NULL AND status < 400 GROUP BY url),
                  own AS (SELECT *, coalesce(refers_to, record_id) AS body FROM fetches
                          WHERE recovered_from IS NULL),
                  read AS (SELECT record_id FROM post_readings UNION SELECT record_id FROM replaced_readings
                           UNION SELECT record_id FROM standing_readings
                           UNION SELECT record_id FROM seed_watches
                           UNION SELECT record_id FROM seed_pages WHERE liveness = 'live'),
                  good AS (SELECT body FROM own SEMI JOIN read USING (record_id)
                           UNION SELECT body FROM own WHERE status = 200 AND content_type NOT ILIKE '%html%'),
                  listings AS (SELECT own.url FROM own JOIN blog_pages USING (record_id) WHERE state = 'page')
             SELECT record_id FROM own JOIN copies USING (url)
             ANTI JOIN good USING (body) ANTI JOIN listings USING (url) WHERE fetched_at > since"""
    with visit(folder):
        has_copies = has_rows(folder, "SELECT 1 FROM fetches WHERE recovered_from IS NOT NULL")
        return set(column(folder, sql)) if has_copies else set()
