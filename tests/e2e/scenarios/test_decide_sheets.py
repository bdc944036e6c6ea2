"""A spreadsheet that is older than the decisions or the merges that it meets."""

from seedloft.stages.decide import decide
from seedloft.stages.score import score
from seedloft.stages.sheets import decide_from
from support.collections import share
from support.server import redirect
from support.stages.sheets import A, B, C, exported, marks, share_three


def test_a_stale_sheet_overrules_newer_decisions_only_when_told_to(collection, build_once):
    build_once(share_three)
    sheet = exported(collection, b={"decision": "yes", "note": "good"}, c={"decision": "yes"})
    decide(collection, "reject", [A, B], curator="Bo")
    for _ in range(2):
        outcome = decide_from(collection, sheet)
        (failure,) = outcome.failures
        assert "newer decisions than 1 row" in outcome.warnings[0]
        assert f"line 3: Bo set the decision of {B}" in failure
        assert marks(collection) == [("rejected", None), ("rejected", "good"), ("accepted", None)]
        (collection / "collection.duckdb").unlink()
    decide(collection, "reset", [C])
    assert len(decide_from(collection, sheet).failures) == 2
    assert not decide_from(collection, sheet, overwrite=True).failures
    assert marks(collection) == [("rejected", None), ("accepted", "good"), ("accepted", None)]


def test_a_sheet_from_before_a_merge_does_not_clear_what_was_said_of_the_other_seed(collection, web):
    web.pages |= {A: "<title>Story</title><p>The river rose.", B: redirect(A)}
    share(collection, A, B)
    decide(collection, "accept", [B])
    decide(collection, None, [A], note="good")
    sheet = exported(collection)
    score(collection)
    (failure,) = decide_from(collection, sheet).failures
    assert f"set the decision of {A}" in failure
    assert marks(collection) == [("accepted", "good")]
    assert not decide_from(collection, exported(collection, a={"decision": "no", "note": ""})).failures
    assert marks(collection) == [("rejected", None)]
