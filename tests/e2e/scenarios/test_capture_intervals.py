"""When a seed or a blog is due for a recrawl."""

from seedloft.core.folder import Folder
from seedloft.core.settings.file import update_settings
from seedloft.stages.capture import capture
from support.collections import share
from support.stages.recrawl import let_pass, pause, seed
from support.stories import ADVERTS, FLOOD, UPDATE, story


def test_a_seed_is_recrawled_by_how_its_text_changes(collection, web):
    live, still, dead = map(seed, ("live", "still", "dead"))
    web.pages = {live: story(FLOOD), still: story(f"{FLOOD}\n{ADVERTS[0]}")}
    share(collection, live, still, dead)
    update_settings(Folder(collection), {"capture.top": 3})
    capture(collection, due=True)
    web.hits.clear()
    assert "Not due yet: 2 captured seeds" in capture(collection, due=True).summary[-1]
    assert web.asked == []
    web.pages = {
        live: story(f"{UPDATE}\n{FLOOD}", "<img src=/new.png>"),
        still: story(f"{FLOOD}\n{ADVERTS[1]}", "<input type=hidden value=f00d>"),
    }
    let_pass(collection, 6)
    counts = capture(collection, due=True).counts
    assert (counts["revisited"], counts["changed"]) == (2, 1)
    assert "http://live.example/new.png" in web.asked
    assert [pause(collection, url) for url in (live, still, dead)] == [6, 9, 12]
