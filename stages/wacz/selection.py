"""Selecting what one capture of a page needs, without reading the rest of the collection."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from ...core.folder import Folder
from ...core.models.captures import Fetch
from ...core.privacy.withholding import Withheld
from ...store.curation import mementos as stored
from ...store.curation.preserved import Kept, kept_with
from ...store.database import visit
from ...store.privacy.withheld_content import threads_of_withheld_posts
from .lookup import Memento
from .superseded import superseded
from .withheld_references import quoting_withheld


def selected(folder: Folder, page: Memento, withheld: Withheld) -> Kept:
    """The page and its requisites, less what is withheld or repeats a withheld post."""
    with visit(folder):
        leads_to, captures = _reached(folder, page)
        captures = list(_to_replay(page, captures, stored.outdone_by_copies(folder)))
        revisits = [capture for capture in captures if capture.record_type == "revisit"]
        originals = stored.possible_originals(folder, revisits) if revisits else []
    urls = {*leads_to, *(original.url for original in originals)}
    barred = {url for url in urls if url in withheld}
    if withheld:
        texts = filter(_may_be_text, (*captures, *originals))
        barred |= quoting_withheld(folder, withheld, texts) | threads_of_withheld_posts(folder)
    return kept_with(page.url, captures, originals, leads_to, barred)


def _may_be_text(capture: Fetch) -> bool:
    return capture.record_type == "response" and not capture.mime.startswith(
        ("image", "audio", "video", "font")
    )


def _reached(folder: Folder, page: Memento) -> tuple[dict[str, set[str]], list[Fetch]]:
    """Each URL that the page leads to, with those that it leads to in turn; and all their captures."""
    leads_to: dict[str, set[str]] = {}
    captures: list[Fetch] = []
    waiting = {page.url, page.capture.url}
    while waiting:
        needs = stored.needs_of(folder, waiting)
        leads_to |= {url: needs.get(url, set()) | {url.partition("#")[0]} for url in waiting}
        for capture in stored.captures_at(folder, waiting):
            if not capture.is_conversion:
                captures.append(capture)
            if capture.location and capture.url != page.capture.url:
                leads_to[capture.url].add(capture.location)
        waiting = {need for url in waiting for need in leads_to[url]} - leads_to.keys()
    return leads_to, captures


def _to_replay(page: Memento, captures: Sequence[Fetch], outdone: set[str]) -> Iterator[Fetch]:
    """The viewer takes the first capture from the page's time on, so it gets none that would be worse."""
    by_url, worse = defaultdict[str, list[Fetch]](list), superseded(captures, (), outdone)
    for capture in captures:
        if capture.record_id not in worse:
            by_url[capture.url].append(capture)
    by_url[page.capture.url] = [page.capture]
    for held in by_url.values():
        earlier = [capture for capture in held if capture.fetched_at <= page.time]
        yield from (page.is_rendered and earlier) or held  # scripts drew the page from what was held by then
