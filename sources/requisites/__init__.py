"""What a page needs in order to replay, and what its requisites need in turn."""

from collections.abc import Iterable

from ...core.models.captures import Requisites, Role
from ...extract.html.document import Document
from ...extract.requisites.linked_files import add_linked_files
from ...extract.requisites.pages import found_in_page
from ...extract.requisites.styles import found_in_style_sheet
from ...fetch.responses import Response
from ..blogs.traps import skip_reason
from .needs import Need
from .reading import found_in, may_need_more


def requisites_of(
    owner: str, url: str, page: Document | None, links: Iterable[str] = (), enclosures: Iterable[str] = ()
) -> Requisites:
    """`links` are those of the page's links that may be followed. Its linked files are taken from them.

    A link that is only possibly a file is in `roles`. It joins `needs` once it has proved to be one.
    """
    if page is None:
        return Requisites(owner=owner, url=url, needs=())
    found = found_in_page(page)
    add_linked_files(found, page, list(links))
    found.add(enclosures)
    found.possible = [link for link in found.possible if link not in found.needs and not skip_reason(link)]
    return found.as_row(owner, url)


def needs_of_style(response: Response) -> list[str]:
    content_type = response.record.content_type or ""
    return list(found_in_style_sheet(response.url, response.body(), content_type, None).needs)


def named_by(requisite: Response, page: Document, *, is_frame: bool) -> list[str]:
    """The URLs that one of a page's requisites leads to at once."""
    role, url = Role.FRAME if is_frame else None, requisite.url
    if requisite.redirects_to:
        return [requisite.redirects_to]
    if not (requisite.ok and may_need_more(requisite.record.mime, url, role)):
        return []
    found = found_in(Need("", url, page.url, page.url, role), requisite, page)
    return list(found.needs) if found else []
