import pytest

from seedloft.core.errors import SourceError
from seedloft.core.models.social import PostClass
from seedloft.sources.social.platforms import wikipedia
from seedloft.sources.social.post_classes import classify
from support.server import as_json
from support.sources import Using

HTML = """<div class="mw-parser-output" lang="de">
<p>Text <a class="external text" href="https://map.example/">Karte</a>
<ol class="references">
<li><span class="mw-cite-backlink">↑</span> <cite>A. Weber:
  <a class="external text"
    href="https://web.archive.org/web/2021/https://zeitung.example/flut">"Die Flut"</a>.
  <a class="external text" href="https://zeitung.example/flut?a=1&amp;b=2">Original</a></cite>
<li><a class="external text" href="//amt.example/pegel">Pegel</a>, <a href="/wiki/Pegel">siehe</a>
<li><a class="external" href="https://web.archive.org/web/2020/http://weg.example/">Weg</a></ol></div>"""
ARTICLE = {
    "parse": {
        "title": "Hochwasser 2021",
        "pageid": 7,
        "text": HTML,
        "externallinks": ["https://map.example/"],
    }
}


@pytest.fixture
def edition(secure_web):
    def api(handler):
        if handler.query["action"] == "query":
            hits = [{"title": "Hochwasser 2021"}] if "flut" in handler.query["srsearch"] else []
            return as_json({"query": {"search": hits}})
        is_known = handler.query["page"] == "Hochwasser 2021"
        return as_json(ARTICLE if is_known else {"error": {"code": "missingtitle"}})

    secure_web.pages["https://de.wikipedia.org/w/api.php?*"] = api
    return secure_web


@pytest.mark.parametrize("query", ["de:Hochwasser 2021", "Hochwasser 2021@de", "de:flut ahr"])
def test_an_articles_references_are_one_p1an_post(edition, query):
    using = Using("wikipedia")
    (post,) = using.search(query)
    assert [(link.url, link.furniture) for link in post.links] == [
        ("https://web.archive.org/web/2021/https://zeitung.example/flut", True),
        ("https://zeitung.example/flut?a=1&b=2", False),
        ("https://amt.example/pegel", False),
        ("https://web.archive.org/web/2020/http://weg.example/", False),
    ]
    assert post.links[1].context == 'A. Weber: "Die Flut". Original'
    assert [group.post_class for group in classify([post])] == [PostClass.P1AN]
    assert bool(using.notes) == ("flut" in query)


def test_a_url_and_a_saved_response_give_the_same_post(edition):
    thread = Using("wikipedia").thread("https://de.m.wikipedia.org/wiki/Hochwasser_2021#Folgen")
    assert thread.posts == wikipedia.read(ARTICLE, True).posts


def test_an_article_with_no_marked_references_gives_its_links():
    (post,) = wikipedia.read({"parse": ARTICLE["parse"] | {"text": {"*": "<p>Kurz"}}}, True).posts
    assert [link.url for link in post.links] == ["https://map.example/"]


def test_missing_throttled_and_failing(edition):
    using, api = Using("wikipedia", wikipedia_language="de"), "https://de.wikipedia.org/w/api.php?*"
    assert using.search("nichts") == []
    with pytest.raises(SourceError, match="no article called “Nichts”"):
        using.thread("https://de.wikipedia.org/wiki/Nichts")
    responses = iter(
        [as_json({}, 429, Retry_After=0), as_json(ARTICLE), as_json({"error": {"code": "ratelimited"}})]
    )
    edition.pages[api] = lambda handler: next(responses)
    assert len(using.search("Hochwasser 2021")) == 1
    with pytest.raises(SourceError, match="ratelimited"):
        using.search("Hochwasser 2021")
