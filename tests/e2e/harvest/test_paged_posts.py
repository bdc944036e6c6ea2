"""A post over several pages is one row, and standing pages have a table of their own."""

import csv
from dataclasses import replace

from seedloft.core.folder import Folder
from seedloft.curate.exports import export
from seedloft.stages.extract import extract
from seedloft.stages.harvest import harvest
from seedloft.stages.withhold import withhold
from seedloft.store.privacy.withholdings import withheld
from support.blogs import Blog, prose
from support.collections import sql
from support.server import Reply
from support.shared_runs import SharedRuns
from support.steps import lose_database_and_repair

runs = SharedRuns()

HELD = (
    "SELECT url, text, html, media, links, versions, flags FROM blog_posts ORDER BY ALL",
    "SELECT url, version, text FROM blog_post_versions ORDER BY ALL",
    "SELECT post_url, id, text, gone FROM blog_comments ORDER BY ALL",
    "SELECT url, title, text, html, gone, record_id FROM blog_standing_pages ORDER BY ALL",
)
TEXTS = [prose(f"page {n}") for n in (1, 2, 3)]
WALL = '<title>Log in</title><h1>Log in to continue</h1><form><input name=user><input type="password"></form>'


def paged(host, form="{url}{n}/", *, texts=TEXTS, shared_canonical=False, numbers=True, blog=None):
    """Its sixth newest post, which the feed does not list, has three pages."""
    blog = blog or host.blog(posts=6)
    entry, url = blog.entries[5], blog.urls[5]
    entry.comments = [("Odile", "The heron was there again.")]
    urls = [url, *(form.format(url=url, stem=url[:-1], n=n) for n in (2, 3))]
    for at, own in enumerate(urls):
        links = (f'<a href="{to}">{n}</a>' if to != own else str(n) for n, to in enumerate(urls, 1))
        onward = "".join(f'<a rel="next" href="{to}">Go on</a>' for to in urls[at + 1 : at + 2])
        pager = f"<div>Pages: {' '.join(links)}</div>" if numbers else f"<p>{onward}</p>"
        page = blog.page(replace(entry, body=f'<p>{texts[at]}</p><img src="/{at}.png">{pager}'))
        canonical = f'<link rel="canonical" href="{url if shared_canonical else own}">'
        host.pages[own] = page.replace("<title>", canonical + "<title>")
    return blog, urls


def post_at(host, url):
    assert len(host.posts) == 6
    return next(post for post in host.posts if post["url"] == url)


def standing(host):
    return dict(host.sql("SELECT url, text FROM blog_standing_pages"))


async def rebuilt_alike(host):
    before = [host.sql(query) for query in HELD]
    for rebuild in (extract, lose_database_and_repair):
        await host.run(rebuild)
        assert [host.sql(query) for query in HELD] == before


@runs.each("{url}{n}/", "{url}?page={n}", "{url}page/{n}/", "{stem}-{n}")
async def test_a_paged_post_is_one_row(host, form):
    blog, urls = paged(host, form, shared_canonical="?" in form, numbers="page/" not in form)
    await host.harvest(blog.home)
    post = post_at(host, urls[0])
    assert post["text"] == "\n\n".join(TEXTS)
    assert post["media"] == [f"{blog.home}{at}.png" for at in range(3)]
    assert (post["links"], len(post["comments"]), post["versions"]) == ([], 1, 1)
    assert list(standing(host)) == [f"{blog.home}about/"]

    edited = [TEXTS[0], f"{TEXTS[1]} The otter left.", TEXTS[2]]
    paged(host, form, texts=edited, shared_canonical="?" in form, numbers="page/" not in form, blog=blog)
    await host.harvest(full=True)
    post = post_at(host, urls[0])
    assert (post["text"], post["versions"], post["flags"]) == ("\n\n".join(edited), 2, [])
    await rebuilt_alike(host)


@runs.test
async def test_a_page_that_comes_late_is_a_gap_and_then_no_edit(host):
    blog, urls = paged(host)
    second, host.pages[urls[1]] = host.pages[urls[1]], Reply("Busy", 500)
    await host.harvest(blog.home)
    assert post_at(host, urls[0])["text"] == f"{TEXTS[0]}\n\n{TEXTS[2]}"
    assert urls[1] in host.column("SELECT url FROM gaps WHERE matters", by="owner")
    host.pages[urls[1]] = second
    await host.harvest(full=True)
    assert (post := post_at(host, urls[0]))["text"] == "\n\n".join(TEXTS)
    assert post["versions"] == 1
    await rebuilt_alike(host)


@runs.each(7)
async def test_a_harvest_that_stops_early_is_finished_by_the_next(host, most):
    blog, urls = paged(host)
    blog.web.pages[blog.home] += f'<a href="{urls[2]}">The end of it</a>'
    await host.harvest(blog.home, max_pages=most)
    await host.harvest()
    assert (post := post_at(host, urls[0]))["text"] == "\n\n".join(TEXTS)
    assert post["versions"] == 1


@runs.each("wall", "error")
async def test_a_page_that_is_later_hidden_stays_in_the_post(host, instead):
    blog, urls = paged(host)
    await host.harvest(blog.home)
    host.pages[urls[1]] = WALL if instead == "wall" else Reply("Busy", 500)
    await host.harvest(full=True)
    assert (post := post_at(host, urls[0]))["text"] == "\n\n".join(TEXTS)
    assert post["versions"] == 1
    await rebuilt_alike(host)


@runs.test
async def test_a_sequel_and_a_page_of_comments_are_no_later_pages(host):
    blog = host.blog(posts=6)
    first, sequel, talked_about = blog.entries[5], blog.entries[4], blog.entries[3]
    sequel.title, url = first.title, blog.urls[5][:-1] + "-2/"
    first.body += f'<p><a rel="next" href="{url}">Next</a></p>'
    talked_about.body += f'<p><a href="{blog.urls[3]}?page=2">2</a></p>'
    blog.publish()
    host.pages[url] = host.pages.pop(blog.urls[4])
    host.pages[f"{blog.urls[3]}?page=2"] = host.pages[blog.urls[3]]
    await host.harvest(blog.home)
    assert prose(-2) in post_at(host, url)["text"]
    assert prose(-2) not in post_at(host, blog.urls[5])["text"]
    assert post_at(host, blog.urls[3])["text"].count(prose(talked_about.number)) == 1


@runs.test
async def test_a_standing_page_follows_edits_but_not_walls_or_spam(host):
    blog = host.blog(posts=6)
    pages = {name: f"{blog.home}{name}/" for name in ("cv", "now", "contact", "walks", "gone")}
    listings = [f"{blog.home}{name}/" for name in ("tag/otters", "everything")]
    blog.sidebar += "".join(f'<a href="{url}">More</a>' for url in (*pages.values(), *listings))
    blog.publish()

    def write(name, text):
        host.pages[pages[name]] = blog.frame(name.title(), f"<h1>{name.title()}</h1><p>{text}</p>")

    for name in pages:
        write(name, prose(name))
    host.pages |= dict.fromkeys(listings, blog.listing(blog.entries))
    await host.harvest(blog.home)
    expected = {url: prose(name) for name, url in pages.items()} | {f"{blog.home}about/": prose("about")}
    assert standing(host) == expected
    assert ("Cv",) in host.sql("SELECT title FROM blog_standing_pages")

    write("now", text := "These days I mend clocks in the harbour town, and sell them on Saturdays. " * 6)
    write("contact", "This site is down for maintenance. Please try again later.")
    write("walks", "Buy cheap viagra and cialis online, no prescription. Best casino bonus, order now! " * 9)
    host.pages[pages["cv"]] = WALL
    del host.pages[pages["gone"]]
    await host.harvest(full=True)
    assert standing(host) == expected | {pages["now"]: text.strip()}
    assert host.column("SELECT url FROM blog_standing_pages WHERE gone") == [pages["gone"]]
    await rebuilt_alike(host)


@runs.test
async def test_the_numbered_parts_of_a_series_on_one_day_stay_apart(host):
    blog = host.blog(posts=6)
    first, url = blog.entries[5], blog.urls[5][:-1] + "-2/"
    first.body += f'<p>1 <a href="{url}">2</a></p>'
    blog.publish()
    sequel = replace(first, title=f"{first.title} 2", body=f"<p>{prose('sequel')}</p>")
    for at, entry, hour in ((blog.urls[5], first, "08"), (url, sequel, "17")):
        time = f'<meta property="article:published_time" content="{first.day:%Y-%m-%d}T{hour}:10:00Z">'
        host.pages[at] = blog.page(entry).replace("<title>", time + "<title>")
    await host.harvest(blog.home)
    assert [post["url"] for post in host.posts if prose("sequel") in post["text"]] == [url]


def test_a_takedown_covers_every_page_of_a_post_and_a_standing_page(collection, web, tmp_path):
    blog, urls = paged(web, "{stem}-{n}", blog=Blog(web, posts=6))
    harvest(collection, [blog.home])
    export(collection, "pages", tmp_path / "pages.csv")
    with (tmp_path / "pages.csv").open(encoding="utf-8-sig") as file:
        assert [(row["title"], row["text"]) for row in csv.DictReader(file)] == [("About", prose("about"))]
    withhold(collection, [urls[1], f"{blog.home}about/"], reason="asked")
    assert all(url in withheld(Folder(collection)) for url in urls)
    assert sql(
        collection, "SELECT count(*) FROM blog_posts UNION ALL SELECT count(*) FROM blog_standing_pages"
    ) == [(5,), (0,)]
