"""Takedowns by short link, and with a lost log."""

import pytest

from seedloft.core.errors import StorageError
from seedloft.curate.exports import seed_rows
from seedloft.stages.score import score
from seedloft.stages.withhold import lift, withhold, withholdings
from support.collections import column, share
from support.server import redirect
from support.stages.withhold import OPEN, SECRET, SHORT, urls


def article(more=""):
    return f"<title>Flood</title><article><p>{'The river rose again today. ' * 40}</p>{more}</article>"


def test_a_missing_log_lifts_nothing(collection):
    share(collection, OPEN, SECRET)
    withhold(collection, [SECRET], reason="A trial")
    (log := collection / "decisions.jsonl").unlink()
    with pytest.raises(StorageError, match=r"decisions\.jsonl is missing"):
        list(seed_rows(collection))
    assert column(collection, "SELECT reason FROM withholding_log") == ["A trial"]
    log.touch()
    assert urls(seed_rows(collection)) == [OPEN]
    lift(collection, [SECRET])
    assert urls(seed_rows(collection)) == [OPEN, SECRET]


def test_a_short_link_names_its_page_too(collection, web):
    web.pages |= {SECRET: article(), SHORT: redirect(SECRET)}
    share(collection, SHORT)
    score(collection)
    withhold(collection, [SHORT], reason="Asked")
    assert urls(withholdings(collection)) == [SECRET, SHORT]
    lift(collection, [SHORT])
    assert urls(seed_rows(collection)) == [SECRET]
