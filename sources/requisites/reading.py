"""Reading a requisite for what it needs in turn. Its type decides how, and never its extension alone."""

from ...core.models.captures import Role
from ...core.text import decode_body
from ...core.urls import bare_host, path_of
from ...extract.html.document import Document
from ...extract.html.links import forwarding_url, hrefs
from ...extract.requisites.found import Found
from ...extract.requisites.linked_files import kind_of_file
from ...extract.requisites.pages import found_in_manifest, found_in_page, found_in_svg
from ...extract.requisites.scripts import found_in_script
from ...extract.requisites.styles import found_in_style_sheet, looks_like_css
from ...fetch.responses import Response
from ..pages import document_of
from .needs import Need

_OPAQUE = ("image/", "audio/", "video/", "font/", "application/font", "application/x-font", "application/pdf")
_SVG_REFERENCES = (b"href", b"url(", b"@import", b"src=")


def may_need_more(mime: str, url: str, role: Role | None) -> bool:
    """Whether a file of this type is worth reading."""
    if role == Role.LINK:
        return False
    if "svg" in mime or "mpegurl" in mime or role == Role.STREAM:
        return True
    return not mime.startswith(_OPAQUE) and (
        kind_of_file(url) is None or "css" in mime or path_of(url).lower().endswith(".css")
    )


def found_in(need: Need, response: Response, page: Document | None = None) -> Found | None:
    """None for a web page that is no frame: it stands in a file's place, and its needs are not ours."""
    url, mime, content_type = response.url, response.record.mime, response.record.content_type or ""
    if need.role == Role.FRAME and (frame := document_of(response)):
        return _found_in_frame(need, frame)
    body = response.body()
    if "svg" in mime:
        has_references = any(sign in body for sign in _SVG_REFERENCES)
        return found_in_svg(Document(url, body, content_type)) if has_references else Found(url)
    if "script" in mime or (mime != "text/css" and path_of(url).endswith((".js", ".mjs"))):
        return found_in_script(url, decode_body(body, f"{content_type}; charset=utf-8"), page)
    if mime != "text/css" and ("json" in mime or body[:100].lstrip().startswith(b"{")):
        return found_in_manifest(url, body) if b'"icons"' in body else Found(url)
    if mime == "text/css" or looks_like_css(body):
        return found_in_style_sheet(url, body, content_type, page and page.encoding)
    return None if response.is_html else Found(url)


def _found_in_frame(need: Need, frame: Document) -> Found:
    """A frame's links are not followed, but a gallery of the site's own has its full-size pictures kept."""
    found = found_in_page(frame)
    found.possible.clear()
    found.add([forwarding_url(frame) or ""], Role.FRAME)
    if bare_host(frame.url) == bare_host(need.page):
        found.add((url for url in found.resolved(hrefs(frame)) if kind_of_file(url) == "image"), Role.LINK)
    return found
