import pytest

from seedloft.quality.event_article import Evidence, SharedPage
from seedloft.quality.relevance.terms import page_terms


def evidence(topic, year, *titles, copies=3):
    pages = [
        SharedPage(f"page{n}", f"site{n}.example", title, page_terms(title), [year] if year else [])
        for n, title in enumerate(titles * copies)
    ]
    return Evidence(topic, pages)


ZIKA = evidence("zika virus outbreak", 2016, "Zika outbreak in South America", "Zika virus: America on alert")
GAMES = evidence("2026 winter games", 2026, "Olympic Winter Games in Italy", "Winter Games opening in Italy")
FLOOD = evidence("river flood", 2024, "River floods Millbrook", "Millbrook river flood closes bridge")
TOWN = evidence("millbrook flood", 2024, "Millbrook flood in Ohio", "Flood hits Millbrook, Ohio")
STORM = evidence("superstorm sandy", 2012, "Hurricane Sandy is a superstorm")
AHR = evidence("hochwasser ahrtal", 2021, "Hochwasser im Ahrtal")
QUAKE = evidence("能登半島地震", 2024, "能登半島地震の被害")
FILLER = "\nIt was widely reported." * 80


@pytest.mark.parametrize(
    ("known", "title", "text"),
    [
        (ZIKA, "Southern American Zika epidemic", "It was the widest outbreak of the Zika virus so far."),
        (ZIKA, "South American Zika virus epidemic", ""),
        (ZIKA, "2015\u201316 Zika outbreak", ""),
        (GAMES, "2026 Olympic Winter Games", "They were held in Italy."),
        (evidence("millbrook dam burst 2024", 2024, "Millbrook dam burst"), "2024 Millbrook dam failure", ""),
        (evidence("millbrook flood 2024", 2024, "Millbrook flood"), "Millbrook flood", ""),
        (evidence("flood", 2024, "Millbrook flood"), "2024 Millbrook flood", ""),
        (FLOOD, "2024 Millbrook flood", "The river rose over the bridge."),
        (TOWN, "Millbrook flood", ""),
        (STORM, "Hurricane Sandy", "It is also called Superstorm Sandy."),
        (AHR, "Hochwasser im Ahrtal 2021", "Es war eine Katastrophe."),
        (QUAKE, "能登半島地震 (2024年)", "地震である。"),
    ],
)
def test_the_events_article_is_taken(known, title, text):
    assert known.suits(title) and known.agrees_with(title, "", text)


@pytest.mark.parametrize(
    ("known", "title", "text"),
    [
        (ZIKA, "Zika", "It is caused by a virus, and comes in outbreaks in South America."),
        (ZIKA, "Zika virus", "It is one of the species of its genus, found in South America.\nOutbreaks"),
        (ZIKA, "Zika virus disease", "It is a fever of humans and other primates, in America.\nOutbreaks"),
        (ZIKA, "List of Zika outbreaks", "These are the outbreaks of Zika virus in South America."),
        (ZIKA, "Yap Zika epidemic", "It was an outbreak of Zika virus, unlike that in South America."),
        (ZIKA, "2007 Zika virus outbreak", "It was the first, and not in South America."),
        (GAMES, "2022 Olympic Winter Games", "They came before those of 2026 in Italy."),
        (GAMES, "2026 Arctic Winter Games", "They were not in Italy, and not Olympic."),
        (GAMES, "Olympic Winter Games", "They were first held in 1924."),
        (evidence("news", 2024, "Town news", "Bad news", copies=1), "News", "It is information."),
        (evidence("news", 2024, "Town news", "Bad news", copies=1), "Town news", "It is information."),
        (FLOOD, "1997 Red River flood", "It covered Grand Forks."),
        (FLOOD, "Flood", "A river may overflow."),
        (FLOOD, "River flood", f"A river may overflow its banks.{FILLER}"),
        (TOWN, "Millbrook, Ohio", "It is a town that had a flood."),
        (evidence("millbrook dam burst", 2024, "Millbrook dam burst recalls Teton"), "Teton dam burst", ""),
        (TOWN, "1913 Millbrook flood", "It was in Ohio."),
    ],
)
def test_another_event_or_a_wider_subject_is_passed_over(known, title, text):
    assert not (known.suits(title) and known.agrees_with(title, "", text))


def test_a_redirect_may_name_the_event_by_another_noun():
    known = evidence("millbrook spill", 2024, "Millbrook spill")
    assert not known.agrees_with("Millbrook disaster", "", "A tank burst.")
    assert known.agrees_with("Millbrook disaster", "Millbrook spill", "A tank burst.")


def test_a_redirect_may_be_the_only_title_with_the_topics_words():
    known = evidence("big wet", 2024, "Big Wet: the Millbrook flood")
    assert not known.suits("Millbrook flood")
    assert known.suits("Millbrook flood", "Big Wet") and known.agrees_with("Millbrook flood", "Big Wet", "")


@pytest.mark.parametrize(
    ("title", "year", "pages", "is_taken"),
    [
        ("Great Millbrook Flood", 2024, 5, True),
        ("Great Millbrook Flood", 2024, 60, False),
        ("2019 Millbrook flood", None, 5, True),
        ("2019 Millbrook flood", 2024, 5, False),
        ("1913 Great Millbrook Flood", None, 5, False),
    ],
)
def test_a_few_pages_need_not_bear_out_a_title_if_the_article_cites_their_site(title, year, pages, is_taken):
    known = evidence("millbrook flood", year, "Millbrook flood", copies=pages)
    assert (known.suits(title) and known.agrees_with(title, "", "", sites=["site0.example"])) == is_taken
    assert not known.agrees_with(title, "", "", sites=["other.example"])


def test_one_word_is_enough_if_the_article_cites_a_seed():
    assert evidence("millgate", 2024, "Millgate").agrees_with("Millgate", "", "", pages=["page0"])


def test_the_whole_event_is_read_before_its_parts():
    titles = ["2026 Great Winter Games", "2026 Olympic Winter Games opening", "2026 Olympic Winter Games"]
    assert sorted(titles, key=GAMES.promise) == titles[::-1]


def test_the_best_article_is_on_the_whole_event_and_cites_the_collections_pages():
    whole = "2026 Olympic Winter Games"
    assert GAMES.best({f"{whole} opening": ["page1"], whole: []}) == whole
    assert ZIKA.best({"Zika vaccine": ["other"], "Zika epidemic": ["page0"]}) == "Zika epidemic"
    assert (
        TOWN.best({"1913 Millbrook flood": ["page0"], "2024 Millbrook flood": []}) == "2024 Millbrook flood"
    )
    assert ZIKA.best({}) is None
