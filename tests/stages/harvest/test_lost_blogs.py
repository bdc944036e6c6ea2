"""What a live harvest says of a blog that is dead or parked."""

import pytest

from seedloft.stages.events.blogs import HarvestEvent
from seedloft.stages.harvest import harvest
from support.collections import column
from support.server import Reply, Site, redirect

PARKED = "<title>parked.example</title><h1>This domain is for sale</h1><a href=/2020/01/loans/>Loans</a>"


def suggested(outcome):
    return {event.subject: event.lines[0] for event in outcome.of(HarvestEvent.MAY_BE_ARCHIVED)}


@pytest.mark.usefixtures("no_retry_pauses")
def test_only_a_blog_that_seems_gone_is_offered_to_a_web_archive(collection, web):
    gone = {"404": Reply(status=404), "410": Reply(status=410), "500": Reply(status=500), "parked": PARKED}
    gone["sold"] = redirect("http://parked.example/")
    answers = {f"{name}.example": answer for name, answer in (gone | {"shut": Reply(status=403)}).items()}
    web.fallback = lambda handler: answers[handler.path.split("/")[2]]
    found = suggested(harvest(collection, [f"http://{host}/" for host in answers]))
    assert set(found) == {f"http://{name}.example/" for name in gone}
    command = f"`seedloft harvest {collection} http://parked.example/ --recover`"
    assert found["http://parked.example/"].endswith(command)
    assert column(collection, "SELECT count(*) FROM blog_posts") == [0]


@pytest.mark.usefixtures("no_retry_pauses")
def test_so_is_one_whose_server_refuses_connections(collection):
    with Site() as closed:
        home = f"{closed.origin}/"
    assert set(suggested(harvest(collection, [home]))) == {home}
