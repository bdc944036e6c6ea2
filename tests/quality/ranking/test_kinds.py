import pytest

from seedloft.core.models.seeds import Candidate, TopicSpec
from seedloft.core.urls import hostname, registered_domain
from seedloft.extract.genres.signs import stated_kind
from seedloft.extract.html.document import Document
from seedloft.quality.geo.event_place import place_in_topic
from seedloft.quality.ranking.kinds import source_kinds
from seedloft.quality.ranking.order import rank


def seed(url, **more):
    return Candidate(seed=url, url=url, site=registered_domain(hostname(url)), shares=(), **more)


def kinds(url, place="", addresses=None, **more):
    return " ".join(source_kinds([seed(f"https://{url}", **more)], place, addresses or {})[0])


@pytest.mark.parametrize(
    ("url", "wanted"),
    [
        ("water.usgs.gov/news/a", "official"),
        ("www.gov.uk/guidance/a", "official"),
        ("www.interieur.gouv.fr/a", "official"),
        ("www.jma.go.jp/a", "official"),
        ("www.gob.mx/a", "official"),
        ("www.bbk.bund.de/a", "official"),
        ("dot.state.mn.us/a", "official"),
        ("wmo.int/a", "official"),
        ("hansard.parliament.uk/a", "official"),
        ("www.health.gov.on.ca/a", "official"),
        ("www.pref.kumamoto.jp/a", "official"),
        ("www.city.sendai.jp/a", "official"),
        ("www.ci.austin.tx.us/a", "official"),
        ("www.epa.gov/~/media/a", "official"),
        ("people.cs.rice.edu/ann/a", "personal"),
        ("people.example/a", "other"),
        ("paper.example/uploads/2024/03/a.jpg", "other"),
        # Others wrote what these hosts show.
        ("petition.parliament.uk/petitions/1", "other"),
        ("webarchive.loc.gov/all/1/a.example/", "other"),
        ("www-paper-example.proxy.lib.rice.edu/a", "other"),
        ("www.fema.gov/report.PDF", "official document"),
        ("geog.ox.ac.uk/a", "research"),
        ("hydro.uni-bonn.de/a", "research"),
        ("www.rice.edu/2024/03/a", "research"),
        ("link.springer.com/article/a", "research"),
        ("journal.example/doi/10.1234/abc", "research"),
        ("www.rice.edu/~ann/a", "personal"),
        ("ann.blogspot.fr/2024/03/a.html", "personal"),
        ("paper.example/2024/03/17/a", "news"),
        ("paper.example/news/videos/a", "video news"),
        ("m.youtube.com/watch?v=a", "video"),
        ("www.documentcloud.org/documents/1", "document"),
        # Anyone can have a name that only looks official.
        ("gov.example.com/a", "other"),
        ("fema.gov.example.com/a", "other"),
        ("espn.go.com/a", "other"),
        ("mine.go.to/a", "other"),
        ("mine.go.it/a", "other"),
        ("mine.lg.ua/a", "other"),
        ("essays.edu.pl/a", "other"),
        ("city.mine.jp/a", "other"),
        ("notun.org/a", "other"),
        ("www.academia.edu/1/a", "other"),
        ("10.0.0.1/a", "other"),
    ],
)
def test_a_url_shows_its_kinds(url, wanted):
    assert kinds(url) == wanted


def test_what_was_fetched_shows_kinds_too():
    assert kinds("a.example/get?id=4", content_type="application/pdf") == "document"
    assert kinds("a.example/2024/03/a", genre="blog") == "personal"
    assert kinds("a.example/a", genre="news") == "news"
    assert kinds("a.example/articles/a", genre="shop") == "other"
    assert kinds("a.example/a", stated_kind="research") == "research"


@pytest.mark.parametrize(
    ("head", "wanted"),
    [
        ('<meta name="citation_journal_title" content="Rivers">', "research"),
        ('<meta property="og:type" content="video.other">', "video"),
        ('<meta property="og:type" content="article">', None),
    ],
)
def test_markup_states_a_kind(head, wanted):
    assert stated_kind(Document("https://a.example/", head.encode())) == wanted


@pytest.mark.parametrize(
    ("url", "place", "is_local"),
    [
        ("visitdayton.com/", "Dayton, Ohio", True),
        ("cincinnati-herald.com/", "Dayton, Ohio", True),
        ("seattle-herald.com/", "Dayton, Ohio", False),
        ("comparison.com/", "Paris", False),
        ("nigeriatoday.com/", "Niger", False),
        ("londonpress.ca/", "London, England", False),
        ("paper.co.nz/", "New Zealand", True),
        ("paper.ca/", "Toronto", False),
        ("paper.ca/", "", False),
    ],
)
def test_a_site_near_the_event_is_local(url, place, is_local):
    assert (kinds(url, place) == "local") == is_local


def test_a_postal_address_outweighs_a_name():
    assert kinds("a.example/", "Dayton, Ohio", {"a.example": "1 Main St, Springfield, Ohio"}) == "local"
    assert kinds("dayton.example/", "Dayton, Ohio", {"dayton.example": "Leeds, England"}) == "other"


@pytest.mark.parametrize(
    ("topic", "title", "wanted"),
    [
        ("dayton tornado", "Tornado hits Dayton, Ohio", "Dayton, Ohio, United States"),
        ("reading floods", "Floods in Reading, Pennsylvania", "Reading, Pennsylvania, United States"),
        ("nepal earthquake", "Earthquake in Nepal", "Nepal"),
        ("florida hurricane", "Landfall in Florida", "Florida"),
        ("michael jordan", "Michael Jordan retires", None),
        ("panama papers", "Minister named in Panama Papers", None),
        ("georgia election", "Votes are counted in Georgia", None),
        ("washington march", "Crowds in Washington", None),
        ("reading for children", "Reading is good for you", None),
        ("hurricane florence", "Florence nears the coast", None),
        ("india pakistan talks", "Hope in India, and in Pakistan", None),
        ("river flood", "The river rose", None),
    ],
)
def test_the_place_that_a_topic_names(topic, title, wanted):
    place = place_in_topic(topic, [title] * 3)
    assert (place and place.name) == wanted


def test_an_official_page_beats_its_like_but_not_a_page_on_the_topic():
    titles = {
        "a.example": "River flood",
        "z.gov": "River flood",
        "tax.gov": "Paying tax",
        "b.example": "A flood",
    }
    seeds = [seed(f"https://{host}/", title=title) for host, title in titles.items()]
    found = [hostname(each.seed) for each in rank(seeds, TopicSpec(topic="river flood"), variety=1)]
    assert found == ["z.gov", "a.example", "b.example", "tax.gov"]
