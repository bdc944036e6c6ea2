import pytest

from seedloft.quality.event_article import Evidence, SharedPage
from seedloft.quality.relevance.terms import page_terms


def evidence(topic, year, *titles):
    pages = (
        SharedPage(f"page{n}", f"site{n}.example", title, page_terms(title), [year])
        for n, title in enumerate(titles * 3)
    )
    return Evidence(topic, pages)


EBOLA = evidence(
    "ebola virus outbreak", 2014, "Ebola outbreak in West Africa", "Ebola virus: Africa on alert"
)
CUP = evidence("2018 world cup", 2018, "FIFA World Cup in Russia", "World Cup final in Russia")
FLOOD = evidence("river flood", 2024, "River floods Millbrook", "Millbrook river flood closes bridge")
TOWN = evidence("millbrook flood", 2024, "Millbrook flood in Ohio", "Flood hits Millbrook, Ohio")
STORM = evidence("superstorm sandy", 2012, "Hurricane Sandy is a superstorm")
AHR = evidence("hochwasser ahrtal", 2021, "Hochwasser im Ahrtal")
QUAKE = evidence("能登半島地震", 2024, "能登半島地震の被害")
FILLER = "\nIt was widely reported." * 80


@pytest.mark.parametrize(
    ("known", "title", "text"),
    [
        (
            EBOLA,
            "Western African Ebola epidemic",
            "It was the most widespread outbreak of Ebola virus disease.",
        ),
        (
            EBOLA,
            "West African Ebola virus epidemic",
            "It began in Guinea, at the end of a dry year.\nThe outbreak",
        ),
        (CUP, "2018 FIFA World Cup", "It was a football tournament, held in Russia and won in a final."),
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
        (EBOLA, "Ebola", "It is caused by a virus, and comes in outbreaks in West Africa."),
        (EBOLA, "Ebola virus", "It is one of six species of its genus, found in West Africa.\nOutbreaks"),
        (EBOLA, "Ebola virus disease", "It is a fever of humans and other primates, in Africa.\nOutbreaks"),
        (EBOLA, "List of Ebola outbreaks", "These are the outbreaks of Ebola virus in West Africa."),
        (EBOLA, "Kivu Ebola epidemic", "It was an outbreak of Ebola virus, unlike that in West Africa."),
        (EBOLA, "1976 Ebola virus outbreak", "It was the first in Africa, and not in the west."),
        (CUP, "2022 FIFA World Cup", "It followed the final of 2018 in Russia."),
        (CUP, "2018 Hockey World Cup", "Russia was not in the final, and nor was FIFA."),
        (FLOOD, "1997 Red River flood", "It covered Grand Forks."),
        (FLOOD, "Flood", "A river may overflow."),
        (FLOOD, "River flood", f"A river may overflow its banks.{FILLER}"),
        (TOWN, "Millbrook, Ohio", "It is a town that had a flood."),
        (TOWN, "1913 Millbrook flood", "It was in Ohio."),
    ],
)
def test_another_event_or_a_wider_subject_is_passed_over(known, title, text):
    assert not (known.suits(title) and known.agrees_with(title, "", text))


def test_a_redirect_may_name_the_event_by_another_noun():
    known = evidence("millbrook spill", 2024, "Millbrook spill")
    assert not known.agrees_with("Millbrook disaster", "", "A tank burst.")
    assert known.agrees_with("Millbrook disaster", "Millbrook spill", "A tank burst.")


def test_the_best_article_is_on_the_whole_event_and_cites_the_collections_pages():
    assert (
        CUP.best({"2018 FIFA World Cup final": ["page1"], "2018 FIFA World Cup": []}) == "2018 FIFA World Cup"
    )
    assert EBOLA.best({"Ebola vaccine": ["other"], "Ebola epidemic": ["page0"]}) == "Ebola epidemic"
    assert EBOLA.best({}) is None
