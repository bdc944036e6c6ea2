"""`capture` takes the pages in the scope that the curator gave a seed."""

import pytest

from seedloft.core.folder import Folder
from seedloft.core.settings.file import update_settings
from seedloft.core.urls.scopes import NOT_REACHED, TRAPPED
from seedloft.stages.capture import capture
from seedloft.stages.decide import decide
from seedloft.stages.events.seeds import CaptureEvent
from seedloft.stages.verify import verify
from seedloft.store.queries.recrawl import captured_seeds
from support.collections import share, sql
from support.server import Reply, redirect
from support.stages.recrawl import let_pass
from support.wacz import Packed

pytestmark = pytest.mark.usefixtures("no_retry_pauses")
SITE = "http://town.example"
SEED, MAPS = f"{SITE}/flood/", "http://maps.town.example/river"


def page(text, *links, head=""):
    return f"<title>{text}</title>{head}<p>{text}</p>" + "".join(f'<a href="{to}">on</a>' for to in links)


def calendar(handler):
    return page(f"Nothing on day {handler.query['day']}", f"?day={int(handler.query['day']) + 1}")


def rows(collection):
    return dict(sql(collection, "SELECT url, problem FROM requisites"))


def pages_asked(web):
    asked = [url for url in web.asked if "robots.txt" not in url and "sitemap" not in url]
    web.hits.clear()
    return asked


def accept(collection, url, scope, *others):
    share(collection, url, *others)
    decide(collection, "accept", [url], scope=scope)


def test_a_scope_is_captured_widened_recrawled_narrowed_and_rebuilt(collection, web):
    inside = ["roads", "gone", "secret", "spam", "old", "closed", "diary?day=1", "report.pdf", "?s=weir"]
    web.pages = {
        f"{SITE}/robots.txt": Reply("User-agent: *\nDisallow: /flood/secret", content_type="text/plain"),
        SEED: page("Flood", *inside, "/floodlights", MAPS, "http://other.example/flood/"),
        f"{SEED}roads": page("Roads", "bridges", "./#top", "roads?utm_source=x") + "<img src=/road.png>",
        f"{SEED}bridges": page("Bridges"),
        f"{SEED}old": redirect(f"{SEED}bridges"),
        f"{SEED}closed": page("Closed", "beyond", head="<meta name=robots content=nofollow>"),
        f"{SEED}diary?*": calendar,
        f"{SEED}report.pdf": Reply("%PDF-1.4", content_type="application/pdf"),
        f"{SITE}/road.png": Reply("pixels", content_type="image/png"),
        f"{SITE}/floodlights": page("Lights"),
        f"{SITE}/sitemap.xml": Reply(f"<urlset><url><loc>{SITE}/unlinked</loc></url></urlset>"),
        f"{SITE}/unlinked": page("Unlinked"),
        MAPS: page("River"),
    }
    accept(collection, SEED, None, f"{SEED}spam", f"{SEED}roads")
    decide(collection, "reject", [f"{SEED}spam"])
    assert "pages_in_scope" not in capture(collection).counts
    assert pages_asked(web) == [SEED, f"{SEED}report.pdf"]

    decide(collection, None, [SEED], scope="prefix")
    outcome = capture(collection)
    days = [f"diary?day={day}" for day in range(1, 8)]
    taken = [SEED + name for name in ("roads", "gone", "old", "bridges", "closed", *days)]
    assert sorted(pages_asked(web)) == sorted([*taken, f"{SITE}/road.png"])
    assert {url: problem for url, problem in rows(collection).items() if problem} == {
        f"{SEED}gone": "HTTP 404",
        f"{SEED}secret": "robots.txt does not allow fetching it",
        f"{SEED}diary?day=8": TRAPPED,
    }
    assert outcome.counts["captured"] == 1
    assert "Captured 10 further pages in the scope of 1 seed." in outcome.summary
    assert len(outcome.of(CaptureEvent.MISSED_IN_SCOPE, CaptureEvent.SCOPE_NOFOLLOW)) == 3
    assert captured_seeds(Folder(collection)) == [SEED]
    assert {f"{SEED}roads", f"{SEED}bridges", f"{SITE}/road.png"} <= Packed(collection).urls

    decide(collection, None, [SEED], scope="domain")
    capture(collection)
    assert pages_asked(web) == [f"{SITE}/floodlights", MAPS, f"{SITE}/", f"{SITE}/unlinked"]
    assert f"{SITE}/" not in rows(collection)

    web.pages |= {f"{SEED}roads": page("Roads again", "ferry"), f"{SEED}ferry": page("Ferry")}
    web.pages |= {MAPS: Reply(status=404), f"{SEED}old": page("Old")}
    let_pass(collection, 48)
    capture(collection)
    assert f"{SEED}ferry" in pages_asked(web)
    everything = "FROM requisites ORDER BY url"
    before = sql(collection, everything)
    assert (rows(collection)[MAPS], rows(collection)[f"{SEED}ferry"]) == (None, None)

    (collection / "collection.duckdb").unlink()
    assert not verify(collection, repair=True).failures
    assert [(row[1], row[3]) for row in sql(collection, everything)] == [(row[1], row[3]) for row in before]
    assert not web.asked

    decide(collection, None, [SEED], scope="page")
    capture(collection)
    assert not any(rows(collection).values())
    assert f"{SEED}bridges" not in Packed(collection).urls


def test_the_limit_is_named_and_the_next_run_carries_on(collection, web):
    app = f"{SITE}/app#/map"
    names = [f"{SITE}/{name}" for name in ("ash", "beech", "cedar", "elm", "fir")]
    web.pages = {url: page(url) for url in names} | {f"{SITE}/app": page("Trees", *names)}
    update_settings(Folder(collection), {"capture.max_pages": 3})
    accept(collection, app, "host")
    (limit,) = capture(collection).of(CaptureEvent.SCOPE_LIMIT)
    assert f"The scope of {app} has at least 2 more pages" in limit.lines[0]
    assert rows(collection) == dict.fromkeys([app, *names[:3]]) | dict.fromkeys(names[3:], NOT_REACHED)
    web.hits.clear()
    let_pass(collection, 48)
    outcome = capture(collection)
    assert pages_asked(web) == [f"{SITE}/app", *names[3:], f"{SITE}/"]
    assert (outcome.counts["pages_in_scope"], outcome.counts["missed_in_scope"]) == (5, 0)
    capture(collection)
    assert not web.asked
