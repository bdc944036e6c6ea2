"""Importing other crawlers' archives and owners' exports, and reading the blogs in them with no network."""

from collections.abc import Collection, Sequence
from pathlib import Path

from ...core.errors import UsageError
from ...core.events import Message
from ...core.folder import Folder
from ...core.progress import SILENT, Outcome, Progress
from ...core.settings.file import read_settings
from ...core.urls import typed_url
from ...sources.blog_exports.sites import as_home
from ...sources.lists.decision_sheets import holds_decisions
from ...store.exported.records import service_comments
from ...store.queries import blogs as blog_tables
from ..collection import open_collection, running
from ..events.blogs import blog_events
from ..events.blogs.importing import ImportEvent
from ..exported_blogs import read_exports
from ..extract import extract_after_upgrade
from ..sheets import decide_from
from .archives import copy_in, lists_subscribers, read_blogs
from .exports import holds_export, store_exports


def import_archives(
    directory: str | Path,
    files: Sequence[str | Path],
    *,
    blogs: Sequence[str] = (),
    progress: Progress = SILENT,
) -> Outcome:
    """Take in WARC, WACZ and ARC files and blogs' exports, and extract the blogs that they hold.

    `blogs` names a blog that is not found unaided, or that its export does not name. A file of decisions
    goes to `decide_from`.
    """
    paths = _paths([files] if isinstance(files, str | Path) else files)
    if wrong := next((url for url in blogs if typed_url(url) is None), None):
        raise UsageError(f"“{wrong}” is not a URL. Give a blog as https://example.org/blog/.")
    exports = list(filter(holds_export, paths))
    others = _files([path for path in paths if path not in exports])
    sheets = [path for path in others if holds_decisions(path) and not lists_subscribers(path)]
    archives = [path for path in others if path not in sheets]
    folder = open_collection(directory, create=True).folder
    outcome = Outcome()
    if blogs or sheets != paths or not paths:
        with running(folder, "import", progress) as outcome:
            names = set[str]()
            if archives or not exports:
                hosts = copy_in(folder, archives, outcome, progress)
                if hosts or blogs:
                    names |= read_blogs(folder, hosts, blogs, outcome, progress, must_hold=not exports)
            if exports:
                homes = [as_home(url) for url in map(typed_url, blogs) if url]
                extract_after_upgrade(folder, read_settings(folder), progress)
                store_exports(folder, exports, homes, outcome, progress)
                names.update(read_exports(folder, progress))
            if names:
                _sum_up(folder, names, outcome)
    for path in sheets:
        _read_decisions(directory, path, outcome)
    return outcome


def _paths(files: Sequence[str | Path]) -> list[Path]:
    paths = [Path(file).expanduser() for file in files]
    if missing := next((path for path in paths if not (path.is_file() or path.is_dir())), None):
        raise UsageError(
            f"There is no file {missing}. Name WARC, WACZ or ARC files, a blog's export, or exported "
            "decisions, on this computer."
        )
    return paths


def _files(paths: list[Path]) -> list[Path]:
    if folder := next(filter(Path.is_dir, paths), None):
        raise UsageError(
            f"{folder} is a folder with no blog's export in it. Name its files, as in {folder / '*.warc.gz'}."
        )
    return paths


def _sum_up(folder: Folder, names: Collection[str], outcome: Outcome) -> None:
    rows = [row for row in blog_tables.completeness(folder) if row["blog"] in names]
    posts = sum(row["posts"] for row in rows)
    outcome.counts |= {"blogs": len(rows), "posts": posts}
    outcome.extend(event for row in rows for event in blog_events(row))
    attached, waiting = service_comments(folder, names)
    if rows or not (attached or waiting):
        outcome.add(ImportEvent.EXTRACTED, posts=posts, blogs=len(rows))
    if attached:
        outcome.add(ImportEvent.COMMENTS_ATTACHED, count=attached)
    if waiting:
        outcome.add(ImportEvent.COMMENTS_WAITING, count=waiting)


def _read_decisions(directory: str | Path, path: Path, outcome: Outcome) -> None:
    try:
        read = decide_from(directory, path)
    except UsageError as error:
        outcome.add(Message.ERROR, text=error)
    else:
        outcome.extend(read.events)
        outcome.counts["decisions"] = outcome.counts.get("decisions", 0) + read.counts["changed"]
