"""A decoded page, parsed on first use and shared by everything that reads it."""

from functools import cached_property
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser

from ...core.markup_limits import PastLimit, excess
from ...core.text import encoding_and_text
from ...core.urls import fetchable, navigable, web_url


class Document:
    def __init__(self, url: str, body: bytes, content_type: str = "", *, is_rendered: bool = False) -> None:
        self.url, self.is_rendered = url, is_rendered
        self.encoding, text = encoding_and_text(body, content_type)
        self.source = text.encode()  # always UTF-8
        if past := excess(self.source, is_html=True):  # imported captures skip the fetcher's checks
            raise PastLimit(past[1])

    @cached_property
    def tree(self) -> LexborHTMLParser:
        """Shared by every reader, so none may change it."""
        return LexborHTMLParser(self.source)

    def drop_tree(self) -> None:
        """Free the parsed tree, some 400 kB. The page is parsed again if it is needed."""
        vars(self).pop("tree", None)

    @property
    def is_parsed(self) -> bool:
        return "tree" in vars(self)

    @cached_property
    def base(self) -> str:
        """What relative URLs resolve against."""
        declared = (node.attributes for node in self.tree.tags("base"))
        href = next((attributes["href"] for attributes in declared if "href" in attributes), None)
        return (href and web_url(href, self.url, self.encoding)) or self.url

    def resolve(self, href: str) -> str | None:
        """The URL that a browser would ask for, where this page has `href`."""
        return fetchable(href, self.base, self.encoding)

    def link(self, href: str) -> str | None:
        """The page that a link leads to. A route is kept only where scripts have run, and may read it."""
        if not (self.is_rendered and (url := navigable(href, self.base, self.encoding))):
            return self.resolve(href)
        # With the fragment taken, a route names a place on the same page by a query, as in `#/a?id=intro`.
        page, _, query = url.rpartition("?")
        is_here = "#" in page and navigable(page) == self.url.partition("?")[0]
        is_anchor = is_here and unquote(query.partition("=")[2]) in self._ids
        return navigable(page) if is_anchor else url

    @cached_property
    def _ids(self) -> set[str | None]:
        return {node.id for node in self.tree.css(":is(h1, h2, h3, h4, h5, h6)[id]")}

    @cached_property
    def canonical(self) -> str | None:
        link = self.tree.css_first("link[rel=canonical][href]")
        return self.resolve(link.attributes["href"] or "") if link else None
