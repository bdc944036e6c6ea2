"""What an element's attributes and neighbours say of how it is shown."""

import re
from enum import Enum, auto
from functools import lru_cache
from itertools import islice

from selectolax.lexbor import LexborNode

from ....core.text import WORD
from ....core.wares import WARES
from ...words import letters
from ..class_names import lineage, names_of, siblings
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
_TO_FOOTNOTE = re.compile(r"^#|#.{0,20}(?:fn|ftn|foot|note)", re.IGNORECASE)
_OPENABLE = re.compile(
    r"spoiler|answer|solution|hint|more|collaps|toggle|accordion|slide|pane|tabs?\b|transcript", re.IGNORECASE
)
_SCRIPT_HANDLES = ("id", "role", "aria-labelledby", "data-", "x-", "v-")
_OPENERS = "button, input, label, summary, [onclick], [role=button], a[href^='#'], a[href^=javascript]"
_LONGEST_LABEL = 100
_NEAR_TEXTAREA = 500  # elements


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
    """Whether a button is part of a sentence, or is the heading of a section that it opens."""
    before, after = _beside(button, "prev"), _beside(button, "next")
    if any(other is not None and _WORD.search(other.text_content or "") for other in (before, after)):
        return True
    if before is None and after is None:
        return button.parent is not None and button.parent.tag in (*_HEADINGS, "dt", "th", "summary")
    label = button.text().strip()
    return after is not None and (label.endswith(("?", "？")) or "accordion" in names_of(button))


def is_notice(noscript: LexborNode) -> bool:
    """Whether it only asks for JavaScript. Others hold a picture, a listing or a whole post."""
    text = noscript.text().strip().lower()
    return len(text) < 2 * _LONGEST_LABEL and "javascript" in text and not noscript.css_first("img, pre")


def holds_own_text(textarea: LexborNode) -> bool:
    """Whether it offers text to copy. Some highlighters put a second copy of a listing in one."""
    text, above = letters(textarea.text()), list(lineage(textarea.parent))
    if not text or (any(node.tag == "form" for node in above) and "name" in textarea.attributes):
        return False
    near = islice(above[:2][-1].traverse(), _NEAR_TEXTAREA) if above else ()
    listings = islice((node for node in near if node.tag in ("pre", "td")), 5)
    return not any(letters(listing.text()) == text for listing in listings)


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
    above = link.parent.tag if link.parent is not None else None
    before, after = ((other and other.text_content) or "" for other in (link.prev, link.next))
    if _SIGN.fullmatch(text):
        return None if before.strip() and after.strip() and above not in _HEADINGS else Trait.UNSEEN
    if not _FOOTNOTE_MARK.fullmatch(text):
        return None
    if above == "sup" or link.css_first("sup") is not None:
        return Trait.FOOTNOTE_MARK
    last = link.prev.text()[-1:].strip() if link.prev is not None else ""
    is_run_in = text.isdigit() and last not in ("", "(", "[", "#", "§")
    return Trait.FOOTNOTE_MARK if is_run_in and _TO_FOOTNOTE.search(href) else None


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
        near = islice(following, 2)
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
    if attributes.get("hidden") == "until-found" or node.tag in ("dd", "li", "tr"):
        return False
    names = attributes.get("class") or ""
    if _OPENABLE.search(names) or any(name.startswith(_SCRIPT_HANDLES) for name in attributes):
        return False
    if node.css_first("img, math, pre") or is_emoji(node.text().strip()):
        return False
    if not WARES.isdisjoint(WORD.findall(node.text().casefold())):  # kept, so that a hacked post is flagged
        return False
    sides = (_beside(node, side) or (node.parent and _beside(node.parent, side)) for side in ("prev", "next"))
    before, after = (other if other and other.is_element_node else None for other in sides)
    if names and any(other and _are_alike(node, other) for other in (before, after)):
        return False
    return node.tag == "textarea" or not (
        _is_label(before, f"{_OPENERS}, h2, h3, h4, h5, h6") or _is_label(after, _OPENERS)
    )


def _are_alike(node: LexborNode, other: LexborNode) -> bool:
    """As the slides or tabs of one series are."""
    return node.tag == other.tag and names_of(node).split()[:1] == names_of(other).split()[:1]


def _is_label(node: LexborNode | None, selector: str) -> bool:
    return bool(node and len(node.text(strip=True)) < _LONGEST_LABEL and node.css_first(selector))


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
