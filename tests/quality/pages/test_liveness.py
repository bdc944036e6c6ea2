import pytest
from hypothesis import given
from hypothesis import strategies as st

from seedloft.core.models.seeds import Liveness
from seedloft.extract.pages.interstitials import Interstitial
from seedloft.quality.pages.liveness import hidden_without_browser, judge

SITE = "https://courier.example"
STORY = "/news/2024/river-tops-old-weir"


def verdict(asked=STORY, landed=None, status=200, failure=None, interstitial=None, says_not_found=False):
    asked, landed = (SITE + url if url.startswith("/") else url for url in (asked, landed or asked))
    return judge(
        asked=asked,
        landed=landed,
        status=status,
        failure=failure,
        interstitial=interstitial,
        says_not_found=says_not_found,
    )


def outcome(*args, **kwargs):
    found = verdict(*args, **kwargs)
    return found.liveness, found.same_page


@pytest.mark.parametrize(
    ("liveness", "statuses"),
    [
        (Liveness.LIVE, [200, 203, 304]),
        (Liveness.DEAD, [404, 410]),
        (Liveness.BLOCKED, [401, 403, 429, 451, 999]),
        (Liveness.UNREACHABLE, [302, 400, 408, 500, 503]),
    ],
)
def test_statuses(liveness, statuses):
    for status in statuses:
        found = verdict(status=status)
        assert (found.liveness, found.detail, found.same_page) == (liveness, f"HTTP {status}", True)


@pytest.mark.parametrize(
    ("liveness", "failures"),
    [
        (Liveness.DEAD, ["dns"]),
        (Liveness.BLOCKED, ["robots", "private-address", "backoff"]),
        (
            Liveness.UNREACHABLE,
            ["connect", "tls", "timeout", "disconnect", "proxy", "redirect-loop", "error"],
        ),
    ],
)
def test_each_failure_has_its_own_words(liveness, failures):
    found = [verdict(status=None, failure=failure) for failure in failures]
    assert {each.liveness for each in found} == {liveness}
    assert len({each.detail for each in found}) == len(failures)


def test_what_the_page_shows():
    assert verdict(interstitial="bot check", status=503).liveness is Liveness.BLOCKED
    assert verdict(interstitial="login interstitial").detail == "a login interstitial hides the page"
    assert verdict(interstitial="login interstitial", status=404).liveness is Liveness.DEAD
    assert verdict(interstitial="script-only page").liveness is Liveness.LIVE
    assert verdict(says_not_found=True).liveness is Liveness.SOFT_404


@pytest.mark.parametrize(
    ("asked", "landed"),
    [
        ("https://sho.example/aB3", STORY),
        ("https://sho.example/aB3", "/report"),
        ("https://sho.example/aB3", "/?p=12"),
        ("https://sho.example/aB3", "/news/weir"),
        ("https://sho.example/aB3", "/how-to-log-in-after-a-flood"),
        ("https://sho.example/aB3", "/topics/floods/river-tops-old-weir"),
        ("https://sho.example/aB3", "https://video.example/watch?v=aB3dE"),
        ("https://sho.example/aB3", "https://tracker.example/issues/404"),
        ("https://links.town.example/weir-story", STORY),
        ("/?p=12", STORY),
        ("/node/123456", STORY),
        ("/old", "/new"),
        (STORY, "https://herald.example/archive/river-tops-old-weir.html"),
        (STORY, "/news/2024/river-tops-the-old-weir-again"),
        (STORY, f"{STORY}?edition=uk"),
        (f"{STORY}?from=feed", STORY),
        (f"{STORY}/print", STORY),
        ("/story/8812345/river-rises-fast", "/story/8812345/town-under-water"),
        ("/story/8812345/river-rises-fast", "/story/8812345"),
        ("/news", "/en/news"),
        ("/", "/en/home"),
        ("/", "https://courier.test/"),
        ("/login", "/account/login"),
    ],
)
def test_short_links_and_moved_pages_are_the_same_page(asked, landed):
    assert outcome(asked, landed) == (Liveness.LIVE, True)


@pytest.mark.parametrize(
    ("asked", "landed"),
    [
        *((STORY, home) for home in ("/", "/en-gb/", "/index.php", "/?from=old", "https://herald.example/")),
        *((STORY, section) for section in ("/news", "/news/2024/", "/local", "/tag/weir", "/riverside")),
        *((STORY, error) for error in ("/404.html", "/page-not-found", "/Error.aspx?aspxerrorpath=/x")),
        (STORY, f"/not-found?from={STORY}"),
        ("/report", "/"),
        ("/?p=12", "/"),
        ("/article.php?id=12", "/article.php"),
        ("/guides/life-after-floods/drying-a-house", "/guides/life-after-floods"),
        ("https://sho.example/aB3", "https://sho.example/"),
    ],
)
def test_a_deep_link_dumped_elsewhere_is_a_soft_404(asked, landed):
    assert outcome(asked, landed) == (Liveness.SOFT_404, False)


@pytest.mark.parametrize(
    "landed",
    ["/login", "/wp-login.php?a=1", "/users/sign_in", f"/door?next={STORY}", "https://consent.a.example/m"],
)
def test_a_login_or_consent_page_is_never_the_seed(landed):
    assert outcome(STORY, landed) == outcome("https://sho.example/aB3", landed) == (Liveness.BLOCKED, False)


@pytest.mark.parametrize(
    ("asked", "landed"),
    [
        (STORY, "/we-have-a-new-website"),
        (STORY, "/river-festival-opens-today"),
        ("/flood-report-part-1", "/flood-report-part-2"),
        ("/story/8812345", "/story/9900001"),
        ("/2024030501/river-tops-old-weir/77001", "/2024030501/school-play-sold-out/77002"),
        ("/article.php?id=12", "/article.php?id=1"),
        ("/", STORY),
        ("/", "https://owner.example/"),
        ("https://sho.example/aB3", "/"),
    ],
)
def test_a_doubtful_redirect_is_live_but_not_merged(asked, landed):
    assert outcome(asked, landed) == (Liveness.LIVE, False)


def test_where_no_page_is_seen_only_a_telling_url_is_merged():
    assert outcome("https://sho.example/aB3", STORY, status=404) == (Liveness.DEAD, True)
    assert outcome("https://sho.example/aB3", STORY, status=None, failure="robots") == (
        Liveness.BLOCKED,
        True,
    )
    assert outcome("https://sho.example/aB3", "/whoops", status=404) == (Liveness.DEAD, False)
    assert outcome("/old", "/new", interstitial="login interstitial") == (Liveness.BLOCKED, False)
    assert outcome("https://sho.example/aB3", "/we-lost-that-one", says_not_found=True) == (
        Liveness.SOFT_404,
        False,
    )
    assert outcome("https://sho.example/aB3", "/join-us-to-read", interstitial="login interstitial") == (
        Liveness.BLOCKED,
        False,
    )


@given(st.text("ab1/?=&#!%-.", max_size=20), st.text("ab1/?=&#!%-.", max_size=20))
def test_only_a_live_page_is_merged_after_a_good_response(asked, landed):
    liveness, same_page = outcome(f"/{asked}", f"/{landed}")
    assert liveness is Liveness.LIVE or not same_page


def test_a_link_that_leads_to_a_domain_seller_is_parked():
    assert outcome(STORY, "https://www.hugedomains.com/domain_profile.cfm?d=courier.example") == (
        Liveness.PARKED,
        False,
    )


@pytest.mark.parametrize("landed", [STORY, "/we-have-a-new-website"])
@pytest.mark.parametrize("found", [None, *Interstitial])
def test_the_stored_detail_tells_whether_a_browser_would_get_the_page(found, landed):
    passable = found in (Interstitial.BOT_CHECK, Interstitial.SCRIPT_ONLY)
    assert hidden_without_browser(verdict(STORY, landed, interstitial=found).detail) is passable
