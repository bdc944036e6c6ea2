"""A post's HTML as plain text and as links, each link with its anchor text and sentence."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from ....core.models.social import Link
from ....core.text import one_line
from ....core.urls import hostname, web_url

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
    href: str
    start: int
    end: int


def html_links(html: str, home: Home) -> Iterator[Link]:
    text, anchors = _flatten(html)
    starts = _sentence_starts(text, anchors)
    previous_end = 0
    for anchor in anchors:
        label = one_line(text[anchor.start : anchor.end])
        if link := home.link(anchor.href, label, _sentence(text, starts, anchor, previous_end)):
            yield link
        previous_end = anchor.end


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
