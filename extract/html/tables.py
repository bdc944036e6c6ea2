"""HTML tables as rows of named cells. A cell that spans rows or columns stands in each of them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import takewhile, zip_longest
from typing import Any

from selectolax.lexbor import LexborNode

from ...core.text import one_line
from .class_names import outermost
from .render import render

_MOST_COLUMNS = 1000  # as browsers bound colspan
_DEEPEST = 10

Cells = list[LexborNode | None]
NamedCells = dict[str, LexborNode | None]  # by the column's name


def rows_of(table: LexborNode, header_rows: int | None = None) -> list[tuple[LexborNode, NamedCells]]:
    """The rows that hold data. Unless it is given, the header is `<thead>`, or the first rows of `<th>`."""
    groups = [group for tag in ("thead", "tbody", "tfoot") for group in table.iter() if group.tag == tag]
    grid = [row for group in groups for row in _laid_out(group) if any(row[1])]
    if header_rows is None:
        header_rows = len(list(takewhile(lambda row: _is_heading(*row), grid)))
    head = [cells for _, cells in grid[:header_rows]]
    names = _column_names(head, max((len(cells) for _, cells in grid), default=0))
    repeated = [_texts(cells) for cells in head]
    return [
        (row, dict(zip_longest(names, cells)))
        for row, cells in grid[header_rows:]
        if _shows_something(row) and not (_is_heading(row, cells) and _texts(cells) in repeated)
    ]


def table_value(table: LexborNode, base: str, depth: int = 0) -> list[dict[str, Any]]:
    return [row_value(cells, base, depth) for _, cells in rows_of(table)]


def row_value(cells: NamedCells, base: str, depth: int = 0) -> dict[str, Any]:
    return {name: cell and _cell_value(cell, base, depth) for name, cell in cells.items()}


def tables_at(nodes: Iterable[LexborNode]) -> list[LexborNode]:
    """The outermost tables that these elements are or contain."""
    return outermost(table for node in nodes for table in node.css("table"))


def _cell_value(cell: LexborNode, base: str, depth: int) -> Any:
    inner = tables_at([cell]) if depth < _DEEPEST else []
    text = render(cell, base, {table.mem_id for table in inner}).text or None
    if not inner:
        return text
    return {"text": text, "rows": [row for table in inner for row in table_value(table, base, depth + 1)]}


def _laid_out(group: LexborNode) -> Iterator[tuple[LexborNode, Cells]]:
    rows = [row for row in group.iter() if row.tag == "tr"]
    # For each column: the cell that spans it, and the first row below that cell.
    hanging: dict[int, tuple[LexborNode, int]] = {}
    for at, row in enumerate(rows):
        hanging = {column: held for column, held in hanging.items() if held[1] > at}
        column = 0
        for cell in (node for node in row.iter() if node.tag in ("td", "th")):
            while column in hanging:
                column += 1
            end = min(column + (_span(cell, "colspan") or 1), _MOST_COLUMNS)
            until = at + (_span(cell, "rowspan") or len(rows))  # 0 is the rest of the group
            hanging = dict.fromkeys(range(column, end), (cell, until)) | hanging
            column = end
        yield row, [hanging[c][0] if c in hanging else None for c in range(max(hanging, default=-1) + 1)]


def _span(cell: LexborNode, name: str) -> int:
    number = re.match(r"\s*\+?([0-9]{1,9})", cell.attributes.get(name) or "")
    return int(number[1]) if number else 1


def _is_heading(row: LexborNode, cells: Cells) -> bool:
    if row.parent is not None and row.parent.tag == "thead":
        return True
    tags = {cell.tag for cell in cells if cell and (cell.tag == "th" or _shows_something(cell))}
    # A <th> followed by one empty <td> is a label with no value, which is data.
    return tags == {"th"} and (cells[-1] is None or cells[-1].tag == "th" or len(cells) > 2)


def _shows_something(node: LexborNode) -> bool:
    return bool(node.text().strip()) or node.css_first("img, a[href]") is not None


def _texts(cells: Cells) -> list[str]:
    return [one_line(render(cell, "").text or cell.text()) if cell else "" for cell in cells]


def _column_names(head: list[Cells], width: int) -> list[str]:
    """Headings from the top down, as in `Height / High`. A heading that spans the table is left out."""
    levels = [cells for cells in head if len({cell and cell.mem_id for cell in cells}) > 1] or head[-1:]
    texts = [_texts(cells) for cells in levels]
    names: list[str] = []
    seen: Counter[str] = Counter()
    for at in range(width):
        above = dict.fromkeys(level[at] for level in texts if at < len(level) and level[at])
        name = stem = " / ".join(above) or f"column {at + 1}"
        while name in names:
            seen[stem] += 1
            name = f"{stem} {seen[stem] + 1}"
        names.append(name)
    return names
