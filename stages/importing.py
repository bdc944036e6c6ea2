"""Importing other crawlers' WARC and WACZ files, and reading the blogs in them with no network."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from ..archive.importing import Imported, import_file
from ..core.errors import SourceError, UsageError
from ..core.events import Message
from ..core.folder import Folder
from ..core.models.captures import Fetch, Purpose
from ..core.progress import SILENT, Outcome, Progress
from ..core.settings.file import read_settings, update_settings
from ..core.urls import bare_host, fetchable, typed_url
from ..core.urls.identity import page_key
from ..engine.loader import load_rows
from ..sources.lists.decision_sheets import holds_decisions
from ..store.capture_index import histories
from ..store.queries import blogs as blog_tables
from ..store.queries.fetches import record_ids, whole_pages
from .collection import open_collection, running
from .events.blogs import ImportEvent, blog_events
from .extract import extract_after_upgrade
from .sheets import decide_from
from .steps.imported_blogs import imported_blogs, read_held_blogs

_DAMAGE_NAMED = 10


def import_archives(
    directory: str | Path,
    files: Sequence[str | Path],
    *,
    blogs: Sequence[str] = (),
    progress: Progress = SILENT,
) -> Outcome:
    """Copy the records of these WARC and WACZ files in, and extract the blogs that they hold.

    `blogs` names those that are not found unaided, and is remembered. A file of decisions goes to
    `decide_from`.
    """
    paths = _paths([files] if isinstance(files, str | Path) else files)
    if wrong := next((url for url in blogs if typed_url(url) is None), None):
        raise UsageError(f"“{wrong}” is not a URL. Give a blog as https://example.org/blog/.")
    folder = open_collection(directory, create=True).folder
    sheets = [path for path in paths if holds_decisions(path)]
    outcome = Outcome()
    if blogs or sheets != paths or not paths:
        with running(folder, "import", progress) as outcome:
            hosts = _copy_in(folder, [path for path in paths if path not in sheets], outcome, progress)
            if hosts or blogs:
                _read_blogs(folder, hosts, blogs, outcome, progress)
    for path in sheets:
        _read_decisions(directory, path, outcome)
    return outcome


def _read_decisions(directory: str | Path, path: Path, outcome: Outcome) -> None:
    try:
        read = decide_from(directory, path)
    except UsageError as error:
        outcome.add(Message.ERROR, text=error)
    else:
        outcome.extend(read.events)
        outcome.counts["decisions"] = outcome.counts.get("decisions", 0) + read.counts["changed"]


def _paths(files: Sequence[str | Path]) -> list[Path]:
    paths = [Path(file).expanduser() for file in files]
    for path in paths:
        if path.is_dir():
            raise UsageError(f"{path} is a folder. Name the files in it, as in {path / '*.warc.gz'}.")
        if not path.is_file():
            raise UsageError(
                f"There is no file {path}. Name WARC or WACZ files, or exported decisions, on this computer."
            )
    return paths


def _copy_in(folder: Folder, paths: Sequence[Path], outcome: Outcome, progress: Progress) -> set[str]:
    """Returns the hosts that occur in the files, even in records that were imported before."""
    progress.begin("Importing records")
    known, hosts, added, repeats = record_ids(folder), set[str](), 0, 0
    for path in paths:
        try:
            for result in import_file(folder, path, known, progress.advance):
                if result.file:
                    load_rows(folder, (*result.fetches, result.file))
                _note_faults(result, outcome)
                hosts |= {bare_host(url) for url in map(fetchable, result.urls) if url}
                added, repeats = added + len(result.fetches), repeats + result.repeats
        except SourceError as error:
            outcome.add(Message.ERROR, text=error)
    outcome.counts = {"captures": added}
    outcome.add(ImportEvent.IMPORTED_AGAIN if repeats else ImportEvent.IMPORTED, count=added, repeats=repeats)
    return hosts


def _note_faults(result: Imported, outcome: Outcome) -> None:
    if not result.records:
        cause = result.damage[0] if result.damage else "it is empty"
        outcome.add(ImportEvent.NOT_AN_ARCHIVE, result.name, cause=cause)
    elif result.damage:
        more = len(result.damage) - _DAMAGE_NAMED
        places = "; ".join([*result.damage[:_DAMAGE_NAMED], *([f"and {more:,} more"] if more > 0 else [])])
        outcome.add(ImportEvent.DAMAGED, result.name, places=places)
    elif not (result.file or result.repeats):
        outcome.add(ImportEvent.NO_RESPONSE, result.name)
    if result.wrong_digests:
        outcome.add(ImportEvent.WRONG_DIGESTS, result.name, count=result.wrong_digests)


def _read_blogs(
    folder: Folder, hosts: set[str], given: Sequence[str], outcome: Outcome, progress: Progress
) -> None:
    progress.begin("Looking for blogs")
    hosts = hosts | set(map(_host, given))
    pages = {host: held for host, held in whole_pages(folder, Purpose.IMPORT).items() if host in hosts}
    _remember(folder, given, pages, outcome)
    if not pages:
        return
    settings, harvests = read_settings(folder), blog_tables.earlier_harvests(folder)
    earlier = histories(folder, Purpose.HARVEST.reuses)
    named = [
        url
        for url in dict.fromkeys([*settings.blogs, *(blog.address for blog in harvests)])
        if _host(url) in pages and typed_url(url) in earlier
    ]
    urls = [*named, *imported_blogs(folder, pages, earlier, named, progress)]
    if not urls:
        outcome.add(ImportEvent.NO_BLOG)
        return
    extract_after_upgrade(folder, settings, progress)
    read_held_blogs(folder, urls, progress, earlier)
    _sum_up(folder, urls, outcome)


def _host(address: str) -> str:
    return bare_host(url) if (url := typed_url(address)) else ""


def _remember(
    folder: Folder, given: Sequence[str], pages: Mapping[str, Sequence[Fetch]], outcome: Outcome
) -> None:
    """Add the blogs to the settings, each by a URL that is held: its own, or the shortest beneath it."""
    held = []
    for address in given:
        key = page_key(typed_url(address) or address)
        urls = {page_key(page.url): page.url for page in pages.get(_host(address), ()) if "html" in page.mime}
        beneath = (url for other, url in urls.items() if other.startswith(f"{key.rstrip('/')}/"))
        if url := urls.get(key) or min(beneath, key=lambda url: (len(url), url), default=None):
            held.append(url)
        else:
            outcome.add(ImportEvent.NO_PAGE, address)
    remembered = read_settings(folder).blogs
    if new := [url for url in dict.fromkeys(held) if url not in remembered]:
        update_settings(folder, {"blogs": [*remembered, *new]})


def _sum_up(folder: Folder, urls: Sequence[str], outcome: Outcome) -> None:
    names = {blog.blog for blog in blog_tables.earlier_harvests(folder) if blog.address in urls}
    rows = [row for row in blog_tables.completeness(folder) if row["blog"] in names]
    posts = sum(row["posts"] for row in rows)
    outcome.counts |= {"blogs": len(rows), "posts": posts}
    outcome.extend(event for row in rows for event in blog_events(row))
    outcome.add(ImportEvent.EXTRACTED, posts=posts, blogs=len(rows))
