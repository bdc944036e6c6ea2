"""Passwords in URLs are stored nowhere."""

from seedloft.stages.collect import collect
from seedloft.stages.decide import decide
from support.collections import column, dump, submission
from support.stages.passwords import URL, holders


def test_posts_lists_and_notes_are_stored_without_passwords(collection, tmp_path):
    (listed := tmp_path / "seeds.txt").write_text(f"{URL}-2\n")
    post = submission("a", f"Files: [erin:zebra@news.exa…]({URL}) and <{URL}-3>")
    collect(collection, [dump(tmp_path / "t.ndjson", post), listed])
    decide(collection, "accept", [URL], note=f"From {URL}")
    assert holders(collection) == []
    assert len(column(collection, "SELECT url FROM seeds WHERE url LIKE 'http://news.example/files%'")) == 3
