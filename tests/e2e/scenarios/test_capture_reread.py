"""A recrawl after an upgrade that reads pages differently."""

from importlib import import_module

from seedloft.core.folder import Folder
from seedloft.core.settings.file import update_settings
from seedloft.extract.pages.text import PageText
from seedloft.stages.capture import capture
from support.collections import share
from support.stages.recrawl import let_pass, seed
from support.stories import FLOOD, UPDATE, story

NOTICE = (
    "Our partners store cookies, measure advertising, build profiles, select personalised content, develop "
    "products, scan devices and process precise geolocation unless visitors withdraw consent."
)


def test_a_new_reading_of_the_same_page_is_no_change(collection, web, monkeypatch):
    edited, still = seed("edited"), seed("still")
    web.pages = {edited: story(FLOOD), still: story(FLOOD)}
    share(collection, edited, still)
    update_settings(Folder(collection), {"capture.top": 2})
    with monkeypatch.context() as patch:
        recapture = import_module("seedloft.stages.capture.recapture")
        patch.setattr(recapture, "content_of", lambda *_: PageText(text=NOTICE))
        capture(collection, due=True)
    web.pages[edited] = story(f"{UPDATE}\n{FLOOD}")
    let_pass(collection, 6)
    counts = capture(collection, due=True).counts
    assert (counts["revisited"], counts["changed"], counts.get("flagged")) == (2, 1, None)
