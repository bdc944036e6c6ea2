"""Turning a blog's captures into rows of posts, both in a harvest and when extracting again."""

import hashlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from ...core.models.blogs import BlogPost, Comment, FeedEntry
from ...core.models.captures import Fetch
from ...core.models.harvests import BlogPage, PostFlag, PostReading, StandingPage
from ...core.urls.identity import page_key
from ...extract.comments.reading import comments_and_source
from ...extract.comments.widgets import unread_widget
from ...extract.html.document import Document
from ...extract.pages.interstitials import says_down
from ...extract.posts.kinds import rules_for
from ...extract.posts.pagers import without_pager
from ...extract.posts.paywalls import shows_paywall
from ...extract.posts.read import post_from_entry, read_post
from ...extract.posts.shortfall import falls_short
from ...extract.posts.standing import read_standing_page
from ...extract.rules.apply import find_body
from ...extract.rules.model import SiteRules
from ...extract.words import letters, normal_tag
from .feeds.entries import lasting
from .platforms import full_sizes, is_preview, post_of_comment_page
from .rechecks import STANDING
from .scope import Scope

UNREADABLE = "captured, but it could not be read"
ON_AN_OUTAGE = "outage"  # stored: the stamp of a post that itself tells of an outage, and so is no notice


@dataclass(frozen=True, slots=True)
class LaterPage:
    """A later page of a post. If it could not be had, it has only its URL."""

    url: str
    record: Fetch | None = None
    document: Document | None = None


@dataclass(slots=True)
class PostReader:
    blog: str
    scope: Scope
    rules: SiteRules
    all_markup: bool = False

    def of_page(
        self,
        page: BlogPage,
        record: Fetch,
        document: Document,
        entry: FeedEntry | None,
        *,
        was_post: bool,
        later: Sequence[LaterPage] = (),
    ) -> PostReading | None:
        """The post in a capture. If the URL `was_post`, whatever it shows is a version, perhaps flagged."""
        continued = post_of_comment_page(document.url)
        listed = page.listed or was_post or bool(continued)
        entry = entry or page.entry
        keys = {page.page_key, *(page_key(each.url) for each in later)}
        document = without_pager(document, keys) if later else document
        rules = rules_for(document, self.rules)
        post = read_post(
            document, rules, entry, listed=listed, all_markup=self.all_markup, fetched_at=record.fetched_at
        )
        if post is None:
            return None
        suspected = PostFlag.TEASER if self.is_teaser(record, document, post) else None
        if was_post and not suspected and not self.has_posts_layout(document):
            suspected = PostFlag.NOTICE
        if was_post and entry and entry.html and _hides(post, document, suspected):
            return self.of_page(page, record, document, lasting(entry), was_post=True, later=later)
        post, page_digests = self._with_later_pages(page.page_key, post, later) if later else (post, None)
        if not suspected and falls_short(post, document, rules, entry):
            suspected = PostFlag.SHORT
        # A notice may name itself or the front page as canonical.
        if continued or suspected == PostFlag.NOTICE or not self.scope.own(post.url):
            post = replace(post, url=continued or document.url)
        shown = [document, *(each.document for each in later if each.document)]
        comments, source = _comments(shown, rules)
        if source:
            post = replace(post, sources=post.sources | {"comments": source})
        if continued and not comments:
            return None
        named = page.listed or page_key(document.canonical or "") == page_key(post.url)
        reading = self._reading(page.page_key, page_key(post.url), post, record, comments, named=named)
        widget = unread_widget(document, has_comments=bool(comments))
        records = [record, *(each.record for each in later if each.record)]
        return replace(
            reading,
            suspected=suspected,
            comment_widget=widget,
            fetched_at=max(each.fetched_at for each in records),
            page_digests=page_digests,
        )

    def _with_later_pages(
        self, key: str, first: BlogPost, later: Sequence[LaterPage]
    ) -> tuple[BlogPost, dict[str, str | None]]:
        documents = {page_key(each.url): each.document for each in later}
        parts = {key: first} | {
            at: page and self.part(page, {key, *documents}) for at, page in documents.items()
        }
        digests = {at: part and content_digest((part.text, part.media)) for at, part in parts.items()}
        return _joined(first, [part for part in parts.values() if part]), digests

    def part(self, document: Document, keys: Collection[str]) -> BlogPost | None:
        """What one page shows of a post. `keys` are those of all its pages."""
        return read_post(without_pager(document, keys), self.rules, listed=True)

    def is_teaser(self, record: Fetch, document: Document, post: BlogPost) -> bool:
        rules = rules_for(document, self.rules)
        return is_preview(document, rules, post.text, logged_in=bool(record.restricted))

    def of_standing_page(self, page: BlogPage, record: Fetch, document: Document) -> StandingPage | None:
        """For a capture that shows no post."""
        is_of_post = page.listed or page.part_of or post_of_comment_page(document.url)
        if is_of_post or not (read := read_standing_page(document, self.rules)):
            return None
        return StandingPage(
            blog=self.blog,
            page_key=page.page_key,
            record_id=record.record_id,
            fetched_at=record.fetched_at,
            read_at=datetime.now(UTC),
            url=document.url,
            title=read.title,
            text=read.content.text,
            html=read.content.html,
            language=read.language,
            links=read.content.links,
            media=read.content.media,
            suspected=PostFlag.TEASER if shows_paywall(document, self.rules, read.content.text) else None,
        )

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
        # A post with no text goes by its pictures or URL.
        content = (post.title, (post.published or "")[:10], post.text or post.media or post.url)
        return PostReading(
            blog=self.blog,
            page_key=key,
            post_key=post_key,
            digest=content_digest(content),
            named=named,
            record_id=record.record_id,
            fetched_at=record.fetched_at,
            read_at=datetime.now(UTC),
            post=post,
            normal_tags=tuple(dict.fromkeys(map(normal_tag, post.tags))),
            comments=tuple(comments),
            full_sizes=full_sizes(post.media),
        )


def stamps_after(
    page: BlogPage, document: Document, row: PostReading | StandingPage | None
) -> dict[str, str]:
    """The page's stamps, once it has been read as this row."""
    holds = {
        STANDING: isinstance(row, StandingPage),
        ON_AN_OUTAGE: isinstance(row, PostReading) and says_down(document),
    }
    others = {name: stamp for name, stamp in page.stamps.items() if name not in holds}
    return others | {name: "yes" for name, is_so in holds.items() if is_so}


def content_digest(content: object) -> str:
    return hashlib.sha256(repr(content).encode()).hexdigest()[:32]


def _comments(pages: Sequence[Document], rules: SiteRules) -> tuple[list[Comment], str | None]:
    """Each once, since every page of a post may show them. Also their source."""
    found = [comments_and_source(page, rules.comments) for page in pages]
    by_id = {comment.id: comment for comments, _ in found for comment in comments}
    return list(by_id.values()), next((source for _, source in found if source), None)


def _joined(first: BlogPost, parts: Sequence[BlogPost]) -> BlogPost:
    """`parts` begin with `first`. A feed that stands in for the first page's body may have them all."""
    if first.sources["body"] == "feed":
        parts = [part for part in parts if part is first or letters(part.text) not in letters(first.text)]
    return replace(
        first,
        text="\n\n".join(part.text for part in parts if part.text),
        html="\n".join(part.html for part in parts),
        links=tuple(dict.fromkeys(url for part in parts for url in part.links)),
        media=tuple(dict.fromkeys(url for part in parts for url in part.media)),
    )


def _hides(post: BlogPost, document: Document, suspected: PostFlag | None) -> bool:
    """Whether the feed's text stands in for a paywall or a notice, which would then pass for the post."""
    if post.sources["body"] != "feed":
        return False
    if suspected == PostFlag.NOTICE:
        return letters(post.title or "") not in letters(document.tree.text() or "")
    return suspected == PostFlag.TEASER
