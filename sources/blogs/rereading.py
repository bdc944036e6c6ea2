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
from ...core.models.harvests import BlogPage, PageState, PostReading, Route, StandingPage
from ...core.urls.identity import page_key
from ...extract.html.document import Document
from ...extract.pages.interstitials import says_down, says_not_found
from ...extract.pages.walls import find_wall
from ...extract.posts.pagers import is_numbered
from ...extract.posts.read import looks_like_post
from ...extract.posts.standing import is_plainly_standing
from ...extract.rules.model import LEARNED
from ...extract.uzunext.unchanged import is_unchanged
from ...fetch.responses import Response
from ..pages import document_of, document_or_refusal
from .feeds.entries import lasting, sort_entries
from .locate import Located, feed_of
from .paging import PagedPost
from .readings import ON_AN_OUTAGE, UNREADABLE, LaterPage, PostReader, stamps_after
from .rechecks import CAPTURED
from .repeated_notices import NOTICE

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


def _stays_a_post(page: BlogPage, document: Document, reader: PostReader) -> bool:
    """For a page that today's reader would not pick out as a post. A doubt must not cost the blog one."""
    is_shaped = page.state == PageState.POST and looks_like_post(page.url, reader.rules)
    return (is_shaped or page.state == PageState.GONE) and not is_plainly_standing(document, reader.rules)


class Rereading:
    """`captures` are whole 200 responses, oldest first. `reader_at` gives the reader for a capture's time.

    `is_listed` is given a page key, and says whether a feed or an API lists that page as a post.
    """

    def __init__(
        self,
        pages: Sequence[BlogPage],
        captures: Iterable[Fetch],
        opened: Callable[[Fetch], Response],
        reader_at: Callable[[Fetch], PostReader],
        is_listed: Callable[[str], bool] = lambda _key: False,
    ) -> None:
        # Leave out copies of other pages, which are in the state PAGE and have a reason but no flag.
        read = (page for page in pages if page.record_id and page.state in _ONCE_READ)
        self._pages = {
            p.page_key: p for p in read if not (p.state == PageState.PAGE and p.reason and not p.flag)
        }
        # A standing page stays in the table after its page has failed.
        failed = (p for p in pages if p.record_id and p.state == PageState.FAILED and not p.post_shaped)
        self._pages |= {page.page_key: page for page in failed if not (page.listed or NOTICE in page.stamps)}
        self._opened, self._reader_at, self._is_listed = opened, reader_at, is_listed
        self._captures: defaultdict[str, list[Fetch]] = defaultdict(list)
        self._numbered: defaultdict[str, list[Fetch]] = defaultdict(list)  # these may be posts' later pages
        self._mended: dict[str, BlogPage] = {}
        self._were_posts: set[str] = set()
        self._parsed: _Parsed | None = None  # the latest whose reading is reusable
        finished: set[str] = set()
        for capture in captures:
            if is_numbered(key := page_key(capture.url)):
                self._numbered[key].append(capture)
            if (page := self._pages.get(key)) and key not in finished:
                self._captures[key].append(capture)
                if capture.record_id == page.record_id:  # any later one was an interstitial or an error
                    finished.add(key)

    def rows(self, site: Located, feeds: Sequence[Fetch]) -> Iterator[Any]:
        """A page's captures are read oldest first, so that the later of two equal readings is kept."""
        done: set[str] = set()
        held_back = []
        for key, capture, entry in self._with_entries(site, feeds):
            if capture.record_id not in done:
                done.add(capture.record_id)
                if len(self._captures[key]) > 1:
                    held_back.append((key, capture, entry))
                else:
                    yield from self._read(self._pages[key], capture, entry)
        held_back.sort(key=lambda held: (held[0], held[1].fetched_at))
        for key, capture, entry in held_back:
            yield from self._read(self._pages[key], capture, entry)
        yield from self._mended.values()

    def _mend(self, key: str, **changes: Any) -> None:
        if (page := replace(self._pages[key], **changes)) != self._pages[key]:
            self._pages[key] = self._mended[key] = page

    def _with_entries(
        self, site: Located, feeds: Sequence[Fetch]
    ) -> Iterator[tuple[str, Fetch, FeedEntry | None]]:
        """Each page's stored entry is renewed too, since an earlier reader may have misread it."""
        by_payload: dict[tuple[str, str | None], FeedEntry] = {}
        described: set[str] = set()
        # As in the harvest, an archive's copy of a feed speaks only for the posts that no later feed has.
        copies = [held for held in reversed(feeds) if held.recovered_from]
        for held in (*(held for held in feeds if not held.recovered_from), *copies):
            feed = feed_of(self._opened(held))
            for url, entry in sort_entries(site, feed)[0].items() if feed else ():
                captures = self._captures.get(key := page_key(url))
                if captures and not (held.recovered_from and key in described):
                    described.add(key)
                    routes = tuple(dict.fromkeys((*self._pages[key].routes, Route.FEED)))
                    self._mend(key, listed=True, routes=routes, entry=lasting(entry))
                    after = bisect_left(captures, held.fetched_at, key=lambda capture: capture.fetched_at)
                    capture = captures[min(after, len(captures) - 1)]
                    by_payload.setdefault((key, capture.payload_digest), entry)
                    yield key, capture, entry
        for key, captures in self._captures.items():
            for capture in captures:  # an entry holds for another capture of the same bytes too
                yield key, capture, by_payload.get((key, capture.payload_digest))

    def _read(
        self, page: BlogPage, capture: Fetch, entry: FeedEntry | None
    ) -> list[PostReading | StandingPage]:
        try:
            document = document_or_refusal(self._opened(capture))
            rows = document and self._readings(page, capture, document, entry)
        except (SeedloftError, OSError):
            raise
        except Exception as error:  # one unreadable page is reported, and keeps its earlier readings
            self._mend(page.page_key, state=PageState.FAILED, reason=f"{UNREADABLE} ({error!r})")
            return []
        if document is None or rows is None:
            return []
        posts = [row for row in rows if isinstance(row, PostReading)]
        if posts:
            self._were_posts.add(page.page_key)
        if capture.record_id == page.record_id and page.state in CAPTURED and not page.part_of:
            lacks_page = bool(posts) and None in (posts[-1].page_digests or {}).values()
            self._mend(
                page.page_key,
                state=PageState.POST if posts else PageState.PAGE,
                due=page.due or lacks_page,
                stamps=stamps_after(page, document, rows[-1] if rows else None),
            )
        return rows

    def _readings(
        self, page: BlogPage, capture: Fetch, document: Document, entry: FeedEntry | None
    ) -> list[PostReading | StandingPage] | None:
        """None if the capture does not show the page."""
        is_current = capture.record_id == page.record_id
        if not is_current and (find_wall(document) or says_not_found(document)):
            return None
        reader, was_post = self._reader_at(capture), page.page_key in self._were_posts
        inputs = reader, page, entry, was_post
        if reading := self._parsed and self._parsed.reading_for(inputs, capture, document):
            return [reading]
        if not is_current and ON_AN_OUTAGE not in page.stamps and says_down(document):
            return None
        reading = reader.of_page(page, capture, document, entry, was_post=was_post)
        if reading is None:
            standing = reader.of_standing_page(page, capture, document)
            if standing and _stays_a_post(page, document, reader):
                return self._readings(replace(page, listed=True), capture, document, entry)
            return [standing] if standing else []
        if page.state == PageState.FAILED:
            return None
        states = list(self._later_pages(capture, document, reader))
        if any(states):
            paged = (
                reader.of_page(page, capture, document, entry, was_post=was_post, later=each)
                for each in states
            )
            return list(filter(None, paged))
        if _is_reusable(reading, reader):
            self._parsed = _Parsed(inputs, document, reading)
        return [reading]

    def _later_pages(self, first: Fetch, document: Document, reader: PostReader) -> Iterator[list[LaterPage]]:
        """The later pages as each run left them, from the run of `first` until its page's next capture."""
        following = (
            held for held in self._captures[page_key(first.url)] if held.fetched_at > first.fetched_at
        )
        end, run = next(following, None), first
        while True:
            post, newer = PagedPost(document, reader, self._is_listed), []
            while url := post.wanted:
                captures = self._numbered.get(page_key(url), [])
                held = [each for each in captures if _is_by(each, run)]
                newer += captures[len(held) :]
                responses = map(self._opened, [*reversed(held), *captures[len(held) :]])
                if not any(post.add(response, document_of(response)) for response in responses):
                    post.skip()
            yield post.later
            run = min(newer, key=lambda capture: capture.fetched_at, default=None)
            if run is None or (end and _is_by(end, run)):
                return


def _is_by(capture: Fetch, other: Fetch) -> bool:
    """Whether the capture was made before the other, or in the same run."""
    return capture.fetched_at <= other.fetched_at or capture.warc_file == other.warc_file
