"""Turning a blog's captures into rows of posts, both in a harvest and when extracting again."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from ...core.models.blogs import BlogPost, Comment, FeedEntry
from ...core.models.captures import Fetch
from ...core.models.harvests import BlogPage, PostFlag, PostReading
from ...core.urls.identity import page_key
from ...extract.comments.reading import comments_and_source
from ...extract.comments.widgets import unread_widget
from ...extract.html.document import Document
from ...extract.posts.kinds import rules_for
from ...extract.posts.paywalls import shows_paywall
from ...extract.posts.read import post_from_entry, read_post
from ...extract.posts.shortfall import falls_short
from ...extract.rules.apply import find_body
from ...extract.rules.model import SiteRules
from ...extract.words import letters, normal_tag
from .feeds.entries import lasting
from .platforms import post_of_comment_page
from .scope import Scope

UNREADABLE = "captured, but it could not be read"


@dataclass(slots=True)
class PostReader:
    blog: str
    scope: Scope
    rules: SiteRules
    all_markup: bool = False

    def of_page(
        self, page: BlogPage, record: Fetch, document: Document, entry: FeedEntry | None, *, was_post: bool
    ) -> PostReading | None:
        """The post in a capture. If the URL `was_post`, whatever it shows is a version, perhaps flagged."""
        continued = post_of_comment_page(document.url)
        listed = page.listed or was_post or bool(continued)
        entry = entry or page.entry
        rules = rules_for(document, self.rules)
        post = read_post(
            document, rules, entry, listed=listed, all_markup=self.all_markup, fetched_at=record.fetched_at
        )
        if post is None:
            return None
        suspected = PostFlag.TEASER if shows_paywall(document, rules, post.text) else None
        if was_post and not suspected and not self.has_posts_layout(document):
            suspected = PostFlag.NOTICE
        if was_post and entry and entry.html and _hides(post, document, suspected):
            return self.of_page(page, record, document, lasting(entry), was_post=True)
        if not suspected and falls_short(post, document, rules, entry):
            suspected = PostFlag.SHORT
        # A notice may name itself or the front page as canonical.
        if continued or suspected == PostFlag.NOTICE or not self.scope.own(post.url):
            post = replace(post, url=continued or document.url)
        comments, source = comments_and_source(document, rules.comments)
        if source:
            post = replace(post, sources=post.sources | {"comments": source})
        if continued and not comments:
            return None
        named = page.listed or page_key(document.canonical or "") == page_key(post.url)
        reading = self._reading(page.page_key, page_key(post.url), post, record, comments, named=named)
        widget = unread_widget(document, has_comments=bool(comments))
        return replace(reading, suspected=suspected, comment_widget=widget)

    def has_posts_layout(self, document: Document) -> bool:
        rules = rules_for(document, self.rules)
        has_body = not rules.body or find_body(document.tree, rules.body) is not None
        return has_body and read_post(document, rules) is not None

    def of_entry(self, key: str, url: str, entry: FeedEntry, feed: Fetch) -> PostReading | None:
        post = post_from_entry(entry, url)
        return self._reading(key, key, post, feed, (), named=False) if post.title or post.html else None

    def _reading(
        self,
        key: str,
        post_key: str,
        post: BlogPost,
        record: Fetch,
        comments: Sequence[Comment],
        *,
        named: bool,
    ) -> PostReading:
        # The digest is stored, so its input must not change. A post with no text goes by its pictures or URL.
        content = (post.title, (post.published or "")[:10], post.text or post.media or post.url)
        return PostReading(
            blog=self.blog,
            page_key=key,
            post_key=post_key,
            digest=hashlib.sha256(repr(content).encode()).hexdigest()[:32],
            named=named,
            record_id=record.record_id,
            fetched_at=record.fetched_at,
            read_at=datetime.now(UTC),
            post=post,
            normal_tags=tuple(dict.fromkeys(map(normal_tag, post.tags))),
            comments=tuple(comments),
        )


def _hides(post: BlogPost, document: Document, suspected: PostFlag | None) -> bool:
    """Whether the feed's text stands in for a paywall or a notice, which would then pass for the post."""
    if post.sources["body"] != "feed":
        return False
    if suspected == PostFlag.NOTICE:
        return letters(post.title or "") not in letters(document.tree.text() or "")
    return suspected == PostFlag.TEASER
