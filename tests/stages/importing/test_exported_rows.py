"""The rows that are made from an export's records."""

import pytest

from seedloft.core.folder import Folder
from seedloft.core.progress import SILENT
from seedloft.stages.exported_blogs import read_exports
from support.collections import column, sql
from support.stages.exported_blogs import HOME, import_items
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
