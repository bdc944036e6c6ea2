"""A formula as one line of text."""

import re
from functools import reduce

from selectolax.lexbor import LexborNode

from ....core.text import one_line
from .characters import character, scripted

_UNSHOWN = ("annotation", "annotation-xml", "mphantom", "defs", "title", "style", "script", "-comment")
_SCRIPTS = {  # for each script that follows the base, whether it is raised
    **dict.fromkeys(["msup", "mover"], (True,)),
    **dict.fromkeys(["msub", "munder"], (False,)),
    **dict.fromkeys(["msubsup", "munderover"], (False, True)),
}
_JOINED_BY = {"mtable": "; ", "mtr": " "}
_GLYPH = re.compile(r"(?:mjx-c)?([0-9A-F]{2,5})\b")
_OPEN_SCRIPT = re.compile(r"[_^][^\W_]{1,9}$")
_INVISIBLE_OPERATORS = {0x2061: " ", 0x2062: None, 0x2063: None, 0x2064: None}
_DEEPEST = 50


def formula_text(node: LexborNode) -> str:
    """MathML, or MathJax's drawing of it, with its fractions, roots and scripts spelled out.

    Accents, limits and matrices do not fit on a line, so for them the author's TeX is given if it is there.
    """
    annotation = node.css_first("annotation[encoding*=tex i]")
    source = tex(annotation.text() if annotation else node.attributes.get("alttext") or "")
    if source and node.css_first("mover, munder, munderover, mtable"):
        return source
    return one_line(_linear(node, 0).translate(_INVISIBLE_OPERATORS)) or source


def tex(source: str) -> str:
    """Less the wrappers that kramdown and MediaWiki add."""
    source = one_line(source).removeprefix("% <![CDATA[").removesuffix("%]]>")
    if source.startswith(r"{\displaystyle") and source.endswith("}"):
        source = source.removeprefix(r"{\displaystyle")[:-1]
    return source.strip()


def _linear(node: LexborNode, depth: int) -> str:
    if (text := node.text_content) is not None:
        return text if text.strip(" \t\n") else ""
    attributes = node.attributes
    name = attributes.get("data-mml-node") or (node.tag or "").removeprefix("mjx-")
    if name in _UNSHOWN or depth > _DEEPEST:
        return ""
    if node.first_child is None:
        glyph = attributes.get("data-c") or (attributes.get("class") if name == "c" else "") or ""
        return character(found[1]) if (found := _GLYPH.match(glyph)) else " " * (name == "mspace")
    parts = [part for inner in node.iter(include_text=True) if (part := _linear(inner, depth + 1))]
    if name in ("mi", "mn", "mo", "ms"):
        return "".join(parts).strip()
    if name in ("mfrac", "frac") and len(parts) == 2:
        return "/".join(map(_grouped, parts))
    if name == "msqrt":
        return "√" + _grouped("".join(part for part in parts if part != "√").removeprefix("√"))
    if name == "mroot" and len(parts) == 2:
        return f"{_grouped(parts[0])}^(1/{_grouped(parts[1])})"
    if name == "mfenced":
        return f"{attributes.get('open', '(') or ''}{','.join(parts)}{attributes.get('close', ')') or ''}"
    if len(raised := _SCRIPTS.get(name, ())) == len(parts) - 1 > 0:
        scripts = (
            scripted(part, is_raised=is_raised) for part, is_raised in zip(parts[1:], raised, strict=True)
        )
        return parts[0] + "".join(scripts)
    return _JOINED_BY[name].join(parts) if name in _JOINED_BY else reduce(_joined, parts, "")


def _joined(before: str, after: str) -> str:
    """A space keeps a letter from being read as part of the script before it."""
    return f"{before} {after}" if after[0].isalnum() and _OPEN_SCRIPT.search(before[-10:]) else before + after


def _grouped(part: str) -> str:
    part = part.strip()
    is_enclosed = part.startswith("(") and part.find(")") == len(part) - 1
    return part if len(part) == 1 or is_enclosed or part.replace(".", "").isdecimal() else f"({part})"
