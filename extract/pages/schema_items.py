"""The schema.org items in which a page describes itself and its site, as extruct reads them."""

from collections.abc import Iterator
from typing import Any

from ..html.document import Document
from ..metadata.markup import is_article, objects, strings
from ..metadata.structured_data import has_readable_microdata

Item = dict[str, Any]

JSON_LD = 'script[type="application/ld+json"]'
_MOST_SCRIPTS = 50
_OTHER_WORKS = frozenset(["Question", "Recipe", "Report", "HowTo", "Dataset"])
_SITES = frozenset(["WebSite", "Organization", "NewsMediaOrganization", "Corporation"])


def schema_items(document: Document) -> list[Item]:
    """From JSON-LD and microdata. Nested items, such as comments, stay in the items that hold them."""
    tree = document.tree
    # Each script is given alone, so that a broken one does not cost the others.
    scripts = ((node.html or "").encode() for node in tree.css(JSON_LD)[:_MOST_SCRIPTS])
    outer = [item for script in scripts for item in _extracted(script, "json-ld")]
    if has_readable_microdata(tree):
        outer += map(_as_json_ld, _extracted(document.source, "microdata"))
    items = [each for item in outer for each in (item, *objects(item.get("@graph")))]
    return [each for item in items for each in (item, *objects(item.get("mainEntity")))]


def _extracted(html: bytes, syntax: str) -> list[Item]:
    import extruct

    return objects(extruct.extract(html, syntaxes=[syntax], errors="ignore").get(syntax))


def _as_json_ld(item: Item) -> Item:
    """extruct's own `uniform` raises an error on a page whose microdata it could not read."""
    properties = item.get("properties", {})
    main = [
        {"@type": each.get("type"), **each.get("properties", {})}
        for each in objects(properties.get("mainEntity"))
    ]
    return {**properties, "@type": item.get("type"), "mainEntity": main}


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
