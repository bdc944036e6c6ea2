"""Filling a blog's gaps from a web archive: deleted posts, and files that their hosts no longer give."""

import math
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial

from ...core.folder import Folder
from ...core.models.captures import Failure, Fetch, Purpose, target_url
from ...core.models.harvests import Blog, BlogPage
from ...core.progress import Outcome, Progress
from ...core.settings import FetchSettings, HarvestSettings
from ...core.urls import bare_host, on_origin, typed_url
from ...core.urls.identity import page_key
from ...engine.job import Job, Save
from ...engine.run import run_job
from ...fetch.fetcher import Fetcher
from ...fetch.responses import Response
from ...sources.blogs.exploring.archived import later_pages, lost_posts
from ...sources.blogs.scope import Bounds
from ...sources.requisites.needs import DEEPEST_NEED
from ...sources.web_archives.faults import fault_in
from ...sources.web_archives.fetcher import ArchiveFetcher
from ...sources.web_archives.gaps import GapRecovery
from ...sources.web_archives.holdings import Holdings
from ...store.database import Row
from ...store.queries.blogs import known_pages
from ...store.queries.gaps import blog_names, missing_files, posts_read_from
from ..events.blogs import FillingEvent
from ..steps.requisites import fetch_requisites, read_held_styles
from ..steps.seed_pages import fault_in_copy
from ..steps.web_archive import asking_archive, settings_for_recovery
from .archive_options import ArchiveOptions
from .deleted_posts import read_copies
from .triage import Triage

_LOST = ("gone", "other-page", "dns", Failure.NOT_ARCHIVED)  # causes of gaps
_BUSY = re.compile(r"HTTP (408|425|429)$")


def fill_gaps(
    folder: Folder,
    fetching: FetchSettings,
    bounds: HarvestSettings,
    options: ArchiveOptions,
    found: Triage,
    harvests: Sequence[Blog],
    allowances: Mapping[str, float],
    outcome: Outcome,
    progress: Progress,
) -> None:
    """Comes after the harvest. Only what the live web has failed to give is asked of the archive."""
    if not (found.live or found.dead or found.unarchived):
        return
    live = {b.blog: found.live[b.address] for b in harvests if b.address in found.live and not b.problem}
    # An export may have given the posts of a blog that no harvest has reached.
    keys = {page_key(typed_url(url) or url) for url in (*found.dead, *found.unarchived)}
    dead = {blog for blog in blog_names(folder) if page_key(blog) in keys}
    dead |= {blog.blog for blog in harvests if blog.address in found.dead}
    unused = bounds.max_megabytes * 1_000_000 or math.inf
    left = {blog: allowances.get(blog, unused) for blog in (*live, *dead)}
    if left:
        _Filling(folder, fetching, bounds, options, live, dead, left, progress).run(harvests, outcome)


@dataclass(frozen=True, slots=True)
class _Filling:
    folder: Folder
    fetching: FetchSettings
    bounds: HarvestSettings
    options: ArchiveOptions
    live: Mapping[str, Holdings]  # by blog
    dead: Collection[str]  # blogs. Their hosts are not asked, since a parker may answer
    allowances: dict[str, float]
    progress: Progress

    def run(self, harvests: Sequence[Blog], outcome: Outcome) -> None:
        archive, copies, files = self.options.archive, dict[str, Fetch](), set[str]()
        lost = self._lost_posts()
        with asking_archive(archive, outcome):
            try:
                self._copy_posts(lost, copies)
            finally:  # what came before the archive asked for a pause is read too
                blogs = [blog for blog in harvests if lost.get(blog.blog)]
                read_copies(self.folder, self.bounds, blogs, lost, copies, self.progress)
            if any(copy.is_whole for copy in copies.values()):
                mine = {blog: self.allowances[blog] for blog in lost}
                fetch_requisites(self.folder, self.fetching, mine, self.progress, self.bounds.exclude)
            self._copy_files(files)
        posts = posts_read_from(self.folder, [copy.record_id for copy in copies.values() if copy.is_whole])
        if self.live or files:
            outcome.counts |= {"recovered_posts": posts, "recovered_files": len(files)}
            outcome.add(FillingEvent.FILLED, archive.name, posts=posts, files=len(files))

    @property
    def _dead_hosts(self) -> set[str]:
        return set(map(bare_host, self.dead)) - set(map(bare_host, self.live))

    def _settings(self, blogs: Sequence[Holdings] = ()) -> FetchSettings:
        recovery = GapRecovery(self.options.archive, blogs, judge=_fault_in_post, dead_hosts=self._dead_hosts)
        return settings_for_recovery(self.fetching, recovery)

    def _lost_posts(self) -> dict[str, list[BlogPage]]:
        known, bounds = known_pages(self.folder) if self.live else {}, Bounds(self.bounds)
        return {
            blog: [page for page in lost_posts(known.get(blog, ()), blog) if not bounds.refusal(page)]
            for blog in self.live
        }

    def _copy_posts(self, lost: Mapping[str, Sequence[BlogPage]], copies: dict[str, Fetch]) -> None:
        """Puts the archive's answer for each page in `copies`."""
        excluded = Bounds(self.bounds).excluded

        async def copy(fetcher: Fetcher, _save: Save) -> None:
            for blog, pages in lost.items():
                for page in pages:
                    copies[page.url] = (await fetcher.get(page.url)).record
                held = [page.page_key for page in pages if copies[page.url].is_whole]
                for url in later_pages(self.live[blog].pages(), held) if held else ():
                    if (url := on_origin(url, blog)) not in excluded:
                        copies[url] = (await fetcher.get(url)).record

        if count := sum(map(len, lost.values())):
            self.progress.begin("Recovering deleted posts", count)
            job = Job(self.folder, Purpose.RECOVER, copy, self._settings([*self.live.values()]))
            run_job(job, self.progress)

    def _copy_files(self, files: set[str]) -> None:
        """Adds the URLs that were recovered to `files`. A style sheet may need more, for the next round."""
        owners, dead_hosts = [*self.live, *self.dead], self._dead_hosts
        asked_web, asked_archive = set[str](), set[str]()
        for _ in range(1 + DEEPEST_NEED):
            gaps = missing_files(self.folder, owners)
            # A dead blog's pictures may outlive it on another host.
            if untried := {gap["url"] for gap in gaps if _is_untried(gap, self.dead, dead_hosts)} - asked_web:
                asked_web |= untried
                asked_archive.update(gap["url"] for gap in gaps if gap["url"] in untried and _was_asked(gap))
                fetch_requisites(
                    self.folder, self.fetching, self.allowances, self.progress, self.bounds.exclude, untried
                )
                gaps = missing_files(self.folder, owners)
            wanted = [gap for gap in gaps if _is_lost(gap, dead_hosts) and gap["url"] not in asked_archive]
            if not wanted:
                return
            asked_archive.update(gap["url"] for gap in wanted)
            self.progress.begin("Recovering files", len(wanted))
            task = partial(self._ask_for_files, wanted, files)
            run_job(Job(self.folder, Purpose.RECOVER, task, self._settings()), self.progress)
            read_held_styles(self.folder, owners, self.progress)

    async def _ask_for_files(
        self, gaps: Sequence[Row], files: set[str], fetcher: Fetcher, _save: Save
    ) -> None:
        assert isinstance(fetcher, ArchiveFetcher)
        until = self.options.as_of or datetime.now(UTC)
        for gap in gaps:
            if self.allowances[gap["owner"]] > 0:
                judge = partial(_fault_in_file, self.options.as_of, gap["is_frame"])
                copy = await fetcher.copy_of(gap["url"], min(gap["dated"] or until, until), judge)
                if copy.ok:
                    files.add(gap["url"])
                    self.allowances[gap["owner"]] -= copy.record.warc_length


def _was_asked(gap: Row) -> bool:
    return gap["cause"] == Failure.NOT_ARCHIVED


def _is_untried(gap: Row, dead: Collection[str], dead_hosts: Collection[str]) -> bool:
    is_open = gap["cause"] in ("unfetched", "named-in-export") or (_was_asked(gap) and gap["owner"] in dead)
    return is_open and bare_host(gap["url"]) not in dead_hosts


def _is_lost(gap: Row, dead_hosts: Collection[str]) -> bool:
    """A live blog's own failure may pass. Another host that does not answer is taken to be dead."""
    url, host = gap["url"], bare_host(gap["url"])
    if url != target_url(url) or gap["cause"] == "excluded":
        return False
    is_silent = gap["cause"] == "passing" and not _BUSY.search(gap["reason"].rstrip("."))
    return host in dead_hosts or gap["cause"] in _LOST or (is_silent and host != bare_host(gap["owner"]))


def _fault_in_post(copy: Response) -> str | None:
    return "a redirect" if copy.redirects_to else fault_in_copy(copy)


def _fault_in_file(as_of: datetime | None, is_frame: bool, copy: Response) -> str | None:
    if as_of and copy.record.fetched_at > as_of:
        return "a later time"
    is_page = copy.ok and copy.is_html and not is_frame
    return fault_in(copy) or ("a web page in place of the file" if is_page else None)
