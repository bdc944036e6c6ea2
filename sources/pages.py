"""From answers to parsed pages."""

from dataclasses import replace

from ..core.markup_limits import PastLimit
from ..core.text import decode_body
from ..extract.html.document import Document
from ..extract.html.links import css_requisites, forwarding_address
from ..fetch.fetcher import MAX_REDIRECTS, Fetcher, Reuse
from ..fetch.responses import Response


def document_of(answer: Response) -> Document | None:
    try:
        return document_or_refusal(answer)
    except PastLimit:
        return None


def document_or_refusal(answer: Response) -> Document | None:
    """Raises PastLimit, for callers that name the pages that they could not read."""
    if answer.failure or not answer.is_html:
        return None
    return Document(answer.url, answer.body(), answer.record.content_type or "")


def needs_of_style(answer: Response) -> list[str]:
    return css_requisites(answer.url, decode_body(answer.body(), answer.record.content_type or ""))


async def get_page(
    fetcher: Fetcher, url: str, reuse: Reuse, max_bytes: int | None = None
) -> tuple[Response, Document | None]:
    """Fetch as a browser would, going on past a page that does nothing but send its reader elsewhere."""
    hops: tuple[str, ...] = ()
    while True:
        answer = await fetcher.get(url, reuse, max_bytes=max_bytes)
        answer, document = replace(answer, hops=(*hops, *answer.hops)), document_of(answer)
        hops = (*answer.hops, answer.url)
        onward = forwarding_address(document) if document and answer.ok else None
        if onward is None or onward in hops or len(hops) > MAX_REDIRECTS:
            return answer, document
        url = onward
