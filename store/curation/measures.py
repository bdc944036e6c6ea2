"""Queries for the collection measures."""

from collections.abc import Iterable, Iterator

from ...core.folder import Folder
from ...core.privacy.redaction import redact
from ..database import TEXTS, Row, json_list, stream
from ..privacy.withheld_content import withheld_comments
from ..privacy.withholdings import withheld
from ..queries.seeds import IS_KEPT


def members(folder: Folder) -> Iterator[Row]:
    """The seeds that are neither rejected nor withheld, best first."""
    return stream(
        folder,
        f"""WITH keyed AS (
               SELECT seed, list(page_key) FILTER (page_key <> seed) AS aliases
               FROM visible_seed_members GROUP BY seed
           ), of_each_post AS (
               SELECT seed, list_distinct(flatten(list(post_classes))) AS classes
               FROM visible_seed_shares GROUP BY seed, post_id
           ), posted AS (SELECT seed, list(classes) AS posts FROM of_each_post GROUP BY seed)
           SELECT url, site, list_prepend(seed, coalesce(aliases, [])) AS keys, coalesce(posts, []) AS posts,
                  published, text IS NOT NULL AS has_text
           FROM visible_seeds JOIN keyed USING (seed) LEFT JOIN posted USING (seed)
           WHERE {IS_KEPT} ORDER BY rank NULLS LAST, url""",
    )


def texts(folder: Folder, seeds: Iterable[str], characters: int) -> Iterator[Row]:
    sql = f"""SELECT seed, url, left(text, $characters) AS text FROM visible_seeds
              WHERE text IS NOT NULL AND seed IN {TEXTS.format("$seeds")}"""
    rows = stream(folder, sql, seeds=json_list(seeds), characters=characters)
    held, (comments, _) = withheld(folder), withheld_comments(folder)
    return (row | {"text": redact(comments.cut_from(row["text"], row["url"]), held)} for row in rows)
