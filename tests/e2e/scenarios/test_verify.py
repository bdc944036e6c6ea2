"""Each kind of damage is found, and repaired."""

import os
import shutil

import duckdb
import pytest

from seedloft.core.folder import Folder
from seedloft.core.settings.file import update_settings
from seedloft.curate.exports import export
from seedloft.curate.report import report
from seedloft.curate.review.launch import serving
from seedloft.stages.capture import capture
from seedloft.stages.explain import explain
from seedloft.stages.harvest import harvest
from seedloft.stages.importing import import_archives
from seedloft.stages.status import status
from seedloft.stages.verify import repair, verify
from support import town
from support.blogs import Blog
from support.collections import column, records
from support.stages.damage import build_town, overwrite, place_of, spoil
from support.warcs import by_record, response


@pytest.fixture
def made(build_once):
    """The town's blog, and what a user can see of the collection."""
    return build_once(build_town)


@pytest.fixture
def copy(collection, made):
    return collection


def first(path, pattern):
    return min(path.glob(pattern))


def test_repair_keeps_every_other_record_and_the_next_harvest_fetches_the_lost_one(copy, made):
    blog, before = made
    count, lost = len(records(copy)), blog.urls[5]
    warc, _ = spoil(copy, lost)
    damaged = warc.read_bytes()
    assert not verify(copy, repair=True).failures
    assert len(records(copy)) == count - 1
    assert first(copy, "damaged/*.warc.gz").read_bytes() == damaged
    assert lost in (copy / "damaged" / "repairs.log").read_text()
    assert town.visible(copy)["blog_posts"] == [post for post in before["blog_posts"] if post[0] != lost]
    assert not blog.web.hits
    harvest(copy)
    assert [post[:6] for post in town.visible(copy)["blog_posts"]] == [p[:6] for p in before["blog_posts"]]
    assert not verify(copy).failures


@pytest.mark.parametrize("lose_database", [False, True])
def test_a_revisit_does_not_stand_in_for_its_lost_original(copy, made, lose_database):
    home = made[0].home
    assert column(copy, "SELECT count(refers_to) FROM captures WHERE url = ?", home) == [1]
    spoil(copy, home)
    spoil(copy, town.REPORT)
    if lose_database:
        (copy / "collection.duckdb").unlink()
    assert not verify(copy, repair=True).failures
    harvest(copy)
    capture(copy)
    for url in (home, town.REPORT):
        assert column(copy, "SELECT record_type FROM captures WHERE url = ?", url) == ["response"]
    assert column(copy, "SELECT posts FROM blogs") == [8]


def change_rows(path, statement):
    with duckdb.connect(path / "collection.duckdb") as connection:
        connection.execute(statement)


def spoil_blocks(path):
    database = path / "collection.duckdb"
    for offset in range(database.stat().st_size // 2, database.stat().st_size, 100_000):
        overwrite(database, offset, b"rot")


HARMLESS = {
    "database emptied": (lambda path: os.truncate(path / "collection.duckdb", 0), "duckdb is damaged"),
    "database cut": (lambda path: os.truncate(path / "collection.duckdb", 300_000), "duckdb is damaged"),
    "database rotten": (spoil_blocks, "duckdb is damaged"),
    "index deleted": (lambda path: first(path, "index/*").unlink(), "cdxj is missing"),
    "index changed": (lambda path: overwrite(first(path, "index/harvest*"), 90), "does not match"),
    "manifest deleted": (lambda path: (path / "manifest.sha256").unlink(), "is not in the manifest"),
    "manifest changed": (lambda path: overwrite(path / "manifest.sha256", 3, b"0" * 20), "wrong checksum"),
    "posts changed": (lambda path: overwrite(first(path, "social/*"), 4, b"x" * 600), "does not hold"),
    "batch cut": (lambda path: (path / "staging" / "1-a-0.batch.json").write_text("{"), "json is damaged"),
    "gzip header changed": (lambda path: overwrite(first(path, "warc/h*"), 4, b"1"), "checksum is different"),
    "row moved": (
        lambda path: change_rows(path, "UPDATE fetches SET warc_offset = 1 WHERE url LIKE '%/about/'"),
        "the tables put http://weir.example/about/ here",
    ),
    "row deleted": (
        lambda path: change_rows(path, "DELETE FROM fetches WHERE url LIKE '%/about/'"),
        "about/, in blog_pages, rests on the record",
    ),
}


@pytest.mark.parametrize("harm", HARMLESS)
def test_what_can_be_made_again_comes_back_as_it_was(copy, made, harm):
    blog, before = made
    spoil_it, words = HARMLESS[harm]
    spoil_it(copy)
    assert words in " ".join(verify(copy).failures)
    assert not verify(copy, repair=True).failures
    assert town.visible(copy) == before
    assert not blog.web.hits


def test_a_database_that_another_command_made_again_is_said_to_be_incomplete(copy, tmp_path):
    def told():
        made = [export(copy, what, tmp_path / what) for what in ("seeds", "posts")] + [report(copy)]
        made.append(explain(copy, column(copy, "SELECT url FROM seeds")[0]))
        said = [*(outcome.warnings for outcome in made), verify(copy).warnings, status(copy).summary]
        with serving(copy) as notebook:
            said.append(notebook.warnings)
        return [" ".join(lines).count("database was lost") for lines in said]

    (copy / "collection.duckdb").unlink()
    assert told() == [1] * 7
    assert not verify(copy, repair=True).failures
    assert told() == [0] * 7


def test_a_repair_says_when_the_posts_were_lost_with_the_database(copy, tmp_path):
    seeds = column(copy, "SELECT url FROM seeds ORDER BY url")
    (copy / "collection.duckdb").unlink()
    backup = (copy / "social").rename(tmp_path / "backup")
    assert "none of the posts" in " ".join(verify(copy, repair=True).summary)
    shutil.copytree(backup, copy / "social", dirs_exist_ok=True)
    assert "none of the posts" not in " ".join(verify(copy, repair=True).summary)
    assert column(copy, "SELECT url FROM seeds ORDER BY url") == seeds


def test_a_file_cut_between_records_and_a_missing_one_are_found(copy, made):
    url = made[0].urls[-1]
    warc, offset, _ = place_of(copy, url)
    os.truncate(warc, offset)
    (gone := first(copy, "warc/score*")).unlink()
    said = " ".join(verify(copy).failures)
    assert f"offset {offset}: the record of {url} is gone" in said
    assert f"{gone} is missing" in said
    assert not verify(copy, repair=True).failures


@pytest.mark.parametrize("step", ["_set_aside", "update_manifest", "recover"])
def test_a_repair_that_was_cut_off_can_be_run_again(copy, made, monkeypatch, step):
    def interrupt(*_):
        raise KeyboardInterrupt

    count = len(records(copy))
    spoil(copy, made[0].urls[5])
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(repair, step, interrupt)
        verify(copy, repair=True)
    assert not verify(copy, repair=True).failures
    assert len(records(copy)) == count - 1
    assert column(copy, "SELECT posts FROM blogs") == [7]


def test_an_imported_file_is_checked_and_repaired_like_any_other(collection, site, tmp_path):
    blog, file = Blog(site), tmp_path / "theirs.warc.gz"
    file.write_bytes(by_record([response(url, page) for url, page in site.pages.items()]))
    import_archives(collection, [file])
    assert not verify(collection).failures
    lost = blog.urls[5]
    warc, offset = spoil(collection, lost)
    assert f"{warc}, offset {offset}: the record of {lost}" in " ".join(verify(collection).failures)
    (collection / "collection.duckdb").unlink()
    assert not verify(collection, repair=True).failures
    assert set(column(collection, "SELECT url FROM blog_posts")) == set(blog.urls) - {lost}


def test_a_blog_that_has_left_the_settings_outlives_the_database(collection, web):
    blogs = [Blog(web, home, posts=2) for home in ("http://weir.example/", "http://lock.example/")]
    harvest(collection, [blog.home for blog in blogs])
    update_settings(Folder(collection), {"blogs": [blogs[0].home]})
    (collection / "collection.duckdb").unlink()
    assert not verify(collection, repair=True).failures
    assert sorted(column(collection, "SELECT url FROM blog_posts")) == sorted(blogs[0].urls + blogs[1].urls)


def test_a_harvest_that_found_nothing_is_not_taken_for_a_lost_database(collection, web):
    assert harvest(collection, ["http://gone.example/"]).failures
    outcome = verify(collection)
    assert (outcome.failures, outcome.warnings) == ([], [])
