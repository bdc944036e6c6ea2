"""A test that shares its run with others must still be able to fail, and to fail alone."""

import pytest

from seedloft.core.events import Message
from seedloft.core.progress import Outcome
from support.shared_runs import SharedRuns


def test_one_run_serves_all_and_only_the_wrong_test_fails(request):
    runs, calls = SharedRuns(), []

    def stage(collection, urls):
        calls.append(urls)
        return Outcome().add(Message.ERROR, text=f"{urls[0]} is down")

    @runs.each("down", "up")
    async def has_no_failure(host, name):
        assert not (await host.run(stage, host.home + name)).failures

    with pytest.raises(AssertionError, match="is down"):
        has_no_failure(request, "down")
    has_no_failure(request, "up")
    assert [len(urls) for urls in calls] == [2]
