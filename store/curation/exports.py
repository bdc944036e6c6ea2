"""What seed lists and the appraisal record need to know, and exports as Parquet."""

from collections.abc import Container, Iterable
from pathlib import Path

import duckdb

from ...core.errors import UsageError
from ...core.folder import Folder
from ...core.privacy.redaction import redact
from ...core.scratch import scratch_folder
from ..database import Row, as_query, column, connect, has_rows, query, rows_of, stream, tuples
from .marks import has_decisions

PARQUET_MARK = b"PAR1"

_SEED_ROWS = """(
    url VARCHAR, variants VARCHAR[], title VARCHAR, description VARCHAR, site VARCHAR, language VARCHAR,
    published VARCHAR, blog VARCHAR, score DOUBLE, rank INTEGER, kinds VARCHAR[],
    suggested_site VARCHAR, flags VARCHAR[], flag_reason VARCHAR,
    flagged_since VARCHAR, duplicate_of VARCHAR,
    proxies MAP(VARCHAR, DOUBLE), evidence MAP(VARCHAR, VARCHAR), post_classes VARCHAR[], decision VARCHAR,
    note VARCHAR, tags VARCHAR[], scope VARCHAR, added BOOLEAN, revision INTEGER,
    liveness VARCHAR, liveness_detail VARCHAR, recovered_from VARCHAR, times_shared BIGINT,
    shared_in STRUCT(
        post_id VARCHAR, post_url VARCHAR, thread_id VARCHAR, thread_title VARCHAR, platform VARCHAR,
        community VARCHAR, author VARCHAR, shared_at VARCHAR, url VARCHAR, anchor VARCHAR, context VARCHAR,
        post_classes VARCHAR[], furniture BOOLEAN
    )[],
    crawl_scope VARCHAR, crawl_prefix VARCHAR, needs_browser BOOLEAN)"""
_DECISION_ROWS = """(
    url VARCHAR, title VARCHAR, decision VARCHAR, note VARCHAR, curator VARCHAR, decided_at VARCHAR,
    tags VARCHAR[], scope VARCHAR, added BOOLEAN, site VARCHAR, variants VARCHAR[],
    history STRUCT(
        decision VARCHAR, note VARCHAR, tags VARCHAR[], scope VARCHAR, added BOOLEAN,
        curator VARCHAR, decided_at VARCHAR
    )[])"""


def known_blogs(folder: Folder) -> list[Row]:
    """The `home`, `title` and `feed` of each blog that was harvested or has a post among the seeds."""
    sql = """WITH harvested AS (
                 SELECT blog, title, feed FROM visible_blog_harvests WHERE ever_reached
                 QUALIFY row_number() OVER (PARTITION BY blog ORDER BY alias, harvested_at DESC) = 1
             ), homes AS (
                 SELECT blog FROM harvested UNION SELECT blog FROM visible_seed_pages WHERE blog IS NOT NULL)
             SELECT homes.blog AS home, coalesce(h.title, p.title) AS title,
                    coalesce(h.feed, p.feeds[1]) AS feed, h.blog IS NOT NULL AS harvested
             FROM homes LEFT JOIN harvested h USING (blog)
             LEFT JOIN visible_site_profiles p ON p.site_key = site_key(homes.blog)
             ORDER BY harvested, home"""
    return query(folder, sql)


def harvested_seeds(folder: Folder) -> dict[str, str]:
    """The blog of each seed that a harvest found to be a post, by the seed's URL."""
    sql = "SELECT url, blog FROM visible_seed_faces JOIN current_readings ON post_key = seed"
    return dict(tuples(folder, sql)) if has_rows(folder, "FROM visible_blog_pages") else {}


def limited_pages(folder: Folder) -> list[str]:
    """Seeds that the curator has rejected, or wants as one page only."""
    sql = "SELECT url FROM visible_seeds WHERE decision = 'rejected' OR scope = 'page'"
    return column(folder, sql) if has_decisions(folder) else []


def appraised_pages(folder: Folder) -> list[Row]:
    """The `seed`, `url`, `site`, `title` and `variants` of each page of which a curator has said anything.

    A page that is no seed counts only if a record brought it in. Any other went with an erased post.
    """
    sql = """SELECT seed, coalesce(s.url, i.url) AS url, coalesce(s.site, i.site) AS site,
                    coalesce(s.title, i.title) AS title, list_concat(s.variants, i.variants) AS variants
             FROM visible_seeds s FULL JOIN visible_imported_pages i USING (seed)
             SEMI JOIN visible_marked_pages USING (seed)
             WHERE s.seed IS NOT NULL OR i.variants IS NOT NULL ORDER BY 2, seed"""
    return list(stream(folder, sql)) if has_decisions(folder) else []


def seeds_as_parquet(rows: Iterable[Row]) -> bytes:
    return _as_parquet(_SEED_ROWS, rows)


def decisions_as_parquet(rows: Iterable[Row]) -> bytes:
    return _as_parquet(_DECISION_ROWS, rows)


def parquet_as_json_lines(name: str, content: bytes) -> str:
    with scratch_folder() as scratch, connect(Path(":memory:"), write=True) as connection:
        (path := scratch / "rows.parquet").write_bytes(content)
        try:
            rows = rows_of(connection, "SELECT to_json(r) AS line FROM read_parquet($path) r", path=str(path))
        except duckdb.Error:
            raise UsageError(f"{name} is damaged or cut short. Copy or export it again.") from None
    return "\n".join(row["line"] for row in rows)


def _as_parquet(columns: str, rows: Iterable[Row]) -> bytes:
    with scratch_folder() as scratch:
        _write_parquet(columns, rows, path := scratch / "rows.parquet")
        return path.read_bytes()


def copy_as_parquet(folder: Folder, sql: str, withheld: Container[str], path: Path) -> int:
    """The query's rows, redacted. Returns how many there were."""
    described = query(folder, f"DESCRIBE {sql}")
    columns = ", ".join(f'"{row["column_name"]}" {row["column_type"]}' for row in described)
    return _write_parquet(f"({columns})", (redact(row, withheld) for row in stream(folder, sql)), path)


def _write_parquet(columns: str, rows: Iterable[Row], path: Path) -> int:
    with connect(Path(":memory:"), write=True) as connection:
        connection.execute(f"CREATE TABLE exported {columns}")
        with as_query(connection, "exported", rows) as source:
            copy = f"COPY ({source}) TO $path (FORMAT parquet, COMPRESSION zstd)"
            return rows_of(connection, copy, path=str(path))[0]["Count"]
