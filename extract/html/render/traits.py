"""What an element's attributes and neighbours say of how it is shown."""

import re
from enum import Enum, auto
from functools import lru_cache

from selectolax.lexbor import LexborNode

from ....core.text import WORD
from ....core.wares import WARES
from ...words import letters
from ..class_names import lineage, siblings
from ..pictures import LAZY_BACKGROUNDS, Attributes
from .characters import MASKED_LINK, is_emoji
from .code import GUTTER_CLASS, is_gutter
from .plain_text import visible


class Trait(Enum):
    UNSEEN = auto()
    GUTTER = auto()  # line numbers
    FORMULA = auto()
    MASKED = auto()  # an e-mail address in a cipher
    CONTROL = auto()  # a picture to click on, whose words are a label
    BACKGROUND = auto()
    FOOTNOTE_MARK = auto()
    NOTE = auto()  # written inside a sentence, and shown beside it
    LINE = auto()
    KEEPS_LINES = auto()
    JOINS_LINES = auto()


_HEADINGS = frozenset(["h1", "h2", "h3", "h4", "h5", "h6"])
_TELLING = frozenset(["hidden", "aria-hidden", "role", "data-cfemail", *LAZY_BACKGROUNDS])
_STYLES = (
    (re.compile(r"(?<![\w-])display:none"), Trait.UNSEEN),
    (re.compile(r"url\(|image-set\("), Trait.BACKGROUND),
    (re.compile(r"white-space(?:-collapse)?:(?:pre|break-spaces)"), Trait.KEEPS_LINES),
    (re.compile(r"white-space:no"), Trait.JOINS_LINES),
    (re.compile(r"(?<![\w-])display:block"), Trait.LINE),
)
# A class may move words or break a line. What it calls a copy or a gutter must prove to be one.
_CLASSES = (
    (re.compile(r"MathJax\w*|mjx-chtml"), Trait.UNSEEN),
    (
        re.compile(
            r"(?:side|margin|foot)-?note(?:[-_]{1,2}(?:content|text|body|tooltip))?|tooltip-?(?:text|content)"
        ),
        Trait.NOTE,
    ),
    (GUTTER_CLASS, Trait.GUTTER),
    (re.compile(r"latex-rendered"), Trait.FORMULA),
    (re.compile(r"whitespace-(?:pre.*|break-spaces)|poem|poetry|verse|stanza|lyrics"), Trait.KEEPS_LINES),
    (re.compile(r"(?:code-|verse-)?line"), Trait.LINE),
)
_SIGN = re.compile(r"[#¶§🔗⚓↩↵⤴∞\ue000-\uf8ff][\ufe0e\ufe0f]?")
_WORD = re.compile(r"[^\W\d_]{2}")
_FOOTNOTE_MARK = re.compile(r"\d{1,3}|[a-z]|[ivx]{1,5}")
_OPENERS = (
    "button, input, label, summary, h2, h3, h4, h5, h6, "
    "[onclick], [role=button], a[href^='#'], a[href^=javascript]"
)
_LONGEST_LABEL = 100


def trait_of(node: LexborNode, tag: str, attributes: Attributes) -> Trait | None:
    """Asked of every element that has attributes, so the usual answer comes from caches."""
    if not _TELLING.isdisjoint(attributes) and (trait := _declared(node, tag, attributes)):
        return trait
    if tag == "a" and "#" in (href := attributes.get("href") or "") and (trait := _of_link(node, href)):
        return trait
    trait = _of_style(style) if (style := attributes.get("style")) else None
    if trait and (trait is not Trait.UNSEEN or _stays_hidden(node, attributes)):
        return trait
    if (names := attributes.get("class")) and (trait := _of_class(names)) and _bears_out(trait, node, tag):
        return trait
    return None


def is_among_words(button: LexborNode) -> bool:
    """Whether a button is part of a sentence, or is the whole of a heading that opens a section."""
    if all(other is not None and (other.text_content or "").strip() for other in (button.prev, button.next)):
        return True
    parent = button.parent
    is_heading = parent is not None and parent.tag in (*_HEADINGS, "dt", "th", "summary")
    return parent is not None and is_heading and parent.text(strip=True) == button.text(strip=True)


def is_notice(noscript: LexborNode) -> bool:
    """Whether it only asks for JavaScript. Others hold a picture, a listing or a whole post."""
    text = noscript.text().strip().lower()
    return len(text) < 2 * _LONGEST_LABEL and "javascript" in text and not noscript.css_first("img, pre")


def holds_own_text(textarea: LexborNode) -> bool:
    """Whether it offers text to copy. Some highlighters put a second copy of a listing in one."""
    text, above = letters(textarea.text()), list(lineage(textarea.parent))
    if not text or (any(node.tag == "form" for node in above) and "name" in textarea.attributes):
        return False
    listings = above[:2][-1].css("pre, td") if above else ()
    return not any(letters(listing.text()) == text for listing in listings[:20])


def _declared(node: LexborNode, tag: str, attributes: Attributes) -> Trait | None:
    role = attributes.get("role")
    if "data-cfemail" in attributes:
        return Trait.MASKED
    if role in ("tooltip", "note", "doc-footnote") and _bears_out(Trait.NOTE, node, tag):
        return Trait.NOTE
    if "hidden" in attributes and _stays_hidden(node, attributes):
        return Trait.UNSEEN
    if attributes.get("aria-hidden") == "true" and _is_duplicate(node, tag):
        return Trait.UNSEEN
    if role == "button" and tag not in ("img", "a") and node.css_first("img"):
        has_words = node.css_first("p, figcaption, h2, h3, h4") or len(node.text(strip=True)) > _LONGEST_LABEL
        return None if has_words else Trait.CONTROL
    return Trait.BACKGROUND if any(map(attributes.get, LAZY_BACKGROUNDS)) else None


def _of_link(link: LexborNode, href: str) -> Trait | None:
    text = visible(link.text()).strip()
    if len(text) > 5 or MASKED_LINK in href:
        return None
    if _SIGN.fullmatch(text):
        return Trait.UNSEEN
    parent = link.parent
    is_raised = (parent is not None and parent.tag == "sup") or link.css_first("sup") is not None
    before = link.prev.text() if link.prev is not None else ""
    is_run_in = text.isdigit() and before[-1:].strip() not in ("", "(", "[", "#", "§")
    return Trait.FOOTNOTE_MARK if _FOOTNOTE_MARK.fullmatch(text) and (is_raised or is_run_in) else None


@lru_cache(maxsize=4096)
def _of_style(style: str) -> Trait | None:
    style = "".join(style.lower().split())
    return next((trait for pattern, trait in _STYLES if pattern.search(style)), None)


@lru_cache(maxsize=8192)
def _of_class(names: str) -> Trait | None:
    return next((trait for pattern, trait in _CLASSES if any(map(pattern.fullmatch, names.split()))), None)


def _bears_out(trait: Trait, node: LexborNode, tag: str) -> bool:
    if trait is Trait.UNSEEN:
        following = (
            other for other in siblings(node, "next") if other.text_content is None or other.text().strip()
        )
        near = (other for other, _ in zip(following, range(2), strict=False))
        return any(
            other.tag == "script" and "math/" in (other.attributes.get("type") or "") for other in near
        )
    if trait is Trait.GUTTER:
        return tag not in ("td", "th") and is_gutter(node)
    if trait is Trait.NOTE:
        return (
            tag in ("span", "small", "cite")
            and _WORD.search(node.text()) is not None
            and not node.css_first("pre")
        )
    if trait is Trait.KEEPS_LINES:
        return node.css_first("br, p + p, div + div") is None
    return tag == "span" or trait is Trait.FORMULA


def _stays_hidden(node: LexborNode, attributes: Attributes) -> bool:
    """A spoiler, a tab or a slide is hidden only until the reader opens it, so it is part of the post."""
    if attributes.get("hidden") == "until-found" or any(
        map(attributes.get, ("id", "role", "aria-labelledby"))
    ):
        return False
    if node.css_first("img, math, pre") or is_emoji(node.text().strip()):
        return False
    if not WARES.isdisjoint(WORD.findall(node.text().casefold())):  # kept, so that a hacked post is flagged
        return False
    before = _beside(node, "prev") or (node.parent and _beside(node.parent, "prev"))
    return node.tag == "textarea" or not (before and before.is_element_node and _is_opener(before))


def _is_opener(node: LexborNode) -> bool:
    return len(node.text(strip=True)) < _LONGEST_LABEL and node.css_first(_OPENERS) is not None


def _is_duplicate(node: LexborNode, tag: str) -> bool:
    """Whether what is hidden from screen readers is an icon, or is given again beside it for them."""
    text = node.text(strip=True)
    if not text and tag != "img":
        return False
    if tag == "i" and text.replace("_", "").isalpha() and text.islower() and "class" in node.attributes:
        return True  # the name of a glyph in an icon font
    for other in filter(None, (_beside(node, "prev"), _beside(node, "next"))):
        if other.is_element_node and other.attributes.get("aria-hidden") != "true":
            formula = other.css_first("math")
            if formula is not None and formula.text(strip=True) == other.text(strip=True):
                return True
            if text and text == other.text(strip=True):
                return True
    return False


def _beside(node: LexborNode, side: str) -> LexborNode | None:
    shown = (
        other for other in siblings(node, side) if other.is_element_node or (other.text_content or "").strip()
    )
    return next(shown, None)
