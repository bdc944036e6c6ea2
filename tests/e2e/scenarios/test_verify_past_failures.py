"""What `status` says is failing, before and after a repair."""

import pytest

from seedloft.stages.capture import capture
from seedloft.stages.decide import add_seeds
from seedloft.stages.harvest import harvest
from seedloft.stages.score import score
from seedloft.stages.status import status_figures
from seedloft.stages.verify import verify
from support.blogs import Blog, prose, xml


def troubles(collection):
    found = status_figures(collection)
    return (
        sorted((fault["stage"], fault["message"]) for fault in found["failing"]),
        sorted((one["url"], one["flag"], one["problem"]) for one in found["findings"]),
    )


def repaired(collection):
    (collection / "collection.duckdb").unlink()
    assert not verify(collection, repair=True).failures
    return troubles(collection)


def test_failing_blogs_are_still_failing_and_mended_ones_are_not(collection, web):
    names = ("sound", "closed", "parked", "notice", "mended")
    _, closed, parked, notice, mended = blogs = [
        Blog(web, f"http://{name}.example/", posts=4) for name in names
    ]
    web.pages["http://empty.example/"] = "<title>Welcome</title><h1>Welcome</h1>"
    web.pages["http://empty.example/sitemap.xml"] = xml(
        "<urlset><url><loc>http://empty.example/2020/01/lost/</loc></url></urlset>"
    )
    del web.pages[mended.home]
    harvest(collection, [*(blog.home for blog in blogs), "http://never.example/", "http://empty.example/"])
    mended.publish()
    del web.pages[closed.home], web.pages[f"{notice.home}feed/"]
    web.pages[parked.home] = "<title>For sale</title><h1>This domain is for sale</h1>"
    web.pages[notice.home] = "<title>Back soon</title><h1>Down for maintenance</h1>"
    harvest(collection)
    before = troubles(collection)
    assert len(before[0]) == 5 and "mended" not in str(before)
    assert repaired(collection) == before
    verify(collection, repair=True)
    assert troubles(collection) == before
    for blog in blogs:
        blog.publish()
    harvest(collection)
    assert len(troubles(collection)[0]) == 2


@pytest.mark.parametrize("one_lives", [False, True])
def test_seeds_that_could_not_be_captured_are_still_named(collection, web, one_lives):
    scored, unscored, living = (f"http://news.example/{name}" for name in ("scored", "unscored", "living"))
    web.pages[living] = f"<title>The weir</title><p>{prose(1, 200)}</p>"
    add_seeds(collection, [scored, *[living] * one_lives])
    score(collection)
    add_seeds(collection, [unscored])
    capture(collection)
    failing, findings = before = troubles(collection)
    assert [url for url, *_ in findings] == [scored, unscored]
    assert len(failing) == (0 if one_lives else 2)
    assert repaired(collection) == before
