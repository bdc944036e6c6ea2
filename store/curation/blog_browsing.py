"""Queries for reading and searching blog posts. They need no DuckDB extension."""

from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, datetime
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

from ...core.folder import Folder
from ...core.urls import typed_url
from ...core.urls.identity import page_key
from ..database import Row, column, json_list, query, visit, write_ahead_log
from ..schema import meta_value

P = ParamSpec("P")
T = TypeVar("T")
_MOST_REMEMBERED = 8

_FILTERS = {
    "blog": "blog = $blog",
    "author": "folded(author) = folded($author)",
    "month": "starts_with(published, $month)",
}
_NOTES = """(SELECT post_url AS url, flatten(list(tags)) AS noted_tags,
                    string_agg(concat_ws(chr(1), quote, note, array_to_string(tags, chr(1))), chr(1)) AS notes
             FROM (SELECT unnest(from_json($annotations, '[{"post_url": "VARCHAR",
                 "quote": "VARCHAR", "note": "VARCHAR", "tags": ["VARCHAR"]}]'), max_depth := 2))
             GROUP BY post_url)"""


def remembered(ask: Callable[Concatenate[Folder, P], T]) -> Callable[Concatenate[Folder, P], T]:
    """Keep a query's last few answers, which callers must not change. The views of posts take long to plan.

    They are dropped when the database is written, at any new decision, and each day, since embargoes end.
    """
    answers: dict[tuple[str, str], T] = {}

    @wraps(ask)
    def answer(folder: Folder, /, *args: P.args, **named: P.kwargs) -> T:
        with visit(folder):
            question = repr(_state(folder)), repr((args, named))
            found = answers.pop(question) if question in answers else ask(folder, *args, **named)
        latest = [each for each in answers.items() if each[0][0] == question[0]][1 - _MOST_REMEMBERED :]
        answers.clear()
        answers.update([*latest, (question, found)])
        return found

    return answer


def _state(folder: Folder) -> tuple[Any, ...]:
    decisions = meta_value(folder, "decisions")  # first, since attaching the file keeps writers out
    files = [path.stat() for path in (folder.database, write_ahead_log(folder)) if path.exists()]
    written = [(file.st_ino, file.st_size, file.st_mtime_ns) for file in files]
    return folder.root, decisions, written, datetime.now(UTC).date()


@remembered
def shown_blogs(folder: Folder) -> list[Row]:
    return query(folder, "SELECT blog, title, posts FROM visible_blogs WHERE posts > 0 ORDER BY blog")


@remembered
def found_posts(
    folder: Folder,
    filters: Mapping[str, str],
    patterns: Sequence[str],
    tags: Sequence[Sequence[str]],
    annotations: Sequence[Row],
    page: int,
    per_page: int,
) -> list[Row]:
    """A page of the posts that match every pattern and have every tag; past the end, the last page.

    Each tag is given as its spellings. The words and tags of a post's `annotations` count as its own.
    A match in the title counts for five elsewhere, and each further match of a pattern for less.
    """
    terms = {f"pattern{n}": f"(?i){pattern}" for n, pattern in enumerate(patterns)}
    named = {f"tag{n}": list(spellings) for n, spellings in enumerate(tags)}
    chosen = {name: value for name, value in filters.items() if value}
    conditions = [
        *(_FILTERS[name] for name in chosen),
        *(f"list_has_any(list_concat(tags, noted_tags), ${name}::VARCHAR[])" for name in named),
    ]
    counts = ", ".join(f"len(regexp_extract_all(words, ${name}))" for name in terms)
    weights = (
        f"ln(counts[{n}] + 4 * regexp_matches(coalesce(title, ''), ${name})::INT)"
        for n, name in enumerate(terms, 1)
    )
    return query(
        folder,
        f"""WITH posts AS (
                SELECT url, blog, title, published, published_at, author, tags, text, comments, gone, flags,
                       recovered_from,
                       concat_ws(chr(1), title, author, array_to_string(tags, chr(1)), text, notes,
                           array_to_string([concat_ws(chr(1), c.author, c.text) FOR c IN comments], chr(1))
                       ) AS words
                FROM blog_posts LEFT JOIN {_NOTES} USING (url) WHERE {" AND ".join(conditions) or "true"}
            ), counted AS MATERIALIZED (SELECT * EXCLUDE (words), [{counts}]::BIGINT[] AS counts FROM posts)
            SELECT * EXCLUDE (counts, published_at), count(*) OVER () AS found,
                   (found - 1) // $per_page + 1 AS pages,
                   row_number() OVER (
                       ORDER BY {" + ".join(weights) or "true"} DESC, published_at DESC NULLS LAST, url
                   ) AS place,
                   (place - 1) // $per_page + 1 AS page
            FROM counted WHERE NOT list_contains(counts, 0)
            QUALIFY page = least($page, pages) ORDER BY place""",
        annotations=json_list(
            {name: row[name] for name in ("post_url", "quote", "note", "tags")} for row in annotations
        ),
        page=page,
        per_page=per_page,
        **chosen,
        **terms,
        **named,
    )


@remembered
def post_at(folder: Folder, url: str) -> Row | None:
    """The post that has this URL, or has had it in any spelling."""
    named = "SELECT arg_max(post_url, name = $url) FROM visible_post_names WHERE name IN ($url, $key)"
    [url] = column(folder, named, url=url, key=page_key(typed_url(url) or url))
    sql = """SELECT url, blog, title, published, author, tags, language, text, comments, sources,
                    disagreements, warnings, versions, gone, flags, flag_reason, fetched_at::DATE AS captured,
                    warc_file, warc_offset, fields AS custom_fields, restricted, recovered_from, export_file
             FROM blog_posts WHERE url = $url"""
    return next(iter(query(folder, sql, url=url)), None) if url else None
