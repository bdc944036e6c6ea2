"""Rebuilding a blog's lost crawl state by running its harvest again on the WARCs."""

from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

from ...core.folder import Folder
from ...core.models.captures import EXPORT_URN, Fetch, History, Purpose
from ...core.models.renderings import TEXT
from ...core.progress import Progress
from ...core.settings import Settings
from ...core.urls import bare_host, typed_url
from ...engine.job import grouped
from ...sources.blogs.rereading import front_page_copies
from ...store.capture_index import histories
from ...store.queries import blogs as blog_tables
from ...store.queries.fetches import readable_pages, whole_pages
from ...store.queries.versions import spilled_newest_posts
from ..collection.versions import check_new_versions
from ..steps.blog_task import BlogTask, read_posts_offline

_STARTS = ("https://", "http://", "https://www.", "http://www.")


def rebuild_crawl_state(
    folder: Folder,
    settings: Settings,
    urls: Sequence[str],
    earlier: dict[str, History],
    progress: Progress,
) -> None:
    if not urls:
        return
    progress.begin("Rebuilding harvests that the database has no record of")
    for number, web in enumerate(_over_time(folder, earlier, _deleted(folder, urls, earlier))):
        with TemporaryDirectory(prefix="plan-", dir=folder.staging) as scratch:
            task = BlogTask(
                folder=folder,
                urls=sorted(urls),
                settings=settings.harvest,
                earlier=blog_tables.earlier_harvests(folder),
                known={
                    name: pages
                    for name, pages in blog_tables.known_pages(folder).items()
                    if number or name.startswith(EXPORT_URN)
                },
                newest=spilled_newest_posts(folder, Path(scratch)),
                full=number > 0,
                rebuilding=True,
                starts={url: start for url in urls if (start := recovered_start(url, web))},
            )
            read_posts_offline(folder, settings, task, web, progress)
        check_new_versions(folder)


def recovered_start(given: str, earlier: Mapping[str, History]) -> str | None:
    """The URL as a web archive spells it, if its copy was recovered."""
    url = typed_url(given) or given
    rest = url.partition("://")[2].removeprefix("www.").rstrip("/")
    spellings = [url, *(start + rest + end for start in _STARTS for end in ("/", ""))]
    held = (past.original for past in map(earlier.get, spellings) if past and past.original)
    return next((page.url for page in held if page.recovered_from), None)


def _deleted(folder: Folder, blogs: Sequence[str], earlier: dict[str, History]) -> dict[str, History]:
    """What live blogs last answered for the pages that were then taken from a web archive."""
    if not (copied := [url for url, past in earlier.items() if past.copies]):
        return {}
    hosts = {bare_host(typed_url(blog) or blog) for blog in blogs if not recovered_start(blog, earlier)}
    live = histories(folder, [Purpose.HARVEST], without=[Purpose.RECOVER])
    return {url: live[url] for url in copied if url in live and bare_host(url) in hosts}


def _over_time(
    folder: Folder, earlier: dict[str, History], deleted: dict[str, History]
) -> Iterator[dict[str, History]]:
    """Three views of the web: each URL's first capture, its last good one, and any later 404 or 410.

    The latest captures alone would hide a blog that is now parked, and a post that is now a notice.
    Likewise for each page's DOMs: the first and the last that had text, and then any later one.
    """
    captures, doms = whole_pages(folder), _doms_with_text(folder, earlier)
    visited = [page for page in chain(*captures.values()) if not page.is_earlier_copy]
    first = {page.url: page for page in reversed(visited) if page.url in earlier}
    changed = {
        url: History(page, page, conversion=earlier[url].conversion, copies=earlier[url].copies)
        for url, page in first.items()
        if page != earlier[url].original or earlier[url].latest.location
    }
    if changed or any(len(held) > 1 for held in doms.values()):
        yield _showing(earlier | changed, {url: held[0] for url, held in doms.items()})
    earlier = earlier | _before_notices(folder, captures, earlier)
    yield _showing(earlier, {url: held[-1] for url, held in doms.items()})
    missing = deleted | {
        url: History(past.latest, conversion=past.conversion)
        for url, past in earlier.items()
        if past.original and past.latest.status in (404, 410)
    }
    if missing or any(earlier[url].conversion != held[-1] for url, held in doms.items()):
        yield earlier | missing


def _doms_with_text(folder: Folder, earlier: Container[str]) -> dict[str, list[Fetch]]:
    pages = chain(*readable_pages(folder).values())
    doms = (
        page for page in pages if page.is_conversion and TEXT in (page.detail or "") and page.url in earlier
    )
    return grouped(doms, lambda dom: dom.url)


def _showing(web: dict[str, History], doms: dict[str, Fetch]) -> dict[str, History]:
    return web | {url: replace(web[url], conversion=dom) for url, dom in doms.items()}


def _before_notices(
    folder: Folder, captures: dict[str, list[Fetch]], earlier: dict[str, History]
) -> dict[str, History]:
    """For each page whose latest capture is an outage notice, the last capture before the notice."""
    found: dict[str, History] = {}
    for blog in blog_tables.earlier_harvests(folder):
        held = captures.get(bare_host(blog.blog), []) if blog.ever_reached else []
        notices = front_page_copies(held, blog.blog)
        for page in (page for page in held if page.record_id not in notices):
            if (past := earlier.get(page.url)) and past.original and past.original.record_id in notices:
                found[page.url] = History(page, page)
    return found
