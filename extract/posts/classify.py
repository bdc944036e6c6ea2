"""Telling a post from the other pages of a blog, one page at a time."""

import re
from collections.abc import Collection

from selectolax.lexbor import LexborHTMLParser, LexborNode

from ...core.urls import bare_host, route_of
from ...core.urls.identity import page_key
from ..html.class_names import lineage, names_comments, names_of
from ..html.document import Document
from ..html.matching import elements, first_element
from ..metadata.dates import parse_date
from ..metadata.language import declared_language
from ..metadata.markup import ENTRIES, Markup
from ..rules.apply import find_body, value_of
from ..rules.model import BodyRule, SiteRules
from ..words import letters, words
from .fields import FieldCandidates, page_candidates
from .prose import is_mostly_links, is_prose
from .url_shapes import is_dated, is_listing_url, is_set_apart, matching_shape

# The classes that WordPress, Ghost, Drupal and Movable Type give to <body>.
_NOT_POSTS = re.compile(
    r"home|(.*-)?archive(-listing)?|search(-results)?|error404|attachment|paged|(mt-)?main-index|page-id-\d+"
    r"|(page|home|tag|author)-template(-default)?|(page-)?node-type-page|page-taxonomy"
)
_OF_STANDING_PAGES = re.compile(r"page-id-\d+|page-template(-default)?|(page-)?node-type-page")
_POSTS = frozenset(
    ["single-post", "post-template", "node-type-blog", "mt-entry-archive", "individual-entry-archive"]
)
_STANDING_PAGE = re.compile(
    r"/(about|contact|privacy|terms|imprint|impressum|colophon|now|uses|cv|resume|links|projects|subscribe)"
    r"(-?me|-us|-policy)?(/|/index\.html|\.html)?$"
)
_DECLARED_POSTS = f"{ENTRIES}, [itemtype$=BlogPosting]"
_LINKED_HEADINGS = "h2 > a[href^='/'], h3 > a[href^='/']"
_MENU_LINKS = ":is(nav, body > header, body > footer, .menu, #menu, .nav, #nav, .navbar) a[href]"
_LONGEST_LABEL = 2  # words
_FOLDER_OF_PAGES = re.compile(r"/(p/[^/]+\.html$|pages/|projects/)")


def is_plainly_no_post(document: Document, rules: SiteRules) -> bool:
    """Whether the URL is a listing's, which seldom needs a parse, or the classes of <body> mark a listing."""
    seems_so = is_listing_url(document.url, rules) or listing_classes(document.tree, rules.ignored_classes)
    return bool(seems_so) and not _is_like_the_posts(document, rules)


def is_listing(document: Document, rules: SiteRules) -> bool:
    """Whether a page that is no post only leads to others, as the front page, a tag or an attachment does."""
    if is_listing_url(document.url.replace("page_id=", "id="), rules):
        return True
    classes = listing_classes(document.tree, rules.ignored_classes)
    return not all(map(_OF_STANDING_PAGES.fullmatch, classes))


def listing_classes(tree: LexborHTMLParser, ignored: Collection[str] = ()) -> set[str]:
    classes = set(body_classes(tree)).difference(ignored)
    return set(filter(_NOT_POSTS.fullmatch, classes)) if _POSTS.isdisjoint(classes) else set()


def post_classes(tree: LexborHTMLParser, ignored: Collection[str] = ()) -> frozenset[str]:
    return _POSTS.intersection(body_classes(tree)).difference(ignored)


def _is_like_the_posts(document: Document, rules: SiteRules) -> bool:
    """Whether the page has all that was learned of this blog's posts, which outranks any general pattern."""
    url, shape = document.url, matching_shape(document.url, rules.post_urls)
    if not shape or ("?" in url and "?" not in shape) or page_key(url) == page_key(rules.home or ""):
        return False
    tree = document.tree
    classes = listing_classes(tree, rules.ignored_classes)
    if "attachment" in classes or any(map(_OF_STANDING_PAGES.fullmatch, classes)):
        return False
    lacking = [mark for mark in rules.post_marks if tree.css_first(mark) is None]
    if len(lacking) * 4 > len(rules.post_marks) or any(mark.startswith("body.") for mark in lacking):
        return False
    if (found := find_body(tree, rules.body)) is None or shows_several(document, rules, found[0].select):
        return False
    offers = page_candidates(document, Markup(document, found[1]), rules, declared_language(tree))
    if not is_named_by_heading(offers) or is_mostly_links(found[1]) or is_in_own_menu(document):
        return False
    if "date" in rules.posts_have and not shows_date(offers, rules, by_markup=False):
        return False
    if is_set_apart(url, rules) or post_classes(tree, rules.ignored_classes):
        return True
    # Many themes date every page. Beside the posts, "About me" is then known only by its name.
    is_headline = min(len(words(title[0])) for title in offers["title"].values()) > _LONGEST_LABEL
    return is_headline or ("date" in rules.posts_have and not is_standing_page(url, shape))


def shows_several(document: Document, rules: SiteRules, selector: str) -> bool:
    """Whether the page repeats the body or the date, or has the heading of another page."""
    is_crowded = "one body" in rules.posts_have and repeats(document.tree, selector) > 1
    return (
        is_crowded
        or _lists_dates(document.tree, rules, selector)
        or _heading_leads_elsewhere(document, rules)
    )


def is_in_own_menu(document: Document) -> bool:
    """Whether the site's menu links to this page, as it does to standing pages."""
    labels = (link for link in document.tree.css(_MENU_LINKS) if len(words(link.text())) <= _LONGEST_LABEL)
    written = (link.attributes["href"] or "#" for link in labels if not _is_in_article(link))
    targets = (document.link(href) for href in written if "#" not in href.replace(route_of(href), ""))
    return page_key(document.url) in map(page_key, filter(None, targets))


def _is_in_article(node: LexborNode) -> bool:
    return any(up.tag in ("article", "main") or "breadcrumb" in names_of(up) for up in lineage(node))


def is_redirect_stub(tree: LexborHTMLParser) -> bool:
    refresh = tree.head and tree.head.css_first('meta[http-equiv=refresh i][content*="url" i]')
    if refresh is None or refresh.parent is None or refresh.parent.tag == "noscript":
        return False
    return tree.body is None or len(tree.body.text(strip=True)) < 500


def repeats(tree: LexborHTMLParser, selector: str) -> int:
    """How many elements match, not counting one inside another."""
    nodes = elements(tree, selector)
    if len(nodes) < 2:
        return len(nodes)
    keys = {node.mem_id for node in nodes}
    return sum(all(above.mem_id not in keys for above in lineage(node.parent)) for node in nodes[:20])


def is_post(
    document: Document, rules: SiteRules, offers: FieldCandidates, markup: Markup, rule: BodyRule | None
) -> bool:
    """`rule` is the body rule that matches the page, if one does."""
    if rule and _fits_template(document, rules, offers, rule.select):
        return True
    if not rule and _declares_post(document, rules, offers, markup):
        return True
    return document.is_rendered and _reads_as_post(document, rules, offers, rule)


def _reads_as_post(
    document: Document, rules: SiteRules, offers: FieldCandidates, rule: BodyRule | None
) -> bool:
    """Sites that scripts draw seldom mark their posts, or even change their <title>. So go by the text."""
    shape = matching_shape(document.url, rules.post_urls)
    if not rules.learned_from or is_standing_page(document.url, shape) or (rules.body and not rule):
        return False
    is_undated = "date" in rules.posts_have and not shows_date(offers, rules)
    is_listing = (
        rule is not None and "one body" in rules.posts_have and repeats(document.tree, rule.select) > 1
    )
    has_feed = not rules.listing_pages
    return not (is_listing or ((is_undated or has_feed) and not shape)) and is_prose(document)


def _fits_template(document: Document, rules: SiteRules, offers: FieldCandidates, selector: str) -> bool:
    """For a page where the body rule matches, as it also may on listings and standing pages."""
    tree, shape = document.tree, matching_shape(document.url, rules.post_urls)
    if shape and post_classes(tree, rules.ignored_classes):
        return True
    is_named = is_named_by_heading(offers)
    if shape and "{n}" in shape and is_named:
        return True
    is_crowded = "one body" in rules.posts_have and repeats(tree, selector) > 1
    if (is_crowded or _heading_leads_elsewhere(document, rules)) and not (shape and is_named):
        return False
    marks = sum(tree.css_first(mark) is not None for mark in rules.post_marks)
    is_marked = marks * 2 >= len(rules.post_marks)
    is_named = is_named or "title" not in rules.posts_have
    if shape and "{n}" in shape:
        return is_marked or is_named
    if is_standing_page(document.url, shape):
        return _is_like_the_posts(document, rules)
    if _lists_dates(tree, rules, selector):
        return False
    if "date" in rules.posts_have:
        signs = sum([bool(shape), is_marked, is_named])
        return signs >= 2 and shows_date(offers, rules, by_markup=signs == 3)
    return is_marked and (bool(shape) or (is_named and bool(rules.post_marks)))


def shows_date(offers: FieldCandidates, rules: SiteRules, by_markup: bool = True) -> bool:
    """Whether the page shows a date. `by_markup` also accepts markup, which some sites put on every page."""
    trust = rules.trust.get("published", {}) if by_markup or "published" not in rules.picks else {}
    return any(source in ("rule", "url") or trust.get(source, 0) > 0.5 for source in offers["published"])


def is_named_by_heading(offers: FieldCandidates) -> bool:
    """Whether <title> repeats the heading, as on a post. On a listing with one post it does not."""
    titles = offers["title"]
    page_title = letters(titles.get("page-title", ("",))[0])
    sources = ["rule"] if "rule" in titles else ["microformats", "microdata", "html"]
    return any(letters(titles[source][0])[:20] in page_title for source in sources if source in titles)


def _declares_post(document: Document, rules: SiteRules, offers: FieldCandidates, markup: Markup) -> bool:
    """For a page that no body rule matches: one of an older template, or of a blog with no feed."""
    tree, shape = document.tree, matching_shape(document.url, rules.post_urls)
    if post_classes(tree, rules.ignored_classes):
        return True
    is_named = is_named_by_heading(offers)
    if is_dated(document.url) or (shape and "{n}" in shape):
        return bool(offers["published"] or is_named) and (is_named or repeats(tree, ENTRIES) <= 1)
    if is_standing_page(document.url, shape):
        return False
    if not offers["published"]:
        return not rules.learned_from and not rules.body and is_one_entry(tree, is_named=is_named)
    if len(markup.articles) == 1 and "json-ld" in offers["published"]:
        return bool(shape) or not rules.body or is_named
    if rules.body and not shape:
        return False
    if "opengraph" in offers["published"] and markup.meta.get("og:type") == ["article"]:
        return True
    return is_named and repeats(tree, ENTRIES) <= 1 and len(tree.css(_LINKED_HEADINGS)) < 3


def is_one_entry(tree: LexborHTMLParser, *, is_named: bool = True) -> bool:
    """Whether the markup shows exactly one entry. A plain <article> counts only if `is_named`."""
    if len(tree.css("h2 > a[href], h3 > a[href]")) > 2:
        return False
    if entries := repeats(tree, _DECLARED_POSTS):
        return entries == 1
    return is_named and repeats(tree, "article") == 1


def permalink(document: Document, rules: SiteRules) -> str:
    """The canonical URL, if this blog's are reliable and it could be a post's; otherwise the page's own."""
    own = document.url.partition("#")[0] + route_of(document.url)
    canonical = document.canonical if rules.use_canonical else None
    if canonical is None or canonical == own or bare_host(canonical) != bare_host(own):
        return own
    if is_listing_url(canonical, rules):
        return own
    is_worse = matching_shape(own, rules.post_urls) and not matching_shape(canonical, rules.post_urls)
    return own if is_worse else canonical


def body_classes(tree: LexborHTMLParser) -> list[str]:
    return (tree.body.attributes.get("class") or "").split() if tree.body else []


def is_standing_page(url: str, shape: str | None) -> bool:
    return bool(_STANDING_PAGE.search(url) or (not shape and _FOLDER_OF_PAGES.search(url)))


def _lists_dates(tree: LexborHTMLParser, rules: SiteRules, selector: str) -> bool:
    """Whether the body element holds many dates, as it does on a listing that uses the same wrapper."""
    body = first_element(tree, selector)
    dates = [
        node
        for rule in rules.picks.get("published", ())
        for node in (elements(body, rule.select)[:9] if body else ())
        if parse_date(value_of(node, rule, " ")[:200], rules.date_order)
    ]
    return sum(not any(names_comments(names_of(above)) for above in lineage(node)) for node in dates) > 3


def _heading_leads_elsewhere(document: Document, rules: SiteRules) -> bool:
    """Whether the heading links to another page of the blog, as a post's heading does on a listing."""
    headings = (first_element(document.tree, rule.select) for rule in rules.picks.get("title", ()))
    heading = next((node for node in headings if node is not None), None)
    link = heading and _link_of(heading)
    target = link and document.link(link.attributes.get("href") or "")
    if not target or bare_host(target) != bare_host(document.url):
        return False
    return page_key(target) not in (page_key(document.url), page_key(permalink(document, rules)))


def _link_of(heading: LexborNode) -> LexborNode | None:
    parent = heading.parent
    link = parent if parent is not None and parent.tag == "a" else heading.css_first("a[href]")
    return link if link and len(link.text(strip=True)) * 2 > len(heading.text(strip=True)) else None
