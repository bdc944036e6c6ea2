"""A web archive's dated copies of a feed. Each lists the posts that were new on its day."""

from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Iterable
from datetime import datetime
from itertools import pairwise

from ....core.models.blogs import Feed, FeedEntry
from ....core.models.captures import Fetch
from ....core.urls.identity import page_key
from ....extract.html.document import Document
from ....extract.words import letters
from ....fetch.fetcher import Fetcher
from ....fetch.responses import Response
from ...pages import document_of
from ..locate import USUAL_FEEDS, Located, advertised_feeds, feed_of, is_of_comments

_FEW = 16  # copies. So few are all read, since one may have a post that was soon deleted
_MOST = 200


def entry_name(entry: FeedEntry) -> tuple[str, str]:
    """What tells an entry in any copy, although the blog's URLs or its software have changed."""
    if entry.published and (title := letters(entry.title or "")):
        return title, entry.published[:10]
    return entry.guid or entry.url or "", entry.title or entry.html or ""


async def old_front_pages(site: Located) -> dict[datetime, Document]:
    """The last copy of each year, newest first. Each shows that year's theme, and names its feed."""
    fetcher, home = site.renderer.fetcher, site.scope.home
    dates = {date.year: date for date in await fetcher.copy_dates(home)}.values()
    copies = {date: await fetcher.get_copy(home, date) for date in sorted(dates, reverse=True)}
    return {date: page for date, copy in copies.items() if copy.ok and (page := document_of(copy))}


async def copies_of_posts(site: Located, side: str | None = None) -> AsyncIterator[tuple[Feed, Fetch]]:
    """Those of the side feed with this URL, or else of the main feed, wherever it may once have been."""
    fronts = await old_front_pages(site)
    urls = [side] if side else _main_urls(site, filter(None, [site.home, *fronts.values()]))
    dated = []
    for url in (url for url in urls if url not in site.renderer.excluded):
        dates = await site.renderer.fetcher.copy_dates(url)
        # A feed service may have gone on to serve whoever took the domain.
        is_own = site.scope.shares_host(url)
        dated += [(date, url) for date in dates if is_own or any(date <= end for end in fronts)]
    async for feed, record in feed_copies(site.renderer.fetcher, dated):
        if not is_of_comments(feed):
            yield feed, record


def _main_urls(site: Located, fronts: Iterable[Document]) -> list[str]:
    urls = [site.feed.url] if site.feed else []
    urls += [url for page in fronts for url in advertised_feeds(page, only_own=True)[:1]]
    urls += [site.scope.home + path for path in USUAL_FEEDS]
    sides = {page_key(feed.url) for feed in site.side_feeds}
    by_key = {page_key(url): url for url in reversed(urls)}  # an archive treats other spellings as one URL
    return [url for key, url in by_key.items() if key not in sides]


async def feed_copies(
    fetcher: Fetcher, copies: Iterable[tuple[datetime, str]]
) -> AsyncIterator[tuple[Feed, Fetch]]:
    """Of these dates and URLs, newest first: those held, and as many more as it takes to see every entry."""
    dated = sorted(copies)
    responses: dict[int, Response] = {}

    async def read(at: int) -> Feed | None:
        date, url = dated[at]
        responses[at] = responses.get(at) or await fetcher.get_copy(url, date)
        return feed_of(responses[at])

    held = {url: fetcher.held_copies(url) for url in {url for _, url in dated}}
    chosen = {at for at, (date, url) in enumerate(dated) if len(dated) <= _FEW or date in held[url]}
    if len(chosen) < len(dated):
        chosen = await _without_holes({*chosen, 0, len(dated) - 1}, read)
    for at in sorted(chosen, reverse=True):
        if feed := await read(at):
            yield feed, responses[at].record


async def _without_holes(start: Collection[int], read: Callable[[int], Awaitable[Feed | None]]) -> set[int]:
    """Halve each span until its later copy still lists the newest entry of its earlier one.

    Spans are halved in turn, so the choice is well spread if the limit is reached.
    """
    names: dict[int, list[tuple[str, str]]] = {}  # of each copy's entries, newest first

    async def note(at: int) -> None:
        entries = feed.entries if (feed := await read(at)) else ()
        names[at] = list(map(entry_name, sorted(entries, key=lambda e: e.published or "", reverse=True)))

    for at in sorted(start):
        await note(at)
    spans = deque(pairwise(sorted(start)))
    while spans and len(names) < _MOST:
        earlier, later = spans.popleft()
        if later - earlier > 1 and not (names[earlier] and names[earlier][0] in names[later]):
            await note(middle := (earlier + later) // 2)
            spans += (earlier, middle), (middle, later)
    return set(names)
