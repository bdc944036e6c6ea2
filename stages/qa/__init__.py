"""Quality assurance: replaying captures to find their gaps, and fetching what they lack."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from ...core.errors import UsageError
from ...core.folder import Folder
from ...core.models.captures import IMPORT, SEEDS, Purpose
from ...core.models.renderings import Rendering
from ...core.progress import SILENT, Outcome, Progress
from ...core.settings import FetchSettings, Settings
from ...core.urls import typed_page
from ...core.urls.identity import page_key
from ...engine.job import Job, Save, fetch_settings
from ...engine.run import run_job
from ...extract.html.links import page_links
from ...fetch.fetcher import Fetcher, if_held
from ...sources.blogs.scope import Exclusions
from ...sources.rendering.renderer import Renderer
from ...sources.requisites import requisites_of
from ...store.database import Row, query
from ...store.privacy.withholdings import withheld
from ...store.queries.blogs import earlier_harvests
from ...store.queries.gaps import gaps_sql
from ...store.queries.qa import (
    blogs_with_unread_doms,
    fetched_since,
    pages_and_gaps,
    recovered_pages,
    unchecked_pages,
    unread_imports,
)
from ..collection import open_collection, running
from ..events.qa import QaEvent
from ..steps.gaps import note_special_captures, sum_up_gaps
from ..steps.requisites import fetch_requisites, read_held_styles
from .replaying import ReplayTask
from .steps import fetch_missing, patchable_pages, read_blogs, replay_pages


def qa(
    directory: str | Path,
    urls: Sequence[str] = (),
    *,
    patch: bool = False,
    cookies: str | Path | None = None,
    delay: float | None = None,
    progress: Progress = SILENT,
) -> Outcome:
    """Replay the captured pages at or beneath `urls`, or else all, and record what they lack.

    Nothing is fetched unless `patch` is set. A patch passes over the pages that a browser has found whole.
    """
    collection = open_collection(directory)
    folder, settings = collection.folder, collection.settings
    # `fetch.render` is about capturing. Here a browser is the point.
    fetching = fetch_settings(settings, delay, "always", cookies)
    keys = _keys([urls] if isinstance(urls, str) else urls)
    with running(folder, "qa", progress) as outcome:
        began = datetime.now(UTC)
        _read_imports(folder, progress)
        _read_unchecked(folder, progress)
        pages = _chosen(pages_and_gaps(folder), keys, outcome)
        if not pages:
            return outcome if keys else outcome.add(QaEvent.NOTHING)
        task = ReplayTask((), fetching, Exclusions(settings.harvest.exclude), patch)
        if patch:
            unproved = {page["page"] for page in pages if not page["is_proved"]}
            named = patchable_pages(folder, unproved, fetching, outcome)
            _patch(folder, settings, fetching, [page for page in pages if page["page"] in named], progress)
            patched = [page for page in pages_and_gaps(folder) if page["page"] in named]
            replay_pages(folder, replace(task, urls=_replayable(patched)), outcome, progress)
            read_blogs(folder, blogs_with_unread_doms(folder, began), progress)
            outcome.counts["patched"] = count = fetched_since(folder, began)
            outcome.add(QaEvent.PATCHED, count=count)
            note_special_captures(folder, began, outcome)
        else:
            task = replace(task, urls=_replayable(pages), recovered=recovered_pages(folder))
            replay_pages(folder, task, outcome, progress)
        sum_up_gaps(folder, [page["page"] for page in pages] if keys else None, fetching, outcome)
    return outcome


def gaps_beneath(directory: str | Path, urls: Sequence[str] = ()) -> list[Row]:
    """The gaps of the pages at or beneath `urls`, or else all."""
    keys, rows = _keys(urls).values(), query(open_collection(directory).folder, gaps_sql())
    return [row for row in rows if not keys or any(_is_within(row["page"], key) for key in keys)]


def _keys(urls: Sequence[str]) -> dict[str, str]:
    if mistyped := [url for url in urls if typed_page(url) is None]:
        raise UsageError(f"“{mistyped[0]}” is not a URL. Give a page or a blog as https://example.org/blog/.")
    return {url: page_key(typed_page(url) or url) for url in urls}


def _is_within(page: str, key: str) -> bool:
    return f"{page_key(page)}/".startswith((f"{key}/", f"{key}?", f"{key}#"))


def _chosen(pages: list[Row], keys: Mapping[str, str], outcome: Outcome) -> list[Row]:
    for url, key in keys.items():
        if not any(_is_within(page["page"], key) for page in pages):
            outcome.add(QaEvent.NOT_HELD, url)
    return [page for page in pages if not keys or any(_is_within(page["page"], key) for key in keys.values())]


def _replayable(pages: Sequence[Row]) -> list[str]:
    return list(dict.fromkeys(page["page"] for page in pages if page["is_held"]))


def _read_imports(folder: Folder, progress: Progress) -> None:
    """Note what imported pages need. Those of blogs were read when they were imported."""
    hidden = withheld(folder)
    if not (urls := [url for url in unread_imports(folder) if url not in hidden]):
        return

    async def read(fetcher: Fetcher, save: Save) -> None:
        for url in urls:
            shown = await Renderer(fetcher).get(url, if_held)
            if shown.document and shown.rendering and shown.response.url == url:
                save(requisites_of(IMPORT, url, shown.document, page_links(shown.document)))
                save(shown.rendering)

    progress.begin("Reading imported pages", len(urls))
    run_job(Job(folder, Purpose.PATCH, read, unit=Rendering, offline=True), progress)
    read_held_styles(folder, [IMPORT], progress)


def _read_unchecked(folder: Folder, progress: Progress) -> None:
    """Find which of the pages from an older release run no scripts. That takes no browser."""

    async def read(fetcher: Fetcher, save: Save) -> None:
        for url in urls:
            if row := (await Renderer(fetcher).get_page(url, if_held)).rendering:
                save(replace(row, url=url))

    if urls := unchecked_pages(folder):
        progress.begin("Reading pages", len(urls))
        run_job(Job(folder, Purpose.PATCH, read, unit=Rendering, offline=True), progress)


def _patch(
    folder: Folder, settings: Settings, fetching: FetchSettings, pages: Sequence[Row], progress: Progress
) -> None:
    """Fetch the known gaps, read the posts among them, and fetch what those need in turn."""
    missing = {url: page["page"] for page in pages for url in page["missing"]}
    replaced = {url for page in pages for url in page["replaced"]}
    fetch_missing(folder, fetching, missing, replaced, Exclusions(settings.harvest.exclude), progress)
    owners = {page["owner"] for page in pages}
    blogs = owners.intersection(blog.blog for blog in earlier_harvests(folder))
    read_blogs(folder, {page["owner"] for page in pages if not page["is_held"]}, progress)
    allowances = dict.fromkeys([*blogs, *((SEEDS, IMPORT) if owners - blogs else ())], math.inf)
    fetch_requisites(folder, fetching, allowances, progress, settings.harvest.exclude)
