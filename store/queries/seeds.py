"""Queries about seeds."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass

from ...core.folder import Folder
from ..database import (
    Connection,
    Row,
    column,
    has_rows,
    in_utc,
    rows_of,
    stream,
    transaction,
    tuples,
)

# SQL fragments for queries on the view `seeds`.
IS_KEPT = "decision IS DISTINCT FROM 'rejected' AND NOT withheld"
BEST_FIRST = "rank NULLS LAST, times_shared DESC, url"


@dataclass(frozen=True, slots=True, kw_only=True)
class Selection:
    """Which seeds to take, best first. Rejected and withheld ones never are."""

    accepted: bool = False
    top: int | None = None
    min_score: float | None = None


_SELECTED = f"""
    SELECT *, row_number() OVER (ORDER BY {BEST_FIRST}) AS place FROM visible_seeds
    WHERE {IS_KEPT} AND (NOT $accepted OR decision = 'accepted')
      AND ($min_score::DOUBLE IS NULL OR score >= $min_score)
    ORDER BY place LIMIT $top"""


def _parameters(selection: Selection) -> Row:
    return asdict(selection) | {"top": selection.top and min(selection.top, 2**62)}


def selected_urls(folder: Folder, selection: Selection) -> list[str]:
    return column(folder, f"SELECT url FROM ({_SELECTED}) ORDER BY place", **_parameters(selection))


def selected_seeds(folder: Folder, selection: Selection) -> Iterator[Row]:
    sql = f"""WITH provenance AS (
                  SELECT seed, list({{
                      post_id: post_id, post_url: post_url, thread_id: thread_id, thread_title: thread_title,
                      platform: platform, community: community, author: author,
                      shared_at: {in_utc("shared_at")}, url: url, anchor: anchor,
                      context: context, post_classes: post_classes, furniture: furniture
                  }} ORDER BY shared_at, post_id, url) AS shared_in
                  FROM visible_seed_shares GROUP BY seed)
              SELECT url, variants, title, description, site, language, published, blog, s.score,
                     s.flags, flag_reason, {in_utc("flagged_since")} AS flagged_since,
                     note, tags, scope, added, revision,
                     (SELECT url FROM visible_seed_faces WHERE seed = s.duplicate_of) AS duplicate_of,
                     coalesce(proxies, MAP {{}}) AS proxies, coalesce(evidence, MAP {{}}) AS evidence,
                     post_classes, decision, liveness, liveness_detail, recovered_from, times_shared,
                     coalesce(shared_in, []) AS shared_in
              FROM ({_SELECTED}) s LEFT JOIN provenance USING (seed)
              LEFT JOIN visible_seed_scores USING (seed)
              ORDER BY place"""
    return stream(folder, sql, **_parameters(selection))


def pages_to_fetch(folder: Folder) -> list[tuple[str, list[str]]]:
    """Each shared page with no final response yet, and its URLs, unless rejected or withheld."""
    sql = """SELECT page_key, addresses FROM shared_pages LEFT JOIN seed_pages USING (page_key)
             WHERE settled IS NOT TRUE
               AND page_key NOT IN (SELECT seed FROM decisions WHERE decision = 'rejected')
               AND coalesce(landed_key, page_key) NOT IN (FROM withheld_seeds)
             ORDER BY page_key"""
    return tuples(folder, sql)


def shared_pages(folder: Folder, *, unread_only: bool = False) -> list[tuple[str, list[str]]]:
    unread = "ANTI JOIN seed_pages USING (page_key)" if unread_only else ""
    return tuples(folder, f"SELECT page_key, addresses FROM shared_pages {unread} ORDER BY page_key")


def mark_unreachable_if_offline(folder: Folder) -> bool:
    """If no host has ever responded, the network may be down, so mark dead seeds as unreachable instead."""
    if has_rows(folder, "FROM captures"):
        return False
    with transaction(folder) as connection:
        connection.execute("UPDATE seed_pages SET liveness = 'unreachable' WHERE liveness = 'dead'")
        return bool(rows_of(connection, "FROM seed_pages WHERE liveness = 'unreachable' LIMIT 1"))


def settle_unshared_seeds(connection: Connection) -> None:
    """A page that no post shares is a seed only if the curator added it, or accepts it."""
    wanted = "(SELECT seed FROM seed_marks WHERE added OR decision = 'accept')"
    connection.execute(
        f"""DELETE FROM shared_pages WHERE page_key NOT IN (SELECT page_key FROM shares) AND page_key NOT IN (
               SELECT page_key FROM seed_members WHERE seed IN {wanted});
           INSERT INTO shared_pages
               SELECT arg_max(page_key, line), [arg_max(url, line)], arg_max(site, line) FROM seed_log
               WHERE seed IN {wanted} AND seed NOT IN (SELECT seed FROM seed_members) GROUP BY seed;
           DELETE FROM seed_pages WHERE page_key NOT IN (
               SELECT page_key FROM shared_pages UNION SELECT page_key FROM decision_log);
           DELETE FROM seed_scores WHERE seed NOT IN (SELECT seed FROM seed_members)"""
    )
