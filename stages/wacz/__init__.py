"""Packing what a collection holds as one WACZ file."""

from collections.abc import Iterator, Mapping
from datetime import UTC
from pathlib import Path
from typing import IO

from ...archive.manifest import checksum
from ...archive.wacz import WaczWriter, excerpt
from ...core.errors import StorageError, UsageError
from ...core.folder import Folder
from ...core.models.captures import IMPORT, Fetch, History
from ...core.models.revisits import Originals
from ...core.privacy.withheld_comments import WithheldComments
from ...core.progress import SILENT, Outcome, Progress
from ...core.urls import fetchable
from ...fetch.client import software
from ...fetch.responses import stored_response
from ...sources.pages import document_of
from ...store.curation.preserved import entry_pages, files_holding, kept, uncaptured_seeds
from ...store.database import Row
from ...store.privacy.withholdings import withheld
from ..collection import Collection
from ..events.exports import WaczEvent
from ..steps.seed_pages import content_of
from .redacted_bodies import redactions
from .signed_urls import find_signed_urls
from .withheld_references import quoting_withheld, shown_by_imports

_MOST_NAMED = 10


def write_wacz(collection: Collection, file: IO[bytes], progress: Progress = SILENT) -> Outcome:
    folder = collection.folder
    withheld_urls = withheld(folder)
    quoting = quoting_withheld(folder, withheld_urls) if withheld_urls else set()
    shown = shown_by_imports(folder, withheld_urls) if withheld_urls else {}
    held = kept(folder, withheld_urls, quoting, shown)
    if not held.captures:
        raise UsageError(
            "There is nothing to put in a WACZ: it holds captured seeds and harvested blogs. "
            "Run `seedloft capture` or `seedloft harvest` first."
        )
    files = _verified_files(folder, held.captures, progress)
    redacted = redactions(folder, held.captures.values(), withheld_urls, progress)
    avatars = (id for id, capture in held.captures.items() if capture.url in redacted.unshown)
    held = held.without({*redacted.left_out, *avatars})
    signed = find_signed_urls(folder, held.captures.values(), redacted.bodies)
    excerpts = {path: excerpt(path, held.captures) for path in files}
    records = sum(map(len, excerpts.values()))
    progress.begin("Packing records", records)
    with WaczWriter(file, withheld_urls, signed) as wacz:
        pages = wacz.add_pages(_pages(folder, held.captures, redacted.comments))
        wacz.add_records(excerpts, held.captures, progress.advance, redacted.bodies)
        wacz.finish(collection.settings.topic or folder.root.name, software())
    outcome = Outcome(counts={"pages": pages, "captures": len(held.captures), "records": records})
    outcome.add(WaczEvent.PACKED, pages=pages, captures=len(held.captures))
    if waiting := uncaptured_seeds(folder):
        outcome.add(WaczEvent.UNCAPTURED, count=waiting)
    if quoting:
        outcome.add(WaczEvent.QUOTING, count=len(quoting))
    if redacted.bodies:
        outcome.add(WaczEvent.REDACTED, count=len(redacted.bodies))
    if unsure := sorted({capture.url for capture in redacted.left_out.values()}):
        more = f" and {len(unsure) - _MOST_NAMED:,} more" if unsure[_MOST_NAMED:] else ""
        named = ", ".join(unsure[:_MOST_NAMED]) + more
        outcome.add(WaczEvent.NOT_REDACTED, count=len(redacted.left_out), urls=named)
    if held.orphans:
        outcome.add(WaczEvent.ORPHANS, held.orphans[0].url, count=len(held.orphans))
    return outcome


def _verified_files(folder: Folder, captures: Mapping[str, Fetch], progress: Progress) -> list[Path]:
    files = files_holding(folder, captures)
    progress.begin("Reading WARC files", len(files))
    for name, recorded in files.items():
        path = folder.warc / name
        if not path.exists() or checksum(path) != recorded:  # a WACZ's fresh checksums would hide the damage
            raise StorageError(f"{path} is missing or damaged. `seedloft verify` says how to mend that.")
        progress.advance()
    return [folder.warc / name for name in files]


def _pages(folder: Folder, captures: Mapping[str, Fetch], comments: WithheldComments) -> Iterator[Row]:
    """The WACZ's page list, each at its latest whole capture. Other imported and record pages come last."""
    unlisted = {
        capture.url: capture
        for capture in sorted(captures.values(), key=lambda capture: capture.fetched_at)
        if capture.status == 200
    }
    held, originals = set(unlisted), Originals(captures.values())
    recovered = {capture.url: capture for capture in captures.values() if capture.recovered_from}
    for page in entry_pages(folder):
        own = fetchable(page["url"]) or ""
        if own in recovered and not (page["title"] or page["text"]):
            unlisted.pop(own, None)
            yield _recovered_page(folder, recovered[own], originals)
        elif capture := unlisted.pop(own if own in held else page["read_at"], None):
            capture = captures.get(page["last_good"], capture)
            text = comments.cut_from(page["text"], capture.url) if page["is_seed"] else page["text"]
            yield {"url": capture.url, "ts": _time(capture), "title": page["title"], "text": text}
    for url, capture in unlisted.items():
        if capture.is_from(IMPORT, "records") and "html" in capture.mime:
            document = document_of(stored_response(folder, History(capture, originals.of(capture))))
            title = document and document.tree.css_first("title")
            yield {"url": url, "title": title and " ".join(title.text().split()), "ts": _time(capture)}


def _recovered_page(folder: Folder, copy: Fetch, originals: Originals) -> Row:
    """Read the title and text from the web archive's copy, since the tables describe the dead page."""
    response = stored_response(folder, History(copy, originals.of(copy)))
    page = content_of(response, document_of(response))
    return {"url": copy.url, "ts": _time(copy), "title": page and page.title, "text": page and page.text}


def _time(capture: Fetch) -> str:
    return f"{capture.fetched_at.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"
