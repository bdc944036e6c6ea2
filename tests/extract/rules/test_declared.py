import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from seedloft.core.errors import SourceError, UsageError
from seedloft.core.models.blogs import FailedCheck, FeedEntry
from seedloft.extract.html.document import Document
from seedloft.extract.html.forms import Request, submissions
from seedloft.extract.posts.read import read_post
from seedloft.extract.rules.declared_records import read_records
from seedloft.extract.rules.file import rules_from_toml, rules_to_toml
from seedloft.extract.rules.layers import Layer, layer_from_toml, layered, learned_to_toml
from seedloft.extract.rules.model import FieldRule, Form, SiteRules
from support.themes import CLASSIC, learned, page, story

URL = "http://harbour.example/boats/"
MANUAL = (Path(__file__).parents[3] / "docs" / "rules.md").read_text(encoding="utf-8")


def records(html, toml, top=""):
    rules = rules_from_toml(f"{top}\n[records.all]\n{toml}", "a.toml")
    return read_records(Document(URL, html.encode()), rules.records["all"], rules)


def rows(html, more=""):
    return [record.fields for record in records(html, f'table = "table"\n{more}')]


def field(html, block, top=""):
    (record,) = records(
        f"<div><i>1</i>{html}</div>", f'select = "div"\nfields = {{ i = "i", x = {block} }}', top
    )
    return record.fields["x"], [(check.kind, check.found) for check in record.failed]


@pytest.mark.parametrize(
    ("html", "block", "value"),
    [
        ("<p>a <b>b</b><script>c</script></p>", '"p"', "a b"),
        ("<section><p>a</p><p>b</p></section>", '"section"', "a\n\nb"),
        ("<b>Owner</b> Odile<br>", '"./b/following-sibling::text()"', "Odile"),
        ("<p>a<!-- -->b</p><o:p x:y=1 @z=2>\x0c</o:p>", "\".//p[.='ab']\"", "ab"),
        ("<table><tr><td>a<td>b</table>", '"/html/body/div/table/tbody/tr/td[2]"', "b"),
        ("<p></p><p></p>", '{ select = "count(.//p)", type = "integer" }', 2),
        ('<a href="a#b">c</a>', '".//a/@href"', "a#b"),
        ('<p><a href="../a">c</a></p>', '{ select = "p", type = "url" }', "http://harbour.example/a"),
        ('<img src="data:," data-src="a.jpg">', '{ select = "img", type = "url" }', f"{URL}a.jpg"),
        ("<p>a<b onclick=x>b</b></p>", '{ select = "p", type = "html" }', "a<b>b</b>"),
        ('<time datetime="2020-02-01">Sat</time>', '{ select = "time", type = "date" }', "2020-02-01"),
        ("<p>−1,234.50</p>", '{ select = "p", type = "number" }', -1234.5),
        ("<p>1&nbsp;234</p>", '{ select = "p", type = "integer" }', 1234),
        ("<p>0</p>", '{ select = "p", type = "integer", required = true }', 0),
        ("<p>a</p><p class=b>b</p>", '{ select = "p, .b", many = true }', ["a", "b"]),
        ("<p>1; 2;</p>", '{ select = "p", split = ";", type = "integer" }', [1, 2]),
        ("<p>b</p>", '["h1", "p"]', "b"),
        ("<p>Fee: $5 (net)</p>", '{ select = "p", clean = [{after=":"}, {before="("}, {remove="$"}] }', "5"),
        (
            "<p>A-b</p>",
            r"""{ select = "p", clean = [{replace='re:(.)-(.)', by='\2\1'}, {case="upper"}] }""",
            "BA",
        ),
        ("<p>x</p><p>no. 7</p>", r"""{ select = "p", pattern = '\d+' }""", "7"),
    ],
)
def test_a_field_is_selected_cleaned_and_typed(html, block, value):
    assert field(html, block) == (value, [])


@pytest.mark.parametrize(
    ("text", "check", "failure"),
    [
        ("", "required = true", ("required", None)),
        ("x", "pattern = '[0-9]', required = true", ("pattern", "x")),
        ("1,5", 'type = "number"', ("type", "1,5")),
        ("0,125", 'type = "number"', ("type", "0,125")),
        ("1.5", 'type = "integer"', ("type", "1.5")),
        ("9" * 30, 'type = "integer"', ("type", "9" * 30)),
        ("01/02/2003", 'type = "date"', ("type", "01/02/2003")),
    ],
)
def test_a_value_that_fails_its_check_is_null_and_named(text, check, failure):
    assert field(f"<p>{text}</p>", f'{{ select = "p", {check} }}') == (None, [failure])


def test_the_file_settles_what_would_be_a_guess():
    assert field("<p>1.234,5</p>", '{ select = "p", type = "number" }', 'decimal_mark = ","')[0] == 1234.5
    assert (
        field("<p>01/02/2003</p>", '{ select = "p", type = "date" }', 'date_order = "dmy"')[0] == "2003-02-01"
    )


TIDES = """<table><tr><th colspan=3>Tides
<tr><th rowspan=2>Day<th colspan=2>Height<tr><th>High<th>Low
<tr><th rowspan=2>1 May 2020<td>4.1<td>0.3<tr><td colspan=2>n/a<tr><td> <td>
<tr><th rowspan=2>Day<th colspan=2>Height<tr><th>High<th>Low<tr><td>2 May 2020</table>"""


def test_spanning_cells_stand_in_each_place_under_joined_headings():
    assert rows(TIDES) == [
        {"Day": "1 May 2020", "Height / High": "4.1", "Height / Low": "0.3"},
        {"Day": "1 May 2020", "Height / High": "n/a", "Height / Low": "n/a"},
        {"Day": "2 May 2020", "Height / High": None, "Height / Low": None},
    ]


def test_a_column_can_be_named_and_checked():
    first, second, _ = records(
        TIDES, 'table = "body"\nfields.high = { column = "height/high", type = "number" }'
    )
    assert (first.fields, second.failed) == ({"high": 4.1}, (FailedCheck("high", "type", "n/a"),))


def test_a_table_in_a_cell_keeps_its_own_rows():
    inner = "<table><tr><th>Name<tr><td>Ada<tr><td>Bo</table>"
    assert rows(f"<table><tr><th>Boat<th>Crew<tr><td>Teal<td>Two {inner}</table>") == [
        {"Boat": "Teal", "Crew": {"text": "Two", "rows": [{"Name": "Ada"}, {"Name": "Bo"}]}}
    ]


def test_headings_may_be_missing_repeated_or_unmarked():
    assert rows("<table><tr><th>a<td>1</table>") == [{"column 1": "a", "column 2": "1"}]
    assert rows("<table><tr><td><th>a<th>a<tr><td>1<td>2<td>3</table>") == [
        {"column 1": "1", "a": "2", "a 2": "3"}
    ]
    assert rows("<table><tr><td>a<td>b<tr><td>1<td>2</table>", "header_rows = 1") == [{"a": "1", "b": "2"}]


def test_a_span_ends_with_its_group_of_rows():
    html = (
        "<table><tfoot><tr><td>z</tfoot><tbody><tr><td rowspan=0>a<td colspan=x>b<tr><td rowspan=9>c</table>"
    )
    assert [list(row.values()) for row in rows(html)] == [["a", "b"], ["a", "c"], ["z", None]]


@given(st.lists(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), max_size=4), max_size=4))
def test_no_cell_is_lost_whatever_the_spans(spans):
    html = "".join(
        "<tr>"
        + "".join(f"<td rowspan={down} colspan={across}>c{y}{x}" for x, (down, across) in enumerate(row))
        for y, row in enumerate(spans)
    )
    found = {value for row in rows(f"<table>{html}</table>") for value in row.values()}
    assert found - {None} == set(re.findall(r"c\d\d", html))


FORM = """<form action="find?old=1"><input type=hidden name=token value="a b"><input name=q value=x>
<select name=ward><option value="">Any<option value=n>North<option>South</select>
<input type=checkbox name=open checked><input type=checkbox name=shut><input name=off disabled>
<button name=go value=1>Go</button><button name=clear>Clear</button></form>"""


def searches(html, encoding="utf-8", **values):
    return list(submissions(Document(URL, html.encode()), Form("form", values), encoding))


def test_a_form_is_filled_in_as_a_browser_would():
    assert searches(FORM, q=("é&",), ward=("North",)) == [
        Request(f"{URL}find?token=a+b&q=%C3%A9%26&ward=n&open=on&go=1")
    ]
    assert searches(FORM.replace("<form", "<form method=POST"), "cp1252", q=("é",), ward=("*",)) == [
        Request(f"{URL}find?old=1", f"token=a+b&q=%E9&ward={ward}&open=on&go=1".encode())
        for ward in ("n", "South")
    ]


def test_a_form_that_cannot_or_must_not_be_sent_says_why():
    with pytest.raises(SourceError, match=r"no control named `query`\. It has: token, q, ward"):
        searches(FORM, query=("a",))
    with pytest.raises(SourceError, match="password"):
        searches("<form><input name=a type=password></form>")


@pytest.fixture(scope="module")
def classic():
    return learned(CLASSIC)


def post(rules, entry=None):
    return read_post(page(CLASSIC, story(20)), rules, entry)


def by_hand(text):
    return layer_from_toml(text, "a.toml", "hand")


def test_hand_outranks_taught_outranks_feed_and_learned_field_by_field(classic):
    picks = {"title": (FieldRule("title"),), "author": (FieldRule("h1.headline"),)}
    taught = Layer("taught", SiteRules(picks=picks), frozenset(picks))
    rules = layered(classic, taught, by_hand("title = \"//span[@class='when']\""))
    read = post(rules, FeedEntry(url=None, title="Told by the feed"))
    assert (read.title, read.author, read.text) == ("August 6, 2019", story(20).title, story(20).text)
    assert [read.sources[name] for name in ("title", "author", "body")] == ["hand", "taught", "rule"]
    assert read.disagreements["title"]["feed"] == "Told by the feed"


def test_where_a_rule_finds_nothing_the_next_serves_and_the_check_fails(classic):
    rules = by_hand('title = { select = ".no", required = true }\nbody = { select = ".no", required = true }')
    read = post(layered(classic, rules))
    assert (read.title, read.text) == (story(20).title, story(20).text)
    assert read.failed_checks == (FailedCheck("body", "required"), FailedCheck("title", "required"))


def test_only_what_was_edited_counts_as_written_by_hand(classic):
    text = learned_to_toml(classic)
    assert not by_hand("# Looked over in May.\n" + text.replace(" = ", "=").replace("\n", "\r\n")).parts
    edited = re.sub(r"\[\[author\]\]\n(.+\n)+", "", text.replace('select = "h1.headline"', 'select = "h1"'))
    assert by_hand(edited).parts == {"title", "author"}
    assert "author" not in layered(classic, by_hand(edited)).picks


@pytest.mark.parametrize("text", re.findall(r"```toml\n(.*?)```", MANUAL, re.DOTALL))
def test_the_manuals_rules_survive_being_written_and_being_pasted(text):
    rules = rules_from_toml(text, "a.toml")
    assert rules_from_toml(rules_to_toml(rules), "a.toml") == rules
    assert rules_from_toml(text.replace(" = ", "\xa0=\xa0"), "a.toml") == rules


@pytest.mark.parametrize(
    ("text", "line", "advice"),
    [
        ("\ntitle = “h1”", 2, "straight quotes"),
        ('[fields.a]\nselect = "p"\npattern = "\\d+"', 3, "single quotes"),
        ('[fields.a]\nselect = "p"\npattern = "\\bno"', 3, "backspace"),
        (
            '[fields]\na = "p"\n[records.b]\nselect = "p"\n[records.b.fields]\nb = "p"\na = "//p["',
            7,
            "not XPath",
        ),
        ("title = \"//p[ends-with(., 'a')]\"", 1, "`ends-with` cannot"),
        ('title = "td[2]/a"', 1, "begins with / or ./"),
        ('title = "a::attr(href)"', 1, "add `attribute"),
        ('body = "//p/text()"', 1, "needs elements"),
        ('[[body]]\nselect = "p"\nremove = [\n"a",\n"b..",\n]', 5, "not a CSS selector"),
        ('[fields.a]\nselect = "p"\ntype = "float"', 3, "integer, number"),
        ('[fields.a]\nselect = "p"\nclean = ["trim"]', 3, "Write steps such as"),
        ('\n[records.a]\nselect = "li"', 2, "[records.a.fields]"),
        ('[records.a]\ntable = "table"\nrecords_only = true', 3, "Move it"),
        ('[records.a]\nselect = "li"\nfields.b = { column = "B" }', 3, "`column` means nothing"),
        ('[as_learned]\nfit = "0123abcd"\ndate_order = "dmy"', 3, "above the first [heading]"),
    ],
)
def test_a_mistake_names_its_line_and_remedy(text, line, advice):
    with pytest.raises(UsageError, match=rf"^a\.toml, line {line}: .*{re.escape(advice)}"):
        rules_from_toml(text, "a.toml")
