from datetime import UTC, datetime, timedelta

import pytest

from seedloft.archive.http_messages import HttpHeaders
from seedloft.core.errors import UsageError
from seedloft.sources.web_archives.addresses import WAYBACK_MACHINE, Archive
from seedloft.sources.web_archives.cdx import Copy, NotCdx, read_cdx
from seedloft.sources.web_archives.holdings import Holdings, Period, in_order_of_trying
from seedloft.sources.web_archives.lifetime import first_looks, lifetime_in, next_look
from seedloft.sources.web_archives.original_headers import original_head
from seedloft.sources.web_archives.sightings import Shows, Sighting
from seedloft.stages.harvest.archive_options import archive_options

HOME = "http://weir.example/"
PYWB = "http://localhost:8080/rivers"


def day(year, month=1):
    return datetime(year, month, 1, tzinfo=UTC)


def options(*given, recover=False, recover_from=None, as_of=None):
    return archive_options(given, WAYBACK_MACHINE, recover=recover, recover_from=recover_from, as_of=as_of)


@pytest.mark.parametrize(
    ("pasted", "base", "hint"),
    [
        (f"{WAYBACK_MACHINE}/20140301000000/{HOME}", WAYBACK_MACHINE, day(2014, 3)),
        (f"{WAYBACK_MACHINE}/20140301000000id_/{HOME}", WAYBACK_MACHINE, day(2014, 3)),
        (f"http://web.archive.org/web/201403if_/{HOME}", WAYBACK_MACHINE, day(2014, 3)),
        ("web.archive.org/web/2014*/weir.example", WAYBACK_MACHINE, day(2014)),
        (f"{WAYBACK_MACHINE}/*/weir.example/*", WAYBACK_MACHINE, None),
        (f"{WAYBACK_MACHINE}/{HOME}", WAYBACK_MACHINE, None),
        (f"{WAYBACK_MACHINE}/2/http:/weir.example:80/", WAYBACK_MACHINE, None),
        (f"{WAYBACK_MACHINE}/2014/http%3A%2F%2Fweir.example%2F", WAYBACK_MACHINE, day(2014)),
        (f"https://web.archive.org/20140301000000/{HOME}", WAYBACK_MACHINE, day(2014, 3)),
        (f"{PYWB}/20140301000000mp_/{HOME}", PYWB, day(2014, 3)),
    ],
)
def test_a_pasted_url_means_recovering_its_original(pasted, base, hint):
    urls, found = options(pasted, "http://live.example/2014/")
    assert urls == [HOME, "http://live.example/2014/"]
    assert (found.archive.base, found.wanted(urls), found.pasted[HOME]) == (base, [HOME], hint)


@pytest.mark.parametrize("named", [PYWB, f"{PYWB}/", f"{PYWB}/cdx?url=x", f"{PYWB}/20140301000000/{HOME}"])
def test_an_archive_is_named_by_any_of_its_urls(named):
    urls, found = options(f"{PYWB}/{HOME}", recover_from=named)
    assert (urls, found.archive.cdx) == ([HOME], f"{PYWB}/cdx")


def test_the_wayback_machine_is_the_default_and_as_of_names_an_end():
    _, found = options(HOME, as_of="2014-02")
    assert found.archive.cdx == "https://web.archive.org/cdx/search/cdx"
    assert (found.wanted([HOME]), found.as_of) == ([HOME], day(2014, 3) - timedelta(seconds=1))


@pytest.mark.parametrize(
    ("given", "more", "said"),
    [
        (HOME, {"as_of": "last spring"}, "--as-of cannot be “last spring”"),
        (HOME, {"as_of": "2014-02-30"}, "--as-of cannot be"),
        (HOME, {"as_of": "0001"}, "--as-of cannot be"),
        (HOME, {"recover_from": "my archive"}, "--recover-from cannot be “my archive”"),
        (f"{WAYBACK_MACHINE}/2014/", {}, "names no page in the Wayback Machine"),
    ],
)
def test_a_mistake_is_named(given, more, said):
    with pytest.raises(UsageError, match=said):
        options(given, **more)


@pytest.mark.parametrize(
    "row",
    [
        "example,weir)/ 20140301000000 http://weir.example:80/ text/html 200 ABC 12",
        'example,weir)/ 20140301000000 {"url": "http://weir.example/", "mime": "text/html", "status": "200", '
        '"digest": "sha1:ABC"}',
        '{"timestamp": "20140301000000", "url": "http://weir.example/", "mime": "text/html", "status": 200, '
        '"digest": "ABC"}',
    ],
    ids=["text", "CDXJ", "JSON lines"],
)
def test_each_servers_rows_are_read(row):
    (page,) = read_cdx(
        [row, "dns:weir.example 20140301000000 dns:weir.example text/dns - X 1", "", "a%2Ckey"]
    )
    assert (page.copies, page.rows) == ([Copy(HOME, day(2014, 3), 200, "text/html", "ABC")], 2)
    assert page.resume_key == "a%2Ckey"


def test_a_web_page_is_no_list():
    with pytest.raises(NotCdx):
        list(read_cdx(["", "<!doctype html>", "<title>Search</title>"]))


def test_a_url_keeps_few_copies_and_errors_push_out_no_good_one():
    holdings = Holdings(HOME, Period(until=day(2030)))
    holdings.add(Copy(HOME, day(2000 + n), 200, "text/html", f"v{n}") for n in range(20))
    holdings.add(Copy(HOME, day(2020) + timedelta(n), 500, "text/html", f"e{n}") for n in range(300))
    holdings.add([Copy(HOME, day(2021), None, "", "v19"), Copy(HOME, day(2031), 200, "text/html", "late")])

    tried = in_order_of_trying(HOME, holdings.of(HOME))

    assert [copy.date.year for copy in tried] == [2021, 2018, 2017, 2016, 2015, 2014, 2001, 2000]
    assert tried[0].status == 200 and not holdings.has_all_of(HOME)


def test_a_notice_that_many_pages_share_is_tried_last():
    holdings, urls = Holdings(HOME), [f"{HOME}post-{n}/" for n in range(4)]
    for url in urls:
        holdings.add(
            [Copy(url, day(2010), 200, "text/html", url), Copy(url, day(2012), 200, "text/html", "N")]
        )
    tried = in_order_of_trying(urls[0], holdings.of(urls[0]), shared=holdings.shared_digests())
    assert [copy.date.year for copy in tried] == [2010, 2012]


def seen(date, name=None, shows=Shows.SITE, *, is_blog=True):
    posts = {f"{name}/{date.year}": ("url", "a post of that year")}
    return Sighting(date, shows, names=frozenset([name]), posts=posts, has_feed=is_blog)


def test_the_end_of_a_long_life_is_found_to_the_copy_in_few_looks():
    dates = [day(2005) + timedelta(days=n) for n in range(6000)]
    end = dates[4321]

    def look(date):
        return seen(date, "weir") if date <= end else Sighting(date, Shows.NOBODY)

    looked = {date: look(date) for date in first_looks(dates)}
    while date := next_look([d for d in dates if d not in looked], lifetime_in([*looked.values()])):
        looked[date] = look(date)

    assert lifetime_in([*looked.values()]).period == Period(None, dates[4322] - timedelta(seconds=1))
    assert len(looked) <= 23


@pytest.mark.parametrize(
    ("hint", "years"), [(None, [2008, 2012]), (day(2019), [2008, 2012]), (day(2021), [2021])]
)
def test_the_first_blog_is_chosen_unless_a_pasted_date_shows_another_site(hint, years):
    history = [
        seen(day(2001), "shop", is_blog=False),
        seen(day(2008), "weir"),
        Sighting(day(2010), Shows.NOTHING),
        seen(day(2012), "weir"),
        seen(day(2019), "weir", Shows.SPAM),
        seen(day(2021), "recipes"),
    ]
    assert [each.date.year for each in lifetime_in(history, hint).own] == years


@pytest.mark.parametrize(
    ("base", "sent", "restored"),
    [
        (
            WAYBACK_MACHINE,
            "Server: nginx|Content-Encoding: |Content-Encoding: gzip|x-archive-orig-server: Apache|x-ts: 301|"
            f"x-archive-orig-content-length: 9|Location: /web/20140301000000id_/{HOME}new/",
            f"server: Apache|Content-Encoding: gzip|Location: {HOME}new/",
        ),
        (
            PYWB,
            'X-Archive-Orig-Content-Encoding: gzip|X-Archive-Orig-ETag: "a"|X-WP-Total: 4|'
            f'Link: <a>; rel="next"|Link: <{HOME}>; rel="original"|Date: now|Location: /rivers/2014/new',
            'ETag: "a"|X-WP-Total: 4|Link: <a>; rel="next"|Location: /rivers/2014/new',
        ),
    ],
    ids=["Wayback Machine", "pywb"],
)
def test_the_original_headers_are_restored(base, sent, restored):
    head = HttpHeaders(f"HTTP/1.1 301 Moved|Memento-Datetime: then|{sent}||".replace("|", "\r\n").encode())
    archive = Archive(base)
    original = original_head(head, 5, archive, archive.copy_url(HOME, day(2014, 3)))
    assert original.raw.decode().replace("\r\n", "|") == f"HTTP/1.1 301 Moved|{restored}|Content-Length: 5||"
