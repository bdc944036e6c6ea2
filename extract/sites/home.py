"""What a site's home page and "About" page say about it."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass

from ...core.text import one_line
from ...core.urls import bare_host, path_of
from ..html.document import Document
from ..metadata.language import declared_language, language_of
from ..metadata.markup import Markup
from .text import COMMENTS, lines_of, owners, text_of

_MOST_ABOUT_TEXT = 5000
_LEAST_ABOUT_TEXT = 30
_MOST_KEYWORDS = 50
_HOME_WORD = "(?:home ?(?:page)?|startseite|accueil|inicio|início|главная|首页)"
_JUST_HOME = re.compile(rf"^{_HOME_WORD} [-–—|·•»] | [-–—|·•»] {_HOME_WORD}$", re.IGNORECASE)
_LOGOS = (
    "img:is([itemprop~=logo], .custom-logo, .u-logo)",
    ":is(header, #header, .header, nav) img:is([class*=logo i], [src*=logo i])",
    "img#logo, #logo img, :is(header, #header, .header, nav) [class*=logo i] img",
    "link[rel~=apple-touch-icon]",
    "link[rel~=icon]",
)
_CONTENT = (
    *(".entry-content, .post-content, .post-body, .e-content, [itemprop~=articleBody]", "main, [role=main]"),
    *("article", "#content, .content", "#main", "body"),
)
_BOILERPLATE = (
    f"{COMMENTS}, nav, aside, footer, h1, button, #header, #footer, #sidebar, .sidebar, .menu, .navbar, "
    ".sharedaddy, body > header"
)
_BLURBS = ".h-card .p-note, .profile-textblock, #about, #about-me, .about-me, .author-bio"


@dataclass(frozen=True, slots=True, kw_only=True)
class HomePage:
    home: str
    title: str | None
    description: str | None
    language: str | None
    keywords: tuple[str, ...] | None
    logo: str | None
    generator: str | None


def read_home(document: Document) -> HomePage:
    markup = Markup(document, None)

    def meta(*names: str) -> str | None:
        return one_line(html.unescape(markup.first_meta(*names) or "")) or None  # some are escaped twice

    title = meta("og:site_name") or _JUST_HOME.sub("", markup.page_title) or meta("og:title")
    tagline = document.tree.css_first(".site-description, #site-description")
    description = meta("description", "og:description") or (tagline and one_line(tagline.text())) or None
    keywords = filter(None, map(str.strip, re.split("[,;，、،]", meta("keywords", "news_keywords") or "")))
    prose = " ".join(one_line(node.text()) for node in document.tree.css("h2, p")[:10])
    logos = (document.resolve(href) for href in _logos(document, markup) if href)
    return HomePage(
        home=_true_home(document),
        title=title,
        description=description,
        language=language_of(prose or title or "", declared_language(document.tree)),
        keywords=tuple(dict.fromkeys(keywords))[:_MOST_KEYWORDS] or None,
        logo=next(filter(None, logos), None),
        generator=meta("generator"),
    )


def blurb(document: Document) -> str | None:
    """The few words about the site that a home page may have in a box."""
    return about_text(document, (_BLURBS,))


def about_text(document: Document, selectors: tuple[str, ...] = _CONTENT) -> str | None:
    """The main text of a page about the site, from the first of the `selectors` that gives enough."""
    for node in filter(None, map(document.tree.css_first, selectors)):
        if len(text := "\n".join(lines_of(node, _BOILERPLATE))) >= _LEAST_ABOUT_TEXT:
            return text[:_MOST_ABOUT_TEXT]
    return None


def _true_home(document: Document) -> str:
    """Follow a canonical link only if it tidies the URL. One that leads elsewhere is often a mistake."""
    url, stated = document.url, document.canonical
    if stated and bare_host(stated) == bare_host(url):
        rest = path_of(url).removeprefix(path_of(stated))
        if not rest or re.fullmatch(r"(?:index|default|home)(?:\.\w+)?", rest):
            return stated
    return url


def _logos(document: Document, markup: Markup) -> Iterator[str | None]:
    yield from (text_of(owner.get("logo"), "url") for owner in owners(markup, document.url))
    for node in filter(None, map(document.tree.css_first, _LOGOS)):
        yield from (node.attributes.get(name) for name in ("data-src", "src", "href"))
