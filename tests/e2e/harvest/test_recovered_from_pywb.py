"""Real pywb serves an earlier harvest of the demo's blogs, whose live sites are gone."""

import time

from seedloft.cli.demo import story
from seedloft.cli.demo.pages import blog_pages
from seedloft.curate.exports import post_rows
from seedloft.stages.harvest import harvest
from support.collections import new_collection, sql
from support.replay import check_warcs, pywb
from support.server import Reply
from support.steps import lose_database_and_repair

READ = ("title", "published", "author", "tags", "text", "html", "media", "comments")


def posts(collection):
    return {post["url"]: {name: post[name] for name in READ} for post in post_rows(collection)}


def files(collection):
    return set(
        sql(
            collection,
            """SELECT url, payload_digest FROM captures
               WHERE status = 200 AND regexp_matches(content_type, '^(image/|text/css)')""",
        )
    )


def dates(collection):
    """To the second, which is all that an archive tells."""
    return dict(sql(collection, "SELECT url, floor(epoch(fetched_at)) FROM blog_posts"))


def test_recovery_gives_the_posts_comments_and_pictures_of_the_harvest(
    collection, secure_web, tmp_path, monkeypatch
):
    blogs, urls = story.blogs(), [blog.url for blog in story.blogs()]
    for blog in blogs:
        for url, page in blog_pages(blog).items():
            secure_web.pages[url] = Reply(page.text, content_type=page.content_type)
    harvest(collection, urls)
    live = posts(collection)
    assert set(live) == {blog.link(post) for blog in blogs for post in blog.posts}
    assert any(post["comments"] for post in live.values())
    assert any(url in post["media"] for url, _ in files(collection) for post in live.values())

    secure_web.pages.clear()
    time.sleep(1 - time.time() % 1)  # so that no copy's date is also the time of its recovery
    monkeypatch.setenv("NO_PROXY", "127.0.0.1,localhost")  # pywb asks itself at the latter
    recovered = new_collection(tmp_path / "recovered")
    with pywb(collection / "index", collection / "warc", tmp_path / "pywb") as archive:
        outcome = harvest(recovered, urls, recover=True, recover_from=archive)
    assert not outcome.failures
    check_warcs(*recovered.glob("warc/*.warc.gz"))

    for is_rebuilt in (False, True):
        if is_rebuilt:
            lose_database_and_repair(recovered)
        assert posts(recovered) == live
        assert files(recovered) == files(collection)
        assert dates(recovered) == dates(collection)
        for url, copy in sql(recovered, "SELECT url, recovered_from FROM blog_posts"):
            assert copy.startswith(f"{archive}/") and copy.endswith(f"/{url}")
        assert not sql(recovered, "SELECT url FROM captures WHERE starts_with(url, ?)", archive)
