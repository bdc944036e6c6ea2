"""How hosts are shared out among workers."""

from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from seedloft.archive.http_messages import Request
from seedloft.core.folder import Folder
from seedloft.core.models.captures import Purpose
from seedloft.core.settings import FetchSettings
from seedloft.engine import planner
from seedloft.engine.planner import partition
from seedloft.fetch.client import Client, all_of, run_to_end
from seedloft.stages.harvest import harvest
from seedloft.store.capture_index import CaptureIndex, histories
from support.blogs import Blog


@given(st.lists(st.integers(0, 300_000), max_size=12), st.integers(0, 700), st.integers(1, 4))
def test_every_host_is_in_one_batch_and_no_batch_is_too_large(large, small, at_least):
    sizes = {f"h{n}": size for n, size in enumerate([*large, *[1] * small])}
    batches = partition(sizes, at_least)
    assert sorted(host for batch in batches for host in batch) == sorted(sizes)
    assert len(batches) >= min(at_least, len(sizes))
    assert all(0 < len(batch) <= planner.HOSTS_A_BATCH for batch in batches)


def test_thousands_of_small_hosts_make_few_batches():
    assert [len(batch) for batch in partition({f"h{n}": 1 for n in range(3000)}, 2)] == [250] * 12
    assert [len(batch) for batch in partition({f"h{n}": 1 for n in range(3000)}, 1, 1000)] == [1000] * 3


def test_workers_that_meet_at_a_host_keep_its_pace(site, tmp_path):
    async def ask(times):
        client = Client(FetchSettings(delay=0.05, allow_hosts=["127.0.0.1"]), tmp_path)
        for _ in range(times):
            (await client.request(Request(f"{site.origin}/"))).close()
        await client.close()

    run_to_end(all_of([ask(3), ask(3)]))
    run_to_end(ask(1))  # as the next phase or run would
    assert len(site.hits) == 7
    assert min(later.at - hit.at for hit, later in pairwise(site.hits)) >= 0.05


def test_the_capture_index_reads_only_the_hosts_that_are_asked_for(collection, web, tmp_path):
    weir, mill = Blog(web, posts=2), Blog(web, "http://www.mill.example/", posts=2)
    harvest(collection, [weir.home, mill.home])
    index = CaptureIndex(Folder(collection), tmp_path, [Purpose.HARVEST])
    assert index[mill.home].latest.status == 200
    assert set(index.loaded) == {url for url in web.asked if "mill" in url}
    assert index.get("http://other.example/") is None and weir.home in index
    assert set(index) == set(web.asked) and index == histories(Folder(collection), [Purpose.HARVEST])
