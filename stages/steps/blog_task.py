"""The worker's task in a harvest: crawling its blogs side by side."""

import hashlib
import json
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from filelock import FileLock

from ...core.errors import SeedloftError, SourceError, StorageError
from ...core.folder import Folder
from ...core.models.captures import History, Purpose
from ...core.models.harvests import Blog, BlogPage, HeldPost, PostReading
from ...core.progress import Progress
from ...core.settings import HarvestSettings, Settings
from ...core.urls import bare_host, typed_url
from ...core.urls.identity import page_key
from ...engine.job import Job, Save, Split, Task, unreadable
from ...engine.run import run_job
from ...fetch.client import all_of
from ...fetch.fetcher import Fetcher, if_backing_off, if_held
from ...sources.blogs.crawl import Assignment, Crawl
from ...sources.blogs.exploring.exported import exported_pages
from ...sources.blogs.exploring.themes import is_recovered
from ...sources.blogs.locate import Located, front_page_is_notice, locate
from ...sources.blogs.ownership import is_same_blog, keeps_title, serves_any, title_of
from ...sources.blogs.scope import Exclusions
from ...sources.blogs.training import Trainer, are_blank
from ...sources.rendering.browsing import open_browsers
from ...sources.rendering.renderer import Renderer
from ...store.database import Row
from .blog_recrawl import INTERRUPTED
from .post_kinds import keep_kind
from .rule_files import learned_rules, load_rules, save_learned

Claim = tuple[str, str]  # the URL, and the name that it gave the blog
_LEARNED_LATE = (
    "Rules have now been learned from its feed. Run `seedloft extract` to apply them to earlier posts."
)


class BlogClaims:
    """The claims of one worker."""

    def __init__(self) -> None:
        self._claims: dict[str, Claim] = {}

    def claim(self, keys: Sequence[str], url: str, name: str) -> Claim:
        """The claim that stands for a blog that goes by any of `keys`."""
        first = next(filter(None, map(self._read, keys)), (url, name))
        for key in keys:
            self._write(key, first)
        return first

    def _read(self, key: str) -> Claim | None:
        return self._claims.get(key)

    def _write(self, key: str, claim: Claim) -> None:
        self._claims[key] = claim


class SharedClaims(BlogClaims):
    """The claims of all workers, since a redirect can lead to another worker's blog."""

    def __init__(self, scratch: Path) -> None:
        self._scratch = scratch

    def claim(self, keys: Sequence[str], url: str, name: str) -> Claim:
        with FileLock(self._scratch / "claims.lock"):
            return super().claim(list(dict.fromkeys(keys)), url, name)

    def _read(self, key: str) -> Claim | None:
        return tuple(json.loads(path.read_bytes())) if (path := self._path(key)).exists() else None

    def _write(self, key: str, claim: Claim) -> None:
        (part := self._scratch / "claim.part").write_text(json.dumps(claim))
        part.replace(self._path(key))

    def _path(self, key: str) -> Path:
        return self._scratch / f"{hashlib.sha256(key.encode()).hexdigest()}.claim"


@dataclass(frozen=True, slots=True, kw_only=True)
class BlogTask:
    folder: Folder
    urls: Sequence[str]
    settings: HarvestSettings
    earlier: Sequence[Blog]  # oldest first
    known: Mapping[str, Sequence[BlogPage]]
    newest: Mapping[str, Sequence[HeldPost]] = field(default_factory=dict)
    unchecked: Mapping[str, Sequence[Row]] = field(default_factory=dict)  # see spilled_unchecked_pages
    full: bool = False
    same_owner: bool = False  # the curator says that each URL still leads to its blog
    rebuilding: bool = False  # reading WARCs, to rebuild lost rows or to import a blog
    cut_off: datetime | None = None  # when the run began that this one finishes
    starts: Mapping[str, str] = field(default_factory=dict)  # the front pages that a web archive has
    archived: Mapping[str, Sequence[str]] = field(default_factory=dict)  # the pages that it lists
    claims: BlogClaims = field(default_factory=BlogClaims)

    async def __call__(self, fetcher: Fetcher, save: Save) -> None:
        excluded = Exclusions(self.settings.exclude)
        async with open_browsers(fetcher.settings) as browsers:
            await all_of(self._harvest(url, Renderer(fetcher, browsers, excluded), save) for url in self.urls)

    async def _harvest(self, url: str, renderer: Renderer, save: Save) -> None:
        fetcher = renderer.fetcher
        fresh = Blog(address=url, blog=typed_url(url) or url, harvested_at=datetime.now(UTC))
        blog = next((blog for blog in self.earlier if blog.address == url), fresh)
        try:
            if fresh.blog in Exclusions(self.settings.exclude):
                raise SourceError("harvest.exclude leaves it out")
            unrendered = await self._unrendered(blog.blog, renderer)
            site = await locate(renderer, self.starts.get(url, url))
            if self.rebuilding and site.start != site.scope.home and is_recovered(fetcher, site.scope.home):
                site = await locate(renderer, site.scope.home)  # where its recovery began
            last = _last_harvest(self.earlier, url, site)
            if last and (reason := await self._why_another_site(fetcher, site, last)):
                for page in self._asked_about(last):
                    save(page)
                raise SourceError(reason)
            name = last.blog if last else site.scope.home
            first, name = self.claims.claim((page_key(name), page_key(site.scope.home)), url, name)
            is_repeat = first != url
            blog = _describe(fresh, name, site)
            began = self._first_begun(last) or blog.harvested_at
            total = blog.claimed_posts or (last.claimed_posts if last else None)
            save(replace(blog, harvested_at=began, claimed_posts=total, stopped=INTERRUPTED, alias=is_repeat))
            if not is_repeat:
                save(await self._crawl(blog, site, last, unrendered, save))
        except Exception as error:  # one blog must not end the harvest of the others
            is_explained = isinstance(error, SeedloftError) and not isinstance(error, StorageError)
            problem = str(error) if is_explained else unreadable(error)
            save(replace(blog, harvested_at=fresh.harvested_at, problem=problem))

    async def _unrendered(self, blog: str, renderer: Renderer) -> set[str]:
        """The pages that had no browser, or that ran without a script or data which can now be had."""
        urls: set[str] = set()
        for row in self.unchecked.get(blog, ()):
            is_ready = renderer.can_render and (
                not row["lacked"] or await renderer.can_get_any(row["lacked"])
            )
            if is_ready or row["is_unread"]:
                urls.update(row["urls"])
        return urls

    async def _why_another_site(self, fetcher: Fetcher, site: Located, last: Blog) -> str | None:
        """What now stands at the blog's URL, if that is not the blog."""
        if self.same_owner:
            return None
        newest, excluded = self.newest.get(last.blog, ()), Exclusions(self.settings.exclude)
        if not site.feed and front_page_is_notice(site, self.known.get(last.blog, ())):
            if last.feed:
                return "its feed is gone, and a notice stands in place of its front page"
            is_up = not newest or await serves_any(fetcher, site, newest, excluded)
            return None if is_up else "a notice stands in place of its pages"
        if await is_same_blog(fetcher, site, newest, excluded):
            return None
        if keeps_title(site, last):
            cause = f"its domain has changed hands, or a notice stands there: {site.scope.home} has its title"
        else:
            now = f"“{title[:80]}”" if (title := title_of(site)) else "another site"
            cause = f"its domain seems to have changed hands: {site.scope.home} is now {now}"
        return (
            f"{cause}, with no sign of its latest posts or their authors, so nothing was added "
            "(if it is the same blog, harvest it once with --same-owner)"
        )

    def _asked_about(self, blog: Blog) -> Iterator[BlogPage]:
        """The pages fetched to check the blog's owner, marked for the next harvest to fetch afresh."""
        keys = {page_key(post.url) for post in self.newest.get(blog.blog, ())}
        return (replace(page, due=True) for page in self.known.get(blog.blog, ()) if page.page_key in keys)

    def _first_begun(self, last: Blog | None) -> datetime | None:
        """When this harvest of a blog was begun, if a run that was cut off had got as far as it."""
        if last and (last.stopped == INTERRUPTED or (self.cut_off and last.harvested_at >= self.cut_off)):
            return last.harvested_at
        return None

    async def _crawl(
        self, blog: Blog, site: Located, last: Blog | None, unrendered: Container[str], save: Save
    ) -> Blog:
        fetcher = site.renderer.fetcher
        resuming = last is None or last.stopped is not None
        # Each old URL is asked where it now leads, so that its post continues there.
        has_just_moved = last is not None and _has_moved(last, site) and last.feed != blog.feed
        known = self.known.get(blog.blog, ())
        cut_off = self._first_begun(last)
        reuse = if_held if resuming and not (self.full or cut_off) else if_backing_off
        trainer = Trainer(fetcher, site, Exclusions(self.settings.exclude), reuse)
        learned = learned_rules(self.folder, blog.blog)
        fits = learned and (self.rebuilding or await trainer.still_fit(learned, {p.page_key for p in known}))
        has_gained_feed = learned and learned.listing_pages and site.feed and not self.rebuilding
        if not fits or has_gained_feed:
            # Blank rules describe no theme, so they are not kept for reading old captures.
            is_old_theme = learned and not fits and not are_blank(learned)
            retire_at = (cut_off or self.cut_off or blog.harvested_at) if is_old_theme else None
            if learned and not is_old_theme and site.feed:
                blog = replace(blog, warnings=(*blog.warnings, _LEARNED_LATE))
            save_learned(self.folder, blog.blog, await trainer.learn(learned), retire_at)
        rules = load_rules(self.folder, blog.blog)
        exported = exported_pages(self.known, blog, site.scope, rules)
        known = [*known, *(page for page in exported if not self.rebuilding or page.url in fetcher.histories)]
        held = fetcher.histories.items() if self.rebuilding else ()
        pages = ((url, past.readable) for url, past in held)
        also = [url for url, page in pages if page and (page.is_conversion or "html" in page.mime)]
        copied = self.archived.get(blog.address, ()) if blog.address in self.starts else ()
        if self.rebuilding and is_recovered(fetcher, site.start):
            copied = [url for url in also if is_recovered(fetcher, url)]
            also = [url for url in also if not is_recovered(fetcher, url)]
        work = Assignment(
            blog=blog.blog,
            site=site,
            rules=rules,
            known=known,
            settings=self.settings,
            last=last,
            is_rebuilding=self.rebuilding,
            cut_off=cut_off,
            unrendered=unrendered,
            copied=copied,
            keep_kind=partial(keep_kind, self.folder, blog.blog),
        )
        crawl = Crawl(fetcher, work, save, resuming=resuming, full=self.full or has_just_moved)
        await crawl.run(also, self.archived.get(blog.address, ()))
        blog = crawl.api.summed_up(blog)
        return replace(
            blog,
            stopped=crawl.stopped,
            stored_bytes=crawl.stored_bytes,
            warnings=(*blog.warnings, *crawl.warnings),
        )


def _has_moved(blog: Blog, site: Located) -> bool:
    return page_key(blog.blog) != page_key(site.scope.home)


def _last_harvest(earlier: Sequence[Blog], url: str, site: Located) -> Blog | None:
    """The last harvest of the blog with this home page, or else of the blog that has moved here."""
    reached = [blog for blog in reversed(earlier) if blog.ever_reached]
    last = next((blog for blog in reached if not _has_moved(blog, site)), None)
    last = last or next((blog for blog in reached if blog.address == url), None)
    if site.feed is None:
        if last and last.feed and page_key(site.scope.home) == page_key(last.feed):
            raise SourceError("its feed is gone, and a page stands in its place")
        if last and last.feed and _has_moved(last, site):  # a lapsed domain may redirect to its new owner
            raise SourceError(
                f"it now leads to {site.scope.home}, where no feed shows it to be the same blog"
            )
        return last
    elsewhere = (blog for blog in reached if bare_host(blog.blog) != bare_host(site.scope.home))
    return last or next((blog for blog in elsewhere if blog.feed == site.feed.url), None)


def _describe(blog: Blog, name: str, site: Located) -> Blog:
    blog = replace(blog, blog=name, ever_reached=True)
    if feed := site.feed:
        moved = [f"It has moved to {site.scope.home}"] if _has_moved(blog, site) else []
        return replace(
            blog,
            title=feed.title,
            feed=feed.url,
            generator=feed.generator,
            claimed_posts=feed.total,
            warnings=(*moved, *feed.warnings),
        )
    cause = f"Its feed could not be read ({site.feed_problem})" if site.feed_problem else "No feed was found"
    warning = f"{cause}, so its pages alone show what its posts are."
    return replace(blog, title=title_of(site), warnings=(warning,))


def read_posts_offline(
    folder: Folder, settings: Settings, task: Task | Split, earlier: Mapping[str, History], progress: Progress
) -> None:
    """Run a task that reads blog posts, with its requests served from the `earlier` captures."""
    job = Job(folder, Purpose.HARVEST, task, settings.fetch, PostReading, offline=True, captures=earlier)
    run_job(job, progress)
