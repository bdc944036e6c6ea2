"""What a page says about itself in microformats, microdata, JSON-LD, OpenGraph and plain HTML.

This is the fast reader. It looks up a few fields in the parsed tree, so it can run on every page.
structured_data.py uses extruct to read everything.
"""

import html
import re
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from typing import Any

import orjson
from selectolax.lexbor import LexborNode

from ...core.text import one_line
from ..html.class_names import lineage, names_comments, names_of
from ..html.document import Document
from ..rules.apply import visible_text
from ..rules.model import MARKUP_KINDS
from ..words import letters

MarkupValues = dict[str, dict[str, list[str]]]  # source -> field -> values, best first

ENTRIES = ".h-entry, .hentry"
_ITEMS = '[itemtype$="Posting"], [itemtype$="Article"]'
_MICROFORMATS = {
    "title": ".p-name:not(.e-content, .p-content, .p-summary, .h-card, .h-card *, .h-cite *), .entry-title",
    "author": ".p-author .p-name, .p-author:not(:has(.p-name)), .author .fn, .post-author .fn",
    "published": ".dt-published, .published, time.entry-date",
    "tags": ".p-category, a[rel~=tag]",
}
_MICRODATA = {
    "title": "[itemprop~=headline], h1[itemprop~=name], h2[itemprop~=name], h3[itemprop~=name]",
    "author": "[itemprop~=author] [itemprop~=name], [itemprop~=author]:not(:has([itemprop~=name]))",
    "published": "[itemprop~=datePublished]",
    "tags": "[itemprop~=keywords]",
}
_CONVENTIONS = {
    "author": "a[rel~=author], .author-name, .post-author, .author, .username",
    "published": "time, .post-date, .entry-date, .date, .post-meta, .submitted, .entry-footer",
    "tags": "a[rel~=tag], :is(.tags, .post-tags, .entry-tags) a",
}
_HEADINGS = "h1, h2, h3, .post-title, .entry-title"
_META = {
    "opengraph": {
        "title": ["og:title"],
        "author": ["article:author", "og:article:author"],
        "published": ["article:published_time", "og:published_time", "og:article:published_time"],
        "tags": ["article:tag"],
    },
    "meta": {
        "title": ["dc.title", "dcterms.title", "citation_title", "twitter:title"],
        "author": ["author", "dc.creator", "dcterms.creator", "citation_author", "parsely-author"],
        "published": ["dcterms.issued", "dcterms.date", "dc.date", "date", "citation_publication_date"],
    },
}
_DATE_NAMES = (
    *("article:published_time", "datepublished", "citation_publication_date", "dcterms.issued"),
    *("dc.date.issued", "parsely-pub-date", "pubdate", "publishdate", "dc.date", "date"),
)
_DATE_IN_JSON = re.compile(r'"datePublished"\s*:\s*"([^"]+)"')  # also where the JSON is nested or broken
_MARKED_TIMES = "time[itemprop=datePublished], time[pubdate], time.published, time.dt-published"
_LABEL = re.compile(r"^\w+ ?(?:: |：)")
_MOST_VALUES = {"title": 2, "author": 2, "published": 2, "tags": 50}


class Markup:
    def __init__(self, document: Document, body: LexborNode | None, absent: Collection[str] = ()) -> None:
        """`body` tells the post's markup from that of comments and teasers. `absent` kinds are not read."""
        self.tree, self._absent = document.tree, absent
        self.warnings: list[str] = []
        self._around_body = {node.mem_id for node in lineage(body)}

    @cached_property
    def meta(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for node in self.tree.css("meta[content]"):
            attributes = node.attributes
            if (name := attributes.get("property") or attributes.get("name")) and attributes["content"]:
                found.setdefault(name.lower(), []).append(attributes["content"])
        return found

    def first_meta(self, *names: str) -> str | None:
        values = (one_line(value) for name in names for value in self.meta.get(name, ()))
        return next(filter(None, values), None)

    def stated_dates(self) -> Iterator[str]:
        """For a page of any kind, where no rule tells which source to trust. The best come first."""
        yield from filter(None, map(self.first_meta, _DATE_NAMES))
        for node in self.tree.css("meta[itemprop=datePublished i][content]"):
            yield node.attrs["content"] or ""
        for script in self.tree.css('script[type="application/ld+json"]'):
            yield from _DATE_IN_JSON.findall(script.text())
        yield from (node.attributes.get("datetime") or "" for node in self.tree.css(_MARKED_TIMES))
        # Among several times, none can be taken for the page's own.
        if len(times := self.tree.css("article time[datetime]")) == 1:
            yield times[0].attributes["datetime"] or ""

    @cached_property
    def page_title(self) -> str:
        node = self.tree.css_first("title")
        return one_line(node.text()) if node else ""

    @cached_property
    def json_ld(self) -> list[dict[str, Any]]:
        items: list[dict[str, Any]] = []
        for script in self.tree.css('script[type="application/ld+json"]'):
            try:
                data = orjson.loads(one_line(script.text()).removeprefix("//<![CDATA[").removesuffix("//]]>"))
            except orjson.JSONDecodeError:
                self.warnings.append("A JSON-LD block is not valid JSON and was skipped.")
                continue
            for item in objects(data):
                items += [item, *objects(item.get("@graph"))]
        return items

    @cached_property
    def articles(self) -> list[dict[str, Any]]:
        return [item for item in self.json_ld if is_article(item.get("@type"))]

    @cached_property
    def claims(self) -> MarkupValues:
        claims = {kind: self._claims_in(kind) for kind in MARKUP_KINDS if kind not in self._absent}
        return claims | {"page-title": {"title": [self.page_title]}}

    def _claims_in(self, kind: str) -> dict[str, list[str]]:
        if kind == "microformats":
            return self._read(self._enclosing(ENTRIES), _MICROFORMATS)
        if kind == "microdata":
            return self._read(self._enclosing(_ITEMS), _MICRODATA)
        if kind == "json-ld":
            return schema_fields(self.articles[0], self.json_ld) if self.articles else {}
        meta, fields = self.meta, _META[kind].items()
        return {field: meta[name] for field, names in fields for name in names[::-1] if name in meta}

    @cached_property
    def _surroundings(self) -> LexborNode | None:
        return self._enclosing("article, .post, main") or self.tree.body

    def by_convention(self, field: str, site_names: Sequence[str]) -> Iterator[str]:
        """Guesses from the way that themes are usually written, for a field that no rule gives."""
        if field == "title":
            yield from map(visible_text, self._headings(site_names))
            return
        yield from self._read(self._surroundings, {field: _CONVENTIONS[field]}).get(field, ())
        if field == "published":
            yield from (node.text() for node in self.tree.css(".date-header")[:1])
            for heading in self._headings(site_names):
                for around in list(lineage(heading))[1:3]:
                    yield one_line(around.text(separator=" ")).replace(visible_text(heading), "")[:120]

    def _headings(self, site_names: Sequence[str]) -> list[LexborNode]:
        """The heading that <title> repeats, or else the first in the post."""
        page_title = letters(self.page_title)
        for node in self.tree.css(_HEADINGS)[:12]:
            text = visible_text(node)
            if text and text not in site_names and _is_an_end(letters(text), page_title):
                return [node]
        scope = self._enclosing("article, .post")
        node = scope and scope.css_first("h1, .post-title, .entry-title")
        return [node] if node else []

    def _enclosing(self, selector: str) -> LexborNode | None:
        """The match that holds the body, or else the page's only match."""
        nodes = self.tree.css(selector)
        for node in nodes:
            if node.mem_id in self._around_body:
                return node
        return nodes[0] if len(nodes) == 1 or (nodes and not self._around_body) else None

    def _read(self, scope: LexborNode | None, selectors: dict[str, str]) -> dict[str, list[str]]:
        if scope is None:
            return {}
        found: dict[str, list[str]] = {}
        for field, selector in selectors.items():
            values = found[field] = []
            for node in scope.css(selector):
                if len(values) >= _MOST_VALUES[field]:
                    break
                if self._is_of_post(node, scope):
                    values += _values(node, field)
        return found

    def _is_of_post(self, node: LexborNode, scope: LexborNode) -> bool:
        """Whether the element belongs to the post, and not to a comment, a sidebar or a teaser."""
        for ancestor in lineage(node):
            key = ancestor.mem_id
            if key in self._around_body or key == scope.mem_id:
                return True
            if ancestor.tag in ("aside", "nav") or names_comments(names_of(ancestor)):
                return False
            if ancestor.tag == "article" and self._around_body:
                return False
        return True


def is_article(types: Any) -> bool:
    return any(name.endswith(("Posting", "Article", "PodcastEpisode")) for name in strings(types))


def tags_in(node: LexborNode, text: str) -> list[str]:
    """schema.org's `keywords` is a list with commas, unless the element is the link to one tag."""
    is_list = node.tag != "a" and "keywords" in (node.attributes.get("itemprop") or "").split()
    return _LABEL.sub("", text).split(",") if is_list else [text]


def schema_fields(item: dict[str, Any], graph: list[dict[str, Any]]) -> dict[str, list[str]]:
    """The fields of a schema.org article, whose author may be a reference to another item of the graph."""
    by_id = {other["@id"]: other for other in graph if isinstance(other.get("@id"), str) and "name" in other}
    people = [by_id.get(str(person.get("@id")), person) for person in objects(item.get("author"))]
    names = [name for person in people for name in strings(person.get("name"))]
    return {
        "title": strings(item.get("headline") or item.get("name")),
        "author": [", ".join(names or strings(item.get("author")))],
        "published": strings(item.get("datePublished") or item.get("dateCreated")),
        "tags": [tag for text in strings(item.get("keywords")) for tag in _LABEL.sub("", text).split(",")],
    }


def _is_an_end(part: str, whole: str) -> bool:
    return whole.startswith(part) or whole.endswith(part)


def objects(value: Any) -> list[dict[str, Any]]:
    """The JSON objects of a value that may be one or a list."""
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, dict)]


def strings(value: Any) -> list[str]:
    return [html.unescape(s) for s in (value if isinstance(value, list) else [value]) if isinstance(s, str)]


def _values(node: LexborNode, field: str) -> list[str]:
    attributes = node.attributes
    if field == "published":
        stated = attributes.get("datetime") or attributes.get("content") or attributes.get("value")
        return [stated or f"{attributes.get('title') or ''} | {one_line(node.text(separator=' '))[:200]}"]
    text = attributes.get("content") or visible_text(node)
    return tags_in(node, text) if field == "tags" else [text]
