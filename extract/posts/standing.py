"""Reading a blog's standing pages, such as About or CV."""

from collections.abc import Iterator
from dataclasses import dataclass

from selectolax.lexbor import LexborHTMLParser, LexborNode

from ...core.text import one_line
from ...core.urls import bare_host
from ...core.urls.identity import page_key
from ..body.reading import Body, body_by_rule
from ..body.unruled import unruled_body
from ..html.class_names import lineage, names_of
from ..html.document import Document
from ..html.matching import first_element
from ..html.render import Content
from ..metadata.language import declared_language, language_of
from ..pages.interstitials import says_down
from ..requisites.linked_files import kind_of_file
from ..rules.apply import find_body, visible_text
from ..rules.model import SiteRules
from ..words import letters
from .classify import (
    is_in_own_menu,
    is_listing,
    is_plainly_no_post,
    is_redirect_stub,
    is_standing_page,
    repeats,
)
from .fallback import body_without_rule, marked_body
from .read import looks_like_post
from .url_shapes import matching_shape

_BESIDE = ("head", "nav", "aside", "footer")
_HEADINGS = ("h1", "h2", "h3", "h4")
_MOSTLY = 0.4  # a list also has dates and counts


@dataclass(frozen=True, slots=True)
class Standing:
    title: str | None
    content: Content
    language: str | None


def read_standing_page(document: Document, rules: SiteRules) -> Standing | None:
    """For a page that is no post. None if it is a listing or a notice, or has nothing to read."""
    if is_listing(document, rules) or is_redirect_stub(document.tree) or _shows_posts(document, rules):
        return None
    if says_down(document):
        return None
    heading = _heading(document, rules)
    if not (content := _body(document, rules, heading)) or _lists_pages(document, rules, content):
        return None
    title = visible_text(heading) if heading else _title_in_tab(document, rules)
    return Standing(title or None, content, language_of(content.text, declared_language(document.tree)))


def is_plainly_standing(document: Document, rules: SiteRules) -> bool:
    return _is_named(document.url, rules) or is_plainly_no_post(document, rules) or is_in_own_menu(document)


def _shows_posts(document: Document, rules: SiteRules) -> bool:
    """Whether the page's headings lead to posts. Beside a page's one body, they may be a widget's."""
    tree = document.tree
    ruled = (first_element(tree, pick.select) for pick in rules.picks.get("title", ()))
    title = next(filter(None, ruled), None)
    if title and (url := _led_to(document, title)) and looks_like_post(url, rules):
        return True
    found = find_body(tree, rules.body)
    if repeats(tree, found[0].select) == 1 if found else marked_body(tree)[0] is not None:
        return False
    urls = {url for node in tree.css(", ".join(_HEADINGS)) if (url := _led_to(document, node))}
    return sum(_is_post(url, rules) for url in urls) > 1 or (
        len(urls) > 2 and not _is_named(document.url, rules)
    )


def _led_to(document: Document, heading: LexborNode) -> str | None:
    """The site's other page to which a heading links, unless it stands in a menu or a sidebar."""
    around = [node for node in lineage(heading) if node.tag not in ("body", "html")]
    link = next((node for node in around if node.tag == "a"), None) or heading.css_first("a[href]")
    url = link and document.link(link.attributes.get("href") or "")
    if not url or not _is_other_page(document, url):
        return None
    is_beside = any(node.tag in _BESIDE or "sidebar" in names_of(node).split() for node in around)
    return None if is_beside else url


def _body(document: Document, rules: SiteRules, heading: LexborNode | None) -> Content:
    for body in _bodies(document, rules):
        left_out = body.left_out | ({heading.mem_id} if heading else set())
        if content := Body(body.root, left_out).content(document):
            return content
    return body_without_rule(document, None)[0]


def _bodies(document: Document, rules: SiteRules) -> Iterator[Body]:
    """The likeliest first."""
    if found := find_body(document.tree, rules.body):
        if repeats(document.tree, found[0].select) > 1:  # such as one for each job in a CV
            yield from (unruled_body(document, node) for node in _landmarks(document))
        yield body_by_rule(document, found[1], found[0], rules.comments)
    for node in filter(None, (marked_body(document.tree)[0], *_landmarks(document))):
        yield unruled_body(document, node)


def _lists_pages(document: Document, rules: SiteRules, content: Content) -> bool:
    """Whether it is mostly links to the site's pages, or teasers. On a page such as CV, only posts count."""
    tree, text = LexborHTMLParser(content.html), letters(content.text)
    is_named = _is_named(document.url, rules)
    links = [
        (link, url)
        for link in tree.css("a[href^=http]")
        if _is_other_page(document, url := link.attrs["href"] or "")
        and not _is_in_sentence(link)
        and (not is_named or _is_post(url, rules))
    ]
    if len(links) > 1 and sum(len(letters(link.text())) for link, _ in links) > _MOSTLY * len(text):
        return True
    headed = [(link, url) for link, url in links if any(up.tag in _HEADINGS for up in lineage(link))]
    paragraphs = set(map(letters, content.text.split("\n\n")))
    alone = [
        (link, url) for link, url in links if letters(link.text()) in paragraphs and _is_post(url, rules)
    ]
    urls = {url for _, url in headed}
    if not (len(urls) > 2 or any(_is_post(url, rules) for url in urls) or len(alone) > 2):
        return False
    # A page may end with some posts that it recommends.
    return text.find(letters((headed or alone)[0][0].text())) < len(text) / 2


def _is_post(url: str, rules: SiteRules) -> bool:
    return looks_like_post(url, rules) and not _is_named(url, rules)


def _is_named(url: str, rules: SiteRules) -> bool:
    return is_standing_page(url, matching_shape(url, rules.post_urls))


def _is_other_page(document: Document, url: str) -> bool:
    is_own = bare_host(url) == bare_host(document.url) and not kind_of_file(url)
    return is_own and page_key(url) != page_key(document.url)


def _is_in_sentence(link: LexborNode) -> bool:
    line = link.parent
    if line is None or line.tag != "p" or letters(line.text()).startswith(letters(link.text())):
        return False
    return line.text().rstrip().endswith((".", "!", "?", "。"))


def _landmarks(document: Document) -> Iterator[LexborNode]:
    for selector in ("main, [role=main]", "article"):
        if len(nodes := document.tree.css(selector)) == 1:
            yield nodes[0]


def _heading(document: Document, rules: SiteRules) -> LexborNode | None:
    """The heading that <title> repeats, or else the only <h1>. The blog's own name is neither."""
    names, in_tab = set(map(letters, rules.site_names)), letters(_title_in_tab(document, rules))
    ruled = (first_element(document.tree, pick.select) for pick in rules.picks.get("title", ()))
    headings = [
        node
        for node in (*filter(None, ruled), *document.tree.css("h1, h2, h3"))
        if letters(node.text()) not in ("", *names)
        and not any(above.tag in _BESIDE for above in lineage(node))
    ]
    named = next((node for node in headings if letters(node.text()) == in_tab), None)
    first_level = {node.mem_id: node for node in headings if node.tag == "h1" and not node.css_first("a")}
    return named or (next(iter(first_level.values())) if len(first_level) == 1 else None)


def _title_in_tab(document: Document, rules: SiteRules) -> str:
    node = document.tree.css_first("title")
    title = one_line(node.text()) if node else ""
    for name in rules.site_names:
        title = title.removesuffix(name).removeprefix(name).strip(" -–—|·•:«»/") or title
    return title
