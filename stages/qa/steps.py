"""The steps that a patch of whole pages shares with a patch of chosen gaps."""

from collections.abc import Container, Mapping
from dataclasses import replace

from ...core.folder import Folder
from ...core.models.captures import History, Purpose, target_url
from ...core.models.renderings import Rendering
from ...core.progress import Outcome, Progress
from ...core.settings import FetchSettings
from ...core.urls import bare_host, fetchable
from ...core.urls.identity import page_key
from ...engine.job import Job, Plan, RunSettings, Save, Split
from ...engine.run import run_job
from ...fetch.browser.model import BrowserUnavailable
from ...fetch.browser.programs import find_browser
from ...fetch.client import each_by_host
from ...fetch.fetcher import Fetcher
from ...store.queries.blogs import earlier_harvests
from ...store.queries.qa import recovered_pages, restricted_pages
from ..collection.login import log_in
from ..events.qa import QaEvent
from ..steps.imported_blogs import read_held_blogs
from .replaying import ReplayTask, if_whole

_PAGES_WORTH_A_PROCESS = 500


def patchable_pages(folder: Folder, urls: set[str], fetching: RunSettings, outcome: Outcome) -> set[str]:
    """Without its login, a restricted page would give way to a teaser, so it is left alone.

    So is a recovered page, and any other on the host of a recovered blog, where a parker may answer.
    """
    if recovered := recovered_pages(folder):
        homes = set(map(page_key, recovered))
        hosts = {bare_host(blog.blog) for blog in earlier_harvests(folder) if page_key(blog.blog) in homes}
        if copies := {url for url in urls if fetchable(url) in recovered or bare_host(url) in hosts}:
            outcome.add(QaEvent.RECOVERED, count=len(copies))
            urls = urls - copies
    if not fetching.cookies and (restricted := restricted_pages(folder) & urls):
        outcome.add(QaEvent.NEEDS_LOGIN, count=len(restricted))
        urls = urls - restricted
    log_in(folder, fetching, urls, outcome)
    return urls


def fetch_missing(
    folder: Folder,
    fetching: FetchSettings,
    pages: Mapping[str, str],
    replaced: Container[str],
    excluded: Container[str],
    progress: Progress,
) -> None:
    """`pages` has each missing URL, with a page that lacks it. For `replaced` ones, something else came."""
    # A request with a body cannot be made from its URL. The browser will make it again.
    missing = {
        url: page
        for lacked, page in pages.items()
        if (url := fetchable(lacked)) and url == target_url(url) and url not in excluded
    }

    def if_wanted(history: History) -> bool:
        """A redirect may have been the fault, so it is asked for again too."""
        return if_whole(history) and not history.latest.location and history.latest.url not in replaced

    async def fetch(fetcher: Fetcher, _save: Save) -> None:
        async def get(url: str) -> None:
            referrer = missing[url] if missing[url] != url else None
            await fetcher.get(url, if_wanted, follow=lambda to: to not in excluded, referrer=referrer)

        await each_by_host(missing, str, get)

    if missing:
        progress.begin("Fetching what is missing", len(missing))
        run_job(Job(folder, Purpose.PATCH, fetch, fetching), progress)


def read_blogs(folder: Folder, names: Container[str], progress: Progress) -> None:
    if urls := list(
        {blog.blog: blog.address for blog in earlier_harvests(folder) if blog.blog in names}.values()
    ):
        read_held_blogs(folder, urls, progress)


def replay_pages(folder: Folder, task: ReplayTask, outcome: Outcome, progress: Progress) -> None:
    if not task.urls or find_browser(task.settings.browser) is None:
        return
    progress.begin("Replaying pages", len(task.urls))
    plan = Plan.of(task.urls, bare_host, lambda urls: replace(task, urls=urls), _PAGES_WORTH_A_PROCESS)
    split = Split(lambda _: plan, "Replay the pages on")
    try:
        run_job(
            Job(folder, Purpose.PATCH, split, task.settings, Rendering, offline=not task.is_patch), progress
        )
    except BrowserUnavailable as error:
        outcome.add(QaEvent.NO_BROWSER, reason=str(error))
    else:
        outcome.counts["replayed"] = len(task.urls)
        outcome.add(QaEvent.REPLAYED, count=len(task.urls))
