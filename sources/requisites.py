"""What a page needs in order to replay."""

from collections.abc import Iterable

from ..core.models.captures import Requisites
from ..core.urls import bare_host
from ..extract.html.document import Document
from ..extract.html.links import requisites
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
