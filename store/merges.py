"""What merging pages into seeds reads and writes."""

from collections.abc import Iterable, Iterator

from ..core.folder import Folder
from ..core.models.merges import PageMerge, ShownPage
from .database import column, insert, stream, transaction, tuples
from .queries.recrawl import CAPTURED_SEEDS


def shown_pages(folder: Folder) -> Iterator[ShownPage]:
    sql = """SELECT page_key, landed_key, coalesce(url, addresses[1]) AS url, stated_key, liveness,
                    liveness_detail, title, sketch,
                    CASE WHEN sketch LIKE 'l%' THEN NULL ELSE left(text, 3000) END AS text
             FROM shared_pages LEFT JOIN seed_pages USING (page_key)"""
    return (ShownPage(**row) for row in stream(folder, sql))


def captured_urls(folder: Folder) -> set[str]:
    return set(column(folder, CAPTURED_SEEDS))


def withheld_keys(folder: Folder) -> list[str]:
    return column(folder, "SELECT target FROM withheld_places WHERE extent = 'page'")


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
