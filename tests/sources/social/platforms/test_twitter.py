import json
import zipfile
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from seedloft.core.errors import SourceError
from seedloft.core.models.social import Link, Post, PostKind
from seedloft.sources.social.dumps.files import read_file
from seedloft.sources.social.platforms import twitter

PAGE, SHORT = "https://a.example/x?a=1&b=2", "https://t.co/Ab1"
ANN = {"id": "7", "username": "ann", "location": "Flint", "public_metrics": {"followers_count": 5}}


def old(number, text=f"Map &amp; more {SHORT}", **more):
    entities = {"urls": [{"url": SHORT, "expanded_url": PAGE}] if SHORT in text else []}
    return {"id_str": str(number), "text": text, "entities": entities, **more}


def new(number, **more):
    return {"id": str(number), "text": "Hello", "author_id": "7", "conversation_id": "1", **more}


def script(*tweets):
    return "window.YTD.tweets.part0 = " + json.dumps([{"tweet": tweet} for tweet in tweets], indent=2)


def outside(post):
    return [link.url for link in post.links if not link.on_platform]


@pytest.fixture
def read(tmp_path):
    def read(*values):
        (tmp_path / "saved").write_text("\n".join(map(json.dumps, values)))
        return list(read_file(tmp_path / "saved", pytest.fail))

    return read


def test_a_tweet_of_version_1(read):
    user = {"screen_name": "ann", "followers_count": 5, "friends_count": 6, "location": "Flint"}
    tweet = old(1, user=user, created_at="Fri Mar 01 12:00:00 +0000 2024", favorite_count=3, retweet_count=2)
    assert read(tweet) == [
        Post(
            id="twitter:1",
            platform="twitter",
            kind=PostKind.ROOT,
            thread_id="twitter:1",
            url="https://x.com/ann/status/1",
            author="ann",
            created_at=datetime(2024, 3, 1, 12, tzinfo=UTC),
            text=f"Map & more {PAGE}",
            links=(Link(PAGE, "", f"Map & more {PAGE}"),),
            votes=3,
            shares=2,
            followers=5,
            following=6,
            location="Flint",
        )
    ]


@pytest.mark.parametrize(
    ("entity", "url"),
    [
        ({"expanded_url": "https://bit.ly/a", "unwound_url": PAGE, "status": 200}, PAGE),
        ({"expanded_url": "https://bit.ly/a", "unwound": {"url": PAGE}}, PAGE),
        ({"expanded_url": PAGE, "unwound_url": "https://a.example/blocked", "status": 403}, PAGE),
        ({"expanded_url": None}, SHORT),
    ],
)
def test_the_best_url_is_taken(read, entity, url):
    [post] = read(new(1, text=f"{SHORT}です https://t.co/cu…", entities={"urls": [{"url": SHORT, **entity}]}))
    assert outside(post) == [url]


def test_a_long_tweet_is_read_whole(read):
    assert outside(read(old(1, "Map…", extended_tweet=old(1)))[0]) == [PAGE]


def test_a_page_and_its_flattened_form_agree(read):
    response = new(2, referenced_tweets=[{"type": "replied_to", "id": "1"}])
    page = read({"data": [response], "includes": {"users": [ANN], "tweets": [new(1)]}})
    flat = read(new(2, author=ANN, referenced_tweets=[new(1, type="replied_to", author=ANN)]))
    assert page == flat
    assert [
        (post.parent_id, post.thread_id, post.author, post.followers, post.standalone) for post in page
    ] == [
        ("twitter:1", "twitter:1", "ann", 5, True),
        (None, "twitter:1", "ann", 5, False),
    ]


def test_a_retweet_points_to_its_original_and_repeats_nothing(read):
    retweet, original = read(old(2, retweet_count=9, retweeted_status=old(1, retweet_count=9)))
    assert (retweet.shares, retweet.links) == (None, (Link("https://x.com/i/status/1", on_platform=True),))
    assert (original.shares, outside(original)) == (9, [PAGE])


def test_a_quote_brings_the_quoted_tweet(read):
    quote, quoted = read(old(2, "Look", quoted_status_id_str="1", quoted_status=old(1)))
    assert (quote.text, outside(quote), outside(quoted)) == ("Look", [], [PAGE])


def test_replies_are_filed_under_the_highest_known_ancestor(read):
    posts = read([old(number, in_reply_to_status_id=number - 1) for number in (11, 10, 9)])
    assert {post.thread_id for post in posts} == {"twitter:8"}


def test_notices_of_the_stream(read):
    posts = read(old(1), {"limit": {"track": 4}}, {"delete": {"status": {"id_str": "1"}}})
    assert [(post.id, post.deleted) for post in posts] == [("twitter:1", False), ("twitter:1", True)]


def test_an_archive_zipped_or_not(tmp_path):
    files = {
        "tweets.js": script(old(1), old(2, in_reply_to_status_id_str="1")),
        "account.js": 'window.YTD.account.part0 = [{"account": {"username" : "ann"}}]',
        "like.js": 'window.YTD.like.part0 = [{"like": {"tweetId": "5"}}]',
    }
    with zipfile.ZipFile(tmp_path / "all.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(f"data/{name}", content)
            (tmp_path / name).write_text(content)
    posts = list(read_file(tmp_path / "all.zip", pytest.fail))
    assert posts == list(read_file(tmp_path / "tweets.js", pytest.fail))
    assert [(post.author, post.thread_id, outside(post)) for post in posts] == [
        ("ann", "twitter:1", [PAGE])
    ] * 2
    with pytest.raises(SourceError, match="form that Seedloft knows"):
        list(read_file(tmp_path / "like.js", pytest.fail))


ODD = st.sampled_from([None, True, 3, "4", "", SHORT, [], [None], {}, {"urls": [{"url": 1}]}, [{"id": []}]])
NAMES = "user author entities referenced_tweets retweeted_status created_at conversation_id public_metrics"


@given(st.dictionaries(st.sampled_from([*NAMES.split(), "note_tweet", "includes", "full_text"]), ODD))
def test_odd_fields_do_no_harm(changes):
    reading = twitter.read(new(9, **changes), True)
    assert reading is None or reading.posts[0].id == "twitter:9"
