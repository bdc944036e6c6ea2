"""A WACZ's list of pages."""

from collections.abc import Iterator, Mapping
from datetime import UTC

from ...core.folder import Folder
from ...core.models.captures import IMPORT, Fetch, History
from ...core.models.revisits import Originals
from ...core.privacy.withheld_comments import WithheldComments
from ...core.urls import navigable
from ...fetch.fetcher import MAX_REDIRECTS
from ...fetch.responses import stored_response
from ...sources.pages import document_of
from ...store.curation.preserved import entry_pages
from ...store.database import Row
from ..steps.seed_pages import content_of


def listed_pages(
    folder: Folder, captures: Mapping[str, Fetch], comments: WithheldComments, restricted: bool
) -> Iterator[Row]:
    """Each page at its latest whole capture. Other imported and record pages come last."""
    in_order = sorted(captures.values(), key=lambda capture: capture.fetched_at)
    latest = {capture.url: capture for capture in in_order}
    whole = {capture.url: capture for capture in in_order if capture.status == 200}
    recovered = {capture.url: capture for capture in in_order if capture.recovered_from}
    originals, listed = Originals(captures.values()), set[str]()
    for page in entry_pages(folder):
        # Scripts may draw a page from a 404 response, on a site that is served from its error page.
        held = latest if page["rendered_at"] else whole
        own = navigable(page["url"]) or ""
        for _ in range(MAX_REDIRECTS):  # a seed's copy may be a redirect
            own = (own in recovered and recovered[own].location) or own
        url = own if own.partition("#")[0] in held else page["read_at"] or ""
        if url in listed or not (capture := held.get(url.partition("#")[0])):
            continue
        if page["restricted"] and not restricted:
            if page["rendered_at"]:
                continue
            # The text is not listed, since a page as it is read here may hold a withheld comment.
            yield _read_from(folder, url, capture, originals) | {"text": None}
        elif own in recovered and not (page["title"] or page["text"]):
            yield _read_from(folder, url, recovered[own], originals)
        else:
            # A page's data can change while its HTML does not, so a rendered page has its rendering's time.
            good = captures.get(page["last_good"])
            if good and good.status == 304:  # which the index lacks, so that a later version would be shown
                good = originals.of(good)
            time = _time(good) if good else page["rendered_at"] or _time(capture)
            text = comments.cut_from(page["text"], url) if page["is_seed"] else page["text"]
            yield {"url": url, "ts": time, "title": page["title"], "text": text} | _source(good or capture)
        listed.add(url)
    for url, capture in whole.items():
        if url not in listed and capture.is_from(IMPORT, "records") and "html" in capture.mime:
            document = document_of(stored_response(folder, History(capture, originals.of(capture))))
            title = document and document.tree.css_first("title")
            yield {"url": url, "title": title and " ".join(title.text().split()), "ts": _time(capture)}


def _read_from(folder: Folder, url: str, capture: Fetch, originals: Originals) -> Row:
    """Read the title and text from the capture, when the tables describe a dead or a restricted page."""
    response = stored_response(folder, History(capture, originals.of(capture)))
    page = content_of(response, document_of(response))
    return {
        "url": url,
        "ts": _time(capture),
        "title": page and page.title,
        "text": page and page.text,
    } | _source(capture)


def _source(capture: Fetch) -> Row:
    return {"recovered_from": capture.recovered_from} if capture.recovered_from else {}


def _time(capture: Fetch) -> str:
    return f"{capture.fetched_at.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"
