"""Queries about blogs."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from ...core.folder import Folder
from ...core.models.blogs import FeedEntry
from ...core.models.captures import EXPORT_URN
from ...core.models.harvests import Blog, BlogPage, PageState, Route, exported_pages_key
from ..database import Row, column, has_rows, in_utc, query, stream
from ..spill_files import SpillFile

_PAGES = "FROM blog_pages ORDER BY blog, page_key"


def known_pages(folder: Folder) -> dict[str, list[BlogPage]]:
    pages: defaultdict[str, list[BlogPage]] = defaultdict(list)
    for row in stream(folder, _PAGES):
        pages[_filed_under(row)].append(_as_page(row))
    return pages


def spilled_pages(folder: Folder, scratch: Path) -> SpillFile[BlogPage]:
    """As `known_pages`, but left on disk until a blog's are asked for."""
    return SpillFile(scratch, ((_filed_under(row), row) for row in stream(folder, _PAGES)), _as_page)


def _filed_under(row: Row) -> str:
    is_only_exported = row["routes"] == [Route.EXPORT] and row["state"] == PageState.PENDING
    return exported_pages_key(row["blog"]) if is_only_exported else row["blog"]


def _as_page(row: Row) -> BlogPage:
    row["state"], row["routes"] = PageState(row["state"]), tuple(map(Route, row["routes"]))
    if entry := row["entry"]:
        row["entry"] = FeedEntry(**_with_tuples(entry))
    return BlogPage(**row)


def earlier_harvests(folder: Folder) -> list[Blog]:
    rows = query(folder, "SELECT * FROM blog_harvests ORDER BY alias DESC, harvested_at")
    return [Blog(**_with_tuples(row)) for row in rows]


def _with_tuples(row: Row) -> Row:
    return {name: tuple(value) if isinstance(value, list) else value for name, value in row.items()}


def completeness(folder: Folder) -> list[Row]:
    """Each blog with its counts of posts by route, and its first few misses and flagged posts.

    It repeats the counts of the view `blogs`, since reading that view too would double its cost.
    """
    # Planning this query takes longer than all else that `status` asks.
    if not has_rows(folder, "SELECT 1 FROM blog_harvests UNION ALL SELECT 1 FROM export_records"):
        return []
    sql = """WITH current AS MATERIALIZED (
                 SELECT blog, page_key, post_key, digest, gone, flags, flag_reason, own_flags, is_exported
                 FROM current_readings),
             flagged AS (
                 SELECT blog, count(*) AS flagged,
                        list({'url': post.url, 'flags': flags, 'reason': flag_reason,
                              'is_intact': own_flags = []} ORDER BY post.url)[:20] AS flagged_posts
                 FROM (FROM current WHERE flags <> []) JOIN post_readings USING (blog, page_key, digest)
                 GROUP BY blog),
             shared AS (
                 SELECT r.blog, count(DISTINCT post_key) AS shared
                 FROM post_readings r JOIN current c USING (post_key)
                 WHERE c.blog <> r.blog AND (r.blog, post_key) NOT IN (SELECT blog, post_key FROM current)
                       AND NOT starts_with(post_key, 'entry:')
                 GROUP BY r.blog),
             absent AS MATERIALIZED (FROM blog_misses),
             misses AS (SELECT *, kept_from_export AND reason = 'not fetched yet' AS is_unasked
                        FROM absent WHERE NOT broken_link AND NOT left_out),
             uncaptured AS (
                 SELECT blog, count(*) AS export_only FROM current c
                 WHERE is_exported AND (blog, post_key) NOT IN (
                     SELECT blog, post_key FROM post_readings
                     WHERE exported IS NULL AND (blog, page_key) NOT IN (
                         SELECT blog, page_key FROM blog_pages WHERE record_id IS NULL))
                 GROUP BY blog),
             by_route AS (
                 SELECT blog, histogram(route) AS routes FROM (
                     SELECT blog, unnest(routes) AS route FROM blog_pages
                     WHERE (blog, page_key) IN (SELECT blog, if(is_exported, post_key, page_key) FROM current)
                        OR (blog, url) IN (SELECT blog, url FROM misses))
                 GROUP BY blog),
             files AS (
                 SELECT owner AS blog, count(DISTINCT need) AS unfetched_files
                 FROM (SELECT owner, unnest(needs) AS need FROM requisites
                       WHERE starts_with(url, $exported))
                 WHERE need NOT IN (SELECT url FROM fetches) AND NOT is_tracker(need) GROUP BY owner),
             missed AS (
                 SELECT blog, count(*) AS missed, count_if(is_unasked) AS unasked,
                        arg_min(misses, url, 20) FILTER (NOT is_unasked) AS misses,
                        count_if(kept_from_feed AND NOT kept_from_export) AS kept_from_feed,
                        count_if(kept_from_export) AS missed_exported
                 FROM misses GROUP BY blog),
             hidden AS (
                 SELECT blog, count(DISTINCT coalesce(known_as, page_key)) AS withheld_posts
                 FROM blog_pages LEFT JOIN withheld_posts USING (page_key)
                 WHERE (state = 'post' OR listed OR post_shaped) AND state NOT IN ('page', 'moved')
                       AND is_withheld(page_key) GROUP BY blog),
             -- It is walled if a wall hides posts and none is open; or hides its front page and some posts.
             walls AS (
                 SELECT blog, bool_or(is_wall AND (listed OR post_shaped OR url = blog))
                              AND NOT bool_or(state = 'post' AND NOT is_wall)
                              AND (bool_or(listed OR post_shaped) OR NOT bool_or(state = 'page'))
                              OR bool_or(is_wall AND url = blog) AND bool_or(is_wall AND state = 'post')
                              AS is_walled
                 FROM (SELECT *, (interstitial <> 'script-only page' AND (state = 'failed' OR flag = 'wall'))
                                 IS TRUE AS is_wall FROM blog_pages)
                 GROUP BY blog)
             SELECT h.*, coalesce(withheld_posts, 0) AS withheld_posts, is_walled IS TRUE AS is_walled,
                    (SELECT coalesce(min(url, 20), []) FROM absent a
                     WHERE a.blog = h.blog AND broken_link) AS dead_links,
                    coalesce(routes, MAP {}) AS routes, coalesce(missed.misses, []) AS misses,
                    coalesce(missed.missed, 0) AS missed, coalesce(kept_from_feed, 0) AS kept_from_feed,
                    coalesce(export_only, 0) AS export_only, coalesce(missed_exported, 0) AS missed_exported,
                    coalesce(unfetched_files, 0) AS unfetched_files,
                    coalesce(unasked, 0) AS unasked, coalesce(shared.shared, 0) AS shared,
                    coalesce(flagged.flagged, 0) AS flagged, coalesce(flagged_posts, []) AS flagged_posts,
                    (SELECT count(*) FROM current c WHERE c.blog = h.blog) AS posts,
                    (SELECT count(*) FROM current c WHERE c.blog = h.blog AND gone) AS gone,
                    (SELECT count(*) FROM current c WHERE c.blog = h.blog AND (blog, post_key) IN (
                         SELECT blog, page_key FROM blog_pages JOIN fetches USING (record_id)
                         WHERE starts_with(warc_file, 'recover-'))) AS recovered,
                    (SELECT count(*) FROM absent a WHERE a.blog = h.blog AND a.left_out) AS left_out,
                    (SELECT count(*) FROM absent a WHERE a.blog = h.blog AND broken_link) AS broken_links,
                    (SELECT count(*) FROM blog_pages p WHERE p.blog = h.blog AND state = 'trap') AS traps,
                    (SELECT count(*) FROM blog_pages p
                     WHERE p.blog = h.blog AND reason LIKE 'a soft 404%') AS soft_404s
             FROM latest_harvests h LEFT JOIN by_route USING (blog) LEFT JOIN missed USING (blog)
             LEFT JOIN flagged USING (blog) LEFT JOIN shared USING (blog) LEFT JOIN uncaptured USING (blog)
             LEFT JOIN hidden USING (blog) LEFT JOIN walls USING (blog) LEFT JOIN files USING (blog)
             ORDER BY blog"""
    return query(folder, sql, exported=EXPORT_URN)


def comment_count(folder: Folder, blogs: list[str]) -> int:
    sql = "SELECT count(*) AS comments FROM blog_comments WHERE list_contains($blogs, blog)"
    return column(folder, sql, blogs=blogs)[0] if has_rows(folder, "FROM comment_readings") else 0


POSTS = """FROM (SELECT p.*, coalesce(merged_tags, []) AS merged_tags FROM blog_posts p LEFT JOIN (
               SELECT url, blog, without_repeats(list(tag ORDER BY place)) AS merged_tags
               FROM visible_post_tags GROUP BY ALL) USING (url, blog))
           ORDER BY blog, published_at DESC NULLS LAST, url"""
COMMENTS = "FROM blog_comments ORDER BY blog, post_url, place"
STANDING_PAGES = "FROM blog_standing_pages ORDER BY blog, url"


def posts(folder: Folder) -> Iterator[Row]:
    columns = f"* EXCLUDE (published_at, markup) REPLACE ({in_utc('fetched_at')} AS fetched_at)"
    return stream(folder, f"SELECT {columns} {POSTS}")


def standing_pages(folder: Folder) -> Iterator[Row]:
    return stream(folder, f"SELECT * REPLACE ({in_utc('fetched_at')} AS fetched_at) {STANDING_PAGES}")


def comments(folder: Folder) -> Iterator[Row]:
    return stream(folder, f"SELECT * EXCLUDE (published_at) {COMMENTS}")
