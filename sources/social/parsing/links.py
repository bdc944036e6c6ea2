"""A post's HTML as plain text and as links, each link with its anchor text and sentence."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser, LexborNode

from ....core.models.social import Link
from ....core.text import one_line
from ....core.urls import hostname, web_url
from ...prose import url_end, urls_in

_CONTEXT_REACH = 250  # characters on each side of a link
_LINE_BREAKING = {"blockquote", "br", "div", "hr", "li", "p", "pre", "tr", *(f"h{n}" for n in range(1, 7))}
_SENTENCE_END = re.compile(
    r"""\n\s*
    | [。！？]
    | [.!?] (?<!\b[A-Z]\.) (?<!\b(?:Dr|Mr|Ms|St|vs|Lt|Jr)\.) (?<!\b(?:Mrs|Gov|Sen|Rep|Gen|e\.g|i\.e)\.)
      ["'”’)\]]? [ ]+ (?![ a-z])""",
    re.VERBOSE,
)
_SPELLED_URL = re.compile(r"(?:https?://|www\.)\S+", re.IGNORECASE)
_SCHEME = re.compile(r"^https?://", re.IGNORECASE)
_UNSPACED_BEFORE = re.compile(r"(?<=[^\x00-\x7f\s])")
_WORD = re.compile(r"[^\W\d_]{2}")
_ABSOLUTE = re.compile(r"https?://[^/\\]", re.IGNORECASE)
_ESCAPED_AMPERSAND = re.compile(r"&(?:amp;)+")  # people paste URLs that were already escaped
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f]")
_LINE_BREAK = re.compile(r"<(?:p|br|pre|li|blockquote)\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Home:
    """A platform's own site. Links to its `hosts` are not seeds."""

    base: str  # what relative links resolve against
    hosts: re.Pattern[str]

    def link(self, href: str, anchor: str = "", context: str = "") -> Link | None:
        """None unless `href` leads to a web page. An absolute URL keeps its spelling."""
        href = _ESCAPED_AMPERSAND.sub("&", href.strip())
        if not href or href.startswith("#") or not (url := web_url(href, self.base)):
            return None
        as_shared = _ABSOLUTE.match(href) and not _UNPRINTABLE.search(href)
        spelling = href.replace(" ", "%20") if as_shared else url
        return Link(spelling, anchor, context, on_platform=bool(self.hosts.fullmatch(hostname(url))))


class _Anchor(NamedTuple):
    href: str  # empty for code, in which a URL is no link
    start: int
    end: int


def html_links(html: str, home: Home) -> Iterator[Link]:
    text, anchors = _flatten(html)
    anchors = list(_as_written(text, anchors))
    starts = _sentence_starts(text, anchors)
    previous_end = 0
    for anchor in anchors:
        label = one_line(text[anchor.start : anchor.end])
        if link := home.link(anchor.href, label, _sentence(text, starts, anchor, previous_end)):
            yield link
        previous_end = anchor.end


def _as_written(text: str, anchors: list[_Anchor]) -> Iterator[_Anchor]:
    """The links that the writer meant. Platforms find bare URLs by the spaces around them."""
    if text.isascii() and all(anchor.href.isascii() for anchor in anchors):
        yield from (anchor for anchor in anchors if anchor.href)
        return
    at = 0
    for anchor in [*sorted(anchors, key=lambda anchor: anchor.start), _Anchor("", len(text), len(text))]:
        for start, end in urls_in(text, at, anchor.start):
            if _UNSPACED_BEFORE.match(text, start) and not text.startswith(("...", "…"), end):
                yield _linked(text, start, end)
        yield from _as_meant(text, anchor) if anchor.href else ()
        at = max(at, anchor.end)


def _as_meant(text: str, anchor: _Anchor) -> list[_Anchor]:
    """The URLs in a link that its platform ran on to the next space."""
    label, href = text[anchor.start : anchor.end], anchor.href
    if label.isascii() and href.isascii():
        return [anchor]
    shown, target = (unquote(_SCHEME.sub("", each)) for each in (label, href))
    if label.endswith(("...", "…")) and shown != target and target.startswith(shown.rstrip(".…")[:12]):
        # The label is cut short, so only the link itself has the rest of the sentence.
        source = text[anchor.start - 1 : anchor.start] + href
        start = len(source) - len(href)
        urls = [_linked(source, *span).href for span in urls_in(source, start, len(source))]
        is_whole = url_end(source, start, len(source)) == len(source) and len(urls) < 2
        return [anchor] if is_whole else [anchor._replace(href=url) for url in urls]
    if shown != target or not _SPELLED_URL.match(label):
        return [anchor]
    spans = list(urls_in(text, anchor.start, anchor.end))
    is_whole = url_end(text, anchor.start, anchor.end) == anchor.end and len(spans) < 2
    return [anchor] if is_whole else [_linked(text, *span) for span in spans]


def _linked(text: str, start: int, end: int) -> _Anchor:
    url = text[start:end]
    return _Anchor(url if _SCHEME.match(url) else f"http://{url}", start, end)


def markdown_links(markdown: str, home: Home) -> Iterator[Link]:
    if may_hold_link(markdown):
        from .markdown import to_html  # markdown-it is slow to import

        yield from html_links(to_html(markdown), home)


def may_hold_link(markdown: str) -> bool:
    """A check that costs far less than parsing, and rules out most comments."""
    if "://" in markdown or "www." in markdown.lower():
        return True
    return "/" in markdown and ("]" in markdown or "r/" in markdown or "u/" in markdown)


def distinct(links: Iterable[Link]) -> tuple[Link, ...]:
    """The first mention of each spelling."""
    first: dict[str, Link] = {}
    for link in links:
        first.setdefault(link.url, link)
    return tuple(first.values())


def _flatten(html: str) -> tuple[str, list[_Anchor]]:
    """The visible text, a line to a block, and where its anchors lie."""
    parts: list[str] = []
    anchors: list[_Anchor] = []
    length = 0
    body = LexborHTMLParser(html).body
    waiting: list[LexborNode | str | _Anchor] = [body] if body else []
    while waiting:
        item = waiting.pop()
        if isinstance(item, _Anchor):
            anchors.append(item._replace(end=length))
        elif isinstance(item, str):
            parts.append(item)
            length += len(item)
        else:
            waiting += reversed(_contents(item, length))
    return "".join(parts), anchors


def _contents(node: LexborNode, position: int) -> list[LexborNode | str | _Anchor]:
    tag = node.tag
    if tag == "-text":
        return [node.text_content or ""]
    if tag in ("script", "style"):
        return []
    children = node.iter(include_text=tag != "tr")  # a row reads as one line
    if tag == "a" and (href := node.attributes.get("href")):
        return [*children, _Anchor(href, position, position)]
    if tag == "code":
        return [*children, _Anchor("", position, position)]
    edge = "\n" if tag in _LINE_BREAKING else " " if tag in ("td", "th") else ""
    return [edge, *children, edge]


def _sentence_starts(text: str, anchors: list[_Anchor]) -> list[int]:
    """Where each sentence starts, and then the text's length. No sentence starts inside an anchor."""
    anchor_starts = [anchor.start for anchor in anchors]
    starts = [0]
    for found in _SENTENCE_END.finditer(text):
        before = bisect_left(anchor_starts, found.end())
        if before == 0 or anchors[before - 1].end <= found.end():
            starts.append(found.end())
    return [*starts, len(text)]


def _sentence(text: str, starts: list[int], anchor: _Anchor, previous_end: int) -> str:
    index = bisect_right(starts, anchor.start, hi=len(starts) - 1) - 1
    earliest = anchor.start - _CONTEXT_REACH
    start, end = max(starts[index], earliest), min(starts[index + 1], anchor.end + _CONTEXT_REACH)
    # A URL that stands alone is described by the sentence before it, unless that has its own link.
    stands_alone = not _WORD.search(_SPELLED_URL.sub("", text[start:end]))
    if stands_alone and index > 0 and starts[index - 1] >= previous_end:
        start = max(starts[index - 1], earliest)
    return one_line(text[start:end])


def with_card(links: list[Link], card: Link | None) -> list[Link]:
    """The links, with that of a preview card. The card's title is added to that link's context."""
    if card is None:
        return links
    if all(link.url != card.url for link in links):
        return [*links, card]
    return [titled(link, card.context) if link.url == card.url else link for link in links]


def titled(link: Link, title: str) -> Link:
    return link if title in link.context else replace(link, context=f"{title} {link.context}".strip())


def html_text(html: str) -> str | None:
    body = LexborHTMLParser(_LINE_BREAK.sub(r"\n\g<0>", html)).body
    return (body and body.text().strip()) or None
