"""Seeds with opposite decisions that turn out to be one page, and decisions that meet earlier ones."""

import csv

import pytest

from seedloft.curate.exports import export
from seedloft.stages.decide import add_seeds, decide
from seedloft.stages.explain import explain
from seedloft.stages.sheets import decide_from
from support.collections import sql
from support.stages.clashes import CLASHING, PAGE, SHORT, decide_and_merge, exported


@pytest.fixture
def merged(collection, build_once):
    build_once(decide_and_merge)
    return collection


def test_the_page_stays_accepted_and_the_clash_shows_until_it_is_settled(collection, build_once):
    clash = f"accepted as {SHORT} by Ann, but rejected as {PAGE} by Bob"
    assert clash in " ".join(build_once(decide_and_merge).warnings)
    assert clash in " ".join(explain(collection, SHORT).summary)
    assert exported(collection) == CLASHING
    assert sql(collection, "SELECT decision, curator FROM decisions") == [("accepted", "Ann")]
    assert decide(collection, "accept", [PAGE]).summary[0] == "Accepted 1 seed."
    assert exported(collection) == [(*CLASHING[0][:3], [])]


def test_a_sheet_leaves_a_clash_alone_or_settles_it(merged, tmp_path):
    export(merged, "seeds", sheet := tmp_path / "seeds.csv")
    assert decide_from(merged, sheet).counts["changed"] == 0
    [row] = csv.DictReader(sheet.read_text(encoding="utf-8-sig").splitlines(keepends=True))
    sheet.write_text(f"url,decision,revision\n{row['url']},no,{row['revision']}\n")
    assert not decide_from(merged, sheet).failures
    assert sql(merged, "SELECT decision, clash FROM seeds") == [("rejected", None)]


def test_added_text_is_read_as_a_list_is(collection):
    bad = "https://example,org/f\nhttp://https://example.org/h\nreport.pdf\n"
    good = "https://a.example/1 https://a.example/2\nhttps://a.example/3\tA title\n"
    failures = add_seeds(collection, bad + good).failures
    assert [failure.partition(":")[0] for failure in failures] == ["line 1", "line 2", "line 3"]
    assert sql(collection, "SELECT url, note FROM seeds ORDER BY url") == [
        ("https://a.example/1", None),
        ("https://a.example/2", None),
        ("https://a.example/3", "A title"),
    ]
