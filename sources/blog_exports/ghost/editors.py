"""HTML from the documents of Ghost's two editors, Lexical and Mobiledoc, for a post that has none."""

import json
from html import escape
from typing import Any

from ..markup.elements import figure, from_markdown, picture, player

_MEMBERS_ONLY = '<!--kg-gated-block:begin nonMember:false memberSegment:"status:free" -->'

_FOR_EMAIL = ("email", "email-cta")
_FORMAT_BITS = {1: "strong", 2: "em", 4: "s", 8: "u", 16: "code", 32: "sub", 64: "sup", 128: "mark"}
_LEXICAL_TAGS = {"paragraph": "p", "quote": "blockquote", "aside": "blockquote", "listitem": "li"}
_TAGS = {"p", "blockquote", "aside", "ul", "ol", "li", "b", "i", *_FORMAT_BITS.values()}
_TAGS |= {f"h{level}" for level in range(1, 7)}
# The fields in which the other cards, such as callouts, toggles, headers and products, keep their HTML.
_CARD_TEXTS = (
    *("html", "header", "subheader", "heading", "content", "calloutText", "textValue"),
    *("productTitle", "productDescription"),
)


def from_lexical(source: str) -> str | None:
    try:
        return _whole_characters(_node(json.loads(source)["root"]))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None


def from_mobiledoc(source: str) -> str | None:
    try:
        document = json.loads(source)
        return _whole_characters("".join(_section(document, *section) for section in document["sections"]))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None


def _whole_characters(text: str) -> str:
    """With a replacement character for each half of a surrogate pair, which UTF-8 cannot hold."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _node(node: dict[str, Any]) -> str:
    kind = node["type"].removeprefix("extended-")
    if kind == "linebreak":
        return "<br>"
    if kind in ("text", "tab"):
        html = escape(node["text"])
        for bit, tag in _FORMAT_BITS.items():
            html = _element(tag, html) if (node.get("format") or 0) & bit else html
        return html
    if "children" not in node:
        return _card(kind, node)
    inside = "".join(map(_node, node["children"]))
    if kind in ("link", "autolink"):
        return _link(node.get("url"), inside)
    return _element(_LEXICAL_TAGS.get(kind) or node.get("tag"), inside)


def _section(document: dict[str, Any], kind: int, name: Any, content: Any = (), *_: Any) -> str:
    match kind:
        case 1:
            return _element(name, _markers(document, content))
        case 2:
            return picture(name)
        case 3:
            return _element(name, "".join(_element("li", _markers(document, item)) for item in content))
    return _card(*document["cards"][name])


def _markers(document: dict[str, Any], markers: list[Any]) -> str:
    """Each marker opens some markups, has a text or an atom, and closes a number of markups."""
    parts, ends = [], []
    for is_atom, opened, closed, value in markers:
        for tag, *rest in (document["markups"][index] for index in opened):
            attributes = dict(zip(rest[0][::2], rest[0][1::2], strict=True)) if rest else {}
            empty = _link(attributes.get("href"), "\0") if tag == "a" else _element(tag, "\0")
            start, _, end = empty.rpartition("\0")
            parts.append(start)
            ends.append(end)
        name, text = document["atoms"][value][:2] if is_atom else ("", value)
        parts.append("<br>" if name == "soft-return" else escape(text))
        parts.extend(ends.pop() for _ in range(closed))
    return "".join(parts)


def _card(name: str, card: dict[str, Any]) -> str:
    visibility = card.get("visibility") or {}
    web = visibility.get("web") or {"nonMember": visibility.get("showOnWeb", not visibility.get("emailOnly"))}
    if name in _FOR_EMAIL or not (web.get("nonMember") or web.get("memberSegment")):
        return ""
    return ("" if web.get("nonMember") else _MEMBERS_ONLY) + _card_content(name, card)


def _card_content(name: str, card: dict[str, Any]) -> str:
    caption = card.get("caption") or ""
    match name:
        case "image":
            return picture(card.get("src") or "", card.get("alt") or "", caption)
        case "hr" | "horizontalrule":
            return "<hr>"
        case "markdown" | "card-markdown":
            html = from_markdown(card.get("markdown") or "")
        case "code" | "codeblock":
            html = f"<pre><code>{escape(card.get('code') or '')}</code></pre>"
        case "gallery":
            html = "".join(picture(each["src"], each.get("alt") or "") for each in card.get("images") or ())
        case "audio" | "video":
            html = player(name, card.get("src") or "")
        case _:
            html = "".join(f"<div>{card[field]}</div>" for field in _CARD_TEXTS if card.get(field))
            url = card.get("buttonUrl") or (not html and (card.get("url") or card.get("src")))
            label = (
                card.get("buttonText") or (card.get("metadata") or {}).get("title") or card.get("fileTitle")
            )
            html += _element("p", _link(url, escape(label or url))) if url else ""
    return figure(html, caption) if caption else html


def _element(tag: str | None, inside: str) -> str:
    return f"<{tag}>{inside}</{tag}>" if tag in _TAGS else inside


def _link(url: str | None, inside: str) -> str:
    return f'<a href="{escape(url)}">{inside}</a>' if url else inside
