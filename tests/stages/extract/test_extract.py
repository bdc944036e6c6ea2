import pytest

from seedloft.core.errors import UsageError
from seedloft.curate.exports import post_rows
from seedloft.stages.extract import extract
from support.steps import harvested_blog


def test_an_edited_rule_takes_effect_and_makes_no_versions(collection, build_once):
    build_once(harvested_blog)
    before, rules = list(post_rows(collection)), collection / "rules" / "weir.example.toml"
    rules.write_text('[[body]]\nselect = ".story p:first-child["\n')
    with pytest.raises(UsageError, match="line 2"):
        extract(collection)
    assert list(post_rows(collection)) == before
    rules.write_text('[[body]]\nselect = ".story p:first-child"\n')
    extract(collection)
    newest = next(post_rows(collection))
    assert (newest["text"], newest["versions"]) == (before[0]["text"].split("\n")[0], 1)
    rules.unlink()
    extract(collection)
    assert list(post_rows(collection)) == before
