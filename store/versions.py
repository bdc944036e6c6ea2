"""The versions of blog posts, and what checking them found."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path

from ..core.folder import Folder
from ..core.harvests import HeldPost, PostFlag
from .database import Row, as_query, in_utc, query, stream, transaction
from .shelves import Shelf

UNCHECKED = "unchecked"  # in seedloft_meta, from the loading of a blog's rows until their check
VERSIONS = "FROM blog_post_versions ORDER BY blog, url, version"
_NEWEST_POSTS = 10


def may_have_unchecked(folder: Folder) -> bool:
    return bool(query(folder, "FROM seedloft_meta WHERE key = $key", key=UNCHECKED))


def unchecked_versions(folder: Folder) -> Iterator[list[Row]]:
    """All readings of each post that has a new one, as first seen. A page of comments stands by itself."""
    rows = stream(
        folder,
        """WITH stale AS (SELECT DISTINCT blog, post_key FROM placed_readings
                          ANTI JOIN version_checks USING (blog, page_key, digest, post_key, read_at))
           SELECT blog, page_key, digest, p.post_key, p.read_at, r.post.title, r.post.text, suspected,
                  len(r.post.media) AS pictures, CASE WHEN NOT is_version THEN page_key END AS aside
           FROM (FROM dated_readings SEMI JOIN stale USING (blog, post_key)) p
           JOIN post_readings r USING (blog, page_key, digest)
           ORDER BY blog, p.post_key, aside, first_fetched_at, p.read_at""",
    )
    return (list(post) for _, post in groupby(rows, lambda row: (row["blog"], row["post_key"], row["aside"])))


def save_checks(folder: Folder, checks: Iterable[Row]) -> None:
    with transaction(folder) as connection, as_query(connection, "version_checks", checks) as source:
        connection.execute(
            f"""CREATE TEMP TABLE checked AS {source};
            DELETE FROM version_checks
            WHERE (blog, page_key, digest) IN (SELECT blog, page_key, digest FROM checked);
            INSERT INTO version_checks FROM checked;

            -- Tables that were made again know the needs of a page's first and last captures only.
            INSERT INTO former_needs
            SELECT blog, f.url, unnest(post.media) FROM post_readings JOIN fetches f USING (record_id)
            SEMI JOIN (FROM checked QUALIFY count(*) OVER (PARTITION BY blog, post_key) > 1)
                USING (blog, page_key, digest)
            EXCEPT FROM former_needs;

            -- A notice may soon be gone, so it is asked about until it has stood for a day.
            UPDATE blog_pages SET due = true FROM (
                SELECT blog, page_key, arg_max(first_fetched_at, fetched_at) AS since FROM dated_readings
                GROUP BY ALL
                HAVING arg_max(coalesce(flag, ''), fetched_at) IN ('{PostFlag.NOTICE}', '{PostFlag.STUB}')
            ) hidden
            WHERE (blog_pages.blog, blog_pages.page_key) = (hidden.blog, hidden.page_key) AND state = 'post'
              AND NOT EXISTS (FROM fetches f
                              WHERE f.url = blog_pages.url AND fetched_at > since + INTERVAL 24 HOUR);

            DROP TABLE checked;
            DELETE FROM seedloft_meta WHERE key = '{UNCHECKED}'"""
        )


def shelved_newest_posts(folder: Folder, scratch: Path) -> Shelf[HeldPost]:
    """Each blog's newest posts, withheld or not."""
    rows = stream(
        folder,
        f"""SELECT blog, r.post.url, r.post.title, r.post.published, r.post.author,
                   coalesce(opening, '') AS opening
            FROM (FROM latest_readings WHERE NOT list_contains(own_flags, '{PostFlag.SPAM}'))
            JOIN post_readings r USING (blog, page_key, digest)
            LEFT JOIN version_checks USING (blog, page_key, digest)
            QUALIFY row_number() OVER (
                PARTITION BY blog ORDER BY gone, r.post.published DESC NULLS LAST, page_key
            ) <= {_NEWEST_POSTS}
            ORDER BY blog, gone, r.post.published DESC NULLS LAST""",
    )
    return Shelf(scratch, ((row.pop("blog"), row) for row in rows), _as_held)


def _as_held(row: Row) -> HeldPost:
    return HeldPost(**row)


def version_rows(folder: Folder) -> Iterator[Row]:
    times = ", ".join(f"{in_utc(name)} AS {name}" for name in ("first_fetched_at", "fetched_at"))
    return stream(folder, f"SELECT * REPLACE ({times}) {VERSIONS}")
