"""Reading one page of a blog as a post."""

from dataclasses import dataclass, replace
from datetime import datetime
from html import escape

from selectolax.lexbor import LexborNode

from ...core.models.blogs import BlogPost, FeedEntry
from ..body.reading import body_by_rule
from ..body.unruled import trimmed
from ..html.document import Document
from ..html.matching import first_element
from ..html.render import Content, render_html
from ..metadata.language import declared_language, language_of
from ..metadata.markup import Markup
from ..metadata.structured_data import markup_values_in, raw_markup
from ..rules.apply import find_body
from ..rules.layers import learned_blocks
from ..rules.model import LEARNED, BodyRule, SiteRules
from ..rules.values import Values
from .classify import is_plainly_no_post, is_post, is_redirect_stub, permalink
from .evidence import overrule, unread_markup, weigh
from .fallback import body_without_rule, marked_body
from .fields import (
    Cleaner,
    FieldCandidates,
    entry_candidates,
    page_candidates,
)
from .kinds import rules_for
from .url_shapes import is_dated, is_listing_url, learn_shapes, matching_shape


def looks_like_post(url: str, rules: SiteRules) -> bool:
    """Whether the URL has the shape of this blog's posts; with none learned, whether it is dated."""
    if any(looks_like_post(url, kind) for kind in rules.kinds):
        return True
    if is_listing_url(url, rules):
        return False
    return matching_shape(url, rules.post_urls) is not None if rules.post_urls else is_dated(url)


def read_post(
    document: Document,
    rules: SiteRules,
    entry: FeedEntry | None = None,
    *,
    listed: bool = False,
    all_markup: bool = False,
    fetched_at: datetime | None = None,
) -> BlogPost | None:
    """The post on this page, or None if it is another kind of page.

    The page is taken for a post if it has a feed `entry`, or is `listed` as one elsewhere.
    """
    rules = rules_for(document, rules)
    is_known = entry is not None or listed
    if (not is_known and is_plainly_no_post(document, rules)) or is_redirect_stub(document.tree):
        return None
    language = declared_language(document.tree)
    learned = own = _Page.under(learned_blocks(rules) if rules.declared else rules, document, language)
    if (learned.rules.body, learned.rules.picks) != (rules.body, rules.picks):
        own = _Page.under(rules, document, language)
    if not is_known and not _is_post(learned, own):
        return None

    content, source = _body(learned, rules, entry)
    offers = own.offers
    if own is not learned:  # keep the candidates that were found without the curator's rules
        without_rule = [name for name, found in offers.items() if "rule" not in found]
        offers = offers | {name: learned.offers[name] | offers[name] for name in without_rule}
    items = None
    if all_markup or learned.rule is None or document.url in rules.learned_from:
        items = raw_markup(document)
        cleaner = Cleaner(document.url, language, rules.date_order, rules.site_names)
        weaker = cleaner.offers(markup_values_in(items, document))
        offers = {name: found | offers[name] for name, found in weaker.items()}
    chosen = weigh(own.markup, offers, rules, entry, content.text, fetched_at)
    custom = overrule(chosen, document, rules, source) if rules.declared else Values()
    if not content and "title" not in chosen.values:
        return None
    return BlogPost(
        url=permalink(document, rules),
        text=content.text,
        html=content.html,
        title=chosen.one("title"),
        published=chosen.one("published"),
        author=chosen.one("author"),
        tags=chosen.values.get("tags", ()),
        language=language_of(content.text, language),
        links=content.links,
        media=tuple(dict.fromkeys((*content.media, *(entry.enclosures if entry else ())))),
        sources={"body": source, **chosen.sources},
        disagreements=chosen.disagreements,
        markup=items,
        warnings=tuple(own.markup.warnings),
        fields=custom.values or None,
        failed_checks=custom.failed,
    )


@dataclass(frozen=True, slots=True)
class _Page:
    """A page as one set of rules sees it."""

    document: Document
    rules: SiteRules
    rule: BodyRule | None  # the first body rule that matches
    body: LexborNode | None
    markup: Markup
    offers: FieldCandidates

    @classmethod
    def under(cls, rules: SiteRules, document: Document, language: str | None) -> "_Page":
        rule, body = find_body(document.tree, rules.body) or (None, None)
        markup = Markup(document, body or marked_body(document.tree)[0], unread_markup(rules) if body else ())
        return cls(document, rules, rule, body, markup, page_candidates(document, markup, rules, language))


def _is_post(learned: _Page, own: _Page) -> bool:
    """Test with the learned body rule first, since the signs of a post were learned together with it.

    A curator's rules may find more posts, but never lose one.
    """
    document, rules = own.document, own.rules
    if is_post(document, learned.rules, learned.offers, learned.markup, learned.rule):
        return True
    if own is learned:
        return False
    if is_post(document, replace(rules, body=learned.rules.body), own.offers, own.markup, learned.rule):
        return True
    if rules.taught_from and not rules.post_urls:
        rules = replace(rules, post_urls=learn_shapes(rules.taught_from), posts_have=("title", "one body"))
    return bool(own.rule and not learned.rule) and is_post(document, rules, own.offers, own.markup, own.rule)


def _body(learned: _Page, rules: SiteRules, entry: FeedEntry | None) -> tuple[Content, str]:
    """The body and its source. A curator's rule that finds only pictures is used if nothing finds text."""
    document, pictures = learned.document, None
    for rule in rules.body:
        if rule.origin != LEARNED and (node := first_element(document.tree, rule.select)) is not None:
            content = body_by_rule(document, node, rule, rules.comments).content(document)
            if any(map(str.isalnum, content.text)):
                return content, rule.origin
            pictures = pictures or ((content, rule.origin) if content.media else None)
    if learned.rule and learned.body:
        body = body_by_rule(document, learned.body, learned.rule, rules.comments)
        if len(rules.learned_from) == 1:  # one page does not show what the template repeats
            body = trimmed(document, body)
        found = body.content(document), LEARNED
    else:
        found = body_without_rule(document, entry)
    found = found if found[0] else _stand_in(document, entry, learned.markup) or found
    return found if found[0].text else pictures or found


def post_from_entry(entry: FeedEntry, url: str) -> BlogPost:
    """A post that only the feed tells of, because its page is gone or it never had one of its own."""
    content = render_html(entry.html or "", url)
    return BlogPost(
        url=url,
        text=content.text,
        html=content.html,
        title=entry.title,
        published=entry_candidates(entry).get("published", (None,))[0],
        author=entry.author,
        tags=entry.tags,
        language=language_of(content.text, None),
        links=content.links,
        media=tuple(dict.fromkeys((*content.media, *entry.enclosures))),
        sources=dict.fromkeys(("body", *entry_candidates(entry)), "feed"),
    )


def _stand_in(document: Document, entry: FeedEntry | None, markup: Markup) -> tuple[Content, str] | None:
    """Content for an empty body. A photo post's picture may stand outside the usual element."""
    if entry and (content := render_html(entry.html or "", document.url)):
        return content, "feed"
    if pictures := markup.meta.get("og:image"):
        return render_html(f'<img src="{escape(pictures[0])}">', document.base), "opengraph"
    return None
