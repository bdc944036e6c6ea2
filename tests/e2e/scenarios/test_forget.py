"""What was forgotten stays so through a lost database, a restored backup and a score."""

import pytest

from seedloft.curate.exports import seed_rows
from seedloft.stages.collect import collect
from seedloft.stages.forget import forget
from seedloft.stages.score import score
from support.collections import column, comment, dump, new_collection
from support.stages.forgetting import PERMALINK, THREAD, score_thread, seeds, traces


@pytest.fixture
def thread(build_once, tmp_path):
    build_once(score_thread)
    return dump(tmp_path / "t.ndjson", *THREAD)


def test_an_authors_later_posts_are_never_stored(collection, thread, tmp_path):
    forget(collection, authors=["Zebra-Name"])
    (collection / "collection.duckdb").unlink()
    collect(collection, [dump(tmp_path / "later", comment("c", "a", "http://news.example/c", "zebra-name"))])
    assert (traces(collection), seeds(collection)) == ([], ["http://news.example/a"])


def test_a_restored_backup_forgets_again(collection, thread):
    backup = {
        path: path.read_bytes() for path in [collection / "collection.duckdb", *collection.glob("social/*")]
    }
    forget(collection, authors=["Zebra-Name"])
    for path, content in backup.items():
        path.write_bytes(content)
    assert seeds(collection) == ["http://news.example/a"]
    assert traces(collection) == []


def test_a_short_url_names_the_thread_and_an_unknown_reply_does_not(collection, thread):
    assert forget(collection, posts=[f"https://www.reddit.com{PERMALINK}zz/"]).failures
    forget(collection, posts=["https://redd.it/a"])
    assert column(collection, "SELECT id FROM social_posts WHERE deleted") == ["reddit:t3_a"]


def test_a_forgotten_authors_place_and_followers_leave_the_reasons_for_a_score(tmp_path):
    def tweet(id, name, location, followers):
        user = {"screen_name": name, "location": location, "followers_count": followers, "friends_count": 0}
        urls = [{"url": "https://t.co/x", "expanded_url": "http://news.example/a"}]
        return {"id_str": id, "created_at": "Wed Oct 10 20:19:24 +0000 2018", "user": user} | {
            "full_text": "See https://t.co/x",
            "entities": {"urls": urls},
        }

    collection = new_collection(tmp_path / "c", about__place="Detroit")
    tweets = tweet("1", "ada", "Kalamazoo, Michigan", 47_526), tweet("2", "bo", "", 3)
    collect(collection, [dump(tmp_path / "tweets.ndjson", *tweets)])
    score(collection, offline=True)
    (before,) = seed_rows(collection)
    assert "Kalamazoo" in before["evidence"]["author_distance"]
    assert "47,526" in before["evidence"]["author_popularity"]
    forget(collection, authors=["ada"])
    (after,) = seed_rows(collection)
    erased = dict.fromkeys(["author_distance", "author_popularity"], "measured before a post was erased")
    assert (after["score"], after["evidence"]) == (before["score"], before["evidence"] | erased)
    assert b"Kalamazoo" not in (collection / "collection.duckdb").read_bytes()
