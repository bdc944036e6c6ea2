"""Copying in other crawlers' records, and reading the blogs in them."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from ...archive.importing import Imported, import_file
from ...core.errors import SourceError
from ...core.events import Message
from ...core.folder import Folder
from ...core.models.captures import Fetch, Purpose
from ...core.progress import Outcome, Progress
from ...core.settings.file import read_settings, update_settings
from ...core.urls import bare_host, fetchable, typed_url
from ...core.urls.identity import page_key
from ...engine.loader import load_rows
from ...sources.blog_exports.members import on_disk
from ...sources.blog_exports.subscribers import is_subscriber_list
from ...store.capture_index import histories
from ...store.queries import blogs as blog_tables
from ...store.queries.fetches import record_ids, whole_pages
from ..events.blogs.importing import ImportEvent
from ..extract import extract_after_upgrade
from ..steps.imported_blogs import imported_blogs, read_held_blogs


def copy_in(folder: Folder, paths: Sequence[Path], outcome: Outcome, progress: Progress) -> set[str]:
    """Returns the hosts that occur in the files, even in records that were imported before."""
    progress.begin("Importing records")
    known, hosts, added, repeats = record_ids(folder), set[str](), 0, 0
    for path in paths:
        if lists_subscribers(path):
            outcome.add(ImportEvent.SUBSCRIBERS, path)
            continue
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
    if added or repeats:
        kind = ImportEvent.IMPORTED_AGAIN if repeats else ImportEvent.IMPORTED
        outcome.add(kind, count=added, repeats=repeats)
    return hosts


def lists_subscribers(path: Path) -> bool:
    return is_subscriber_list(on_disk(path))


def _note_faults(result: Imported, outcome: Outcome) -> None:
    if result.is_foreign and not result.records:
        outcome.add(ImportEvent.NOT_AN_ARCHIVE, result.name)
    elif result.damage:
        kept = "records" if result.records else None
        outcome.add(ImportEvent.DAMAGED, result.name, places=result.damage, kept=kept)
    elif not result.records:
        outcome.add(ImportEvent.EMPTY, result.name)
    elif not (result.file or result.repeats):
        outcome.add(ImportEvent.NO_RESPONSE, result.name)
    if result.wrong_digests:
        outcome.add(ImportEvent.WRONG_DIGESTS, result.name, count=result.wrong_digests)


def read_blogs(
    folder: Folder,
    hosts: set[str],
    given: Sequence[str],
    outcome: Outcome,
    progress: Progress,
    must_hold: bool,
) -> set[str]:
    """Returns their names. Unless the records `must_hold` each given blog, it may be meant for an export."""
    progress.begin("Looking for blogs")
    hosts = hosts | set(map(_host, given))
    pages = {host: held for host, held in whole_pages(folder, Purpose.IMPORT).items() if host in hosts}
    _remember(folder, [url for url in given if must_hold or _host(url) in pages], pages, outcome)
    if not pages:
        return set()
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
        return set()
    extract_after_upgrade(folder, settings, progress)
    read_held_blogs(folder, urls, progress, earlier)
    return {blog.blog for blog in blog_tables.earlier_harvests(folder) if blog.address in urls}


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
