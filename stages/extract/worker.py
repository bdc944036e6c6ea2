"""The worker's task in `extract`: reading its blogs' captures again."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial

from ...core.errors import SourceError
from ...core.folder import Folder
from ...core.models.captures import Fetch, History
from ...core.models.harvests import Blog, BlogPage
from ...core.settings import HarvestSettings
from ...core.urls import bare_host, origin, path_of
from ...core.urls.identity import page_key
from ...engine.job import Save
from ...extract.rules.model import SiteRules
from ...fetch.fetcher import Fetcher, if_held
from ...fetch.responses import stored_response
from ...sources.blogs.exploring.themes import is_recovered
from ...sources.blogs.feeds.entries import pages_by_feed
from ...sources.blogs.locate import Located, locate
from ...sources.blogs.readings import PostReader
from ...sources.blogs.rereading import Rereading, front_page_copies
from ...sources.blogs.scope import Exclusions, Scope
from ...sources.blogs.training import Trainer
from ...sources.rendering.renderer import Renderer
from ..steps.rule_files import learned_rules, load_rules, retired_rules, save_learned


@dataclass(frozen=True, slots=True)
class RereadTask:
    folder: Folder
    settings: HarvestSettings
    parts: Sequence[tuple[Blog, Sequence[BlogPage]]]
    captures: dict[str, list[Fetch]]  # by host
    numbered_posts: frozenset[str]  # the keys of listed posts that could pass for later pages of others

    async def __call__(self, fetcher: Fetcher, save: Save) -> None:
        for blog, pages in self.parts:
            await self._reread(blog, pages, fetcher, save)

    async def _reread(self, blog: Blog, pages: Sequence[BlogPage], fetcher: Fetcher, save: Save) -> None:
        site = await as_last_seen(fetcher, blog)
        if learned_rules(self.folder, blog.blog) is None:
            trainer = Trainer(fetcher, site, Exclusions(self.settings.exclude), if_held)
            save_learned(self.folder, blog.blog, await trainer.learn(pages=pages))
        rules = load_rules(self.folder, blog.blog)
        reader = PostReader(blog.blog, site.scope, rules, self.settings.all_markup)
        reader_at = partial(_reader_at, reader, retired_rules(self.folder, blog.blog))
        captures = self._at_hosts_of([site.scope.home, *(page.url for page in pages)])
        notices = front_page_copies(captures, site.scope.home) - {page.record_id for page in pages}
        async for feed_urls, its_pages in pages_by_feed(site, blog.feed, pages):
            feed_keys = set(map(page_key, feed_urls))
            feeds = [held for held in self._at_hosts_of(feed_urls) if page_key(held.url) in feed_keys]
            rereading = Rereading(
                its_pages,
                [capture for capture in captures if capture.record_id not in notices],
                opened=lambda capture: stored_response(self.folder, History(capture)),
                reader_at=reader_at,
                is_listed=self.numbered_posts.__contains__,
            )
            for row in rereading.rows(site, feeds):
                save(row)

    def _at_hosts_of(self, urls: Iterable[str | None]) -> list[Fetch]:
        hosts = {bare_host(url) for url in urls if url}
        held = (capture for host in hosts for capture in self.captures.get(host, ()))
        return sorted(held, key=lambda capture: capture.fetched_at)


def _reader_at(
    today: PostReader, retired: Sequence[tuple[datetime, SiteRules]], capture: Fetch
) -> PostReader:
    old = next((old for until, old in retired if capture.fetched_at < until), None)
    if old and capture.recovered_from:  # its theme may have been learned after its day's rules were retired
        old = replace(old, kinds=(*old.kinds, *today.rules.kinds))
    return replace(today, rules=old) if old else today


async def as_last_seen(fetcher: Fetcher, blog: Blog) -> Located:
    """Locate the blog in the WARCs. If it has since been parked or blocked, go by its stored URL."""
    renderer = Renderer(fetcher)
    try:
        site = await locate(renderer, blog.blog if is_recovered(fetcher, blog.blog) else blog.address)
    except SourceError:
        site = None
    if site and (
        page_key(site.scope.home) == page_key(blog.blog) or (site.feed and site.feed.url == blog.feed)
    ):
        return site
    return Located(renderer, Scope(origin(blog.blog), path_of(blog.blog)), blog.blog, None, None)
