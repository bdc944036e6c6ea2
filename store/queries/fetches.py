"""What has been fetched, and what captured pages still need."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime
from pathlib import Path

from ...core.folder import Folder
from ...core.models.captures import SEEDS, Fetch, History, Purpose
from ...core.models.renderings import TEXT
from ...core.urls import bare_host
from ..database import TEXTS, Row, column, json_list, stream, tuples
from ..spill_files import SpillFile

# A revisit may refer only to a finished WARC, so records in unfinished ones are not offered.
_FINISHED = "fetches SEMI JOIN warc_files ON name = warc_file"
_WHOLE = "record_type = 'response' AND status = 200 AND truncated IS NULL AND failure IS NULL"
_MAY_BE_PAGE = "NOT regexp_matches(coalesce(content_type, ''), '^(image|audio|video|font)/|css|script')"
_READ_DOM = "record_type = 'conversion' AND detail IS NOT NULL"
# A response gives way to its DOM. One that was never rendered may lack the text that an earlier DOM had.
READABLE = f"""SELECT f.* FROM (FROM {_FINISHED} WHERE ({_WHOLE}) OR ({_READ_DOM})) f
    LEFT JOIN (SELECT url, refers_to AS record_id, bool_or(detail IS NOT NULL) AS is_replaced
               FROM fetches WHERE record_type = 'conversion' GROUP BY ALL) USING (url, record_id)
    ASOF LEFT JOIN (SELECT url, fetched_at, detail AS added
                    FROM fetches WHERE record_type = 'conversion') last
        ON last.url = f.url AND last.fetched_at < f.fetched_at
    WHERE record_type = 'conversion' OR NOT coalesce(is_replaced, contains(added, '{TEXT}'), false)"""


def as_fetch(row: Row) -> Fetch:
    row["fetched_at"] = datetime.fromisoformat(row["fetched_at"])
    return Fetch(**row)


def attempts(folder: Folder, purposes: Iterable[str], without: Iterable[str] = ()) -> Iterator[Row]:
    """Every attempt at robots.txt files and at the URLs requested for `purposes`, by URL and oldest first."""
    sql = f"""WITH wanted AS (
                  SELECT url FROM fetches WHERE ends_with(url, '/robots.txt')
                      OR split_part(warc_file, '-', 1) IN {TEXTS.format("$purposes")})
              SELECT fetches.* FROM {_FINISHED} SEMI JOIN wanted USING (url)
              WHERE (status IS NOT NULL OR failure IS NOT NULL OR record_type = 'conversion')
                  AND (recovered_from IS NULL OR record_type <> 'revisit')
                  AND split_part(warc_file, '-', 1) NOT IN {TEXTS.format("$without")}
              ORDER BY url, fetched_at, warc_offset"""
    return stream(folder, sql, purposes=json_list(purposes), without=json_list(without))


def failing_seeds(folder: Folder) -> dict[str, History]:
    """The history of each shared page whose own host is known to be at fault, by page key.

    A host is at fault once it has failed in a job in which another host responded by the same scheme.
    Until then the fault may lie with this machine's network, HTTP proxy or certificates.
    """
    sql = """WITH tried AS (SELECT *, (warc_file, split_part(url, ':', 1)) AS route FROM fetches),
                  failing AS (SELECT page_key, f.url FROM seed_pages JOIN fetches f USING (record_id)
                              WHERE NOT settled)
             SELECT page_key, fetches.* FROM failing JOIN fetches USING (url)
             WHERE (status IS NOT NULL OR failure IS NOT NULL) AND recovered_from IS NULL AND url IN (
                 SELECT url FROM tried SEMI JOIN (SELECT route FROM tried WHERE status < 500) USING (route))
             ORDER BY fetched_at, warc_offset"""
    rows = stream(folder, sql)
    known: dict[str, History] = {}
    for row in rows:
        key, fetch = row.pop("page_key"), as_fetch(row)
        known[key] = (known.get(key) or History(fetch)).after(fetch)
    return known


def borrowed_originals(folder: Folder) -> Iterator[Row]:
    """The imported responses that an imported revisit may refer to, with its URL as `borrower`."""
    return stream(
        folder,
        f"""WITH imported AS (FROM {_FINISHED} WHERE split_part(warc_file, '-', 1) = $purpose),
                 revisits AS (FROM imported WHERE record_type = 'revisit'),
                 responses AS (FROM imported WHERE record_type = 'response'),
                 firsts AS (SELECT payload_digest, arg_min(record_id, (fetched_at, warc_offset)) AS record_id
                            FROM responses GROUP BY payload_digest)
            SELECT * FROM responses JOIN (
                SELECT url AS borrower, refers_to AS record_id FROM revisits
                UNION SELECT url, record_id FROM responses SEMI JOIN revisits USING (url)
                UNION SELECT url, firsts.record_id FROM revisits JOIN firsts USING (payload_digest)
            ) USING (record_id) ORDER BY borrower""",
        purpose=Purpose.IMPORT,
    )


def finished_captures(folder: Folder) -> list[Fetch]:
    """Every response and revisit, oldest first."""
    rows = stream(folder, f"FROM {_FINISHED} WHERE status IS NOT NULL ORDER BY fetched_at, warc_offset")
    return list(map(as_fetch, rows))


def record_ids(folder: Folder) -> set[str]:
    return {row["record_id"] for row in stream(folder, "SELECT record_id FROM fetches")}


def whole_pages(folder: Folder, purpose: str = "") -> dict[str, list[Fetch]]:
    """Every whole 200 response that could be a blog's page or feed, by host and oldest first."""
    sql = f"""FROM {_FINISHED} WHERE {_WHOLE} AND {_MAY_BE_PAGE} AND starts_with(warc_file, $purpose)
              ORDER BY fetched_at"""
    return _by_host(stream(folder, sql, purpose=purpose))


def readable_pages(folder: Folder) -> dict[str, list[Fetch]]:
    """As `whole_pages`, but with the rendered DOM in place of each response that scripts added to."""
    return _by_host(stream(folder, f"FROM ({READABLE}) WHERE {_MAY_BE_PAGE} ORDER BY fetched_at"))


def last_good_captures(folder: Folder) -> dict[str, Fetch]:
    """What each seed's next visit is compared with: a response, or its DOM if scripts added to it."""
    sql = """WITH held AS (
                 SELECT w.url AS seed, f FROM seed_watches w JOIN fetches f USING (record_id)
                 UNION ALL
                 SELECT w.url, f FROM seed_watches w JOIN fetches f ON f.refers_to = w.record_id
                 WHERE record_type = 'conversion' AND detail IS NOT NULL
                   AND split_part(f.url, '#', 2) IN ('', split_part(w.url, '#', 2))
                   AND fetched_at < coalesce(failing_since, 'infinity'))
             SELECT seed, arg_max(f, f.fetched_at) AS capture FROM held GROUP BY seed"""
    return {row["seed"]: as_fetch(row["capture"]) for row in stream(folder, sql)}


def _by_host(rows: Iterable[Row]) -> dict[str, list[Fetch]]:
    by_host: defaultdict[str, list[Fetch]] = defaultdict(list)
    for fetch in map(as_fetch, rows):
        by_host[bare_host(fetch.url)].append(fetch)
    return dict(by_host)


def front_pages(folder: Folder) -> list[tuple[str, Fetch]]:
    """Each harvested blog's URL as it was given, with each whole capture of its front page."""
    sql = f"""SELECT address, f AS capture FROM blog_harvests JOIN (FROM {_FINISHED} WHERE {_WHOLE}) f
              ON f.url = blog WHERE ever_reached
                  AND (recovered_from IS NOT NULL OR record_id IN (SELECT record_id FROM blog_pages))"""
    return [(row["address"], as_fetch(row["capture"])) for row in stream(folder, sql)]


def live_posts(folder: Folder) -> list[Fetch]:
    """The responses, from the live web, in which posts were last read and found sound."""
    sql = f"""FROM {_FINISHED} WHERE {_WHOLE} AND recovered_from IS NULL AND record_id IN (
                  SELECT record_id FROM post_readings
                  SEMI JOIN (FROM current_readings WHERE own_flags = []) USING (blog, page_key, digest))"""
    return list(map(as_fetch, stream(folder, sql)))


def known_warcs(folder: Folder) -> set[str]:
    return set(column(folder, "SELECT name FROM warc_files"))


def capture_problems(folder: Folder) -> dict[str, str | None]:
    """Each seed that `capture` has tried, and what went wrong, if anything."""
    return dict(tuples(folder, "SELECT url, problem FROM requisites WHERE owner = $owner", owner=SEEDS))


def commonest_failure(folder: Folder) -> tuple[str, int]:
    """One example of the commonest kind of failure, in libcurl's words, and on how many hosts it was met."""
    sql = """SELECT min(detail) AS detail, count(DISTINCT split_part(url, '/', 3)) AS hosts
             FROM fetch_failures GROUP BY failure ORDER BY hosts DESC, detail LIMIT 1"""
    return next(iter(tuples(folder, sql)), ("no cause is known", 0))


def spilled_unchecked_pages(folder: Folder, scratch: Path) -> SpillFile[Row]:
    """By blog, the `urls` of pages that a browser has still to check, and what it last `lacked` for them.

    With nothing lacked, no browser has run their scripts. If `is_unread`, it is not known that they have any.
    """
    sql = """SELECT blog, coalesce(lacked, []) AS lacked, checked_by IS NULL AS is_unread, list(url) AS urls
             FROM blog_pages LEFT JOIN renderings USING (url)
             WHERE checked_by = 'none' OR lacked <> []
                 OR checked_by IS NULL AND state IN ('post', 'page', 'failed')
                 AND url IN (SELECT url FROM fetches WHERE status = 200 AND contains(content_type, 'html'))
             GROUP BY ALL ORDER BY blog"""
    return SpillFile(scratch, ((row["blog"], row) for row in stream(folder, sql)), dict)
