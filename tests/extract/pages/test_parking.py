import pytest

from seedloft.extract.html.document import Document
from seedloft.extract.pages.parking import is_parked

PROSE = "<p>" + "People buy names and leave them idle for years. " * 30 + "</p>"
MENU = "".join(f'<a href="/{n}">Section</a>' for n in range(60))


def parked(markup, url="https://www.oldmill.example/2019/story"):
    return is_parked(Document(url, markup.encode()))


@pytest.mark.parametrize(
    "markup",
    [
        f"<title>oldmill.example is for sale | Broker</title>{MENU}{PROSE}",
        "<title>oldmill.example</title><h1>This domain may be for sale!</h1>",
        "<h1>Diese Domain steht zum Verkauf</h1>",
        "<p>The domain oldmill.example has expired. Renew it now.</p>",
        "<p>该域名正在出售</p>",
        '<script>window.onload=function(){window.location.href="/lander"}</script>',
        '<script src="//img.sedoparking.com/a.js"></script>',
        "<title>Welcome to nginx!</title><p>If you see this page, the server works.</p>",
        f"<title>Apache2 Debian Default Page: It works</title>{PROSE}",
        "<h1>It works!</h1>",
    ],
)
def test_placeholders_are_parked(markup):
    assert parked(markup)


def test_a_brokers_page_for_the_domain_is_parked():
    page = f"<title>OldMill.example is for sale</title>{MENU}"
    assert parked(page, "https://broker.example/profile?d=oldmill.example")


@pytest.mark.parametrize(
    "markup",
    [
        f"<title>This domain is for sale: how parking works</title>{PROSE}",
        f"<title>famous.example is for sale</title>{PROSE}",
        "<title>oldmill.example is for sale</title><time>1 April</time><p>Only joking.</p>",
        "<title>Welcome to nginx! - Help forum</title><p>Why do I see this?</p>",
        "<title>Block list</title><pre>sedoparking.com</pre>",
        "<title>The old mill is for sale</title><p>Offers by Friday.</p>",
        "<title>Coming soon</title>",
        "",
    ],
)
def test_pages_that_only_speak_of_it_are_not(markup):
    assert not parked(markup)
