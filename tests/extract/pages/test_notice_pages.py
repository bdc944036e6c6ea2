"""Notices and redirect stubs that are served as a success, and the pages that resemble them."""

import pytest

from seedloft.extract.html.document import Document
from seedloft.extract.pages.notice_pages import Forwarding, Notice, find_forwarding, find_notice

URL, TARGET = "https://gazette.example/2024/river-bursts-banks-senn", "https://gazette.example/new"
PROSE = f"<p>{'The river rose all night. ' * 40}</p>"


def document(html, url=URL):
    return Document(url, html.encode(), "text/html")


@pytest.mark.parametrize(
    ("title", "notice"),
    [
        ("Web Site Not Found", Notice.MISSING),
        ("Builder: Blog not found", Notice.MISSING),
        ("Sitio no encontrado", Notice.MISSING),
        ("Sorry, this shop is currently unavailable.", Notice.CLOSED),
        ("Builder - Website Expired", Notice.CLOSED),
        ("This site has been suspended", Notice.CLOSED),
        ("Coming soon", Notice.CLOSED),
        ("Press | Not Found", Notice.MISSING),
        ("Sorry … That page seems to be missing! | Gazette", Notice.MISSING),
        ("Redirecting...", Notice.MOVED),
        ("An error has occurred | Gazette", Notice.FAULT),
        ("Unavailable in your country", Notice.REFUSAL),
        ("Breaking News from Around the World | Portal", Notice.FRONT_PAGE),
        ("Service Unavailable", Notice.FAULT),
        ("Gazette.example", Notice.FRONT_PAGE),
    ],
)
def test_a_notice_has_nothing_else_to_say(title, notice):
    assert find_notice(document(f"<title>{title}</title><p>Try our front page.</p>")) is notice
    assert find_notice(document(f"<title>{title}</title>{PROSE}")) is None


@pytest.mark.parametrize("tag", ["h1", "h2", "b"])
def test_a_heading_is_enough(tag):
    html = f"<title>Hosting</title><script src=a.js></script><{tag}>Website <i>not</i> found</{tag}>"
    assert find_notice(document(html)) is Notice.MISSING


@pytest.mark.parametrize(
    ("html", "url"),
    [
        ("<title>Access Denied - Videos</title><meta property=og:type content=video.other>", URL),
        ("<title>Access Denied | Songs</title>", "https://songs.example/access-denied"),
        ("<title>Films | Coming soon</title><nav>Films</nav>", "https://cinema.example/coming-soon"),
        ("<title>Access denied to flood victims</title>", URL),
        ("<title>Store closed | Gazette</title>", URL),
        ("<title>Senn bridge | Closed</title>", URL),
        ("<title>Missing boy not found, police say</title>", URL),
        ("<title>Gazette</title><div id=app></div><script src=app.js></script>", URL),
        ("<title>Gazette</title><h2>River bursts its banks at Senn</h2>", URL),
    ],
)
def test_a_page_that_only_resembles_a_notice_is_none(html, url):
    assert find_notice(document(html, url)) is None


@pytest.mark.parametrize(
    ("html", "target"),
    [
        ("<script>window.location.href = '/new';</script>", TARGET),
        (f'<p>One moment.</p><script>location.replace("{TARGET}")</script>', TARGET),
        ("<script>var to = '/new'; setTimeout(function () { top.location = to }, 3000)</script>", TARGET),
        ("<script>setTimeout(\"location.href='/new'\", 10)</script>", TARGET),
        ("<p>Wait.</p><script>function go() { location = '/new' } go()</script>", TARGET),
        ("<p>Wait.</p><script>(function () { location = '/new' })()</script>", TARGET),
        ("<p>Wait.</p><script>location = '/new?from=' + document.domain</script>", None),
        ("<body onload=\"location='/new'\">", TARGET),
        ("<script>location.replace('/new' + location.hash)</script>", TARGET),
        (f"<meta http-equiv=refresh content='0; url=/new'><style>{'p {} ' * 3000}</style>", TARGET),
        ("<script>location = 'https://new.example' + location.pathname</script>", None),
        ("<script>if (navigator.language == 'de') location = '/de'; else location = '/en'</script>", None),
    ],
)
def test_a_stub_only_forwards(html, target):
    assert find_forwarding(document(html)) == Forwarding(target)


@pytest.mark.parametrize(
    "html",
    [
        "<div id=app></div><script>if (isPhone) location = '/m'</script><script src=app.js></script>",
        "<div id=app></div><script>function out() { location = '/bye' }</script><script src=app.js></script>",
        "<div id=app></div><script>isPhone ? location = '/m' : start()</script><script src=app.js></script>",
        "<img src=map.png><script>if (top != self) top.location = self.location</script>",
        "<img src=map.png><script>// location = '/old'\n</script>",
        "<div id=map></div><script>var location = 'Senn'; draw(location)</script><script src=m.js></script>",
        "<p>Gauge: 4 m</p><meta http-equiv=refresh content=20>",
        "<p>Gauge: 4 m</p><script>setTimeout(() => location = '/expired', 900000)</script>",
        "<p>Gauge: 4 m</p><script>setTimeout(() => location = '/expired', 5 * 60 * 1000)</script>",
        "<p>Gauge: 4 m</p><script>/* location = '/old' */</script>",
        "<p>Gauge: 4 m</p><script>onload = start; function next() { location = '/2' }</script>",
        "<p>Traffic redirected. The shelter has moved.</p><script>if (isPhone) location = '/m'</script>",
        "<title>Flood</title><script>if (isPhone) location = '/m'</script>",
        f"{PROSE}<script>location = '/new'</script>",
    ],
)
def test_a_page_that_may_show_something_is_no_stub(html):
    assert find_forwarding(document(html)) is None
