"""Sites, posts, versions, comments, standing pages, records and gaps, written row by row."""

import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO

from ...core.folder import Folder
from ...core.privacy.redaction import redact
from ...core.scratch import scratch_folder
from ...store.curation.exports import copy_as_parquet
from ...store.database import Row, stream
from ...store.privacy.withholdings import withheld
from ...store.queries import blogs, declared_records, gaps, sites, versions
from .common import write_csv, write_jsonl

_SOURCES = {  # each table's SQL, and the function that gives its rows
    "sites": (sites.SITES, sites.site_rows),
    "posts": (blogs.POSTS, blogs.posts),
    "versions": (versions.VERSIONS, versions.version_rows),
    "comments": (blogs.COMMENTS, blogs.comments),
    "pages": (blogs.STANDING_PAGES, blogs.standing_pages),
    "records": (declared_records.RECORDS, declared_records.record_rows),
}
_CAPTURE = "warc_file warc_offset record_id"
_CSV_COLUMNS = {
    "sites": "rank name site score seeds times_shared best_score best_seed event_site event_site_reason "
    "suggested home title description language genre status adult registered_at expires_at",
    "posts": f"url blog title published author tags language gone text {_CAPTURE} flags flag_reason "
    "restricted merged_tags recovered_from export_file",
    "versions": "url blog version current flags flag_reason first_fetched_at fetched_at "
    f"title published author text {_CAPTURE} recovered_from export_file restricted",
    "comments": f"post_url blog id parent author published pingback text {_CAPTURE} gone restricted "
    "export_file post_title",
    "pages": f"url blog title language gone text fetched_at {_CAPTURE} flags flag_reason restricted "
    "recovered_from export_file",
    "records": f"site record_set place gone url {_CAPTURE} details_url details_record_id",
    "gaps": "owner page url kind reason remedy matters accepted note",
}


@dataclass(frozen=True, slots=True)
class Table:
    folder: Folder
    name: str
    blog: str | None = None  # for gaps: the one blog whose rows are wanted

    @property
    def sql(self) -> str:
        return gaps.gaps_sql(self.blog) if self.name == "gaps" else _SOURCES[self.name][0]

    def rows(self) -> Iterator[Row]:
        """With withheld URLs and access tokens redacted."""
        held = withheld(self.folder)
        rows = stream(self.folder, self.sql) if self.name == "gaps" else _SOURCES[self.name][1](self.folder)
        return (redact(row, held) for row in rows)


def jsonl(table: Table, file: IO[bytes]) -> int:
    return write_jsonl(table.rows(), file)


def csv(table: Table, file: IO[bytes]) -> int:
    has_custom_fields = table.name in ("posts", "records")
    custom = declared_records.field_names(table.folder, table.name) if has_custom_fields else ()
    return write_csv(table.rows(), _CSV_COLUMNS[table.name].split(), file, custom)


def parquet(table: Table, file: IO[bytes]) -> int:
    with scratch_folder() as scratch:
        made = scratch / "rows.parquet"
        count = copy_as_parquet(table.folder, table.sql, withheld(table.folder), made)
        with made.open("rb") as written:
            shutil.copyfileobj(written, file)
    return count
