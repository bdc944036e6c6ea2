"""The few pages that teaching needs, found without loading a collection's captures."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime

import orjson

from ...core.decisions.entries import Entry
from ...core.folder import Folder
from ...core.models.captures import Fetch
from ..database import TEXTS, Row, column, json_list, query, stream, tuples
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


def blogs_with_posts(folder: Folder) -> list[Row]:
    sql = "SELECT blog, count(*) AS posts FROM current_readings WHERE NOT is_exported GROUP BY blog"
    return query(folder, f"{sql} ORDER BY regexp_replace(blog, '^https?://', '')")


def post_titles(folder: Folder, blog: str, count: int) -> list[Row]:
    """The newest posts that have a page of their own."""
    sql = """SELECT p.url, r.post.title
             FROM visible_post_readings r JOIN visible_blog_pages p USING (blog, page_key)
             WHERE blog = $blog AND p.state = 'post'
             ORDER BY r.post.published DESC NULLS LAST, p.url LIMIT $count"""
    return query(folder, sql, blog=blog, count=count)


def post_count(folder: Folder, blog: str) -> int:
    sql = "SELECT count(*) AS posts FROM current_readings WHERE blog = $blog AND NOT is_exported"
    return column(folder, sql, blog=blog)[0]


def source_counts(folder: Folder, blog: str, since: datetime) -> list[Row]:
    """Of the posts read since then: how many got each part from each source, with one example."""
    sql = """WITH posts AS (
                 SELECT v.post.url, r.post.sources FROM visible_post_readings v
                 JOIN post_readings r USING (blog, page_key, digest)
                 WHERE blog = $blog AND r.read_at >= $since AND exported IS NULL)
             SELECT given.key AS part, given.value AS source, count(*) AS posts, min(url) AS url,
                    (SELECT count(*) FROM posts) AS read
             FROM (SELECT url, unnest(map_entries(sources)) AS given FROM posts) GROUP BY ALL ORDER BY ALL"""
    return query(folder, sql, blog=blog, since=since)


def post_values(folder: Folder, blog: str) -> Iterator[Row]:
    """What a lesson may change of each post that is not withheld, and which capture it was read from."""
    sql = """SELECT c.post_key, page_key, r.record_id, post.url, post.text AS body, post.media, post.title,
                    post.author, post.published, post.tags, post.fields::VARCHAR AS fields,
                    p.record_id IS NULL OR p.state NOT IN ('post', 'page', 'gone', 'moved') AS from_feed,
                    c.choice IS NOT NULL AS is_chosen
             FROM current_readings c JOIN post_readings r USING (blog, page_key, digest)
             LEFT JOIN blog_pages p USING (blog, page_key) WHERE blog = $blog AND NOT is_exported"""
    return stream(folder, sql, blog=blog)


def placed_pages(folder: Folder, blog: str) -> set[str]:
    """The keys of the pages that were read as a post, or as a part of one."""
    sql = """SELECT page_key FROM captured_readings WHERE blog = $blog
             UNION SELECT page_key FROM blog_pages WHERE blog = $blog AND part_of IS NOT NULL"""
    return set(column(folder, sql, blog=blog))


def readings_stamp(folder: Folder, blog: str) -> object:
    """It changes when the blog's posts are read, withheld or given another version."""
    sql = """SELECT count(*), max(epoch_us(read_at)), bit_xor(hash(page_key, digest))
             FROM current_readings WHERE blog = $blog"""
    return tuples(folder, sql, blog=blog)


def lessons_since(folder: Folder, action: str) -> list[Entry]:
    """This lesson and all later ones that stand, oldest first. Empty if it is undone."""
    sql = """SELECT entry FROM standing_entries WHERE kind = 'lesson'
             AND line >= (SELECT min(line) FROM standing_entries WHERE action = $action) ORDER BY line"""
    return list(map(orjson.loads, column(folder, sql, action=action)))


def has_takedowns(folder: Folder) -> bool:
    return bool(column(folder, "SELECT 1 FROM withheld_targets LIMIT 1"))
