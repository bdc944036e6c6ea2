from unittest.mock import Mock

import pytest

from seedloft.core.errors import UsageError
from seedloft.core.folder import Folder
from seedloft.core.progress import Progress
from seedloft.core.settings.file import read_settings
from seedloft.curate.exports import seed_rows
from seedloft.stages.collect import collect
from support.collections import column, comment, dump, new_collection, submission
from support.stages.collect_files import THREAD


def test_a_seed_keeps_its_spellings_classes_and_provenance(collection, tmp_path):
    collect(collection, [dump(tmp_path / "t.ndjson", *THREAD)])
    gauge, chart = seed_rows(collection)
    assert gauge["url"] == "https://www.river.example/gauge"
    assert gauge["variants"] == ["http://river.example/gauge?utm_source=x", "https://www.river.example/gauge"]
    assert (gauge["post_classes"], chart["post_classes"]) == (["P1A1", "PnA1", "PnAn"], ["PnA1", "PnAn"])
    first = gauge["shared_in"][0]
    assert (first["author"], first["anchor"], first["context"]) == ("ada", "gauge", "The gauge is rising.")
    assert first["shared_at"] == "2023-11-14T22:13:20Z"
    assert column(collection, "SELECT post_class FROM micro_collections ORDER BY 1") == ["PnA1", "PnAn"]


def test_a_later_sighting_updates_a_post_and_keeps_what_it_leaves_unsaid(collection, tmp_path):
    collect(collection, [dump(tmp_path / "1.ndjson", THREAD[0])])
    collect(collection, [dump(tmp_path / "2.ndjson", submission("a", "Now http://river.example/new"))])
    assert column(collection, "SELECT votes FROM social_posts") == [7]
    assert column(collection, "SELECT url FROM seeds") == ["http://river.example/new"]


def test_bad_files_and_lines_are_named_and_the_rest_is_kept(collection, tmp_path):
    good = dump(tmp_path / "good.ndjson", *THREAD)
    first, *rest = good.read_text().splitlines()
    good.write_text("\n".join([first, '{"id": "x", "bo', *rest]))
    (tmp_path / "empty.json").touch()
    outcome = collect(collection, [tmp_path / "empty.json", good, tmp_path / "absent.json"])
    assert ["empty.json" in outcome.failures[0], "absent.json" in outcome.failures[1]] == [True, True]
    assert "good.ndjson, line 2" in outcome.warnings[0]
    assert outcome.counts["posts"] == 3
    assert [spec.source for spec in read_settings(Folder(collection)).sources] == [good.as_posix()]


def test_a_partial_thread_is_reported_with_counts(collection, tmp_path):
    outcome = collect(collection, [dump(tmp_path / "t", THREAD[0] | {"num_comments": 5}, *THREAD[1:])])
    assert "2 of an advertised 5" in outcome.warnings[0]


def test_a_collection_with_its_sources_inside_can_be_moved(collection, tmp_path):
    collect(collection, [dump(collection / "t.ndjson", *THREAD)])
    assert not collect(collection.rename(tmp_path / "moved")).failures


def test_a_file_that_was_read_and_then_deleted_fails_no_later_run(collection, tmp_path):
    collect(collection, [file := dump(tmp_path / "t.json", submission("a", "http://a.example/"))])
    file.unlink()
    outcome = collect(collection, full=True)
    assert (outcome.failures, outcome.counts["seeds"]) == ([], 1)
    assert f"{file} is no longer there" in outcome.warnings[0]
    assert "does not exist" in collect(collection, [file]).failures[0]


def test_nothing_to_collect_is_a_usage_error(tmp_path):
    with pytest.raises(UsageError, match="Name a file"):
        collect(new_collection(tmp_path / "no topic"))


def test_a_dump_is_remembered_with_its_filters_and_not_read_again_unchanged(collection, tmp_path):
    things = [*THREAD, submission("z", "Cake at http://cake.example/")]
    path = dump(tmp_path / "dump.ndjson", *things)
    assert collect(collection, [path], match=["gauge rising"], since="2023").counts["posts"] == 3
    assert 'since = 2023-01-01, match = ["gauge rising"]' in (collection / "collection.toml").read_text()
    steps = Progress()
    steps.begin = Mock()
    collect(collection, progress=steps)
    assert "dump.ndjson" not in str(steps.begin.call_args_list)
    dump(path, *things, comment("d", "a", "Later: http://river.example/late"))
    assert collect(collection).counts["posts"] == 4
