"""One WARC file that is being written, a record at a time."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import IO, Any
from uuid import uuid4

from warcio import StatusAndHeaders, WARCWriter

from ..core.folder import Folder
from ..core.models.captures import Fetch
from ..core.text import one_line
from .compression import GZIP, LEVEL, zlib
from .files import lease
from .reader import (
    OPEN_SUFFIX,
    digest_of,
)

Fields = dict[str, str]  # of a WARC header


class _RawHead(StatusAndHeaders):
    """An HTTP head that is written byte for byte. warcio would percent-encode what is not ASCII."""

    def __init__(self, raw: bytes) -> None:
        super().__init__("raw", [])
        self._raw = raw

    def to_ascii_bytes(self, filter_func: Any = None) -> bytes:
        return self._raw


class _RecordWriter(WARCWriter):
    def ensure_digest(self, record: Any, block: bool = True, payload: bool = True) -> None:
        """Other records come with their digests. warcio would add a payload digest that FastWARC rejects."""
        if record.rec_type == "warcinfo":
            super().ensure_digest(record, block, payload)


class _GzipMembers:
    """Makes each record one gzip member. warcio's own gzip is fixed at level 9, which is much slower."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._member = None
        self.level = LEVEL
        self.size = 0

    def write(self, data: bytes) -> None:
        self._member = self._member or zlib.compressobj(self.level, zlib.DEFLATED, GZIP)
        self.size += self._file.write(self._member.compress(data))

    def flush(self) -> None:
        """warcio calls this at the end of each record."""
        if self._member:
            self.size += self._file.write(self._member.flush())
            self._member = None


class OpenWarc:
    """A WARC file that is being written in staging/, under a lease."""

    def __init__(self, folder: Folder, purpose: str, info: Mapping[str, str]) -> None:
        self.name = f"{purpose}-{datetime.now(UTC):%Y%m%d%H%M%S}-{uuid4().hex[:8]}.warc.gz"
        self.path = folder.staging / f"{self.name}{OPEN_SUFFIX}"
        self.lease = lease(self.path)
        self.lease.acquire()
        self.file = self.path.open("xb")
        self.fetches: list[Fetch] = []
        self.members = _GzipMembers(self.file)
        self._writer = _RecordWriter(self.members, gzip=False, warc_version="1.1")
        warcinfo = self._writer.create_warcinfo_record(self.name, {k: one_line(v) for k, v in info.items()})
        self._info_id = warcinfo.rec_headers.get_header("WARC-Record-ID")
        self._writer.write_record(warcinfo)

    def write(self, kind: str, fields: Fields, head: bytes, body: IO[bytes], level: int = LEVEL) -> Fields:
        """Write one record, and return `fields` with its type and id."""
        own = {"WARC-Type": kind, "WARC-Record-ID": f"<urn:uuid:{uuid4()}>"}
        body.seek(0)
        fields = (
            own | fields | {"WARC-Warcinfo-ID": self._info_id, "WARC-Block-Digest": digest_of(body, head)}
        )
        header = StatusAndHeaders("", [], protocol="WARC/1.1")
        header.headers.extend(fields.items())  # faster than `warc_headers_dict`, which converts each field
        length = body.tell()
        body.seek(0)
        record = self._writer.create_warc_record(
            fields["WARC-Target-URI"],
            kind,
            payload=body if length else None,
            length=length,
            warc_headers=header,
            http_headers=_RawHead(head) if head else None,
        )
        self.members.level = level
        self._writer.write_record(record)
        return fields
