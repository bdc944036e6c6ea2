"""Code as its author wrote it, without the line numbers that a highlighter adds."""

import re
from collections.abc import Collection, Iterable
from functools import lru_cache
from itertools import islice, pairwise

from selectolax.lexbor import LexborNode

from ..class_names import lineage, siblings
from ..pictures import Attributes
from .characters import emoji_of, unmasked

# What makes a block's text differ from its text nodes run together, or adds to its links and pictures.
_MARKUP = "br, div, p, ul, li, table, button, script, style, svg, img, a[href^=http], [data-cfemail]"
_DEEPEST = 50
_MOST_TABLES = 20  # in one block; nested ones would each read the others again
_UNSEEN = ("-comment", "button", "script", "style", "svg", "template")
_LINES = ("div", "p", "li", "tr")
_LINE = re.compile(r"(?<!\S)(?:\w{1,12}-)?line(?!\S)|display:\s?(?:block|flex)")
_NUMBER = re.compile(r"\s*+(\d{1,6})[.:|]?\s*+")
# A gutter is told by its place and its numbers. These signs part it from numbers that the author typed.
_GUTTER = re.compile(
    r"(?<![a-z])(?:(?:code)?line|(?:ln[a-z]{0,2}|gl|nums|li?num)(?![a-z]))|gutter|select|aria-hidden|href"
    r"|(?:padding|margin)[^;1-9]{0,20}[1-9]",
    re.IGNORECASE,
)
GUTTER_CLASS = re.compile(
    r"(?:line-?(?:numbers?|nums?|nos?)|gutter|pre-numbering)(?:-\w{1,12})?", re.IGNORECASE
)
_HIGHLIGHTER = re.compile(r"(?<![a-z])line|gutter|code|highlight|syntax|hljs", re.IGNORECASE)
_LANGUAGE = re.compile(r"\blang(?:uage)?-([\w+#-]+)")


def code_of(block: LexborNode) -> tuple[str, list[LexborNode]]:
    """The text of a <pre>, and the links and pictures in it."""
    text, markup = block.text(), block.css(_MARKUP)
    start = text.strip()
    if markup or start[:1].isdigit() or "\n" not in start:
        tables = islice((node for node in markup if node.tag == "table"), _MOST_TABLES)
        gutters = [cell for table in tables for cell in gutter_of(table, is_in_code=True)]
        gutters += (node for node in markup if node.tag in ("div", "ul") and is_gutter(node))
        text = _without_numbers(block, gutters)
    return text.replace("\xa0", " "), [node for node in markup if node.tag in ("a", "img")]


def code_beside(gutter: list[LexborNode]) -> str:
    """The code in a table, given the cells that hold its line numbers."""
    cells = (_cells(cell.parent)[-1] for cell in gutter if cell.parent)
    lines = (_text_of(cell.css_first("pre") or cell).strip("\n") for cell in cells)
    return "\n".join(lines).replace("\xa0", " ")


def _text_of(code: LexborNode) -> str:
    """Walking a listing is dear, and needless where line feeds end its lines."""
    text = code.text()
    return text if "\n" in text.strip() and not code.css_first(_MARKUP) else _lines(code, ())


def continues_code(gutter: list[LexborNode]) -> bool:
    """Whether the table is a later line of a listing that has a table for each."""
    number = _NUMBER.fullmatch(gutter[0].text())
    above = next((node.parent for node in lineage(gutter[0]) if node.tag == "table"), None)
    is_line = above is not None and above.prev is not None and _names_line(_names(above))
    return len(gutter) == 1 and number is not None and int(number[1]) > 1 and is_line


def language_of(block: LexborNode) -> str | None:
    first = block.first_child
    classes = first.attributes.get("class") if first is not None and first.tag == "code" else ""
    found = _LANGUAGE.search(f"{classes} {block.attributes.get('class')}")
    return found and found[1]


def gutter_of(table: LexborNode, *, is_in_code: bool = False) -> list[LexborNode]:
    """The cells that hold line numbers, if the table is a listing: all in one row, or one in each."""
    gutter: list[LexborNode] = []
    numbers: list[str] = []
    for row in (row for group in table.iter() for row in group.iter() if row.tag == "tr"):
        cells = _cells(row)
        if len(cells) != 2 or cells[1].tag != "td":
            return []
        gutter.append(cells[0])
        numbers += cells[0].text(separator=" ").split()
        if numbers and not _NUMBER.fullmatch(numbers[-1]):
            return []
    if not gutter or not _count_up(numbers):
        return []
    first, code = gutter[0], _cells(gutter[0].parent or table)[-1]
    if not numbers:  # a style sheet draws them
        return gutter if "data-line-number" in first.attributes else []
    is_column = len(numbers) > len(gutter) or (len(gutter) == 1 and first.css_first("pre") is not None)
    if is_in_code or is_column or _GUTTER.search(_names(first)):
        return (
            gutter if is_in_code or _HIGHLIGHTER.search(_names(code)) or code.css_first("pre, code") else []
        )
    # A table of steps or of error codes has many rows. Some highlighters write a table for each line.
    is_line = len(gutter) == 1 and "number" in _names(first) and code.css_first("pre, code")
    return gutter if is_line else []


def is_gutter(node: LexborNode) -> bool:
    """Whether an element is a column of line numbers that stands beside its code."""
    if not GUTTER_CLASS.search(_names(node)):
        return False
    near = (other for side in ("prev", "next") for other in islice(siblings(node, side), 3))
    is_in_code = node.parent is not None and node.parent.tag in ("pre", "code")
    is_by_code = is_in_code or any(other.is_element_node and other.css_first("pre, code") for other in near)
    return is_by_code and _count_up(node.text(separator=" ").split() or ["-"])


def _names(node: LexborNode) -> str:
    return node.attributes.get("class") or ""


def _cells(row: LexborNode) -> list[LexborNode]:
    return [cell for cell in row.iter() if cell.tag in ("td", "th")]


def _count_up(texts: Iterable[str], longest_step: int = 10) -> bool:
    """Whether these are line numbers. Some highlighters number only every fifth line."""
    found = [_NUMBER.fullmatch(text) for text in texts]
    numbers = [int(number[1]) for number in found if number]
    return len(numbers) == len(found) and all(
        0 < after - before <= longest_step for before, after in pairwise(numbers)
    )


def _without_numbers(block: LexborNode, gutters: list[LexborNode]) -> str:
    text = _lines(block, gutters)
    if gutters or not text.lstrip()[:1].isdigit() or not (numbers := _line_numbers(block, text)):
        return text
    lines = _lines(block, numbers).split("\n")
    # Old Pygments writes a space after each number's element.
    is_spaced = _names(numbers[0]) == "lineno" and not numbers[0].text().endswith(" ")
    return "\n".join(line.removeprefix(" ") if is_spaced else line for line in lines)


def _line_numbers(block: LexborNode, text: str) -> list[LexborNode]:
    """The elements that are written like the one with the block's first number, if they number its lines."""
    texts = (node for node in block.traverse(include_text=True) if (node.text_content or "").strip())
    first = next((node for node in texts if (node.text_content or "").lstrip()[0].isdigit()), None)
    for holder in islice(lineage(first and first.parent), 4):
        own = holder.text(separator=" ").split()
        if holder.mem_id == block.mem_id or holder.tag == "code" or not own or not _count_up(own):
            break
        alike = (node for node in block.css(holder.tag or "") if _likeness(node) == _likeness(holder))
        numbers = [node for node in alike if _count_up(node.text(separator=" ").split() or ["-"])]
        written = " ".join(node.text(separator=" ") for node in numbers).split()
        is_marked = _GUTTER.search(" ".join(f"{name} {value}" for name, value in holder.attributes.items()))
        # No author runs 1, 2, 3 into the start of every line.
        rest = text.lstrip().removeprefix(own[0])
        is_run_in = rest[:1].isalpha() and 1 < len(written) == text.strip().count("\n") + 1
        is_run_in = is_run_in and _count_up(written, 1) and "-number" not in _names(holder)
        is_whole_line = len(own) == 1 and _names_line(_names(holder)) and rest[:1] in "\n"
        if (is_marked or is_run_in) and not is_whole_line and _count_up(written):
            return numbers
    return []


def _likeness(node: LexborNode) -> tuple[list[str], list[str]]:
    """A line that is picked out has a further class, and each number may have an id of its own."""
    return _names(node).split()[:1], list(node.attributes)


def _lines(block: LexborNode, left_out: Collection[LexborNode]) -> str:
    """Highlighters end lines with a line feed or a <br>, or wrap each in an element."""
    parts: list[str] = []
    _add_lines(block, {node.mem_id for node in left_out}, parts, 0)
    return "".join(parts)


def _add_lines(parent: LexborNode, unseen: set[int], parts: list[str], depth: int) -> None:
    following = parent.first_child
    while (node := following) is not None:
        following = node.next
        if (text := node.text_content) is not None:
            if not ("\n" in text and text.isspace() and _is_beside_a_line(node)):
                parts.append(text)
        elif (tag := node.tag) == "br":
            parts.append("\n")
        elif tag in _UNSEEN or (unseen and node.mem_id in unseen):
            continue
        elif depth > _DEEPEST:
            parts.append(node.text())
        elif text := _stands_for(tag, own := node.attributes):
            parts.append(text)
        elif tag in _LINES or "data-line" in own or _names_line(own.get("class") or own.get("style")):
            _add_line(node, unseen, parts, depth)
        else:
            _add_lines(node, unseen, parts, depth + 1)


def _add_line(line: LexborNode, unseen: set[int], parts: list[str], depth: int) -> None:
    _end_line(parts)
    start = len(parts)
    _add_lines(line, unseen, parts, depth + 1)
    if len(parts) == start and (line.tag in ("li", "span") or _names_line(_names(line))):
        parts.append("")  # an empty line, which is yet to be ended
    if line.tag in _LINES:  # a line feed or a <br> may follow a <span>
        _end_line(parts)


def _stands_for(tag: str | None, attributes: Attributes) -> str | None:
    if "data-cfemail" in attributes:
        return unmasked(attributes["data-cfemail"])
    return emoji_of(attributes) if tag == "img" else None


@lru_cache(maxsize=1024)
def _names_line(names: str | None) -> bool:
    return bool(names and _LINE.search(names))


def _end_line(parts: list[str]) -> None:
    if parts and not parts[-1].endswith("\n"):
        parts.append("\n")


def _is_beside_a_line(node: LexborNode) -> bool:
    return any(other is not None and other.tag in _LINES for other in (node.prev, node.next))
