"""The sizes in which a page offers a picture, and which of them is the largest."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import islice
from typing import NamedTuple
from urllib.parse import unquote

from selectolax.lexbor import LexborNode

from ...core.urls import path_of, web_url
from ..requisites.linked_files import is_named_as_file
from ..requisites.styles import inline_url_groups

Attributes = Mapping[str, str | None]

PICTURE_TAGS = ("img", "amp-img", "amp-anim")
LAZY_BACKGROUNDS = ("data-bg", "data-background", "data-background-image", "data-bg-image")
_LAZY = frozenset(
    ["data-original", "data-lazy", "data-lazyload", "data-lazy-load", "data-echo", "data-image", "data-img"]
) | {"data-poster", "data-thumb", "data-thumbnail", *LAZY_BACKGROUNDS}
# What a lightbox opens, the largest first.
_FULL_SIZES = (
    *("data-orig-file", "data-full-url", "data-full-src", "data-full-image", "data-full", "data-fullsize"),
    *("data-highres", "data-hires", "data-zoom-src", "data-zoom-image", "data-large_image", "data-large-src"),
)
# A picture with no other attributes has one source, which saves looking for more.
_PLAIN = frozenset(
    [
        "src",
        "alt",
        "title",
        "width",
        "height",
        "class",
        "style",
        "id",
        "border",
        "align",
        "loading",
        "decoding",
    ]
)
_PREVIEW = re.compile(r"low|thumb|placeholder|blur|lqip|small|fallback|hover")
_CANDIDATE = re.compile(r"([^\s,](?:\S*[^\s,])?)(?:,+|([^,]*))")
_DESCRIPTOR = re.compile(r"\s*+(\d{1,6}(?:\.\d{1,6})?)([wx])")
NOT_IN_URL = re.compile(r"[{}<>]")  # as in JSON, or a template that a script fills in
_SIZE_IN_NAME = re.compile(
    r"[-_](\d{2,5})x\d{2,5}|=[swh]\d.*|[-_.](?:thumb|small|medium|large|scaled|full|orig).*|_[a-z]$"
)
_MAY_BE_PICTURE = re.compile(r"\.(?:jpe?g|png|gif|webp|avif|svg|bmp|tiff?)(?:[?#]|$)|=[swh]\d", re.IGNORECASE)
_LEAST_WIDTH = re.compile(r"min-width:\s?(\d{1,5})")
_MOST_IN_PICTURE = 40
_LONGEST_LINK = 2000
_TILED = re.compile(r"(?<![\w-])repeat(?![\w:])|(?<![\w-])(?:width|height):\s?[1-4]?\dpx")

cached_web_url = lru_cache(maxsize=256)(web_url)  # a picture's URL comes again in its link and its twin


class Size(NamedTuple):
    url: str
    descriptor: str = ""  # as in a srcset: "640w" or "2x"

    @property
    def rank(self) -> tuple[float, float]:
        """Widths and densities cannot be compared, so a known width comes first."""
        number = float(self.descriptor[:-1] or 1)
        return (number, 0) if self.descriptor.endswith("w") else (0, number)


class Picture(NamedTuple):
    url: str  # of its largest size
    srcset: tuple[Size, ...] = ()
    may_be_placeholder: bool = False  # whether a plain `src` was all that named it


def srcset_sizes(srcset: str | None) -> list[Size]:
    """A URL may hold commas, so only a comma at its end or after its descriptor ends a candidate."""
    found = ((url, _DESCRIPTOR.match(rest)) for url, rest in _CANDIDATE.findall(srcset or ""))
    return [Size(url, size[1] + size[2] if size else "") for url, size in found]


def plain_sources(attributes: Attributes) -> list[str]:
    sources = [source] if (source := attributes.get("src")) else []
    return sources + [size.url for size in srcset_sizes(attributes.get("srcset"))]


def lazy_sources(attributes: Attributes) -> list[str]:
    """What a script will move into `src` or `srcset`."""
    return [size.url for _, sizes in _lazy(attributes) for size in sizes]


def full_sizes(attributes: Attributes) -> list[str]:
    return [value for name in _FULL_SIZES if name in attributes and _is_url(value := attributes[name] or "")]


def sources_in(parent: LexborNode | None) -> list[Attributes]:
    """The attributes of each <source>, if this is a <picture> of the usual few elements."""
    if parent is None or parent.tag != "picture":
        return []
    inner = list(islice(parent.traverse(), _MOST_IN_PICTURE))
    return [node.attributes for node in inner if node.tag == "source" and len(inner) < _MOST_IN_PICTURE]


def image_source(attributes: Attributes) -> str:
    """The picture that is shown, where `src` may be a placeholder that a script would replace."""
    return next((size.url for sizes in _offered(attributes) for size in sizes), "")


def picture_of(node: LexborNode, attributes: Attributes, base: str) -> Picture | None:
    """None for a tracking pixel, and for a picture that has no URL."""
    if attributes.get("width") in ("0", "1") and attributes.get("height") in ("0", "1"):
        return None
    parent = node.parent
    sources = sources_in(parent)
    if sources or not _PLAIN.issuperset(attributes):
        return _largest(attributes, sources, parent, base)
    source = attributes.get("src") or ""
    if not (_is_real(source) and (url := cached_web_url(source, base))):
        return None
    return Picture(_linked_size(parent, Size(url), [], base) or url, (), True)


def _largest(
    attributes: Attributes, sources: list[Attributes], parent: LexborNode | None, base: str
) -> Picture | None:
    shown, srcset = _offered(attributes)
    # A source with no type is the format that was uploaded, so it wins among equals.
    for source in sorted(sources, key=lambda source: "type" in source):
        single, sizes = _offered(source)
        srcset = max(srcset, sizes or single, key=_best_rank)
    if not _best_rank(srcset)[0] and (widest := max(sources, key=_least_width, default=None)):
        shown = _offered(widest)[1][:1] or shown if _least_width(widest) else shown
    sizes = _resolved(srcset, base)
    if full := _resolved(list(map(Size, full_sizes(attributes))), base):
        return Picture(full[0].url, tuple(sizes))
    candidates = [*_resolved(shown[:1], base), *sizes]
    if len(candidates) > len(sizes) and _best_rank(sizes)[0]:
        # A picture that is shown wider than its srcset goes is the original.
        width = (attributes.get("width") or "")[:6]
        candidates = [*sizes, Size(candidates[0].url, f"{width}w" if width.isdecimal() else "")]
    if not (largest := max(candidates, key=lambda size: size.rank, default=None)):
        return None
    is_plain = not sizes and shown[0].url == attributes.get("src")
    return Picture(_linked_size(parent, largest, sizes, base) or largest.url, tuple(sizes), is_plain)


def _least_width(source: Attributes) -> int:
    """The width of the screens from which a <source> is used."""
    found = _LEAST_WIDTH.search(source.get("media") or "")
    return int(found[1]) if found else 0


def backgrounds(attributes: Attributes, base: str) -> list[str]:
    """The pictures that are drawn behind an element, less tiles and icons."""
    style = attributes.get("style") or ""
    if _TILED.search(style):
        return []
    lazy = next(filter(None, map(attributes.get, LAZY_BACKGROUNDS)), "")
    if _is_url(lazy):
        written = [lazy]
    else:
        css = lazy if "url(" in lazy else style if "background" in style else ""
        written = [group[-1] for group in inline_url_groups(css) if group]
    return [size.url for size in _resolved(list(map(Size, written)), base)]


def are_sizes_of_one(url: str, other: str) -> bool:
    """Whether two files are named alike, once the size has been taken out of each name."""
    if url == other:
        return True
    short, long = sorted((_stem(url), _stem(other)), key=len)
    before, _, after = long.partition(short) if short else (long, "", "")
    return bool(short) and short in long and not (before[-1:].isdigit() or after[:1].isdigit())


def _stem(url: str) -> str:
    name = unquote(path_of(url)).rpartition("/")[2].lower()
    return _SIZE_IN_NAME.sub("", name.rpartition(".")[0] or name)


def _linked_size(above: LexborNode | None, largest: Size, sizes: list[Size], base: str) -> str | None:
    """The file that a thumbnail links to, if it is a larger size of the same picture."""
    for _ in range(4):
        if above is None or above.tag == "a":
            break
        above = above.parent
    href = above.attributes.get("href") if above is not None and above.tag == "a" else None
    if not (href and len(href) < _LONGEST_LINK and _MAY_BE_PICTURE.search(href)):
        return None
    if not (url := cached_web_url(href.partition("#")[0], base)) or url == largest.url:
        return None
    path = path_of(url)
    is_file = is_named_as_file(url, is_own=False)
    size_in_name = _SIZE_IN_NAME.search(path.rpartition("/")[2])
    # Google's picture hosts put "=s1600" in place of an extension, and serve a web page at "/s1600-h/".
    if not (is_file or (size_in_name and size_in_name[0].startswith("="))) or "0-h/" in path:
        return None
    is_resized = size_in_name is not None and size_in_name[1] and size_in_name[0] not in largest.url
    is_smaller = size_in_name and is_resized and int(size_in_name[1]) < largest.rank[0]
    if is_smaller or any(size.url == url for size in sizes):
        return None
    return url if are_sizes_of_one(url, largest.url) else None


def _offered(attributes: Attributes) -> tuple[list[Size], list[Size]]:
    """An element's single sources, the likeliest first, and its srcset."""
    single: list[Size] = []
    srcset = _real(srcset_sizes(attributes["srcset"])) if "srcset" in attributes else []
    for name, sizes in _lazy(attributes):
        if name.endswith("set"):
            srcset = _real(sizes) or srcset
        elif not _PREVIEW.search(name):
            single += sizes
    if single and len(srcset) == 1 and not srcset[0].descriptor:
        srcset = []  # a lazy picture's placeholder
    return _real([*single, Size(attributes.get("src") or "")]), srcset


def _lazy(attributes: Attributes) -> Iterator[tuple[str, list[Size]]]:
    for name, value in attributes.items():
        if not value or name in ("src", "srcset"):
            continue
        if name.endswith(("srcset", "-bgset")) and not NOT_IN_URL.search(value):
            yield name, srcset_sizes(value)
        elif (name.endswith("src") and not NOT_IN_URL.search(value)) or (name in _LAZY and _is_url(value)):
            yield name, [Size(value)]


def _is_url(value: str) -> bool:
    return ("/" in value or "." in value) and "url(" not in value and not NOT_IN_URL.search(value)


def _real(sizes: list[Size]) -> list[Size]:
    return [size for size in sizes if _is_real(size.url)]


def _is_real(source: str) -> bool:
    return bool(source.strip()) and not source.startswith(("data:", "about:", "#"))


def _resolved(sizes: list[Size], base: str) -> list[Size]:
    return [Size(url, size.descriptor) for size in sizes if (url := cached_web_url(size.url, base))]


def _best_rank(sizes: list[Size]) -> tuple[float, float]:
    return max(size.rank for size in sizes) if sizes else (0, 0)
