"""A seeds CSV on its way out, through a spreadsheet, and back."""

from seedloft.stages.decide import decide, undo
from seedloft.stages.sheets import decide_from
from support.stages.sheets import A, B, C, exported, marks, share_three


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


def test_a_sheet_without_revisions_only_fills_in(collection, build_once, tmp_path):
    build_once(share_three)
    decide(collection, "accept", [A, B])
    (sheet := tmp_path / "own.csv").write_text(f"URL,Decision\n{A},\n{B},no\n{C},x\n{C},no\nd.example,x\n")
    failures = decide_from(collection, sheet).failures
    assert [failure.partition(", ")[2][:6] for failure in failures] == ["line 3", "line 5", "line 6"]
    assert marks(collection) == [("accepted", None)] * 3
