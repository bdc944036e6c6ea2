"""What the browser makes of a page: its DOM, and what scrolling and clicking bring."""

import pytest

from seedloft.fetch.browser.model import Clicks, Reply
from support.visits import HOME, Web, links, page, visiting


@pytest.fixture(scope="module")
def visit():
    with visiting() as visit:
        yield visit


def test_a_page_that_bounces_and_is_drawn_late_is_read_whole(visit):
    shell = """<!doctype html><meta charset="windows-1252"><noscript>Turn scripts on</noscript>
    <x-post>caf\xe9</x-post>
    <div style="height:4000px"></div><img loading="lazy" src="/lazy.png" width="9" height="9">
    <div style="height:500px;overflow:auto"><p style="height:2000px"></p><p id="end">.</p></div><script>
    history.replaceState(null, "", location.search.slice(1));
    Array.from = JSON.stringify = null;
    new IntersectionObserver((seen) => seen[0].isIntersecting && fetch("/inner")).observe(end);
    setTimeout(async () => {
      const text = await (await fetch("/words")).text();
      const root = document.querySelector("x-post").attachShadow({ mode: "open" });
      root.innerHTML = `<h1><slot></slot></h1>${text}`;
      location.href = "https://elsewhere.example/";
    }, 2000)</script>"""
    bounce = b'<script>location.replace("/?/blog/weir")</script>'
    web = Web(
        {
            "/old": Reply(301, [("Location", "/blog/weir")], b""),
            "/blog/weir": Reply(404, [("Content-Type", "text/html"), ("Content-Encoding", "br")], bounce),
            "/": Reply(200, [("Content-Type", "text/html")], shell.encode("cp1252")),
            "/words": page("<p>1 &lt; 2</p><p hidden>Unseen</p>"),
        }
    )
    seen = visit(web, "/old")
    dom = seen.dom.decode()
    assert (seen.url, seen.problem, seen.is_walled) == (f"{HOME}/blog/weir", None, False)
    assert seen.text.startswith("café\nThe river rose") and seen.text.endswith("1 < 2\n.")
    assert dom.startswith("<!DOCTYPE html>") and "<x-post><h1>café</h1>" in dom and "<p>1 &lt; 2</p>" in dom
    assert f'<base href="{HOME}/blog/weir">' in dom and "1252" not in dom and "scripts on" not in dom
    assert seen.thumbnail.startswith(b"\xff\xd8")
    paths = {url.removeprefix(HOME): kind for url, kind in seen.requested.items()}
    assert set(paths) == {"/?/blog/weir", "/words", "/lazy.png", "/inner"} and paths["/lazy.png"] == "Image"
    assert set(web.asked()) == {*paths, "/old", "/blog/weir"}


def test_scrolling_and_load_more_go_on_to_the_end(visit):
    async def part(request):
        number = request.url[-1]
        return f'<p style="height:1200px"><a href="/post/{number}">Post {number}</a></p>'

    front = """<div id="list"></div><p id="end">.</p><button id="more" hidden>Mehr laden</button><script>
    let next = 1;
    const add = async (method) =>
      list.insertAdjacentHTML("beforeend", await (await fetch(`/part?${next++}`, { method })).text());
    new IntersectionObserver(async (seen) => {
      if (seen.at(-1).isIntersecting && next <= 3) await add("POST"), (more.hidden = next <= 3);
    }).observe(end);
    more.onclick = async () => { await add("GET"); if (next > 5) more.remove(); };</script>"""
    seen = visit(Web({"/": page(front), "/part": part}))
    assert list(links(seen)) == [f"/post/{number}" for number in range(1, 6)]
    assert (len(seen.requested), seen.problem) == (5, None)
    assert b"<nav hidden>" not in seen.dom


def test_a_list_that_is_swapped_keeps_its_first_state_and_the_routes_of_all(visit):
    front = """<div id="list"></div><button id="next">Next</button><script>
    let at = 0;
    const draw = () => (list.innerHTML = `<a href="/link/${at}">Notes from the field, day ${at}</a>
      <div onclick="location.href = '/card/${at}'"><h2>The water meadow in week ${at}</h2></div>`);
    next.onclick = () => { at++; next.disabled = at == 2; draw(); };
    draw();</script>"""
    seen = visit(Web({"/": page(front)}), "/", Clicks())
    assert "day 0" in seen.text and "day 1" not in seen.text
    assert set(links(seen, "#list a")) == {"/link/0", "/card/0"}
    assert set(links(seen, "nav[hidden] a")) == {"/link/1", "/card/1", "/link/2", "/card/2"}


def test_links_behind_page_numbers_and_tabs_are_found(visit):
    front = """<nav><button onclick="tab.innerHTML = card">Essays</button></nav><div id="tab"></div>
    <div id="list"></div><ul id="numbers"></ul><script>
    const card = `<div onclick="location.assign('/essay')"><h3>Eels</h3></div>`;
    const draw = (n) => (list.innerHTML = `<a href="/link/${n}">Day ${n}</a>`);
    for (const n of [1, 2, 3, 4, 5]) numbers.innerHTML += `<li><button onclick="draw(${n})">${n}</button>`;
    draw(1);</script>"""
    seen = visit(Web({"/": page(front)}), "/", Clicks())
    assert set(links(seen)) == {"/essay", *(f"/link/{number}" for number in range(1, 6))}


def test_routes_become_links_and_a_site_is_probed_once(visit):
    app = """<nav><span id="about" style="cursor:pointer">About</span><button id="out">Log out</button></nav>
    <main id="list"></main><form action="/search"><button>Go</button></form><button class="like">♥</button>
    <a href="#" onclick="fetch('/clicked/map'); window.open('/map'); return false">
    A map of the lower river and its weirs</a>
    <a onclick="history.back()">Back</a><script>
    for (const name of "abcde")
      document.write(`<p><i class="dead" onclick="fetch('/clicked/dead')">${name}</i></p>`);
    out.onclick = document.querySelector(".like").onclick = () => fetch("/harm");
    about.addEventListener("click", () => fetch("/clicked/about").then(() => (location.hash = "/about")));
    list.innerHTML = [1, 2].map((n) => `<div><h2>Post number ${n}</h2>
      <b role="link" data-n="${n}">Read</b></div>`).join("");
    document.addEventListener("click", ({ target }) => {
      if (!target.dataset.n) return;
      list.innerHTML = "A post";
      history.pushState(null, "", `/post/${target.dataset.n}`);
    });</script>"""
    web, clicks = Web({}, page(app)), Clicks()
    first = visit(web, "/", clicks)
    routes = {"/#/about": "About", "/post/1": "Read", "/post/2": "Read"}
    assert links(first) == routes | {"/map": "A map of the lower river and its weirs"}
    assert (first.requested, first.problem) == ({}, None) and "Post number 2" in first.text
    assert set(web.asked()) == {"/", "/clicked/about", "/clicked/map", "/clicked/dead"}
    assert web.asked().count("/clicked/dead") == 3

    web.requests.clear()
    assert links(visit(web, "/other", clicks)) == links(first)
    assert set(web.asked()) == {"/other"}


NOTICE = "<p>We use cookies to measure our audience. <a href='/policy'>Policy</a></p>"
COVER = "position:fixed;inset:0;width:100%;height:100%;z-index:9;background:white"
CHOICES = """<button onclick="fetch('/accepted')">Accept all</button>
<button onclick="fetch('/rejected').finally(() => top.postMessage('', '*'))">Tout refuser</button>"""
NOTICES = {
    "plain": f"<div id='notice' style='{COVER}'>{NOTICE}{CHOICES}</div>",
    "shadow": f"""<div id='notice'><template shadowrootmode='open'>
        <div style='{COVER}'>{NOTICE}{CHOICES}</div></template></div>""",
    "frame": f"<iframe id='notice' src='https://consent.example/frame' style='{COVER}'></iframe>",
}


@pytest.mark.parametrize("kind", NOTICES)
def test_a_consent_notice_is_rejected_and_left_out(visit, kind):
    closing = "<script>onmessage = () => (notice.hidden = true)</script>"
    web = Web({"/": page(NOTICES[kind] + closing), "/frame": NOTICE + CHOICES})
    seen = visit(web, scroll=False)
    assert [url.rpartition("/")[2] for url in web.asked() if url.endswith("ed")] == ["rejected"]
    assert not seen.is_walled and "cookies" not in seen.text
    assert b"/policy" not in seen.dom and b"<iframe" not in seen.dom


def test_a_notice_that_needs_a_form_is_a_wall(visit):
    web = Web({"/": f"{NOTICE}<form method='post' action='/consent'><button>Accept all</button></form>"})
    assert visit(web, "/", Clicks()).is_walled
    assert len(web.requests) == 1


def test_a_post_about_cookies_is_no_wall(visit):
    post = "<main><h1>Oat cookies</h1><p>Bake the cookies for ten minutes.</p><button>OK</button></main>"
    seen = visit(Web({"/": page(post)}), scroll=False)
    assert not seen.is_walled and "Oat cookies" in seen.text
