"""The elements of an export, each cut out of the file before it is parsed, so that damage costs only one."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from functools import cache
from xml.etree.ElementTree import Element

from ....core.models.blog_exports import Damage
from ..base import Member
from .parsing import parsed, repaired
from .window import Window, encoding_of

LARGEST_ELEMENT = 100_000_000
_CDATA = b"<![CDATA["
_ENDS = {b"<!--": re.compile(b"-->"), _CDATA: re.compile(rb"\]\]>")}
_IN_CDATA = re.compile(rb"\]\]\]\]><!|\]\]>|<!\[CDATA\[")
_ROOT = re.compile(r"<(rss|feed|disqus)[\s>]")
# PHP may write its complaints before the XML.
_START = re.compile(r"[\s\ufeff]*+(?:<|PHP |Warning|Notice|Deprecated|Strict Standards)")
_TAG_END = re.compile(rb"/?>")


def opening(member: Member, root: str) -> str:
    """The start of the file from its root element on. It is empty if the file only quotes such an element."""
    head = member.head.decode(encoding_of(member.head), "replace")
    found = _ROOT.search(head) if _START.match(head) else None
    return head[found.start() :] if found and found[1] == root else ""


def elements(
    member: Member,
    root: str,
    names: Collection[str],
    unescaped: Collection[str] = (),
    once: Collection[str] = (),
) -> Iterator[Element | Damage]:
    """The outermost elements with these names inside the root. Those in `unescaped` may hold bare HTML.

    One with two of a child in `once` is the halves of two, with what lay between them lost.
    """
    marks, seen = _marks(rf"<(?:{'|'.join(names)}|/{root})(?=[\s/>])|<!--|<!\[CDATA\["), Counter[str]()
    with member.open() as file:
        window = Window(file, encoding_of(member.head))
        position, _ = window.find(root_tag := _marks(rf"<{root}(?=[\s>])"), 0)
        while True:
            start, mark = window.find(marks, position)
            if not mark:
                yield Damage(f"it is cut short at line {window.line_of(start):,}")
                return
            if mark in _ENDS:
                position, _ = window.find(_ENDS[mark], start)
                continue
            if (name := mark[1:].decode()) == f"/{root}":
                break
            seen[name] += 1
            element, position = _element(window, name, start, unescaped)
            if element is not None and all(len(element.findall(child)) < 2 for child in once):
                yield element
                continue
            place = f"<{name}> number {seen[name]:,}, which starts at line {window.line_of(start):,}"
            if position - start > LARGEST_ELEMENT:
                yield Damage(f"{place}, is larger than {LARGEST_ELEMENT // 10**6} MB")
            elif position == window.end and not window.find(marks, position, position)[1]:
                yield Damage(f"it is cut short in {place}")
                return
            else:
                yield Damage(f"{place}, is damaged")
        start, mark = window.find(root_tag, start)
        if mark:
            yield Damage(f"another export starts at line {window.line_of(start):,}, and needs its own file")


@cache
def _marks(pattern: str) -> re.Pattern[bytes]:
    return re.compile(pattern.encode())


def _element(window: Window, name: str, start: int, unescaped: Collection[str]) -> tuple[Element | None, int]:
    """The element that starts here, if it can be read, and the place from which to go on."""
    limit = start + LARGEST_ELEMENT
    position, mark = window.find(_TAG_END, start, limit)
    if mark != b"/>":
        position, mark = window.find(_marks(rf"<(?:/{name}>|{name}(?=[\s>]))"), position, limit)
    if mark.endswith(b">"):
        position += len(mark)
        source = window.between(start, position)
        if (element := parsed(source)) is not None or (element := repaired(source, unescaped)) is not None:
            return element, position
    if mark and (end := _end_past_quoted_tags(window, name, start, limit)):
        source = window.between(start, end)
        if (element := parsed(source)) is not None or (element := repaired(source, unescaped)) is not None:
            return element, end
    return None, position


def _end_past_quoted_tags(window: Window, name: str, start: int, limit: int) -> int | None:
    """A post about XML may quote the element's own tags, in a CDATA section."""
    marks, position = _marks(rf"<(?:/{name}>|{name}(?=[\s>])|!\[CDATA\[)"), start + 1
    while True:
        position, mark = window.find(marks, position, limit)
        if mark != _CDATA:
            return position + len(mark) if mark.endswith(b">") else None
        position, mark = window.find(_IN_CDATA, position + len(mark), limit)
        if mark == _CDATA:
            # Unless its end is escaped, this is a later element's section: ours was cut off.
            position, mark = window.find(_IN_CDATA, position + 1, limit)
            if not mark.endswith(b"<!"):
                return None
        if not mark:
            return None
