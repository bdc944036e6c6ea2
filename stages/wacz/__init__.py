"""Packing what a collection holds as one WACZ file, or one page of it for replay."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import IO

from ...archive.manifest import checksum
from ...archive.wacz import WaczWriter, excerpt, spans_of
from ...archive.wacz import indexed_urls as indexed_urls
from ...core.errors import StorageError, UsageError
from ...core.folder import Folder
from ...core.models.captures import Fetch, target_url
from ...core.privacy.withholding import Withheld
from ...core.progress import SILENT, Outcome, Progress
from ...fetch.client import software
from ...store.curation.mementos import outdone_by_copies
from ...store.curation.preserved import Kept, conversions, files_holding, kept, uncaptured_seeds
from ...store.privacy.withheld_content import threads_of_withheld_posts
from ...store.privacy.withholdings import withheld
from ...store.queries.fetches import finished_captures
from ..collection import Collection
from ..events.exports import WaczEvent
from .lookup import Memento
from .pages import listed_pages
from .redacted_bodies import Redactions, redactions
from .restricted import only_with_login, shown_without_login
from .selection import selected
from .signed_urls import find_signed_urls
from .superseded import superseded
from .withheld_references import quoting_withheld, requested_in, shown_by_imports

_MOST_NAMED = 10
_NOTHING_HELD = (
    "There is nothing to put in a WACZ or to replay: no seed is captured, and no blog is harvested. "
    "Run `seedloft capture` or `seedloft harvest` first."
)
_ALL_RESTRICTED = (
    "There is nothing to put in a WACZ: every page was captured with your login, and so is restricted. "
    "Add --restricted to include them."
)


def write_wacz(
    collection: Collection, file: IO[bytes], progress: Progress = SILENT, *, restricted: bool = False
) -> Outcome:
    """`restricted` includes what was fetched with the curator's login."""
    folder = collection.folder
    withheld_urls = withheld(folder)
    quoting = quoting_withheld(folder, withheld_urls) if withheld_urls else set()
    captures = finished_captures(folder)
    private = 0 if restricted else _count_restricted(c for c in captures if c.url not in withheld_urls)
    rendered = conversions(folder) if withheld_urls or private else []
    left_out = quoting | (threads_of_withheld_posts(folder) if withheld_urls else set())
    left_out |= only_with_login([*captures, *rendered]) if private else set()
    barred = [dom for dom in rendered if dom.url in withheld_urls or dom.url in left_out]
    held = kept(
        folder,
        captures if restricted else [capture for capture in captures if not capture.restricted],
        withheld_urls,
        left_out,
        shown=(shown_by_imports(folder, withheld_urls) if withheld_urls else {})
        | requested_in(folder, barred),
        public=shown_without_login(folder, captures) if private else {},
    )
    if not held.captures:
        raise UsageError(_ALL_RESTRICTED if private else _NOTHING_HELD)
    files = _verified_files(folder, held.captures, progress)
    held, redacted, signed = _redacted(folder, held, withheld_urls, progress)
    excerpts = {path: excerpt(path, held.captures) for path in files}
    records = sum(map(len, excerpts.values()))
    progress.begin("Packing records", records)
    with WaczWriter(file, withheld_urls, signed) as wacz:
        outdone = outdone_by_copies(folder)
        shown = {id: capture for id, capture in held.captures.items() if id not in outdone}
        pages = wacz.add_pages(listed_pages(folder, shown, redacted.comments, restricted))
        unindexed = superseded(held.captures.values(), wacz.page_urls, outdone)
        wacz.add_records(excerpts, held.captures, progress.advance, redacted.bodies, unindexed)
        wacz.finish(collection.settings.topic or folder.root.name, software())
    outcome = Outcome(counts={"pages": pages, "captures": len(held.captures), "records": records})
    outcome.add(WaczEvent.PACKED, pages=pages, captures=len(held.captures))
    if private:
        outcome.add(WaczEvent.RESTRICTED_LEFT_OUT, count=private)
    if included := _count_restricted(held.captures.values()):
        outcome.add(WaczEvent.RESTRICTED_INCLUDED, count=included)
    if waiting := uncaptured_seeds(folder):
        outcome.add(WaczEvent.UNCAPTURED, count=waiting)
    if quoting:
        outcome.add(WaczEvent.QUOTING, count=len(quoting))
    if redacted.bodies:
        outcome.add(WaczEvent.REDACTED, count=len(redacted.bodies))
    for kind, left_out in (
        (WaczEvent.NOT_REDACTED, redacted.left_out),
        (WaczEvent.DATA_LEFT_OUT, redacted.with_posts),
    ):
        if left_out:
            outcome.add(kind, count=len(left_out), urls=_named(left_out.values()))
    if held.orphans:
        outcome.add(WaczEvent.ORPHANS, held.orphans[0].url, count=len(held.orphans))
    return outcome


def write_page_wacz(collection: Collection, file: IO[bytes], page: Memento) -> bool:
    """One capture of a page, with its requisites. False if it cannot be shown without something withheld.

    It may be restricted, or of a page that the collection does not preserve, so it is not for export.
    """
    folder = collection.folder
    withheld_urls = withheld(folder)
    held, redacted, signed = _redacted(folder, selected(folder, page, withheld_urls), withheld_urls, SILENT)
    if page.capture.record_id not in held.captures:
        return False
    excerpts = {}
    for name in {capture.warc_file for capture in held.captures.values()}:
        path = folder.warc / name
        try:
            excerpts[path] = spans_of(
                path, (each for each in held.captures.values() if each.warc_file == name)
            )
        except (OSError, ValueError):
            raise _damaged(path) from None
    with WaczWriter(file, withheld_urls, signed) as wacz:
        wacz.add_pages([{"url": page.url, "ts": f"{page.time:%Y-%m-%dT%H:%M:%SZ}"}])
        wacz.add_records(excerpts, held.captures, SILENT.advance, redacted.bodies)
        wacz.finish(collection.settings.topic or folder.root.name, software())
    return True


def _redacted(
    folder: Folder, held: Kept, withheld_urls: Withheld, progress: Progress
) -> tuple[Kept, Redactions, set[str]]:
    """What is left of the captures, their redactions, and the URLs that keep their tokens."""
    redacted = redactions(folder, held.captures.values(), withheld_urls, progress)
    avatars = (id for id, capture in held.captures.items() if capture.url in redacted.unshown)
    held = held.without({*redacted.left_out, *redacted.with_posts, *avatars})
    return held, redacted, find_signed_urls(folder, held.captures.values(), redacted.bodies)


def _damaged(path: Path) -> StorageError:
    return StorageError(f"{path} is missing or damaged. `seedloft verify` says how to mend that.")


def _named(captures: Iterable[Fetch]) -> str:
    urls = sorted({target_url(capture.url) for capture in captures})
    more = f" and {len(urls) - _MOST_NAMED:,} more" if urls[_MOST_NAMED:] else ""
    return ", ".join(urls[:_MOST_NAMED]) + more


def _count_restricted(captures: Iterable[Fetch]) -> int:
    return sum(bool(capture.restricted) for capture in captures)


def _verified_files(folder: Folder, captures: Mapping[str, Fetch], progress: Progress) -> list[Path]:
    files = files_holding(folder, captures)
    progress.begin("Reading WARC files", len(files))
    for name, recorded in files.items():
        path = folder.warc / name
        if not path.exists() or checksum(path) != recorded:  # a WACZ's fresh checksums would hide the damage
            raise _damaged(path)
        progress.advance()
    return [folder.warc / name for name in files]
