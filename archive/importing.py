"""Importing other crawlers' WARC, WACZ and ARC files, with every record's block kept as it was written."""

import re
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import IO
from uuid import uuid4
from zipfile import BadZipFile, ZipFile

from ..core.errors import SourceError
from ..core.files import move
from ..core.folder import Folder
from ..core.models.captures import IMPORT, Fetch, WarcFile
from .compression import gzip_member
from .files import finish
from .reader import OPEN_SUFFIX, read_fetches
from .scan import NOT_WARC, RawRecord, raw_records

_ZIP_MAGIC = b"PK\x03\x04"
_SUFFIXES = (".warc", ".warc.gz", ".arc", ".arc.gz")
PACKED = (".zip", ".wacz", ".tar", ".tar.gz", ".tgz", *_SUFFIXES)
_ZIP_ERRORS = (BadZipFile, EOFError, NotImplementedError, RuntimeError, zlib.error)


@dataclass(slots=True)
class Imported:
    """The result of importing one WARC. It has no `file` if it held no new capture."""

    name: str
    records: int = 0
    repeats: int = 0
    wrong_digests: int = 0
    urls: set[str] = field(default_factory=set)  # of new and repeated records alike, as they were written
    damage: list[str] = field(default_factory=list)
    fetches: list[Fetch] = field(default_factory=list)
    file: WarcFile | None = None
    is_foreign: bool = False  # it does not even begin as a WARC or ARC file does


def import_file(
    folder: Folder, path: Path, known: set[str], advance: Callable[[], None]
) -> Iterator[Imported]:
    """Import a WARC, ARC or WACZ file. `known` has the record ids to skip, and gains new ones."""
    with path.open("rb") as file:
        is_zip = file.read(len(_ZIP_MAGIC)) == _ZIP_MAGIC
        file.seek(0)
        if not is_zip:
            yield _import_warc(folder, lambda: file, str(path), known, advance)
            return
        try:
            wacz = ZipFile(file)
        except (*_ZIP_ERRORS, ValueError, OSError):
            raise SourceError(
                f"{path} is a ZIP or WACZ file that is damaged or cut short. Copy or download it again."
            ) from None
        # Members are read as streams and never extracted, so their names cannot write outside the folder.
        members = [m for m in wacz.infolist() if m.filename.lower().endswith(_SUFFIXES)]
        members = [m for m in members if not PurePosixPath(m.filename).name.startswith("._")]
        if not members:
            if inner := next((name for name in wacz.namelist() if name.lower().endswith(PACKED)), None):
                raise SourceError(f"{path} holds {inner}, which was not opened. Unzip it, and import that.")
            raise SourceError(f"{path} is a ZIP file with no WARC or ARC file in it, and no blog's export.")
        for member in members:
            name = f"{path}: {member.filename}"
            yield _import_warc(folder, lambda member=member: wacz.open(member), name, known, advance)


def _import_warc(
    folder: Folder, opened: Callable[[], IO[bytes]], name: str, known: set[str], advance: Callable[[], None]
) -> Imported:
    result = Imported(name)
    # Write where recovery does not look. It would finish half an import, which is better done again.
    scratch = folder.staging / IMPORT
    scratch.mkdir(exist_ok=True)
    for stale in scratch.iterdir():
        stale.unlink()
    # With 8 digits, the reader would take the file for one that release 0.1.0 imported.
    path = scratch / f"{IMPORT}-{_slug(name)}-{uuid4().hex[:12]}.warc.gz"
    try:
        with path.open("xb") as file:
            try:
                _Copier(file, known, result, advance).copy(opened())
            except _ZIP_ERRORS as error:
                result.damage.append(f"it cannot be unpacked whole ({error})")
        result.fetches = list(read_fetches(path))
        if result.fetches:
            # `finish` adds the file to the manifest, so first move it to where recovery would find it.
            move(path, whole := folder.staging / f"{path.name}{OPEN_SUFFIX}")
            result.file = finish(folder, whole, result.fetches)
    finally:
        path.unlink(missing_ok=True)
        scratch.rmdir()
    return result


def _slug(name: str) -> str:
    stem = re.sub(r"(\.w?arc)?(\.gz)?$", "", re.split(r"[/\\]", name.lower())[-1], count=1)
    return "-".join(re.findall(r"[a-z0-9]+", stem))[:60] or "warc"


class _Copier:
    """Copies each whole record that is new, as one gzip member."""

    def __init__(
        self, file: IO[bytes], known: set[str], result: Imported, advance: Callable[[], None]
    ) -> None:
        self._file, self._known, self._result, self._advance = file, known, result, advance
        self._skipped: set[str] = set()
        self._last: tuple[str, int] | None = None  # the id and offset of the record just written

    def copy(self, source: IO[bytes]) -> None:
        in_damage = False  # a damaged stretch may hold many false starts, and is reported once
        for record in raw_records(source):
            if not record.fault:
                self._take(record)
            record.read_to_end()
            self._result.is_foreign |= record.fault == NOT_WARC and not record.offset
            if record.fault and not in_damage:
                self._result.damage.append(f"the record at byte {record.offset} ({record.fault})")
            in_damage = bool(record.fault)

    def _take(self, record: RawRecord) -> None:
        fields, result = record.fields, self._result
        own, partner = fields["warc-record-id"], fields.get("warc-concurrent-to")
        is_capture = record.is_capture
        if own in self._known or (partner in self._skipped and not is_capture):
            self._skipped.add(own)
            result.repeats += is_capture
            if self._last and self._last[0] == partner:  # wget wrote this response's request just before it
                self._truncate(self._last[1])
            self._last = None
        elif (offset := self._write(record)) is not None:
            self._last = own, offset
            self._known.add(own)
            result.wrong_digests += bool(record.wrong_digest)
        else:
            return
        if is_capture:
            result.urls.add(record.url)
        result.records += 1
        self._advance()

    def _write(self, record: RawRecord) -> int | None:
        """Returns the offset of the copy. If the record proves damaged, nothing is left of it."""
        offset, is_whole = self._file.tell(), False
        try:
            self._file.writelines(gzip_member(record.parts))
            is_whole = not record.fault
        finally:
            if not is_whole:
                self._truncate(offset)
        return offset if is_whole else None

    def _truncate(self, offset: int) -> None:
        self._file.seek(offset)
        self._file.truncate()
