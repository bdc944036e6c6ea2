"""What is stored with a rendered DOM, so that its page's row can be made again with no browser."""

import json
from dataclasses import asdict, dataclass

from ...archive.reader import read_resources
from ...core.folder import Folder
from ...core.models.captures import Fetch
from ...core.models.renderings import Check, Rendering, Resource

_JSON, _JPEG = "application/json", "image/jpeg"


@dataclass(frozen=True, slots=True, kw_only=True)
class PageInfo:
    """It is stored as JSON, so the names of its fields must not change."""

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


def stored_info(folder: Folder, conversion: Fetch) -> PageInfo | None:
    """None if a crash came between the conversion record and this one."""
    stored = read_resources(folder, conversion).get(_JSON)
    return PageInfo(**json.loads(stored)) if stored else None
