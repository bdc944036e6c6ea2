import pytest

from seedloft.extract.html.document import Document
from seedloft.extract.pages.interstitials import Interstitial, find_interstitial, says_not_found

PROSE = "<p>We tried it for a week, wrote down what happened each day, and changed our minds twice.</p>" * 20
DATED = '<time datetime="2024-03-05">5 March</time>'
LOGIN_FORM = '<form><input name="user"><input type="password"><button>Go</button></form>'
MENU = "".join(f'<a href="/{n}">Section {n}</a>' for n in range(12))
APP = '<script src="/app.js"></script>'


def page(title, body="", attributes=""):
    html = f"<!doctype html><html><head><title>{title}</title></head><body {attributes}>{body}</body></html>"
    return Document("https://a.example/p", html.encode())


INTERSTITIALS = {
    "a browser check": (page("Checking your browser"), 200, Interstitial.BOT_CHECK),
    "a wait": (page("Just a moment&hellip;", f"<p>Enable cookies</p>{APP}"), 403, Interstitial.BOT_CHECK),
    "a vendor's script": (
        page("a.example", "<script>window._cf_chl_opt={}</script>"),
        200,
        Interstitial.BOT_CHECK,
    ),
    "a refusal": (page("Access Denied", "<p>Reference 18</p>"), 403, Interstitial.BOT_CHECK),
    "a captcha": (page("Courier", '<div class="g-recaptcha"></div>'), 429, Interstitial.BOT_CHECK),
    "a sign-in form": (page("Sign in | Courier", MENU * 3 + LOGIN_FORM), 200, Interstitial.LOGIN),
    "a form in German": (page("Anmelden ‹ Kurier", MENU * 3 + LOGIN_FORM), 200, Interstitial.LOGIN),
    "a bare form": (page("Courier", LOGIN_FORM), 200, Interstitial.LOGIN),
    "a demand for a password": (page("Courier"), 401, Interstitial.LOGIN),
    "a protected post": (
        page("Diary", f'<article class="hentry post-password-required">{DATED}{LOGIN_FORM}</article>'),
        200,
        Interstitial.LOGIN,
    ),
    "an empty app": (page("Map", f'<div id="root"></div>{APP}'), 200, Interstitial.SCRIPT_ONLY),
    "a plea": (
        page("Map", f"<noscript><h1>Turn on JavaScript</h1></noscript>{APP}"),
        200,
        Interstitial.SCRIPT_ONLY,
    ),
}
ORDINARY = {
    "an article on bot checks": page("Checking your browser", f"{PROSE}<code>_cf_chl_opt</code>"),
    "an article on logins": page("Sign in with a passkey", PROSE + LOGIN_FORM),
    "an article on 404s": page("Page not found", f"<h1>404</h1>{PROSE}"),
    "a headline with 404": page("404 homes flooded", "<h1>404 homes flooded</h1>"),
    "a headline with not found": page("Missing walker not found | Courier", "<p>The search goes on.</p>"),
    "a short dated post": page("Not found", f"<article><h1>Not found</h1>{DATED}<p>My keys.</p></article>"),
    "a photo titled like a check": page("Just a moment", '<h1>Just a moment</h1><img src="heron.jpg">'),
    "a poem titled like a check": page("Just a moment", f"{MENU}<p>and the heron was gone</p>"),
    "a blog named 404": page("About - 404", '<h1><a href="/">404</a></h1><p>Hello.</p>'),
    "a photo with comments": page(
        "Heron", f'<img src="heron.jpg">{APP}<noscript>Enable JavaScript to view the comments.</noscript>'
    ),
    "a photo in an app": page("Heron", f'<div id="app"><img src="heron.jpg"></div>{APP}'),
    "a short note in an app": page("Weir", f'<div id="app"><p>Closed today.</p></div>{APP}'),
    "a comment login": page("Weir", f"<article><h1>Weir</h1><p>Closed today.</p></article>{LOGIN_FORM}"),
    "a contact form": page("Contact", '<form><div class="g-recaptcha"></div></form>'),
    "a list with one protected post": page(
        "Diary", f'<div class="hentry post-password-required">{LOGIN_FORM}</div><div class="hentry">Hi</div>'
    ),
    "a title alone": page("River tops weir"),
    "nothing": Document("https://a.example/", b""),
}


@pytest.mark.parametrize(("document", "status", "kind"), INTERSTITIALS.values(), ids=INTERSTITIALS)
def test_an_interstitial_is_named(document, status, kind):
    assert find_interstitial(document, status) is kind


@pytest.mark.parametrize("document", ORDINARY.values(), ids=ORDINARY)
def test_an_ordinary_page_raises_no_alarm(document):
    assert (find_interstitial(document), says_not_found(document)) == (None, False)


@pytest.mark.parametrize(
    "document",
    [
        page("404"),
        page("Error 404: Not Found"),
        page("Page not found &#8211; Courier", MENU),
        page("Courier | Page Not Found"),
        page("Courier", "<h1>Oops! That page can&rsquo;t be found.</h1>"),
        page("Courier", "<h1>Sorry, we couldn't find that page</h1>"),
        page("Courier", "<h1>This article is no longer available</h1>"),
        page("Seite nicht gefunden"),
        page("ページが見つかりません｜町の新聞"),
        page("Ei löytynyt", PROSE, 'class="error404 wide"'),
    ],
)
def test_a_page_that_says_it_is_missing(document):
    assert says_not_found(document)


def test_an_ordinary_page_is_judged_without_being_parsed():
    document = page("River tops weir", PROSE + APP)
    assert (find_interstitial(document), says_not_found(document)) == (None, False)
    assert "tree" not in vars(document)
