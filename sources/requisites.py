"""What a page needs in order to replay."""

from collections.abc import Iterable

from ..core.models.captures import Requisites
from ..core.text import encoding_and_text
from ..core.urls import bare_host
from ..extract.html.document import Document
from ..extract.requisites.pages import requisites
from ..extract.requisites.styles import css_requisites
from ..fetch.responses import Response
from .blogs.traps import is_file, is_image


def requisites_of(
    owner: str, url: str, page: Document | None, links: Iterable[str] = (), enclosures: Iterable[str] = ()
) -> Requisites:
    """`links` are those of the page's links that may be followed. Its linked files are taken from them."""
    if page is None:
        return Requisites(owner=owner, url=url, needs=())
    files = [to for to in links if is_file(to) and (bare_host(to) == bare_host(page.url) or is_image(to))]
    return Requisites(
        owner=owner, url=url, needs=tuple(dict.fromkeys([*requisites(page), *files, *enclosures]))
    )


def needs_of_style(response: Response) -> list[str]:
    encoding, css = encoding_and_text(response.body(), response.record.content_type or "")
    return css_requisites(response.url, css, encoding)
