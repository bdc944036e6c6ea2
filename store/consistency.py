"""Whether the tables agree with the WARC files, and dropping the rows that do not."""

import glob
from collections.abc import Iterable, Iterator
from itertools import groupby

import duckdb

from ..core.errors import DamagedFile
from ..core.folder import Folder
from ..core.models.captures import IMPORT, SEEDS, Fetch, Requisites
from .database import (
    TEXTS,
    Row,
    column,
    connect,
    execute,
    insert,
    json_list,
    query,
    stream,
    transaction,
    tuples,
)
from .privacy.erasure import note_erasure
from .queries.fetches import as_fetch
from .queries.versions import UNCHECKED
from .schema import read_meta, write_meta

# The tables whose rows are read from a capture, with the column that says best what a row is about.
_READ_FROM_CAPTURES = {
    "blog_pages": "url",
    "post_readings": "post.url",
    "replaced_readings": "page_key",
    "standing_readings": "url",
    "feed_comments": "post_key",
    "service_comments": "page_key",
    "thread_readings": "page_key",
    "exported_comments": "url",
    "export_records": "site",
    "seed_pages": "url",
    "site_profiles": "address",
    "record_readings": "url",
}
_OF_JOINING = ("placed_threads", "joined_comments")
_UNRESOLVED = "record_id <> '' AND record_id NOT IN (SELECT record_id FROM fetches)"
# Another crawler's revisit may refer to a file that was never imported, which is no damage.
_ORPHAN = f"""record_type = 'revisit' AND NOT starts_with(warc_file, '{IMPORT}-')
             AND refers_to NOT IN (SELECT record_id FROM fetches)"""


def read_every_table(folder: Folder) -> None:
    """DuckDB checks a block's checksum when it reads it."""
    with connect(folder.database) as connection:
        try:
            for (table,) in connection.execute("SELECT table_name FROM duckdb_tables()").fetchall():
                connection.execute(f'SELECT bit_xor(hash(COLUMNS(*))) FROM "{table}"').fetchall()
        except duckdb.InternalException as error:
            raise DamagedFile(folder.database, folder.root, "DuckDB cannot read it") from error


def posts_are_saved(folder: Folder) -> bool:
    """Whether social/ holds the posts that the table does, as rebuilding a lost database needs."""
    what = "SELECT id, thread_id, url, author, created_at, title, text, links"
    with connect(folder.database) as connection:
        if (name := read_meta(connection).get("posts")) is None:
            return True
        unsaved = f"{what} FROM social_posts EXCEPT {what} FROM read_parquet(?, hive_partitioning = false)"
        try:
            return not connection.execute(unsaved, [glob.escape(str(folder.social / name))]).fetchone()
        except (duckdb.Error, UnicodeDecodeError):
            return False


def recorded_checksums(folder: Folder) -> dict[str, str]:
    return dict(tuples(folder, "SELECT name, sha256 FROM warc_files"))


def fetches_by_file(folder: Folder) -> Iterator[tuple[str, list[Fetch]]]:
    rows = map(as_fetch, stream(folder, "FROM fetches ORDER BY warc_file"))
    return ((name, list(fetches)) for name, fetches in groupby(rows, lambda fetch: fetch.warc_file))


def held_records(folder: Folder, record_ids: Iterable[str]) -> set[str]:
    sql = f"SELECT record_id FROM fetches WHERE record_id IN {TEXTS.format('$ids')}"
    return set(column(folder, sql, ids=json_list(record_ids)))


def unresolved_rows(folder: Folder) -> list[Row]:
    """Each row that names a capture which is not held: its `place`, `url` and `record_id`."""
    selects = [
        f"SELECT '{table}' AS place, {about} AS url, record_id FROM {table} WHERE {_UNRESOLVED}"
        for table, about in _READ_FROM_CAPTURES.items()
    ]
    selects.append(f"SELECT 'captures', url, refers_to FROM fetches WHERE {_ORPHAN}")
    return query(folder, f"{' UNION ALL '.join(selects)} ORDER BY ALL")


def drop_orphan_revisits(folder: Folder) -> None:
    """With its original lost, a revisit would count as a capture and stop a new fetch of the page."""
    execute(folder, f"DELETE FROM fetches WHERE {_ORPHAN}")


def drop_warcs(folder: Folder, names: Iterable[str]) -> None:
    """Drop these WARCs' rows. Recovery then indexes again those that are still in the folder."""
    named = {"names": json_list(names)}
    with transaction(folder) as connection:
        connection.execute(f"DELETE FROM fetches WHERE warc_file IN {TEXTS.format('$names')}", named)
        connection.execute(f"DELETE FROM warc_files WHERE name IN {TEXTS.format('$names')}", named)
        note_erasure(connection)  # this causes a rewrite of the file, which also renews the indexes


def drop_unresolved_rows(folder: Folder) -> None:
    """Forget what was read from captures that are lost, so that the next run fetches those pages again."""
    with transaction(folder) as connection:
        connection.execute(f"DELETE FROM fetches WHERE {_ORPHAN}")
        connection.execute(
            f"""UPDATE blog_pages SET state = 'pending', record_id = NULL, due = true,
                                      reason = 'its capture was damaged' WHERE {_UNRESOLVED}"""
        )
        connection.execute(
            "DELETE FROM record_readings WHERE details_record_id NOT IN (SELECT record_id FROM fetches)"
        )
        for table in _READ_FROM_CAPTURES:
            connection.execute(f"DELETE FROM {table} WHERE {_UNRESOLVED}")
        # An exported comment may have to stand in for a harvested one now.
        for table in _OF_JOINING:
            connection.execute(f"DELETE FROM {table}")
        write_meta(connection, UNCHECKED, "")


def provenance_notes(folder: Folder) -> list[Fetch]:
    sql = "FROM fetches WHERE record_type = 'metadata' AND failure IS NULL ORDER BY fetched_at"
    return list(map(as_fetch, stream(folder, sql)))


def replace_captured_seeds(folder: Folder, captured: Iterable[Requisites]) -> None:
    with transaction(folder) as connection:
        connection.execute("DELETE FROM requisites WHERE owner = ? AND problem IS NULL", [SEEDS])
        insert(connection, "requisites", captured, replacing=True)


def owners(folder: Folder) -> list[str]:
    return column(folder, "SELECT DISTINCT owner FROM requisites")


def drop_blogs(folder: Folder) -> None:
    """Drop what was harvested since the database was lost, or it would count as each blog's whole history."""
    with transaction(folder) as connection:
        readings = ("post_readings", "replaced_readings", "standing_readings", "version_checks")
        comments = ("feed_comments", "service_comments", "thread_readings", "exported_comments")
        for table in ("blog_harvests", "blog_pages", "export_records", *readings, *comments, *_OF_JOINING):
            connection.execute(f"DELETE FROM {table}")
