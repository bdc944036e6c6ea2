"""Getting a blog's extraction rules: the saved ones while they fit its posts, or else new ones."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from ...core.models.blogs import FeedEntry
from ...core.models.harvests import BlogPage
from ...core.notices import ends_at_paywall, is_notice
from ...core.urls import fetchable
from ...core.urls.identity import page_key
from ...extract.comments.learning import learn_comment_rule
from ...extract.comments.reading import read_comments
from ...extract.html.document import Document
from ...extract.learn.inferred_entries import infer_entries
from ...extract.learn.kinds import is_covered, learn_main_kind
from ...extract.learn.rules import Samples, rules_fit
from ...extract.learn.teasers import Teaser
from ...extract.learn.themes import are_alike, in_commonest_theme, layout_of
from ...extract.pages.interstitials import says_down, says_not_found
from ...extract.pages.walls import find_wall
from ...extract.posts.kinds import rules_for
from ...extract.posts.paywalls import shows_paywall
from ...extract.posts.url_shapes import matching_shape
from ...extract.rules.apply import find_body
from ...extract.rules.model import SiteRules
from ...extract.words import letters
from ...fetch.fetcher import Fetcher, Reuse, if_held
from ..pages import document_of
from .exploring.kinds import SAMPLES, Survey
from .exploring.sampling import FEWEST_WITHOUT_FEED, PostSampler
from .exploring.themes import ThemeSurvey, is_recovered
from .feeds.copies import copies_of_posts
from .feeds.entries import by_post, pages_by_feed, site_comment_feed, sort_entries
from .locate import Located, advertised_feeds, feed_of
from .scope import Exclusions

COMMENT_SAMPLES = 4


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


def _of_main_kind(rules: SiteRules, samples: Samples) -> Samples:
    return [(entry, page) for entry, page in samples if rules_for(page, rules) is rules]


def _adding(rules: SiteRules, kinds: Sequence[SiteRules]) -> SiteRules:
    return replace(rules, kinds=(*rules.kinds, *kinds))


class Trainer:
    def __init__(self, fetcher: Fetcher, site: Located, excluded: Exclusions, reuse: Reuse) -> None:
        self._fetcher, self._site, self._excluded, self._reuse = fetcher, site, excluded, reuse
        paired = sort_entries(site, site.feed)[0] if site.feed else {}
        self._entries = [(url, entry) for url, entry in paired.items() if url not in excluded][:SAMPLES]
        self._is_recovered = is_recovered(fetcher, site.start)

    async def still_fit(self, rules: SiteRules, known: Collection[str]) -> bool:
        """Whether the rules fit the newest and any new posts, or else all: one odd post is no new theme."""
        if self._is_recovered:  # copies are of many days, so their other themes become kinds
            return not are_blank(rules)
        if self._site.feed is None:
            return await self._fit_without_feed(rules, known)
        probes = [pair for at, pair in enumerate(self._entries) if at == 0 or page_key(pair[0]) not in known]
        if rules_fit(rules, _of_main_kind(rules, _showing_posts(rules, await self._samples(probes)))):
            return True
        return await self._fit(rules, _showing_posts(rules, await self._samples(self._entries)))

    async def _fit(self, rules: SiteRules, samples: Samples) -> bool:
        """Posts at other URLs may be of another kind. The theme is the same while the usual ones fit."""
        if rules_fit(rules, samples := _of_main_kind(rules, samples)):
            return True
        if usual := [each for each in samples if matching_shape(each[1].url, rules.post_urls)]:
            return rules_fit(rules, usual)
        old = await self.page(rules.learned_from[0]) if rules.learned_from else None
        is_in_place = old is not None and page_key(old.url) == page_key(rules.learned_from[0])
        return old is not None and is_in_place and is_covered(old, rules)

    async def learn(self, earlier: SiteRules | None = None, pages: Sequence[BlogPage] = ()) -> SiteRules:
        """The further kinds of post are those of the `earlier` rules, and those among captured `pages`."""
        samples, listing_pages = await self._samples(self._entries), ()
        if self._is_recovered:
            samples = await self._with_older_posts(samples)
        if not samples and (self._site.feed is None or self._is_recovered):
            samples, listing_pages = await self._sampled()
        self._site.drop_sample_trees()
        commented = await self._from_site_comment_feed() or await self._from_post_comment_feeds(samples)
        if self._is_recovered and samples:
            layout = layout_of(samples[0][1])
            commented = [(page, found) for page, found in commented if are_alike(layout_of(page), layout)]
        rules = replace(learn_main_kind(samples, self._site.home), listing_pages=listing_pages)
        rule = learn_comment_rule(commented or [(page, []) for _, page in samples])
        are_unseen = bool(commented) and not any(read_comments(page, rule) for page, _ in commented)
        rules = replace(rules, comments=rule, comments_in_feed_only=are_unseen)
        if earlier:
            rules = replace(rules, kinds=earlier.kinds)
        return await self.with_kinds(rules, pages) if pages else rules

    async def with_kinds(
        self, rules: SiteRules, pages: Sequence[BlogPage], earlier: Sequence[SiteRules] = ()
    ) -> SiteRules:
        """Look where a crawl does: in the feeds, then among the pages. No `earlier` kind is lost."""
        site, survey = self._site, Survey(self._site, {page.page_key: page for page in pages})
        rules = await self.with_themes(rules, pages)
        async for urls, its_pages in pages_by_feed(site, None, pages):
            listed = {page.page_key for page in its_pages if page.listed}
            for url in sorted(urls):
                feed = feed_of(await self._fetcher.get(url, if_held))
                paired = sort_entries(site, feed)[0] if feed else {}
                entries = {post: entry for post, entry in paired.items() if page_key(post) in listed}
                rules = _adding(rules, await survey.kinds_in_feed(entries, rules, self.page))
        rules = _adding(rules, survey.kinds_in_pages(rules, every_page=True))
        found = {kind.post_urls for kind in rules.kinds}
        return _adding(rules, [kind for kind in earlier if kind.post_urls not in found])

    async def with_themes(self, rules: SiteRules, pages: Sequence[BlogPage]) -> SiteRules:
        """With a kind for each further theme among those of `pages` that were recovered."""
        survey = ThemeSurvey(self._site, {page.page_key: page for page in pages})
        return _adding(rules, await survey.kinds(rules))

    async def _with_older_posts(self, samples: Samples) -> Samples:
        """Samples in one theme. An archive may lack the newest posts, and have those of an older feed."""
        samples, seen = list(samples), {page_key(url) for url, _ in self._entries}
        async for feed, _ in copies_of_posts(self._site):
            for url, entry in sort_entries(self._site, feed)[0].items():
                if len(samples) < SAMPLES and page_key(url) not in seen:
                    seen.add(page_key(url))
                    samples += await self._samples([(url, entry)])
            if len(samples) >= SAMPLES:
                break
        return in_commonest_theme(samples)

    async def _sampled(self) -> tuple[Samples, tuple[str, ...]]:
        sampler = PostSampler(self._fetcher, self._site, self.page)
        await sampler.explore()
        posts = in_commonest_theme(sampler.posts) if self._is_recovered else sampler.posts
        are_enough = len(posts) >= FEWEST_WITHOUT_FEED
        return infer_entries(posts, self._site.home) if are_enough else [], sampler.listing_pages

    async def _fit_without_feed(self, rules: SiteRules, known: Collection[str]) -> bool:
        async def fit(samples: Samples) -> bool:
            # An inferred author is too often wrong to show that a theme has changed.
            return await self._fit(rules, [(replace(entry, author=None), page) for entry, page in samples])

        sampler = PostSampler(self._fetcher, self._site, self.page)
        new = [lead for lead in sampler.leads(self._site.home) if page_key(lead.url) not in known]
        await sampler.probe([*new[:SAMPLES], *map(Teaser, rules.learned_from[:1])])
        if sampler.posts and await fit(infer_entries(sampler.posts, self._site.home)):
            return True
        return not (sampler.posts or rules.learned_from) or await fit((await self._sampled())[0])

    async def _from_site_comment_feed(self) -> list[tuple[Document, list[FeedEntry]]]:
        feed = await site_comment_feed(self._fetcher, self._site, self._reuse)
        busiest = sorted(by_post(self._site, feed).items(), key=lambda item: -len(item[1])) if feed else []
        return [(page, found) for url, found in busiest[:COMMENT_SAMPLES] if (page := await self.page(url))]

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
        return [(entry, page) for url, entry in entries if (page := await self.page(url))]

    def _is_allowed(self, url: str) -> bool:
        return bool(self._site.scope.own(url)) and url not in self._excluded

    async def page(self, url: str) -> Document | None:
        """A page to learn from, unless a wall, a notice or the front page stands in its place."""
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
