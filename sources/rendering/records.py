"""What is stored with a rendered DOM, so that its page's row can be made again with no browser."""

import json
from dataclasses import asdict, dataclass
from hashlib import sha256

from ...archive.reader import read_resources
from ...core.folder import Folder
from ...core.models.captures import Fetch
from ...core.models.renderings import TEXT, Check, Rendering, Resource
from ...core.urls import route_of
from ...extract.html.document import Document
from ...extract.scripts.additions import without_cache_busters
from ...fetch.fetcher import Fetcher
from ...fetch.responses import Response

_JSON, _JPEG = "application/json", "image/jpeg"


@dataclass(frozen=True, slots=True, kw_only=True)
class PageInfo:
    """It is stored as JSON, so the names of its fields must not change."""

    html: str  # the `html_signature` of what the browser was given
    requested: dict[str, str]  # each indexed URL, and the browser's type for the request
    lacked: list[str]
    dropped: list[str]
    streams: list[str]
    is_walled: bool
    problem: str | None
    unforeseen: list[str]  # the requests that no parser would have found
    added: list[str] | None  # names for all that scripts added. None if they drew the page

    def row(self, url: str, record_id: str | None) -> Rendering:
        return Rendering(
            url=url,
            checked_by=Check.BROWSER,
            requested=tuple(self.requested),
            frames=tuple(url for url, kind in self.requested.items() if kind == "Document"),
            lacked=tuple(self.lacked),
            dropped=tuple(self.dropped),
            streams=tuple(self.streams),
            is_walled=self.is_walled,
            problem=self.problem,
            record_id=record_id,
        )


def as_resources(info: PageInfo, thumbnail: bytes | None) -> tuple[Resource, ...]:
    described = Resource("pageinfo", _JSON, json.dumps(asdict(info)).encode())
    return (described, Resource("thumbnail", _JPEG, thumbnail)) if thumbnail else (described,)


@dataclass(frozen=True, slots=True)
class Rendered:
    record: Fetch  # a conversion
    info: PageInfo

    @property
    def has_text(self) -> bool:
        return TEXT in (self.record.detail or "")


def stored_info(folder: Folder, conversion: Fetch) -> PageInfo | None:
    """None if a crash came between the conversion record and this one."""
    stored = read_resources(folder, conversion).get(_JSON)
    return PageInfo(**json.loads(stored)) if stored else None


def last_rendered(fetcher: Fetcher, url: str) -> Rendered | None:
    record = (history := fetcher.histories.get(url)) and history.conversion
    info = record and stored_info(fetcher.folder, record)
    return Rendered(record, info) if record and info else None


def html_signature(url: str, response: Response, page: Document) -> str:
    """Changes when a page must be rendered again. Routes share their HTML, so only its scripts count."""
    if not route_of(url):
        return response.record.payload_digest or ""
    scripts = without_cache_busters(node.attributes["src"] or "" for node in page.tree.css("script[src]"))
    return sha256(" ".join(sorted(scripts)).encode()).hexdigest()
