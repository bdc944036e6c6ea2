import json
from datetime import timedelta

import pytest

from seedloft.core.folder import Folder
from seedloft.core.progress import SILENT, Outcome
from seedloft.core.settings.file import update_settings
from seedloft.sources import site_pages
from seedloft.stages.collect import collect
from seedloft.stages.collection import open_collection
from seedloft.stages.score import score
from seedloft.stages.steps.sites import profile_sites
from seedloft.store.queries.sites import site_addresses
from support.collections import column, dump, share, sql, submission
from support.server import Reply, redirect

MILL = "http://mill.example/"
ABOUT = "The mill has stood by the weir for three hundred years."
STREET = "Mühlenstraße 5, 04109 Leipzig"
HOME = """<html lang=de><meta charset=utf-8><title>Die Mühle</title><meta name=description content=Mehl>
    <meta name=keywords content="Mehl, Wasser"><meta name=generator content="Hugo 0.1">
    <link rel=alternate type=application/rss+xml href=/feed><header><img class=logo src=/m.png></header>
    <a href=/about>Über uns</a><a href=/impressum>Impressum</a><a href=http://www.weir.example>Wehr</a>"""


@pytest.fixture
def mill(web):
    web.pages |= {
        MILL: HOME,
        f"{MILL}story": "<title>The river flood</title>",
        f"{MILL}about": f"<main><p>{ABOUT}</p></main><footer><a href=/k>Kontakt</a></footer>",
        f"{MILL}impressum": f"<meta charset=utf-8><p>{STREET}</p>",
        f"{MILL}k": "<a href=mailto:post@mill.example>Mail</a>",
    }
    return web


def profile(path, most=20):
    """Seeds are scored with profiles off, so that each test sees what profiling alone does."""
    update_settings(Folder(path), {"ranking.site_profiles": most})
    collection = open_collection(path)
    return profile_sites(collection, collection.settings.fetch, Outcome(), SILENT)


def test_a_profile_names_the_page_of_each_finding(collection, mill):
    mill.pages["http://weir.example/"] = "<title>Weir</title>"
    thread = submission("a", f"See {MILL}story and http://weir.example/")
    collect(collection, [dump(collection.parent / "t.ndjson", thread)])
    score(collection)
    assert profile(collection)
    (row,) = column(collection, "SELECT to_json(sites) FROM sites WHERE site = 'mill.example'")
    expected = {
        "seeds": 1,
        "home": MILL,
        "status": "online",
        "idn": False,
        "language": "de",
        "title": "Die Mühle",
        "description": "Mehl",
        "keywords": ["Mehl", "Wasser"],
        "logo": f"{MILL}m.png",
        "generator": "Hugo 0.1",
        "feeds": [f"{MILL}feed"],
        "about": ABOUT,
        "about_page": f"{MILL}about",
        "postal_address": STREET,
        "postal_address_page": f"{MILL}impressum",
        "contact_address": "post@mill.example",
        "contact_address_page": f"{MILL}k",
        "links": ["http://www.weir.example/"],
        "inbound_domains": [],
        "related_domains": ["weir.example"],
    }
    assert {name: json.loads(row)[name] for name in expected} == expected
    assert column(collection, "SELECT inbound_domains FROM sites WHERE title = 'Weir'") == [["mill.example"]]
    captured = "SELECT url FROM sites JOIN captures USING (record_id, warc_file, warc_offset) ORDER BY url"
    assert column(collection, captured) == [MILL, "http://weir.example/"]
    assert site_addresses(Folder(collection)) == {"mill.example": STREET}
    assert len(mill.asked) == len(set(mill.asked))


def test_each_state_of_a_site_and_one_that_cannot_be_read(collection, mill, monkeypatch):
    homes = {
        "moved": redirect(MILL),
        "sold": "<h1>This domain is for sale</h1>",
        "gone": Reply(status=410),
        "walled": Reply("<title>Just a moment...</title>", 403),
        "xn--mhle-0ra": "<title>Mill</title>",
        "odd": "<title>Odd</title>",
    }
    mill.pages |= {f"http://{name}.example/": page for name, page in homes.items()}
    read_home = site_pages.read_home
    monkeypatch.setattr(site_pages, "read_home", lambda page: 1 / 0 if "odd" in page.url else read_home(page))
    share(collection, *(f"http://{name}.example/story" for name in homes))
    profile(collection)
    assert sql(collection, "SELECT unicode_name, idn, status, home FROM sites ORDER BY site") == [
        ("gone.example", False, "offline", None),
        ("moved.example", False, "redirected", MILL),
        ("odd.example", False, None, None),
        ("sold.example", False, "parked", None),
        ("walled.example", False, None, None),
        ("mühle.example", True, "online", "http://xn--mhle-0ra.example/"),
    ]
    assert site_addresses(Folder(collection)) == {}


def test_a_profile_stands_for_a_month_and_outlives_its_site(collection, mill, monkeypatch):
    share(collection, f"{MILL}story")
    assert profile(collection)
    mill.pages.clear()
    mill.hits.clear()
    assert not profile(collection)
    assert not mill.asked
    monkeypatch.setattr("seedloft.stages.steps.sites._LIFETIME", timedelta(0))
    assert profile(collection)
    assert sql(collection, "SELECT status, about FROM sites") == [("offline", ABOUT)]


def test_five_pages_at_most_and_only_of_the_best_sites(collection, mill):
    labels = ("About", "Contact", "Imprint") * 4
    mill.pages[MILL] = "".join(f"<a href=/{n}>{label}</a>" for n, label in enumerate(labels))
    share(collection, f"{MILL}story", "http://aside.example/dead")
    score(collection)
    mill.hits.clear()
    profile(collection, most=1)
    assert len(mill.asked) == 5
    assert sql(collection, "SELECT site, address FROM sites ORDER BY site") == [
        ("aside.example", None),
        ("mill.example", MILL),
    ]


def test_neighbours_on_a_domain_share_neither_seeds_nor_addresses(collection, web):
    web.pages["http://ada.host.example/"] = f"<meta charset=utf-8><footer>{STREET}</footer>"
    share(collection, "http://ada.host.example/1", "http://ada.host.example/2", "http://bo.host.example/1")
    profile(collection, most=1)
    assert sql(collection, "SELECT site, seeds, postal_address FROM sites ORDER BY seeds") == [
        ("host.example", 1, None),
        ("host.example", 2, STREET),
    ]
    assert site_addresses(Folder(collection)) == {}
