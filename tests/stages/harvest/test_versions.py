"""A recrawl never makes the archive worse."""

import csv

import pytest

from seedloft.core.errors import UsageError
from seedloft.curate.exports import comment_rows, export, post_rows
from seedloft.stages.status import status
from support.stages.versions import worsened


def test_the_good_text_and_the_comments_stay_and_the_rest_is_told(collection, build_once, tmp_path):
    blog, texts, outcome = build_once(worsened)
    texts[blog.urls[4]] += "\n\nCorrection: a cormorant."
    now = list(post_rows(collection))
    assert {post["url"]: post["text"] for post in now} == texts
    assert [post["flags"] for post in now] == [["teaser"], ["spam"], ["stub"], ["notice"], [], ["notice"], []]
    assert [(post["versions"], post["gone"]) for post in now] == [(2, False)] * 6 + [(1, False)]
    assert "5 posts are flagged" in outcome.warnings[0]
    for said in (outcome.summary, status(collection).summary):
        assert any(f"flagged {blog.urls[0]} as teaser" in line for line in said)

    comments = [(row["post_url"], row["author"], row["gone"]) for row in comment_rows(collection)]
    edited = blog.urls[4]
    assert comments == [
        (edited, "Ben", False),
        (edited, "Ada", True),
        (edited, "Cy", True),
        (blog.urls[0], "Ada", False),
    ]
    assert len({comment["id"] for comment in now[4]["comments"]}) == 3

    export(collection, "versions", tmp_path / "versions.csv")
    with (tmp_path / "versions.csv").open(newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["url"] == blog.urls[0]]
    assert [(row["version"], row["current"], row["flags"]) for row in rows] == [
        *(("1", "True", ""), ("2", "False", "teaser"))
    ]


@pytest.mark.parametrize("what", ["seeds", "posts", "versions", "comments", "records", "wacz"])
def test_an_export_to_an_unknown_ending_is_refused(tmp_path, what):
    with pytest.raises(UsageError, match=r"ending \.md"):
        export(tmp_path, what, tmp_path / "p.md")
    assert not (tmp_path / "p.md").exists()
