"""What merging pages into seeds reads and writes."""

from collections.abc import Iterable, Iterator

from ..core.folder import Folder
from ..core.models.merges import PageMerge, ShownPage
from .database import column, insert, stream, transaction, tuples
from .queries.recrawl import CAPTURED_SEEDS


def shown_pages(folder: Folder) -> Iterator[ShownPage]:
    sql = """SELECT page_key, landed_key, coalesce(url, addresses[1]) AS url, stated_key, liveness,
                    liveness_detail, title, sketch, static_digest,
                    CASE WHEN sketch LIKE 'l%' THEN md5(text) ELSE left(text, 3000) END AS text
             FROM shared_pages LEFT JOIN seed_pages USING (page_key)"""
    return (ShownPage(**row) for row in stream(folder, sql))


def captured_urls(folder: Folder) -> set[str]:
    return set(column(folder, CAPTURED_SEEDS))


def withheld_keys(folder: Folder) -> list[str]:
    return column(folder, "SELECT target FROM withheld_places WHERE extent = 'page'")


def rows_beside_a_rejection(folder: Folder) -> list[str]:
    """The URLs of a rejected seed's pages, if a live one stood undecided when another was rejected."""
    sql = """WITH members AS (
                 SELECT seed, coalesce(landed_key, page_key) AS key, m.liveness, addresses,
                        CASE WHEN landed_key IS NULL THEN addresses[1] ELSE p.url END AS url
                 FROM seed_members m JOIN shared_pages USING (page_key) JOIN seed_pages p USING (page_key)
                 WHERE seed IN (SELECT seed FROM decisions WHERE decision = 'rejected')
             ), rejections AS (
                 SELECT seed, coalesce(landed_key, page_key) AS key, decided_at
                 FROM page_marks m JOIN decision_log d USING (page_key) LEFT JOIN seed_pages USING (page_key)
                 WHERE d.line = decision_line AND m.decision = 'reject'
             ), left_standing AS (
                 SELECT seed, key
                 FROM (SELECT *, unnest(addresses) AS address FROM members ANTI JOIN rejections USING (key))
                 JOIN fetches f ON f.url = address
                 JOIN (SELECT seed, max(decided_at) AS decided_at FROM rejections GROUP BY seed) USING (seed)
                 WHERE liveness = 'live' AND fetched_at < decided_at)
             SELECT url FROM members WHERE seed IN (SELECT seed FROM left_standing)
                AND key IN (SELECT key FROM left_standing UNION SELECT key FROM rejections)"""
    return column(folder, sql)


def rejected_pages(folder: Folder) -> dict[str, str]:
    """The key of each page of a rejected seed, and the URL that was rejected."""
    sql = """SELECT page_key, d.url FROM visible_seed_members JOIN visible_decisions d USING (seed)
             WHERE decision = 'rejected'"""
    return dict(tuples(folder, sql))


def replace_merges(folder: Folder, merges: Iterable[PageMerge]) -> None:
    """A seed whose key changes keeps the best score of its pages, until the next ranking."""
    with transaction(folder) as connection:
        connection.execute(
            """CREATE OR REPLACE TEMP TABLE former AS SELECT page_key, seed AS was FROM seed_members;
               DELETE FROM page_merges"""
        )
        insert(connection, "page_merges", merges)
        connection.execute(
            """INSERT INTO seed_scores
                   SELECT s.* REPLACE (m.seed AS seed)
                   FROM (FROM seed_members ANTI JOIN seed_scores USING (seed)) m
                   JOIN former USING (page_key) JOIN seed_scores s ON s.seed = was
                   QUALIFY row_number() OVER (PARTITION BY m.seed ORDER BY rank) = 1;
               DELETE FROM seed_scores WHERE seed NOT IN (SELECT seed FROM seed_members);
               DROP TABLE former"""
        )
