"""Choosing the capture to replay for a page, by any spelling of its URL."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from ...core.folder import Folder
from ...core.models.captures import IMPORT, Fetch, Purpose, target_url
from ...core.urls import bare_host, navigable, route_of
from ...core.urls.identity import page_key
from ...store.curation import mementos as stored
from ...store.database import Row, visit

_MOST_REDIRECTS = 20
_WORD = re.compile(r"%[0-9A-Fa-f]{2}|([A-Za-z0-9_-]+)")


@dataclass(frozen=True, slots=True)
class Memento:
    url: str  # with its route
    time: datetime
    capture: Fetch  # a response or a revisit
    is_rendered: bool  # then `time` is when scripts drew it
    lacks_requisites: bool  # none was looked for, as when a seed was only scored
    may_be_requisite: bool  # it is not known as a seed, or as a page of a blog

    @property
    def timestamp(self) -> str:
        return f"{self.time:%Y%m%d%H%M%S}"

    @property
    def is_imported(self) -> bool:
        return self.capture.is_from(IMPORT)

    @property
    def error_status(self) -> int | None:
        """Scripts may draw a page from a 404 response, on a site that is served from its error page."""
        status = self.capture.status or 0
        return status if status >= 400 and not self.is_rendered else None

    @property
    def needs_note(self) -> bool:
        capture = self.capture
        return bool(self.lacks_requisites or self.error_status or capture.recovered_from or capture.truncated)


@dataclass(frozen=True, slots=True)
class FeedPost:
    """A post, or a version of one, that was read from a feed or an export, and whose own page is not held."""

    title: str
    text: str


def find_page(folder: Folder, url: str, at: datetime | None = None) -> Memento | FeedPost | None:
    """The capture nearest to `at`, or else the one that the collection's text of the page was read from.

    A Memento may be of a withheld page.
    """
    page = navigable(url) or url
    with visit(folder):
        found = _at_own_url(folder, page, at)
        # A post with no page of its own has a place on some other page, or the URL of what it tells of.
        if (found is None or url != page) and (entries := stored.post_versions(folder, url)):
            return _from_feed((at and _version_at(entries, at, ())) or entries[0])
        return found


def _at_own_url(folder: Folder, url: str, at: datetime | None) -> Memento | FeedPost | None:
    versions, own = stored.post_versions(folder, page_key(url)), _spelled_like(folder, url)
    ids = stored.records_read(folder, page_key(url))
    if at is None and any(capture.recovered_from for capture in own):
        outdone = stored.outdone_by_copies(folder)
        own = [capture for capture in own if capture.record_id not in outdone]
        ids = [id for id in ids if id not in outdone]
    sources = stored.captures_by_id(folder, [*ids, *(version["record_id"] for version in versions)])
    by_id = {capture.record_id: capture for capture in sources}
    version = _version_at(versions, at, own) if at else next(iter(versions), None)
    if version is None:
        chosen = _best([*(by_id[id] for id in ids if id in by_id), *reversed(_redirected(folder, own))], at)
    elif (source := by_id.get(version["record_id"])) and _is_html(source):
        chosen = source
    elif at or (chosen := next(filter(_is_page, reversed(own)), None)) is None:
        return _from_feed(version)
    return chosen and _memento(folder, chosen, route_of(url), is_known=bool(ids or versions))


def _from_feed(version: Row) -> FeedPost:
    return FeedPost(version["title"] or "", version["text"] or "")


def _spelled_like(folder: Folder, url: str) -> list[Fetch]:
    """SQL cannot make page keys, so it gives the URLs that have the longest word of this one."""
    key = page_key(url)
    word = max(_WORD.findall(key.removeprefix(bare_host(url))), key=len, default="")
    like = stored.urls_containing(folder, bare_host(url), word)
    urls = [each for each in like if each == target_url(each) and page_key(each) == key]
    return stored.captures_at(folder, [url, *urls])


def _redirected(folder: Folder, captures: list[Fetch]) -> list[Fetch]:
    """These captures, or if they only ever redirected, those of the page at the end."""
    for _ in range(_MOST_REDIRECTS):
        if not captures or any(map(_is_page, captures)) or not (target := captures[-1].location):
            break
        captures = stored.captures_at(folder, [target]) or captures
    return captures


def _version_at(versions: Sequence[Row], at: datetime, captures: Sequence[Fetch]) -> Row | None:
    """The version nearest to that second, unless another capture of the post is nearer."""

    def distance(seconds: float) -> int:
        return abs(int(seconds) - int(at.timestamp()))

    nearest = min(versions, key=lambda version: distance(version["seconds"]), default=None)
    others = (distance(capture.fetched_at.timestamp()) for capture in captures)
    return nearest if nearest and all(distance(nearest["seconds"]) <= other for other in others) else None


def _best(captures: Sequence[Fetch], at: datetime | None) -> Fetch | None:
    """The nearest to `at`; or else the first that is a page, or failing that an error page."""
    pages, errors = filter(_is_page, captures), (each for each in captures if (each.status or 0) >= 400)
    if at:
        return min(
            [*pages, *errors], key=lambda each: abs(each.fetched_at.replace(microsecond=0) - at), default=None
        )
    return next(pages, None) or next(errors, None)


def _is_page(capture: Fetch) -> bool:
    """A redirect has nothing to show, and a DOM to which scripts added nothing is as its response."""
    if capture.is_conversion:
        return bool(capture.detail or route_of(capture.url))
    return not capture.location and (capture.status == 304 or 200 <= (capture.status or 0) < 300)


def _is_html(capture: Fetch) -> bool:
    return capture.is_conversion or "html" in capture.mime


def _memento(folder: Folder, chosen: Fetch, route: str, *, is_known: bool) -> Memento | None:
    source = stored.captures_by_id(folder, [chosen.refers_to]) if chosen.is_conversion else [chosen]
    if not source:
        return None
    is_only_scored = chosen.is_from(Purpose.SCORE, Purpose.SITES) and "html" in chosen.mime
    return Memento(
        url=chosen.url if chosen.is_conversion else chosen.url + route,
        time=chosen.fetched_at.astimezone(UTC),
        capture=source[0],
        is_rendered=chosen.is_conversion,
        lacks_requisites=is_only_scored and not stored.needs_of(folder, [chosen.url]),
        may_be_requisite=not is_known,
    )
