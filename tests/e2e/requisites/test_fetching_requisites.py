"""What a harvest fetches for its pages with no browser."""

from collections import Counter
from random import Random

import pytest

from seedloft.core.folder import Folder
from seedloft.core.progress import SILENT
from seedloft.core.settings.file import update_settings
from seedloft.stages.harvest import harvest
from seedloft.stages.steps.requisites import read_held_styles
from seedloft.store.database import execute
from support.blogs import Blog
from support.collections import column, sql
from support.server import Handler, Reply, redirect

HOME, CDN, OTHER = "http://weir.example/", "http://cdn.example/", "http://other.example/"
PICTURE, PDF = Reply(b"GIF89a", content_type="image/gif"), Reply(b"%PDF", content_type="application/pdf")
ROWS = "SELECT url, list_sort(needs) FROM requisites ORDER BY url"


def script(code):
    return Reply(code, content_type="text/javascript")


def playlist(*lines):
    return Reply("\n".join(["#EXTM3U", *lines]), content_type="application/vnd.apple.mpegurl")


@pytest.fixture
def heads(monkeypatch):
    """The URLs that were asked about with HEAD. One host does not know the method."""
    asked = []

    def answer(handler):
        asked.append(handler.path)
        page = handler.server.pages.get(handler.path, handler.server.fallback)
        reply = page if isinstance(page, Reply) else Reply(page)
        status = 405 if "//old." in handler.path else reply.status
        handler.answer(Reply(b"", status, reply.headers, reply.content_type))

    monkeypatch.setattr(Handler, "do_HEAD", answer, raising=False)
    return asked


def publish(web, markup):
    blog = Blog(web, posts=3)
    blog.entries[0].body += markup
    blog.publish()
    return blog.urls[0]


def needs_of(collection, url):
    return column(collection, "SELECT unnest(needs) FROM requisites WHERE url = ?", url)


def asked_again(collection, web, heads):
    """What a second harvest requests, beside the blog's own pages."""
    web.hits.clear()
    heads.clear()
    harvest(collection, render="never")
    return [url for url in (*web.asked, *heads) if not url.startswith(HOME)]


@pytest.mark.parametrize("is_shared", [False, True])
def test_frames_modules_and_styles_are_followed_within_limits(collection, web, heads, monkeypatch, is_shared):
    if is_shared:  # each host goes to a batch of its own
        monkeypatch.setattr("seedloft.engine.run.partition", lambda sizes, *_: [[host] for host in sizes])
    post = publish(
        web,
        f"""<iframe src="{OTHER}embed"></iframe><iframe src="{OTHER}endless?0"></iframe>
        <script type="importmap">{{"imports": {{"lib/": "{CDN}lib/"}}}}</script>
        <script type="module" src="/start"></script><link rel="stylesheet" href="/style.php">
        <script src="http://www.google-analytics.com/ga.js"></script>""",
    )
    files = {
        f"{OTHER}embed": redirect(f"{OTHER}v2/player"),
        f"{OTHER}v2/player": f'<img src="map.svg"><a href="/about">About</a><iframe src="{post}"></iframe>',
        f"{OTHER}v2/map.svg": Reply(f'<svg><image href="{CDN}tile"/></svg>', content_type="image/svg+xml"),
        f"{CDN}tile": PICTURE,
        f"{HOME}start": script('import "lib/a.js"'),
        f"{CDN}lib/a.js": script('export * from "./b.js"'),
        f"{CDN}lib/b.js": script('import "./a.js"'),
        f"{HOME}style.php": redirect(f"{CDN}theme/main"),
        f"{CDN}theme/main": Reply("p { background: url(paper) }"),
        f"{CDN}theme/paper": PICTURE,
    }
    web.pages |= files
    web.pages[f"{OTHER}endless?*"] = lambda handler: f'<iframe src="{handler.path}0"></iframe>'
    harvest(collection, [HOME], render="never")

    times = Counter(web.asked)
    assert {url: times[url] for url in files} == dict.fromkeys(files, 1)
    assert not [url for url in times if "analytics" in url or url == f"{OTHER}about"]
    assert "http://www.google-analytics.com/ga.js" in needs_of(collection, post)
    assert [url for url in times if "endless" in url] == [f"{OTHER}endless?{'0' * n}" for n in (1, 2, 3)]
    assert needs_of(collection, f"{OTHER}endless?000") == [f"{OTHER}endless?0000"]
    assert needs_of(collection, f"{OTHER}embed") == [f"{OTHER}v2/map.svg", post]
    referers = {hit.target: hit.headers.get("Referer") for hit in web.hits}
    assert referers[f"{HOME}start"] == post
    assert referers[f"{CDN}tile"] == OTHER
    assert asked_again(collection, web, heads) == []

    rows = sql(collection, ROWS)
    execute(Folder(collection), "DELETE FROM requisites WHERE url NOT IN (SELECT url FROM blog_pages)")
    read_held_styles(Folder(collection), column(collection, "SELECT DISTINCT owner FROM requisites"), SILENT)
    assert sql(collection, ROWS) == rows


def test_a_link_is_needed_only_if_it_proves_to_be_a_file(collection, web, heads):
    files = {f"{CDN}full/7": PICTURE, "http://old.example/full/8": PICTURE, f"{OTHER}pdf/9": PDF}
    pages = [f"{OTHER}photos/{n}" for n in range(9)]
    others = {f"{CDN}download/tool": Reply(b"MZ", content_type="application/x-msdownload")}
    links = [*files, *pages, *others, f"{CDN}full/gone"]
    markup = "".join(f'<a href="{url}"><img src="/small.gif"></a>' for url in links)
    post = publish(
        web, f'{markup}<a href="/get/3">The levels</a><meta property="og:image" content="/lost.png">'
    )
    web.pages |= files | others | dict.fromkeys(pages, '<img src="/theirs.gif">')
    web.pages |= {f"{HOME}small.gif": PICTURE, f"{HOME}get/3": redirect(f"{CDN}f/3", 302), f"{CDN}f/3": PDF}
    harvest(collection, [HOME], render="never")

    assert sorted(needs_of(collection, post)) == sorted([f"{HOME}small.gif", *files])
    got = {url for url in web.asked if not url.startswith(HOME) and not url.endswith("robots.txt")}
    assert got == {*files, f"{CDN}f/3"}
    assert [url for url in heads if url in pages] == pages[:5]
    assert asked_again(collection, web, heads) == []
    assert sorted(needs_of(collection, post)) == sorted([f"{HOME}small.gif", *files])


def test_a_stream_is_kept_within_the_limit_on_one_file(collection, web, heads):
    update_settings(Folder(collection), {"fetch.max_megabytes": 0.1})
    publish(web, f'<video src="{CDN}film.m3u8"></video><audio src="{CDN}live"></audio>')
    rates = {"low": 8_000, "fair": 40_000, "high": 400_000}  # a segment has ten seconds of it
    web.pages[f"{CDN}film.m3u8"] = playlist(
        '#EXT-X-MEDIA:TYPE=AUDIO,GROUP-ID="a",NAME="English",URI="sound.m3u8"',
        *(f"#EXT-X-STREAM-INF:BANDWIDTH={rate}\n{name}.m3u8" for name, rate in rates.items()),
    )
    for name in (*rates, "sound"):
        web.pages[f"{CDN}{name}.m3u8"] = playlist(
            '#EXT-X-KEY:METHOD=AES-128,URI="part?key"',
            f'#EXT-X-MAP:URI="part?{name}-init"',
            f"#EXTINF:10,\npart?{name}\n#EXT-X-ENDLIST",
        )
    web.pages[f"{CDN}part?*"] = Reply(b"\0", content_type="video/mp4")
    web.pages[f"{CDN}live"] = playlist(*(f"#EXTINF:10,\n{OTHER}live?{n}" for n in range(9)))
    web.pages[f"{OTHER}live?*"] = lambda handler: Reply(
        Random(handler.path).randbytes(30_000), 200, {}, "audio/aac"
    )
    harvest(collection, [HOME], render="never")

    parts = [url.partition("?")[2] for url in web.asked if "part?" in url]
    assert parts == ["key", "sound-init", "sound", "low-init", "low", "fair-init", "fair"]
    assert f"{CDN}high.m3u8" in set(needs_of(collection, f"{CDN}film.m3u8")) - set(web.asked)
    assert [url for url in web.asked if "live?" in url] == [f"{OTHER}live?{n}" for n in range(3)]
    assert len(needs_of(collection, f"{CDN}live")) == 9
    assert asked_again(collection, web, heads) == []
