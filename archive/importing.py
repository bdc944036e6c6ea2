"""Taking other crawlers' WARC and WACZ files into a collection, with every record as it was written."""

import re
import zlib as zip_zlib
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
from .compression import zlib
from .files import finish
from .reader import OPEN_SUFFIX, scan
from .splitting import RawRecord, split

_LEVEL = 6
_ZIP_MARK = b"PK\x03\x04"
_ZIP_ERRORS = (BadZipFile, EOFError, NotImplementedError, RuntimeError, zip_zlib.error)


@dataclass(slots=True)
class Imported:
    """What came of one WARC. It has no `file` if it held no capture that was new."""

    name: str
    records: int = 0
    repeats: int = 0
    wrong_digests: int = 0
    urls: set[str] = field(default_factory=set)  # of new and repeated records alike, as they were written
    damage: list[str] = field(default_factory=list)
    fetches: list[Fetch] = field(default_factory=list)
    file: WarcFile | None = None


def import_file(
    folder: Folder, path: Path, known: set[str], advance: Callable[[], None]
) -> Iterator[Imported]:
    """Its kind is told by its content. `known` has the ids of records to skip, and gains the new ones."""
    with path.open("rb") as file:
        is_zip = file.read(len(_ZIP_MARK)) == _ZIP_MARK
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
        # A member is only ever read as a stream. Its name never becomes a path.
        members = [m for m in wacz.infolist() if m.filename.lower().endswith((".warc", ".warc.gz"))]
        members = [m for m in members if not PurePosixPath(m.filename).name.startswith("._")]
        if not members:
            raise SourceError(f"{path} is a ZIP file with no WARC file in it.")
        for member in members:
            name = f"{path}: {member.filename}"
            yield _import_warc(folder, lambda member=member: wacz.open(member), name, known, advance)


def _import_warc(
    folder: Folder, opened: Callable[[], IO[bytes]], name: str, known: set[str], advance: Callable[[], None]
) -> Imported:
    result = Imported(name)
    # Recovery finishes an abandoned `.open` file, but half an import is better done again.
    workshop = folder.staging / IMPORT
    workshop.mkdir(exist_ok=True)
    for stale in workshop.iterdir():
        stale.unlink()
    path = workshop / f"{IMPORT}-{_slug(name)}-{uuid4().hex[:8]}.warc.gz"
    try:
        with path.open("xb") as file:
            copier = _Copier(file, known, result, advance)
            try:
                split(opened(), copier.take, lambda at, cause: result.damage.append(f"at byte {at} {cause}"))
            except _ZIP_ERRORS as error:
                result.damage.append(f"it cannot be unpacked whole ({error})")
        result.fetches = list(scan(path))
        if result.fetches:
            # From here on it may be in the manifest, so it must be where recovery would find it.
            move(path, whole := folder.staging / f"{path.name}{OPEN_SUFFIX}")
            result.file = finish(folder, whole, result.fetches)
    finally:
        path.unlink(missing_ok=True)
        workshop.rmdir()
    return result


def _slug(name: str) -> str:
    stem = re.sub(r"(\.warc)?(\.gz)?$", "", re.split(r"[/\\]", name.lower())[-1], count=1)
    return "-".join(re.findall(r"[a-z0-9]+", stem))[:60] or "warc"


class _Copier:
    """Writes each record that is new as one gzip member, which is what an index can point at."""

    def __init__(
        self, file: IO[bytes], known: set[str], result: Imported, advance: Callable[[], None]
    ) -> None:
        self._file, self._known, self._result, self._advance = file, known, result, advance
        self._skipped: set[str] = set()
        self._last: tuple[str, int] | None = None  # the id and offset of the record just written

    def take(self, record: RawRecord) -> None:
        fields, result = record.fields, self._result
        own, partner = fields["warc-record-id"], fields.get("warc-concurrent-to")
        is_capture = fields.get("warc-type") in ("response", "revisit")
        if own in self._known or (partner in self._skipped and not is_capture):
            self._skipped.add(own)
            result.repeats += is_capture
            if self._last and self._last[0] == partner:  # wget's request comes before its response
                self._cut_back(self._last[1])
            self._last = None
        else:
            self._last = own, self._write(record)
            self._known.add(own)
            result.wrong_digests += not record.matches_digest
        if is_capture:
            result.urls.add(fields.get("warc-target-uri", "").strip("<>"))
        result.records += 1
        self._advance()

    def _write(self, record: RawRecord) -> int:
        offset, member = self._file.tell(), zlib.compressobj(_LEVEL, zlib.DEFLATED, 31)
        try:
            for part in record.parts:
                self._file.write(member.compress(part))
        except BaseException:
            self._cut_back(offset)
            raise
        self._file.write(member.flush())
        return offset

    def _cut_back(self, offset: int) -> None:
        self._file.seek(offset)
        self._file.truncate()
