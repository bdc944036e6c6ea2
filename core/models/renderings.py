"""How it is known what a page asks for when it is shown."""

from dataclasses import dataclass
from enum import StrEnum

from .captures import Fetch

# Why a DOM is read in place of the HTML. These are stored.
TEXT, LINKS = "text", "links"  # scripts added them
NOT_FOUND = "not-found"  # scripts drew a notice that the page does not exist


class Check(StrEnum):
    BROWSER = "browser"  # it was rendered
    TEMPLATE = "template"  # pages with the same scripts and markup were rendered, and all asked for the same
    PARSER = "parser"  # it runs no script, so its markup names all that it needs
    NONE = "none"  # it runs scripts, and what they load is unknown


@dataclass(frozen=True, slots=True, kw_only=True)
class Rendering:
    """`url` is that of the page's row of `Requisites`."""

    url: str
    checked_by: Check
    requested: tuple[str, ...] = ()  # indexed URLs. For a template, those that its markup does not name
    frames: tuple[str, ...] = ()  # those of `requested` that are shown in frames
    lacked: tuple[
        str, ...
    ] = ()  # scripts, styles and data that it ran without. Once held, they void the check
    dropped: tuple[str, ...] = ()  # trackers and beacons
    streams: tuple[str, ...] = ()  # WebSockets and event streams, which cannot be archived
    is_walled: bool = False  # a consent notice that could not be closed covers it
    problem: str | None = None  # why it was not rendered, or why its rendering was cut short
    record_id: str | None = None  # of its conversion record, which its thumbnail follows


@dataclass(frozen=True, slots=True)
class Resource:
    """Content that did not come by HTTP. As in Browsertrix, its record's target is `urn:KIND:URL`."""

    kind: str
    content_type: str
    content: bytes


@dataclass(frozen=True, slots=True, kw_only=True)
class Conversion:
    """A rendered page, to be written to a WARC."""

    url: str  # with its route, if it has one
    source: Fetch  # the response that the browser was given
    dom: bytes
    added: tuple[str, ...]  # the reasons to read it, if any
    resources: tuple[Resource, ...]
    is_restricted: bool
