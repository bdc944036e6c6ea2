import pytest

from seedloft.stages.collect import collect
from seedloft.stages.forget import forget
from support.collections import dump
from support.stages.forgetting import THREAD, score_thread, seeds, traces


@pytest.fixture
def thread(build_once, tmp_path):
    build_once(score_thread)
    return dump(tmp_path / "t.ndjson", *THREAD)


@pytest.mark.parametrize(
    "named",
    [
        {"authors": ["u/zebra-name"]},
        {"authors": ["reddit:Zebra-Name"]},
        {"posts": ["reddit:t1_b"]},
        {"posts": ["https://old.reddit.com/r/town/comments/a/comment/b/?context=3"]},
    ],
)
def test_what_is_forgotten_leaves_no_trace_and_stays_forgotten(collection, thread, named):
    assert {"collection.duckdb", "social"} <= set(traces(collection))
    assert forget(collection, **named).counts == {"posts": 1, "seeds": 1}
    assert (traces(collection), seeds(collection)) == ([], ["http://news.example/a"])
    collect(collection, [thread])
    assert (traces(collection), seeds(collection)) == ([], ["http://news.example/a"])
