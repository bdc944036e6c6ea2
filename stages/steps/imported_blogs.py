"""Finding and reading the blogs in captures that no harvest made: imported ones, and those of a patch."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

from ...core.events import present
from ...core.folder import Folder
from ...core.models.captures import Fetch, History, Purpose
from ...core.models.harvests import BlogPage, PageState
from ...core.progress import Progress, say
from ...core.settings.file import read_settings
from ...core.urls import bare_host, typed_url
from ...engine.job import Job, Plan, Save, Split, unreadable
from ...engine.run import run_job
from ...fetch.fetcher import Fetcher
from ...sources.blogs.discovery import find_blogs
from ...store.capture_index import histories
from ...store.queries import blogs as blog_tables
from ..collection.versions import check_new_versions
from ..events.blogs.importing import ImportEvent
from .blog_task import BlogTask, read_posts_offline


def imported_blogs(
    folder: Folder,
    pages: Mapping[str, Sequence[Fetch]],
    earlier: dict[str, History],
    known: Iterable[str],
    progress: Progress,
) -> list[str]:
    """The URLs of the blogs in `pages`, other than the `known` ones.

    They stay out of the setting `blogs`, which the SSRF guard trusts and a schedule would harvest.
    """
    found: list[str] = []
    known = list(known)

    async def look(fetcher: Fetcher, _save: Save) -> None:
        for host, captures in pages.items():
            try:
                found.extend(await find_blogs(fetcher, captures, known))
            except Exception as error:
                say(progress, present(ImportEvent.SEARCH_FAILED, host, problem=unreadable(error)))

    if pages:
        run_job(Job(folder, Purpose.IMPORT, look, offline=True, captures=earlier))
    return found


def read_held_blogs(
    folder: Folder, urls: Sequence[str], progress: Progress, earlier: Mapping[str, History] | None = None
) -> None:
    """Harvest these blogs from the WARCs."""
    settings, harvests = read_settings(folder), blog_tables.earlier_harvests(folder)
    earlier = histories(folder, Purpose.HARVEST.reuses) if earlier is None else earlier
    known = blog_tables.known_pages(folder)
    gone = {page.page_key for page in chain(*known.values()) if page.state == PageState.GONE}
    crawl = BlogTask(
        folder=folder, urls=(), settings=settings.harvest, earlier=harvests, known=known, rebuilding=True
    )
    plan = Plan.of(
        urls,
        lambda url: bare_host(typed_url(url) or url),
        lambda some: _KeepingGone(replace(crawl, urls=some), gone),
        each=1,
    )
    progress.begin("Reading blog posts")
    read_posts_offline(folder, settings, Split(lambda _: plan), earlier, progress)
    check_new_versions(folder)


@dataclass(frozen=True, slots=True)
class _KeepingGone:
    """A task that keeps deleted posts marked as gone: an old capture does not show that one is back."""

    task: BlogTask
    gone: Collection[str]

    async def __call__(self, fetcher: Fetcher, save: Save) -> None:
        def save_unless_gone(row: Any) -> None:
            if not (isinstance(row, BlogPage) and row.page_key in self.gone):
                save(row)

        await self.task(fetcher, save_unless_gone)
