"""A seeds CSV on its way out, through a spreadsheet, and back."""

import csv

from seedloft.curate.exports import export
from seedloft.stages.decide import decide, undo
from seedloft.stages.score import score
from seedloft.stages.sheets import decide_from
from support.collections import share, sql
from support.server import redirect

A, B, C = (f"http://{name}.example/story" for name in "abc")


def share_three(collection, web):
    share(collection, A, B, C)


def exported(collection, **edits):
    """The export, saved again as a European Excel would, with `a={"decision": "no"}` for a.example's row."""
    export(collection, "seeds", path := collection.parent / "seeds.csv")
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = [row | edits.get(row["url"][7], {}) for row in csv.DictReader(file)]
    with path.open("w", encoding="cp1252", errors="replace", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), delimiter=";")
        writer.writeheader()
        writer.writerows(rows)
    return path


def marks(collection):
    return sql(collection, "SELECT decision, note FROM seeds ORDER BY url")


def test_only_edited_cells_change_and_are_undone_together(collection, build_once):
    build_once(share_three)
    decide(collection, "accept", [A, B], note="=水 + 1", tags=["-x", "y"], scope="host")
    before = marks(collection)
    sheet = exported(collection, a={"decision": ""}, c={"decision": "No", "note": "déjà vu"})
    outcome = decide_from(collection, sheet)
    assert (outcome.failures, outcome.counts["changed"]) == ([], 2)
    assert marks(collection) == [(None, "=水 + 1"), ("accepted", "=水 + 1"), ("rejected", "déjà vu")]
    undo(collection)
    assert marks(collection) == before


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


def test_a_sheet_without_revisions_only_fills_in(collection, build_once, tmp_path):
    build_once(share_three)
    decide(collection, "accept", [A, B])
    (sheet := tmp_path / "own.csv").write_text(f"URL,Decision\n{A},\n{B},no\n{C},x\n{C},no\nd.example,x\n")
    failures = decide_from(collection, sheet).failures
    assert [failure.partition(", ")[2][:6] for failure in failures] == ["line 3", "line 5", "line 6"]
    assert marks(collection) == [("accepted", None)] * 3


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
