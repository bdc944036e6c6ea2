"""What a page says about itself in microformats, microdata, JSON-LD, OpenGraph and plain HTML.

This is the fast reader. It looks up a few fields in the parsed tree, so it can run on every page.
structured_data.py uses extruct to read everything.
"""

import html
import re
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from itertools import filterfalse, islice
from typing import Any

import orjson
from selectolax.lexbor import LexborNode

from ...core.text import one_line
from ..html.class_names import lineage, names_comments, names_of
from ..html.document import Document
from ..rules.apply import visible_text
from ..rules.model import MARKUP_KINDS
from ..words import letters
from .authors import joint_authors
from .datelines import lines_beside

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
    "author": "a[rel~=author], [class*=author][class*=name], .post-author, .author, .username",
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
_LABEL = re.compile(r"^\w+ ?(?:: |：)")
_MOST_VALUES = {"title": 2, "published": 2, "tags": 50}
_REVISED = re.compile(r"updat|modif|edited|lastmod", re.IGNORECASE)
# Text that a page must have if it has this kind of markup. To search for it is cheaper than a selector.
_SIGNS = {
    "microformats": (b"hentry", b"h-entry"),
    "microdata": (b"itemtype",),
    "json-ld": (b"application/ld+json",),
}
_OTHERS_WORDS = ("/Comment", "/UserComments", "/Answer")  # microdata items within a post
# Old themes hide JSON-LD from XML parsers in a comment or a CDATA section.
_WRAPPERS = ("/*", "//", "<!--", "<![CDATA[")


class Markup:
    def __init__(self, document: Document, body: LexborNode | None, absent: Collection[str] = ()) -> None:
        """`body` tells the post's markup from that of comments and teasers. `absent` kinds are not read."""
        self.document, self.tree, self._body, self._absent = document, document.tree, body, absent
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

    @cached_property
    def page_title(self) -> str:
        node = self.tree.css_first("title")
        return one_line(node.text()) if node else ""

    @cached_property
    def json_ld(self) -> list[dict[str, Any]]:
        items: list[dict[str, Any]] = []
        for script in self.tree.css('script[type="application/ld+json"]'):
            try:
                data = orjson.loads(_unwrapped(one_line(script.text())))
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
        if kind in _SIGNS and not any(sign in self.document.source for sign in _SIGNS[kind]):
            return {}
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
        elif field == "author":
            yield from self._byline(self._surroundings) or self._lone_byline()
        elif field == "tags":
            yield from self._read(self._surroundings, {field: _CONVENTIONS[field]}).get(field, ())
        else:
            nodes = islice(self._own(self._surroundings, _CONVENTIONS[field]), _MOST_VALUES[field])
            yield from (_values(node, field)[0] for node in sorted(nodes, key=_is_revised))
            yield from (node.text() for node in self.tree.css(".date-header")[:1])
            for heading in self._headings(site_names):
                for around in list(lineage(heading))[1:3]:
                    yield one_line(around.text(separator=" ")).replace(visible_text(heading), "")[:120]
            yield from (line for line in self.datelines(site_names) if len(line) < 50)

    def dated_elements(self) -> Iterator[LexborNode]:
        """The first elements in the post that themes use for a date."""
        selector = f"{_CONVENTIONS['published']}, .published, .date-header"
        yield from filterfalse(_is_revised, islice(self._own(self._surroundings, selector), 3))

    def opening(self) -> str:
        """The body's first words."""
        return one_line(self._body.text(separator=" ")[:400])[:120] if self._body else ""

    def datelines(self, site_names: Sequence[str]) -> Iterator[str]:
        """Short lines beside the heading and the body, which may show the date."""
        for anchor in filter(None, (*self._headings(site_names), self._body)):
            yield from (
                line for line in lines_beside(anchor, self._around_body) if not _REVISED.search(line[:20])
            )

    def _byline(self, scope: LexborNode | None) -> list[str]:
        nodes = self._own(scope, _CONVENTIONS["author"])
        # The inner element has the name alone.
        names = (n for n in nodes if len({m.mem_id for m in n.css(_CONVENTIONS["author"])} - {n.mem_id}) == 0)
        return joint_authors((node, _values(node, "author")[0]) for node in names)

    def _lone_byline(self) -> list[str]:
        """Some themes put the byline outside the post's element. It counts if the page has no other."""
        names = set(map(visible_text, self._own(self.tree.body, "[class*=post-author][class*=name]")))
        return list(names) if len(names) == 1 else []

    def _headings(self, site_names: Sequence[str]) -> list[LexborNode]:
        """The heading that <title> repeats, or else the first in the post."""
        page_title, stated = letters(self.page_title), letters(self.meta.get("og:title", [""])[0])
        repeated = []
        for node in self.tree.css(_HEADINGS)[:12]:
            text = visible_text(node)
            if text and text not in site_names and _is_an_end(letters(text), page_title):
                if not stated or letters(text) in stated:
                    return [node]
                repeated.append(node)  # perhaps the site's name
        scope = self._enclosing("article, .post")
        node = scope and scope.css_first("h1, .post-title, .entry-title")
        return repeated[:1] or ([node] if node else [])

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
            if field == "author":
                named = ((node, _values(node, field)[0]) for node in self._own(scope, selector))
                found[field] = joint_authors(named, are_marked=True)
            else:
                nodes = islice(self._own(scope, selector), _MOST_VALUES[field])
                found[field] = [value for node in nodes for value in _values(node, field)]
        return found

    def _own(self, scope: LexborNode | None, selector: str) -> Iterator[LexborNode]:
        return (node for node in scope.css(selector) if self._is_of_post(node, scope)) if scope else iter(())

    def _is_of_post(self, node: LexborNode, scope: LexborNode) -> bool:
        """Whether the element belongs to the post, and not to a comment, a sidebar or a teaser."""
        for ancestor in lineage(node):
            key = ancestor.mem_id
            if key in self._around_body or key == scope.mem_id:
                return True
            if ancestor.tag in ("aside", "nav") or names_comments(names := names_of(ancestor)):
                return False
            if "h-cite" in names:  # the post that this one answers
                return False
            if (ancestor.attributes.get("itemtype") or "").rstrip("/").endswith(_OTHERS_WORDS):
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
    credited = _listed(item.get("author") or item.get("creator"))
    people = [one for one in credited if not _is_organization(one, by_id)] or credited
    return {
        "title": strings(item.get("headline") or item.get("name")),
        "author": [name for one in people for name in _name_of(one, by_id)],
        "published": strings(item.get("datePublished") or item.get("dateCreated")),
        "tags": [tag for text in strings(item.get("keywords")) for tag in _LABEL.sub("", text).split(",")],
    }


def _is_organization(author: Any, by_id: dict[str, dict[str, Any]]) -> bool:
    items = (by_id.get(str(item.get("@id")), item) for item in objects(author))
    return any(kind.endswith("Organization") for item in items for kind in strings(item.get("@type")))


def _name_of(person: Any, by_id: dict[str, dict[str, Any]]) -> list[str]:
    """A person is a name, an item, or the id of an item."""
    if not isinstance(person, dict):
        known = by_id.get(str(person))
        return strings(known["name"] if known else person)[:1]
    person = by_id.get(str(person.get("@id")), person)
    parts = [*strings(person.get("givenName")), *strings(person.get("familyName"))]
    return strings(person.get("name"))[:1] or [" ".join(parts)]


def _unwrapped(script: str) -> str:
    if not script.startswith(_WRAPPERS):
        return script.removesuffix(";")
    inner = script.replace("<![CDATA[", "", 1).lstrip("/*<!- ")
    return "".join(inner.rsplit("]]>", 1)).rstrip("/*->; ")


def _is_revised(node: LexborNode) -> bool:
    names = names_of(node)
    return bool(_REVISED.search(f"{names} {node.text()[:20]}")) and "publish" not in names


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _is_an_end(part: str, whole: str) -> bool:
    return whole.startswith(part) or whole.endswith(part)


def objects(value: Any) -> list[dict[str, Any]]:
    """The JSON objects of a value that may be one or a list."""
    return [item for item in _listed(value) if isinstance(item, dict)]


def strings(value: Any) -> list[str]:
    return [html.unescape(s) for s in _listed(value) if isinstance(s, str)]


def _values(node: LexborNode, field: str) -> list[str]:
    attributes = node.attributes
    if field == "published":
        stated = attributes.get("datetime") or attributes.get("content") or attributes.get("value")
        return [stated or f"{attributes.get('title') or ''} | {one_line(node.text(separator=' '))[:200]}"]
    text = attributes.get("content") or visible_text(node)
    return tags_in(node, text) if field == "tags" else [text]
