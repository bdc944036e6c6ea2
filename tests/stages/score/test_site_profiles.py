import json

import pytest

from seedloft.core.folder import Folder
from seedloft.sources import site_pages
from seedloft.stages.collect import collect
from seedloft.stages.score import score
from seedloft.store.queries.sites import site_addresses
from support.collections import column, dump, share, sql, submission
from support.server import Reply, redirect
from support.stages.site_profiles import ABOUT, HOME, MILL, STREET, profile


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
