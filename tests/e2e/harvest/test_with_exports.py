"""An export and a harvest of one blog are one blog, whichever comes first."""

from zipfile import ZipFile

import pytest

from seedloft.curate.exports import export
from seedloft.stages.extract import extract
from seedloft.stages.harvest import harvest
from seedloft.stages.qa import qa
from seedloft.stages.status import status
from seedloft.stages.verify import verify
from seedloft.stages.withhold import withhold
from support.blogs import Blog, Entry, prose
from support.collections import column, sql
from support.server import Reply
from support.stages.exported_blogs import (
    HOME,
    disqus,
    ghost_export,
    import_items,
    item_of,
    public_rows,
    take_in,
)
from support.web_archive import ARCHIVE, WebArchive
from support.xml_exports import wxr_comment, wxr_item

PICTURE = "http://pictures.example/weir.png"
either_order = pytest.mark.parametrize("export_first", [True, False])


def both(collection, export_first, *items, site=HOME, **options):
    steps = [
        lambda: import_items(collection, *items, site=site),
        lambda: harvest(collection, [HOME], **options),
    ]
    for step in steps if export_first else [*reversed(steps), steps[1]]:
        assert not step().failures


def rebuilds_the_same(collection):
    before = public_rows(collection)
    extract(collection)
    assert public_rows(collection) == before
    assert not verify(collection).failures
    (collection / "collection.duckdb").unlink()
    assert not verify(collection, repair=True).failures
    assert public_rows(collection) == before


@either_order
def test_each_fills_the_holes_of_the_other(collection, web, export_first):
    blog, site = Blog(web, posts=5), "https://www.weir.example/"
    newest, talked, short_linked, renamed, _ = blog.entries
    deleted = Entry(-3, "lost", "Lost at sea", f'<p>{prose("lost")}</p><img src="{PICTURE}">')
    unlinked = Entry(-2, "unlinked", "Nothing leads here", f"<p>{prose('unlinked')}</p>")
    talked.comments = [("Ben", "Thanks!"), ("Cy", "It's a fine weir."), ("Ben", "Thanks!")]
    blog.publish()
    talked.comments.append(("Di", "Only the export has this."))
    web.pages[blog.url(unlinked)] = blog.page(unlinked)
    web.pages[PICTURE] = Reply(b"\x89PNG", content_type="image/png")
    web.pages[f"{HOME}?p=3"] = Reply(status=301, headers={"Location": blog.url(short_linked)})
    links = {short_linked.slug: f"{site}?p=3", renamed.slug: f"{site}old-name"}
    items = [
        item_of(blog, entry, site, **({"link": links[entry.slug]} if entry.slug in links else {}))
        for entry in (*blog.entries[1:], deleted, unlinked)
    ]
    about = wxr_item(90, prose("about"), link=f"{site}about", post_type="page", comments=[wxr_comment(7)])
    both(collection, export_first, *items, about, site=site)

    assert sql(collection, "SELECT blog, posts, claimed_posts FROM blogs") == [(HOME, 7, 7)]
    posts = sql(collection, "SELECT title, export_file, versions, flags, gone, tags FROM blog_posts")
    assert {title: tuple(rest) for title, *rest in posts} == {
        newest.title: (None, 1, [], False, []),
        **{entry.title: (None, 1, [], False, ["rivers"]) for entry in (*blog.entries[1:], unlinked)},
        deleted.title: ("export.xml", 1, [], True, ["rivers"]),
    }
    assert column(collection, "SELECT count(*) FROM blog_post_versions") == [7]
    assert sql(collection, "SELECT url, export_file FROM blog_standing_pages") == [(f"{HOME}about/", None)]
    assert sql(
        collection, "SELECT post_url, id, parent, export_file FROM blog_comments ORDER BY 1, place"
    ) == [
        (blog.url(talked), "comment-30", None, None),
        (blog.url(talked), "comment-31", "comment-30", None),
        (blog.url(talked), "comment-32", "comment-30", None),
        (blog.url(talked), "comment-33", "comment-30", "export.xml"),
        (f"{HOME}about/", "comment-7", None, "export.xml"),
    ]
    assert column(collection, "SELECT status FROM captures WHERE url = ?", PICTURE) == [200]
    assert column(collection, "SELECT DISTINCT page FROM gaps WHERE matters") == [blog.url(deleted)]
    assert "7 of 7 known posts, 1 of them only from the export; 6 replay whole" in str(status(collection))
    rebuilds_the_same(collection)


@either_order
def test_the_export_has_the_text_behind_a_paywall(collection, web, export_first):
    blog = Blog(web, posts=4)
    paid = blog.entries[1]
    opening, hidden = prose("opening"), prose("hidden")
    paid.body = f"<p>{opening}</p><p>Subscribe to continue reading.</p>"
    blog.publish()
    paid.body = f"<p>{opening}</p><p>{hidden}</p>"
    steps = [
        lambda: take_in(collection, ghost_export(blog, paid), "ghost.json", blogs=[HOME]),
        lambda: harvest(collection, [HOME]),
    ]
    for step in steps if export_first else reversed(steps):
        assert not step().failures
    query = "SELECT url, flags, versions, export_file FROM blog_posts WHERE restricted"
    assert sql(collection, query) == [(blog.url(paid), [], 1, "ghost.json")]
    assert column(
        collection, "SELECT restricted FROM blog_post_versions WHERE contains(text, ?)", hidden
    ) == [True]
    export(collection, "wacz", wacz := collection.parent / "open.wacz")
    with ZipFile(wacz) as package:
        pages = b"".join(package.read(name) for name in package.namelist() if name.startswith("pages/"))
    assert prose(blog.entries[0].number).encode() in pages and hidden.encode() not in pages
    assert "4 of 4 known posts; 3 replay whole" in str(status(collection))


@either_order
def test_a_dead_blog_is_recovered_around_its_export(collection, web, export_first):
    blog, archive = Blog(web, posts=5, in_feed=2), WebArchive(web)
    lost = blog.entries[-1]
    lost.body += f'<img src="{PICTURE}">'
    del web.pages[blog.url(lost)]
    web.pages[PICTURE] = Reply(b"\x89PNG", content_type="image/png")
    archive.snapshot("2021-01-01")
    archive.take_down()
    items = [item_of(blog, entry, "https://weir.example/") for entry in blog.entries]
    both(collection, export_first, *items, site="https://weir.example/", recover=True, recover_from=ARCHIVE)
    query = "SELECT title, export_file, recovered_from IS NOT NULL, versions, flags FROM blog_posts"
    assert sql(collection, f"{query} ORDER BY published DESC") == [
        *((entry.title, None, True, 1, []) for entry in blog.entries[:-1]),
        (lost.title, "export.xml", False, 1, []),
    ]
    assert sql(collection, "SELECT blog, claimed_posts FROM blogs") == [(HOME, 5)]
    assert PICTURE in column(collection, "SELECT url FROM captures WHERE recovered_from IS NOT NULL")
    rebuilds_the_same(collection)


def test_a_newer_export_gives_an_edited_post_a_new_version(collection, web):
    blog = Blog(web, posts=4)
    both(collection, True, *(item_of(blog, entry) for entry in blog.entries))
    edited = blog.entries[0]
    edited.body += "<p>Postscript: the sluice was mended.</p>"
    when = {"post_modified": "2099-01-01 09:00:00", "post_modified_gmt": "2099-01-01 08:00:00"}
    import_items(collection, *(item_of(blog, entry, **when) for entry in blog.entries), name="newer.xml")
    query = """SELECT url, version, export_file, current, contains(text, 'Postscript') FROM blog_post_versions
               QUALIFY count(*) OVER (PARTITION BY url) > 1 ORDER BY version"""
    url = blog.url(edited)
    assert sql(collection, query) == [(url, 1, None, False, False), (url, 2, "newer.xml", True, True)]
    blog.publish()
    harvest(collection, full=True)
    assert sql(collection, query) == [(url, 1, None, False, False), (url, 2, None, True, True)]


def test_a_blog_that_is_only_exported_is_fetched_only_on_request(collection, web):
    blog = Blog(web, posts=2)
    web.pages[PICTURE] = Reply(b"\x89PNG", content_type="image/png")
    blog.entries[0].body += f'<img src="{PICTURE}">'
    blog.entries[0].comments = [("Ben", "Thanks!")]
    import_items(collection, *(item_of(blog, entry) for entry in blog.entries))
    assert sorted(column(collection, "SELECT url FROM gaps WHERE matters")) == sorted([PICTURE, *blog.urls])
    rebuilds_the_same(collection)
    qa(collection)
    assert "failed" not in str(status(collection)) and not web.hits

    qa(collection, patch=True)
    assert sorted(column(collection, "SELECT url FROM gaps WHERE matters")) == sorted(blog.urls)
    assert not [hit for hit in web.hits if hit.target.startswith(HOME)]


@either_order
def test_disqus_threads_attach_to_their_posts_once(collection, web, export_first):
    blog = Blog(web, posts=4)
    entry = blog.entries[0]
    entry.comments = [("Ben", "On the page too.")]
    blog.publish()
    entry.comments.append(("Cy", "In WordPress too."))
    said = [(901, "Ben", "On the page too."), (902, "Cy", "In WordPress too."), (903, "Di", "Only here.")]
    threads = disqus(
        {blog.url(entry).replace("http:", "https:"): said, "https://weir.example/gone/": [(904, "Ed", "Hm.")]}
    )
    if export_first:
        assert "4 comments are kept for pages" in str(take_in(collection, threads, "disqus.xml"))
        assert column(
            collection, "SELECT count(*) FROM blog_comments UNION ALL SELECT count(*) FROM blogs"
        ) == [4, 0]
    both(collection, export_first, item_of(blog, entry))
    take_in(collection, threads, "disqus.xml")
    assert sql(
        collection, "SELECT post_url, blog, author, export_file FROM blog_comments ORDER BY 1, place"
    ) == [
        (blog.url(entry), HOME, "Ben", None),
        (blog.url(entry), HOME, "Cy", "disqus.xml"),
        (blog.url(entry), HOME, "Di", "disqus.xml"),
        ("https://weir.example/gone/", HOME, "Ed", "disqus.xml"),
    ]
    assert set(column(collection, "SELECT post_title FROM blog_comments")) == {entry.title, "Thread"}
    assert column(collection, "SELECT count(*) FROM blog_posts") == [4]


def test_takedowns_cover_what_was_exported_and_hold_after_a_harvest(collection, web):
    blog = Blog(web, posts=4)
    hidden, talked, *_ = blog.entries
    hidden.comments = [("Ben", "On a withheld post.")]
    talked.comments = [("Cy", "A regretted remark."), ("Di", "A kind word."), ("Ed", "By a withheld reader.")]
    blog.publish()
    about = wxr_item(90, prose("about"), link=f"{HOME}about/", post_type="page", comments=[wxr_comment(7)])
    import_items(collection, *(item_of(blog, entry) for entry in blog.entries), about)
    take_in(collection, disqus({f"{HOME}gone/": [(904, "Flo", "Hm.")]}), "disqus.xml")
    withhold(collection, [blog.url(hidden), f"{HOME}about/", f"{HOME}gone/"], reason="asked")
    withhold(collection, [blog.url(talked)], comment="comment-20", reason="asked")
    withhold(collection, commenter="Ed", reason="asked")
    for step in (lambda: None, lambda: harvest(collection, [HOME])):
        step()
        assert sorted(column(collection, "SELECT url FROM blog_posts")) == sorted(blog.urls[1:])
        assert column(collection, "SELECT author FROM blog_comments") == ["Di"]
        assert column(collection, "SELECT url FROM blog_standing_pages") == []
        assert not {blog.url(hidden), f"{HOME}about/"} & set(column(collection, "SELECT page FROM gaps"))


def test_comments_are_matched_again_when_a_harvest_adds_some_or_is_lost(collection, web):
    blog = Blog(web, posts=4)
    entry = blog.entries[0]
    entry.comments = [("Ben", "On the page first.")]
    blog.publish()
    entry.comments.append(("Cy", "In the export first."))
    import_items(collection, item_of(blog, entry))
    of_export = set((collection / "warc").iterdir())
    query = "SELECT author, export_file FROM blog_comments ORDER BY place"
    harvest(collection, [HOME])
    assert sql(collection, query) == [("Ben", None), ("Cy", "export.xml")]

    entry.comments.append(("Di", "Written since."))
    blog.publish()
    harvest(collection, full=True)
    assert sql(collection, query) == [("Ben", None), ("Cy", None), ("Di", None)]

    for path in set((collection / "warc").iterdir()) - of_export:
        path.unlink()
    verify(collection, repair=True)
    assert sql(collection, query) == [("Ben", "export.xml"), ("Cy", "export.xml")]
