"""Writing the published part of owners' exports as WARC records."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from ...archive.export_records import export_record_id, write_export_record
from ...archive.importing import PACKED
from ...archive.manifest import checksum
from ...archive.writer import WarcWriter
from ...core.errors import SourceError
from ...core.folder import Folder
from ...core.models.blog_exports import (
    Damage,
    ExportFile,
    ExportRecord,
    ExportSummary,
    LeftOut,
    Reason,
    Tally,
)
from ...core.models.captures import Purpose
from ...core.progress import Outcome, Progress
from ...core.settings.file import read_settings
from ...core.urls import bare_host
from ...engine.worker import warcinfo
from ...sources.blog_exports import recognised
from ...sources.blog_exports.base import ExportFormat, Member
from ...sources.blog_exports.members import Delivery, delivered
from ...sources.blog_exports.sites import placed
from ...store.batches import BatchWriter
from ...store.loader import load_batches
from ...store.queries.fetches import record_ids
from ..events.blogs.importing import ImportEvent

# These were published, so the posts that are kept are not the blog's total.
_LOST_POSTS = {LeftOut("post", Reason.NO_BODY), LeftOut("post", Reason.NO_URL)}


def holds_export(path: Path) -> bool:
    with delivered(path) as delivery:
        return any(map(recognised, delivery.members))


def store_exports(
    folder: Folder, paths: Sequence[Path], homes: Sequence[str], outcome: Outcome, progress: Progress
) -> None:
    """`homes` names the blogs of files that name none."""
    progress.begin("Importing exports")
    with _writing(folder) as records:
        for path in paths:
            with delivered(path) as delivery:
                reading = _Reading(path, delivery, records, homes, progress)
                reading.read()
                reading.report(outcome)


class _Records:
    def __init__(self, folder: Folder) -> None:
        self._known = record_ids(folder)
        # No row may reach the database before its record is safely on disk.
        self.rows = BatchWriter(folder, before=lambda: self.writer.sync())
        info, megabytes = warcinfo(folder, Purpose.EXPORT), read_settings(folder).fetch.warc_megabytes
        self.writer = WarcWriter(folder, Purpose.EXPORT, info, self.rows.add, megabytes)

    def add(self, record: ExportRecord) -> bool:
        """Whether it is new."""
        if (record_id := export_record_id(record)) in self._known:
            return False
        self._known.add(record_id)
        self.rows.add(write_export_record(self.writer, record, record_id))
        return True


@contextmanager
def _writing(folder: Folder) -> Iterator[_Records]:
    records = _Records(folder)
    try:
        yield records
        records.writer.finish()
        records.rows.flush()
    finally:
        records.writer.abandon()
    load_batches(folder)


@dataclass
class _Reading:
    """The import of one path that the user named."""

    path: Path
    delivery: Delivery
    records: _Records
    homes: Sequence[str]
    progress: Progress
    blogs: dict[str, Tally] = field(default_factory=dict)
    left_out: Counter[LeftOut] = field(default_factory=Counter)
    damage: list[str] = field(default_factory=list)
    refusals: list[str] = field(default_factory=list)
    read_names: set[str] = field(default_factory=set)

    def read(self) -> None:
        whole = None if self.path.is_dir() else checksum(self.path)
        for member in self.delivery.members:
            if export := recognised(member):
                self.read_names.add(member.name)
                name = self.path.name if whole else PurePosixPath(member.name).name
                sha256 = whole or checksum(self.path / member.name)
                self._read(member, export, ExportFile(name=name, sha256=sha256, format=export.name))
        for name, cause in self.delivery.damage.items():
            self.damage.append(self._at(name, cause))
        is_whole = not (self.damage or self.refusals or self.left_out.keys() & _LOST_POSTS)
        for home, tally in self.blogs.items():
            posts = None if tally.kept["threads"] else tally.kept["posts"]
            summary = ExportSummary(site=tally.site, posts=posts, is_whole=is_whole)
            self.records.add(ExportRecord(site=home, file=tally.file, content=summary))

    def _read(self, member: Member, export: ExportFormat, file: ExportFile) -> None:
        try:
            for part in placed(export.read(member), self.homes):
                self.progress.advance()
                if isinstance(part, LeftOut):
                    self.left_out[part] += 1
                elif isinstance(part, Damage):
                    self.damage.append(self._at(member.name, part.cause))
                else:
                    site, content = part
                    home = site.url or ""
                    is_new = self.records.add(ExportRecord(site=home, file=file, content=content))
                    self.blogs.setdefault(home, Tally(site, file)).count(content, not is_new)
        except SourceError as error:
            self.refusals.append(str(error))

    def _at(self, name: str, cause: str) -> str:
        return cause if name in ("", self.path.name) else f"in {name}, {cause}"

    def report(self, outcome: Outcome) -> None:
        for refusal in dict.fromkeys(self.refusals):
            outcome.add(ImportEvent.REFUSED, self.path, cause=refusal)
        for home, tally in self.blogs.items():
            outcome.add(ImportEvent.EXPORT, self.path, blog=home, found=tally)
        if not (self.blogs or self.refusals or self.damage):
            outcome.add(ImportEvent.NOTHING_PUBLISHED, self.path)
        hosts = set(map(bare_host, self.blogs))
        if hosts and self.homes and hosts.isdisjoint(map(bare_host, self.homes)):
            outcome.add(ImportEvent.NAMES_ITS_BLOG, self.path)
        names = {member.name for member in self.delivery.members}
        others = names - self.read_names - self.delivery.consulted
        packed = sorted(name for name in others if name.lower().endswith(PACKED))
        if packed:
            outcome.add(ImportEvent.NOT_OPENED, self.path, names=packed)
        unread = len(others) - len(packed)
        if self.left_out or (unread and self.blogs):
            outcome.add(ImportEvent.LEFT_OUT, self.path, items=self.left_out, files=unread)
        if self.damage:
            kept = "items" if self.blogs else None
            outcome.add(ImportEvent.DAMAGED, self.path, places=self.damage, kept=kept)
        outcome.counts["left_out"] = outcome.counts.get("left_out", 0) + self.left_out.total()
