"""The varied order, kinds of source and their explanations, through a whole collection."""

from seedloft.core.folder import Folder
from seedloft.core.settings.file import update_settings
from seedloft.curate.exports import seed_rows
from seedloft.stages.explain import explain
from seedloft.stages.score import score
from support.blogs import prose
from support.collections import share
from support.stages.ranking import page

PAPER = [f"http://paper.example/news/river-flood-{n}" for n in range(12)]
STUDY, NOTICE = "http://lab.example/river-flood", "http://levees.gov/notice"


def test_the_order_is_varied_unless_that_is_turned_off(collection, web):
    for n, url in enumerate(PAPER):
        web.pages[url] = page(f"River flood, day {n}", prose(n))
    web.pages[STUDY] = '<meta name="citation_doi" content="10.1/a">' + page("River flood", prose(20))
    web.pages[NOTICE] = page("Closed roads", prose(21))
    share(collection, *PAPER, STUDY, NOTICE)
    score(collection)
    varied = {seed["url"]: seed for seed in seed_rows(collection)}
    said = {url: "\n".join(explain(collection, url).summary) for url in varied}
    assert [varied[url]["kinds"] for url in (PAPER[0], STUDY, NOTICE)] == [
        ["news"],
        ["research"],
        ["official"],
    ]
    assert "Kind of source: official (.gov is kept for public bodies)." in said[NOTICE]

    update_settings(Folder(collection), {"ranking.variety": 0})
    score(collection, offline=True)
    plain = {seed["url"]: seed["score"] for seed in seed_rows(collection)}
    assert plain == {url: seed["score"] for url, seed in varied.items()}
    assert list(plain.values()) == sorted(plain.values(), reverse=True)
    before, after = list(plain).index(NOTICE), list(varied).index(NOTICE)
    assert after < before
    assert f"Variety moved it up from rank {before + 1}: " in said[NOTICE]
    assert {url for url in said if "Variety moved" in said[url]} == {
        url for url, other in zip(varied, plain, strict=True) if url != other
    }
    assert "Variety" not in "\n".join(explain(collection, NOTICE).summary)
