"""The rows that are made from an export's records."""

import pytest

from seedloft.core.folder import Folder
from seedloft.core.progress import SILENT
from seedloft.stages.exported_blogs import read_exports
from support.collections import column, sql
from support.stages.exported_blogs import HOME, disqus, import_items, take_in
from support.xml_exports import wxr_comment, wxr_item


def test_a_killed_import_is_finished_from_its_records(collection, monkeypatch):
    def killed(*_):
        raise KeyboardInterrupt

    body = '<p onclick="go()">Low <a href="/tide">tide</a></p><script>go()</script><img src="/a.png">'
    item = wxr_item(1, body, site=HOME[:-1], tags=["Sea Walls"], comments=[wxr_comment(5)])
    monkeypatch.setattr("seedloft.stages.importing.read_exports", killed)
    with pytest.raises(KeyboardInterrupt):
        import_items(collection, item)
    assert read_exports(Folder(collection), SILENT) == [HOME]
    assert read_exports(Folder(collection), SILENT) == []

    [(html, *rest)] = sql(collection, "SELECT html, tags, routes, export_file, len(comments) FROM blog_posts")
    assert "go()" not in html and f'href="{HOME}tide"' in html
    assert rest == [["Sea Walls"], ["export"], "export.xml", 1]
    assert column(collection, "SELECT needs FROM requisites") == [[f"{HOME}a.png"]]
    [remedy] = column(collection, "SELECT remedy FROM gaps WHERE kind = 'file'")
    assert remedy.startswith("Run `seedloft harvest")


def test_an_older_export_undoes_nothing_of_a_newer_one(collection):
    def items(year, link, **paid):
        dated = {"site": HOME[:-1], "post_modified": f"{year}-01-01 00:00:00"}
        return wxr_item(1, "Eels", meta=paid, **dated), wxr_item(2, "Weirs", link=HOME + link, **dated)

    import_items(collection, *items(2024, "new/", _is_paid="1"), name="newer.xml")
    import_items(collection, *items(2020, "old/"), name="older.xml")

    posts = sql(collection, "SELECT url, restricted FROM blog_post_versions ORDER BY url")
    assert posts == [(f"{HOME}new/", False), (f"{HOME}post-1/", True)]


def test_a_services_comment_on_a_standing_page_counts_as_attached(collection):
    import_items(collection, wxr_item(1, link=f"{HOME}about/", post_type="page"))
    said = take_in(collection, disqus({f"{HOME}about/": [(1, "Bo", "Hello")]}), "disqus.xml").summary
    assert said[-1] == "1 comment is attached to posts or pages that are held."
