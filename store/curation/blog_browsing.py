"""Queries for reading and searching blog posts. They need no DuckDB extension."""

from collections.abc import Iterator, Sequence

from ...core.folder import Folder
from ..database import Row, query, stream, tuples

_OF_BLOG = "($blog::VARCHAR IS NULL OR blog = $blog)"
# normal_tags lines up with post.tags, unless two of the post's tags are spellings of one.
_SPELLINGS = f"""
    SELECT unnest(normal_tags) AS key,
           unnest(CASE WHEN len(post.tags) = len(normal_tags) THEN post.tags ELSE normal_tags END) AS spelling
    FROM visible_post_readings WHERE {_OF_BLOG}"""


def shown_blogs(folder: Folder) -> list[Row]:
    return query(folder, "SELECT blog, title, posts FROM visible_blogs WHERE posts > 0 ORDER BY blog")


def found_posts(
    folder: Folder, blog: str | None, patterns: Sequence[str], tags: Sequence[str], page: int, per_page: int
) -> list[Row]:
    """A page of the posts that match every pattern and have every tag; past the end, the last page.

    A match in the title counts for five elsewhere, and each further match of a pattern for less.
    """
    terms = {f"pattern{n}": f"(?i){pattern}" for n, pattern in enumerate(patterns)}
    named = {f"tag{n}": tag for n, tag in enumerate(tags)}
    conditions = [
        *(f"regexp_matches(words, ${name})" for name in terms),
        *(
            f"""list_has_any(normal_tags, (SELECT list(DISTINCT key) FROM ({_SPELLINGS})
                                           WHERE lower(${name}) IN (key, lower(spelling))))"""
            for name in named
        ),
    ]
    weights = (
        f"ln(len(regexp_extract_all(words, ${name})) + 4 * regexp_matches(coalesce(title, ''), ${name})::INT)"
        for name in terms
    )
    return query(
        folder,
        f"""WITH posts AS (
                SELECT url, blog, title, published, published_at, author, tags, normal_tags, text, comments,
                       sources, disagreements, warnings, versions, gone, fetched_at::DATE AS captured,
                       warc_file, warc_offset, fields AS custom_fields,
                       concat_ws(chr(1), title, author, array_to_string(tags, chr(1)), text, array_to_string(
                           [concat_ws(chr(1), c.author, c.text) FOR c IN comments], chr(1))) AS words
                FROM blog_posts WHERE {_OF_BLOG})
            SELECT * EXCLUDE (words, published_at), count(*) OVER () AS found,
                   (found - 1) // $per_page + 1 AS pages,
                   row_number() OVER (
                       ORDER BY {" + ".join(weights) or "true"} DESC, published_at DESC NULLS LAST, url
                   ) AS place,
                   (place - 1) // $per_page + 1 AS page
            FROM posts WHERE {" AND ".join(conditions) or "true"}
            QUALIFY page = least($page, pages) ORDER BY place""",
        blog=blog,
        page=page,
        per_page=per_page,
        **terms,
        **named,
    )


def tags_of_posts(folder: Folder, blog: str | None) -> Iterator[list[str]]:
    rows = stream(folder, f"SELECT normal_tags FROM blog_posts WHERE {_OF_BLOG}", blog=blog)
    return (row["normal_tags"] for row in rows)


def tag_names(folder: Folder, blog: str | None) -> dict[str, str]:
    """The commonest spelling of each tag."""
    sql = f"""SELECT key, first(spelling ORDER BY uses DESC, spelling) AS name
              FROM (SELECT key, spelling, count(*) AS uses FROM ({_SPELLINGS}) GROUP BY ALL) GROUP BY key"""
    rows = tuples(folder, sql, blog=blog)
    return dict(rows)
