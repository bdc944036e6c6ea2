"""Reading a web archive's copies of deleted posts into their live blog."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from ...core.folder import Folder
from ...core.models.captures import Failure, Fetch, Purpose, Requisites
from ...core.models.harvests import Blog, BlogPage, PageState, PostReading, Route, StandingPage
from ...core.models.renderings import Rendering
from ...core.progress import Progress
from ...core.settings import HarvestSettings
from ...core.settings.file import read_settings
from ...core.urls.identity import page_key
from ...engine.job import Save
from ...fetch.fetcher import Fetcher
from ...store.capture_index import histories
from ...store.queries.blogs import earlier_harvests, known_pages
from ...store.queries.gaps import drop_excerpts
from ..collection.versions import check_new_versions
from ..steps.blog_task import BlogTask, read_posts_offline


def read_copies(
    folder: Folder,
    bounds: HarvestSettings,
    blogs: Sequence[Blog],
    lost: Mapping[str, Sequence[BlogPage]],
    answers: Mapping[str, Fetch],
    progress: Progress,
) -> None:
    """Harvest the blogs from the WARCs, and keep only what that finds of the pages in `answers`."""
    before = {page.page_key: page for pages in lost.values() for page in pages if page.url in answers}
    copied = {page_key(url) for url, answer in answers.items() if answer.is_whole}
    # An archive also lists URLs that never had a post.
    unfounded = [
        replace(page, post_shaped=False)
        for page in before.values()
        if page.routes == (Route.ARCHIVE,) and answers[page.url].failure == Failure.NOT_ARCHIVED
    ]
    if not (copied or unfounded):
        return
    known = {
        blog: [_unread(page) if page.page_key in copied else page for page in pages]
        for blog, pages in known_pages(folder).items()
        if blog in lost
    }
    crawl = BlogTask(
        folder=folder,
        urls=[blog.address for blog in blogs if copied and not blog.alias],
        settings=bounds,
        earlier=earlier_harvests(folder),
        known=known,
        rebuilding=True,
    )

    async def read(fetcher: Fetcher, save: Save) -> None:
        def keep(row: Any) -> None:
            if isinstance(row, BlogPage) and row.page_key in before and row.page_key in copied:
                save(_as_deleted(row, before[row.page_key]))
            elif _is_of(row, copied):
                save(row)

        for page in unfounded:
            save(page)
        await crawl(fetcher, keep)

    progress.begin("Reading recovered posts")
    earlier = histories(folder, Purpose.HARVEST.reuses)
    read_posts_offline(folder, read_settings(folder), read, earlier, progress)
    drop_excerpts(folder, [answer.record_id for answer in answers.values() if answer.is_whole])
    check_new_versions(folder)


def _unread(page: BlogPage) -> BlogPage:
    return replace(page, state=PageState.PENDING, record_id=None, moved_to=None, reason=None, lost=False)


def _is_of(row: Any, keys: set[str]) -> bool:
    if isinstance(row, BlogPage):
        return row.page_key in keys or row.part_of in keys
    if isinstance(row, PostReading | StandingPage):
        return row.page_key in keys
    return isinstance(row, Requisites | Rendering) and page_key(row.url) in keys


def _as_deleted(read: BlogPage, live: BlogPage) -> BlogPage:
    """The page as its copy shows it, and as the blog answers for it."""
    reason = live.reason or "it redirects to the front page"
    if read.state == PageState.POST:
        return replace(read, state=PageState.GONE, reason=reason, due=False)
    if read.state == PageState.PAGE and not read.listed:
        return replace(read, state=PageState.FAILED, reason=reason, lost=True, post_shaped=False)
    if read.state == PageState.FAILED and live.routes == (Route.ARCHIVE,):
        return replace(live, post_shaped=False)
    return read if read.state == PageState.SKIPPED else live
