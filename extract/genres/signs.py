"""What a page shows of its site's genre: signs that name one outright, and traits to compare sites by."""

import re
from zlib import crc32

from ...core.models.genres import Genre
from ...core.models.seeds import SourceKind
from ..html.document import Document
from ..metadata.markup import Markup
from ..posts.blog_signs import blog_home, is_named_as_news
from ..words import words

_JSON_TYPES = re.compile(r'"@type"\s*:\s*(\[[^\]]{0,200}\]|"[^"]{0,200}")')
_FORUM_ENGINE = re.compile(r"discourse|phpbb|vbulletin|xenforo|mybb|invision|flarum|nodebb|vanilla forums")
_FORUM_MARKS = (
    "body#phpbb, html#XF, html#XenForo, #bbpress-forums, #forumposts, #vanilla_discussion_index, "
    "#flarum-loading, body.ipsApp_front, [id^=post_message_], table.comment-tree"
)
_FORUM_ADDRESS = re.compile(r"/(?:viewtopic|showthread|viewthread)\.php|/index\.php\?(?:show)?topic=\d")
_SHOP_MARKS = 'meta[property="og:type"][content^=product i], body.single-product, body.catalog-product-view'
_CARTS = "form[action*='/cart/add'], [name=add-to-cart], #add-to-cart-button"
_REFERENCE_ENGINE = re.compile(r"wiki|sphinx|docutils|mkdocs|gitbook|doxygen|rustdoc|javadoc")
_ARTICLES = {"article", "blogposting", "review"}
_POSTS = "body.single-post, body.post-template, .h-entry, .hentry"
# Publishers and repositories write these tags for indexes such as Google Scholar.
_PAPER_MARKS = ", ".join(
    f"meta[name=citation_{name} i]"
    for name in ("doi", "journal_title", "conference_title", "pdf_url", "dissertation_institution")
)
_VIDEO_MARK = 'meta[property="og:type"][content^=video i]'
_CONTROLS = "nav a, header a, footer a, aside :is(h2, h3, h4), [class*=menu] a, button, label"
_NAME_PARTS = re.compile(r"[A-Z]?[a-z]{3,}")
_MOST_NODES = 1500
_MOST_WORDS, _MOST_NAMES = 80, 160


def stated_genre(document: Document) -> Genre | None:
    """None unless the page's markup, software or name says what it is."""
    has, types, engine = document.tree.css_first, _schema_types(document), _generator(document)
    news = any(name.endswith("newsarticle") or name == "newsmediaorganization" for name in types)
    is_article = news or types & _ARTICLES
    if _FORUM_ENGINE.search(engine) or has(_FORUM_MARKS) or _FORUM_ADDRESS.search(document.url):
        return Genre.FORUM
    if types & {"discussionforumposting", "qapage"} and not is_article:
        return Genre.FORUM
    if has(_SHOP_MARKS) or (not is_article and (has(_CARTS) or {"product", "offer"} <= types)):
        return Genre.SHOP
    if blog_home(document):
        return Genre.BLOG
    if _REFERENCE_ENGINE.search(engine):
        return Genre.REFERENCE
    if news or is_named_as_news(document):
        return Genre.NEWS
    return Genre.BLOG if "blogposting" in types or has(_POSTS) else None


def stated_kind(document: Document) -> SourceKind | None:
    """None unless the page's markup says that it is a scholarly paper or a video."""
    if document.tree.css_first(_PAPER_MARKS):
        return SourceKind.RESEARCH
    return SourceKind.VIDEO if document.tree.css_first(_VIDEO_MARK) else None


def traits(document: Document) -> str:
    """The words of the page's menus and buttons, and the names in its layout, as four hex digits each.

    These are the same on most of a site's pages, and say little of what any one is about.
    """
    tree = document.tree
    labels = " ".join(node.text()[:40] for node in tree.css(_CONTROLS)[:_MOST_NODES])
    classes = " ".join(node.attributes["class"] or "" for node in tree.css("[class]")[:_MOST_NODES])
    stated = (node.attributes["property"] for node in tree.css("meta[property]")[:_MOST_WORDS])
    found = {
        *_sample({word for word in words(labels) if word.isalpha()}, _MOST_WORDS),
        *_sample({f".{name.lower()}" for name in _NAME_PARTS.findall(classes)}, _MOST_NAMES),
        *_sample({f"@{name}" for name in (*stated, *words(_generator(document))[:1])}, _MOST_WORDS),
    }
    return "".join(f"{number:04x}" for number in sorted(found))


def _sample(names: set[str], most: int) -> list[int]:
    """A bottom-k sample: by keeping the lowest hashes, two sites keep the same shared names."""
    return sorted(crc32(name.encode(errors="replace")) & 0xFFFF for name in names)[:most]


def _generator(document: Document) -> str:
    return " ".join(Markup(document, None).meta.get("generator", ())).lower()


def _schema_types(document: Document) -> set[str]:
    scripts = document.tree.css('script[type="application/ld+json"]')
    stated = [found for script in scripts for found in _JSON_TYPES.findall(script.text())]
    stated += (node.attributes["itemtype"] or "" for node in document.tree.css("[itemtype]"))
    return set(words(" ".join(stated)))
