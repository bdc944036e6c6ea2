"""Which sites are profiled, how often, and with how many requests."""

from datetime import timedelta

import pytest

from seedloft.core.folder import Folder
from seedloft.stages.score import score
from seedloft.store.queries.sites import site_addresses
from support.collections import share, sql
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
