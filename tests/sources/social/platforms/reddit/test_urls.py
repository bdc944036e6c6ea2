import pytest

from seedloft.core.errors import SourceError
from seedloft.sources.social.platforms.reddit.urls import Live, Share, Submission, Wiki, parse_url, query


@pytest.mark.parametrize(
    "url",
    [
        "https://www.reddit.com/r/town/comments/x9/flood/",
        "https://old.reddit.com/r/town/comments/x9/flood/c1/?context=3#top",
        "https://sh.reddit.com/r/town/comments/x9/comment/c1/",
        "http://np.reddit.com/r/town/comments/X9",
        "https://reddit.com/user/ann/comments/x9/flood/",
        "https://www.reddit.com/comments/x9.json",
        "https://www.reddit.com/r/town/comments/x9/.json",
        "https://www.reddit.com/r/town/comments/x9/%C3%A9t%C3%A9.json?raw_json=1",
        "https://www.reddit.com/gallery/x9",
        "https://redd.it/x9",
    ],
)
def test_every_spelling_of_a_thread(url):
    assert parse_url(url) == Submission("x9")


@pytest.mark.parametrize(
    ("path", "meant"),
    [
        ("/r/town/s/Ab12/", Share("/r/town/s/Ab12")),
        ("/r/town/wiki/", Wiki("town", "index")),
        ("/r/town/w/Floods/2016.json", Wiki("town", "floods/2016")),
        ("/r/town/wiki/editorials#wiki_a", Wiki("town", "editorials")),
        ("/live/abc1/updates/0-a", Live("abc1")),
        ("/r/town/", None),
        ("/r/town/comments/", None),
        ("/r/town/wiki/revisions/index", None),
        ("/r/../wiki/index", None),
        ("/live/create", None),
        ("/user/ann", None),
    ],
)
def test_other_pages(path, meant):
    assert parse_url(f"https://www.reddit.com{path}") == meant


@pytest.mark.parametrize("url", ["https://i.redd.it/x9", "https://notreddit.com/comments/x9", "https://["])
def test_other_hosts(url):
    assert parse_url(url) is None


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        (" flint  water", ((), "flint water")),
        ("/r/Michigan/", (("Michigan",), "")),
        ("https://old.reddit.com/r/Michigan/", (("Michigan",), "")),
        ("r/Michigan+flint lead pipes", (("Michigan", "flint"), "lead pipes")),
    ],
)
def test_queries(text, meant):
    assert query(text) == meant


@pytest.mark.parametrize("text", [" ", "r/", "r/a?b", "r/../api"])
def test_a_bad_query_says_how_to_write_one(text):
    with pytest.raises(SourceError, match="write"):
        query(text)
