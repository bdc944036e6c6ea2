"""What a page needs in order to replay."""

import re
from collections.abc import Iterator

from ..html.document import Document
from ..html.links import resolve_all
from .styles import css_urls

_NEEDED_RELS = {"stylesheet", "icon", "apple-touch-icon", "preload", "modulepreload"}
_EMBEDDING = (
    "img, source, video, audio, track, embed, object, script[src], input[type=image], link[href], style, "
    '[style*="url("], [background], [data-bg], [data-background], [data-background-image]'
)
_URL_ATTRIBUTES = {
    *("src", "poster", "data", "background", "data-bg", "data-background", "data-background-image"),
    *("data-src", "data-lazy-src", "data-original", "data-lazy", "data-actualsrc", "data-echo"),
}
_SRCSET_CANDIDATE = re.compile(r"([^\s,](?:\S*[^\s,])?)(?:,+|[^,]*)")


def requisites(document: Document) -> list[str]:
    return resolve_all(_embedded(document), document.base, document.encoding)


def _embedded(document: Document) -> Iterator[str]:
    for node in document.tree.css(_EMBEDDING):
        attributes = node.attributes
        if node.tag == "style":
            yield from css_urls(node.text())
        elif node.tag == "link" and _NEEDED_RELS.intersection((attributes.get("rel") or "").lower().split()):
            yield attributes["href"] or ""
        for name, value in attributes.items():
            if not value:
                continue
            if name in _URL_ATTRIBUTES:
                yield value
            elif name.endswith("srcset"):
                yield from _SRCSET_CANDIDATE.findall(value)
            elif name == "style":
                yield from css_urls(value)
