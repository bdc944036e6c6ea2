from dataclasses import replace

import pytest

from seedloft.core.models.seeds import Candidate, Liveness, TopicSpec
from seedloft.core.urls import hostname, registered_domain
from seedloft.quality.event_sites import HomePage, event_sites

TITLES = {
    "millbrook water crisis": "Tests in Millbrook find lead in the water",
    "las vegas shooting": "A gunman in Las Vegas is named",
    "zika virus outbreak": "Doctors say that Zika is spreading",
    "mill creek flood": "Homes on Mill Creek are lost to the flood",
    "2026 winter games": "Who will shine at the Winter Games in the end",
    "grenfell tower fire": "Survivors of Grenfell Tower speak at last",
    "hochwasser ahrtal": "Das Hochwasser im Ahrtal steigt weiter an",
}


def seed(url, title, **more):
    site = registered_domain(hostname(url))
    return Candidate(seed=url, url=url, site=site, title=title, shares=(), liveness=Liveness.LIVE, **more)


def found(topic, *homes, page=None, off_topic=0, pages=4, **more):
    urls = [f"{home}story-{n}" for home in homes for n in range(pages + off_topic)]
    seeds = [seed(url, f"{TITLES[topic]}, {n}", **more) for n, url in enumerate(urls)]
    relevance = [0.1] * off_topic + [0.7] * (len(seeds) - off_topic)
    home_pages = {homes[0].partition("://")[2]: HomePage(*page)} if page else {}
    return [(s.home, s.scope) for s in event_sites(seeds, relevance, TopicSpec(topic=topic), home_pages)]


@pytest.mark.parametrize(
    ("topic", "home", "page", "scope"),
    [
        ("millbrook water crisis", "http://millbrookwaterstudy.example/", None, "host"),
        ("millbrook water crisis", "https://millbrook-water.uni.example/", None, "host"),
        ("millbrook water crisis", "http://uni.example/labs/millbrook-water/", None, "prefix"),
        ("millbrook water crisis", "http://pipes.example/", ["Millbrook Water Watch"], "host"),
        ("millbrook water crisis", "http://pipes.example/", ["Pipes", "On Millbrook's water crisis"], "host"),
        ("zika virus outbreak", "https://zikastories.blogspot.com/", None, "host"),
        ("grenfell tower fire", "https://grenfelltowerinquiry.example/", None, "host"),
        ("2026 winter games", "https://skating.example/wintergames/", None, "prefix"),
        ("hochwasser ahrtal", "https://hochwasser-ahrtal.example/", None, "host"),
    ],
)
def test_a_site_that_names_the_event_is_one_seed(topic, home, page, scope):
    assert found(topic, home, page=page) == [(home, scope)]


@pytest.mark.parametrize(
    ("topic", "home", "page"),
    [
        ("millbrook water crisis", "http://paper.example/", ["The Paper", "News of the county"]),
        ("millbrook water crisis", "http://millbrookgazette.example/", ["Millbrook water crisis: latest"]),
        ("millbrook water crisis", "http://cityofmillbrook.example/", None),
        ("millbrook water crisis", "http://millbrook.example/", ["City of Millbrook", "Water crisis help"]),
        ("millbrook water crisis", "http://millbrook.example/", None),
        ("millbrook water crisis", "http://paper.example/news/millbrook/", None),
        ("millbrook water crisis", "http://watercrisis.example/", None),
        ("millbrook water crisis", "http://yorkwater.example/", None),
        ("millbrook water crisis", "https://en.wikipedia.org/wiki/", None),
        ("millbrook water crisis", "http://paper.example/tests-find-lead-in-millbrook-water-again/", None),
        ("millbrook water crisis", "http://short.example/http://millbrookwater.example/", None),
        ("las vegas shooting", "http://lasvegasnow.example/", None),
        ("mill creek flood", "http://millcreek.example/", None),
        ("2026 winter games", "http://wintergames2014.example/", None),
    ],
)
def test_a_general_site_is_not_though_its_shared_pages_are_on_the_topic(topic, home, page):
    assert found(topic, home, page=page) == []


def test_nearly_all_of_its_pages_must_be_on_the_topic():
    topic, home = "millbrook water crisis", "http://millbrookwater.example/"
    assert found(topic, home, off_topic=1) == [(home, "host")]
    assert found(topic, home, off_topic=2) == found(topic, home, pages=1) == []
    assert found(topic, home, spam=0.9) == []


def test_a_newspapers_section_is_no_site():
    assert found("millbrook water crisis", "http://paper.example/millbrook-water-crisis/", genre="news") == []


def test_the_hosts_of_a_named_domain_are_one_seed():
    homes = "http://millbrookwater.example/", "http://data.millbrookwater.example/"
    assert found("millbrook water crisis", *homes) == [(homes[0], "domain")]


def test_the_versions_of_one_page_are_no_site():
    page = seed("http://wiki.example/wiki/Zika_virus_outbreak", "Zika virus outbreak")
    seeds = [replace(page, seed=str(n), url=f"{page.url}?oldid={n}") for n in range(4)]
    assert event_sites(seeds, [0.8] * 4, TopicSpec(topic="zika virus outbreak")) == []
