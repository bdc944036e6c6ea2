"""Extracting again with every kind of markup."""

from seedloft.core.folder import Folder
from seedloft.core.settings.file import update_settings
from seedloft.stages.extract import extract
from support.collections import column
from support.steps import harvested_blog


def test_raw_markup_is_stored_for_every_post_on_request(collection, build_once):
    build_once(harvested_blog)
    assert column(collection, "SELECT count(markup) FROM blog_posts") == [4]
    update_settings(Folder(collection), {"harvest.all_markup": True})
    extract(collection)
    assert column(collection, "SELECT count(markup) FROM blog_posts") == [8]
