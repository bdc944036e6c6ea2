import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from seedloft.sources.tabular import SEPARATORS, find_separator, read_rows

CELLS = st.text('ab,;|\t"\n é', max_size=6).map(str.strip)


def cells(text, separator=","):
    return [row.cells for row in read_rows(text, separator) if row.cells]


def two_columns(sample, separator):
    return sum(len(row) == 2 for row in cells(sample, separator))


@given(st.lists(st.lists(CELLS, min_size=2, max_size=4), max_size=4), st.sampled_from(SEPARATORS))
def test_what_a_spreadsheet_writes_is_read_back(table, separator):
    csv.writer(text := io.StringIO(), delimiter=separator, lineterminator="\n").writerows(table)
    assert cells(text.getvalue(), separator) == table


def test_a_stray_quote_spoils_only_its_own_line():
    rows = read_rows('a,"two\nlines"\nb,"open\nc,"x,y" \nd,"z"', ",")
    assert [(row.line, row.cells, row.has_open_quote) for row in rows] == [
        (1, ["a", "two\nlines"], False),
        (3, ["b", "open"], True),
        (4, ["c", "x,y"], False),
        (5, ["d", "z"], False),
    ]


def test_a_cell_over_the_csv_modules_limit_is_read_and_the_limit_is_left_alone():
    limit = csv.field_size_limit()
    long = "x," * limit
    assert cells(f'a,"{long}""q""",b\nc,d') == [["a", f'{long}"q"', "b"], ["c", "d"]]
    assert csv.field_size_limit() == limit


@pytest.mark.parametrize(
    ("text", "separator"),
    [
        ("a;0,5\nb;0,7", ";"),
        ("sep=,\na;0,5\nb;0,7\nc;1", ","),
        ('"sep=;"\na,b\nc,d', ","),
        ("sep=:\na", ":"),
        ("a\nb", None),
    ],
)
def test_the_separator_is_the_declared_one_unless_only_another_fits(text, separator):
    assert find_separator(text, two_columns) == separator
