"""Rows from CSV and other delimited text, as people and spreadsheets save it."""

import csv
import re
from collections.abc import Callable, Iterator, Mapping
from types import MappingProxyType
from typing import NamedTuple

SEPARATORS = "\t;,|"
_LINES_SAMPLED = 500
_DECLARATION = re.compile(r'\A"?sep=([^"\n])"?[,;\t]*$', re.IGNORECASE | re.MULTILINE)  # Excel's `sep=;`


class Row(NamedTuple):
    line: int  # on which it begins
    cells: list[str]
    links: Mapping[int, str] = MappingProxyType({})  # a workbook's hyperlinks, by column
    has_open_quote: bool = False

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def find_separator(text: str, score: Callable[[str, str], int], candidates: str = SEPARATORS) -> str | None:
    """The separator with the best `score(sample, separator)`, or None if all score 0.

    URLs and decimal commas mislead a general sniffer, so the caller says what a good split looks like.
    A declared separator wins unless only others score. On a tie, the earlier candidate wins.
    """
    sample = "\n".join(text.split("\n", _LINES_SAMPLED)[:_LINES_SAMPLED])
    declared = found[1] if (found := _DECLARATION.match(text)) else None
    if declared and score(sample, declared):
        return declared
    scores = {separator: score(sample, separator) for separator in candidates}
    return max(scores, key=lambda separator: scores[separator]) if any(scores.values()) else declared


def read_rows(text: str, separator: str) -> Iterator[Row]:
    """Every row, with its cells trimmed. A stray quote spoils only its own line, and not those after it."""
    lines = _DECLARATION.sub("", text).split("\n")
    done = 0
    while (start := done) < len(lines):
        rest = (f"{lines[number]}\n" for number in range(start, len(lines)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            for cells in reader:
                yield Row(done + 1, [cell.strip() for cell in cells])
                done = start + reader.line_num
        except csv.Error:  # bad quoting, or a cell over the csv module's size limit
            yield _lenient_row(done + 1, lines[done], separator)
            done += 1


def _lenient_row(number: int, line: str, separator: str) -> Row:
    mark = re.escape(separator)
    cells = re.findall(rf'{mark} *((?:"[^"]*")*[^{mark}]*)', separator + line)
    cells = [re.sub(r'\A"|"\Z', "", cell.strip()).replace('""', '"') for cell in cells]
    return Row(number, cells, has_open_quote=line.count('"') % 2 == 1)
