"""Erasing posts from the tables, and then from the database file by rewriting it."""

import shutil
from collections.abc import Container, Iterable, Mapping
from pathlib import Path

import duckdb

from ...core.errors import DamagedFile, StorageError
from ...core.files import OWNER_ONLY, replacing
from ...core.folder import Folder
from ...core.privacy.forgetting import PERSONAL_FIELDS, is_forgotten
from ...core.privacy.redaction import redact
from ...core.scratch import scratch_folder
from ..database import (
    SMALL_GROUPS,
    STORAGE_VERSION,
    TEXTS,
    Connection,
    column,
    connect,
    connect_alone,
    has_rows,
    json_list,
    quoted,
    staging_lock,
    transaction,
    tuples,
)
from ..schema import meta_value, read_meta, write_meta

MARK_STALE = "INSERT OR IGNORE INTO stale_threads SELECT DISTINCT thread_id"  # a FROM clause follows
_PENDING = "erased"  # the file may still hold what has been erased from the tables


def note_erasure(connection: Connection) -> None:
    write_meta(connection, _PENDING, "yes")


def _erase(connection: Connection, condition: str, parameters: Mapping[str, str]) -> int:
    emptied = ", ".join(f"{name} = NULL" for name in PERSONAL_FIELDS)
    where = f"WHERE NOT deleted AND ({condition})"
    connection.execute(f"{MARK_STALE} FROM social_posts {where}", parameters)
    _erase_from_runs(connection, f"SELECT url FROM social_posts {where}", parameters)
    update = f"UPDATE social_posts SET deleted = true, links = [], {emptied} {where}"
    ((erased,),) = connection.execute(update, parameters).fetchall()
    if erased:
        note_erasure(connection)
    return erased


def _erase_from_runs(connection: Connection, urls: str, parameters: Mapping[str, str]) -> None:
    """A failure may name a thread by its URL, which can spell out its title or its author."""
    named = f"""SELECT DISTINCT url FROM ({urls})
                JOIN (SELECT DISTINCT unnest(failures) AS failure FROM runs) ON contains(failure, url)"""
    for (url,) in connection.execute(named, parameters).fetchall():
        connection.execute(
            "UPDATE runs SET failures = [replace(failure, ?, '[erased]') FOR failure IN failures]", [url]
        )


def redact_runs(folder: Folder, withheld: Container[str]) -> None:
    """Redact the stored failures of earlier runs, which may name a page that has been withheld since."""
    failed = tuples(folder, "SELECT run_id, failures FROM runs WHERE len(failures) > 0")
    changes = [(masked, run) for run, texts in failed if (masked := redact(texts, withheld)) != texts]
    if changes:
        with transaction(folder) as connection:
            connection.executemany("UPDATE runs SET failures = ? WHERE run_id = ?", changes)


def erase_forgotten(connection: Connection) -> None:
    if connection.execute("FROM forgotten LIMIT 1").fetchall():
        _erase(connection, "sha256('post ' || id) IN (FROM forgotten)", {})


def erase_evidence(connection: Connection, threads: Iterable[str]) -> None:
    """Blank the score evidence that gives the place or followers of an erased post's author."""
    connection.execute(
        f"""UPDATE seed_scores
            SET evidence = map_concat(evidence, MAP {{'author_distance': $why, 'author_popularity': $why}})
            WHERE seed IN (
                SELECT seed FROM shares s JOIN seed_members USING (page_key) JOIN social_posts ON id = post_id
                WHERE deleted AND s.thread_id IN {TEXTS.format("$threads")})""",
        {"threads": json_list(threads), "why": "measured before a post was erased"},
    )


def erase_deleted(folder: Folder, post_ids: Iterable[str], whole: Mapping[str, Iterable[str]]) -> None:
    """Erase these posts, and those that are absent from threads which were read `whole`."""
    absent = f"thread_id IN {TEXTS.format('$threads')} AND id NOT IN {TEXTS.format('$present')}"
    gone = f"id IN {TEXTS.format('$ids')} OR ({absent})"
    lists = {
        "threads": json_list(whole),
        "ids": json_list(post_ids),
        "present": json_list(post for posts in whole.values() for post in posts),
    }
    with transaction(folder) as connection:
        _erase(connection, gone, lists)
        connection.execute(f"UPDATE social_posts SET hides_replies = false WHERE {gone}", lists)


def forgotten_hashes(folder: Folder) -> set[str]:
    return set(column(folder, "FROM forgotten"))


def erasure_is_pending(folder: Folder) -> bool:
    return meta_value(folder, _PENDING) is not None


def anything_is_erased(folder: Folder) -> bool:
    return has_rows(folder, "SELECT 1 FROM social_posts WHERE deleted UNION ALL SELECT 1 FROM forgotten")


def begin_erasure(folder: Folder) -> None:
    """Record that an erasure has begun, so that the next command finishes it if this one is killed."""
    with transaction(folder) as connection:
        note_erasure(connection)


def finish_erasure(folder: Folder) -> None:
    """Rewrite the file without the erased values. Call with the work lock held."""
    with staging_lock(folder, "loader"):
        _rewrite(folder.database)


def erase_in_copy(folder: Folder, copy: Path) -> int:
    """Erase from a database of any version what is erased or forgotten here. Returns how many posts."""
    deleted = set(column(folder, "SELECT id FROM social_posts WHERE deleted"))
    forgotten = forgotten_hashes(folder)
    try:
        with connect(copy) as connection:
            posts = connection.execute("SELECT id, platform, author FROM social_posts WHERE NOT deleted")
            erased = _among(posts.fetchall(), deleted, forgotten)
            if not erased and _PENDING not in read_meta(connection):
                return 0
        with connect(copy, write=True) as connection:
            connection.begin()
            _erase(connection, f"id IN {TEXTS.format('$ids')}", {"ids": json_list(erased)})
            _erase_derived_rows(connection)
            connection.commit()
        _rewrite(copy)
        Path(f"{copy}.wal").unlink(missing_ok=True)  # an empty one is left beside a private database
    except duckdb.OutOfMemoryException:
        raise StorageError("There is too little memory to rewrite it. Close other programs.") from None
    except duckdb.Error:
        raise DamagedFile(copy, folder.root) from None
    return len(erased)


def _among(posts: Iterable[tuple[str, str, str | None]], deleted: set[str], forgotten: set[str]) -> list[str]:
    return [post[0] for post in posts if post[0] in deleted or is_forgotten(*post, forgotten)]


def _erase_derived_rows(connection: Connection) -> None:
    """Erase the shares and seeds of erased posts. In the live database, regrouping does this."""
    erase_evidence(connection, (thread for (thread,) in connection.execute("FROM stale_threads").fetchall()))
    connection.execute(
        """DELETE FROM shares WHERE post_id IN (SELECT id FROM social_posts WHERE deleted);
           CREATE TEMP TABLE unshared AS SELECT page_key FROM shared_pages
               EXCEPT SELECT page_key FROM shares EXCEPT SELECT page_key FROM decision_log
               EXCEPT SELECT page_key FROM seed_members WHERE seed IN (SELECT seed FROM seed_marks)"""
    )
    # A copy made by an earlier release lacks this table.
    if ("page_merges",) in connection.execute("SHOW TABLES").fetchall():
        merged = "SELECT seed FROM seed_members SEMI JOIN unshared USING (page_key)"
        connection.execute(f"DELETE FROM page_merges WHERE seed IN ({merged})")
    connection.execute(
        """DELETE FROM shared_pages WHERE page_key IN (FROM unshared);
           DELETE FROM seed_pages WHERE page_key IN (FROM unshared);
           DELETE FROM seed_scores WHERE seed NOT IN (SELECT seed FROM seed_members)"""
    )


def _rewrite(database: Path) -> None:
    """DuckDB leaves old values in its file, so the tables are copied to a new one."""
    with replacing(database) as scratch, connect_alone(database, write=True) as connection:
        shutil.rmtree(f"{database}.tmp", ignore_errors=True)  # where a killed query had spilled rows
        _make_blank(connection, scratch)
        connection.execute(f"ATTACH {quoted(scratch)} AS fresh ({SMALL_GROUPS})")
        scratch.with_name(f"{scratch.name}.wal").touch(OWNER_ONLY)
        connection.execute("COPY FROM DATABASE collection TO fresh")
        connection.execute("DELETE FROM fresh.seedloft_meta WHERE key = ?", [_PENDING])
        connection.execute("DETACH fresh")


def _make_blank(connection: Connection, file: Path) -> None:
    """Put an empty database into the private `file`. DuckDB would create it readable by others."""
    with scratch_folder() as private:
        blank = private / "blank.duckdb"
        connection.execute(f"ATTACH {quoted(blank)} AS blank (STORAGE_VERSION '{STORAGE_VERSION}')")
        connection.execute("DETACH blank")
        shutil.copyfile(blank, file)
