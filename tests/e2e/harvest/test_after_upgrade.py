"""After an upgrade that reads pages differently, an unchanged page is not an edit."""

from dataclasses import replace

import pytest

from seedloft.core.folder import Folder
from seedloft.core.progress import SILENT
from seedloft.extract.posts import read
from seedloft.extract.rules.model import HAND
from seedloft.sources.blogs import paging, readings
from seedloft.stages import extract as extracting
from seedloft.stages.collection import open_collection
from seedloft.stages.extract import extract_after_upgrade, upgrade
from seedloft.stages.harvest import harvest
from seedloft.stages.steps.rule_files import learned_rules, load_rules, rule_path, save_learned
from seedloft.stages.withhold import withhold
from support.blogs import Blog, prose
from support.collections import column, sql

MISREAD = "Buy cheap viagra"
SECRET = "My neighbour owes the miller money."


def misread(post):
    return post and replace(post, text=f"{MISREAD} {post.text[:80]}", title=post.title[:9])


def misread_comments(comments, source):
    return [replace(c, id=f"{len(c.text):016x}", text=c.text[:20]) for c in comments], source


def as_an_earlier_reader(patch):
    read_post, from_entry, comments = (
        readings.read_post,
        readings.post_from_entry,
        readings.comments_and_source,
    )
    patch.setattr(upgrade, "reader_digest", lambda: "earlier")
    patch.setattr(readings, "read_post", lambda *given, **named: misread(read_post(*given, **named)))
    patch.setattr(readings, "post_from_entry", lambda *given: misread(from_entry(*given)))
    patch.setattr(readings, "comments_and_source", lambda *given: misread_comments(*comments(*given)))
    patch.setattr(readings.PostReader, "of_standing_page", lambda *_: None)
    patch.setattr(paging, "pager_links", lambda *_: [])


def publish(blog, sidebar):
    blog.sidebar += sidebar
    blog.publish()
    aside = f"<item><title>An aside on eels</title><description>{prose('aside')}</description></item>"
    blog.web.pages[f"{blog.home}feed/"] = blog.feed([], items=[*map(blog.item, blog.entries[:4]), aside])
    entry, url = blog.entries[5], blog.urls[5]
    blog.web.pages[url] = blog.page(replace(entry, body=f'{entry.body}<p>1 <a href="{url}2/">2</a></p>'))
    blog.web.pages[f"{url}2/"] = blog.page(replace(entry, body=f"<p>{prose('second page')}</p>"))
    blog.web.pages[blog.urls[1]] = blog.web.pages[blog.urls[1]].replace(' id="comment-', ' data-n="')


def test_only_real_edits_are_versions(collection, web):
    blog, folder = Blog(web, posts=6), Folder(collection)
    blog.entries[1].comments = [("Odile", "The heron was there again at dawn."), ("Tam", SECRET)]
    with pytest.MonkeyPatch.context() as patch:
        as_an_earlier_reader(patch)
        publish(blog, "")
        harvest(collection, [blog.home])
        blog.entries[0].body = f"<p>Edited long ago.</p>{blog.entries[0].body}"
        publish(blog, "<p>Monday</p>")
        harvest(collection, full=True)
        withhold(collection, [blog.urls[1]], comment=f"{len(SECRET):016x}", reason="asked")
        withhold(collection, [blog.urls[3]], reason="asked")
    assert len(column(collection, "SELECT url FROM blog_posts WHERE contains(text, ?)", MISREAD)) == 7
    learned = learned_rules(folder, blog.home)
    save_learned(folder, blog.home, replace(learned, body=(replace(learned.body[0], select="main"),)))
    with rule_path(folder, blog.home).open("a") as rules:
        rules.write('\n[[fields.day]]\nselect = ".when"\n')

    blog.entries[2].body += "<p>Edited since.</p>"
    publish(blog, "<p>Tuesday</p>")
    harvest(collection, full=True)

    versions = sql(collection, "SELECT url, versions FROM blog_posts WHERE versions > 1 OR flags <> []")
    assert sorted(versions) == sorted([(blog.urls[0], 2), (blog.urls[2], 2)])
    texts = column(collection, "SELECT text FROM blog_post_versions")
    assert len(texts) == 8
    assert not any(MISREAD in text or "Ines" in text for text in texts)
    assert prose("aside") in texts
    assert f"{prose(0)}\n\n{prose(-1)}\n\n{prose('second page')}" in texts
    assert sql(collection, "SELECT text, gone FROM blog_comments") == [
        (blog.entries[1].comments[0][1], False)
    ]
    assert column(collection, "SELECT text FROM blog_standing_pages") == [prose("about")]
    rules = load_rules(folder, blog.home)
    assert (rules.body, rules.fields["day"][0].origin) == (learned.body, HAND)
    assert not list(folder.rules.glob("learned/*@until*"))


def test_a_blog_that_cannot_be_read_again_waits_and_holds_up_no_other(collection, web, tmp_path):
    blog, folder = Blog(web, posts=5), Folder(collection)
    with pytest.MonkeyPatch.context() as patch:
        as_an_earlier_reader(patch)
        harvest(collection, [blog.home])

    def misread_after_upgrade():
        extract_after_upgrade(folder, open_collection(collection).settings, SILENT)
        return len(column(collection, "SELECT url FROM blog_posts WHERE contains(text, ?)", MISREAD))

    warc = min(folder.warc.glob("harvest-*"))
    away = warc.rename(tmp_path / warc.name)
    assert misread_after_upgrade() == 5
    away.rename(warc)
    rules = (path := rule_path(folder, blog.home)).read_text()
    path.write_text(f"{rules}\n[[body]\n")
    assert harvest(collection, [Blog(web, "http://mill.example/", posts=1).home]).counts["posts"] == 1
    assert misread_after_upgrade() == 5
    path.write_text(rules)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(extracting, "drop_readings_before", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            misread_after_upgrade()

    web.pages.clear()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(read, "_is_post", lambda *_: False)  # the feed has dropped the oldest post
        assert misread_after_upgrade() == 0
    assert column(collection, "SELECT versions FROM blog_posts") == [1] * 6


def test_later_harvests_see_real_changes_only(collection, web):
    blog, folder = Blog(web, posts=6), Folder(collection)
    outage = "<title>Down for maintenance</title><h1>Down for maintenance</h1><p>I am mending the boat.</p>"
    blog.entries[0].body += '<p class="postscript">Mind the eels.</p>'
    blog.publish()
    web.pages[blog.urls[5]] = outage
    harvest(collection, [blog.home])
    rule_path(folder, blog.home).write_text('[[body]]\nselect = "p.postscript"\n')

    blog.sidebar += "<p>Tuesday</p>"
    blog.publish()
    web.pages[blog.urls[5]] = f"{outage}<!-- Tuesday -->"
    about = f"{blog.home}about/"
    web.pages[about] = web.pages[about].replace(prose("about"), f"{prose('about')} I have moved.")
    folder.settings.write_text(f'blogs = ["{blog.home}"]\n[fetch]\ndelay = 0\n[harvest]\nrecheck_share = 1\n')
    harvest(collection)

    assert sql(collection, "SELECT versions, 'notice' IN flags FROM blog_posts") == [(1, False)] * 6
    assert column(collection, "SELECT text FROM blog_posts WHERE url = ?", blog.urls[0]) == ["Mind the eels."]
    assert column(collection, "SELECT right(text, 6) FROM blog_standing_pages") == ["moved."]
