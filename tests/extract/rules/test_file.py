import pytest
from hypothesis import given
from hypothesis import strategies as st

from seedloft.core.errors import UsageError
from seedloft.extract.posts.read import read_post
from seedloft.extract.rules.file import rules_from_toml, rules_to_toml
from seedloft.extract.rules.layers import layer_from_toml
from seedloft.extract.rules.model import SiteRules
from support.themes import CLASSIC, learned, page, story


def test_learned_rules_survive_their_file():
    rules = learned(CLASSIC)
    assert rules_from_toml(rules_to_toml(rules), "weir.toml") == rules


def test_a_file_saved_on_windows_reads_the_same():
    rules = learned(CLASSIC)
    assert rules_from_toml("\ufeff" + rules_to_toml(rules).replace("\n", "\r\n"), "weir.toml") == rules


@given(st.text(min_size=1))
def test_any_text_from_a_page_stays_text(text):
    rules = SiteRules(site_names=(text,), author_names={text: text})
    assert rules_from_toml(rules_to_toml(rules), "weir.toml") == rules


def test_an_edit_takes_effect():
    text = rules_to_toml(learned(CLASSIC)).replace("h1.headline", "span.when")
    assert (
        read_post(page(CLASSIC, story(20)), rules_from_toml(text, "a"), listed=True).title == "August 6, 2019"
    )


def test_a_short_file_written_by_hand_is_enough():
    rules = rules_from_toml(
        'body = ".words"\n[author]\nselect = ".line"\npattern = "by (.+) on"', "weir.toml"
    )
    post = read_post(page(CLASSIC, story(20)), rules, listed=True)
    assert (post.text, post.author) == (story(20).text, story(20).author)


@pytest.mark.parametrize(
    ("text", "line", "advice"),
    [
        ('fit = 1\nhome = "open', 2, "quotes"),
        ('[[body]]\nselect = "p"\n[[body]]\nselect = "div..x"', 4, "not a CSS selector"),
        ('[[body]]\nselect = "p"\n\n[[title]]\nselct = "h1"', 5, "Write `select`"),
        ('\n[[title]]\nattribute = "content"', 2, "has no `select`"),
        ('[[author]]\nselect = "p"\npattern = "by ("', 3, "regular expression"),
        ('\ndate_order = "day first"', 2, "dmy, mdy, ymd"),
        ('use_canonical = "no"', 1, "true or false"),
        ('[[title]]\nselect = "h1"\n[trust]\ntitle = { meta = 7 }', 4, "from 0 to 1"),
        ('fit = 1\nfit = [\n"a",\n]', 4, "set twice"),
        ('[comments]\nselect = "li"\n[comments]', 3, "set twice"),
        ('[records.a]\ntable = "table"\nmax_pages = 0', 3, "Write 1 or more"),
        ("post_urls = [3]", 1, "must be text"),
        ('[fields]\nmood = ".mood"\ntitle = "h1"', 3, "above the first [heading]"),
        (
            '[records.a]\nselect = "li"\n[records.a.fields]\ndate_order = "dmy"',
            4,
            "above the first [heading]",
        ),
        ('[records.a]\nselect = "li"\n[records.a.fields]\nmax_pages = 3', 4, "under [records.a]"),
    ],
)
def test_a_mistake_is_reported_with_file_line_and_remedy(text, line, advice):
    with pytest.raises(UsageError) as error:
        rules_from_toml(text, "rules/weir.toml")
    assert str(error.value).startswith(f"rules/weir.toml, line {line}: ")
    assert advice in str(error.value)


SHORTHAND = """\
fit = 1
date_order = " DMY"
title = []
author = ["p ", { select = "//b", clean = { remove = "re:x" }, required = false }]
fields.a = []
fields.b = { select = "p", type = "Number", clean = [{ replace = "a", by = "" }, { case = "lower" }] }
comments = { select = "li", author = "b" }
trust.title = { meta = 1, json-ld = 0.5 }
[records."a b"]
table = "table"
header_rows = 0
fields.x = { column = "A" }
form = { select = "form", values = { y = [1, ""], z = 2 } }
follow = { select = "a", fields = { q = "p" } }
[as_learned]
fit = "d0ff5974"
date_order = "5ddc83cd"
title = "4f53cda1"
author = "fc7dc765"
comments = "7bd3b7f5"
trust = "cc19b24c"
"fields.a" = "4f53cda1"
"fields.b" = "1c803cc0"
"records.a b" = "e4d04635"
"""


def test_stored_fingerprints_still_match():
    assert layer_from_toml(SHORTHAND, "weir.toml", "hand").parts == set()
    assert layer_from_toml(SHORTHAND.replace('"li"', '"dd"'), "weir.toml", "hand").parts == {"comments"}


def test_control_characters_are_written_as_valid_toml():
    rules = SiteRules(site_names=("".join(map(chr, range(160))),))
    assert rules_from_toml(rules_to_toml(rules), "weir.toml") == rules
