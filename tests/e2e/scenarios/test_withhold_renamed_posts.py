"""A takedown follows its post to a new URL, and catches no other."""

from seedloft.curate.exports import post_rows
from seedloft.stages.extract import extract
from seedloft.stages.harvest import harvest
from seedloft.stages.verify import verify
from seedloft.stages.withhold import lift, withhold, withholdings
from support.blogs import Blog, prose
from support.collections import column
from support.leaks import packed_and_posts, showing
from support.server import redirect
from support.shared_runs import SharedRuns

runs = SharedRuns()


class BlogWithGuids(Blog):
    def item(self, entry, link=None, guid=None):
        return super().item(entry, link, f"{self.home}?p={entry.number}")


def rename(blog, entry, slug, *, redirects):
    old = blog.url(entry)
    entry.slug = slug
    del blog.web.pages[old]
    blog.publish()
    if redirects:
        blog.web.pages[old] = redirect(blog.url(entry))


def exported(collection):
    return sorted(row["url"] for row in post_rows(collection))


def take_down(collection, urls):
    return withhold(collection, urls, reason="asked")


def test_it_follows_a_guid_through_renames_and_a_rebuild_until_it_is_lifted(collection, web):
    blog = BlogWithGuids(web, posts=4)
    harvest(collection, [blog.home])
    post, others = blog.write(), sorted(blog.urls[1:])
    post.title, post.body = "Hushone", f"<p>Hushone {prose('one')}</p>"
    blog.publish()
    harvest(collection)
    withhold(collection, [first := blog.url(post)], reason="asked")
    for name, redirects in (("hushtwo", True), ("hushthree", False)):
        post.title, post.body = name, f"<p>{name} {prose(name)}</p>"
        rename(blog, post, name, redirects=redirects)
        harvest(collection)
        assert exported(collection) == others
    assert column(collection, "SELECT missed FROM blogs") == [0]
    assert set(withholdings(collection)[0]["also"]) >= {blog.url(post)}
    assert "Hushone" not in (collection / "decisions.jsonl").read_text()
    web.hits.clear()
    harvest(collection, full=True)
    assert blog.url(post) not in web.asked
    extract(collection)
    assert exported(collection) == others
    (collection / "collection.duckdb").unlink()
    verify(collection, repair=True)
    withhold(collection, [first], reason="asked again")
    assert exported(collection) == others
    assert not showing(packed_and_posts(collection), "Hushone", "hushtwo", "hushthree", first)
    assert not lift(collection, [blog.url(post)]).failures
    assert blog.url(post) in exported(collection) and withholdings(collection) == []


@runs.test
async def test_a_post_withheld_before_any_harvest_is_followed_too(host):
    blog = host.blog(posts=3)
    await host.run(take_down, blog.urls[0])
    await host.harvest(blog.home)
    rename(blog, blog.entries[0], "note-renamed-2", redirects=True)
    await host.harvest()
    assert sorted(host.post_urls) == sorted(blog.urls[1:])


@runs.test
async def test_without_a_guid_it_goes_by_title_date_and_text_and_spares_namesakes(host):
    blog = host.blog(posts=6, in_feed=3)
    retitled, namesake, *_, rewritten = blog.entries
    namesake.title = retitled.title
    blog.publish()
    await host.harvest(blog.home)
    await host.run(take_down, blog.url(retitled), blog.url(rewritten))
    title, retitled.title = retitled.title, "On second thoughts"
    retitled.body += "<p>A postscript.</p>"
    rewritten.body = f"<p>{prose('rewritten')}</p>"
    later = blog.write()
    later.title, later.body = title, f"<p>{prose('later')}</p><blockquote>{retitled.body[:150]}</blockquote>"
    rename(blog, retitled, "note-second-thoughts-5", redirects=False)
    rename(blog, rewritten, "note-anew-0", redirects=False)
    await host.harvest(full=True)
    assert {blog.url(retitled), blog.url(rewritten)} <= set(host.asked)
    assert sorted(host.post_urls) == sorted(set(blog.urls) - {blog.url(retitled), blog.url(rewritten)})


@runs.test
async def test_a_guid_that_every_entry_has_tells_nothing(host):
    class Careless(Blog):
        def item(self, entry, link=None, guid=None):
            return super().item(entry, link, "tag:weir.example,2020:post")

    blog = Careless(host, host.home, posts=3)
    await host.harvest(blog.home)
    await host.run(take_down, taken := blog.urls[0])
    blog.write()
    blog.publish()
    await host.harvest()
    assert sorted(host.post_urls) == sorted(set(blog.urls) - {taken})
