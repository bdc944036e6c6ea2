"""The harvest of dead blogs, over a web archive's copies."""

import math
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial

from ...core.folder import Folder
from ...core.models.harvests import Blog
from ...core.progress import Outcome, Progress
from ...core.settings import FetchSettings, HarvestSettings
from ...core.wording import counted
from ...engine.loader import load_rows
from ...sources.web_archives.fetcher import Recovery
from ...store.queries.blogs import earlier_harvests
from ...store.queries.fetches import live_posts
from ..steps.blog_recrawl import INTERRUPTED
from ..steps.requisites import fetch_requisites
from ..steps.selection import blog_key
from ..steps.web_archive import asking_archive, is_spam, settings_for_recovery, was_stopped
from .archive_options import ArchiveOptions
from .planning import fetch_blogs
from .triage import Triage


def recover_blogs(
    folder: Folder,
    fetching: FetchSettings,
    bounds: HarvestSettings,
    options: ArchiveOptions,
    found: Triage,
    outcome: Outcome,
    progress: Progress,
    *,
    full: bool,
) -> list[Blog]:
    if not (dead := found.dead):
        return []
    archive, hosts, began = options.archive, list(dead.values()), datetime.now(UTC)
    posts = () if options.as_of else live_posts(folder)
    kept = {post.url: post for post in posts if any(blog.is_on_its_host(post.url) for blog in hosts)}
    copying = settings_for_recovery(fetching, Recovery(archive, hosts, is_spam=is_spam, kept=kept))

    def recovered() -> list[Blog]:
        return [
            blog
            for blog in earlier_harvests(folder)
            if blog.address in dead and (blog.harvested_at >= began or blog.stopped)
        ]

    with asking_archive(archive, outcome):
        progress.begin(f"Recovering the pages of {counted(len(dead), 'blog')}")
        # The choice of the period has settled whose pages these are.
        crawl = partial(fetch_blogs, folder, copying, bounds, [*dead], outcome, progress, same_owner=True)
        crawl(full=full, starts=found.starts, archived={url: blog.pages() for url, blog in dead.items()})
        fetch_requisites(folder, copying, bytes_left(recovered(), bounds), progress, bounds.exclude)
    blogs = recovered()
    if was_stopped(outcome):
        cause = f"{archive.name} gave no more copies"
        blogs = [replace(blog, stopped=cause) if blog.stopped == INTERRUPTED else blog for blog in blogs]
    load_rows(folder, [*blogs, *_as_aliases(earlier_harvests(folder), blogs)])
    return blogs


def _as_aliases(earlier: Sequence[Blog], recovered: Sequence[Blog]) -> list[Blog]:
    """A live harvest that failed may have been given another spelling of a recovered blog's URL."""
    by_key = {blog_key(blog.blog): blog for blog in recovered if not blog.problem}
    return [
        replace(by_key[key], address=failed.address, alias=True)
        for failed in earlier
        if not failed.ever_reached and (key := blog_key(failed.address)) in by_key
    ]


def bytes_left(harvests: Sequence[Blog], bounds: HarvestSettings) -> dict[str, float]:
    """The bytes that may still be stored for each blog."""
    allowed = bounds.max_megabytes * 1_000_000 or math.inf
    return {blog.blog: allowed - blog.stored_bytes for blog in harvests if not blog.problem}
