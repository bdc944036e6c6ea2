"""The rows of an Excel or OpenDocument workbook, with the links that lie behind its cells."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any, NamedTuple

from lxml import etree  # pyright: ignore[reportAttributeAccessIssue]

from ...core.errors import SourceError
from ..tabular import Row

_MOST_MEGABYTES = 64  # unpacked
_MOST_CELLS = 3_000_000  # from a sheet's first cell to its last
_SAVE_AS_CSV = "Save it as CSV, or as plain text with one URL to a line."
_LINK_FORMULA = re.compile(r'(?:of:)?=\s*HYPERLINK\(\s*"([^"]+)"\s*[,;)]', re.IGNORECASE)
_ODS = b"application/vnd.oasis.opendocument.spreadsheet"
_OFFICE, _STYLE, _TABLE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("office", "style", "table", "text")
)
_HREF = "{http://www.w3.org/1999/xlink}href"
_WIDEST_REPEAT = 1024  # a row's empty end is written as one cell that repeats


class Sheet(NamedTuple):
    name: str
    rows: list[Row]
    is_hidden: bool


def read_workbook(name: str, data: bytes) -> list[Sheet]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            parts = archive.namelist()
            if sum(part.file_size for part in archive.infolist()) > _MOST_MEGABYTES * 1_000_000:
                raise SourceError(f"{name} unpacks to over {_MOST_MEGABYTES} MB. {_SAVE_AS_CSV}")
            if "mimetype" in parts and archive.read("mimetype").startswith(_ODS):
                sheets = list(_ods_sheets(archive.read("content.xml")))
            else:
                sheets = _xlsx_sheets(name, data) if "xl/workbook.xml" in parts else []
    except SourceError:
        raise
    except Exception as error:  # a damaged part can raise nearly anything
        raise SourceError(
            f"{name} is not a text file, and is damaged or locked ({error}). {_SAVE_AS_CSV}"
        ) from None
    if not sheets:
        raise SourceError(f"{name} is not an .xlsx or .ods workbook that can be read. {_SAVE_AS_CSV}")
    return sheets


def _xlsx_sheets(name: str, data: bytes) -> list[Sheet]:
    from openpyxl import load_workbook

    with warnings.catch_warnings(action="ignore"):  # they concern styles, which are not read
        written = load_workbook(io.BytesIO(data))
        for sheet in written.worksheets:
            if sheet.max_row * sheet.max_column > _MOST_CELLS:
                raise SourceError(
                    f"{name} has over {_MOST_CELLS:,} cells in the sheet “{sheet.title}”. {_SAVE_AS_CSV}"
                )
        # openpyxl loads either formulas or their values, so a workbook with formulas is loaded twice.
        has_formulas = any(
            cell.data_type == "f" for sheet in written.worksheets for row in sheet for cell in row
        )
        values = load_workbook(io.BytesIO(data), data_only=True) if has_formulas else written
    return [
        Sheet(sheet.title, list(_xlsx_rows(sheet, values[sheet.title])), sheet.sheet_state != "visible")
        for sheet in written.worksheets
    ]


def _xlsx_rows(written: Any, values: Any) -> Iterator[Row]:
    for number, (cells, shown) in enumerate(zip(written, values, strict=True), 1):
        texts = ["" if cell.value is None else str(cell.value) for cell in shown]
        links = {column: link for column, cell in enumerate(cells) if (link := _xlsx_link(cell))}
        if links or any(texts):
            yield Row(number, texts, links)


def _xlsx_link(cell: Any) -> str | None:
    if (link := cell.hyperlink) and link.target:
        return f"{link.target}#{link.location}" if link.location else link.target
    return _formula_link(cell.value) if isinstance(cell.value, str) else None


def _formula_link(formula: str) -> str | None:
    return found[1] if (found := _LINK_FORMULA.match(formula)) else None


def _ods_sheets(content: bytes) -> Iterator[Sheet]:
    """Parsed with lxml, because the libraries that read ODS values leave out the cells' links."""
    root = etree.fromstring(content, etree.XMLParser(resolve_entities=False))
    etree.strip_elements(root, f"{_OFFICE}annotation", with_tail=False)
    for space in root.iter(f"{_TEXT}s", f"{_TEXT}tab", f"{_TEXT}line-break"):
        space.text = " "
    hiding = root.iterfind(f".//{_STYLE}table-properties[@{_TABLE}display='false']/..")
    hidden = {style.get(f"{_STYLE}name") for style in hiding}
    for table in root.iterfind(f".//{_OFFICE}spreadsheet/{_TABLE}table"):
        rows = list(_ods_rows(table))
        yield Sheet(table.get(f"{_TABLE}name", ""), rows, table.get(f"{_TABLE}style-name") in hidden)


def _ods_rows(table: Any) -> Iterator[Row]:
    number = 1
    for row in table.iter(f"{_TABLE}table-row"):
        texts: list[str] = []
        links: dict[int, str] = {}
        for cell in row.iterchildren(f"{_TABLE}table-cell", f"{_TABLE}covered-table-cell"):
            if link := _ods_link(cell):
                links[len(texts)] = link
            text = "\n".join("".join(line.itertext()) for line in cell.iter(f"{_TEXT}p"))
            repeats = int(cell.get(f"{_TABLE}number-columns-repeated", 1))
            texts += [text] * min(repeats, max(1, _WIDEST_REPEAT - len(texts)))
        if filled := [*links, *(column for column, text in enumerate(texts) if text)]:
            yield Row(number, texts[: max(filled) + 1], links)
        number += int(row.get(f"{_TABLE}number-rows-repeated", 1))


def _ods_link(cell: Any) -> str | None:
    """The cell's links, one to a line."""
    links = "\n".join(anchor.get(_HREF, "") for anchor in cell.iter(f"{_TEXT}a"))
    return links or _formula_link(cell.get(f"{_TABLE}formula", ""))
