"""Queries for the report, the charts and the measures. None names a rejected or withheld seed."""

from collections.abc import Iterable, Iterator

from ...core.folder import Folder
from ...core.models.captures import SEEDS
from ...core.privacy.redaction import redact
from ..database import TEXTS, Row, column, in_utc, json_list, query, stream
from ..privacy.withheld_content import withheld_comments
from ..privacy.withholdings import withheld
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
                     duplicate_of, recovered_from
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
