"""A web archive's dated copies of a feed. Each lists the posts that were new on its day."""

from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Iterable
from itertools import pairwise

from ....core.models.blogs import Feed, FeedEntry
from ....core.models.captures import Fetch
from ....core.urls.identity import page_key
from ....extract.words import letters
from ....fetch.fetcher import Fetcher
from ....fetch.responses import Response
from ..locate import USUAL_FEEDS, Located, advertised_feeds, feed_of, is_of_comments

_FEW = 16  # copies. So few are all read, since one may have a post that was soon deleted
_MOST = 200


def entry_name(entry: FeedEntry) -> tuple[str, str]:
    """What tells an entry in any copy, although the blog's URLs or its software have changed."""
    if entry.published and (title := letters(entry.title or "")):
        return title, entry.published[:10]
    return entry.guid or entry.url or "", entry.title or entry.html or ""


async def copies_of_posts(site: Located, side: str | None = None) -> AsyncIterator[tuple[Feed, Fetch]]:
    """Those of the side feed with this URL, or else of the main feed, wherever it may once have been."""
    urls = [side] if side else _main_urls(site)
    wanted = (url for url in urls if url not in site.renderer.excluded)
    async for feed, record in feed_copies(site.renderer.fetcher, wanted):
        if not is_of_comments(feed):
            yield feed, record


def _main_urls(site: Located) -> list[str]:
    advertised = advertised_feeds(site.home)[:1] if site.home else []
    urls = [*([site.feed.url] if site.feed else []), *advertised]
    urls += [site.scope.home + path for path in USUAL_FEEDS]
    sides = {page_key(feed.url) for feed in site.side_feeds}
    return [url for url in dict.fromkeys(urls) if page_key(url) not in sides]


async def feed_copies(fetcher: Fetcher, urls: Iterable[str]) -> AsyncIterator[tuple[Feed, Fetch]]:
    """Newest first: the copies that are held, and as many more as it takes to see every entry."""
    dated = sorted([(date, url) for url in urls for date in await fetcher.copy_dates(url)])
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
