"""From responses to parsed pages."""

from dataclasses import replace

from ..core.markup_limits import PastLimit
from ..extract.html.document import Document
from ..extract.html.links import forwarding_url
from ..extract.pages.notice_pages import may_be_drawn
from ..fetch.fetcher import MAX_REDIRECTS, Fetcher, Reuse
from ..fetch.responses import Response


def document_of(response: Response) -> Document | None:
    try:
        return document_or_refusal(response)
    except PastLimit:
        return None


def document_or_refusal(response: Response) -> Document | None:
    """As `document_of`, but raises PastLimit for a page that is too large or complex to parse."""
    if response.failure or not response.is_html:
        return None
    record = response.record
    return Document(
        response.url, response.body(), record.content_type or "", is_rendered=record.is_conversion
    )


async def get_page(
    fetcher: Fetcher, url: str, reuse: Reuse, max_bytes: int | None = None
) -> tuple[Response, Document | None]:
    """Fetch a page as a browser would, also following a <meta> refresh on a page that has little else."""
    hops: tuple[str, ...] = ()
    while True:
        response = await fetcher.get(url, reuse, max_bytes=max_bytes)
        response, document = replace(response, hops=(*hops, *response.hops)), document_of(response)
        hops = (*response.hops, response.url)
        onward = _refreshes_to(document) if document and response.ok else None
        if onward is None or onward in hops or len(hops) > MAX_REDIRECTS:
            return response, document
        url = onward


def _refreshes_to(document: Document) -> str | None:
    """An app's refresh inside <noscript> leads to a notice for browsers without scripts, not to the page."""
    url = forwarding_url(document)
    is_for_no_scripts = url and document.tree.css_first("noscript meta[http-equiv=refresh i]")
    return None if is_for_no_scripts and may_be_drawn(document) else url
