"""Domains' dates from a stand-in for IANA and a registry, and sites that label themselves adult."""

from datetime import UTC, datetime, timedelta

import pytest

from seedloft.core.folder import Folder
from seedloft.core.settings.file import update_settings
from seedloft.curate.exports import seed_rows
from seedloft.stages.events.domains import DomainEvent
from seedloft.stages.explain import explain
from seedloft.stages.extract import extract
from seedloft.stages.harvest import harvest
from seedloft.stages.score import score
from seedloft.stages.verify import verify
from support.collections import column, share, sql
from support.server import Reply, as_json, redirect
from support.stories import FLOOD, story

pytestmark = pytest.mark.usefixtures("no_retry_pauses")
INDEX, REGISTRY, BUSY = "http://iana.example/dns.json", "http://rdap.example/v1/", "http://busy.example/"
TODAY = datetime.now(UTC).replace(microsecond=0)
RTA = "RTA-5042-1996-1400-1577-RTA"


def record(days):
    dates = {"registration": "2004-05-06T07:08:09Z", "expiration": (TODAY + timedelta(days)).isoformat()}
    events = [{"eventAction": action, "eventDate": date} for action, date in dates.items()]
    owner = {"roles": ["registrant"], "vcardArray": ["vcard", [["fn", {}, "text", "Zelda Owner"]]]}
    return as_json({"objectClassName": "domain", "events": events, "entities": [owner]})


@pytest.fixture
def registry(collection, web):
    update_settings(Folder(collection), {"ranking.domain_look_ups": 20, "ranking.rdap_index": INDEX})
    web.pages[INDEX] = as_json({"services": [[["example", "uk", "com"], [REGISTRY]], [["test"], [BUSY]]]})
    return lambda: [url.rpartition("/")[2] for url in web.asked if url.startswith((REGISTRY, BUSY))]


def test_a_near_expiry_raises_a_seed_and_outlasts_the_database(collection, web, registry):
    hosts = ("far.example", "news.mill.co.uk", "xn--mhle-0ra.example", "gone.example", "none.invalid")
    hosts += ("ada.blogspot.com", "bo.tumblr.com", "a.test", "b.test")
    urls = [f"http://{host}/story" for host in hosts]
    web.pages |= {url: f"<title>River flood at {url}</title><p>The river rose." for url in urls}
    days = {"far.example": 900, "mill.co.uk": 9, "xn--mhle-0ra.example": 400}
    web.pages |= {f"{REGISTRY}domain/{name}": record(left) for name, left in days.items()}
    web.pages |= {f"{BUSY}domain/{name}": as_json({}, 429, Retry_After=3600) for name in hosts[-2:]}
    share(collection, *urls)
    update_settings(Folder(collection), {"ranking.site_profiles": 2})
    outcome = score(collection, profile="at-risk")
    assert [event.subject for event in outcome.of(DomainEvent.EXPIRING)] == ["mill.co.uk"]
    assert outcome.of(DomainEvent.NOT_LOOKED_UP) and not outcome.failures
    assert sorted(name for name in registry() if name not in hosts[-2:]) == sorted([*days, "gone.example"])
    assert len(registry()) == 5
    assert "Zelda" not in (collection / "background/domains.json").read_text()

    def held():
        dates = (
            "SELECT DISTINCT site, year(registered_at), epoch(expires_at) FROM sites WHERE expires_at NOTNULL"
        )
        return sorted(sql(collection, dates)), column(collection, "SELECT url FROM seeds ORDER BY rank")

    dates, order = before = held()
    assert dates == [(name, 2004, (TODAY + timedelta(left)).timestamp()) for name, left in days.items()]
    assert order[0] == urls[1]
    assert "mill.co.uk is registered until" in "".join(explain(collection, urls[1]).summary)
    assert column(collection, "SELECT count(proxies['expiry']) FROM seed_scores") == [3]

    score(collection)
    assert len(registry()) == 5 and web.asked.count(INDEX) == 1
    (collection / "collection.duckdb").unlink()
    verify(collection, repair=True)
    assert held() == before


def test_a_harvested_blog_has_its_dates_even_after_the_database_is_lost(collection, web, registry):
    web.pages |= {"http://blog.mill.example/": story(FLOOD), f"{REGISTRY}domain/mill.example": record(50)}
    harvest(collection, ["http://blog.mill.example/"])
    assert column(collection, "SELECT year(registered_at) FROM sites") == [2004]
    (collection / "collection.duckdb").unlink()
    verify(collection, repair=True)
    assert column(collection, "SELECT year(registered_at) FROM sites") == [2004]


def test_labels_flag_seeds_and_sites_and_words_do_not(collection, web):
    label = f'<meta name="RATING" content="{RTA}">'
    web.pages |= {
        "http://home.example/": label + story(FLOOD),
        "http://header.example/": Reply(story(FLOOD), headers={"Rating": RTA}),
        "http://page.example/": story(FLOOD),
        "http://page.example/a": '<meta name="rating" content="adult">' + story(FLOOD),
        "http://page.example/a.pdf": Reply(b"%PDF-", headers={"Rating": RTA}, content_type="application/pdf"),
        "http://words.example/": story(FLOOD, f"<p>Adult education on {RTA}, for mature students."),
        "http://sold.example/": redirect("http://home.example/"),
    }
    flagged = ["http://header.example/a", "http://home.example/a", "http://page.example/a"]
    flagged.append("http://page.example/a.pdf")
    urls = [*flagged, "http://page.example/b", "http://words.example/a", "http://sold.example/a"]
    web.pages = {url: f"<title>The flood at {url}</title>" for url in urls} | web.pages
    update_settings(Folder(collection), {"ranking.site_profiles": 20})
    share(collection, *urls)
    score(collection)
    for _ in range(2):
        assert sorted(row["url"] for row in seed_rows(collection) if "adult" in row["flags"]) == flagged
        sites = dict(sql(collection, "SELECT site, adult FROM sites WHERE status = 'online'"))
        assert sites == {
            "home.example": True,
            "header.example": True,
            "page.example": False,
            "words.example": False,
        }
        extract(collection)
    assert "Flagged as adult." in explain(collection, flagged[0]).summary
