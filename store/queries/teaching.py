"""The few pages that teaching needs, found without loading a collection's captures."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime

from ...core.folder import Folder
from ...core.models.captures import Fetch
from ..database import TEXTS, Row, column, json_list, query, stream
from .fetches import READABLE, as_fetch


def captures_at(folder: Folder, urls: Iterable[str]) -> dict[str, list[Fetch]]:
    """The captures that can be read for each of these URLs, newest first, through any redirects."""
    sql = f"""WITH RECURSIVE led(asked, url, hops) AS (
                  SELECT url, url, 0 FROM {TEXTS.format("$urls")} AS given(url)
                  UNION SELECT asked, location, hops + 1 FROM led JOIN fetches USING (url)
                  WHERE location IS NOT NULL AND hops < 5)
              SELECT asked, pages.* FROM (SELECT DISTINCT asked, url FROM led)
              JOIN ({READABLE}) pages USING (url)
              ORDER BY fetched_at DESC"""
    rows = stream(folder, sql, urls=json_list(urls))
    found: defaultdict[str, list[Fetch]] = defaultdict(list)
    for row in rows:
        found[row.pop("asked")].append(as_fetch(row))
    return dict(found)


def blog_page(folder: Folder, key: str) -> Row | None:
    sql = "SELECT blog, url, state FROM blog_pages WHERE page_key = $key ORDER BY length(blog) DESC LIMIT 1"
    return next(iter(query(folder, sql, key=key)), None)


def some_posts(folder: Folder, blog: str, count: int) -> list[str]:
    """A sample that is the same each time. Posts whose URLs follow the blog's pattern come first."""
    sql = """SELECT url FROM blog_pages WHERE blog = $blog AND state = 'post' AND NOT is_withheld(page_key)
             ORDER BY NOT (listed OR post_shaped), md5(page_key) LIMIT $count"""
    return column(folder, sql, blog=blog, count=count)


def post_titles(folder: Folder, blog: str, count: int) -> list[Row]:
    """The newest posts that have a page of their own."""
    sql = """SELECT p.url, r.post.title
             FROM visible_post_readings r JOIN visible_blog_pages p USING (blog, page_key)
             WHERE blog = $blog AND p.state = 'post'
             ORDER BY r.post.published DESC NULLS LAST, p.url LIMIT $count"""
    return query(folder, sql, blog=blog, count=count)


def post_count(folder: Folder, blog: str) -> int:
    sql = "SELECT count(*) AS posts FROM visible_post_readings WHERE blog = $blog"
    return column(folder, sql, blog=blog)[0]


def source_counts(folder: Folder, blog: str, since: datetime) -> list[Row]:
    """Of the posts read since then: how many got each part from each source, with one example."""
    sql = """WITH posts AS (
                 SELECT v.post.url, r.post.sources FROM visible_post_readings v
                 JOIN post_readings r USING (blog, page_key, digest)
                 WHERE blog = $blog AND r.read_at >= $since)
             SELECT given.key AS part, given.value AS source, count(*) AS posts, min(url) AS url,
                    (SELECT count(*) FROM posts) AS read
             FROM (SELECT url, unnest(map_entries(sources)) AS given FROM posts) GROUP BY ALL ORDER BY ALL"""
    return query(folder, sql, blog=blog, since=since)
