"""The schema.org items in which a page describes itself and its site, as extruct reads them."""

from collections.abc import Iterator
from typing import Any

from ..html.document import Document
from ..metadata.markup import is_article, objects, strings

Item = dict[str, Any]

JSON_LD = 'script[type="application/ld+json"]'
_MARKS = {"json-ld": JSON_LD, "microdata": "[itemscope]"}
_OTHER_WORKS = frozenset(["Question", "Recipe", "Report", "HowTo", "Dataset"])
_SITES = frozenset(["WebSite", "Organization", "NewsMediaOrganization", "Corporation"])


def schema_items(document: Document) -> list[Item]:
    """From JSON-LD and microdata. Nested items, such as comments, stay in the items that hold them."""
    if not (syntaxes := [name for name, mark in _MARKS.items() if document.tree.css_first(mark)]):
        return []
    import extruct

    found = extruct.extract(document.source, syntaxes=syntaxes, errors="ignore", uniform=True)
    outer = [item for syntax in syntaxes for item in objects(found.get(syntax))]
    items = [each for item in outer for each in (item, *objects(item.get("@graph")))]
    return [each for item in items for each in (item, *objects(item.get("mainEntity")))]


def own_values(items: list[Item], name: str) -> Iterator[str]:
    """A property of the work that the page holds, and then of the page. The page's own comes first."""
    works = [item for item in items if is_article(item.get("@type")) or _types(item) & _OTHER_WORKS]
    pages = [item for item in items if any(kind.endswith("Page") for kind in _types(item))]
    # Many works, each with a headline of its own, are the teasers of a listing.
    is_listing = len({text for work in works for text in strings(work.get("headline"))[:1]}) > 2
    for item in pages if is_listing else works + pages:
        yield from strings(item.get(name))


def site_names(items: list[Item]) -> list[str]:
    sites = [item for item in items if _types(item) & _SITES]
    sites += (publisher for item in items for publisher in objects(item.get("publisher")))
    return [name for site in sites for name in strings(site.get("name"))]


def _types(item: Item) -> set[str]:
    return {kind.rpartition("/")[2] for kind in strings(item.get("@type"))}
