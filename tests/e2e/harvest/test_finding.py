"""Finding every post: by what was learned, in every feed, and of every kind."""

import gzip
import re
import shutil
from functools import partial

from seedloft.curate.exports import post_rows
from seedloft.stages.extract import extract
from seedloft.stages.harvest import harvest
from seedloft.stages.withhold import withhold
from support.blogs import Blog, prose
from support.server import Reply, redirect
from support.shared_runs import SharedRuns
from support.stages.kinds import LINK, LOOSE, NOTE, PHOTO, PLAIN_ITEM, UNTITLED, Section, feed_link
from support.steps import lose_database_and_repair
from support.wacz import Packed

runs = SharedRuns()
KINDS = {
    "notes": partial(Section, index="now/", path="now/{name}/"),
    "untitled": partial(
        Section, index="micro/", path="micro/{number}/", template=UNTITLED, item=PLAIN_ITEM, words=7
    ),
    "by date": partial(Section, index="notes/", path="notes/{day:%Y/%m/%d}/{number}.html", template=UNTITLED),
    "photos": partial(
        Section, index="photos/", path="photos/{name}/", template=PHOTO, item=PLAIN_ITEM, words=6
    ),
    "links": partial(Section, index="links/", path="links/{name}.html", template=LINK),
    "bare": partial(Section, index="said/", path="said/{name}/", template=LOOSE, item=PLAIN_ITEM),
    "at the root": partial(Section, index="jottings/", path="{name}/"),
    "shown whole": partial(
        Section,
        index="said/",
        path="said/{number}/",
        template=UNTITLED,
        item='<div><p>{text}</p><a href="{url}">{day}</a></div>',
        words=7,
    ),
    "by query": partial(Section, index="jottings/", path="note.php?id={number}"),
}
NO_POSTS = {
    "projects": partial(Section, index="projects/", path="projects/{name}/"),
    "manual": partial(
        Section, index="guide/", path="guide/{name}/", template=NOTE.replace("<time", "Last updated <time")
    ),
    "undated": partial(
        Section, index="walks/", path="walks/{name}/", template="<h1>{title}</h1><p>{text}</p>"
    ),
    "facts": partial(
        Section,
        index="locks/",
        path="locks/{name}/",
        template="<h1>{title}</h1><dl><dt>Opened<dd>{day}</dl><div class=about><p>{text}</p></div>",
        item=PLAIN_ITEM,
    ),
    "standing": partial(Section, index="more/", path="{name}/", item=PLAIN_ITEM),
    "days": partial(
        Section,
        index="diary/",
        path="diary/{day}/",
        template="<h1>{day}</h1><p>Nothing on {day:%d %B %Y}</p>",
    ),
}


def assert_read(posts, section):
    found = {post["url"]: post for post in posts}
    for item in section.items:
        post = found[item.url]
        assert (post["text"].strip("> "), post["published"][:10]) == (item.text, str(item.day))
        assert post["title"] == (item.title if "{title}" in section.template else None)
        assert len(post["media"]) == (section.template == PHOTO)


def urls_of(blog, *sections):
    return sorted([*blog.urls, *(item.url for section in sections for item in section.items)])


@runs.each(*KINDS)
async def test_a_kind_of_post_that_no_feed_has(host, kind):
    blog = host.blog(posts=5)
    section = KINDS[kind](blog)
    await host.harvest(blog.home)
    assert sorted(host.post_urls) == urls_of(blog, section)
    assert_read(host.posts, section)


@runs.each("no feed", "mixed feed", "side feed", "section's feed")
async def test_a_kind_of_post_with_any_feeds(host, feeds):
    blog = host.blog(posts=5)
    section = KINDS["notes"](blog, count=5)
    if feeds == "side feed":
        blog.head = feed_link("/now/feed.xml") + blog.head
    section.head = feed_link("/now/feed.xml") * (feeds == "section's feed")
    section.publish()
    host.pages[f"{blog.home}now/feed.xml"] = section.feed(3)
    if feeds == "no feed":
        del host.pages[f"{blog.home}feed/"]
    elif feeds == "mixed feed":
        notes = re.findall("<item>.*?</item>", section.feed(2).body)
        host.pages[f"{blog.home}feed/"] = blog.feed([], items=[*notes, *map(blog.item, blog.entries[:4])])
    await host.harvest(blog.home)
    assert sorted(host.post_urls) == urls_of(blog, section)
    assert_read(host.posts, section)
    assert sum("feed" in post["routes"] for post in host.posts) == {"no feed": 0, "mixed feed": 6}.get(
        feeds, 7
    )
    assert {post["versions"] for post in host.posts} == {1}


@runs.each(*NO_POSTS)
async def test_dated_pages_that_are_no_posts(host, kind):
    blog = host.blog(posts=5)
    NO_POSTS[kind](blog)
    await host.harvest(blog.home)
    assert host.post_urls == blog.urls


@runs.test
async def test_listings_of_one_post_are_no_kind_of_post(host):
    blog = host.blog(posts=5)
    for name, entry in zip(("eels", "mud", "rain", "fog"), blog.entries, strict=False):
        blog.sidebar += f'<a href="/on/{name}/">{name}</a>'
        teaser = f'<h2><a href="{blog.url(entry)}">{entry.title}</a></h2><time>{entry.day}</time>{entry.body}'
        host.pages[f"{blog.home}on/{name}/"] = blog.frame(name, f"<h1>{name}</h1><div>{teaser}</div>")
    blog.publish()
    await host.harvest(blog.home)
    assert host.post_urls == blog.urls


@runs.each("alone", "in the feed")
async def test_a_kind_that_first_appears_in_a_later_harvest(host, how):
    blog = host.blog(posts=5)
    await host.harvest(blog.home)
    section = KINDS["notes"](blog, count=1)
    for _ in range(2):
        if how == "in the feed":
            notes = re.findall("<item>.*?</item>", section.feed().body)
            host.pages[f"{blog.home}feed/"] = blog.feed([], items=[*notes, blog.item(blog.entries[0])])
        await host.harvest()
        assert sorted(host.post_urls) == urls_of(blog, section)
        assert_read(host.posts, section)
        section.write()
        section.write()
        section.publish()
    assert not list((host.collection / "rules" / "learned").glob(f"{host.name}@*"))


@runs.test
async def test_feeds_that_add_no_posts(host):
    blog = host.blog(posts=12, in_feed=10, generator="WordPress")
    projects = NO_POSTS["projects"](blog)
    other = Blog(host, host.other("friend"), posts=2)
    names = ("atom/feed/", "reacties/", "projects/feed.xml")
    blog.head += "".join(map(feed_link, (*(blog.home + name for name in names), f"{other.home}feed/")))
    projects.publish()
    said = [blog.item(blog.entries[n], f"{blog.urls[-1 - n]}#c{n}", f"c{n}") for n in range(2)]
    feeds = blog.feed(blog.entries[:10]), blog.feed([], items=said), projects.feed()
    host.pages |= {blog.home + name: feed for name, feed in zip(names, feeds, strict=True)}
    await host.harvest(blog.home)
    assert [(post["url"], post["title"]) for post in host.posts] == [
        (blog.url(e), e.title) for e in blog.entries
    ]
    assert not [url for url in host.asked if "atom/feed/?" in url or url in other.urls]


@runs.test
async def test_a_blogrolls_feeds_are_not_read(host):
    blog = host.blog(posts=4)
    blog.sidebar += (
        f'<a href="{(friend := host.other("feeds").replace("feeds-", "feeds."))}friend">Friend</a>'
    )
    blog.publish()
    await host.harvest(blog.home)
    assert host.post_urls == blog.urls
    assert not host.column(f"SELECT url FROM fetches WHERE starts_with(url, '{friend}')", by="url")


@runs.test
async def test_notes_on_one_page_that_two_feeds_list(host):
    blog = host.blog(posts=4)
    blog.head += feed_link("/log.rss") + feed_link("/log.atom")
    blog.publish()
    urls = [f"{blog.home}log/#n{n}" for n in range(2)]
    for name in ("log.rss", "log.atom"):
        items = [blog.item(blog.write(), url, name + url[-1]) for url in urls]
        host.pages[blog.home + name] = blog.feed([], items=items)
    await host.harvest(blog.home)
    assert sorted(url for url in host.post_urls if "#" in url) == urls


@runs.each("another host", "two hops", "own host", "forbidden", "dead", "given as the feed")
async def test_links_through_a_counter(host, where):
    blog = host.blog(posts=5, per_page=5)
    counter = f"{blog.home}go/" if where in ("own host", "forbidden") else host.other("clicks")
    items = [blog.item(entry, f"{counter}{entry.number}", f"n{entry.number}") for entry in blog.entries[:4]]
    host.pages[f"{blog.home}feed/"] = blog.feed([], items=items)
    for entry in blog.entries if where != "dead" else ():
        target = redirect(f"{blog.url(entry)}?utm_source=feed", 302)
        hop = f"{host.other('short')}{entry.number}"
        host.pages |= {
            hop: target,
            f"{counter}{entry.number}": redirect(hop) if where == "two hops" else target,
        }
    if where == "forbidden":
        host.pages[f"{blog.home}robots.txt"] = "User-agent: *\nDisallow: /go/"
    outcome = await host.harvest(blog.home + "feed/" * (where == "given as the feed"))
    assert host.post_urls == blog.urls
    assert "5 of 5 known posts" in outcome.summary[0]
    assert [post["published"][10:] for post in host.posts] == [*["T09:00:00+01:00"] * 4, ""]
    await host.harvest()
    assert where in ("dead", "forbidden") or host.asked.count(f"{counter}4") == 1


@runs.each("rss", "atom", "text")
async def test_sitemaps_in_other_forms(host, form):
    blog = host.blog()
    blog.unlink_older_posts()
    entries = "".join(f'<entry><link href="{url}"/></entry>' for url in blog.urls)
    forms = {
        "rss": blog.feed(blog.entries),
        "text": Reply("\ufeff" + "\r\n".join(blog.urls), content_type="text/plain"),
    }
    host.pages[f"{blog.home}map"] = forms.get(
        form, f'<feed xmlns="http://www.w3.org/2005/Atom">{entries}</feed>'
    )
    host.pages[f"{blog.home}robots.txt"] = f"Sitemap: {blog.home}map"
    await host.harvest(blog.home)
    assert host.post_urls == blog.urls


@runs.each("posts/{}/", "{}/", "2020/05/{}/", "posts/{}", "no feed")
async def test_posts_that_are_named_like_other_things(host, path):
    names = [
        "about",
        "rss",
        "search",
        "tag",
        "page",
        "2020",
        "login",
        "print",
        "archive",
        "reset.css",
        "web.xml",
    ]
    blog = host.blog(posts=len(names) + 5, per_page=20)
    for entry, name in zip(blog.entries[5:], names, strict=True):
        entry.slug = name
    host.pages.clear()
    blog.url = lambda entry: blog.home + path.replace("no feed", "posts/{}/").format(entry.slug)
    blog.sidebar = '<nav><a href="/contact/">Contact</a> <a href="/signin/">Sign in</a></nav>'
    blog.publish()
    host.pages |= {blog.url(entry): blog.page(entry) for entry in blog.entries}
    host.pages[f"{blog.home}contact/"] = blog.page(blog.entries[0]).replace(blog.entries[0].title, "Contact")
    if path == "no feed":
        del host.pages[f"{blog.home}feed/"]
        items = (f'<h2><a href="{blog.url(e)}">{e.title}</a></h2>' for e in blog.entries)
        host.pages[blog.home] = blog.frame("Posts", "".join(items))
    await host.harvest(blog.home)
    assert host.post_urls == blog.urls
    assert f"{blog.home}signin/" not in host.asked


@runs.each("home", "archive", "single-post")
async def test_one_body_class_on_every_page(host, name):
    blog = host.blog()
    del host.pages[f"{blog.home}feed/"]
    host.pages |= {
        url: page.replace("<header>", f'<body class="{name}"><header>') for url, page in host.pages.items()
    }
    await host.harvest(blog.home)
    assert host.post_urls == blog.urls


@runs.each("chapters", "filters", "days")
async def test_pages_by_query_go_on_while_they_have_new_text(host, what):
    blog = host.blog(posts=4)
    host.pages[f"{blog.home}about/"] += '<a href="/?at=1">On</a>'
    missing = host.fallback

    def page(handler):
        if not (found := re.search(r"\?at=(\d+)", handler.path)):
            return missing
        at = int(found[1])
        texts = {
            "chapters": prose(f"chapter {at}") * (at <= 40),
            "filters": f"Here are all the posts that match {prose(at, 1)} Choose another to see more.",
            "days": f"There is nothing in the diary for {blog.write().day:%A %d %B %Y}, so try another day.",
        }
        return blog.frame("More", f'<p>{texts[what]}</p><a href="/?at={at + 1}">Next</a>')

    host.fallback = page
    await host.harvest(blog.home)
    assert sum("?at=" in url for url in host.asked) - 40 * (what == "chapters") in range(6, 10)


def test_the_same_rows_come_from_the_warcs(collection, web):
    blog = Blog(web, posts=5)
    harvest(collection, [blog.home])
    notes, photos = KINDS["untitled"](blog), KINDS["photos"](blog)
    photos.head = feed_link("/photos/feed.xml")
    photos.publish()
    counted = photos.feed(3)
    for item in photos.items:
        counted.body = counted.body.replace(item.url, f"http://clicks.example/{item.name}")
        web.pages[f"http://clicks.example/{item.name}"] = redirect(item.url)
    web.pages[f"{blog.home}photos/feed.xml"] = counted
    harvest(collection, [blog.home])

    def rows():
        columns = ("url", "title", "published", "author", "text", "media", "versions", "routes")
        return [{name: post[name] for name in columns} for post in post_rows(collection)]

    harvested = rows()
    assert_read(harvested, notes)
    assert_read(harvested, photos)
    extract(collection)
    assert rows() == harvested
    shutil.rmtree(collection / "rules")
    extract(collection)
    assert rows() == harvested
    lose_database_and_repair(collection)
    assert rows() == harvested


def test_a_withheld_post_does_not_leave_in_a_counted_feed_or_a_side_feed(collection, web):
    blog = Blog(web, posts=4)
    blog.head += feed_link(side := "http://mirror.example/all.xml")
    blog.publish()
    links = [f"http://clicks.example/{entry.number}" for entry in blog.entries]
    web.pages |= {link: redirect(url) for link, url in zip(links, blog.urls, strict=True)}
    items = [blog.item(entry, link, f"n{link[-1]}") for entry, link in zip(blog.entries, links, strict=True)]
    web.pages |= {f"{blog.home}feed/": blog.feed([], items=items), side: blog.feed(blog.entries)}
    withhold(collection, blog.urls[:1], reason="asked")
    harvest(collection, [blog.home])
    packed = Packed(collection)
    assert side in web.asked and {*blog.urls[1:]} <= packed.urls
    assert prose(-4).encode() not in gzip.decompress(packed.warc)
