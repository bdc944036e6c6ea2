"""Queries for the report and the charts. Rejected and withheld seeds are counted, and never named."""

from collections.abc import Iterator

from ...core.folder import Folder
from ...core.models.captures import SEEDS
from ..database import Row, column, in_utc, query, stream
from ..queries.seeds import BEST_FIRST, IS_KEPT

_KEPT = f"(FROM visible_seeds WHERE {IS_KEPT})"
_TRIED = "(SELECT url, problem FROM requisites WHERE owner = $owner)"


def charted_seeds(folder: Folder) -> Iterator[Row]:
    first_shared = f"{in_utc('first_shared_at')} AS first_shared_at"
    return stream(folder, f"SELECT {first_shared}, site, post_classes, score FROM {_KEPT}")


def funnel_figures(folder: Folder) -> Row:
    return query(
        folder,
        f"""WITH posts AS (SELECT id, thread_id FROM social_posts WHERE kind <> 'listed'),
            links AS (SELECT DISTINCT post_id, page_key FROM shares WHERE post_id IN (SELECT id FROM posts)),
            marked AS (
                SELECT *, {IS_KEPT} AS kept,
                       url IN (SELECT url FROM {_TRIED} WHERE problem IS NULL) AS captured FROM visible_seeds)
            SELECT (SELECT count(*) FROM posts) AS posts,
                   (SELECT count(DISTINCT thread_id) FROM posts) AS threads,
                   (SELECT count(*) FROM threads WHERE partial) AS partial_threads,
                   (SELECT count(DISTINCT post_id) FROM links) AS linking_posts,
                   (SELECT count(*) FROM links) AS links,
                   (SELECT count(*) FROM withheld_seeds) AS withheld,
                   count(*) + (SELECT count(*) FROM withheld_seeds) AS seeds,
                   count(*) FILTER (post_classes = []) AS listed,
                   count(*) FILTER (decision = 'rejected') AS rejected,
                   count(*) FILTER (kept) AS kept,
                   count(DISTINCT site) FILTER (kept) AS sites,
                   count(score) FILTER (kept) AS ranked,
                   count(liveness) FILTER (kept) AS checked,
                   count(*) FILTER (kept AND liveness = 'live') AS live,
                   count(*) FILTER (kept AND decision = 'accepted') AS accepted,
                   count(*) FILTER (kept AND captured) AS captured,
                   (SELECT count(*) FROM blog_comments) AS comments
            FROM marked""",
        owner=SEEDS,
    )[0]


def platforms(folder: Folder) -> list[Row]:
    sql = """WITH communities AS (
                 SELECT platform, list(community ORDER BY posts DESC, community) AS communities
                 FROM (SELECT platform, community, count(*) AS posts FROM social_posts
                       WHERE community IS NOT NULL GROUP BY ALL)
                 GROUP BY platform)
             SELECT platform, count(*) AS posts, count(DISTINCT thread_id) AS threads,
                    min(created_at)::DATE AS first, max(created_at)::DATE AS last,
                    coalesce(any_value(communities), []) AS communities
             FROM social_posts LEFT JOIN communities USING (platform) WHERE kind <> 'listed'
             GROUP BY platform ORDER BY posts DESC, platform"""
    return query(folder, sql)


def top_seeds(folder: Folder, count: int) -> list[Row]:
    sql = f"""SELECT url, title, description, left(text, 1000) AS opening, site,
                     published, score, decision, liveness, times_shared, flags, flag_reason, flagged_since,
                     duplicate_of
              FROM {_KEPT} ORDER BY {BEST_FIRST} LIMIT $count"""
    return query(folder, sql, count=min(count, 2**62))


def seed_troubles(folder: Folder, examples: int) -> list[Row]:
    """The seeds that are not live, by liveness, with the best few of each."""
    sql = f"""SELECT liveness, count(*) AS seeds, histogram(liveness_detail) AS reasons,
                     list({{url: url, reason: liveness_detail}} ORDER BY {BEST_FIRST})[:$examples] AS examples
              FROM {_KEPT} WHERE liveness <> 'live' GROUP BY liveness ORDER BY seeds DESC, liveness"""
    return query(folder, sql, examples=examples)


def failed_captures(folder: Folder) -> list[Row]:
    sql = f"""SELECT url, problem AS reason FROM {_KEPT} JOIN {_TRIED} USING (url)
              WHERE problem IS NOT NULL ORDER BY {BEST_FIRST}"""
    return query(folder, sql, owner=SEEDS)


def rejected_keys(folder: Folder) -> set[str]:
    sql = """SELECT unnest([seed, page_key])
             FROM visible_seed_members JOIN visible_decisions USING (seed) WHERE decision = 'rejected'"""
    return set(column(folder, sql))
