"""Making the rows of blogs from the records of their owners' exports."""

from datetime import UTC, datetime

from ...archive.export_records import read_export_record
from ...core.folder import Folder
from ...core.progress import Progress
from ...store.batches import BatchWriter
from ...store.exported.records import count_unread, drop_outdated_rows, exported_sites, unread_records
from ...store.loader import load_batches
from ..collection.exports import BlogNames
from ..collection.versions import check_new_versions
from .rows import rows_of

_BYTES_A_BATCH = 1024 * 1024  # of compressed records, whose rows are some ten times as large


def read_exports(folder: Folder, progress: Progress, *, anew: bool = False) -> list[str]:
    """Read each record that has not been read, or with `anew` every one. Returns the names of their blogs."""
    if not (count := count_unread(folder, anew=anew)):
        return []
    progress.begin("Reading exported posts and comments", count)
    names = BlogNames(folder, (site for site, _ in exported_sites(folder)))
    batch, now, waiting = BatchWriter(folder, size=20_000, seconds=30), datetime.now(UTC), 0
    sites: dict[str, None] = {}
    for fetch in unread_records(folder, anew=anew):
        progress.advance()
        if not (folder.warc / fetch.warc_file).exists():  # `verify` reports it, and its rows stay meanwhile
            continue
        record = read_export_record(folder, fetch)
        sites[record.site] = None
        for row in rows_of(record, fetch, names.of(record.site), now):
            batch.add(row)
        if (waiting := waiting + fetch.warc_length) > _BYTES_A_BATCH:
            batch.flush()
            load_batches(folder)
            waiting = 0
    batch.flush()
    load_batches(folder)
    if anew:
        drop_outdated_rows(folder)
    check_new_versions(folder)
    return list(dict.fromkeys(blog for site, blog in exported_sites(folder) if site in sites))
