"""The second harvest of a blog, after it has changed."""

from support.server import redirect
from support.shared_runs import SharedRuns

runs = SharedRuns()


async def harvested(host):
    blog = host.blog(posts=12)
    await host.harvest(blog.home)
    host.hits.clear()
    return blog


@runs.test
async def test_an_unchanged_blog_costs_a_few_conditional_requests(host):
    await harvested(host)
    before = host.posts
    await host.harvest()
    assert host.posts == before
    assert len(host.hits) == 4  # the home page, the feed, the newest post and one older one
    assert all("If-None-Match" in hit.headers for hit in host.hits)


@runs.test
async def test_more_new_posts_than_the_feed_holds_are_all_found(host):
    blog = await harvested(host)
    for _ in range(7):
        blog.write()
    blog.publish()
    await host.harvest()
    assert host.post_urls == blog.urls


@runs.test
async def test_an_edit_becomes_a_new_version(host):
    blog = await harvested(host)
    blog.entries[2].body += "<p>Correction: it was a cormorant.</p>"
    blog.publish()
    await host.harvest()
    ((url, text),) = host.sql("SELECT url, text FROM blog_posts WHERE versions = 2")
    assert (url, text.endswith("cormorant.")) == (blog.urls[2], True)
    assert host.post_urls == blog.urls


@runs.test
async def test_a_renamed_post_is_one_post_with_two_versions(host):
    blog = await harvested(host)
    entry, former = blog.entries[1], blog.urls[1]
    entry.slug, entry.title = "note-mended-10", "A mended headline"
    blog.publish()
    host.pages[former] = redirect(blog.url(entry))
    await host.harvest()
    assert host.post_urls == blog.urls
    assert host.sql("SELECT title FROM blog_posts WHERE versions = 2") == [("A mended headline",)]


@runs.test
async def test_a_vanished_post_is_kept_and_marked(host):
    blog = await harvested(host)
    everything = blog.urls
    del host.pages[blog.url(blog.entries.pop(1))]
    blog.publish()
    await host.harvest()
    assert host.post_urls == everything
    assert host.column("SELECT url FROM blog_posts WHERE gone") == [everything[1]]


@runs.test
async def test_a_new_theme_is_learned(host):
    blog = await harvested(host)
    blog.classes = ("masthead", "words")
    newest = blog.write()
    blog.publish()
    await host.harvest()
    assert ".words" in (host.collection / "rules" / f"{host.name}.toml").read_text()
    assert host.posts[0]["title"] == newest.title
    assert {post["versions"] for post in host.posts} == {1}


@runs.test
async def test_a_blog_that_is_down_keeps_what_was_harvested(host):
    await harvested(host)
    host.pages.clear()
    assert (await host.harvest()).failures
    assert host.sql("SELECT title, posts, problem FROM blogs") == [("Weir notes", 12, "HTTP 404")]
