"""Reading RSS, RDF, Atom and JSON Feed into one shape."""

import html
import io
import re
import sys
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple

import orjson
from frostwork.encoding import autodetect_encoding, declared_encoding

from ....core.markup_limits import excess
from ....core.models.blogs import Feed, FeedEntry
from ....core.text import decode_body, one_line
from ....core.urls import web_url
from ....extract.metadata.authors import distinct, joined
from ....extract.metadata.dates import parse_date

_SNIFFED_BYTES = 8192
_ROOT = re.compile(rb"<!--.*?(?:-->|\Z)|<([A-Za-z][\w:.-]*)", re.DOTALL)
_JSON_FEED = re.compile(rb'"version"\s*:\s*"https?:\\?/\\?/jsonfeed\.org')
_DECLARATION = re.compile(rb"<\?xml\s[^<>]*>")
_OF_A_PAGE = re.compile(rb"<(html|!doctype html|body|pre|textarea)", re.IGNORECASE)
# feedparser lets these overwrite the entry's own title, text, author and tags.
_MEDIA_TEXT = re.compile(
    rb"<(media:(?:description|title|text|credit|keywords|category))\b[^<>]*(?<!/)>(?:(?!<media:).)*?</\1>",
    re.DOTALL,
)
_ITUNES_AUTHOR = re.compile(rb"<itunes:author>[^<>]*(?:<!\[CDATA\[[^<>]*>\s*)?</itunes:author>")
_WIDE_REFERENCES = re.compile(rb"(?:&#(?:\d{5,20}|[xX][\da-fA-F]{4,20});)+")
_MARKUP = re.compile(r"</?(?:a|b|i|em|strong|code|span|sub|sup|small|br|p|div|img|del)\b[^<>]*>")
# feedparser takes the end of a long top-level domain for the start of the name.
_MAIL_THEN_NAME = re.compile(
    rb"(<(?:author|dc:creator)>\s*+(?:<!\[CDATA\[)?)[^\s@<>]++@[^\s(<>]++\s*+\(([^<>\]]+)\)"
)
_BLOGGER_KIND = "http://schemas.google.com/g/2005#kind"


class _Context(NamedTuple):
    """What a feed says of all its entries."""

    base: str
    author: str | None
    language: str | None
    has_dc_dates: bool


def is_feed(body: bytes) -> bool:
    head = decode_body(body[:_SNIFFED_BYTES], "text/xml; charset=utf-8").encode()  # a byte order mark wins
    if head.lstrip().startswith(b"{"):
        return bool(_JSON_FEED.search(head) or _JSON_FEED.search(body[-_SNIFFED_BYTES:]))
    # A PHP warning may come before the declaration, but a web page that quotes a feed is no feed.
    declaration = _DECLARATION.search(head)
    if declaration and _OF_A_PAGE.search(head, 0, declaration.start()):
        return False
    tags = _ROOT.finditer(head, declaration.end() if declaration else 0)
    root = next((tag[1] for tag in tags if tag[1]), b"").rpartition(b":")[2]
    if root == b"RDF":
        return b"purl.org/rss/" in head or b"netscape.com/rdf" in head
    return root in (b"rss", b"feed")


def parse_feed(url: str, body: bytes, content_type: str = "") -> Feed | None:
    """The feed in `body`, or None if it is no feed, whatever its content type says."""
    if not is_feed(body):
        return None
    # Without a label, w3lib obeys a <meta charset> in an entry and misses a declaration after a blank line.
    declaration = _DECLARATION.search(body, 0, _SNIFFED_BYTES)
    label = (declaration and declared_encoding(declaration[0])) or autodetect_encoding(body)
    source = decode_body(body, f"{content_type}; charset={label}").encode().strip()
    if past := excess(source, is_html=False):
        return Feed(url=url, entries=(), warnings=(f"The feed was not read: {past[1]}.",))
    feed = _from_json(url, source) if source.startswith(b"{") else _from_xml(url, source)
    return feed and replace(feed, warnings=(*feed.warnings, *_shared_guids(feed.entries)))


def _from_xml(url: str, source: bytes) -> Feed:
    import feedparser

    if declaration := _DECLARATION.search(source, 0, _SNIFFED_BYTES):
        source = source[declaration.end() :]
    source = _WIDE_REFERENCES.sub(_mended, _MEDIA_TEXT.sub(b"", source))
    source = _MAIL_THEN_NAME.sub(rb"\1\2", source)
    if b"<dc:creator" in source:  # then iTunes' author is the show or its network
        source = _ITUNES_AUTHOR.sub(b"", source)
    # feedparser would take bytes for a path. Its HTML cleaning is slow, and extraction does that anyway.
    parsed: Any = feedparser.parse(io.BytesIO(source), sanitize_html=False, resolve_relative_uris=False)
    about = parsed.feed
    links = {link.get("rel"): link.get("href") for link in about.get("links", ())}
    total = next((str(value) for key, value in about.items() if key.endswith("_totalresults")), "")
    author = _xml_author(about) if parsed.get("version", "").startswith("atom") else None
    # feedparser calls dc:date `updated`, though feeds use it for publication.
    context = _Context(url, author, about.get("language"), has_dc_dates=b"<dc:date" in source)
    return Feed(
        url=url,
        entries=tuple(_xml_entry(item, context) for item in parsed.entries),
        title=_title(about),
        home=_url(about.get("link"), url),
        generator=about.get("generator") or None,
        older=_url(links.get("next") or links.get("prev-archive"), url),
        total=int(total) if total.isdecimal() else None,
        warnings=("The feed is not well-formed XML; it was read leniently.",) if parsed.bozo else (),
    )


def _mended(references: re.Match[bytes]) -> bytes:
    """Join the surrogate halves that some programs write for an emoji, on which feedparser raises."""
    numbers = references[0].lower().replace(b"&#", b"").split(b";")[:-1]
    codes = [int(number[1:], 16) if number.startswith(b"x") else int(number) for number in numbers]
    halves = "".join(chr(code) if code <= sys.maxunicode else "\ufffd" for code in codes)
    text = halves.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return b"".join(b"&#%d;" % ord(character) for character in text)


def _xml_entry(item: Any, context: _Context) -> FeedEntry:
    def links(rel: str) -> list[Any]:
        return [link for link in item.get("links", ()) if link.get("rel") == rel]

    base = context.base
    pages = [link.get("href") for link in links("alternate")]
    # feedparser offers any guid as the link, even "1".
    guid_link = item.get("link") if str(item.get("link")).startswith(("http", "/")) else None
    url = _url(item.get("feedburner_origlink") or next(filter(None, pages), guid_link), base)
    updated = dict.get(item, "updated")
    published = item.get("published") or item.get("created")
    raw_date = published or updated
    replies = [link.get("href") for link in links("replies") if "html" not in link.get("type", "")]
    return FeedEntry(
        url=url,
        guid=item.get("id") or None,
        title=_title(item),
        html=_xml_content(item),
        published=parse_date(raw_date or "", None, context.language),
        published_raw=raw_date or None,
        updated=parse_date(updated or "", None, context.language),
        is_date_of_edit=bool(updated) and not published and not context.has_dc_dates,
        author=_xml_author(item) or context.author,
        tags=_distinct(tag.get("term") for tag in item.get("tags", ()) if tag.get("scheme") != _BLOGGER_KIND),
        enclosures=_distinct(_url(link.get("href"), url or base) for link in links("enclosure")),
        comments_feed=_url(item.get("wfw_commentrss") or next(iter(replies), None), base),
    )


def _xml_content(item: Any) -> str | None:
    parts = [*item.get("content", ()), item.get("summary_detail") or {}]
    part = max(parts, key=lambda part: len(part.get("value") or ""))
    value = part.get("value") or ""
    is_plain = part.get("type") == "text/plain" and not _MARKUP.search(value)
    return (_text_as_html(value) if is_plain else value) or None


def _title(item: Any) -> str | None:
    title = item.get("title") or ""
    if "html" in item.get("title_detail", {}).get("type", ""):
        title = _MARKUP.sub("", title)
    return _line(title)


def _xml_author(item: Any) -> str | None:
    people = [(one.get("name") or "", one.get("email") or "") for one in item.get("authors", ())]
    names = [_line(name) or "" for name, mail in people if not mail or mail + name != item.get("author")]
    # An address beside a name is nearly always the same person's.
    return joined(distinct(name for name in names if " " in name or "@" not in name[1:])) or _line(
        item.get("author") or ""
    )


def _from_json(url: str, source: bytes) -> Feed | None:
    try:
        data = orjson.loads(source)
    except orjson.JSONDecodeError:
        return None
    return Feed(
        url=url,
        entries=tuple(_json_entry(item, url, _json_author(data)) for item in _several(data, "items", dict)),
        title=_text(data, "title"),
        home=_url(_text(data, "home_page_url"), url),
        older=_url(_text(data, "next_url"), url),
    )


def _json_entry(item: dict[str, Any], base: str, feed_author: str | None) -> FeedEntry:
    guid = None if item.get("id") is None else str(item["id"])
    url = _url(_text(item, "url"), base) or web_url(guid or "")
    plain = _text(item, "content_text") or _text(item, "summary")
    raw_date = _text(item, "date_published") or _text(item, "date_modified")
    return FeedEntry(
        url=url,
        guid=guid,
        title=_line(_text(item, "title") or ""),
        html=_text(item, "content_html") or (plain and _text_as_html(plain)),
        published=parse_date(raw_date or ""),
        published_raw=raw_date,
        updated=parse_date(_text(item, "date_modified") or ""),
        is_date_of_edit=bool(raw_date) and not _text(item, "date_published"),
        author=_json_author(item) or feed_author,
        tags=_distinct(_several(item, "tags", str)),
        enclosures=_distinct(_url(_text(f, "url"), url or base) for f in _several(item, "attachments", dict)),
    )


def _json_author(item: dict[str, Any]) -> str | None:
    people = _several(item, "authors", dict) or _several(item, "author", dict)
    return joined(distinct(_text(person, "name") or "" for person in people)) or None


def _text(item: dict[str, Any], key: str) -> str | None:
    value = item.get(key)
    return value.strip() or None if isinstance(value, str) else None


def _several(item: dict[str, Any], key: str, kind: type) -> list[Any]:
    values = item.get(key)
    return [value for value in (values if isinstance(values, list) else [values]) if isinstance(value, kind)]


def _text_as_html(text: str) -> str:
    return html.escape(html.unescape(text), quote=False).replace("\n\n", "<p>")


def _line(text: str) -> str | None:
    return one_line(html.unescape(text)) or None


def _url(text: str | None, base: str) -> str | None:
    return web_url(text, base) if text and text.strip() else None


def _distinct(values: Iterable[str | None]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(value.strip() for value in values if value and value.strip()))


def _shared_guids(entries: Iterable[FeedEntry]) -> list[str]:
    counts = Counter(entry.guid for entry in entries if entry.guid)
    return [f"{n} entries share the id {guid!r}; all were kept." for guid, n in counts.items() if n > 1]
