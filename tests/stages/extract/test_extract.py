import pytest

from seedloft.core.errors import UsageError
from seedloft.core.folder import Folder
from seedloft.core.settings.file import update_settings
from seedloft.curate.exports import post_rows
from seedloft.stages.extract import extract
from support.collections import column
from support.steps import harvested_blog


def test_raw_markup_is_stored_for_every_post_on_request(collection, build_once):
    build_once(harvested_blog)
    assert column(collection, "SELECT count(markup) FROM blog_posts") == [4]
    update_settings(Folder(collection), {"harvest.all_markup": True})
    extract(collection)
    assert column(collection, "SELECT count(markup) FROM blog_posts") == [8]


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
