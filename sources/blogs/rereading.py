"""Reading a blog's posts again from the WARCs, each capture with the feed entry of its time."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any

from ...core.errors import SeedloftError
from ...core.models.blogs import FeedEntry
from ...core.models.captures import Fetch
from ...core.models.harvests import BlogPage, PageState, PostReading, Route
from ...core.urls.identity import page_key
from ...extract.html.document import Document
from ...extract.pages.interstitials import says_down, says_not_found
from ...extract.pages.walls import find_wall
from ...extract.rules.model import LEARNED
from ...extract.uzunext.unchanged import is_unchanged
from ...fetch.responses import Response
from ..pages import document_or_refusal
from .feeds.entries import lasting, sort_entries
from .locate import Located, feed_of
from .readings import UNREADABLE, PostReader
from .rechecks import CAPTURED

_ONCE_READ = (*CAPTURED, PageState.GONE, PageState.MOVED)
# All that a reading depends on beside the capture: the reader, the page's row, its entry, and `was_post`.
_Inputs = tuple[PostReader, BlogPage, FeedEntry | None, bool]


def front_page_copies(captures: Sequence[Fetch], home: str) -> set[str]:
    """The record ids of other URLs' responses that equal one of the front page's, as during maintenance."""
    key = page_key(home)
    fronts = {capture.payload_digest for capture in captures if page_key(capture.url) == key}
    return {c.record_id for c in captures if c.payload_digest in fronts and page_key(c.url) != key}


@dataclass(frozen=True, slots=True)
class _Parsed:
    """A capture that was parsed and read as a post."""

    inputs: _Inputs
    document: Document
    reading: PostReading

    def reading_for(self, inputs: _Inputs, capture: Fetch, document: Document) -> PostReading | None:
        """This reading as that of a later capture, if slicing shows that a parse would give it again."""
        if inputs != self.inputs or not is_unchanged(self.document, document):
            return None
        times = {"fetched_at": capture.fetched_at, "read_at": datetime.now(UTC)}
        return replace(self.reading, record_id=capture.record_id, **times)


def _is_reusable(reading: PostReading, reader: PostReader) -> bool:
    """Whether learned rules alone gave the reading. Those never read what `is_unchanged` lets differ.

    A curator's rules, extruct, the fallback for a body and the check for notices may read any part of a page.
    """
    post = reading.post
    return post.sources["body"] == LEARNED and not (
        reader.rules.declared or post.markup is not None or reading.suspected
    )


class Rereading:
    """`captures` are whole 200 responses, oldest first. `reader_at` gives the reader for a capture's time."""

    def __init__(
        self,
        pages: Iterable[BlogPage],
        captures: Iterable[Fetch],
        opened: Callable[[Fetch], Response],
        reader_at: Callable[[Fetch], PostReader],
    ) -> None:
        # Leave out copies of other pages, which are in the state PAGE and have a reason.
        read = (page for page in pages if page.record_id and page.state in _ONCE_READ)
        self._pages = {p.page_key: p for p in read if not (p.state == PageState.PAGE and p.reason)}
        self._opened, self._reader_at = opened, reader_at
        self._captures: defaultdict[str, list[Fetch]] = defaultdict(list)
        self._mended: list[BlogPage] = []
        self._were_posts: set[str] = set()
        self._parsed: _Parsed | None = None  # the latest whose reading is reusable
        finished: set[str] = set()
        for capture in captures:
            if (page := self._pages.get(key := page_key(capture.url))) and key not in finished:
                self._captures[key].append(capture)
                if capture.record_id == page.record_id:  # any later one was an interstitial or an error
                    finished.add(key)

    def rows(self, site: Located, feeds: Sequence[Fetch]) -> Iterator[Any]:
        """A page's captures are read oldest first, so that the later of two equal readings is kept."""
        done: set[str] = set()
        held_back = []
        for page, capture, entry in self._with_entries(site, feeds):
            if capture.record_id not in done:
                done.add(capture.record_id)
                if len(self._captures[page.page_key]) > 1:
                    held_back.append((page, capture, entry))
                else:
                    yield from self._read(page, capture, entry)
        yield from (page for page in self._mended if page.state == PageState.POST)
        held_back.sort(key=lambda held: (held[0].page_key, held[1].fetched_at))
        for page, capture, entry in held_back:
            yield from self._read(page, capture, entry)

    def _with_entries(
        self, site: Located, feeds: Sequence[Fetch]
    ) -> Iterator[tuple[BlogPage, Fetch, FeedEntry | None]]:
        by_payload: dict[tuple[str, str | None], FeedEntry] = {}
        for held in feeds:
            feed = feed_of(self._opened(held))
            for url, entry in sort_entries(site, feed)[0].items() if feed else ():
                if captures := self._captures.get(key := page_key(url)):
                    if (page := self._pages[key]).entry is None:  # a rebuilt row knows only the latest feed
                        routes = (*page.routes, Route.FEED)
                        self._pages[key] = replace(page, listed=True, routes=routes, entry=lasting(entry))
                        self._mended.append(self._pages[key])
                    after = bisect_left(captures, held.fetched_at, key=lambda capture: capture.fetched_at)
                    capture = captures[min(after, len(captures) - 1)]
                    by_payload.setdefault((key, capture.payload_digest), entry)
                    yield self._pages[key], capture, entry
        for key, captures in self._captures.items():
            for capture in captures:  # an entry holds for another capture of the same bytes too
                yield self._pages[key], capture, by_payload.get((key, capture.payload_digest))

    def _read(
        self, page: BlogPage, capture: Fetch, entry: FeedEntry | None
    ) -> Iterator[BlogPage | PostReading]:
        is_current = capture.record_id == page.record_id
        try:
            document = document_or_refusal(self._opened(capture))
            if document is None:
                return
            if not is_current and (find_wall(document) or says_not_found(document)):
                return
            reader, was_post = self._reader_at(capture), page.page_key in self._were_posts
            inputs = reader, page, entry, was_post
            reading = self._parsed and self._parsed.reading_for(inputs, capture, document)
            if reading is None:
                if not is_current and says_down(document):
                    return
                reading = reader.of_page(page, capture, document, entry, was_post=was_post)
                if reading and _is_reusable(reading, reader):
                    self._parsed = _Parsed(inputs, document, reading)
        except (SeedloftError, OSError):
            raise
        except Exception as error:  # one unreadable page is reported, and keeps its earlier readings
            yield replace(page, state=PageState.FAILED, reason=f"{UNREADABLE} ({error!r})")
            return
        if reading:
            self._were_posts.add(page.page_key)
            yield reading
        state = PageState.POST if reading else PageState.PAGE
        if is_current and page.state in CAPTURED and page.state != state:
            yield replace(page, state=state)
