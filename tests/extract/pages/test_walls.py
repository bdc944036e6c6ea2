import pytest

from seedloft.extract.html.document import Document
from seedloft.extract.pages.interstitials import Interstitial
from seedloft.extract.pages.walls import find_wall, leads_to_wall, notice_digest

BANNER = "<div><p>We use cookies to measure how this site is used.</p><button>Accept all</button></div>"
PROSE = "<p>The river rose over the towpath in the night, and by morning the lower meadow was a lake.</p>"
POST = "http://weir.example/2020/01/high-water/"


def page(body, title="Weir notes"):
    menu = '<header><h1><a href="/">Weir notes</a></h1></header>'
    return Document(POST, f"<meta charset=utf-8><title>{title}</title>{menu}{body}".encode())


@pytest.mark.parametrize(
    ("body", "wall"),
    [
        (BANNER, Interstitial.CONSENT),
        (f"<h1>Before you continue</h1><img src=logo.png>{PROSE}{BANNER}", Interstitial.CONSENT),
        ("<p>Wir brauchen Ihre Einwilligung.</p><input type=submit value=Zustimmen>", Interstitial.CONSENT),
        ("<p>You must be 18 or older to read on.</p><a href=/in>Enter</a>", Interstitial.AGE_CHECK),
        (
            "<h1>Age verification</h1><label>Date of birth</label><button>Submit</button>",
            Interstitial.AGE_CHECK,
        ),
        ("<form><input type=password></form>", Interstitial.LOGIN),
    ],
)
def test_a_wall_is_named(body, wall):
    assert find_wall(page(body)) == wall


@pytest.mark.parametrize(
    "body",
    [
        PROSE + BANNER,
        f"<div>{PROSE[3:-4]}</div>{BANNER}",
        f"<img src=weir.jpg>{BANNER}",
        f"<ul><li><a href=/a>High water</a></ul>{BANNER}",
        f"<article><h1>We value your privacy</h1><time>May</time></article>{BANNER}",
        "<h1>Oat cookies</h1><p>Bake the cookies for ten minutes.</p>",
        "<h1>Oat cookies</h1><p>Bake the cookies for ten minutes.</p><a href=/2>Continue reading</a>",
    ],
)
def test_a_page_under_a_banner_or_about_cookies_is_no_wall(body):
    assert find_wall(page(body)) is None


def test_a_page_that_shows_its_posts_title_is_no_wall_or_notice():
    short = page(f"<h1>Fog</h1>{BANNER}")
    assert find_wall(short, title="Fog") is None and notice_digest(short, "Fog") is None


def test_a_notice_is_known_by_all_that_it_shows():
    one, other = (notice_digest(page(f"{PROSE}<input type=hidden value={n}>")) for n in (1, 2))
    assert one and one == other != notice_digest(page(f"{PROSE}<img src=weir.jpg>"))
    assert notice_digest(page("<div id=main>Loading</div><script src=app.js></script>")) is None


@pytest.mark.parametrize(
    ("location", "is_wall"),
    [
        ("https://consent.platform.example/m", True),
        ("http://weir.example/wp-login.php", True),
        ("http://weir.example/tor?next=%2F2020%2F01%2Fhigh-water%2F", True),
        ("http://accounts.weir.example/2020/01/high-water", False),
        ("http://weir.example/index.php?q=/2020/01/high-water/", False),
        ("http://weir.example/login-troubles-at-the-lock/", False),
    ],
)
def test_a_redirect_to_a_wall_is_told_from_a_move(location, is_wall):
    assert leads_to_wall(POST, location) == is_wall
