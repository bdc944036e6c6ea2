import json
import os
from datetime import UTC, datetime
from itertools import permutations

import pytest
import zstandard
from hypothesis import given
from hypothesis import strategies as st

from seedloft.core.errors import SourceError
from seedloft.core.models.social import Window
from seedloft.sources.social.dumps.prefilter import Prefilter, Topic
from seedloft.sources.social.dumps.read import read_files
from seedloft.sources.social.platforms.reddit import shapes

FLOOD = Prefilter(match=("river flood",))


def story(name, title="News", **more):
    return {"id": name, "title": title, "selftext": "", "subreddit": "town", "created_utc": 1000, **more}


def reply(name, thread, body="So?", **more):
    return {
        "id": name,
        "link_id": f"t3_{thread}",
        "body": body,
        "subreddit": "town",
        "created_utc": 1000,
        **more,
    }


STORIES = [
    story("x"),
    story("y"),
    story("a", "Floods on the RIVER"),
    story("b"),
    story("k"),
    story("n", "Flood"),
]
REPLIES = [
    reply("x1", "x"),
    reply("y1", "y"),
    reply("a1", "a"),
    reply("a2", "a", "river flood"),
    reply("b1", "b"),
    reply("b2", "b", "see https://a.example/river-flood"),
    reply("k1", "k"),
]


def save(path, rows, **options):
    path.write_bytes(zstandard.compress("".join(json.dumps(row, **options) + "\n" for row in rows).encode()))
    return path


def sift(paths, prefilter, known=()):
    """The short ids, with a star for a standalone hit."""
    posts = [post for _, post in read_files(paths, prefilter, known, pytest.fail)]
    return sorted(post.id.partition("_")[2] + "*" * post.standalone for post in posts)


@given(st.permutations(STORIES + REPLIES), st.integers(2, 11))
def test_threads_are_joined_once_however_the_rows_lie(tmp_path_factory, rows, cut):
    folder = tmp_path_factory.mktemp("dump")
    paths = [save(folder / "one", rows[:cut]), save(folder / "two", rows[cut:])]
    assert sift(paths, FLOOD, {"reddit:t3_k"}) == ["a", "a1", "a2*", "b", "b2*", "k", "k1"]


def test_the_limit_caps_hits_but_not_their_comments(tmp_path):
    for paths in permutations([save(tmp_path / "RC", STORIES), save(tmp_path / "RS", REPLIES)]):
        assert sift(paths, Prefilter(match=FLOOD.match, window=Window(limit=1))) == ["a", "a1", "a2"]


def test_any_phrase_will_do(tmp_path):
    path = save(tmp_path / "RS", [*STORIES, story("u", url="https://a.example/dam")])
    assert sift([path], Prefilter(match=("river flood", "dam"))) == ["a", "u"]


@pytest.mark.parametrize("name", ["City", "r/city", "/r/CITY/", "https://www.reddit.com/r/city"])
def test_subreddits(tmp_path, name):
    crosspost = {"crosspost_parent_list": [story("o")], **story("c", subreddit="City")}
    rows = [
        *STORIES,
        crosspost,
        story("d", crosspost_parent_list=[crosspost]),
        reply("c1", "c", subreddit="City"),
    ]
    assert sift([save(tmp_path / "mixed", rows)], Prefilter(subreddits=(name,))) == ["c", "c1"]


@pytest.mark.parametrize("time", [2000, 2000.0, "2000", "1970-01-01T00:33:20Z", None])
def test_dates(tmp_path, time):
    rows = [
        *STORIES,
        story("t", created_utc=time),
        story("u", created_utc=3000),
        reply("t1", "t", created_utc=9000),
    ]
    window = Window(since=datetime.fromtimestamp(2000, UTC), until=datetime.fromtimestamp(3000, UTC))
    assert sift([save(tmp_path / "mixed", rows)], Prefilter(window=window)) == ["t", "t1"]


@pytest.mark.parametrize("link", ["a", 10, "t3_a"])
def test_every_spelling_of_a_thread(tmp_path, link):
    assert sift([save(tmp_path / "mixed", [*STORIES, reply("a1", "", link_id=link)])], FLOOD) == ["a", "a1"]


@pytest.mark.parametrize("escaped", [True, False])
@pytest.mark.parametrize(
    ("phrase", "title", "found"),
    [
        ("наводнение", "НАВОДНЕНИЕ!", True),
        ("洪水", "今日の洪水です", True),
        ("strasse", "Die Straße", True),
        ("ŁÓDŹ", "w łódź", True),
        ("café", "CAFE\u0301", True),
        ("izmir", "İZMİR", True),
        ("σεισμός", "ΣΕΙΣΜΌΣ", True),
        ("at&t", "AT&amp;T down", True),
        ("flint's", "Flint’s pipes", True),
        ("water", "#FlintWaterCrisis", True),
        ('"flint water"', 'a\n"water" in\tFlint', True),
        ("🌊", "a 🌊", True),
        ("ufo", "C:\\ufo\\ufade", True),
        ("rain", "Ukraine", False),
        ("ai", "First aid", False),
        ("19", "In 2019", False),
        ("subreddit", "only a field's name", False),
    ],
)
def test_words_in_any_script(tmp_path, phrase, title, found, escaped):
    path = save(tmp_path / "RS", [*STORIES, story("w", title)], ensure_ascii=escaped)
    assert sift([path], Prefilter(match=(phrase,))) == ["w"] * found


def test_words_in_an_encoded_url(tmp_path):
    path = save(tmp_path / "RS", [*STORIES, story("w", url="https://a.example/%D0%94%D0%BE%D0%BD")])
    assert sift([path], Prefilter(match=("дон",))) == ["w"]


@given(
    st.text("aAsSuK\u212aßẞİıi\u0307\u0301éÉЖжΣς洪한ﬁ🌊’' \\\n\"/%41", max_size=12), st.data(), st.booleans()
)
def test_the_quick_test_never_loses_a_match(text, data, escaped):
    start = data.draw(st.integers(0, len(text)))
    topic = Topic([text[start : start + 4].swapcase()])
    line = json.dumps({"body": text}, ensure_ascii=escaped).encode()
    assert topic.may_be_in(line) or not topic.is_in([text], [text])


def test_rows_that_cannot_be_wanted_are_not_parsed(tmp_path, monkeypatch):
    parsed, read = [], shapes.read
    monkeypatch.setattr(shapes, "read", lambda row, whole: parsed.append(row["id"]) or read(row, whole))
    sift([save(tmp_path / "RS", STORIES), save(tmp_path / "RC", REPLIES)], FLOOD)
    assert "a1" in parsed
    assert not {"k", "n", "b1", "k1"} & set(parsed)


def test_other_kinds_of_file_pass_the_same_prefilter(tmp_path):
    (tmp_path / "thread").write_text(json.dumps(REPLIES + STORIES, indent=1))
    (tmp_path / "list").write_text("https://a.example/1 River flood\nhttps://a.example/2 Fire\n")
    assert sift([tmp_path / "thread"], FLOOD) == ["a", "a1", "a2*", "b", "b2*"]
    assert [post.title for _, post in read_files([tmp_path / "list"], FLOOD, (), pytest.fail)] == [
        "River flood"
    ]


@pytest.mark.parametrize("prefilter", [Prefilter(), FLOOD])
def test_a_failing_file_does_not_stop_the_others(tmp_path, prefilter):
    (tmp_path / "page").write_text("<html>")
    paths = [tmp_path / "absent", tmp_path / "page", save(tmp_path / "RS", STORIES)]
    found = list(read_files(paths, prefilter, (), pytest.fail))
    assert [path for path, item in found if isinstance(item, SourceError)] == paths[:2]
    assert "reddit:t3_a" in [post.id for _, post in found[2:]]


def test_a_line_that_is_cut_short_is_named_once(tmp_path):
    path, problems = tmp_path / "mixed", []
    path.write_text("\n".join(map(json.dumps, REPLIES + STORIES))[:-9])
    assert len(list(read_files([path], FLOOD, (), problems.append))) == 5
    assert ["line 13" in problem for problem in problems] == [True]


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_refused(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    [(_, error)] = read_files([tmp_path / "pipe"], FLOOD, (), pytest.fail)
    assert "Give the file itself" in str(error)
