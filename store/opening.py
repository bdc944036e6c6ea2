"""Getting a collection's database ready for use."""

from datetime import UTC, datetime

from ..core.files import replacing
from ..core.folder import Folder
from . import schema
from .curation.decisions import copy_decisions, digest_of
from .database import connect, staging_lock, transaction, write_ahead_log
from .loader import load_batches
from .queries.social import restore_posts
from .schema import mark_format

_LOST = "lost"


def open_store(folder: Folder) -> None:
    """Create or migrate the database and catch it up with the folder. An up-to-date one is only read."""
    if not folder.database.exists():
        _create(folder)
    meta = schema.bring_up_to_date(folder)
    mark_format(folder)
    restore_posts(folder, meta.get("posts"))
    load_batches(folder)
    copy_decisions(folder, meta.get("decisions", digest_of(b"")))


def _create(folder: Folder) -> None:
    folder.create()
    with staging_lock(folder, "loader"):
        if folder.database.exists():
            return
        # Remove a lost database's log, or DuckDB would replay it on the new one.
        write_ahead_log(folder).unlink(missing_ok=True)
        with replacing(folder.database) as scratch, connect(scratch, write=True) as connection:
            # Give it no wider permissions than the database that it replaces, or the saved posts.
            replaced = sorted(folder.damaged.glob(f"*-{folder.database.name}"))[-1:]
            for model in (*replaced, *folder.social.glob("posts-*.parquet")):
                scratch.chmod(scratch.stat().st_mode & (model.stat().st_mode | 0o600))
            connection.begin()
            schema.create(connection)
            if any(folder.warc.glob("*.warc.gz")):
                schema.write_meta(connection, _LOST, datetime.now(UTC).isoformat())
            connection.commit()


def lost_since(folder: Folder) -> datetime | None:
    """When a lost database was replaced by an empty one, until that has been rebuilt from the WARCs."""
    since = schema.meta_value(folder, _LOST)
    return datetime.fromisoformat(since) if since else None


def note_rebuilt(folder: Folder) -> None:
    with transaction(folder) as connection:
        schema.delete_meta(connection, _LOST)
