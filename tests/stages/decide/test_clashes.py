"""Seeds with opposite decisions that turn out to be one page, and decisions that meet earlier ones."""

import csv
import json
import random
import shutil

import pytest

from seedloft.core.folder import Folder
from seedloft.core.models.decisions import UNSET, marks_after, marks_in
from seedloft.curate.exports import export, seed_rows
from seedloft.stages.collection import open_collection
from seedloft.stages.decide import add_seeds, decide, recent_actions, undo
from seedloft.stages.explain import explain
from seedloft.stages.score import score
from seedloft.stages.sheets import decide_from
from seedloft.store.curation.marks import lines_about, marks_on
from support.collections import share, sql
from support.server import redirect

PAGE, SHORT = "http://news.example/2024/river-flood", "http://sho.example/x"
CLASHING = [("accepted", "Duplicate\nEyewitness", ["a", "b"], ["clash"])]


def decide_apart(collection, web):
    web.pages |= {PAGE: "<title>The river flood</title><p>The river rose.", SHORT: redirect(PAGE)}
    share(collection, PAGE, SHORT)
    decide(collection, "accept", [SHORT], note="Eyewitness", tags=["b"], curator="Ann")
    decide(collection, "reject", [PAGE], note="Duplicate", tags=["a"], curator="Bob")


def decide_and_merge(collection, web):
    decide_apart(collection, web)
    return score(collection)


@pytest.fixture
def apart(collection, build_once):
    build_once(decide_apart)
    return collection


@pytest.fixture
def merged(collection, build_once):
    build_once(decide_and_merge)
    return collection


def exported(collection):
    return [(row["decision"], row["note"], row["tags"], row["flags"]) for row in seed_rows(collection)]


def rebuild(collection):
    (collection / "collection.duckdb").unlink()
    return score(collection, offline=True)


def test_the_page_stays_accepted_and_the_clash_shows_until_it_is_settled(collection, build_once):
    clash = f"accepted as {SHORT} by Ann, but rejected as {PAGE} by Bob"
    assert clash in " ".join(build_once(decide_and_merge).warnings)
    assert clash in " ".join(explain(collection, SHORT).summary)
    assert exported(collection) == CLASHING
    assert sql(collection, "SELECT decision, curator FROM decisions") == [("accepted", "Ann")]
    assert decide(collection, "accept", [PAGE]).summary[0] == "Accepted 1 seed."
    assert exported(collection) == [(*CLASHING[0][:3], [])]


def test_a_decision_after_the_merge_wins_and_outlives_the_database(merged):
    assert "clash" in " ".join(rebuild(merged).warnings)
    add_seeds(merged, [PAGE])
    assert exported(merged) == CLASHING
    decide(merged, "reject", [PAGE])
    assert (exported(merged), recent_actions(merged)[0].summary) == ([], "rejected 1 seed")
    (merged / "collection.duckdb").unlink()
    assert exported(merged) == []  # even before the redirect is read again
    assert "clash" not in " ".join(rebuild(merged).warnings)
    assert exported(merged) == []
    assert undo(merged).summary == ["Undone: rejected 1 seed."]
    assert exported(merged) == CLASHING


def test_lines_that_name_no_merged_pages_go_by_their_time(merged):
    def as_first_released():
        log = merged / "decisions.jsonl"
        lines = [json.loads(line) for line in log.read_text().splitlines()]
        log.write_text(
            "".join(json.dumps({n: line[n] for n in line if n != "merged"}) + "\n" for line in lines)
        )

    as_first_released()
    assert exported(merged) == CLASHING
    decide(merged, "reject", [PAGE], note="Off topic")
    as_first_released()
    rebuild(merged)
    assert sql(merged, "SELECT decision, note, clash FROM seeds") == [("rejected", "Off topic", None)]


def test_a_sheet_leaves_a_clash_alone_or_settles_it(merged, tmp_path):
    export(merged, "seeds", sheet := tmp_path / "seeds.csv")
    assert decide_from(merged, sheet).counts["changed"] == 0
    [row] = csv.DictReader(sheet.read_text(encoding="utf-8-sig").splitlines(keepends=True))
    sheet.write_text(f"url,decision,revision\n{row['url']},no,{row['revision']}\n")
    assert not decide_from(merged, sheet).failures
    assert sql(merged, "SELECT decision, clash FROM seeds") == [("rejected", None)]


def test_python_and_sql_join_marks_alike(merged, tmp_path):
    folder, chance = Folder(shutil.copytree(merged, tmp_path / "copy")), random.Random(1)
    values = {
        "decision": ["accept", "reject", "reset"],
        "note": ["", "é", "z"],
        "tags": [[], ["b", "a"], ["c"]],
        "scope": ["", "host", "page"],
    }
    signature = {"decided_at": "2024-01-01T00:00:00Z", "merged": []}
    for _ in range(15):
        lines = [
            {name: chance.choice(values[name]) for name in chance.sample(sorted(values), 2)}
            | {"url": chance.choice([PAGE, SHORT]), **signature}
            for _ in range(6)
        ]
        folder.decisions.write_text("".join(json.dumps(line) + "\n" for line in lines))
        open_collection(folder.root)
        [seed] = marks_on(folder, ["sho.example/x"]).values()
        assert UNSET | marks_in(seed) == marks_after(lines_about(folder, [seed["seed"]])[seed["seed"]])


def test_adding_a_seed_that_exists_overrules_nothing(apart):
    outcome = add_seeds(apart, [PAGE, SHORT], note="Mine")
    assert outcome.counts["changed"] == 0
    assert "still is rejected and has the note “Duplicate”" in outcome.warnings[0]
    assert exported(apart) == [("accepted", "Eyewitness", ["b"], [])]


def test_added_text_is_read_as_a_list_is(collection):
    bad = "https://example,org/f\nhttp://https://example.org/h\nreport.pdf\n"
    good = "https://a.example/1 https://a.example/2\nhttps://a.example/3\tA title\n"
    failures = add_seeds(collection, bad + good).failures
    assert [failure.partition(":")[0] for failure in failures] == ["line 1", "line 2", "line 3"]
    assert sql(collection, "SELECT url, note FROM seeds ORDER BY url") == [
        ("https://a.example/1", None),
        ("https://a.example/2", None),
        ("https://a.example/3", "A title"),
    ]
