"""The URLs in CSS."""

import re
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from ...core.text import encoding_and_text
from .found import Found

# tinycss2 reads a megabyte in about a second, so it is given only the declarations that may hold a URL.
_DECLARATION = re.compile(
    r"""(?>(?:[^{};"'\\/u]++|/\*.*?(?:\*/|\Z)|"(?>(?:[^"\\\n]++|\\.)*)"?|'(?>(?:[^'\\\n]++|\\.)*)'?|\\."""
    r"""|url\(\s*+(?!["'])(?>(?:[^)\\]++|\\.)*)|[^{};])+)""",
    re.DOTALL | re.IGNORECASE,
)
_MAY_HOLD_URL = re.compile(r"url\(|@import|image-set\(|\\[0-9a-f]{2,6} ?[a-z(]|\\[url]", re.IGNORECASE)
_BASE64 = re.compile(r"base64,[\w+/=]++")
_LONGEST_DECLARATION = 100_000
_IMAGE_SETS = ("image-set", "-webkit-image-set")
_CHARSET = re.compile(rb'@charset "([\w:.-]{1,40})";')
_BYTE_ORDER_MARKS = (BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE)
_OPENS_AS_CSS = re.compile(
    rb"(?:\xef\xbb\xbf)?(?>(?:\s++|/\*.*?(?:\*/|\Z))*)"
    rb"(?:@[a-z-]|[^{}<;]{1,1000}+\{\s*+(?:\}|/\*|[\w*-]++\s*+:))",
    re.DOTALL | re.IGNORECASE,
)


def css_requisites(url: str, css: str) -> list[str]:
    return Found(url).add(href for group in _url_groups(css) for href in group)


def found_in_style_sheet(url: str, body: bytes, content_type: str, page_encoding: str | None) -> Found:
    """A style sheet that declares no encoding has that of its page."""
    if "charset=" not in content_type.lower() and (declared := _CHARSET.match(body)):
        label = declared[1].decode().lower()
        content_type = f"text/css; charset={'utf-8' if label.startswith('utf-16') else label}"
    is_declared = "charset=" in content_type.lower() or body.startswith(_BYTE_ORDER_MARKS)
    if page_encoding and not is_declared:
        encoding, css = page_encoding, body.decode(page_encoding, "replace")
    else:
        encoding, css = encoding_and_text(body, content_type)
    found, groups = Found(url, encoding), list(_url_groups(css))
    for group in groups:
        found.add_alternatives(group)
    is_plain = all(href.isascii() for group in groups for href in group)
    found.depends_on_page = not (is_plain or is_declared)
    return found


def looks_like_css(body: bytes) -> bool:
    return _OPENS_AS_CSS.match(body) is not None


def add_inline_style(found: Found, css: str) -> None:
    for group in inline_url_groups(css):
        found.add_alternatives(group)


@lru_cache(maxsize=256)  # a theme puts the same styles in every page
def inline_url_groups(css: str) -> tuple[tuple[str, ...], ...]:
    return tuple(_url_groups(css))


def _url_groups(css: str) -> Iterator[tuple[str, ...]]:
    """The URLs as written. Those in one group are the sizes or formats of one picture or font."""
    if _MAY_HOLD_URL.search(css):
        for declaration in _DECLARATION.findall(_BASE64.sub("", css)):
            if _MAY_HOLD_URL.search(declaration):
                yield from _in_declaration(declaration[:_LONGEST_DECLARATION])


def _in_declaration(css: str) -> list[tuple[str, ...]]:
    import tinycss2

    tokens = _significant(tinycss2.parse_component_value_list(css, skip_comments=True))
    if tokens and tokens[0].type == "at-keyword":
        # The URLs of @namespace, @supports and @document are not fetched.
        is_import = tokens[0].lower_value == "import"
        return [(url,) for token in tokens[1:2] if is_import and (url := _url_or_string(token))]
    if tokens and tokens[0].type == "ident" and tokens[0].lower_value == "src":
        return [tuple(filter(None, map(_url, tokens)))]
    groups, waiting = [], tokens[::-1]
    while waiting:
        token = waiting.pop()
        if url := _url(token):
            groups.append((url,))
        elif token.type == "function" and token.lower_name in _IMAGE_SETS:
            groups.append(tuple(filter(None, map(_url_or_string, token.arguments))))
        elif token.type == "function" and token.lower_name != "url":
            waiting += token.arguments[::-1]
    return groups


def _significant(tokens: list[Any]) -> list[Any]:
    """Old pages hide their styles between <!-- and -->, which CSS ignores."""
    return [token for token in tokens if token.type != "whitespace" and token not in ("<!--", "-->")]


def _url(token: Any) -> str | None:
    if token.type == "function" and token.lower_name == "url":
        arguments = _significant(token.arguments)
        return arguments[0].value if len(arguments) == 1 and arguments[0].type == "string" else None
    return token.value if token.type == "url" else None


def _url_or_string(token: Any) -> str | None:
    return token.value if token.type == "string" else _url(token)
