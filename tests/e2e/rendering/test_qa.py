"""`qa`: replaying captures, and patching their gaps."""

import json

import pytest
from typer.testing import CliRunner

from seedloft import UsageError, harvest, import_archives, qa
from seedloft.cli.commands import app
from seedloft.core.folder import Folder
from seedloft.stages.events.qa import QaEvent
from seedloft.store.database import execute
from support.blogs import Blog, prose
from support.browser import browser_allowed
from support.collections import sql
from support.server import Reply
from support.wacz import Packed
from support.warcs import by_record, response

PAGE = "http://news.example/story"
PICTURE = Reply("GIF89a", content_type="image/gif")


def gaps(collection):
    return set(sql(collection, "SELECT page, url, kind FROM gaps WHERE matters"))


def test_an_imported_page_is_replayed_with_no_network_and_then_patched(collection, web, tmp_path):
    code = "fetch('/figures.json'); fetch('/clock?_=' + Date.now())"
    page = response(PAGE, f"<p>{prose(1)}</p><img src=/a.gif><script>{code}</script>")
    (tmp_path / "old.warc.gz").write_bytes(
        by_record([page, response("http://news.example/clock?_=1600000000000", "1")])
    )
    import_archives(collection, [tmp_path / "old.warc.gz"])
    picture, figures = "http://news.example/a.gif", "http://news.example/figures.json"
    web.pages |= {picture: PICTURE, figures: Reply("{}", content_type="application/json")}

    qa(collection, [PAGE])
    assert gaps(collection) == {(PAGE, picture, "file"), (PAGE, None, "unrendered")}
    with browser_allowed():
        printed = CliRunner().invoke(app, ["qa", str(collection), "news.example/story", "--json"])
        assert {gap["url"] for gap in json.loads(printed.stdout)["gaps"] if gap["matters"]} == {
            picture,
            figures,
        }
        assert web.asked == []
        outcome = qa(collection, patch=True, delay=0)
    assert (gaps(collection), outcome.counts["patched"]) == (set(), 2)
    assert PAGE not in web.asked and {picture, figures} <= Packed(collection).urls


def test_a_patch_fetches_a_missed_post_and_what_it_needs(collection, web):
    blog = Blog(web, posts=6)
    blog.entries[-1].body += '<img src="/weir.gif">'
    blog.publish()
    web.pages[f"{blog.home}weir.gif"] = PICTURE
    missed, page = blog.urls[-1], web.pages[blog.urls[-1]]
    web.pages[missed] = Reply("Sorry", 500)
    harvest(collection, [blog.home])
    assert gaps(collection) == {(missed, missed, "post")}
    web.pages[missed] = page
    qa(collection, patch=True)
    assert (gaps(collection), sql(collection, "SELECT count(*) FROM blog_posts")) == (set(), [(6,)])


def test_a_page_from_an_older_release_that_runs_no_script_is_whole_with_no_browser(collection, web):
    harvest(collection, [Blog(web, posts=4).home])
    for check in (qa, harvest):
        execute(Folder(collection), "DELETE FROM renderings")
        assert gaps(collection)
        check(collection)
        assert gaps(collection) == set()


def test_a_url_that_is_not_held_is_named(collection):
    assert qa(collection).of(QaEvent.NOTHING)
    assert "news.example/story" in qa(collection, [PAGE]).failures[0]
    with pytest.raises(UsageError, match="not a URL"):
        qa(collection, ["the story"])
