"""The recrawl state of blogs and captured seeds."""

from collections.abc import Iterable
from datetime import datetime

from ...core.folder import Folder
from ...core.models.captures import SEEDS, Requisites, Role
from ...core.models.recrawl import BlogRecrawl, SeedRecrawl
from ..database import TEXTS, Row, column, has_rows, insert, json_list, query, stream, transaction, visit
from .seeds import IS_KEPT

# A seed that was only met in another's scope has a row of requisites too, but no recrawl state.
CAPTURED_SEEDS = f"""SELECT url FROM requisites SEMI JOIN seed_watches USING (url)
                     WHERE owner = '{SEEDS}' AND problem IS NULL"""


def blog_recrawls(folder: Folder) -> dict[str, BlogRecrawl]:
    return {row["url"]: BlogRecrawl(**row) for row in query(folder, "FROM blog_watches")}


def save_blog_recrawls(folder: Folder, states: Iterable[BlogRecrawl]) -> None:
    with transaction(folder) as connection:
        insert(connection, "blog_watches", states, replacing=True)


def seed_recrawls(folder: Folder) -> dict[str, SeedRecrawl]:
    """Each seed's recrawl state, less the terms and passages, which only a visit needs."""
    rows = query(folder, "SELECT * EXCLUDE (first_terms, passages) FROM seed_watches")
    return {row["url"]: SeedRecrawl(**row) for row in rows}


def seeds_to_visit(folder: Folder, urls: Iterable[str]) -> dict[str, tuple[SeedRecrawl, Requisites]]:
    """The full recrawl state and the requisites of each of these captured seeds."""
    sql = f"""SELECT r AS needed, w AS state FROM requisites r JOIN seed_watches w ON w.url = r.url
              WHERE owner = '{SEEDS}' AND r.url IN {TEXTS.format("$urls")}"""
    rows = stream(folder, sql, urls=json_list(urls))
    return {row["state"]["url"]: (_as_recrawl(row["state"]), as_requisites(row["needed"])) for row in rows}


def as_requisites(row: Row) -> Requisites:
    row["needs"] = tuple(row["needs"])
    row["roles"] = {url: Role(role) for url, role in (row["roles"] or {}).items()}
    row["alternatives"] = tuple(map(tuple, row["alternatives"] or ()))
    return Requisites(**row)


def _as_recrawl(row: Row) -> SeedRecrawl:
    for name in ("checked_at", "failing_since", "changed_at", "flagged_since"):
        row[name] = row[name] and datetime.fromisoformat(row[name])
    row["passages"] = tuple(row["passages"])
    return SeedRecrawl(**row)


def captured_seeds(folder: Folder) -> list[str]:
    """The URLs of the captured seeds, best first, less those rejected or withheld since."""
    sql = f"SELECT url FROM seeds WHERE {IS_KEPT} AND url IN ({CAPTURED_SEEDS}) ORDER BY rank NULLS LAST, url"
    with visit(folder):
        return column(folder, sql) if has_rows(folder, CAPTURED_SEEDS) else []


def blog_sizes(folder: Folder, blogs: Iterable[str]) -> dict[str, Row]:
    """The `posts` and `comments` ever read on each blog, and when its `newest` post was published."""
    sql = f"""WITH posts AS (
                  SELECT blog, max(len(comments)) AS comments, max(instant(post.published)) AS published
                  FROM post_readings WHERE blog IN {TEXTS.format("$blogs")} AND exported IS NULL
                  GROUP BY blog, page_key)
              SELECT blog, count(*) AS posts, max(published) FILTER (published <= now()) AS newest,
                     sum(comments)
                     + (SELECT count(*) FROM feed_comments f WHERE f.blog = posts.blog)
                     + (SELECT count(*) FROM service_comments s WHERE s.blog = posts.blog) AS comments
              FROM posts GROUP BY blog"""
    rows = query(folder, sql, blogs=json_list(blogs))
    return {row["blog"]: row for row in rows}
