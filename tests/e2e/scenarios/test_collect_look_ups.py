"""Following the best seeds back to the threads that shared them."""

from datetime import timedelta
from urllib.parse import unquote

import pytest

from seedloft.core.folder import Folder
from seedloft.core.settings.file import update_settings
from seedloft.sources.social.registry import PLATFORMS
from seedloft.stages.collect import collect
from seedloft.stages.decide import decide
from seedloft.stages.events.look_ups import LookUpEvent
from seedloft.stages.score import score
from seedloft.stages.withhold import withhold
from seedloft.store.database import execute
from support import reddit
from support.collections import column, share
from support.server import as_json
from support.sharing import BLUESKY_SEARCH, Algolia, BlueskySearch

BEST = "http://news.example/the-river-flood"
FLOOD = "<title>The river flood</title><p>{}" + " The river flood reached the town, and the flood rose." * 9


@pytest.fixture
def web(secure_web, no_retry_pauses):
    secure_web.hn, secure_web.bluesky = Algolia(secure_web), BlueskySearch(secure_web)
    return secure_web


@pytest.fixture
def fewer_platforms():
    every = PLATFORMS.copy()
    PLATFORMS[:] = [platform for platform in every if platform.name in ("hn", "bluesky", "reddit")]
    yield
    PLATFORMS[:] = every


def with_settings(collection, budget, **more):
    changes = {name.replace("__", "."): value for name, value in more.items()}
    update_settings(Folder(collection), {"collect.seed_look_ups": budget, **changes})


def seeds(collection):
    return set(column(collection, "SELECT url FROM seeds"))


def lines(outcome, kind):
    return [line for event in outcome.of(kind) for line in event.lines]


def test_threads_that_never_use_the_topics_words_are_found_by_the_best_seed(collection, web):
    with_settings(collection, 20, collect__arctic_shift=reddit.ARCTIC, collect__pullpush=reddit.PULLPUSH)
    web.pages[BEST] = FLOOD.format("")
    web.pages["http://cakes.example/"] = (
        "<title>Cakes</title><p>" + "Butter, sugar and eggs make cakes. " * 20
    )
    post = reddit.submission(title="So sad", url=f"{BEST}?utm_source=app", num_comments=1)
    reddit.Archives(web.pages, [post], comments=[reddit.comment("reddit")])
    web.hn.story("Ask HN: What are you reading?", None, [BEST], ["https://a.example/hn"])
    web.hn.story("A near miss", f"{BEST}-of-1953", ["https://a.example/wrong"])
    web.bluesky.thread("Oh no", "https://www.news.example/the-river-flood/", "https://a.example/bluesky")
    share(collection, BEST, "http://cakes.example/")
    assert "seedloft collect" in lines(score(collection), LookUpEvent.OFFERED)[0]

    web.hits.clear()
    outcome = collect(collection)
    found = {url for url in seeds(collection) if "a.example" in url}
    assert found == {f"https://a.example/{name}" for name in ("reddit", "hn", "bluesky")}
    assert lines(outcome, LookUpEvent.ASKED) == [
        f"{name}  asked who shared 1 URL: 1 post, 1 new thread" for name in ("bluesky", "hn", "reddit")
    ]
    assert [event.subject for event in outcome.of(LookUpEvent.STOPPED)] == ["lemmy"]
    assert not outcome.failures and not [url for url in web.asked if "cakes" in url]
    assert not score(collection, offline=True).of(LookUpEvent.OFFERED)


@pytest.mark.usefixtures("fewer_platforms")
def test_each_run_goes_on_within_its_budget_and_a_refusal_holds_up_nothing(collection, web):
    urls = [f"https://news.example/{name}" for name in "abc"]
    with_settings(collection, 2, about__examples=urls[:1])
    share(collection, *urls[1:])
    decide(collection, "accept", urls[1:])
    search, web.pages[BLUESKY_SEARCH] = web.pages[BLUESKY_SEARCH], as_json({}, 403)

    def run():
        web.hn.queries.clear()
        outcome = collect(collection)
        assert not outcome.failures
        return outcome, "".join(query["query"][-1] for query in web.hn.queries[::2])

    outcome, asked = run()
    assert asked == "ab" and "1 more URL waits" in lines(outcome, LookUpEvent.WAITING)[0]
    assert sum("bsky" in url for url in web.asked) == 1
    assert ["BLUESKY_HANDLE" in line for line in lines(outcome, LookUpEvent.SKIPPED)] == [True]
    assert run()[1] == "c"
    web.pages[BLUESKY_SEARCH] = search
    assert run()[1] == "" and web.bluesky.urls == urls[:2]
    month = timedelta(days=31)
    execute(Folder(collection), "UPDATE source_marks SET collected_at = collected_at - $month", month=month)
    assert run()[1].startswith("c")  # it was looked up longest ago


@pytest.mark.usefixtures("fewer_platforms")
def test_threads_are_bounded_and_a_look_up_that_was_cut_short_goes_on(collection, web):
    with_settings(collection, 5, about__examples=[BEST], collect__limit=8)
    share(collection, "https://other.example/")
    for number in range(20):
        web.hn.story(f"Story {number}", BEST)
    said = [line for _ in range(3) for line in lines(collect(collection), LookUpEvent.ASKED) if "hn " in line]
    assert said[0].endswith(
        "8 new threads, and 12 more left for a later look-up; collect.limit allows no more"
    )
    assert said[2].endswith("20 posts, 4 new threads")


@pytest.mark.usefixtures("fewer_platforms")
def test_what_is_confidential_is_never_sent(collection, web):
    rejected, hidden, members = (f"https://secret.example/{name}" for name in ("no", "hidden", "members"))
    others = ["https://Zx81kkQ0pLm3vB7d@secret.example/a", "https://secret.example/?token=Zx81kkQ0pLm3vB7d"]
    with_settings(collection, 20, about__examples=[rejected, hidden, members, *others, BEST])
    share(collection, rejected, hidden)
    decide(collection, "accept", [hidden])
    decide(collection, "reject", [rejected])
    withhold(collection, [hidden], reason="Asked")
    execute(
        Folder(collection),
        """INSERT INTO fetches (record_id, record_type, url, fetched_at, warc_file, warc_offset, warc_length,
                                restricted) VALUES ('1', 'response', $url, now(), 'a.warc.gz', 0, 1, true)""",
        url=members,
    )
    outcome = collect(collection)
    assert web.hn.queries and not [url for url in web.asked if "secret" in unquote(url)]
    assert "5 URLs" in lines(outcome, LookUpEvent.KEPT_BACK)[0]


@pytest.mark.usefixtures("fewer_platforms")
def test_a_url_that_came_with_a_password_is_never_sent(collection, web, tmp_path):
    with_settings(collection, 20, about__examples=["https://secret.example/a", BEST])
    settings, listed = Folder(collection).settings, tmp_path / "list.txt"
    settings.write_text(settings.read_text().replace("//secret", "//ann:sesame@secret"))
    listed.write_text("https://ann:sesame@secret.example/b")
    collect(collection, [listed])
    decide(collection, "accept", ["https://secret.example/b"])
    assert "2 URLs" in lines(collect(collection), LookUpEvent.KEPT_BACK)[0]
    assert web.hn.queries and not [url for url in web.asked if "secret" in url]


@pytest.mark.usefixtures("fewer_platforms")
def test_a_url_that_a_platform_always_fails_on_holds_up_no_other(collection, web):
    with_settings(collection, 20, about__examples=["https://odd.example/a", BEST])
    share(collection, "https://other.example/")
    web.bluesky.thread("Oh no", BEST, "https://a.example/bluesky")
    search = web.pages[BLUESKY_SEARCH]
    web.pages[BLUESKY_SEARCH] = lambda asked: as_json({}, 400) if "odd" in asked.path else search(asked)
    collect(collection)
    collect(collection)
    assert "https://a.example/bluesky" in seeds(collection)


def test_nothing_is_asked_with_a_budget_of_0_or_a_source_that_is_named(collection, web):
    with_settings(collection, 20, about__examples=[BEST])
    share(collection, BEST)
    with_settings(collection, 0)
    collect(collection)
    assert not web.asked
