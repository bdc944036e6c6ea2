"""One element of an export, parsed alone. The parser never sees a DTD, so no entity can be defined."""

import re
from collections.abc import Collection
from html import escape, unescape
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

_HOLE = b"\0" * 16  # what a failed disk or download leaves
_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_START_TAG = re.compile(r"<([A-Za-z_][\w:.-]*+)[^<>]*+(?<!/)>(\s*+<!\[CDATA\[)?")
_STRAY = re.compile(r"&(?:#?\w++;)?|<(?![A-Za-z_/!?])")


def parsed(source: bytes) -> Element | None:
    """Names keep their prefixes, which exporters often fail to declare."""
    builder, parser = TreeBuilder(), expat.ParserCreate("utf-8")
    parser.buffer_text = True
    parser.StartElementHandler = builder.start
    parser.EndElementHandler = builder.end
    parser.CharacterDataHandler = builder.data
    try:
        parser.Parse(source, True)
    except expat.ExpatError:
        return None
    return builder.close()


def repaired(source: bytes, unescaped: Collection[str]) -> Element | None:
    """Parse what was written with no care for XML's rules. Elements in `unescaped` may hold bare HTML."""
    if _HOLE in source:
        return None
    text, pieces, position = source.decode(errors="replace"), [], 0
    while tag := _START_TAG.search(text, position):
        name, is_cdata = tag[1], bool(tag[2])
        pieces.append(_escaped(text[position : tag.start(2) if is_cdata else tag.end()]))
        position = tag.end()
        if is_cdata or name in unescaped:
            end = text.find(f"</{name}>", position)
            while is_cdata and end >= 0 and not text[max(position, end - 99) : end].rstrip().endswith("]]>"):
                end = text.find(f"</{name}>", end + 1)
            # With another start tag in it, the end is a later element's, and private fields lie between.
            if end < 0 or f"<{name}>" in (inner := text[position:end]):
                return None
            pieces.append(_cdata(inner) if is_cdata else _bare_html(inner))
            position = end
    pieces.append(_escaped(text[position:]))
    return parsed(_NOT_IN_XML.sub(_in_place_of, "".join(pieces)).encode())


def _escaped(markup: str) -> str:
    return _STRAY.sub(lambda stray: escape(unescape(stray[0])), markup).replace("]]>", "]]&gt;")


def _cdata(sections: str) -> str:
    return escape(sections.rstrip().removesuffix("]]>").replace("]]><![CDATA[", ""))


def _bare_html(html: str) -> str:
    return escape(html) if "<" in html else _escaped(html)


def _in_place_of(control: re.Match[str]) -> str:
    return " " if control[0] in "\x0b\x0c" else ""  # word processors end lines and pages with these


def text_of(element: Element, path: str) -> str:
    return (element.findtext(path) or "").strip()


def markup_of(element: Element, path: str) -> str:
    """The HTML in a child, whether it was escaped or written as elements."""
    child = element.find(path)
    if child is None:
        return ""
    if not len(child):
        return child.text or ""
    return escape(child.text or "", quote=False) + "".join(_written(child))


def _written(parent: Element) -> list[str]:
    html: list[str] = []
    waiting: list[Element | str] = list(reversed(parent))
    while waiting:  # not by recursion, since the file decides the depth
        if isinstance(each := waiting.pop(), str):
            html.append(each)
            continue
        attributes = "".join(f' {name}="{escape(value)}"' for name, value in each.items())
        html += [f"<{each.tag}{attributes}>", escape(each.text or "", quote=False)]
        end_tag = "" if each.tag in ("br", "hr", "img") else f"</{each.tag}>"
        waiting += [end_tag + escape(each.tail or "", quote=False), *reversed(each)]
    return html
