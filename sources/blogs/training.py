"""Getting a blog's extraction rules: the saved ones while they fit its posts, or else new ones."""

import re
from collections.abc import Awaitable, Callable, Collection, Iterable, Sequence
from dataclasses import replace

from ...core.models.blogs import FeedEntry
from ...core.models.harvests import BlogPage
from ...core.notices import ends_at_paywall, is_notice
from ...core.urls import fetchable, path_of, route_as_path
from ...core.urls.identity import page_key
from ...extract.comments.learning import learn_comment_rule
from ...extract.comments.reading import read_comments
from ...extract.html.document import Document
from ...extract.learn.inferred_entries import infer_entries, seems_post
from ...extract.learn.rules import Samples, learn_rules, rules_fit
from ...extract.learn.teasers import Teaser, teasers_on
from ...extract.pages.interstitials import says_down, says_not_found
from ...extract.pages.walls import find_wall
from ...extract.posts.classify import is_plainly_no_post, is_standing_page
from ...extract.posts.paywalls import shows_paywall
from ...extract.posts.prose import is_prose
from ...extract.posts.url_shapes import is_dated, is_listing_url, learn_shapes, matching_shape
from ...extract.rules.apply import find_body
from ...extract.rules.model import SiteRules
from ...extract.words import letters
from ...fetch.fetcher import Fetcher, Reuse, if_held
from ..pages import document_of
from .feeds.entries import by_post, site_comment_feed, sort_entries
from .locate import Located, advertised_feeds, feed_of
from .scope import Exclusions
from .sitemaps import walk_sitemaps
from .traps import is_file, leads_to_older_posts, skip_reason

SAMPLES = 12
_FEWEST_WITHOUT_FEED = 2  # one page does not show what the template is
COMMENT_SAMPLES = 4
# For a blog with no feed:
_MOST_PAGES = 36
_MOST_FROM_SITEMAPS = 200
_MOST_LISTINGS = 2
_MOST_INDEXES = 4
_LIKELY = 2  # a teaser's promise
_SECTION = re.compile(r"(blog|posts|articles|writing|news|notes)(/|/index\.html|\.html)?")
_IN_SECTION = re.compile(r"/(blog|posts?|articles?|writing|notes)/(?!index\.)[^/]")


def are_blank(rules: SiteRules) -> bool:
    """Whether there were no posts to learn from, and nobody has written any rules."""
    return not (rules.learned_from or rules.body or rules.picks)


def _showing_posts(rules: SiteRules, samples: Samples) -> Samples:
    """Leave out the samples that show a paywall or a notice, which would be mistaken for a new theme."""

    def shows(entry: FeedEntry, page: Document) -> bool:
        found = find_body(page.tree, rules.body)
        text = found[1].text(separator="\n").strip() if found else ""
        if says_down(page) or is_notice(text) or ends_at_paywall(text) or shows_paywall(page, rules, text):
            return False
        return letters(entry.title or "") in letters(page.tree.text() or "")

    return [sample for sample in samples if shows(*sample)]


class Trainer:
    def __init__(self, fetcher: Fetcher, site: Located, excluded: Exclusions, reuse: Reuse) -> None:
        self._fetcher, self._site, self._excluded, self._reuse = fetcher, site, excluded, reuse
        paired = sort_entries(site, site.feed)[0] if site.feed else {}
        self._entries = [(url, entry) for url, entry in paired.items() if url not in excluded][:SAMPLES]

    async def still_fit(self, rules: SiteRules, known: Collection[str]) -> bool:
        """Whether the rules fit the newest and any new posts, or else all: one odd post is no new theme."""
        if self._site.feed is None:
            return await self._fit_without_feed(rules, known)
        probes = [pair for at, pair in enumerate(self._entries) if at == 0 or page_key(pair[0]) not in known]
        if rules_fit(rules, _showing_posts(rules, await self._samples(probes))):
            return True
        return rules_fit(rules, _showing_posts(rules, await self._samples(self._entries)))

    async def learn(self, earlier: SiteRules | None = None, pages: Sequence[BlogPage] = ()) -> SiteRules:
        samples, listing_pages = await self._samples(self._entries), ()
        if self._site.feed is None:
            samples, listing_pages = await self._sampled()
        self._site.drop_sample_trees()
        commented = await self._from_site_comment_feed() or await self._from_post_comment_feeds(samples)
        rules = replace(learn_rules(samples, self._site.home), listing_pages=listing_pages)
        rule = learn_comment_rule(commented or [(page, []) for _, page in samples])
        are_unseen = bool(commented) and not any(read_comments(page, rule) for page, _ in commented)
        return replace(rules, comments=rule, comments_in_feed_only=are_unseen)

    async def _sampled(self) -> tuple[Samples, tuple[str, ...]]:
        sampler = PostSampler(self._fetcher, self._site, self._page)
        await sampler.explore()
        are_enough = len(sampler.posts) >= _FEWEST_WITHOUT_FEED
        return infer_entries(sampler.posts, self._site.home) if are_enough else [], sampler.listing_pages

    async def _fit_without_feed(self, rules: SiteRules, known: Collection[str]) -> bool:
        def fit(samples: Samples) -> bool:
            # An inferred author is too often wrong to show that a theme has changed.
            return rules_fit(rules, [(replace(entry, author=None), page) for entry, page in samples])

        sampler = PostSampler(self._fetcher, self._site, self._page)
        new = [lead for lead in sampler.leads(self._site.home) if page_key(lead.url) not in known]
        await sampler.probe([*new[:SAMPLES], *map(Teaser, rules.learned_from[:1])])
        if sampler.posts and fit(infer_entries(sampler.posts, self._site.home)):
            return True
        return not (sampler.posts or rules.learned_from) or fit((await self._sampled())[0])

    async def _from_site_comment_feed(self) -> list[tuple[Document, list[FeedEntry]]]:
        feed = await site_comment_feed(self._fetcher, self._site, self._reuse)
        busiest = sorted(by_post(self._site, feed).items(), key=lambda item: -len(item[1])) if feed else []
        return [(page, found) for url, found in busiest[:COMMENT_SAMPLES] if (page := await self._page(url))]

    async def _from_post_comment_feeds(self, samples: Samples) -> list[tuple[Document, list[FeedEntry]]]:
        commented = []
        for entry, page in samples:
            named = entry.comments_feed or next(reversed(advertised_feeds(page, of_comments=True)), "")
            if (url := fetchable(named)) and url not in self._excluded and len(commented) < COMMENT_SAMPLES:
                self._site.drop_sample_trees()
                feed = feed_of(await self._fetcher.get(url, if_held))
                posts = by_post(self._site, feed).items() if feed else ()
                own = [e for post, found in posts if page_key(post) == page_key(page.url) for e in found]
                # Some sites serve the feed of posts at every feed URL.
                if entries := [e for e in own if (e.url, e.title) != (entry.url, entry.title)]:
                    commented.append((page, entries))
        return commented

    async def _samples(self, entries: list[tuple[str, FeedEntry]]) -> Samples:
        return [(entry, page) for url, entry in entries if (page := await self._page(url))]

    def _is_allowed(self, url: str) -> bool:
        return bool(self._site.scope.own(url)) and url not in self._excluded

    async def _page(self, url: str) -> Document | None:
        if not self._is_allowed(url):
            return None
        self._site.drop_sample_trees()
        renderer = self._site.renderer
        response = await renderer.fetch(url, self._reuse, follow=self._is_allowed)
        page = self._site.opened.get(response.record.record_id) or document_of(response)
        shown = await renderer.show(url, response, page, self._reuse)
        response, page = shown.response, shown.document if shown.response.ok else None
        if page is None or self._is_front_page(page) or find_wall(page) or says_not_found(page):
            return None
        return self._site.opened.setdefault(response.record.record_id, page)

    def _is_front_page(self, page: Document) -> bool:
        """During maintenance every URL may serve the front page, which would be mistaken for a new theme."""
        home = self._site.home
        return page.url == self._site.scope.home or (home is not None and page.source == home.source)


class PostSampler:
    """Finds posts to learn from on a blog with no feed, among pages that the crawl would fetch anyway.

    It opens the likeliest posts first, and when those run out, the pages that may list more.
    """

    def __init__(
        self, fetcher: Fetcher, site: Located, opened: Callable[[str], Awaitable[Document | None]]
    ) -> None:
        self.posts: list[tuple[Teaser, Document]] = []
        self._unmarked: list[tuple[Teaser, Document]] = []  # pages of prose, with no other sign of a post
        self._fetcher, self._site, self._opened = fetcher, site, opened
        self._no_rules = SiteRules(home=site.scope.home)
        self._waiting: dict[str, Teaser] = {}
        self._done = {page_key(site.scope.home)}
        self._shapes: tuple[str, ...] = ()
        self._indexes = 0
        self._lists: dict[str, set[str]] = {}  # each listing's URL, and the page keys that it links to

    async def explore(self) -> None:
        await self._open_likeliest()
        self._add_unmarked(_FEWEST_WITHOUT_FEED)

    def _add_unmarked(self, fewest: int) -> None:
        """Pages of prose are taken for the posts only where few pages show a better sign of being one."""
        if len(self.posts) < max(fewest, len(self._unmarked) / 2):
            self.posts += self._unmarked[: SAMPLES - len(self.posts)]

    async def _open_likeliest(self) -> None:
        self._offer(self.leads(self._site.home))
        if self._site.start != self._site.scope.home:
            self._offer([Teaser(self._site.start, promise=_LIKELY)])
        has_read_sitemaps = False
        for _ in range(_MOST_PAGES):
            if len(self.posts) >= SAMPLES:
                return
            if not has_read_sitemaps and not self._has_likely_leads():
                has_read_sitemaps = True
                self._offer(await self._in_sitemaps())
            if not self._waiting or (len(self.posts) * 2 >= SAMPLES and not self._has_likely_leads()):
                return
            await self._open(max(self._waiting.values(), key=self._priority))

    async def probe(self, teasers: Iterable[Teaser]) -> None:
        """Open these pages, without following their links."""
        for teaser in teasers:
            if page_key(teaser.url) not in self._done:
                await self._open(teaser)
        self._add_unmarked(1)

    @property
    def listing_pages(self) -> tuple[str, ...]:
        """Where new posts will appear: the front page, and pages linked from it that list further posts."""
        front = {page_key(teaser.url) for teaser in self.leads(self._site.home)}
        posts = {page_key(teaser.url) for teaser, _ in self.posts}
        gains = {
            url: len(keys & posts - front)
            for url, keys in self._lists.items()
            if page_key(url) in front and not any(map(str.isdigit, url.removeprefix(self._site.scope.home)))
        }
        best = sorted(filter(gains.__getitem__, gains), key=gains.__getitem__, reverse=True)
        return self._site.scope.home, *best[:_MOST_LISTINGS]

    def leads(self, page: Document | None) -> list[Teaser]:
        history = page and self._fetcher.histories.get(page.url)
        tags = (history and history.original and history.original.robots) or ""
        if page is None or ("nofollow" in tags and not self._fetcher.ignores_robots(page.url)):
            return []
        return teasers_on(page, self._wanted)

    def _wanted(self, url: str) -> str | None:
        own = self._site.scope.own(url)
        return own if own and not (is_file(own) or skip_reason(own) or is_standing_page(own, None)) else None

    def _has_likely_leads(self) -> bool:
        return any(self._priority(teaser) >= _LIKELY for teaser in self._waiting.values())

    def _priority(self, teaser: Teaser) -> float:
        if self._is_index(teaser.url):
            return _LIKELY + 0.5 if self._indexes < _MOST_INDEXES else -5
        if is_listing_url(teaser.url, self._no_rules):
            return -5
        return teaser.promise + 2 * bool(matching_shape(teaser.url, self._shapes))

    def _offer(self, teasers: Iterable[Teaser]) -> None:
        for teaser in teasers:
            earlier = self._waiting.get(key := page_key(teaser.url))
            if key not in self._done and (earlier is None or earlier.promise < teaser.promise):
                self._waiting[key] = teaser

    async def _open(self, teaser: Teaser) -> None:
        self._waiting.pop(key := page_key(teaser.url), None)
        self._done.add(key)
        self._indexes += self._is_index(teaser.url)
        page = await self._opened(teaser.url)
        if page is None or (page_key(page.url) != key and page_key(page.url) in self._done):
            return
        self._done.add(page_key(page.url))
        leads = self.leads(page)
        if seems_post(teaser, page, leads, self._site.scope.home):
            self.posts.append((teaser, page))
            self._shapes = learn_shapes([post.url for _, post in self.posts])
            # A post links to its neighbours, but is no listing, so its links count for less.
            leads = [Teaser(lead.url, lead.title, promise=min(lead.promise, 1) - 1) for lead in leads]
        elif self._may_be_unmarked_post(page):
            self._unmarked.append((teaser, page))
        else:
            self._lists[page.url] = {page_key(lead.url) for lead in leads}
        self._offer(leads)

    async def _in_sitemaps(self) -> list[Teaser]:
        found = []
        async for location, of_posts in walk_sitemaps(self._fetcher, self._site.scope):
            if (url := self._wanted(location.url)) and not is_listing_url(url, self._no_rules):
                found.append(Teaser(url, promise=_LIKELY if of_posts or is_dated(url) else 0))
            if len(found) == _MOST_FROM_SITEMAPS:
                break
        return found

    def _may_be_unmarked_post(self, page: Document) -> bool:
        """Prose alone makes no post. The page must be drawn by scripts, or lie under /blog/."""
        is_in_section = _IN_SECTION.search(path_of(page.url)) is not None
        return (
            (page.is_rendered or is_in_section)
            and not is_plainly_no_post(page, self._no_rules)
            and is_prose(page)
        )

    def _is_index(self, url: str) -> bool:
        return leads_to_older_posts(url) or bool(
            _SECTION.fullmatch(route_as_path(url).removeprefix(self._site.scope.home))
        )
