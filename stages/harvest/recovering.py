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
from ...sources.web_archives.holdings import Holdings
from ...store.queries.blogs import drop_harvests, earlier_harvests
from ...store.queries.fetches import live_posts
from ..steps.archive_lookups import asking_archive, is_spam, settings_for_recovery, was_stopped
from ..steps.blog_recrawl import INTERRUPTED
from ..steps.requisites import fetch_requisites
from ..steps.selection import blog_key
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
    blogs = [_noted(blog, dead[blog.address], archive.name, was_stopped(outcome)) for blog in recovered()]
    load_rows(folder, blogs)
    # A live harvest that failed may have been given another spelling of the URL.
    keys = {blog_key(url) for blog in blogs if not blog.problem for url in (blog.address, blog.blog)}
    failed = (blog.address for blog in earlier_harvests(folder) if not blog.ever_reached)
    drop_harvests(folder, [address for address in failed if blog_key(address) in keys])
    return blogs


def _noted(blog: Blog, holdings: Holdings, archive: str, is_stopped: bool) -> Blog:
    """The note stays with the blog, so that no later summary takes it for a harvest of the live site."""
    note = (
        f"It was recovered from {archive}, which has copies of it {holdings.dates}. "
        "There may be more posts, which the archive lacks and no copy names."
    )
    if blog.problem or note in blog.warnings:
        return blog
    is_cut_off = is_stopped and blog.stopped == INTERRUPTED
    stopped = f"{archive} gave no more copies" if is_cut_off else blog.stopped
    return replace(blog, stopped=stopped, warnings=(note, *blog.warnings))


def bytes_left(harvests: Sequence[Blog], bounds: HarvestSettings) -> dict[str, float]:
    """The bytes that may still be stored for each blog."""
    allowed = bounds.max_megabytes * 1_000_000 or math.inf
    return {blog.blog: allowed - blog.stored_bytes for blog in harvests if not blog.problem}
